"""What an opponent's history means for the next game, under today's model."""

from collections.abc import Sequence

import numpy as np

from comsat.agent.habits import Habits
from comsat.agent.history import PastGame
from comsat.agent.remembered import builds_of, evidence_in, facts_in
from comsat.features.states import states_from_names
from comsat.game.builds import Step
from comsat.game.clock import clock
from comsat.game.facts.starts import COLUMNS, table_of
from comsat.game.rules import UNITS, Race
from comsat.models.bandit import PastResult, predict_opening
from comsat.models.facts.forecast import RaceFacts
from comsat.models.model import Model
from comsat.storage import Array

RECENT_GAMES = 100  # older ones would hardly count
MOST_BUILDS = 24  # of the latest, which are set beside the game in hand
TOLD_GAMES = 10  # of the latest, which a reason counts
_RECORD, _NAMED, _ARRIVING, _SOME_RUSH = "in {} of the last {} games", "{} {}", "{}, arriving about {}", "a rush"
_TYPES = {unit.name: unit.id for unit in UNITS.values()}


class Memory:
    """The earlier games in which one opponent played one race, labelled now.

    `games`, `beliefs` and `own_openings` have only those in which we played `own`, since results do not carry over.
    """

    def __init__(self, model: Model, own: Race, enemy: Race, history: Sequence[PastGame]) -> None:
        self._model, self._own, self._enemy = model, own, enemy
        self._all = [game for game in history if game.enemy_race == enemy][-RECENT_GAMES:]
        self._builds = [at for at, game in enumerate(self._all) if game.evidence][-MOST_BUILDS:]
        self._catalogue = model.side(enemy, own).catalogue
        self._all_beliefs: Array = np.zeros((0, len(self._catalogue.ids)))
        if self._all:
            self._evidence = evidence_in(model, own, enemy, self._all)
            facts = facts_in(self._all, self._evidence, model.race_facts(enemy))
            self._all_beliefs = model.opening_reader(enemy, own).believe(self._evidence, facts=facts).chances
        self.games = [game for game in self._all if game.race == own]
        self.beliefs = self._all_beliefs[[game.race == own for game in self._all]]
        builds = ([Step(frame, _TYPES[name]) for frame, name in game.steps if name in _TYPES] for game in self.games)
        self.own_openings = [model.side(own, enemy).catalogue.plain_label(table_of(build)) for build in builds]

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
        """Over the opponent's next opening, or None with no games. To them, another race of ours is another build."""
        ours = iter(self.played)
        played = [next(ours) if game.race == self._own else game.race for game in self._all]
        pairs = zip(played, self._all_beliefs, strict=True)
        results = [PastResult(played.index(name), belief, None) for name, belief in pairs]
        return predict_opening(self._catalogue.prior, results) if results else None

    def soonest(self) -> dict[str, int]:
        """The soonest finish of each threat in the last games, soonest first."""
        finishes = (pair for game in self.games[-MOST_BUILDS:] for pair in game.finished_by.items())
        soonest: dict[str, int] = {}
        for name, frame in sorted(finishes, key=lambda pair: pair[1]):
            soonest.setdefault(name, frame)
        return soonest

    def habits(self, facts: RaceFacts) -> Habits | None:
        if not self._builds:
            return None
        games, evidence = [self._all[at] for at in self._builds], self._evidence.take(np.array(self._builds))
        builds = builds_of(self._model, games, evidence.states, facts_in(games, evidence, facts))
        return Habits(builds, facts.prior(self._own), facts.declared)

    def next_facts(self, facts: RaceFacts, habits: Habits | None = None) -> Array:
        """The chance of each in the next game, before anything is seen."""
        if not (habits := habits or self.habits(facts)):
            return facts.prior(self._own)
        evidence = self._model.evidence(states_from_names(self._own, self._enemy, {}))
        alone, trust = facts.chances(evidence, [np.zeros((0, COLUMNS), np.int16)]), self._model.memory
        recall = habits.recall(trust, evidence.states, alone)
        return facts.settle(habits.facts(trust, recall, alone))[0]

    def opening_record(self, opening: int) -> str:
        """How often they played it lately, or nothing if they did not."""
        record = record_of(self._all_beliefs[self._builds, opening] > 0.5)
        return record and _NAMED.format(self._catalogue.openings[opening].name.lower(), record)

    def rush_record(self, habits: Habits, recall: Array, frame: float) -> str:
        """It is named by the rush that this game is most like."""
        rushed = habits.builds.rush_frame > 0
        belief = self._all_beliefs[self._builds[(recall[0] * rushed).argmax()]]
        name = self._catalogue.openings[belief.argmax()].name.lower() if belief.max() > 0.5 else _SOME_RUSH
        record = record_of(rushed)
        return record and _ARRIVING.format(_NAMED.format(name, record), clock(frame))


def record_of(held: Array) -> str:
    """From whether something held in each game, oldest first. Empty if it did not lately."""
    count = np.count_nonzero(held[-TOLD_GAMES:])
    return _RECORD.format(count, len(held[-TOLD_GAMES:])) if count else ""
