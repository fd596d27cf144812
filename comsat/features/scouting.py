"""What one player has made out of the enemy: units remembered, dated evidence, and where they have looked."""

import numpy as np

from comsat.features.home import EnemyHome
from comsat.features.losses import ARMY_VALUE, IS_DEPOT, IS_WORKER, TOTALS, Losses
from comsat.features.start_times import StartInterval, StartTimes
from comsat.features.unit_counts import FRESH_FRAMES, STALE_FRAMES, UnitCounts
from comsat.game.clock import OPENING_FRAMES
from comsat.game.header import KnownRace, Setup
from comsat.game.rows import BUSY, COMPLETED, DETECTED, GONE, LIFTED, REVEALED, SAMPLE_FRAMES, SEEN
from comsat.game.rules import (
    CANONICAL,
    COCOON,
    DEPOTS,
    IS_BUILDING,
    LURKER_EGG,
    SIEGED_TANK,
    TYPE_IDS,
    UNITS,
    by_type,
    type_id,
)
from comsat.game.rushes import (
    CANNON,
    PROXY_FRAMES,
    PROXY_PRODUCTION_FRAMES,
    RUSH_PRODUCTION,
    RUSHING_WORKERS,
    WORKER_RUSH_FRAMES,
    WORKER_RUSH_PIXELS,
)
from comsat.maps.atlas import BASE_RADIUS, Atlas
from comsat.maps.looks import Looks
from comsat.storage import Array

_UNCHECKED_FRAMES = 4320
_PROXY_SEEN_BY = 4200
_UPGRADES_FROM = 5000  # before this, no unit is sped up or carried
_FASTEST_WALK = 1.5  # times a unit's speed, for upgrades; a slow one may also have been carried
_CARRIED_SPEED = 4.5
_CLOAKED_BY = {type_id("Wraith"): "Cloaking_Field", type_id("Ghost"): "Personnel_Cloaking"}
_MAY_CLOAK = by_type(lambda unit: unit.id in _CLOAKED_BY, bool)
_SHOWS_FINISHED = {
    type_id("Vulture_Spider_Mine"): "Spider_Mines",
    SIEGED_TANK: "Tank_Siege_Mode",
    COCOON: "Zerg_Greater_Spire",
}
_ARCHONS = type_id("Archon"), type_id("Dark_Archon")  # they look finished while they merge
_LURKER = "Zerg_Lurker"


