"""What one player has made out of the enemy: units remembered, dated evidence, and where they have looked."""

import numpy as np

from comsat.features.declaration import Tracker, feature, type_names
from comsat.features.home import EnemyHome
from comsat.features.losses import IS_DEPOT, IS_WORKER, Losses
from comsat.features.start_times import StartInterval, StartTimes, dated_names
from comsat.features.unit_counts import FRESH_FRAMES, STALE_FRAMES, UnitCounts
from comsat.game.clock import OPENING_FRAMES
from comsat.game.facts.declaration import VISIT_PIXELS
from comsat.game.header import KnownRace, Setup
from comsat.game.rows import BUSY, COMPLETED, DETECTED, GONE, LIFTED, REVEALED, SAMPLE_FRAMES, SEEN, Rows, for_kernel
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

_PRODUCTION, _CANNON = type_ids("Gateway Barracks"), type_id("Photon_Cannon")
_PROXY_FRAMES, _PROXY_PRODUCTION_FRAMES = 5400, 3600
WORKER_RUSH_FRAMES, RUSHING_WORKERS = 4080, 3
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
_REFINERIES = type_ids("Assimilator Refinery Extractor")
_CENTER = DEPOTS["Terran"]
_SECOND_CENTER_FINISHED = 3800  # at the soonest: its 400 minerals take 2,000 frames to mine


