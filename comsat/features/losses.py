"""What a set of units is worth, and what has been lost, counted alike for one's own and for the enemy's."""

import numpy as np

from comsat.game.rows import COMPLETED, GONE, HALLUCINATION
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
)
from comsat.storage import Array

IS_WORKER = by_type(lambda unit: unit.id in WORKERS.values(), bool)
IS_DEPOT = by_type(lambda unit: "depot" in unit.traits, bool)
IS_ARMY = by_type(lambda unit: unit.supply > 0 and unit.id != type_id("Nuclear_Missile"), bool) & ~IS_WORKER
ARMY_VALUE = (VALUE * IS_ARMY).astype(float)
# A unit that is morphing is still part of the army.
ARMY_VALUE[[COCOON, LURKER_EGG]] = VALUE[[type_id("Guardian"), type_id("Lurker")]]
# Workers, army value and building value, from counts by type.
TOTALS = np.stack([IS_WORKER, ARMY_VALUE, VALUE * IS_BUILDING]).astype(float)

_LOSS_TOTALS = np.stack([VALUE, IS_WORKER, VALUE * IS_BUILDING]).astype(float)
_HALF_LIFE_FRAMES = 1440
_USED_UP_BY = {
    type_id(source): type_id(product)
    for source, product in (("Drone", "Extractor"), ("High_Templar", "Archon"), ("Dark_Templar", "Dark_Archon"))
}
_MERGE_FRAMES = 2


class Losses:
    """The units that a table of rows shows to have died."""

    def __init__(self) -> None:
        self.counts = np.zeros(TYPE_IDS)
        self._totals = [0.0, 0.0, 0.0]
        self._lately = 0.0

    def update(self, rows: Array, frames_passed: int) -> None:
        self._lately *= 0.5 ** (frames_passed / _HALF_LIFE_FRAMES)
        gone = np.flatnonzero(rows["flags"] & (GONE | HALLUCINATION) == GONE)
        if not len(gone):
            return
        for frame, _, _, type_, *_, flags in rows.take(gone).tolist():
            # What was cancelled is mostly refunded.
            if flags & COMPLETED and type_ != LARVA and not _used_up(rows, frame, type_):
                self.counts[CANONICAL[type_]] += 1
        before, self._totals = self._totals[0], (_LOSS_TOTALS @ self.counts).tolist()
        self._lately += self._totals[0] - before

    def features(self) -> tuple[float, float, float, float]:
        """Value in all, value lately, workers, and the value of buildings."""
        value, workers, buildings = self._totals
        return value, self._lately, workers, buildings


def _used_up(rows: Array, frame: int, type_: int) -> bool:
    if type_ not in _USED_UP_BY:
        return False
    products = rows["frame"][rows["type"] == _USED_UP_BY[type_]]
    return bool(len(products)) and bool((abs(products - frame) <= _MERGE_FRAMES).any())
