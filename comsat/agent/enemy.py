"""The enemy as read from one state: openings, threats and army, for one race or mixed over three."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from comsat.agent.history import ARMY_STEP_FRAMES
from comsat.agent.memory import Memory
from comsat.agent.opening import OpeningBelief, OpeningTracker
from comsat.agent.reports import Attack, Chance, Deadlines, Need, Needs, ResearchThreat, Threat
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES, Fact
from comsat.game.rules import TYPE_IDS, Race
from comsat.models.armies.archetypes import Phase
from comsat.models.armies.hidden import unit_index_of
from comsat.models.armies.samples import draw_armies
from comsat.models.attack import MINUTE, AttackForecast, median_frame
from comsat.models.evidence import Evidence
from comsat.models.model import Model
from comsat.models.threats.curves import EARLIEST, GRID, HORIZON, LIKELY, NEVER, danger_curves, quantiles
from comsat.models.threats.targets import Targets
from comsat.storage import Array

_LEAST_COUNT = 0.005
_TOLD_RUSH = 0.15  # the chance from which a reason tells of earlier rushes


class EnemyEstimate(NamedTuple):
    """What holds if the enemy is of this race."""

    race: Race
    belief: OpeningBelief
    targets: Targets
    curves: Array
    army: Array
    floor: Array
    phase: Phase | None
    archetypes: Array | None
    attack: AttackForecast


class EnemyEstimator:
    def __init__(
        self, model: Model, own: Race, race: Race, memory: Memory, full_view: bool, facts: tuple[Fact, ...]
    ) -> None:
        self.race, self.given_soon = race, model.attack.given_soon
        self.side = model.side(race, own)
        self.opening = OpeningTracker(model, own, race, memory, facts)
        self._model, self._hidden, self._memory = model, model.hidden[race], memory
        self._implied = model.implied_threats(race)
        self._regular_recall: Array | None = None
        self._full_view = full_view
        self.armies: list[Array] = []  # by this game alone, at every ARMY_STEP_FRAMES

    def estimate(self, states: States, seen_starts: Array) -> EnemyEstimate:
        frame, unit_index, hidden = int(states.frames.item()), unit_index_of(self.race), self._hidden
        if self.opening.is_due(frame):
            evidence = self._model.evidence(states)
            self.opening.update(frame, evidence, seen_starts)
        else:
            # The known builds' scores are of no more use.
            evidence = Evidence(states, hidden.inputs.of(states), self._model.known_builds[self.race], np.zeros((1, 0)))
        (curves,) = hidden.threats.curves(evidence, self._full_view)
        phase = next((phase for phase in self.side.phases if phase.covers(frame)), None)
        archetypes = phase.recognise(states) if phase else None
        if self._full_view:
            army = floor = states.block("enemy.count")[0, unit_index.columns]
        else:
            army, floor = (counts[0] for counts in hidden.army.estimate(states, evidence.inputs, self.side.phases))
        attack = self._model.attack.forecast(states, army[None] @ unit_index.army_value)
        targets, habits, recall = hidden.threats.targets, self.opening.habits, self.opening.recall
        unseen = (states.block("started_by")[0, targets.nodes] == 0) & (not self._full_view)
        if frame % REPORT_FRAMES == 0:
            self._regular_recall = recall
            self.armies += [army] if frame % ARMY_STEP_FRAMES == 0 and frame <= FACT_FRAMES else []
        if habits and recall is not None and frame <= FACT_FRAMES:
            trust = self._model.memory
            attack = habits.attack(states, recall, attack)
            habits.mix_threats(trust, states, recall, targets.soonest, unseen, curves)
            army = army if self._full_view else habits.army(trust, states, recall, army[None], floor)[0]
        self._implied.raise_curves(curves, self.opening.chances, unseen)
        chances = None if archetypes is None else archetypes[0]
        return EnemyEstimate(self.race, self.opening.belief, targets, curves, army, floor, phase, chances, attack)

    def rush(self, states: States) -> tuple[float, float, str]:
        """The chance, the frame and what memory says of it. A sighting's own likeness would cost a whole report."""
        forecast, habits, recall = self._model.rush.forecast(states), self.opening.habits, self._regular_recall
        if habits is None or recall is None:
            return forecast.probability.item(), forecast.likely_frame.item(), ""
        forecast = habits.rush(states, recall, forecast)
        chance, frame = forecast.probability.item(), forecast.likely_frame.item()
        return chance, frame, self._memory.rush_record(habits, recall, frame) if chance >= _TOLD_RUSH else ""


