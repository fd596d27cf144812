"""The features of what one player has made out of the enemy."""

import numpy as np

from comsat.features.clues import CANNON, PRODUCTION, Clues
from comsat.features.declaration import Tracker, feature, type_names
from comsat.features.home import EnemyHome
from comsat.features.losses import IS_WORKER, Losses
from comsat.features.start_times import dated_names
from comsat.features.unit_counts import FRESH_FRAMES, STALE_FRAMES, UnitCounts
from comsat.game.facts.declaration import VISIT_PIXELS
from comsat.game.header import KnownRace, Setup
from comsat.game.rows import SAMPLE_FRAMES, Rows
from comsat.maps.atlas import Atlas
from comsat.maps.looks import Looks
from comsat.storage import Array

WORKER_RUSH_FRAMES, RUSHING_WORKERS = 4080, 3
_UNCHECKED_FRAMES = 4320


class Scouting(Tracker):
    """What is known of the enemy. The blocks come once their race is known."""

    def __init__(self, setup: Setup, atlas: Atlas) -> None:
        self._player, self._enemy = setup.player, 1 - setup.player
        own, enemy = setup.players[self._player], setup.players[self._enemy]
        self.home = EnemyHome(atlas, own.start, enemy.start)
        self.looks = Looks(atlas)
        self.unit_counts = UnitCounts(self._enemy, atlas, own.start)
        self.clues = Clues(self._enemy, enemy.race, atlas, self.home, self.looks)
        self._atlas = atlas
        self._own_start = complex(*own.start) if own.start else None
        self._frame = self._worker_rush = 0
        self._main_looks = [0]
        self._losses = Losses(self._enemy)

    @property
    def race(self) -> KnownRace:
        return self.clues.start_times.race if self.clues.start_times else "Unknown"

    def update(self, frame: int, rows: Rows) -> None:
        """Take in the enemy's rows of sightings and research, and one's own vision, up to `frame`."""
        sightings = rows.sightings
        self.unit_counts.update(frame, sightings)
        self._losses.update(sightings, frame - self._frame)
        self._frame = frame
        self.clues.see(rows)
        if frame <= WORKER_RUSH_FRAMES and not self._worker_rush and self.seen_workers() >= RUSHING_WORKERS:
            self._check_worker_rush()
        self.looks.update(rows.vision, self._player)
        self.clues.after_looks(frame)
        self.home.rule_out(self.looks)
        start = self.home.start
        self._main_looks = self.looks.main(start).tolist() if start else [0]

    @feature()
    def scouted(self) -> float:
        """1 once any enemy unit has been seen."""
        return self.clues.scouted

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
        return sum(self.clues.upgrades.values())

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
        return self.clues.natural_taken

    @feature(typical=1)
    def proxy_production(self) -> float:
        """Early gateways and barracks seen away from their home."""
        return sum([self.clues.proxies.get(type_, 0) for type_ in PRODUCTION])

    @feature(typical=1)
    def proxy_cannons(self) -> float:
        """Early cannons seen there."""
        return self.clues.proxies.get(CANNON, 0)

    @feature(typical=1)
    def proxy_other(self) -> float:
        """Other early buildings seen there, but for gas. Of depots, only a hatchery in our own base counts."""
        proxies = self.clues.proxies
        return sum(proxies.values()) - self.proxy_production() - self.proxy_cannons() if proxies else 0

    @feature()
    def gas_steal(self) -> float:
        """The frame in the opening at which their building was found on a geyser of our main or natural."""
        return self.clues.gas_steal

    @feature()
    def depot_in_our_base(self) -> float:
        """A frame in the opening by which they started a depot in our main or natural."""
        return self.clues.depot_in_our_base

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
        return self.unit_counts.alive.take(self.clues.types)

    @feature(members=type_names)
    def in_sight(self) -> Array:
        """Of those, the ones in sight."""
        return self.unit_counts.in_sight.take(self.clues.types)

    @feature(members=type_names)
    def fresh(self) -> Array:
        """Those that were in sight in the last 1,440 frames."""
        return self.unit_counts.fresh.take(self.clues.types)

    @feature("killed", members=type_names)
    def killed_by_type(self) -> Array:
        """Those that were seen to die."""
        return self._losses.counts.take(self.clues.types)

    @feature(members=type_names)
    def busy(self) -> Array:
        """The last frame at which such a building was seen at work."""
        return self.clues.busy.take(self.clues.types)

    @feature(members=dated_names)
    def started_by(self) -> Array:
        """A frame by which the first was started. Depots, production and gas also have `.2` and `.3`.

        The depot that the enemy began with does not count.
        """
        return self.clues.known_times.by

    @feature(members=dated_names)
    def started_after(self) -> Array:
        """A frame after which the earliest one that was seen was started."""
        return self.clues.known_times.after

    @feature(members=dated_names)
    def first_seen(self) -> Array:
        """When it was first seen."""
        return self.clues.known_times.first_seen

    def _share_seen(self, frames: int) -> float:
        return int(np.count_nonzero(self.looks.frames > max(self._frame - frames, 0))) / len(self.looks.frames)

    def _check_worker_rush(self) -> None:
        if self._own_start is not None:
            units = self.unit_counts.live_units.rows
            near = abs(units["x"] + 1j * units["y"] - self._own_start) <= VISIT_PIXELS
            self._worker_rush = (
                self._frame if np.count_nonzero(near & IS_WORKER[units["type"]]) >= RUSHING_WORKERS else 0
            )
