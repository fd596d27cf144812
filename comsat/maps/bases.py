"""Where a depot would stand to mine each group of resources."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse.csgraph import connected_components

from comsat.game.header import GameMap, Point, Terrain
from comsat.game.other_types import GEYSER, RESOURCES
from comsat.maps.ground import TILE
from comsat.storage import Array

_LEAST_AMOUNT = 200  # smaller patches are there to block a path
_LEAST_RESOURCES = 4
_GROUP_PIXELS = 8 * TILE
_GEYSER_PIXELS = 14 * TILE  # a geyser may lie across the depot from its minerals, as on Lost Temple
_SEARCH_TILES = 10
_DEPOT_HEIGHT, _DEPOT_WIDTH = 3, 4
_CLEARANCE_TILES = 3


class Base(NamedTuple):
    centre: Point
    gas: bool


def find_bases(game_map: GameMap, terrain: Terrain) -> list[Base]:
    neutrals = terrain.neutrals
    resources = neutrals[np.isin(neutrals["type"], RESOURCES) & (neutrals["amount"] >= _LEAST_AMOUNT)]
    if not len(resources):
        return []
    places = resources["x"] + 1j * resources["y"].astype(np.float32)
    count, groups = connected_components(_links(places, resources["type"] == GEYSER), directed=False)
    sites = _depot_sites(game_map, terrain, resources)
    site_levels, levels = _levels(terrain, sites), _levels(terrain, places)
    bases = []
    for members in (groups == group for group in range(count)):
        in_reach = abs(sites - places[members].mean()) <= _SEARCH_TILES * TILE
        # A site behind the minerals may be nearer to them, but up a cliff.
        level = in_reach & np.isin(site_levels, levels[members])
        near = sites[level if level.any() else in_reach]
        if members.sum() >= _LEAST_RESOURCES and len(near):
            best = near[abs(near[:, None] - places[members]).sum(1).argmin()]
            bases.append(Base((int(best.real), int(best.imag)), GEYSER in resources["type"][members]))
    return bases


def _links(places: Array, is_geyser: Array) -> Array:
    """Which resources belong together: those that lie close, and each geyser with its nearest mineral patch."""
    apart = abs(places[:, None] - places)
    links: Array = apart <= _GROUP_PIXELS
    for geyser in np.flatnonzero(is_geyser):
        to_minerals = np.where(is_geyser, np.inf, apart[geyser])
        links[geyser, to_minerals.argmin()] |= to_minerals.min() <= _GEYSER_PIXELS
    return links


def _levels(terrain: Terrain, places: Array) -> Array:
    """Low, high or very high ground, for each x + iy."""
    height, width = terrain.ground_height.shape
    rows, columns = (np.clip(at // TILE, 0, size - 1) for at, size in ((places.imag, height), (places.real, width)))
    return terrain.ground_height[rows.astype(int), columns.astype(int)] // 2


def _depot_sites(game_map: GameMap, terrain: Terrain, resources: Array) -> Array:
    """The centre, as x + iy, of every place where the game would let a depot be built."""
    free = np.unpackbits(terrain.buildable, axis=1, count=game_map.width).astype(bool)
    for kind, x, y, _ in resources.tolist():
        width, height = (4, 2) if kind == GEYSER else (2, 1)
        left, top = (x - width * TILE // 2) // TILE, (y - height * TILE // 2) // TILE
        free[
            max(top - _CLEARANCE_TILES, 0) : max(top + height + _CLEARANCE_TILES, 0),
            max(left - _CLEARANCE_TILES, 0) : max(left + width + _CLEARANCE_TILES, 0),
        ] = False
    tops, lefts = np.nonzero(sliding_window_view(free, (_DEPOT_HEIGHT, _DEPOT_WIDTH)).all((2, 3)))
    return ((lefts + _DEPOT_WIDTH / 2) + 1j * (tops + _DEPOT_HEIGHT / 2)) * TILE
