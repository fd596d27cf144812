"""What each sighting gives away of the enemy's build: its dates, their home, and what stands away from it."""

import numpy as np

from comsat.features.home import EnemyHome
from comsat.features.losses import IS_DEPOT
from comsat.features.start_times import StartInterval, StartTimes
from comsat.game.clock import OPENING_FRAMES
from comsat.game.header import KnownRace
from comsat.game.rows import BUSY, COMPLETED, DETECTED, GONE, LIFTED, REVEALED, SEEN, Rows, for_kernel
from comsat.game.rules import (
    CANONICAL,
    COCOON,
    DEPOTS,
    IS_BUILDING,
    LURKER_EGG,
    SIEGED_TANK,
    TYPE_IDS,
    UNITS,
    Race,
    by_type,
    type_id,
    type_ids,
)
from comsat.kernels import kernel
from comsat.maps.atlas import BASE_RADIUS, Atlas
from comsat.maps.looks import Looks
from comsat.storage import Array

PRODUCTION, CANNON = type_ids("Gateway Barracks"), type_id("Photon_Cannon")
_PROXY_FRAMES, _PROXY_PRODUCTION_FRAMES = 5400, 3600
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
_REFINERIES = type_ids("Assimilator Refinery Extractor")
_CENTER = DEPOTS["Terran"]
_SECOND_CENTER_FINISHED = 3800  # at the soonest: its 400 minerals take 2,000 frames to mine


