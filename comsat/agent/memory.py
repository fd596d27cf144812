"""What an opponent's history means for the next game, under today's model."""

from collections.abc import Sequence

import numpy as np

from comsat.agent.history import PastGame
from comsat.arrays import logit
from comsat.features.states import States, states_from_names
from comsat.game.builds import Step
from comsat.game.facts.declaration import FACT_FRAMES, FAR
from comsat.game.facts.starts import COLUMNS, NOWHERE, table_of
from comsat.game.pressure import ATTACK_FRAMES
from comsat.game.rules import UNITS, Race
from comsat.models.bandit import PastResult, predict_opening
from comsat.models.facts.forecast import RaceFacts
from comsat.models.facts.known_builds import dated_starts
from comsat.models.model import Model
from comsat.storage import Array

RECENT_GAMES = 100  # older ones would hardly count
_HABIT_GAMES = 15
_FACT_MEMORY = 0.9  # what is left of a game, one game later
_PRIOR_GAMES = 1.5  # that all players' habits are worth, beside this opponent's own
_RARE = 0.02  # the ratio of two chances smaller than this is noise
_TYPES = {unit.name: unit.id for unit in UNITS.values()}


class Memory:
    """The earlier games of one matchup against one opponent, labelled now."""

    def __init__(self, model: Model, own: Race, enemy: Race, history: Sequence[PastGame]) -> None:
        self.games = [game for game in history if (game.race, game.enemy_race) == (own, enemy)][-RECENT_GAMES:]
        self.targets = model.hidden[enemy].threats.targets
        self._prior, self._own = model.side(enemy, own).catalogue.prior, own
        self.beliefs: Array = np.zeros((0, len(self._prior)))
        self.own_openings: list[str] = []
        if self.games:
            each = [states_from_names(own, enemy, game.evidence) for game in self.games]
            self._evidence = model.evidence(States(each[0].layout, np.concatenate([one.vectors for one in each])))
            facts = model.race_facts(enemy)
            chances = dict(zip(facts.names, self.past_facts(facts).T, strict=True))
            self.beliefs = model.opening_reader(enemy, own).believe(self._evidence, facts=chances).chances
            catalogue = model.side(own, enemy).catalogue
            builds = (
                [Step(frame, _TYPES[name]) for frame, name in game.steps if name in _TYPES] for game in self.games
            )
            self.own_openings = [catalogue.plain_label(table_of(build)) for build in builds]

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
        soonest = [min((frames[name] for frames in recent if name in frames), default=0) for name in self.targets.names]
        return np.array(soonest, float) if any(soonest) else None

    def past_facts(self, facts: RaceFacts) -> Array:
        """(games, facts): the chance of each. One that a game did not keep is judged now, from its evidence."""
        chances = np.array([[game.facts.get(name, np.nan) for name in facts.names] for game in self.games])
        if (lacking := np.isnan(chances).any(1)).any():
            evidence = self._evidence.take(lacking)
            judged = facts.chances(evidence, _seen_starts(evidence.states))
            chances[lacking] = np.where(np.isnan(chances[lacking]), judged, chances[lacking])
        return chances

    def next_facts(self, facts: RaceFacts) -> Array:
        """The chance of each in the next game, before anything is seen."""
        return predict_facts(facts.prior(self._own), self.past_facts(facts)) if self.games else facts.prior(self._own)

    def fact_shifts(self, facts: RaceFacts) -> Array:
        """How far this opponent's habits move the log-odds of each fact."""
        theirs, usual = (_RARE + (1 - 2 * _RARE) * each for each in (self.next_facts(facts), facts.prior(self._own)))
        return logit(theirs) - logit(usual)

    def attack_habit(self, frame: int) -> float:
        """How often the first attack came within the next minute, of the games that had got this far without one."""
        firsts = [
            game.attack[0] if game.attack else np.inf for game in self.games[-_HABIT_GAMES:] if game.frames > frame
        ]
        waiting = [first for first in firsts if first > frame]
        return sum(first <= frame + ATTACK_FRAMES for first in waiting) / (len(waiting) + _PRIOR_GAMES)


def _seen_starts(states: States) -> list[Array]:
    """Each state's table, as far as its features tell: the times, but not the places."""
    dated, tables = dated_starts(states.layout, states.layout.enemy), []
    for vector in states.vectors:
        intervals = zip(dated[:, 0].tolist(), *vector[dated[:, 1:].T].tolist(), strict=True)
        rows = [
            (item, 0, after, min(by, FAR), *NOWHERE, *NOWHERE)
            for item, after, by in intervals
            if by >= 1 and 0 <= after <= FACT_FRAMES
        ]
        tables.append(np.array(rows).astype(np.int16).reshape(-1, COLUMNS))
    return tables


def predict_facts(prior: Array, past: Array) -> Array:
    """From each fact's chance in the games so far, oldest first."""
    weights = _FACT_MEMORY ** np.arange(len(past))[::-1]
    return (weights @ past + _PRIOR_GAMES * prior) / (weights.sum() + _PRIOR_GAMES)
