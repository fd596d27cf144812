"""All that is worked out about a map before a game: each start's main and natural, and how far everything is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from msgspec.structs import replace

from comsat.game.header import NEUTRAL_ROW, GameMap, Point, Terrain, terrain_shapes
from comsat.maps.bases import Base, find_bases
from comsat.maps.ground import TILE, ground_distances, tile_of, walkable_share
from comsat.storage import Array

CELL = 4 * TILE  # of vision
BASE_RADIUS = 10 * TILE
_MAIN_RADIUS = 18 * TILE
COVERAGE_CELL = 2 * TILE
# A wall stands up to this far beyond the natural.
_FRONT_PIXELS = 20 * TILE
_USUAL_NATURAL_PIXELS = 40 * TILE
# How much farther a player walks to a natural that has gas, or that is nobody's start.
_DETOUR_PIXELS = 16 * TILE
_START_SLACK_PIXELS = 4 * TILE


@dataclass(frozen=True, eq=False)
class Start:
    centre: Point
    playable: bool  # an observer's start is not where a base's depot would stand
    natural: Point | None
    distances: Array  # pixels to walk to each tile
    main_cells: Array  # flat indices of the vision cells in which its player would build
    home_radius: float  # pixels to walk to the front of the natural

    def __deepcopy__(self, _: object) -> "Start":
        return self


class Atlas:
    def __init__(self, game_map: GameMap, terrain: Terrain) -> None:
        self.map, self.vision_shape = game_map, (game_map.height // 4, game_map.width // 4)
        self.bases = find_bases(game_map, terrain)
        centres = list(dict.fromkeys(game_map.start_locations))
        distances = list(ground_distances(game_map, terrain, centres)) if centres else []
        self._mains = _mains(centres, self.bases)
        self.starts = [self._start(terrain, *pair) for pair in zip(centres, distances, strict=True)]
        self.open_cells = walkable_share(game_map, terrain, COVERAGE_CELL // TILE) > 0
        self.open_count = max(int(self.open_cells.sum()), 1)
        self.base_centres = np.array([base.centre for base in self.bases], np.int64).reshape(-1, 2)
        self.base_cells = np.array([self.cell_of(*base.centre) for base in self.bases], np.intp)

    def __deepcopy__(self, _: object) -> "Atlas":
        return self

    def start_at(self, place: Point | None) -> Start | None:
        if place is None:
            return None
        near = [start for start in self.starts if _apart(start.centre, place) <= BASE_RADIUS]
        return min(near, key=lambda start: _apart(start.centre, place), default=None)

    def walk(self, start: Start, x: int, y: int) -> float:
        """Pixels to walk from a start to a place."""
        return start.distances.item(tile_of(self.map, x, y))

    def is_proxy(self, x: int, y: int, owner_starts: Sequence[Start]) -> bool:
        """Whether a building is away from home, whichever of these starts its owner has."""
        return bool(owner_starts) and all(self.walk(start, x, y) > start.home_radius for start in owner_starts)

    def cell_of(self, x: int, y: int) -> int:
        """The flat index of a place's vision cell."""
        (rows, columns), row, column = self.vision_shape, y // CELL, x // CELL
        if not (0 <= row < rows and 0 <= column < columns):
            row, column = min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)
        return row * columns + column

    def _start(self, terrain: Terrain, centre: Point, distances: Array) -> Start:
        def walk(base: Base) -> float:
            return float(distances[tile_of(self.map, *base.centre)])

        mains = self._mains.values()
        others = [base for base in self.bases if _apart(base.centre, centre) > BASE_RADIUS]
        natural = None
        if any(base not in mains for base in others):
            # Another start is only passed over, not ruled out: an observer's may stand right on the natural.
            natural = min(others, key=lambda base: walk(base) + _DETOUR_PIXELS * ((not base.gas) + (base in mains)))
        rows, columns = self.vision_shape
        watched = np.s_[2 : rows * 4 : 4, 2 : columns * 4 : 4]
        level = terrain.ground_height // 2
        main = (distances[watched] <= _MAIN_RADIUS) & (level[watched] == level[tile_of(self.map, *centre)])
        return Start(
            centre,
            playable=centre in self._mains or len(self._mains) < 2,
            natural=natural and natural.centre,
            distances=distances,
            main_cells=np.union1d(np.flatnonzero(main), [self.cell_of(*centre)]),
            home_radius=min(walk(natural) if natural else np.inf, 1.5 * _USUAL_NATURAL_PIXELS) + _FRONT_PIXELS,
        )


def atlas_of(game_map: GameMap, terrain: Terrain) -> Atlas:
    """The map's atlas. The last few are kept, since the same maps are played again and again."""
    grids = (getattr(terrain, name).tobytes() for name in terrain_shapes(game_map))
    return _remembered(replace(game_map, name=""), np.sort(terrain.neutrals).tobytes(), *grids)


@lru_cache(maxsize=32)
def _remembered(game_map: GameMap, neutrals: bytes, *grids: bytes) -> Atlas:
    shapes = terrain_shapes(game_map).items()
    arrays = {
        name: np.frombuffer(grid, np.uint8).reshape(shape) for (name, shape), grid in zip(shapes, grids, strict=True)
    }
    return Atlas(game_map, Terrain(**arrays, neutrals=np.frombuffer(neutrals, NEUTRAL_ROW)))


def _mains(starts: list[Point], bases: list[Base]) -> dict[Point, Base]:
    """The base of each start that is a player's: the start nearest to that base, about as near as the best two are."""
    claims = []
    for base in bases if starts else []:
        gap, start = min((_apart(start, base.centre), start) for start in starts)
        if gap <= BASE_RADIUS:
            claims.append((gap, start, base))
    claims.sort()
    usual = max((gap for gap, _, _ in claims[:2]), default=0)
    return {start: base for gap, start, base in reversed(claims) if gap <= usual + _START_SLACK_PIXELS}


def _apart(one: Point, other: Point) -> float:
    return abs(complex(*one) - complex(*other))
