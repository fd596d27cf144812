"""Which rows are telling enough for a report of their own."""

from dataclasses import dataclass, field

import numpy as np

from comsat.game.clock import SIGHTING_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.header import Setup
from comsat.game.pressure import PRESSURE_PIXELS, PRESSURE_VALUE, attack_threshold
from comsat.game.rows import COMPLETED, GONE, SEEN, Rows
from comsat.game.rush import RUSH_WORKERS, RUSHING_WORKERS
from comsat.maps.atlas import atlas_of
from comsat.storage import Array

_VISIT_FRAMES = 720  # a visit is over when no unit has been seen near for this long
_LOOK_AGAIN_FRAMES = 1440  # a sooner look at the same place tells little
_SEARCHED_SHARE = 0.8


@dataclass
class _Visit:
    """The units of one sort that have been seen near our start."""

    last_frame: int = -_VISIT_FRAMES - 1
    units: set[int] = field(default_factory=set)
    worth: float = 0.0
    next_level: float = 0.0

    def grows(self, frame: int, unit: int, worth: float, enough: float) -> bool:
        """Whether this unit is the first, or brings their worth to `enough`, or to twice, or four times that."""
        is_first = frame - self.last_frame > _VISIT_FRAMES
        if is_first:
            self.units, self.worth, self.next_level = set(), 0.0, enough
        self.last_frame = frame
        self.worth += worth * (unit not in self.units)
        self.units.add(unit)
        has_grown = self.worth >= self.next_level
        while self.worth >= self.next_level:
            self.next_level *= 2
        return is_first or has_grown


@dataclass
class _Place:
    cells: list[int]  # of vision
    from_frame: int = 0
    seen: set[int] = field(default_factory=set)

    def is_searched(self, frame: int, cell: int) -> bool:
        if frame >= self.from_frame:
            self.seen.add(cell)
        if len(self.seen) < _SEARCHED_SHARE * len(self.cells):
            return False
        self.from_frame, self.seen = frame + _LOOK_AGAIN_FRAMES, set()
        return True


class Lookout:
    """It watches for a new type of unit, for units that come near, and for a look at another start, main or natural."""

    def __init__(self, setup: Setup) -> None:
        atlas = atlas_of(setup.map, setup.terrain)
        self._player, self._home = setup.player, setup.players[setup.player].start
        self._sees_all = setup.view == "full"
        self._types: set[int] = set()
        self._army, self._workers = _Visit(), _Visit()
        places = []
        for start in atlas.starts:
            if start.playable and start is not atlas.start_at(self._home) and not self._sees_all:
                places += [_Place([atlas.cell_of(*spot)]) for spot in (start.centre, start.natural) if spot]
                places.append(_Place(start.main_cells.tolist()))
        self._places = [place for place in places for _ in place.cells]
        self._cells = np.array([cell for place in places for cell in place.cells], np.intp)
        self._columns = atlas.vision_shape[1]

    def telling_frames(self, rows: Rows) -> set[int]:
        """Take in later rows, and give the next 24th frame from each telling one. It may lie after the last row."""
        frames = self._see(rows.units if self._sees_all else rows.sightings) + self._look(rows.vision)
        return {frame + -frame % SIGHTING_FRAMES for frame in frames}

    def _see(self, table: Array) -> list[int]:
        frames = []
        for frame, unit, player, type_, x, y, _, _, _, flags in table.tolist():
            if player == self._player or flags & GONE or not (flags & SEEN or self._sees_all):
                continue
            is_telling = type_ not in self._types
            self._types.add(type_)
            if flags & COMPLETED and self._home and abs(complex(x, y) - complex(*self._home)) <= PRESSURE_PIXELS:
                if PRESSURE_VALUE[type_]:
                    is_telling |= self._army.grows(frame, unit, PRESSURE_VALUE.item(type_), attack_threshold(frame))
                elif RUSH_WORKERS[type_]:
                    is_telling |= self._workers.grows(frame, unit, 1, RUSHING_WORKERS)
            if is_telling:
                frames.append(frame)
        return frames

    def _look(self, vision: Array) -> list[int]:
        if not len(vision) or vision["frame"][0] > FACT_FRAMES:
            return []
        in_sight = np.unpackbits(vision["cells"], -1, self._columns).reshape(len(vision), -1)[:, self._cells]
        rows = vision[["frame", "player"]].tolist()
        frames = []
        for row, cell in np.argwhere(in_sight).tolist():
            frame, player = rows[row]
            if player == self._player and frame <= FACT_FRAMES and self._places[cell].is_searched(frame, cell):
                frames.append(frame)
        return frames
