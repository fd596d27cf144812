"""The features of an onlooker, from whom nothing is hidden."""

import numpy as np

from comsat.combat.battles import BattleFinder
from comsat.combat.score import score_battle
from comsat.errors import ComsatError
from comsat.features.layout import Layout, layout_of
from comsat.features.observer import Observer
from comsat.features.own_state import OwnState
from comsat.features.states import States
from comsat.game.header import Setup
from comsat.game.rows import DETECTED, FINISHED, REVEALED, SEEN, Rows, of_player
from comsat.maps.atlas import atlas_of
from comsat.storage import Array


class BattleSkill:
    """Erickson's micro skill: how much better than a script player 0 has done in the battles that are over."""

    def __init__(self) -> None:
        self._finder = BattleFinder()
        self._sum = 0.0
        self._battles = 0

    def update(self, frame: int, rows: Rows) -> None:
        for score in map(score_battle, self._finder.update(frame, rows)):
            self._sum += score.real - score.baseline
            self._battles += 1

    def features(self) -> list[float]:
        return [self._sum, self._sum / max(self._battles, 1)]


class FullObserver(Observer):
    """Scouting works as under fog, but with the whole map and every enemy unit always in sight."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        enemy = setup.players[1 - setup.player]
        if enemy.race == "Unknown":
            raise ComsatError("in the full view, neither race can be Unknown")
        self._enemy = OwnState(enemy.race, atlas_of(setup.map, setup.terrain), enemy.start)
        self._skill = BattleSkill()

    @property
    def layout(self) -> Layout:
        return layout_of(self.race, self.scouting.race, True)

    def update(self, frame: int, rows: Rows) -> None:
        self._skill.update(frame, rows)
        units, economy, research = (
            of_player(table, 1 - self.player) for table in (rows.units, rows.economy, rows.research)
        )
        self._enemy.update(frame, units, economy, research)
        sightings, revealed = units.copy(), research.compress(research["state"] == FINISHED)
        sightings["flags"] |= SEEN | DETECTED
        revealed["state"] = REVEALED
        vision = np.zeros(1, rows.vision.dtype)
        vision["frame"], vision["player"], vision["cells"] = frame, self.player, 0xFF
        known = np.concatenate([of_player(rows.research, self.player), revealed])
        super().update(frame, rows._replace(sightings=sightings, research=known, vision=vision))

    def vector(self) -> Array:
        skill = np.multiply(self._skill.features(), 1 - 2 * self.player)
        return np.concatenate([super().vector(), self._enemy.features(), skill], dtype=np.float32)


def join_views(own: States, enemy: States, skill: Array) -> States:
    """Both players' fog states as one's full states. Scouting stays the fog's, which spares training a pass."""
    parts = own.vectors, enemy.block("standing"), enemy.block("count"), skill
    return States(layout_of(own.layout.own, enemy.layout.own, True), np.concatenate(parts, 1, dtype=np.float32))
