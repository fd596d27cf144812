"""Fit the base rates that `models.timetable` looks up."""

from collections.abc import Iterable

import numpy as np
from scipy.ndimage import gaussian_filter1d

from comsat.features.states import States
from comsat.game.rules import RACES
from comsat.models.base_rates import STEP_FRAMES
from comsat.storage import Array


def smoothed_means(
    examples: Iterable[tuple[States, Array, Array]], last_frame: int, borrowed: float, start: float, width: float
) -> Array:
    """The mean of some values by own race and time. An example has states, their values, and which of those count.

    Each race starts with `borrowed` reports at the mean of all three, and that with a little at `start`.
    `width` is the smoothing over time, in steps.
    """
    steps = last_frame // STEP_FRAMES + 1
    sums: Array = np.zeros(0)
    for states, values, counted in examples:
        if not sums.size:
            sums = np.zeros((2, len(RACES), steps, *values.shape[1:]))
        at_step = np.eye(steps)[np.minimum(np.round(states.frames / STEP_FRAMES).astype(int), steps - 1)].T
        for total, addend in zip(sums, (values * counted, counted), strict=True):
            total[RACES.index(states.layout.own)] += np.tensordot(at_step, addend, 1)
    totals, counts = gaussian_filter1d(sums, width, axis=2, mode="nearest")
    # Few games last long, so a step with little of its own leans on its wider surroundings.
    wide_totals, wide_counts = gaussian_filter1d(sums.sum(1), 6 * width, axis=1, mode="nearest")
    wide = (wide_totals + 0.1 * start) / (wide_counts + 0.1)
    pooled = (totals.sum(0) + 0.5 * wide) / (counts.sum(0) + 0.5)
    return ((totals + borrowed * pooled) / (counts + borrowed)).astype(np.float32)
