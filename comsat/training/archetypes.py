"""Cluster one side's armies into archetypes, phase by phase."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from comsat.combat.orders import plural
from comsat.game.rules import Race
from comsat.game.tech import army_types
from comsat.models.armies.archetypes import PHASES, Archetype, Phase, PhaseName, army_in, unit_values
from comsat.models.armies.multisets import centroid, core_and_variants, distances
from comsat.models.clustering import join_nearest, link, partitions
from comsat.storage import Array
from comsat.training.players import PlayerExamples

_MOST_ARMIES = 800  # all pairs cost the square of this
_MOST_ARCHETYPES = 6
_MOST_CLUSTERS = 12
_LEAST_ARMIES = 4
_SECOND_SHARE = 0.2  # of the chief type's value, from which the next is named too


def fit_phases(race: Race, seats: Sequence[PlayerExamples]) -> list[Phase]:
    """A phase that too few games reach is left out."""
    phases = []
    for name in PHASES:
        found = (
            (army_in(seat.game.armies[seat.player], name), seat.game.weight)
            for seat in seats
            if seat.player in seat.game.armies
        )
        kept = list(islice(((army, weight) for army, weight in found if army is not None and army.any()), _MOST_ARMIES))
        if len(kept) >= _LEAST_ARMIES:
            phases.append(_fit_phase(race, name, *map(np.array, zip(*kept, strict=True))))
    return phases


def _fit_phase(race: Race, name: PhaseName, armies: Array, weights: Array) -> Phase:
    """Complete linkage on Jaccard's distance, as did best on decks. Clusters with the same chief units are one."""
    similarity = 1 - distances(armies, armies, "jaccard", unit_values(race))
    chiefs: list[tuple[int, ...]] = []
    for labels in partitions(link(similarity, "complete"), max(_LEAST_ARMIES, len(armies) // 25), _MOST_CLUSTERS):
        labels = join_nearest(similarity, labels, 0)
        names = [
            tuple(sorted(_chief_types(race, centroid(armies[labels == label])))) for label in range(labels.max() + 1)
        ]
        if len(set(names)) > _MOST_ARCHETYPES:
            break
        chiefs = [names[label] for label in labels]

    units, archetypes, centroids = army_types(race), [], []
    for chief in sorted(set(chiefs), key=lambda chief: (-chiefs.count(chief), chief)):
        inside = np.array([each == chief for each in chiefs])
        centroids.append(centroid(armies[inside], weights[inside]))
        values = centroids[-1].sum(1) * unit_values(race)
        core, variants = core_and_variants((armies[inside] > 0).astype(int))
        beyond = (centroids[-1] * variants).sum(1)
        archetypes.append(
            Archetype(
                ".".join([race[0], name, *sorted(units[at].label.replace(" ", "_") for at in chief)]),
                " and ".join(plural(units[at].id) for at in sorted(chief, key=lambda at: -values[at])).capitalize(),
                int(inside.sum()),
                float(weights[inside].sum() / weights.sum()),
                {unit.name: count for unit, count in zip(units, core.sum(1).tolist(), strict=True) if count},
                {units[at].name: round(float(beyond[at]), 2) for at in np.argsort(-beyond) if beyond[at] >= 0.05},
            )
        )
    return Phase(race, name, archetypes, np.stack(centroids))


def _chief_types(race: Race, army: Array) -> tuple[int, ...]:
    values = army.sum(1) * unit_values(race)
    first, second = np.argsort(-values, kind="stable")[:2].tolist()
    return (first, second) if values[second] >= _SECOND_SHARE * values[first] else (first,)
