"""Tables by the player's own race and the time, such as base rates."""

import numpy as np

from comsat.features.states import States
from comsat.game.rules import RACES
from comsat.kernels import kernel
from comsat.storage import Array

STEP_FRAMES = 720


def look_up(table: Array, states: States) -> Array:
    """`table[race, k]` holds at frame k * STEP_FRAMES, and the last from then on. Between them it is interpolated."""
    rows = table[RACES.index(states.layout.own)]
    return _interpolate(rows.reshape(len(rows), -1), states.vectors).reshape(-1, *rows.shape[1:])


@kernel
def _interpolate(rows: Array, vectors: Array) -> Array:
    values = np.empty((len(vectors), rows.shape[1]), np.float32)
    for state in range(len(vectors)):
        place = min(max(vectors[state, 0] / STEP_FRAMES, 0), len(rows) - 1)
        before, after = int(place), min(int(place) + 1, len(rows) - 1)
        for at in range(rows.shape[1]):
            values[state, at] = rows[before, at] + (place - before) * (rows[after, at] - rows[before, at])
    return values
