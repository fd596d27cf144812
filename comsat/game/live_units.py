"""Which units one player has now, as far as a table of rows tells."""

import numpy as np

from comsat.errors import ComsatError
from comsat.game.clock import REPORT_FRAMES
from comsat.game.rows import GONE, HALLUCINATION, UNIT_ROW, Rows, for_kernel
from comsat.game.rules import CANONICAL, TYPE_IDS, Race
from comsat.game.tech import army_types
from comsat.kernels import kernel
from comsat.storage import Array

# The engine holds 3,400 units at once; the rest is room for those that died in the fog.
MAX_UNITS = 20_000


class LiveUnits:
    """The latest row of every unit that is not known to be gone, sorted by unit. Illusions are left out."""

    def __init__(self) -> None:
        self.rows: Array = np.zeros(0, UNIT_ROW)

    def update(self, rows: Array, player: int = -1) -> None:
        """Take in later rows, in order of time: all of them, or that player's."""
        if not len(rows):
            return
        merged = np.empty(len(self.rows) + min(len(rows), MAX_UNITS + 1), UNIT_ROW)
        self.rows = merged[: _merge(self.rows, for_kernel(rows), player, merged)]
        if len(self.rows) > MAX_UNITS:
            raise ComsatError(f"a player has more than the limit of {MAX_UNITS:,} units at once")

    def counts(self) -> Array:
        """How many there are of each type id, unfinished ones included."""
        return np.bincount(CANONICAL[self.rows["type"]], minlength=TYPE_IDS)


@kernel
def _merge(before: Array, rows: Array, player: int, known: Array) -> int:
    """Fill `known` from its start, and return how many that takes."""
    count = len(before)
    for at in range(count):
        known[at] = before[at]
    for row in rows:
        if player >= 0 and row["player"] != player:
            continue
        at, end = 0, count
        while at < end:
            middle = (at + end) // 2
            at, end = (middle + 1, end) if known[middle]["unit"] < row["unit"] else (at, middle)
        found = at < count and known[at]["unit"] == row["unit"]
        if row["flags"] & (GONE | HALLUCINATION):
            if found:
                count -= 1
                for later in range(at, count):
                    known[later] = known[later + 1]
            continue
        if not found:
            for later in range(count, at, -1):
                known[later] = known[later - 1]
            count += 1
        known[at] = row
        if count > MAX_UNITS:
            break
    return count


def armies_of(rows: Rows, last_frame: int, player: int, race: Race) -> Array:
    """The true count of each of `army_types` at each report."""
    live_units, types, counts = LiveUnits(), [unit.id for unit in army_types(race)], []
    for chunk in rows.split(range(0, last_frame + 1, REPORT_FRAMES)):
        live_units.update(chunk.units, player)
        counts.append(live_units.counts()[types])
    return np.clip(counts, 0, 255).astype(np.uint8)
