"""What an opponent's history means for the next game, under today's model."""

from collections.abc import Sequence

import numpy as np

from comsat.agent.history import PastGame
from comsat.features.states import States, states_from_names
from comsat.game.builds import Step
from comsat.game.rules import UNITS, Race
from comsat.game.summary import PlayerSummary
from comsat.models.bandit import PastResult, predict_opening
from comsat.models.model import Model
from comsat.models.openings.belief import believe
from comsat.models.threats.targets import targets_of
from comsat.storage import Array

RECENT_GAMES = 100  # older ones would hardly count
_HABIT_GAMES = 15
_TYPES = {unit.name: unit.id for unit in UNITS.values()}


class Memory:
    """The earlier games of one matchup against one opponent, labelled now."""

    def __init__(self, model: Model, own: Race, enemy: Race, history: Sequence[PastGame]) -> None:
        self.games = [game for game in history if (game.race, game.enemy_race) == (own, enemy)][-RECENT_GAMES:]
        side = model.side(enemy, own)
        self._prior, self._enemy = side.catalogue.prior, enemy
        self.beliefs: Array = np.zeros((0, len(self._prior)))
        self.own_openings: list[str] = []
        if self.games:
            each = [states_from_names(own, enemy, game.evidence) for game in self.games]
            states = States(each[0].layout, np.concatenate([one.vectors for one in each]))
            self.beliefs = believe(side.catalogue, side.belief, states, model.hidden[enemy].inputs.of(states)).chances
            catalogue = model.side(own, enemy).catalogue
            builds = (
                [Step(frame, _TYPES[name]) for frame, name in game.steps if name in _TYPES] for game in self.games
            )
            self.own_openings = [
                catalogue.ids[at]
                for at in catalogue.label([PlayerSummary("", own, None, build, []) for build in builds])
            ]

    @property
    def played(self) -> list[str]:
        """What the bot played in each game: its build if it said, else its opening."""
        return [game.build or opening for game, opening in zip(self.games, self.own_openings, strict=True)]

    def results(self, choices: Sequence[str], by_build: bool) -> list[PastResult]:
        """`choices` are names of builds, or else ids of openings."""
        played = [game.build for game in self.games] if by_build else self.own_openings
        return [
            PastResult(choices.index(name) if name in choices else None, belief, game.won)
            for name, belief, game in zip(played, self.beliefs, self.games, strict=True)
        ]

    def prior(self) -> Array | None:
        """Over the opponent's next opening, or None with no games."""
        played = self.played
        results = [
            PastResult(played.index(name), belief, None) for name, belief in zip(played, self.beliefs, strict=True)
        ]
        return predict_opening(self._prior, results) if self.games else None

    def habits(self) -> Array | None:
        """The soonest finish of each target in the last games, or 0."""
        recent = [game.finished_by for game in self.games[-_HABIT_GAMES:]]
        soonest = [
            min((frames[name] for frames in recent if name in frames), default=0)
            for name in targets_of(self._enemy).names
        ]
        return np.array(soonest, float) if any(soonest) else None
