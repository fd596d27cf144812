"""The rows that a game is told in. Their packed, little-endian layouts are also the wire's."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from comsat.errors import ComsatError
from comsat.game.header import GameMap
from comsat.storage import Array

COMPLETED, SEEN, DETECTED, FIGHTING, BUSY, LIFTED, LOADED, HALLUCINATION, GONE = (1 << bit for bit in range(9))
STARTED, FINISHED, CANCELLED, REVEALED = range(4)
SAMPLE_FRAMES = 48  # between rows of economy and of vision

UNIT_ROW = np.dtype(
    [
        ("frame", "<i4"),
        ("unit", "<i4"),
        ("player", "u1"),
        ("type", "u1"),
        ("x", "<i2"),
        ("y", "<i2"),
        ("hp", "<i2"),
        ("shields", "<i2"),
        ("queue", "u1"),
        ("flags", "<u2"),
    ]
)
ECONOMY_ROW = np.dtype(
    [
        ("frame", "<i4"),
        ("player", "u1"),
        ("minerals", "<i4"),
        ("gas", "<i4"),
        ("minerals_gathered", "<i4"),
        ("gas_gathered", "<i4"),
        ("supply_used", "<i2"),
        ("supply_total", "<i2"),
    ]
)
RESEARCH_ROW = np.dtype(
    [("frame", "<i4"), ("player", "u1"), ("kind", "u1"), ("id", "u1"), ("level", "u1"), ("state", "u1")]
)


class BadRows(ComsatError):
    """Rows that were refused before any was taken in."""


class Rows(NamedTuple):
    """A stretch of a game. Each table is a structured array in order of time."""

    units: Array
    sightings: Array
    economy: Array
    research: Array
    vision: Array

    def split(self, last_frames: Sequence[int]) -> Iterator["Rows"]:
        """Consecutive stretches, each ending with one of the rising `last_frames`. Later rows are left out."""
        ends = [[0, *np.searchsorted(table["frame"], last_frames, "right").tolist()] for table in self]
        return map(
            Rows, *(map(table.__getitem__, map(slice, end, end[1:])) for table, end in zip(self, ends, strict=True))
        )

    def check(self, after: int, until: int) -> None:
        """Refuse rows that are out of order, of a third player, or outside the frames `after` < f <= `until`."""
        for name, table in zip(self._fields, self, strict=True):
            if not len(table):
                continue
            frames = table["frame"]
            # count_nonzero is several times as quick as any() on a few rows.
            if len(frames) > 1 and np.count_nonzero(frames[1:] < frames[:-1]):
                raise BadRows(f"{name} rows are not in order of time")
            if frames.item(0) <= after or frames.item(-1) > until:
                raise BadRows(f"{name} has rows outside frames {after + 1} to {until}")
            if np.count_nonzero(table["player"] > 1):
                raise BadRows(f"{name} has rows of a player other than 0 and 1")


@lru_cache(maxsize=64)
def row_types(width: int, height: int) -> tuple[np.dtype[np.void], ...]:
    """The layout of each table of `Rows`, on a map of that many tiles."""
    vision = np.dtype([("frame", "<i4"), ("player", "u1"), ("cells", "u1", (height // 4, -(-width // 32)))])
    return UNIT_ROW, UNIT_ROW, ECONOMY_ROW, RESEARCH_ROW, vision


def rows_from_bytes(tables: Sequence[bytes], game_map: GameMap) -> Rows:
    layouts = row_types(game_map.width, game_map.height)
    return Rows(*map(table_from_bytes, Rows._fields, tables, layouts))


def table_from_bytes(name: str, packed: bytes, layout: np.dtype[np.void]) -> Array:
    if len(packed) % layout.itemsize:
        raise BadRows(f"{name} has {len(packed)} bytes, which is no multiple of a row's {layout.itemsize}")
    return np.frombuffer(packed, layout)


def no_rows(game_map: GameMap) -> Rows:
    return rows_from_bytes([b""] * len(Rows._fields), game_map)


def for_kernel(table: Array) -> Array:
    """Read-only and contiguous, so that a kernel meets one kind of array, and is compiled once."""
    if (flags := table.flags).writeable or not flags.c_contiguous:
        table = table.view() if flags.c_contiguous else table.copy()
        table.flags.writeable = False
    return table


def of_player(table: Array, player: int) -> Array:
    return table.compress(table["player"] == player)


def sorted_by(table: Array, column: str) -> Array:
    """Stable, so that rows that tie keep their order."""
    return table.take(np.argsort(table[column], kind="stable"))
