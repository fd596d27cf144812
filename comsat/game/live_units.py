"""Which units one player has now, as far as a table of rows tells."""

import numpy as np

from comsat.errors import ComsatError
from comsat.game.rows import GONE, HALLUCINATION, UNIT_ROW
from comsat.game.rules import CANONICAL, TYPE_IDS
from comsat.kernels import kernel
from comsat.storage import Array

# The engine holds 3,400 units at once; the rest is room for those that died in the fog.
MAX_UNITS = 20_000


class LiveUnits:
    """The latest row of every unit that is not known to be gone. Illusions are left out."""

    def __init__(self) -> None:
        self.rows: Array = np.zeros(0, UNIT_ROW)

    def update(self, rows: Array) -> None:
        """Take in later rows, in order of time."""
        if not len(rows):
            return
        # Read through bytes, so that the kernel meets one kind of array, and is compiled once.
        rows = np.frombuffer(rows.tobytes(), UNIT_ROW)
        self.rows = _merge(self.rows, rows, rows["unit"].argsort(kind="stable"))
        if len(self.rows) > MAX_UNITS:
            raise ComsatError(f"a player has more than the limit of {MAX_UNITS:,} units at once")

    def counts(self) -> Array:
        """How many there are of each type id, unfinished ones included."""
        return np.bincount(CANONICAL[self.rows["type"]], minlength=TYPE_IDS)


@kernel
def _merge(known: Array, rows: Array, order: Array) -> Array:
    """`known` and the result are sorted by unit, as `rows` are when taken in that `order`."""
    merged = np.empty(len(known) + len(rows), known.dtype)
    old = new = count = 0
    while old < len(known) or new < len(rows):
        if new == len(rows) or (old < len(known) and known[old]["unit"] < rows[order[new]]["unit"]):
            merged[count] = known[old]
            old, count = old + 1, count + 1
            continue
        row = rows[order[new]]
        new += 1
        if new == len(rows) or rows[order[new]]["unit"] != row["unit"]:
            old += old < len(known) and known[old]["unit"] == row["unit"]
            merged[count] = row
            count += row["flags"] & (GONE | HALLUCINATION) == 0
    return merged[:count]
