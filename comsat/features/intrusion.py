"""What has been seen of a rush: how soon their army could be here, and what is here already."""

from math import hypot

import numpy as np

from comsat.features.approach import SPEED
from comsat.features.declaration import Tracker, feature
from comsat.features.scouting import Scouting
from comsat.game.clock import REPORT_FRAMES
from comsat.game.pressure import PRESSURE_PIXELS, PRESSURE_VALUE, attack_threshold
from comsat.game.rows import COMPLETED, SEEN
from comsat.game.rules import IS_BUILDING
from comsat.game.rush import RUSH_BUILDINGS, RUSH_WORKERS, RUSHING_WORKERS
from comsat.kernels import clip, kernel
from comsat.maps.atlas import Atlas
from comsat.maps.ground import TILE
from comsat.storage import Array

_FORWARD_PIXELS = 2000
_LONGEST_WALK = 10_000  # in pixels, also for a place to which no way leads


class Intrusion(Tracker):
    """What is *near* is within 1,400 pixels of the player's start."""

    def __init__(self, atlas: Atlas, scouting: Scouting) -> None:
        self._scouting = scouting
        start = scouting.home.own
        self._walks = start.distances if start else np.zeros((atlas.map.height, atlas.map.width), np.float32)
        self._due = self._army = self._workers = self._defences = self._forward = 0
        self._first_due = self._first_seen = self._last_seen = 0

    def update(self, frame: int) -> None:
        counts = self._scouting.unit_counts
        self._due, self._army, self._workers, self._defences, self._forward = _sum_up(
            counts.live_units.rows, frame, *counts.home, self._walks
        )
        if self._due:
            self._first_due = min(self._first_due or self._due, self._due)
        if self._defences or self._workers >= RUSHING_WORKERS or (self._army and self._army >= attack_threshold(frame)):
            self._first_seen, self._last_seen = self._first_seen or frame, frame

    @feature()
    def army_due(self) -> float:
        """The soonest frame at which a unit of their army could be near, by walking from where it was last seen."""
        return self._due

    @feature()
    def first_army_due(self) -> float:
        """The least that `army_due` has been."""
        return self._first_due

    @feature()
    def army_near(self) -> float:
        """The value of their finished army that was seen near in the last 240 frames."""
        return self._army

    @feature()
    def workers_near(self) -> float:
        """Their workers that were."""
        return self._workers

    @feature()
    def defences_near(self) -> float:
        """Their cannons, bunkers and sunkens that were last seen near, finished or not."""
        return self._defences

    @feature()
    def forward_buildings(self) -> float:
        """Their buildings that were last seen near, or within a walk of 2,000 pixels."""
        return self._forward

    @feature()
    def first_intrusion(self) -> float:
        """The first report's frame at which those made an attack, three workers, or a cannon, bunker or sunken."""
        return self._first_seen

    @feature()
    def last_intrusion(self) -> float:
        """The last such frame."""
        return self._last_seen


@kernel
def _sum_up(units: Array, now: int, home_x: int, home_y: int, walks: Array) -> tuple[int, int, int, int, int]:
    due = army = workers = defences = forward = 0
    for unit in units:
        type_, x, y = unit["type"], np.int64(unit["x"]), np.int64(unit["y"])
        is_near = hypot(x - home_x, y - home_y) <= PRESSURE_PIXELS
        walk = walks[clip(y // TILE, 0, len(walks) - 1), clip(x // TILE, 0, walks.shape[1] - 1)]
        defences += RUSH_BUILDINGS[type_] & is_near
        forward += IS_BUILDING[type_] & (is_near | (walk <= _FORWARD_PIXELS))
        if not unit["flags"] & COMPLETED:
            continue
        last_seen = now if unit["flags"] & SEEN else int(unit["frame"])
        if is_near and now - last_seen <= REPORT_FRAMES:
            army += int(PRESSURE_VALUE[type_])
            workers += RUSH_WORKERS[type_]
        if PRESSURE_VALUE[type_]:
            way = 0 if is_near else clip(walk, PRESSURE_PIXELS, _LONGEST_WALK) - PRESSURE_PIXELS
            arrival = last_seen + int(way / SPEED[type_])
            due = arrival if due == 0 or arrival < due else due
    return due, army, workers, defences, forward
