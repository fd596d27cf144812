"""Erickson's (2014) micro skill: how much better than a script a player has done in the battles that are over."""

from comsat.features.declaration import Tracker, feature
from comsat.game.rows import Rows


class BattleSkill(Tracker):
    """Only in the full view."""

    def __init__(self, player: int) -> None:
        # The simulator is slow to import, and a game under fog never comes here.
        from comsat.combat.battles import BattleFinder
        from comsat.combat.score import score_battle

        self._finder, self._score = BattleFinder(), score_battle
        self._sign = 1 - 2 * player
        self._sum = 0.0
        self._battles = 0

    def update(self, frame: int, rows: Rows) -> None:
        for score in map(self._score, self._finder.update(frame, rows)):
            self._sum += score.real - score.baseline
            self._battles += 1

    @feature()
    def battle_skill(self) -> float:
        """The sum of the player's battle scores so far."""
        return self._sum * self._sign

    @feature()
    def mean_battle_skill(self) -> float:
        """The mean of those."""
        return self._sum / max(self._battles, 1) * self._sign
