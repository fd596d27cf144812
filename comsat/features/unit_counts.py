"""What a player has, or is remembered to have, summed up in one pass over the units."""

from math import hypot
from typing import NamedTuple

import numpy as np

from comsat.features.losses import ARMY_VALUE, IS_DEPOT, IS_WORKER
from comsat.game.clock import REPORT_FRAMES
from comsat.game.header import Point
from comsat.game.live_units import LiveUnits
from comsat.game.rows import BUSY, COMPLETED, LIFTED, LOADED, SEEN
from comsat.game.rules import CANONICAL, IS_BUILDING, LARVA, TYPE_IDS, VALUE, by_type
from comsat.kernels import clip, kernel
from comsat.maps.atlas import BASE_RADIUS, COVERAGE_CELL, Atlas
from comsat.maps.ground import TILE
from comsat.storage import Array

FRESH_FRAMES = 1440
STALE_FRAMES = 7200
_INTRUSION_PIXELS = 1400
_ON_SITE_PIXELS = 200
_MINED_OUT_FRAMES = 20_000


# A hatchery never trains, so a waiting larva stands for idle Zerg production.
_PRODUCES = by_type(
    lambda unit: unit.id == LARVA or (unit.building and "produces" in unit.traits and unit.race != "Zerg"), bool
)
_BUILDING_VALUE = (VALUE * IS_BUILDING).astype(float)


class Totals(NamedTuple):
    """No sum depends on the order of the units, since their parts are whole numbers."""

    workers: float
    army_value: float
    building_value: float
    bases: float  # depots, with those that stand together counted once
    cells: float  # walkable ones that hold a unit
    idle_production: float  # finished, and neither busy nor lifted
    queued: float  # beyond the unit in training
    army_pixels: float  # from `home`, times value
    army_frames_unseen: float  # likewise
    fresh_army_value: float  # in sight within FRESH_FRAMES
    intruding_value: float  # in sight, near `home`
    intruding_workers: float
    worker_frames_unseen: float
    young_bases: float  # those held, each by how much of it is likely still to be mined


class UnitCounts:
    """`home` is the advised player's start, whoever's units these are. The arrays are by type id."""

    def __init__(self, player: int, atlas: Atlas, home: Point | None) -> None:
        self.live_units = LiveUnits()
        self.alive, self.in_sight, self.fresh = np.zeros((3, TYPE_IDS))
        self.totals = Totals(*[0.0] * len(Totals._fields))
        self.held = np.zeros(len(atlas.bases), bool)
        self.home = home or (atlas.map.width * TILE // 2, atlas.map.height * TILE // 2)
        self._reports_held = np.zeros(len(atlas.bases))
        self._player, self._atlas = player, atlas

    def update(self, frame: int, rows: Array) -> None:
        self.live_units.update(rows, self._player)
        by_type = np.zeros((3, TYPE_IDS))
        self.alive, self.in_sight, self.fresh = by_type[0], by_type[1], by_type[2]
        self.held.fill(False)
        free_cells, sites = self._atlas.open_cells.copy(), self._atlas.base_centres
        given = self.live_units.rows, frame, *self.home, sites, free_cells
        self.totals = Totals(*_sum_up(*given, by_type, self.held, self._reports_held))


@kernel
def _sum_up(
    units: Array,
    now: int,
    home_x: int,
    home_y: int,
    sites: Array,
    free_cells: Array,
    by_type: Array,
    held: Array,
    reports_held: Array,
) -> tuple[float, ...]:
    """Fills `by_type` and `held`, adds to `reports_held`, and returns the `Totals`."""
    workers = army = buildings = bases = cells = idle = queued = pixels = stale = fresh = intruders = intruding = 0.0
    stale_workers = young = 0.0
    for at in range(len(units)):
        unit = units[at]
        type_, flags, x, y = CANONICAL[unit["type"]], unit["flags"], np.int64(unit["x"]), np.int64(unit["y"])
        away, in_sight, value = hypot(x - home_x, y - home_y), flags & SEEN != 0, ARMY_VALUE[type_]
        unseen = 0 if in_sight else clip(now - unit["frame"], 0, STALE_FRAMES)
        by_type[0, type_] += 1
        by_type[1, type_] += in_sight
        by_type[2, type_] += unseen < FRESH_FRAMES
        workers += IS_WORKER[type_]
        army += value
        buildings += _BUILDING_VALUE[type_]
        idle += _PRODUCES[type_] & (flags & (COMPLETED | BUSY | LIFTED) == COMPLETED)
        queued += np.int64(unit["queue"]) - (unit["queue"] > 0)
        pixels += value * np.int64(away)
        stale += value * unseen
        stale_workers += IS_WORKER[type_] * unseen
        fresh += value * (unseen < FRESH_FRAMES)
        if in_sight & (away <= _INTRUSION_PIXELS):
            intruders += value
            intruding += IS_WORKER[type_]
        row = clip(y // COVERAGE_CELL, 0, len(free_cells) - 1)
        column = clip(x // COVERAGE_CELL, 0, free_cells.shape[1] - 1)
        if not flags & LOADED:
            cells += free_cells[row, column]
            free_cells[row, column] = False
        if IS_DEPOT[type_]:
            for site in range(len(sites)):
                held[site] |= hypot(x - sites[site, 0], y - sites[site, 1]) <= _ON_SITE_PIXELS
            # A depot counts unless one that comes before it, from left to right, stands beside it.
            alone = True
            for other in range(len(units)):
                if IS_DEPOT[units[other]["type"]]:
                    right, down = x - units[other]["x"], y - units[other]["y"]
                    earlier = (right << 40) + (down << 20) + (at - other) > 0
                    alone &= not (earlier & (hypot(right, down) <= BASE_RADIUS))
            bases += alone
    for site in range(len(sites)):
        reports_held[site] += held[site]
        young += held[site] * clip(1 - reports_held[site] * (REPORT_FRAMES / _MINED_OUT_FRAMES), 0.0, 1.0)
    return (
        workers,
        army,
        buildings,
        bases,
        cells,
        idle,
        queued,
        pixels,
        stale,
        fresh,
        intruders,
        intruding,
        stale_workers,
        young,
    )
