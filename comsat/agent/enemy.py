"""The enemy as read from one state: openings, threats and army, for one race or mixed over three."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from comsat.agent.memory import Memory
from comsat.agent.reports import Chance, Deadlines, Threat
from comsat.features.states import States
from comsat.game.rules import TYPE_IDS, Race
from comsat.models.armies.archetypes import Phase
from comsat.models.armies.hidden import unit_index_of
from comsat.models.armies.samples import draw_armies
from comsat.models.model import Model
from comsat.models.openings.belief import LAST_EVIDENCE_FRAME, believe
from comsat.models.openings.reasons import reason_for
from comsat.models.threats.curves import EARLIEST, GRID, HORIZON, LIKELY, NEVER, danger_curves, quantiles
from comsat.models.threats.targets import targets_of
from comsat.storage import Array

_LEAST_COUNT = 0.005


class OpeningBelief(NamedTuple):
    chances: Array  # of the race's openings
    reason: str
    unfamiliar: bool


class EnemyEstimate(NamedTuple):
    """What holds if the enemy is of this race."""

    race: Race
    belief: OpeningBelief
    curves: Array
    army: Array
    floor: Array
    phase: Phase | None
    archetypes: Array | None


class EnemyEstimator:
    def __init__(self, model: Model, own: Race, race: Race, memory: Memory, full_view: bool) -> None:
        self.race = race
        self.side = model.side(race, own)
        self.prior = memory.prior()
        self._hidden = model.hidden[race]
        self._habits = memory.habits()
        self._full_view = full_view
        self._belief: OpeningBelief | None = None

    def read(self, states: States) -> EnemyEstimate:
        inputs, frame, unit_index = self._hidden.inputs.of(states), states.frames.item(), unit_index_of(self.race)
        if self._belief is None or frame <= LAST_EVIDENCE_FRAME:
            chances, unfamiliar, (rush,) = believe(self.side.catalogue, self.side.belief, states, inputs, self.prior)
            self._belief = OpeningBelief(
                chances[0], reason_for(states, self.race, rush, unfamiliar.item()), unfamiliar.item()
            )
        (curves,) = self._hidden.threats.curves(states, inputs, self._habits, self._full_view)
        phase = next((phase for phase in self.side.phases if phase.covers(frame)), None)
        archetypes = phase.recognise(states) if phase else None
        if self._full_view:
            army = floor = states.block("enemy.count")[0, unit_index.columns]
        else:
            typical = archetypes @ phase.mean_counts if phase else np.zeros((1, len(unit_index.army)), np.float32)
            army, floor = (counts[0] for counts in self._hidden.army.estimate(states, inputs, typical))
        return EnemyEstimate(
            self.race, self._belief, curves, army, floor, phase, None if archetypes is None else archetypes[0]
        )


class RaceMixture:
    """Equally likely readings: one, or three while a Random enemy is unseen."""

    def __init__(self, estimators: Sequence[EnemyEstimator], states: States) -> None:
        self._estimators = estimators
        self.estimates = [estimator.read(states.supposing(estimator.race)) for estimator in estimators]
        self._share = 1 / len(estimators)
        self._frame = int(states.frames.item())

    def openings(self) -> list[Chance]:
        return _likeliest_first(
            [
                Chance(opening.id, opening.name, chance)
                for estimator, estimate in zip(self._estimators, self.estimates, strict=True)
                for opening, chance in zip(
                    estimator.side.catalogue.openings, (estimate.belief.chances * self._share).tolist(), strict=True
                )
            ]
        )

    def archetypes(self) -> list[Chance]:
        known = [
            (estimate.phase, estimate.archetypes)
            for estimate in self.estimates
            if estimate.phase and estimate.archetypes is not None
        ]
        return _likeliest_first(
            [
                Chance(archetype.id, archetype.name, chance / len(known))
                for phase, chances in known
                for archetype, chance in zip(phase.archetypes, chances.tolist(), strict=True)
            ]
        )

    def threats(self) -> list[Threat]:
        threats: list[Threat] = []
        for estimate in self.estimates:
            units = targets_of(estimate.race).units
            curves = estimate.curves[: len(units)] * self._share
            soon = curves[:, (self._frame + HORIZON) // GRID].round(4).tolist()
            threats += map(Threat, units, soon, _frames(curves, EARLIEST), _frames(curves, LIKELY))
        return sorted(
            threats, key=lambda threat: (-threat.probability, threat.earliest_frame is None, threat.earliest_frame or 0)
        )

    def deadlines(self) -> Deadlines:
        curves = [danger_curves(estimate.curves, targets_of(estimate.race).dangers) for estimate in self.estimates]
        return Deadlines(*_frames(sum(curves[1:], curves[0]) * self._share, EARLIEST))

    @cached_property
    def counts(self) -> Array:
        """The expected army, by type id."""
        counts = np.zeros(TYPE_IDS)
        for estimate in self.estimates:
            counts[unit_index_of(estimate.race).ids] = estimate.army * self._share
        return counts

    def army(self) -> dict[str, float]:
        unit_indexes = [unit_index_of(estimate.race) for estimate in self.estimates]
        named = (
            pair
            for unit_index in unit_indexes
            for pair in zip(unit_index.names, self.counts[unit_index.ids].tolist(), strict=True)
        )
        return {name: round(count, 3) for name, count in named if count >= _LEAST_COUNT}

    def samples(self, count: int) -> list[dict[str, int]]:
        """The same for the same state, so that a game can be repeated."""
        if not count:
            return []
        random = np.random.default_rng(self._frame)
        shares = random.multinomial(count, [self._share] * len(self.estimates)).tolist()
        return [
            {name: number for name, number in zip(unit_index_of(race).names, drawn, strict=True) if number}
            for (race, _, _, army, floor, phase, chances), share in zip(self.estimates, shares, strict=True)
            for drawn in draw_armies(race, army, floor, phase, chances, share, random).tolist()
        ]


def _frames(curves: Array, level: float) -> list[int | None]:
    return [None if frame == NEVER else frame for frame in quantiles(curves, level).tolist()]


def _likeliest_first(chances: list[Chance]) -> list[Chance]:
    return sorted(chances, key=lambda chance: -chance.probability)
