"""The enemy as read from some states, supposing one race: openings, threats, army and attack."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from comsat.agent.history import ARMY_STEP_FRAMES
from comsat.agent.memory import Memory
from comsat.agent.opening import OpeningEstimate, OpeningTracker
from comsat.agent.rush import RushEstimate
from comsat.features.states import States
from comsat.game.facts.declaration import FACT_FRAMES, Fact
from comsat.game.rules import Race
from comsat.models.armies.archetypes import Phase
from comsat.models.armies.hidden import unit_index_of
from comsat.models.attack import AttackForecast
from comsat.models.evidence import Evidence
from comsat.models.model import Model
from comsat.models.openings.catalogue import Catalogue
from comsat.models.threats.targets import Targets
from comsat.storage import Array

LEAST_COUNT = 0.005  # of a type that a report lists
_TOLD_RUSH = 0.15  # the chance from which a reason tells of earlier rushes


class EnemyEstimate(NamedTuple):
    """Of one state."""

    race: Race
    catalogue: Catalogue
    opening: OpeningEstimate
    targets: Targets
    curves: Array
    army: Array
    floor: Array
    phase: Phase | None
    archetypes: Array | None


class EnemyForecast(NamedTuple):
    """Of some states."""

    race: Race
    army: Array
    attack: AttackForecast
    recall: Array | None  # if memory has a say
    estimates: Iterator[EnemyEstimate]  # made in turn, since their curves are large


class EnemyEstimator:
    def __init__(
        self, model: Model, own: Race, race: Race, memory: Memory, full_view: bool, facts: tuple[Fact, ...]
    ) -> None:
        self.race, self.catalogue, self._phases = race, model.side(race, own).catalogue, model.side(race, own).phases
        self.opening = OpeningTracker(model, own, race, memory, facts)
        self.armies: list[Array] = []  # by this game alone, at every ARMY_STEP_FRAMES
        self._model, self._hidden, self._memory, self._full_view = model, model.hidden[race], memory, full_view
        self._implied = model.implied_threats(race)

    def forecast(self, states: States, seen_starts: list[Array]) -> EnemyForecast:
        """The states follow the last ones, and lie on one side of `FACT_FRAMES`. Each has a table of seen starts."""
        frames, unit_index, hidden = states.frames.astype(int).tolist(), unit_index_of(self.race), self._hidden
        if is_early := frames[0] <= FACT_FRAMES:
            evidence = self._model.evidence(states)
            openings, recall = self.opening.read_early(evidence, seen_starts)
        else:
            # The known builds' scores are of no more use.
            no_scores = np.zeros((len(frames), 0))
            evidence = Evidence(states, hidden.inputs.of(states), self._model.known_builds[self.race], no_scores)
            openings, recall = self.opening.read_late(states), None
        curves, targets = hidden.threats.curves(evidence, self._full_view), hidden.threats.targets
        unseen = (targets.started_by(states) == 0) & (not self._full_view)
        if self._full_view:
            army = floor = states.block("enemy.count")[:, unit_index.columns]
        else:
            army, floor = hidden.army.estimate(states, evidence.inputs, self._phases)
        attack = self._model.attack.forecast(states, army @ unit_index.army_value)
        if is_early:
            self.armies += [army[at] for at, frame in enumerate(frames) if frame % ARMY_STEP_FRAMES == 0]
        if (habits := self.opening.habits) and recall is not None:
            trust = self._model.memory
            attack = habits.attack(states, recall, attack)
            curves = habits.mixed_threats(trust, states, recall, targets.soonest, unseen, curves)
            army = army if self._full_view else habits.army(trust, states, recall, army, floor)

        def estimates() -> Iterator[EnemyEstimate]:
            for at, (opening, each, kinds) in enumerate(zip(openings, curves, self._kinds(states), strict=True)):
                self._implied.raise_curves(each, opening.fact_chances, unseen[at])
                yield EnemyEstimate(self.race, self.catalogue, opening, targets, each, army[at], floor[at], *kinds)

        return EnemyForecast(self.race, army, attack, recall, estimates())

    def risk(self, states: States, recall: Array | None, alone: Array) -> Array:
        habits = self.opening.habits
        return alone if habits is None or recall is None else habits.risk(states, recall, alone)

    def rush(self, states: States, recall: Array | None) -> RushEstimate:
        """In one state."""
        forecast, habits = self._model.rush.forecast(states), self.opening.habits
        alone = forecast.probability.item()
        if habits is None or recall is None:
            return RushEstimate(alone, forecast.likely_frame.item(), alone)
        chance, frame = (each.item() for each in habits.rush(states, recall, forecast))
        record = self._memory.rush_record(habits, recall, frame) if chance >= _TOLD_RUSH else ""
        return RushEstimate(chance, frame, alone, record)

    def _kinds(self, states: States) -> Sequence[tuple[Phase | None, Array | None]]:
        """Each state's phase, and the chances of its archetypes."""
        frames = states.frames.tolist()
        kinds: list[tuple[Phase | None, Array | None]] = [(None, None)] * len(frames)
        for phase in self._phases:
            if inside := [at for at, frame in enumerate(frames) if phase.covers(frame)]:
                span = slice(inside[0], inside[-1] + 1)
                kinds[span] = [(phase, chances) for chances in phase.recognise(states.take(span))]
        return kinds
