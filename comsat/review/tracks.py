"""One player's units, to be looked up at any frame of a game that is over."""

import numpy as np

from comsat.game.clock import MAX_FRAMES
from comsat.game.rows import COMPLETED, GONE, HALLUCINATION, Rows, of_player
from comsat.game.rules import CANONICAL, TYPE_IDS
from comsat.storage import Array


class Tracks:
    """`rows` are in order of time, without illusions. Each holds from its frame to just before its `until`."""

    def __init__(self, table: Array, player: int, sighted: bool = False) -> None:
        rows = of_player(table, player)
        self.rows, self.sighted = rows.compress(rows["flags"] & HALLUCINATION == 0), sighted
        order = np.argsort(self.rows["unit"], kind="stable")
        followed = np.diff(self.rows["unit"][order]) == 0
        self.until = np.full(len(order), MAX_FRAMES + 1)
        self.until[order[:-1][followed]] = self.rows["frame"][order[1:][followed]]
        self.until = np.where(self.rows["flags"] & GONE, self.rows["frame"], self.until)

    def at(self, frame: int) -> Array:
        """The row of each unit that was there."""
        return self.during(frame, frame)[0]

    def counts(self, frame: int) -> Array:
        """How many of each type id were finished."""
        rows = self.at(frame)
        return np.bincount(CANONICAL[rows["type"]], rows["flags"] & COMPLETED != 0, TYPE_IDS)

    def first(self, type_: int) -> int | None:
        """The frame of the first row of that type."""
        frames = self.rows["frame"][CANONICAL[self.rows["type"]] == type_]
        return int(frames[0]) if len(frames) else None

    def during(self, first: int, last: int) -> tuple[Array, Array]:
        """The rows that held at any of these frames, and their `until`."""
        begun = np.searchsorted(self.rows["frame"], last, "right")
        held = np.flatnonzero(self.until[:begun] > first)
        return self.rows.take(held), self.until[held]


def tracks_of(rows: Rows, view: int | None) -> tuple[Tracks, Tracks]:
    """Of both players. In a one-sided game, the enemy's are only what was seen of them."""
    first, second = (
        Tracks(rows.units, player) if view in (None, player) else Tracks(rows.sightings, player, sighted=True)
        for player in (0, 1)
    )
    return first, second


def places_of(rows: Array) -> Array:
    """As x + iy, so that `abs` of a difference is a distance."""
    return rows["x"] + 1j * rows["y"]
