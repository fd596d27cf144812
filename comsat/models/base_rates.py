"""Tables by the player's own race and the time, such as base rates."""

import numpy as np

from comsat.features.states import States
from comsat.game.rules import RACES
from comsat.storage import Array

STEP_FRAMES = 720


def look_up(table: Array, states: States) -> Array:
    """`table[race, k]` holds at frame k * STEP_FRAMES, and the last from then on. Between them it is interpolated."""
    rows = table[RACES.index(states.layout.own)]
    places = np.minimum(states.frames.astype(float) / STEP_FRAMES, len(rows) - 1)
    before = places.astype(int)
    low, high = rows[before], rows[np.minimum(before + 1, len(rows) - 1)]
    return (low + (places - before).reshape(-1, *[1] * (rows.ndim - 1)) * (high - low)).astype(np.float32)