class Clues:
    """`start_times` comes once their race is known. A frame of 0 means never."""

    def __init__(self, enemy: int, race: KnownRace, atlas: Atlas, home: EnemyHome, looks: Looks) -> None:
        self._enemy, self._atlas, self._home, self._looks = enemy, atlas, home, looks
        self.start_times: StartTimes | None = None
        if race != "Unknown":
            self._learn_race(race)
        self.scouted = False
        self.natural_taken = self.gas_steal = self.depot_in_our_base = 0
        self.proxies: dict[int, int] = {}  # how many of each type were started early and away from home
        self.upgrades: dict[int, int] = {}
        self.busy = np.zeros(TYPE_IDS)
        self._first_center: int | None = None  # the unit that a Terran began with, wherever it flies
        self._found_finished: list[int] = []  # the command centers that may yet turn out to be it
        self._telling = np.ones(TYPE_IDS, bool)  # buildings, and units until a finished one is seen
        self._hatcheries: dict[int, int] = {}  # when each was last seen, which bounds the start of a lair

    def see(self, rows: Rows) -> None:
        """Call it before the looks take in these rows: what they missed until now bounds a building's start."""
        sightings = rows.sightings
        telling = np.empty(len(sightings), bool)
        _find_telling(for_kernel(sightings), self._enemy, self._telling, telling)
        # Within a frame, rows come in the order of unit ids, which must not matter.
        for row in sorted(sightings.compress(telling).tolist(), key=lambda row: (row[0], row[3:])):
            if row[3] in UNITS:
                self.scouted = True
                times = self.start_times or self._learn_race(UNITS[row[3]].race)
                if UNITS[row[3]].race == times.race:
                    (self._see_building if IS_BUILDING[row[3]] else self._see_unit)(times, row)
        for at, player, kind, id_, level, state in rows.research.tolist():
            if player == self._enemy and state == REVEALED and self.start_times:
                self.upgrades[id_] = level
                if (kind, id_) in self.start_times.tree.of_research:
                    self.start_times.see_finished(self.start_times.tree.of_research[kind, id_], at)

    def after_looks(self, frame: int) -> None:
        if self._found_finished and self._first_center is None and frame <= OPENING_FRAMES:
            self._check_first_center()

    def _learn_race(self, race: Race) -> StartTimes:
        self.start_times = self.known_times = StartTimes(race)
        self.types = np.array(self.start_times.tree.types)
        return self.start_times

    def _see_building(self, times: StartTimes, row: tuple[int, ...]) -> None:
        frame, unit, _, type_, x, y, *_, flags = row
        if flags & BUSY:
            self.busy[type_] = frame
        without = self._hatcheries.get(unit, 0) if IS_DEPOT[type_] else 0
        if type_ == DEPOTS["Zerg"]:
            self._hatcheries[unit], without = frame, 0
        if type_ == _CENTER and self._is_first_center(times, row):
            return
        if (
            IS_DEPOT[type_]
            and not flags & LIFTED
            and self._home.see_depot(x, y, self._looks)
            and type_ == DEPOTS[times.race]
        ):
            return  # the one that the enemy began with dates nothing
        if type_ not in times.tree.of_type:
            return
        if type_ in _REFINERIES and self._home.is_ours(x, y):
            if frame <= OPENING_FRAMES and not self.gas_steal:
                self.gas_steal = max(frame, 1)
            return  # it is not mined, so it tells nothing of their build
        if (
            unit not in times.clues.get(type_, ())
            and not flags & LIFTED
            and not (flags & COMPLETED and times.race == "Terran")
        ):
            # A finished Terran building may have flown there.
            without = max(without, self._looks.all_around(x, y))
        clue = times.see_building(row, without)
        if clue and type_ == _CENTER and flags & COMPLETED:
            self._found_finished.append(unit)
        if clue is None or flags & LIFTED:
            return
        ours = self._home.is_ours(x, y)
        if frame <= OPENING_FRAMES and not ours:
            self._home.see_building(x, y)
        start = self._home.start
        if IS_DEPOT[type_]:
            if start and start.natural and abs(complex(x, y) - complex(*start.natural)) <= BASE_RADIUS:
                self.natural_taken = self.natural_taken or clue.by
            if type_ != DEPOTS[times.race] and not self._on_start(x, y):
                times.see_started(times.tree.of_type[DEPOTS[times.race]], clue.by - UNITS[DEPOTS[times.race]].frames)
            if ours and clue.by <= OPENING_FRAMES:
                self.depot_in_our_base = self.depot_in_our_base or clue.by
            away = ours and type_ == DEPOTS["Zerg"]
        else:
            away = type_ not in _REFINERIES and (ours or self._atlas.is_proxy(x, y, self._home.candidates))
        if away and _early_enough_for_proxy(type_, clue):
            self.proxies[type_] = self.proxies.get(type_, 0) + 1

    def _is_first_center(self, times: StartTimes, row: tuple[int, ...]) -> bool:
        """It is known by standing on a start, or by being finished before a second one could be."""
        frame, unit, _, _, x, y, *_, flags = row
        is_new = self._first_center is None and flags & COMPLETED and unit not in times.clues.get(_CENTER, ())
        if is_new and self._home.see_depot(x, y, self._looks):
            self._first_center = unit
        elif is_new and frame < _SECOND_CENTER_FINISHED:
            self._first_center = unit
            self._home.see_moved_depot(x, y)
        return unit == self._first_center

    def _check_first_center(self) -> None:
        """Or else by the empty start that it left."""
        for unit in self._found_finished:
            clue = self.known_times.clues[_CENTER][unit]
            if self._home.has_left(clue.x, clue.y, self._looks):
                self._first_center = unit
                self._home.see_moved_depot(clue.x, clue.y)
                self.known_times.forget(_CENTER, unit)
                if self.natural_taken == clue.by:
                    self.natural_taken = 0
                return

    def _on_start(self, x: int, y: int) -> bool:
        start = self._atlas.start_at((x, y))
        return start is not None and abs(complex(x, y) - complex(*start.centre)) <= 64

    def _see_unit(self, times: StartTimes, row: tuple[int, ...]) -> None:
        frame, _, _, type_, x, y, *_, flags = row
        tree = times.tree
        if type_ in _CLOAKED_BY and not flags & DETECTED:
            times.see_finished(tree.index[_CLOAKED_BY[type_]], frame)
        if type_ in _SHOWS_FINISHED:
            times.see_finished(tree.index[_SHOWS_FINISHED[type_]], frame)
        node = tree.index[_LURKER] if type_ == LURKER_EGG else tree.of_type.get(int(CANONICAL[type_]))
        if node is not None and (type_ == LURKER_EGG or not flags & COMPLETED):
            times.see_started(node, frame)
            return
        self._telling[type_] = False
        if node is not None:
            walk = self._shortest_walk(frame, type_, x, y) if frame <= OPENING_FRAMES else 0
            times.see_finished(node, frame, -UNITS[type_].frames if type_ in _ARCHONS else walk)

    def _shortest_walk(self, frame: int, type_: int, x: int, y: int) -> int:
        """The fewest frames in which a unit could have come from the enemy's home."""
        if self.proxies or not self._home.candidates:
            return 0
        if "flyer" in UNITS[type_].traits:
            pixels = min(
                abs(complex(x, y) - complex(*start.centre)) - start.home_radius for start in self._home.candidates
            )
        else:
            pixels = min(self._atlas.walk(start, x, y) - start.home_radius for start in self._home.candidates)
        speed = UNITS[type_].speed
        if frame >= _UPGRADES_FROM or not speed:
            speed = max(speed * _FASTEST_WALK, _CARRIED_SPEED)
        return round(max(pixels, 0) / speed)


@kernel
def _find_telling(sightings: Array, enemy: int, telling_types: Array, telling: Array) -> None:
    for at in range(len(sightings)):
        type_, flags = sightings[at]["type"], sightings[at]["flags"]
        in_sight = (sightings[at]["player"] == enemy) & (flags & (SEEN | GONE) == SEEN)
        telling[at] = in_sight & (telling_types[type_] | (_MAY_CLOAK[type_] & (flags & DETECTED == 0)))


def _early_enough_for_proxy(type_: int, clue: StartInterval) -> bool:
    """Later on, production that stands away from home is a wall or has flown there."""
    if type_ in PRODUCTION:
        return clue.after <= _PROXY_PRODUCTION_FRAMES and clue.by <= _PROXY_SEEN_BY
    return clue.by <= _PROXY_FRAMES
