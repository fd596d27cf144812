"""When each part of the map was last looked at."""

import numpy as np

from comsat.kernels import clip, kernel
from comsat.maps.atlas import CELL, Atlas, Start
from comsat.maps.ground import TILE
from comsat.storage import Array

_WATCHED_OFFSET = 2 * TILE + TILE // 2  # a cell's bit tells of its tile (2, 2)


class Looks:
    """The last frame at which each vision cell was in sight, or 0 if it never was."""

    def __init__(self, atlas: Atlas) -> None:
        self._atlas = atlas
        self.frames = np.zeros(atlas.vision_shape, np.int32).ravel()

    def update(self, vision: Array, player: int) -> None:
        """Take in that player's part of later rows."""
        cells = np.frombuffer(vision["cells"].tobytes(), np.uint8).reshape(vision["cells"].shape)
        frames = np.where(vision["player"] == player, vision["frame"], np.int32(-1))
        _mark(self.frames, self._atlas.vision_shape[1], cells, frames)

    def at(self, x: int, y: int) -> int:
        return self.frames.item(self._atlas.cell_of(x, y))

    def all_around(self, x: int, y: int) -> int:
        """The frame since which all four watched tiles around a place were seen, and so surely the place itself."""
        left, top = x - _WATCHED_OFFSET, y - _WATCHED_OFFSET
        return min(self.at(left + right, top + down) for right in (0, CELL) for down in (0, CELL))

    def main(self, start: Start) -> Array:
        """The last look at each cell of a main, oldest first."""
        looks = self.frames.take(start.main_cells)
        looks.sort()
        return looks


@kernel
def _mark(looks: Array, columns: int, cells: Array, frames: Array) -> None:
    for sample in range(len(cells)):
        for row in range(cells.shape[1] if frames[sample] >= 0 else 0):
            for byte in range(cells.shape[2]):
                bits = cells[sample, row, byte]
                for column in range(8 * byte, clip(8 * byte + 8, 0, columns) if bits else 0):
                    if bits & (128 >> (column & 7)):
                        looks[row * columns + column] = frames[sample]
