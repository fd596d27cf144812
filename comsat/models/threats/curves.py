"""Curves of the chance that something is finished by each frame, on one grid from the start of the game."""

from math import exp

import numpy as np

from comsat.kernels import clip, kernel
from comsat.storage import Array

GRID = 120  # point k of a curve is frame k * GRID
HORIZON = 2880
# The network spreads each chance over the spans that end at these frames from now. The last stands for "ever".
EDGES = np.array([-2880, -1440, -480, 480, 1440, 2160, HORIZON, 4320, 6240, 9120, 14400, 28800])
EARLIEST, LIKELY = 0.05, 0.5
NEVER = -1
# What is seen was mostly finished shortly before: its chance falls by e for this many frames further back.
_SIGHTING_LAG = 1500.0


def arrival_curves(now: int, hazards: Array, density: Array, lows: Array, highs: Array) -> Array:
    """A curve for each target, which is finished after `lows`, and surely by `highs` where that is not 0.

    `hazards[target, span]` is the chance of that span if it was none before. Within a span, the chance follows
    `density`, the training games' own, whose last point stands for all later ones.
    """
    curves = np.zeros((len(hazards), (now + EDGES[-1]) // GRID + 1))
    _fill_curves(now, hazards, density, lows, highs, curves)
    return curves


@kernel
def _fill_curves(now: int, hazards: Array, density: Array, lows: Array, highs: Array, curves: Array) -> None:
    points, last = curves.shape[1], density.shape[1] - 1
    for target in range(len(hazards)):
        first = clip(int(lows[target]) // GRID + 1, 0, points - 1)
        if highs[target] > 0:
            end = clip((int(highs[target]) + GRID - 1) // GRID, 1, points - 1)
            first, total = clip(first, end - 120, end), 0.0
            for point in range(first, end + 1):
                total += density[target, clip(point, 0, last)] * exp((point - end) * GRID / _SIGHTING_LAG)
                curves[target, point] = total
            for point in range(first, points):
                curves[target, point] = curves[target, point] / total if point <= end else 1.0
            continue
        reached = 0.0
        for span in range(len(EDGES)):
            end = (now + EDGES[span]) // GRID
            if end < first:
                continue
            total = 0.0
            for point in range(first, end + 1):
                total += density[target, clip(point, 0, last)]
            share = (1 - reached) * hazards[target, span] / total
            for point in range(first, end + 1):
                reached += share * density[target, clip(point, 0, last)]
                curves[target, point] = reached
            first = end + 1


def danger_curves(curves: Array, danger_table: Array) -> Array:
    """The deadlines' and needs' curves. Dangers are taken as independent, and the parts of one as going together."""
    safe = np.ones((4, curves.shape[1]))
    _multiply_out(curves, danger_table, safe)
    return 1 - safe


@kernel
def _multiply_out(curves: Array, dangers: Array, safe: Array) -> None:
    for danger in range(len(dangers)):
        for point in range(curves.shape[1]):
            one, other = curves[dangers[danger, 1], point], curves[dangers[danger, 2], point]
            safe[dangers[danger, 0], point] *= 1 - (one if one < other else other)


def quantiles(curves: Array, level: float) -> Array:
    """The frame at which each curve reaches `level`, or NEVER."""
    frames = np.empty(len(curves), np.int64)
    _find_quantiles(curves, level, frames)
    return frames


def outlooks_of(curves: Array, now: int) -> tuple[list[float], list[int | None], list[int | None]]:
    """As a report gives them: each curve's chance within the horizon, its earliest frame and its likely one."""
    earliest, likely = (
        [None if frame == NEVER else frame for frame in quantiles(curves, level).tolist()]
        for level in (EARLIEST, LIKELY)
    )
    return curves[:, (now + HORIZON) // GRID].round(4).tolist(), earliest, likely


@kernel
def _find_quantiles(curves: Array, level: float, frames: Array) -> None:
    for at in range(len(curves)):
        frames[at] = NEVER
        for point in range(1, curves.shape[1]):
            if curves[at, point] >= level:
                before = curves[at, point - 1]
                frames[at] = int((point - 1 + (level - before) / (curves[at, point] - before)) * GRID)
                break


@kernel
def mix_in_ramps(curves: Array, unseen: Array, kept: Array, added: Array, first: Array, last: Array) -> None:
    """In place: each unseen target keeps so much of its curve, and gains so much between two frames."""
    for target in range(len(curves)):
        for point in range(curves.shape[1] if unseen[target] else 0):
            ramp = clip((point * GRID - first[target]) / (last[target] - first[target]), 0.0, 1.0)
            curves[target, point] = kept[target] * curves[target, point] + added[target] * ramp
