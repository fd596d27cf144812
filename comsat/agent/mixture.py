"""The enemy as a report tells it: the estimate for their race, or an even mix of three while a Random one is unseen."""

from collections.abc import Sequence

import numpy as np

from comsat.agent.enemy import LEAST_COUNT, EnemyEstimate, EnemyForecast
from comsat.agent.opening import OpeningEstimate
from comsat.agent.reports import Attack, Chance, Deadlines, Need, Needs, ResearchThreat, Threat
from comsat.game.rules import TYPE_IDS
from comsat.models.armies.hidden import unit_index_of
from comsat.models.armies.samples import draw_armies
from comsat.models.attack import MINUTE, median_frame
from comsat.models.threats.curves import danger_curves, outlooks_of
from comsat.storage import Array


def mixed_counts(forecasts: Sequence[EnemyForecast]) -> Array:
    """(states, type ids): the expected army."""
    counts = np.zeros((len(forecasts[0].army), TYPE_IDS))
    for forecast in forecasts:
        counts[:, unit_index_of(forecast.race).ids] = forecast.army * (1 / len(forecasts))
    return counts


def mixed_attacks(forecasts: Sequence[EnemyForecast], frames: Sequence[int], given_soon: bool) -> list[Attack]:
    withins, values = (
        (sum(each[1:], each[0]) * (1 / len(each))).tolist()
        for each in zip(*(forecast.attack for forecast in forecasts), strict=True)
    )
    return [
        Attack(
            probability=round(within[MINUTE], 4),
            likely_frame=median_frame(frame, within, given_soon),
            value=round(value),
        )
        for frame, within, value in zip(frames, withins, values, strict=True)
    ]


def mixed_facts(names: Sequence[str], openings: Sequence[OpeningEstimate]) -> dict[str, float]:
    """Every fact's chance. Those of another race are 0."""
    facts = dict.fromkeys(names, 0.0)
    if len(openings) == 1:
        return facts | openings[0].rounded_facts
    for opening in openings:
        for name, chance in zip(opening.rounded_facts, opening.fact_chances.tolist(), strict=True):
            facts[name] += chance / len(openings)
    return dict(zip(facts, np.fromiter(facts.values(), float).round(4).tolist(), strict=True))


class RaceMixture:
    """In one state. `counts` is its row of `mixed_counts`."""

    def __init__(self, frame: int, estimates: Sequence[EnemyEstimate], counts: Array) -> None:
        self.estimates, self.counts, self.races = estimates, counts, [estimate.race for estimate in estimates]
        self._frame, self._share = frame, 1 / len(estimates)

    def openings(self) -> list[Chance]:
        return _likeliest_first(
            [
                Chance(id=opening.id, name=opening.name, probability=chance * self._share)
                for estimate in self.estimates
                for opening, chance in zip(
                    estimate.catalogue.openings, estimate.opening.belief.chances.tolist(), strict=True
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
        units: list[Threat] = []
        research: list[ResearchThreat] = []
        for estimate in self.estimates:
            curves, targets = estimate.curves * self._share if self._share < 1 else estimate.curves, estimate.targets
            rows = list(zip(targets.names, *outlooks_of(curves, self._frame), strict=True))
            units += [
                Threat(unit=name, probability=soon, earliest_frame=earliest, likely_frame=likely)
                for name, soon, earliest, likely in rows[: len(targets.units)]
            ]
            research += [
                ResearchThreat(name=name, probability=soon, earliest_frame=earliest, likely_frame=likely)
                for name, soon, earliest, likely in rows[len(targets.units) :]
            ]
        return sorted(units, key=_urgency), sorted(research, key=_urgency)

    def dangers(self) -> tuple[Deadlines, Needs]:
        each = [danger_curves(estimate.curves, estimate.targets.danger_table) for estimate in self.estimates]
        curves = sum(each[1:], each[0]) * self._share if self._share < 1 else each[0]
        soon, (detection, anti_air, *_), likely = outlooks_of(curves, self._frame)
        cloaked, flying = (Need(probability=soon[at], likely_frame=likely[at]) for at in (2, 3))
        return Deadlines(detection=detection, anti_air=anti_air), Needs(detection=cloaked, anti_air=flying)

    def army(self) -> dict[str, float]:
        return {
            name: round(count, 3)
            for index in map(unit_index_of, self.races)
            for name, count in zip(index.names, self.counts.take(index.ids).tolist(), strict=True)
            if count >= LEAST_COUNT
        }

    def samples(self, count: int) -> list[dict[str, int]]:
        """The same for the same state, so that a game can be repeated."""
        if not count:
            return []
        random = np.random.default_rng(self._frame)
        shares = random.multinomial(count, [self._share] * len(self.estimates)).tolist()
        return [
            {name: number for name, number in zip(unit_index_of(race).names, drawn, strict=True) if number}
            for (race, *_, army, floor, phase, chances), share in zip(self.estimates, shares, strict=True)
            for drawn in draw_armies(race, army, floor, phase, chances, share, random).tolist()
        ]


def _urgency(threat: Threat | ResearchThreat) -> tuple[float, float]:
    return -threat.probability, np.inf if threat.earliest_frame is None else threat.earliest_frame


def _likeliest_first(chances: list[Chance]) -> list[Chance]:
    return sorted(chances, key=lambda chance: -chance.probability)
