"""Tables by the player's own race and the time, such as base rates."""

import numpy as np

from comsat.features.states import States
from comsat.game.rules import RACES
from comsat.kernels import clip, kernel
from comsat.storage import Array

STEP_FRAMES = 720


def look_up(table: Array, states: States) -> Array:
    """`table[race, k]` holds at frame k * STEP_FRAMES, and the last from then on. Between them it is interpolated."""
    rows = table[RACES.index(states.layout.own)]
    values = np.empty((len(states.vectors), rows[0].size), np.float32)
    _interpolate(rows.reshape(len(rows), -1), states.vectors, states.layout.at["frame"], values)
    return values.reshape(-1, *rows.shape[1:])


@kernel
def _interpolate(rows: Array, vectors: Array, now: int, values: Array) -> None:
    for state in range(len(vectors)):
        place = clip(vectors[state, now] / STEP_FRAMES, 0, len(rows) - 1)
        before, after = int(place), clip(int(place) + 1, 0, len(rows) - 1)
        for at in range(rows.shape[1]):
            values[state, at] = rows[before, at] + (place - before) * (rows[after, at] - rows[before, at])
