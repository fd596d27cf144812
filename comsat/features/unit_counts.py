"""What a player has, or is remembered to have, summed up in one pass over the units."""

from math import hypot
from typing import NamedTuple

import numpy as np

from comsat.features.losses import IS_DEPOT
from comsat.game.clock import REPORT_FRAMES
from comsat.game.header import Point
from comsat.game.live_units import LiveUnits
from comsat.game.rows import BUSY, COMPLETED, LIFTED, LOADED, SEEN
from comsat.game.rules import CANONICAL, TYPE_IDS
from comsat.kernels import kernel
from comsat.maps.atlas import BASE_RADIUS, COVERAGE_CELL, Atlas
from comsat.maps.ground import TILE
from comsat.storage import Array

FRESH_FRAMES = 1440
STALE_FRAMES = 7200
_INTRUSION_PIXELS = 1400
_ON_SITE_PIXELS = 200
_MINED_OUT_FRAMES = 20_000


class ByType(NamedTuple):
    """Whole numbers by type id, so that no sum depends on the order of the units."""

    alive: Array
    idle: Array  # finished, and neither busy nor lifted
    queued: Array  # beyond the unit in training
    pixels_away: Array  # from `home`
    in_sight: Array
    fresh: Array  # in sight within FRESH_FRAMES
    frames_unseen: Array
    intruding: Array  # in sight, near `home`


class UnitCounts:
    """`home` is the advised player's start, whoever's units these are."""

    def __init__(self, atlas: Atlas, home: Point | None) -> None:
        self.live_units = LiveUnits()
        self.by_type = ByType(*np.zeros((len(ByType._fields), TYPE_IDS)))
        self.bases = 0  # depots, with those that stand together counted once
        self.coverage = 0.0  # Erickson's share of the walkable cells that hold a unit
        self.held = np.zeros(len(atlas.bases), bool)
        self._reports_held = np.zeros(len(atlas.bases))
        self._atlas = atlas
        self._home = home or (atlas.map.width * TILE // 2, atlas.map.height * TILE // 2)

    def update(self, frame: int, rows: Array) -> None:
        self.live_units.update(rows)
        sums, self.held, self.bases, cells = _sum_up(
            self.live_units.rows,
            frame,
            *self._home,
            self._atlas.base_centres,
            self._atlas.open_cells,
            CANONICAL,
            IS_DEPOT,
        )
        self.by_type, self.coverage = ByType(*sums), cells / self._atlas.open_count
        self._reports_held += self.held

    @property
    def young_bases(self) -> float:
        """The bases held, each by how much of it is likely still to be mined."""
        return float(np.maximum(1 - self._reports_held * (REPORT_FRAMES / _MINED_OUT_FRAMES), 0) @ self.held)


@kernel
def _sum_up(
    units: Array, now: int, home_x: int, home_y: int, sites: Array, open_cells: Array, canonical: Array, is_depot: Array
) -> tuple[Array, Array, int, int]:
    sums, held = np.zeros((8, TYPE_IDS)), np.zeros(len(sites), np.bool_)
    covered: Array = np.zeros(open_cells.shape, np.bool_)
    cells = 0
    depots = np.zeros((len(units), 2), np.int64)
    found = 0
    for unit in units:
        type_, flags, x, y = canonical[unit["type"]], unit["flags"], np.int64(unit["x"]), np.int64(unit["y"])
        away, in_sight = hypot(x - home_x, y - home_y), flags & SEEN != 0
        unseen = 0 if in_sight else min(now - unit["frame"], STALE_FRAMES)
        sums[0, type_] += 1
        sums[1, type_] += flags & (COMPLETED | BUSY | LIFTED) == COMPLETED
        sums[2, type_] += max(np.int64(unit["queue"]) - 1, 0)
        sums[3, type_] += int(away)
        sums[4, type_] += in_sight
        sums[5, type_] += unseen < FRESH_FRAMES
        sums[6, type_] += unseen
        sums[7, type_] += in_sight and away <= _INTRUSION_PIXELS
        row, column = (
            min(max(int(y) // COVERAGE_CELL, 0), len(covered) - 1),
            min(max(int(x) // COVERAGE_CELL, 0), covered.shape[1] - 1),
        )
        if not flags & LOADED and open_cells[row, column] and not covered[row, column]:
            covered[row, column] = True
            cells += 1
        if is_depot[type_]:
            depots[found, 0], depots[found, 1] = x, y
            found += 1
            for site in range(len(sites)):
                held[site] |= hypot(x - sites[site, 0], y - sites[site, 1]) <= _ON_SITE_PIXELS

    # A depot counts unless one that comes before it, from left to right, stands beside it.
    bases = 0
    for one in range(found):
        x, y = depots[one, 0], depots[one, 1]
        bases += 1
        for other in range(found):
            if (depots[other, 0], depots[other, 1], other) < (x, y, one) and hypot(
                x - depots[other, 0], y - depots[other, 1]
            ) <= BASE_RADIUS:
                bases -= 1
                break
    return sums, held, bases, cells
