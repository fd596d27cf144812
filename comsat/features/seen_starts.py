"""What scouting has shown of the enemy's starts, as the table that facts are judged on."""

from collections import Counter

import numpy as np

from comsat.features.home import EnemyHome
from comsat.features.start_times import StartTimes
from comsat.game.facts.declaration import FACT_FRAMES, MOST_COPIES, VISIT_PIXELS, code_of
from comsat.game.facts.starts import COLUMNS, NOWHERE, distance
from comsat.game.header import Point
from comsat.game.pressure import VISITORS
from comsat.game.rows import COMPLETED, SEEN
from comsat.game.rules import CANONICAL, FIRST_UNITS, IS_BUILDING, UNITS, UnitType, by_type, type_ids
from comsat.storage import Array

_GAS = type_ids("Assimilator Refinery Extractor")
_COUNTED = VISITORS | by_type(lambda unit: unit.id in _GAS, bool)
_CANONICAL = CANONICAL.tolist()


class SeenStarts:
    """`table` is replaced whenever more is known, up to `FACT_FRAMES`."""

    def __init__(self, enemy: int, own_start: Point | None) -> None:
        self.table: Array = np.zeros((0, COLUMNS), np.int16)
        self._enemy, self._own_start = enemy, own_start
        self._units: list[tuple[int, ...]] = []
        self._met: set[tuple[int, int, bool]] = set()
        self._copies: Counter[tuple[int, bool]] = Counter()
        self._places: dict[tuple[int, int], tuple[int, ...]] = {}
        self._homes: list[Point] = []
        self._revision = 0, 0

    def update(self, frame: int, sightings: Array, times: StartTimes | None, home: EnemyHome) -> None:
        if times is None or frame > FACT_FRAMES:
            return
        if len(sightings):
            self._see_units(sightings, home)
        homes = [start.centre for start in home.candidates]
        if homes != self._homes:
            self._homes, self._places, self._revision = homes, {}, (0, 0)
        if self._revision != (times.revision, len(self._units)):
            self._revision = times.revision, len(self._units)
            rows = [row for row in (*self._units, *self._dated(times)) if row[2] <= FACT_FRAMES]
            self.table = np.minimum(np.array(rows).reshape(-1, COLUMNS), 2**15 - 1).astype(np.int16)

    def _see_units(self, sightings: Array, home: EnemyHome) -> None:
        """Each unit that is new was started a build time before. The first of a type is dated better elsewhere."""
        rows = sightings.compress(_COUNTED.take(sightings["type"]))
        home_x, home_y = self._own_start or (-VISIT_PIXELS, -VISIT_PIXELS)
        for frame, unit, player, shown_type, x, y, _, _, _, flags in rows.tolist():
            type_ = _CANONICAL[shown_type]
            if player != self._enemy or not flags & SEEN:
                continue
            if type_ in _GAS:
                # `StartTimes` leaves a stolen geyser out, since it tells nothing of their build.
                if home.is_ours(x, y) and (unit, type_, False) not in self._met:
                    self._met.add((unit, type_, False))
                    self._units.append((type_, 0, 0, frame, *NOWHERE, *distance(x, y, [self._own_start])))
                continue
            if not flags & COMPLETED:
                continue
            if (unit, type_, False) not in self._met:
                self._met.add((unit, type_, False))
                self._copies[type_, False] += 1
                kind = UNITS[type_]
                had = FIRST_UNITS.get(type_, 0)
                if max(had, 1) < self._copies[type_, False] <= had + MOST_COPIES:
                    self._units.append((type_, 0, 0, max(frame - kind.frames, 1), *NOWHERE, *NOWHERE))
            if (unit, 0, True) not in self._met and (x - home_x) ** 2 + (y - home_y) ** 2 <= VISIT_PIXELS**2:
                self._met.add((unit, 0, True))
                self._copies[type_, True] += 1
                if self._copies[type_, True] <= MOST_COPIES:
                    self._units.append((type_, 1, 0, frame, *NOWHERE, *NOWHERE))

    def _dated(self, times: StartTimes) -> list[tuple[int, ...]]:
        """Each building that was seen, and the first of each thing that must have been, which has no place."""
        rows: list[tuple[int, ...]] = []
        for node in np.flatnonzero(times.by[: len(times.tree.nodes)]).tolist():
            item, by = times.tree.nodes[node].item, int(times.by[node])
            seen = list(times.clues.get(item.id, {}).values()) if isinstance(item, UnitType) else []
            first = min(seen, key=lambda clue: (clue.by, clue.after), default=None)
            if first is None or first.after > by:
                first = None
                if code_of(item) not in FIRST_UNITS or IS_BUILDING[item.id]:
                    rows.append((code_of(item), 0, times.tree.nodes[node].soonest_start, by, *NOWHERE, *NOWHERE))
            rows += [
                (item.id, 0, clue.after, by if clue is first else clue.by, *self._place(clue.x, clue.y, clue.placed))
                for clue in seen
            ]
        return rows

    def _place(self, x: int, y: int, placed: bool) -> tuple[int, ...]:
        if not placed:
            return *NOWHERE, *NOWHERE
        if (x, y) not in self._places:
            self._places[x, y] = *distance(x, y, self._homes), *distance(x, y, [self._own_start])
        return self._places[x, y]
