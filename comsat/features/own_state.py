"""How one player stands, from their own rows: Erickson's (2014) economy, counts, map and macro skill, and more."""

from collections import deque
from math import log

import numpy as np

from comsat.features.losses import ARMY_VALUE, TOTALS, Losses
from comsat.features.unit_counts import UnitCounts
from comsat.game.header import Point
from comsat.game.rows import FINISHED, SAMPLE_FRAMES
from comsat.game.rules import LARVA, Race, by_type
from comsat.game.tech import tech_tree
from comsat.maps.atlas import Atlas
from comsat.storage import Array

MAX_SUPPLY = 400
_LEAST_UNIT_SUPPLY = 2
_RATE_SAMPLES = 15
_TREND_REPORTS = 12
_POTENTIAL_FRAMES = 2500
_WORKER_VALUE = 50
# A hatchery never trains, so a waiting larva stands for idle Zerg production.
_PRODUCES = by_type(
    lambda unit: unit.id == LARVA or (unit.building and "produces" in unit.traits and unit.race != "Zerg"), float
)


class OwnState:
    def __init__(self, race: Race, atlas: Atlas, start: Point | None) -> None:
        self.unit_counts = UnitCounts(atlas, start)
        self.research: dict[tuple[int, int], int] = {}  # the finished level of each (kind, id)
        self._types = np.array(tech_tree(race).types)
        self._losses = Losses()
        self._frame = 0
        self._totals: deque[list[float]] = deque(maxlen=_TREND_REPORTS + 1)
        self._economy: deque[tuple[int, ...]] = deque([(0,) * 8], _RATE_SAMPLES + 1)
        self._economy_samples = self._unspent_sum = self._blocked_frames = 0

    def update(self, frame: int, units: Array, economy: Array, research: Array) -> None:
        """Take in this player's own rows up to `frame`."""
        self.unit_counts.update(frame, units)
        self._totals.append((TOTALS @ self.unit_counts.by_type.alive).tolist())
        self._losses.update(units, frame - self._frame)
        self._frame = frame
        for row in economy.tolist():
            _, _, minerals, gas, _, _, used, total = row
            self._economy.append(row)
            self._economy_samples += 1
            self._unspent_sum += minerals + gas
            if total < MAX_SUPPLY and total - used < _LEAST_UNIT_SUPPLY and used:
                self._blocked_frames += SAMPLE_FRAMES
        for _, _, kind, id_, level, state in research.tolist():
            if state == FINISHED:
                self.research[kind, id_] = max(level, 1)

    def features(self) -> list[float]:
        """The values of `layout.STANDING`, then the count of each type."""
        held, units = self.unit_counts, self.unit_counts.by_type
        now, _, minerals, gas, all_minerals, all_gas, used, total = self._economy[-1]
        then, _, _, _, old_minerals, old_gas, _, _ = self._economy[min(1, len(self._economy) - 1)]
        span = max(now - then, 1)
        workers, army_value, building_value = self._totals[-1]
        old_workers = self._totals[0][0]
        value, old_value = (
            _WORKER_VALUE * count + army + built for count, army, built in (self._totals[-1], self._totals[0])
        )
        mineral_rate, gas_rate = (all_minerals - old_minerals) / span, (all_gas - old_gas) / span
        return [
            (all_minerals + all_gas) / now if now else 0.0,
            minerals + gas,
            self._unspent_sum / max(self._economy_samples, 1),
            minerals,
            gas,
            mineral_rate,
            gas_rate,
            used,
            total,
            held.coverage,
            self._blocked_frames,
            float(_PRODUCES @ units.idle),
            float(units.queued.sum()),
            workers,
            held.bases,
            army_value,
            building_value,
            sum(self.research.values()),
            float(ARMY_VALUE @ units.pixels_away) / max(army_value, 1),
            *self._losses.features(),
            value,
            army_value + (minerals + gas) / 2 + _POTENTIAL_FRAMES * (mineral_rate + gas_rate),
            log((value + 1000) / (old_value + 1000)),
            log((workers + 10) / (old_workers + 10)),
            held.young_bases,
            *units.alive[self._types].tolist(),
        ]