class Scouting:
    def __init__(self, setup: Setup, atlas: Atlas) -> None:
        own, enemy = setup.players[setup.player], setup.players[1 - setup.player]
        self.dates = None if enemy.race == "Unknown" else StartTimes(enemy.race)
        self.home = EnemyHome(atlas, own.start, enemy.start)
        self.looks = Looks(atlas)
        self.unit_counts = UnitCounts(atlas, own.start)
        self.scouted = False
        self.natural_taken = 0
        self.worker_rush = 0
        self.proxies: dict[int, int] = {}  # how many of each type were started early and away from home
        self._atlas = atlas
        self._own_start = complex(*own.start) if own.start else None
        self._frame = 0
        self._losses = Losses()
        self._upgrades: dict[int, int] = {}
        self._busy = np.zeros(TYPE_IDS)
        self._new_types = np.ones(TYPE_IDS, bool)
        self._hatcheries: dict[int, int] = {}  # when each was last seen, which bounds the start of a lair

    @property
    def race(self) -> KnownRace:
        return self.dates.race if self.dates else "Unknown"

    def update(self, frame: int, sightings: Array, research: Array, vision: Array) -> None:
        """Take in the enemy's rows of sightings and research, and one's own vision, up to `frame`."""
        self.unit_counts.update(frame, sightings)
        self._losses.update(sightings, frame - self._frame)
        self._frame = frame
        types, flags = sightings["type"], sightings["flags"]
        telling = IS_BUILDING[types] | self._new_types[types] | (_MAY_CLOAK[types] & (flags & DETECTED == 0))
        rows = sightings.compress(telling & (flags & (SEEN | GONE) == SEEN)).tolist()
        # Within a frame, rows come in the order of unit ids, which must not matter.
        for row in sorted(rows, key=lambda row: (row[0], row[3:])):
            if row[3] in UNITS:
                self.scouted = True
                self.dates = self.dates or StartTimes(UNITS[row[3]].race)
                if UNITS[row[3]].race == self.dates.race:
                    (self._see_building if IS_BUILDING[row[3]] else self._see_unit)(self.dates, row)
        for at, _, kind, id_, level, state in research.tolist():
            if state == REVEALED and self.dates:
                self._upgrades[id_] = level
                if (kind, id_) in self.dates.tree.of_research:
                    self.dates.see_finished(self.dates.tree.of_research[kind, id_], at)
        if frame <= WORKER_RUSH_FRAMES and not self.worker_rush and self._own_start is not None:
            units = self.unit_counts.live_units.rows
            near = abs(units["x"] + 1j * units["y"] - self._own_start) <= WORKER_RUSH_PIXELS
            self.worker_rush = frame if np.count_nonzero(near & IS_WORKER[units["type"]]) >= RUSHING_WORKERS else 0
        self.looks.update(vision)
        self.home.rule_out(self.looks)

    def features(self) -> list[Array | list[float]]:
        """The values of `layout.SCOUTING`, then, once the race is known, of each block in the layout's order."""
        units, unseen_for = self.unit_counts.by_type, self._frame - self.looks.frames
        workers, army_value, building_value = (TOTALS @ units.alive).tolist()
        intruding_workers, intruders, _ = (TOTALS @ units.intruding).tolist()
        production = sum(self.proxies.get(type_, 0) for type_ in RUSH_PRODUCTION)
        cannons = self.proxies.get(CANNON, 0)
        start = self.home.start
        totals = [
            self.scouted,
            workers,
            self.unit_counts.bases,
            army_value,
            building_value,
            sum(self._upgrades.values()),
            *self._losses.features(),
            float(ARMY_VALUE @ units.fresh),
            float(ARMY_VALUE @ units.frames_unseen) / army_value if army_value else min(self._frame, STALE_FRAMES),
            intruders,
            intruding_workers,
            self.worker_rush,
            start is not None,
            *self.main_looks(),
            self.natural_look(),
            self.natural_taken,
            production,
            cannons,
            sum(self.proxies.values()) - production - cannons,
            self._rush_distance(),
            self.unit_counts.young_bases,
            int(np.count_nonzero(unseen_for < min(FRESH_FRAMES, self._frame))) / len(unseen_for),
            int(np.count_nonzero(unseen_for < min(SAMPLE_FRAMES, self._frame))) / len(unseen_for),
            int(np.count_nonzero((unseen_for[self._atlas.base_cells] > _UNCHECKED_FRAMES) & ~self.unit_counts.held)),
        ]
        if self.dates is None:
            return [totals]
        counted = np.array(self.dates.tree.types)
        blocks = units.alive, units.in_sight, units.fresh, self._losses.counts, self._busy
        return [totals, *(block[counted] for block in blocks), *self.dates.features()]

    def main_looks(self) -> tuple[int, int, int]:
        """The frames since which any, half and most of the enemy's main has been seen, or 0."""
        if (start := self.home.start) is None:
            return 0, 0, 0
        frames = self.looks.main(start).tolist()
        return frames[-1], frames[len(frames) // 2], frames[len(frames) // 5]

    def natural_look(self) -> int:
        start = self.home.start
        return self.looks.at(*start.natural) if start and start.natural else 0

    def _rush_distance(self) -> float:
        walks = [self._atlas.walk(start, *self.home.own.centre) for start in self.home.candidates if self.home.own]
        return sum(walks) / max(len(walks), 1)

    def _see_building(self, dates: StartTimes, row: tuple[int, ...]) -> None:
        frame, unit, _, type_, x, y, *_, flags = row
        if flags & BUSY:
            self._busy[type_] = frame
        without = self._hatcheries.get(unit, 0) if IS_DEPOT[type_] else 0
        if type_ == DEPOTS["Zerg"]:
            self._hatcheries[unit], without = frame, 0
        if IS_DEPOT[type_] and not flags & LIFTED and self.home.see_depot(x, y) and type_ == DEPOTS[dates.race]:
            return  # the one that the enemy began with dates nothing
        if type_ not in dates.tree.of_type:
            return
        if (
            unit not in dates.clues.get(type_, ())
            and not flags & LIFTED
            and not (flags & COMPLETED and dates.race == "Terran")
        ):
            # A finished Terran building may have flown there.
            without = max(without, self.looks.all_around(x, y))
        clue = dates.see_building(row, without)
        if clue is None or flags & LIFTED:
            return
        if frame <= OPENING_FRAMES:
            self.home.see_building(x, y)
        start = self.home.start
        if IS_DEPOT[type_]:
            if start and start.natural and abs(complex(x, y) - complex(*start.natural)) <= BASE_RADIUS:
                self.natural_taken = self.natural_taken or clue.by
            if type_ != DEPOTS[dates.race] and not self._on_start(x, y):
                dates.see_started(dates.tree.of_type[DEPOTS[dates.race]], clue.by - UNITS[DEPOTS[dates.race]].frames)
        elif _early_enough_for_proxy(type_, clue) and self._atlas.is_proxy(x, y, self.home.candidates):
            self.proxies[type_] = self.proxies.get(type_, 0) + 1

    def _on_start(self, x: int, y: int) -> bool:
        start = self._atlas.start_at((x, y))
        return start is not None and abs(complex(x, y) - complex(*start.centre)) <= 64

    def _see_unit(self, dates: StartTimes, row: tuple[int, ...]) -> None:
        frame, _, _, type_, x, y, *_, flags = row
        tree = dates.tree
        if type_ in _CLOAKED_BY and not flags & DETECTED:
            dates.see_finished(tree.index[_CLOAKED_BY[type_]], frame)
        if type_ in _SHOWS_FINISHED:
            dates.see_finished(tree.index[_SHOWS_FINISHED[type_]], frame)
        node = tree.index[_LURKER] if type_ == LURKER_EGG else tree.of_type.get(int(CANONICAL[type_]))
        if node is not None and (type_ == LURKER_EGG or not flags & COMPLETED):
            dates.see_started(node, frame)
            return
        self._new_types[type_] = False
        if node is not None:
            walk = self._shortest_walk(frame, type_, x, y) if frame <= OPENING_FRAMES else 0
            dates.see_finished(node, frame, -UNITS[type_].frames if type_ in _ARCHONS else walk)

    def _shortest_walk(self, frame: int, type_: int, x: int, y: int) -> int:
        """The fewest frames in which a unit could have come from the enemy's home."""
        if self.proxies or not self.home.candidates:
            return 0
        if "flyer" in UNITS[type_].traits:
            pixels = min(
                abs(complex(x, y) - complex(*start.centre)) - start.home_radius for start in self.home.candidates
            )
        else:
            pixels = min(self._atlas.walk(start, x, y) - start.home_radius for start in self.home.candidates)
        speed = UNITS[type_].speed
        if frame >= _UPGRADES_FROM or not speed:
            speed = max(speed * _FASTEST_WALK, _CARRIED_SPEED)
        return round(max(pixels, 0) / speed)


def _early_enough_for_proxy(type_: int, clue: StartInterval) -> bool:
    """Later on, production that stands away from home is a wall or has flown there."""
    if type_ in RUSH_PRODUCTION:
        return clue.after <= PROXY_PRODUCTION_FRAMES and clue.by <= _PROXY_SEEN_BY
    return clue.by <= PROXY_FRAMES
