"""Whole plausible armies, for a bot's search or simulator."""

import numpy as np

from comsat.features.own_state import MAX_SUPPLY
from comsat.game.rules import Race
from comsat.models.armies.archetypes import Phase
from comsat.models.armies.hidden import unit_index_of
from comsat.models.armies.multisets import sample
from comsat.storage import Array

# Draws from an archetype are mixed with this many units of the plain expectation, which keeps rare types possible.
_PLAIN_UNITS = 0.5


def draw_armies(
    race: Race,
    expected: Array,
    floor: Array,
    phase: Phase | None,
    chances: Array | None,
    count: int,
    random: np.random.Generator,
) -> Array:
    """Whole counts of shape (count, `mobile_types`), from `floor` up, with the mean `expected` if supply allows.

    Each army is drawn from the centroid of one of the phase's archetypes, so that what goes together comes together.
    """
    unit_index = unit_index_of(race)
    beyond = np.tile(np.maximum(expected - floor, 0), (count, 1))
    if phase is None or chances is None:
        armies = random.poisson(beyond)
    else:
        drawn = sample(phase.centroids[random.choice(len(chances), count, p=chances / chances.sum())], random)
        beyond[:, unit_index.army] *= (drawn + _PLAIN_UNITS) / (chances @ phase.mean_counts + _PLAIN_UNITS)
        armies = (beyond + random.random(beyond.shape)).astype(int)
    room = max(MAX_SUPPLY - floor @ unit_index.supply, 0)
    shrink = np.minimum(room / np.maximum(armies @ unit_index.supply, 1), 1)
    return (floor + armies * shrink[:, None]).astype(int)