class Scouting(Tracker):
    """What is known of the enemy. The blocks come once their race is known."""

    def __init__(self, setup: Setup, atlas: Atlas) -> None:
        self._player, self._enemy = setup.player, 1 - setup.player
        own, enemy = setup.players[self._player], setup.players[self._enemy]
        self.start_times: StartTimes | None = None
        if enemy.race != "Unknown":
            self._learn_race(enemy.race)
        self.home = EnemyHome(atlas, own.start, enemy.start)
        self.looks = Looks(atlas)
        self.unit_counts = UnitCounts(self._enemy, atlas, own.start)
        self.proxies: dict[int, int] = {}  # how many of each type were started early and away from home
        self._atlas = atlas
        self._own_start = complex(*own.start) if own.start else None
        self._scouted = False
        self._frame = self._natural_taken = self._worker_rush = self._gas_steal = self._depot_in_our_base = 0
        self._first_center: int | None = None  # the unit that a Terran began with, wherever it flies
        self._found_finished: list[int] = []  # the command centers that may yet turn out to be it
        self._main_looks = [0]
        self._losses = Losses(self._enemy)
        self._upgrades: dict[int, int] = {}
        self._busy = np.zeros(TYPE_IDS)
        self._telling = np.ones(TYPE_IDS, bool)  # buildings, and units until a finished one is seen
        self._hatcheries: dict[int, int] = {}  # when each was last seen, which bounds the start of a lair

    @property
    def race(self) -> KnownRace:
        return self.start_times.race if self.start_times else "Unknown"

    def update(self, frame: int, rows: Rows) -> None:
        """Take in the enemy's rows of sightings and research, and one's own vision, up to `frame`."""
        sightings = rows.sightings
        self.unit_counts.update(frame, sightings)
        self._losses.update(sightings, frame - self._frame)
        self._frame = frame
        telling = np.empty(len(sightings), bool)
        _find_telling(for_kernel(sightings), self._enemy, self._telling, telling)
        # Within a frame, rows come in the order of unit ids, which must not matter.
        for row in sorted(sightings.compress(telling).tolist(), key=lambda row: (row[0], row[3:])):
            if row[3] in UNITS:
                self._scouted = True
                times = self.start_times or self._learn_race(UNITS[row[3]].race)
                if UNITS[row[3]].race == times.race:
                    (self._see_building if IS_BUILDING[row[3]] else self._see_unit)(times, row)
        for at, player, kind, id_, level, state in rows.research.tolist():
            if player == self._enemy and state == REVEALED and self.start_times:
                self._upgrades[id_] = level
                if (kind, id_) in self.start_times.tree.of_research:
                    self.start_times.see_finished(self.start_times.tree.of_research[kind, id_], at)
        if frame <= WORKER_RUSH_FRAMES and not self._worker_rush and self.seen_workers() >= RUSHING_WORKERS:
            self._check_worker_rush()
        self.looks.update(rows.vision, self._player)
        if self._found_finished and self._first_center is None and frame <= OPENING_FRAMES:
            self._check_first_center()
        self.home.rule_out(self.looks)
        start = self.home.start
        self._main_looks = self.looks.main(start).tolist() if start else [0]

    @feature()
    def scouted(self) -> float:
        """1 once any enemy unit has been seen."""
        return self._scouted

    @feature(typical=20)
    def seen_workers(self) -> float:
        """Of those that were seen, and not seen to die."""
        return self.unit_counts.totals.workers

    @feature(typical=2)
    def seen_bases(self) -> float:
        """Likewise."""
        return self.unit_counts.totals.bases

    @feature(typical=3000)
    def seen_army_value(self) -> float:
        """Likewise."""
        return self.unit_counts.totals.army_value

    @feature(typical=2500)
    def seen_building_value(self) -> float:
        """Likewise."""
        return self.unit_counts.totals.building_value

    @feature(typical=3)
    def seen_upgrades(self) -> float:
        """The levels of upgrades that were read off the enemy's units."""
        return sum(self._upgrades.values())

    @feature(typical=8000)
    def killed(self) -> float:
        """As `lost`, of the enemy's deaths that were seen."""
        return self._losses.value

    @feature(typical=1000)
    def killed_lately(self) -> float:
        """As `lost_lately`."""
        return self._losses.value_lately

    @feature(typical=15)
    def killed_workers(self) -> float:
        """As `lost_workers`."""
        return self._losses.workers

    @feature(typical=1000)
    def killed_buildings(self) -> float:
        """As `lost_buildings`."""
        return self._losses.building_value

    @feature()
    def frames_since_kill(self) -> float:
        """As `frames_since_loss`."""
        return self._losses.frames_since

    @feature(typical=2000)
    def fresh_army_value(self) -> float:
        """Of what was in sight in the last 1,440 frames."""
        return self.unit_counts.totals.fresh_army_value

    @feature(typical=3000)
    def army_staleness(self) -> float:
        """The mean frames since the enemy's army was seen, by value, up to 7,200."""
        totals = self.unit_counts.totals
        return totals.army_frames_unseen / totals.army_value if totals.army_value else min(self._frame, STALE_FRAMES)

    @feature()
    def faded_army_value(self) -> float:
        """As `seen_army_value`, but each unit fades to nothing over 7,200 frames out of sight."""
        totals = self.unit_counts.totals
        return totals.army_value - totals.army_frames_unseen / STALE_FRAMES

    @feature()
    def faded_workers(self) -> float:
        """The same of `seen_workers`."""
        totals = self.unit_counts.totals
        return totals.workers - totals.worker_frames_unseen / STALE_FRAMES

    @feature(typical=500)
    def intruders(self) -> float:
        """The army value in sight within 1,400 pixels of the player's start."""
        return self.unit_counts.totals.intruding_value

    @feature()
    def intruding_workers(self) -> float:
        """The workers in sight there."""
        return self.unit_counts.totals.intruding_workers

    @feature()
    def worker_rush(self) -> float:
        """The frame at which one was found."""
        return self._worker_rush

    @feature()
    def main_found(self) -> float:
        """1 once the enemy's start is known."""
        return self.home.start is not None

    @feature("looked.main")
    def looked_main(self) -> float:
        """The last look at any of the enemy's main."""
        return self._main_looks[-1]

    @feature("looked.main_half")
    def looked_main_half(self) -> float:
        """The frame since which half of it has been seen."""
        return self._main_looks[len(self._main_looks) // 2]

    @feature("looked.main_most")
    def looked_main_most(self) -> float:
        """The frame since which four fifths of it have been seen."""
        return self._main_looks[len(self._main_looks) // 5]

    @feature("looked.natural")
    def looked_natural(self) -> float:
        """The last look at their natural."""
        start = self.home.start
        return self.looks.at(*start.natural) if start and start.natural else 0

    @feature()
    def natural_taken(self) -> float:
        """A frame by which a depot was started there."""
        return self._natural_taken

    @feature(typical=1)
    def proxy_production(self) -> float:
        """Early gateways and barracks seen away from their home."""
        return sum([self.proxies.get(type_, 0) for type_ in _PRODUCTION])

    @feature(typical=1)
    def proxy_cannons(self) -> float:
        """Early cannons seen there."""
        return self.proxies.get(_CANNON, 0)

    @feature(typical=1)
    def proxy_other(self) -> float:
        """Other early buildings seen there, but for gas. Of depots, only a hatchery in our own base counts."""
        return sum(self.proxies.values()) - self.proxy_production() - self.proxy_cannons() if self.proxies else 0

    @feature()
    def gas_steal(self) -> float:
        """The frame in the opening at which their building was found on a geyser of our main or natural."""
        return self._gas_steal

    @feature()
    def depot_in_our_base(self) -> float:
        """A frame in the opening by which they started a depot in our main or natural."""
        return self._depot_in_our_base

    @feature()
    def rush_distance(self) -> float:
        """Pixels to walk between the starts, as a mean over those that the enemy may have."""
        walks = [self._atlas.walk(start, *self.home.own.centre) for start in self.home.candidates if self.home.own]
        return sum(walks) / max(len(walks), 1)

    @feature(typical=1)
    def seen_young_bases(self) -> float:
        """As `young_bases`, of those that were seen."""
        return self.unit_counts.totals.young_bases

    @feature(typical=0.3)
    def map_watched(self) -> float:
        """The share of the map that was in sight in the last 1,440 frames."""
        return self._share_seen(FRESH_FRAMES)

    @feature()
    def map_in_sight(self) -> float:
        """The share of the map that is in sight."""
        return self._share_seen(SAMPLE_FRAMES)

    @feature(typical=6)
    def unchecked_bases(self) -> float:
        """Base sites with no known enemy depot that were not looked at for 4,320 frames."""
        unchecked = self.looks.frames.take(self._atlas.base_cells) < self._frame - _UNCHECKED_FRAMES
        return int(np.count_nonzero(unchecked > self.unit_counts.held))

    @feature(members=type_names)
    def seen(self) -> Array:
        """Counts of what was seen, and not seen to die."""
        return self.unit_counts.alive.take(self._types)

    @feature(members=type_names)
    def in_sight(self) -> Array:
        """Of those, the ones in sight."""
        return self.unit_counts.in_sight.take(self._types)

    @feature(members=type_names)
    def fresh(self) -> Array:
        """Those that were in sight in the last 1,440 frames."""
        return self.unit_counts.fresh.take(self._types)

    @feature("killed", members=type_names)
    def killed_by_type(self) -> Array:
        """Those that were seen to die."""
        return self._losses.counts.take(self._types)

    @feature(members=type_names)
    def busy(self) -> Array:
        """The last frame at which such a building was seen at work."""
        return self._busy.take(self._types)

    @feature(members=dated_names)
    def started_by(self) -> Array:
        """A frame by which the first was started. Depots, production and gas also have `.2` and `.3`.

        The depot that the enemy began with does not count.
        """
        return self._known_times.by

    @feature(members=dated_names)
    def started_after(self) -> Array:
        """A frame after which the earliest one that was seen was started."""
        return self._known_times.after

    @feature(members=dated_names)
    def first_seen(self) -> Array:
        """When it was first seen."""
        return self._known_times.first_seen

    def _learn_race(self, race: Race) -> StartTimes:
        self.start_times = self._known_times = StartTimes(race)
        self._types = np.array(self.start_times.tree.types)
        return self.start_times

    def _share_seen(self, frames: int) -> float:
        return int(np.count_nonzero(self.looks.frames > max(self._frame - frames, 0))) / len(self.looks.frames)

    def _check_worker_rush(self) -> None:
        if self._own_start is not None:
            units = self.unit_counts.live_units.rows
            near = abs(units["x"] + 1j * units["y"] - self._own_start) <= VISIT_PIXELS
            self._worker_rush = (
                self._frame if np.count_nonzero(near & IS_WORKER[units["type"]]) >= RUSHING_WORKERS else 0
            )

    def _see_building(self, times: StartTimes, row: tuple[int, ...]) -> None:
        frame, unit, _, type_, x, y, *_, flags = row
        if flags & BUSY:
            self._busy[type_] = frame
        without = self._hatcheries.get(unit, 0) if IS_DEPOT[type_] else 0
        if type_ == DEPOTS["Zerg"]:
            self._hatcheries[unit], without = frame, 0
        if type_ == _CENTER and self._is_first_center(times, row):
            return
        if (
            IS_DEPOT[type_]
            and not flags & LIFTED
            and self.home.see_depot(x, y, self.looks)
            and type_ == DEPOTS[times.race]
        ):
            return  # the one that the enemy began with dates nothing
        if type_ not in times.tree.of_type:
            return
        if type_ in _REFINERIES and self.home.is_ours(x, y):
            if frame <= OPENING_FRAMES and not self._gas_steal:
                self._gas_steal = max(frame, 1)
            return  # it is not mined, so it tells nothing of their build
        if (
            unit not in times.clues.get(type_, ())
            and not flags & LIFTED
            and not (flags & COMPLETED and times.race == "Terran")
        ):
            # A finished Terran building may have flown there.
            without = max(without, self.looks.all_around(x, y))
        clue = times.see_building(row, without)
        if clue and type_ == _CENTER and flags & COMPLETED:
            self._found_finished.append(unit)
        if clue is None or flags & LIFTED:
            return
        ours = self.home.is_ours(x, y)
        if frame <= OPENING_FRAMES and not ours:
            self.home.see_building(x, y)
        start = self.home.start
        if IS_DEPOT[type_]:
            if start and start.natural and abs(complex(x, y) - complex(*start.natural)) <= BASE_RADIUS:
                self._natural_taken = self._natural_taken or clue.by
            if type_ != DEPOTS[times.race] and not self._on_start(x, y):
                times.see_started(times.tree.of_type[DEPOTS[times.race]], clue.by - UNITS[DEPOTS[times.race]].frames)
            if ours and clue.by <= OPENING_FRAMES:
                self._depot_in_our_base = self._depot_in_our_base or clue.by
            away = ours and type_ == DEPOTS["Zerg"]
        else:
            away = type_ not in _REFINERIES and (ours or self._atlas.is_proxy(x, y, self.home.candidates))
        if away and _early_enough_for_proxy(type_, clue):
            self.proxies[type_] = self.proxies.get(type_, 0) + 1

    def _is_first_center(self, times: StartTimes, row: tuple[int, ...]) -> bool:
        """It is known by standing on a start, or by being finished before a second one could be."""
        frame, unit, _, _, x, y, *_, flags = row
        is_new = self._first_center is None and flags & COMPLETED and unit not in times.clues.get(_CENTER, ())
        if is_new and self.home.see_depot(x, y, self.looks):
            self._first_center = unit
        elif is_new and frame < _SECOND_CENTER_FINISHED:
            self._first_center = unit
            self.home.see_moved_depot(x, y)
        return unit == self._first_center

    def _check_first_center(self) -> None:
        """Or else by the empty start that it left."""
        for unit in self._found_finished:
            clue = self._known_times.clues[_CENTER][unit]
            if self.home.has_left(clue.x, clue.y, self.looks):
                self._first_center = unit
                self.home.see_moved_depot(clue.x, clue.y)
                self._known_times.forget(_CENTER, unit)
                if self._natural_taken == clue.by:
                    self._natural_taken = 0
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


@kernel
def _find_telling(sightings: Array, enemy: int, telling_types: Array, telling: Array) -> None:
    for at in range(len(sightings)):
        type_, flags = sightings[at]["type"], sightings[at]["flags"]
        in_sight = (sightings[at]["player"] == enemy) & (flags & (SEEN | GONE) == SEEN)
        telling[at] = in_sight & (telling_types[type_] | (_MAY_CLOAK[type_] & (flags & DETECTED == 0)))


def _early_enough_for_proxy(type_: int, clue: StartInterval) -> bool:
    """Later on, production that stands away from home is a wall or has flown there."""
    if type_ in _PRODUCTION:
        return clue.after <= _PROXY_PRODUCTION_FRAMES and clue.by <= _PROXY_SEEN_BY
    return clue.by <= _PROXY_FRAMES