class RaceMixture:
    """Equally likely estimates: one, or three while a Random enemy is unseen."""

    def __init__(self, estimators: Sequence[EnemyEstimator], states: States, seen_starts: Array) -> None:
        self._estimators = estimators
        self.estimates = [each.estimate(states.supposing(each.race), seen_starts) for each in estimators]
        self._share = 1 / len(estimators)
        self._frame = int(states.frames.item())

    def attack(self) -> Attack:
        each = [estimate.attack.within[0] for estimate in self.estimates]
        within = (sum(each[1:], each[0]) * self._share).tolist()
        value = sum(estimate.attack.value.item() for estimate in self.estimates) * self._share
        return Attack(
            probability=round(within[MINUTE], 4),
            likely_frame=median_frame(self._frame, within, self._estimators[0].given_soon),
            value=round(value),
        )

    def openings(self) -> list[Chance]:
        return _likeliest_first(
            [
                Chance(id=opening.id, name=opening.name, probability=chance)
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
                Chance(id=archetype.id, name=archetype.name, probability=chance / len(known))
                for phase, chances in known
                for archetype, chance in zip(phase.archetypes, chances.tolist(), strict=True)
            ]
        )

    def threats(self) -> tuple[list[Threat], list[ResearchThreat]]:
        """The units and the research, each likeliest first."""
        rows: list[tuple[float, int | None, int | None, str, bool]] = []
        for estimate in self.estimates:
            curves, targets = estimate.curves * self._share if self._share < 1 else estimate.curves, estimate.targets
            is_unit = [at < len(targets.units) for at in range(len(curves))]
            rows += zip(
                self._soon(curves),
                _frames(curves, EARLIEST),
                _frames(curves, LIKELY),
                targets.names,
                is_unit,
                strict=True,
            )
        rows.sort(key=lambda row: (-row[0], row[1] is None, row[1] or 0))
        return (
            [
                Threat(unit=name, probability=soon, earliest_frame=earliest, likely_frame=likely)
                for soon, earliest, likely, name, is_unit in rows
                if is_unit
            ],
            [
                ResearchThreat(name=name, probability=soon, earliest_frame=earliest, likely_frame=likely)
                for soon, earliest, likely, name, is_unit in rows
                if not is_unit
            ],
        )

    def dangers(self) -> tuple[Deadlines, Needs]:
        each = [danger_curves(estimate.curves, estimate.targets.danger_table) for estimate in self.estimates]
        curves = sum(each[1:], each[0]) * self._share if self._share < 1 else each[0]
        detection, anti_air = _frames(curves[:2], EARLIEST)
        cloaked, flying = (
            Need(probability=soon, likely_frame=likely)
            for soon, likely in zip(self._soon(curves[2:]), _frames(curves[2:], LIKELY), strict=True)
        )
        return Deadlines(detection=detection, anti_air=anti_air), Needs(detection=cloaked, anti_air=flying)

    def _soon(self, curves: Array) -> list[float]:
        return curves[:, (self._frame + HORIZON) // GRID].round(4).tolist()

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
            for (race, _, _, _, army, floor, phase, chances, _), share in zip(self.estimates, shares, strict=True)
            for drawn in draw_armies(race, army, floor, phase, chances, share, random).tolist()
        ]


def mixed_facts(names: Sequence[str], estimators: Sequence[EnemyEstimator]) -> dict[str, float]:
    """Every fact's latest chance. Those of another race are 0."""
    facts = dict.fromkeys(names, 0.0)
    for estimator in estimators:
        for name, chance in estimator.opening.facts.items():
            facts[name] += chance / len(estimators)
    return dict(zip(facts, np.fromiter(facts.values(), float).round(4).tolist(), strict=True))


def _frames(curves: Array, level: float) -> list[int | None]:
    return [None if frame == NEVER else frame for frame in quantiles(curves, level).tolist()]


def _likeliest_first(chances: list[Chance]) -> list[Chance]:
    return sorted(chances, key=lambda chance: -chance.probability)
