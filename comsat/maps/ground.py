"""Walking distance over a map, tile by tile."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from comsat.game.header import GameMap, Point, Terrain
from comsat.storage import Array

TILE = 32
# A blocked tile is dear rather than forbidden, so that an island still has a distance.
_BLOCKED_COST = 30.0
_STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))


def walkable_share(game_map: GameMap, terrain: Terrain, tiles: int = 1) -> Array:
    """The walkable share of each square of `tiles` by `tiles`, by row and column. A part square at the edge counts."""
    fine = np.unpackbits(terrain.walkable, axis=1, count=game_map.width * 4)
    for axis in (0, 1):
        fine = np.add.reduceat(fine, np.arange(0, fine.shape[axis], 4 * tiles), axis, np.int32)
    return fine / (4 * tiles) ** 2


def tile_of(game_map: GameMap, x: int, y: int) -> tuple[int, int]:
    """The row and column of a place, which may lie off the map."""
    return min(max(y // TILE, 0), game_map.height - 1), min(max(x // TILE, 0), game_map.width - 1)


def ground_distances(game_map: GameMap, terrain: Terrain, sources: list[Point]) -> Array:
    """Pixels to walk from each source to each tile, of shape (sources, height, width)."""
    cost = np.where(walkable_share(game_map, terrain) > 0.5, 1.0, _BLOCKED_COST)
    for _, x, y, _ in terrain.neutrals.tolist():
        for edge in (x - TILE // 2, x + TILE // 2):
            cost[tile_of(game_map, edge, y)] = _BLOCKED_COST

    nodes = np.arange(cost.size, dtype=np.int32).reshape(cost.shape)  # SciPy before 1.15 takes no wider ones
    height, width = cost.shape
    tails, heads, lengths = [], [], []
    for down, right in _STEPS:
        here = np.s_[: height - down, max(-right, 0) : width - max(right, 0)]
        there = np.s_[down:, max(right, 0) : width - max(-right, 0)]
        tails.append(nodes[here].ravel())
        heads.append(nodes[there].ravel())
        lengths.append((cost[here] + cost[there]).ravel() * np.hypot(down, right) * TILE / 2)
    edges = np.concatenate(tails), np.concatenate(heads)
    graph = csr_array((np.concatenate(lengths), edges), shape=(cost.size, cost.size))
    origins = [nodes[tile_of(game_map, *source)] for source in sources]
    return dijkstra(graph, directed=False, indices=origins).reshape(-1, height, width).astype(np.float32)
