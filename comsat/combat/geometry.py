"""Distances between units, which are boxes, and the way around a building."""

import math
from typing import Any

import numba

from comsat.storage import Array

_CLEARANCE = 4.0  # pixels by which a corner is passed


@numba.njit(inline="always")
def squared_gap(one: Any, other: Any) -> float:
    """From edge to edge, as the game measures range."""
    across = max(abs(one.x - other.x) - one.half_width - other.half_width, numba.float32(0))
    down = max(abs(one.y - other.y) - one.half_height - other.half_height, numba.float32(0))
    return across * across + down * down


@numba.njit
def gap_to_point(unit: Any, x: float, y: float) -> float:
    across, down = max(abs(unit.x - x) - unit.half_width, 0.0), max(abs(unit.y - y) - unit.half_height, 0.0)
    return math.sqrt(across * across + down * down)


@numba.njit(error_model="numpy")
def _distance_to_wall(box: Any, x: float, y: float, east: float, south: float) -> float:
    """How far a ray with a unit direction runs before it enters the box; negative if it misses or starts inside."""
    # A tiny bias keeps a ray along an axis from dividing by zero.
    per_east, per_south = 1 / (east + 1e-12), 1 / (south + 1e-12)
    centre_x, centre_y = (box.x - x) * per_east, (box.y - y) * per_south
    slack_x, slack_y = box.half_width * abs(per_east), box.half_height * abs(per_south)
    enters = max(centre_x - slack_x, centre_y - slack_y)
    return enters if enters < min(centre_x + slack_x, centre_y + slack_y) else -1.0


@numba.njit(error_model="numpy")
def _first_wall(walker: Any, east: float, south: float, length: float, units: Array, walls: Array) -> tuple[int, float]:
    """The nearest standing building within `length` along a ray, or -1, and how far the ray is free."""
    first = -1
    for index in walls:
        box = units[index]
        if box.standing and abs(box.x - walker.x) < length + box.half_width:
            distance = _distance_to_wall(box, walker.x, walker.y, east, south)
            if 0 <= distance < length:
                first, length = index, distance
    return first, length


@numba.njit(error_model="numpy")
def walk(walker: Any, goal: Any, length: float, units: Array, walls: Array) -> float:
    """Set the walker's next place up to `length` nearer its goal, around the `walls`. Returns the length walked."""
    east, south = float(goal.x - walker.x), float(goal.y - walker.y)
    norm = max(math.sqrt(east * east + south * south), 1e-6)
    east, south = east / norm, south / norm
    blocker = -1 if walker.flies else _first_wall(walker, east, south, length, units, walls)[0]
    if blocker >= 0:
        box = units[blocker]
        # Keeping the box's centre on the same hand all the way round rules out walking to and fro.
        hand = 1.0 if east * (box.y - walker.y) - south * (box.x - walker.x) < 0 else -1.0
        norm = 1.0
        for corner in range(4):
            to_x = box.x - walker.x + (box.half_width + _CLEARANCE) * (corner % 2 * 2 - 1)
            to_y = box.y - walker.y + (box.half_height + _CLEARANCE) * (corner // 2 * 2 - 1)
            distance = math.sqrt(to_x * to_x + to_y * to_y)
            if distance > _CLEARANCE and hand * (east * to_y - south * to_x) > 0:
                east, south, norm = to_x / distance, to_y / distance, distance
        length = min(length, norm)
        blocker, free = _first_wall(walker, east, south, length, units, walls)
        if blocker >= 0:
            length = max(free - 1, 0.0)
    walker.next_x, walker.next_y = walker.x + east * length, walker.y + south * length
    return length
