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
    found = np.empty((4, curves.shape[1]))
    _multiply_out(curves, danger_table, found)
    return found


@kernel
def _multiply_out(curves: Array, dangers: Array, found: Array) -> None:
    """`found` first holds the chance of being safe."""
    for at in range(len(found)):
        for point in range(curves.shape[1]):
            found[at, point] = 1
    for danger in range(len(dangers)):
        at, first, second = dangers[danger, 0], dangers[danger, 1], dangers[danger, 2]
        for point in range(curves.shape[1]):
            one, other = curves[first, point], curves[second, point]
            found[at, point] *= 1 - (one if one < other else other)
    for at in range(len(found)):
        for point in range(curves.shape[1]):
            found[at, point] = 1 - found[at, point]


def quantiles(curves: Array, level: float) -> Array:
    """The frame at which each curve reaches `level`, or NEVER."""
    found = np.empty((3, len(curves)))
    _read_off(curves, 0, level, level, found)
    return found[1].astype(int)


def outlooks_of(curves: Array, now: int) -> tuple[list[float], list[int | None], list[int | None]]:
    """As a report gives them: each curve's chance within the horizon, its earliest frame and its likely one."""
    found = np.empty((3, len(curves)))
    _read_off(curves, (now + HORIZON) // GRID, EARLIEST, LIKELY, found)
    soon, earliest, likely = found.tolist()
    return (
        soon,
        [None if frame == NEVER else int(frame) for frame in earliest],
        [None if frame == NEVER else int(frame) for frame in likely],
    )


@kernel
def _read_off(curves: Array, point: int, one_level: float, other_level: float, found: Array) -> None:
    """Each curve's chance at a point, to four places, and the frames at which it reaches two levels."""
    for at in range(len(curves)):
        found[0, at] = np.rint(curves[at, point] * 1e4) / 1e4
        for row in range(1, 3):
            level, low, high = one_level if row == 1 else other_level, 1, curves.shape[1]
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if curves[at, middle] < level else (low, middle)
            found[row, at] = NEVER
            if low < curves.shape[1]:
                before = curves[at, low - 1]
                found[row, at] = int((low - 1 + (level - before) / (curves[at, low] - before)) * GRID)


@kernel
def mix_in_ramps(curves: Array, unseen: Array, kept: Array, added: Array, first: Array, last: Array) -> None:
    """In place: each unseen target keeps so much of its curve, and gains so much between two frames."""
    for target in range(len(curves)):
        for point in range(curves.shape[1] if unseen[target] else 0):
            ramp = clip((point * GRID - first[target]) / (last[target] - first[target]), 0.0, 1.0)
            curves[target, point] = kept[target] * curves[target, point] + added[target] * ramp
