"""What each type is worth, and what has been lost, counted alike for one's own units and for the enemy's."""

import numpy as np

from comsat.game.rows import COMPLETED, GONE, HALLUCINATION, for_kernel
from comsat.game.rules import (
    CANONICAL,
    COCOON,
    IS_BUILDING,
    LARVA,
    LURKER_EGG,
    TYPE_IDS,
    VALUE,
    WORKERS,
    by_type,
    type_id,
    type_ids,
)
from comsat.kernels import kernel
from comsat.storage import Array

IS_WORKER = by_type(lambda unit: unit.id in WORKERS.values(), bool)
IS_DEPOT = by_type(lambda unit: "depot" in unit.traits, bool)
IS_ARMY = by_type(lambda unit: unit.supply > 0 and unit.id != type_id("Nuclear_Missile"), bool) & ~IS_WORKER
ARMY_VALUE = (VALUE * IS_ARMY).astype(float)
# A unit that is morphing is still part of the army.
ARMY_VALUE[[COCOON, LURKER_EGG]] = VALUE[[type_id("Guardian"), type_id("Lurker")]]

_HALF_LIFE_FRAMES = 1440
# What a unit becomes when it is gone without being lost.
USED_UP_BY = np.full(TYPE_IDS, -1)
USED_UP_BY[list(type_ids("Drone High_Templar Dark_Templar"))] = type_ids("Extractor Archon Dark_Archon")
MERGE_FRAMES = 2
_LOSS_TOTALS = np.stack([VALUE, IS_WORKER, VALUE * IS_BUILDING]).astype(float)


class Losses:
    """The units of one player that a table of rows shows to have died."""

    def __init__(self, player: int) -> None:
        self.counts = np.zeros(TYPE_IDS)
        self.value = self.value_lately = self.workers = self.building_value = 0.0
        self.frames_since = 0  # the last update that had one
        self._player = player

    def update(self, rows: Array, frames_passed: int) -> None:
        self.value_lately *= 0.5 ** (frames_passed / _HALF_LIFE_FRAMES)
        self.frames_since += frames_passed
        if _count_deaths(for_kernel(rows), self._player, self.counts):
            self.frames_since = 0
            before = self.value
            self.value, self.workers, self.building_value = _LOSS_TOTALS.dot(self.counts).tolist()
            self.value_lately += self.value - before


@kernel
def _count_deaths(rows: Array, player: int, counts: Array) -> bool:
    any_died = False
    for at in range(len(rows)):
        row = rows[at]
        # What was cancelled is mostly refunded.
        if row["flags"] & (GONE | HALLUCINATION | COMPLETED) != GONE | COMPLETED:
            continue
        died, product = row["player"] == player and row["type"] != LARVA, USED_UP_BY[row["type"]]
        for step in (-1, 1):
            near = at
            while died and product >= 0 and 0 <= near < len(rows):
                if (rows[near]["frame"] - row["frame"]) * step > MERGE_FRAMES:
                    break
                died = rows[near]["player"] != player or rows[near]["type"] != product
                near += step
        counts[CANONICAL[row["type"]]] += died
        any_died |= died
    return any_died
