"""Where the enemy's army was last seen and which way it was going, and what has come to our base so far."""

from math import exp, hypot

import numpy as np

from comsat.features.declaration import Tracker, feature
from comsat.features.scouting import Scouting
from comsat.features.unit_counts import UnitCounts
from comsat.game.pressure import PRESSURE_PIXELS, PRESSURE_VALUE, attack_threshold
from comsat.game.rows import COMPLETED, FIGHTING, SEEN
from comsat.game.rules import by_type
from comsat.kernels import clip, kernel
from comsat.maps.atlas import Atlas
from comsat.maps.ground import TILE
from comsat.storage import Array

_FADING_FRAMES = 720.0  # what was seen counts less by e for this many frames since
_RINGS = 1400, 1900, 2500, 3200
SPEED = by_type(lambda unit: max(unit.speed, 2.0), float)
_FLIES = by_type(lambda unit: "flyer" in unit.traits, bool)
_HOME_PIXELS = 1400
_IN_BASE, _ADVANCED, _AT_HOME, _MOVED, _REACHING, _FIGHTING, _FLYING, _RING = range(8)


class Approach(Tracker):
    """Values are of the finished army, in multiples of the pressure that makes an attack at that frame.

    What is `lately` seen counts less by e for each 720 frames since.
    """

    def __init__(self, atlas: Atlas, scouting: Scouting, own: UnitCounts) -> None:
        self._scouting, self._own = scouting, own
        start = scouting.home.own
        self._walks = start.distances if start else np.zeros((atlas.map.height, atlas.map.width), np.float32)
        self._before = own.live_units.rows, own.live_units.rows
        self._theirs = self._ours = [0.0] * (_RING + len(_RINGS))
        self._moving = self._pressure_lately = self._peak = self._own_moving = 0.0
        self._last_attack = self._attacked_reports = self._last_visit = 0

    def update(self, frame: int) -> None:
        now = self._scouting.unit_counts.live_units.rows, self._own.live_units.rows
        start = self._scouting.home.start
        their_x, their_y = start.centre if start else (-_HOME_PIXELS, -_HOME_PIXELS)
        sums, way = np.zeros((2, len(self._theirs))), max(self._scouting.rush_distance(), 1.0)
        for side in 0, 1:
            places = *self._own.home, their_x, their_y
            _sum_up(now[side], self._before[side], frame, side == 1, *places, self._walks, way, sums[side])
        self._before = now
        self._theirs, self._ours = (sums / attack_threshold(frame)).tolist()
        self._moving = 0.5 * self._moving + self._theirs[_MOVED]
        self._own_moving = 0.5 * self._own_moving + self._ours[_MOVED]
        pressure = self._theirs[_RING]
        self._pressure_lately += 0.15 * (min(pressure, 3) - self._pressure_lately)
        self._peak = max(self._peak, pressure)
        if pressure >= 1:
            self._last_attack, self._attacked_reports = frame, self._attacked_reports + 1
        if pressure >= 0.2:
            self._last_visit = frame

    @feature(typical=1)
    def pressure(self) -> float:
        """What was last seen within 1,400 pixels of the player's start, however long ago."""
        return self._theirs[_IN_BASE]

    @feature("army_within.1400", typical=1.0)
    def army_within_1400(self) -> float:
        """What was lately seen within 1,400 pixels of it."""
        return self._theirs[_RING]

    @feature("army_within.1900", typical=1.5)
    def army_within_1900(self) -> float:
        """What was lately seen within 1,900 pixels of it."""
        return self._theirs[_RING + 1]

    @feature("army_within.2500", typical=2.0)
    def army_within_2500(self) -> float:
        """What was lately seen within 2,500 pixels of it."""
        return self._theirs[_RING + 2]

    @feature("army_within.3200", typical=2.5)
    def army_within_3200(self) -> float:
        """What was lately seen within 3,200 pixels of it."""
        return self._theirs[_RING + 3]

    @feature(typical=1)
    def army_advanced(self) -> float:
        """What was lately seen, each unit times the share of the way to us that it had come."""
        return self._theirs[_ADVANCED]

    @feature(typical=2)
    def army_at_home(self) -> float:
        """What was lately seen within 1,400 pixels of their own start."""
        return self._theirs[_AT_HOME]

    @feature()
    def army_closing(self) -> float:
        """Value times the thousands of pixels that it was seen to come nearer, halving with each report."""
        return self._moving

    @feature(typical=1)
    def army_in_reach(self) -> float:
        """What was lately seen, and could be in our base within 360 frames."""
        return self._theirs[_REACHING]

    @feature(typical=1)
    def army_fighting(self) -> float:
        """What is in sight and fighting."""
        return self._theirs[_FIGHTING]

    @feature(typical=1)
    def army_flying(self) -> float:
        """What was lately seen, and flies."""
        return self._theirs[_FLYING]

    @feature(typical=0.5)
    def pressure_lately(self) -> float:
        """A running mean of `army_within.1400`, over some 1,500 frames."""
        return self._pressure_lately

    @feature(typical=1)
    def peak_pressure(self) -> float:
        """The most that `army_within.1400` has been."""
        return self._peak

    @feature(typical=4)
    def attacked_reports(self) -> float:
        """The reports at which that was 1 or more."""
        return self._attacked_reports

    @feature()
    def last_attack(self) -> float:
        """The frame of the last of those."""
        return self._last_attack

    @feature()
    def last_raid(self) -> float:
        """The last frame at which it was 0.2 or more."""
        return self._last_visit

    @feature(typical=2)
    def own_army_at_home(self) -> float:
        """The player's own, within 1,400 pixels of their start."""
        return self._ours[_IN_BASE]

    @feature(typical=1)
    def own_army_advanced(self) -> float:
        """The player's own, each unit times the share of the way to the enemy that it has gone."""
        return self._ours[_ADVANCED]

    @feature(typical=1)
    def own_army_attacking(self) -> float:
        """The player's own, within 1,400 pixels of the enemy's start."""
        return self._ours[_AT_HOME]

    @feature()
    def own_army_closing(self) -> float:
        """As `army_closing`, of the player's own army: above 0 as it falls back."""
        return self._own_moving

    @feature(typical=1)
    def own_army_fighting(self) -> float:
        """The player's own that is fighting."""
        return self._ours[_FIGHTING]


@kernel
def _sum_up(
    units: Array,
    before: Array,
    now: int,
    own: bool,
    home_x: int,
    home_y: int,
    their_x: int,
    their_y: int,
    walks: Array,
    way: float,
    sums: Array,
) -> None:
    """`units` and `before`, which is of the last report, are sorted by unit. `walks` and `way` are from our start."""
    old = 0
    for unit in units:
        value, flags = PRESSURE_VALUE[unit["type"]], unit["flags"]
        if value == 0 or not flags & COMPLETED:
            continue
        x, y = np.int64(unit["x"]), np.int64(unit["y"])
        unseen = 0 if own | (flags & SEEN != 0) else now - unit["frame"]
        # Rounded, so that no sum depends on the order of the units.
        lately = np.int64(value * 16 * exp(-unseen / _FADING_FRAMES)) / 16
        away = hypot(x - home_x, y - home_y)
        walk = walks[clip(y // TILE, 0, len(walks) - 1), clip(x // TILE, 0, walks.shape[1] - 1)]
        walk = away if _FLIES[unit["type"]] | (walk > 2 * away) else walk
        share = clip(np.int64(64 * walk / way), 0, 64) / 64
        sums[_IN_BASE] += value * (away <= PRESSURE_PIXELS)
        sums[_ADVANCED] += lately * (share if own else 1 - share)
        sums[_AT_HOME] += lately * (hypot(x - their_x, y - their_y) <= _HOME_PIXELS)
        sums[_REACHING] += lately * (walk - PRESSURE_PIXELS <= SPEED[unit["type"]] * 360)
        sums[_FIGHTING] += value * ((unseen == 0) & (flags & FIGHTING != 0))
        sums[_FLYING] += lately * _FLIES[unit["type"]]
        for ring in range(len(_RINGS)):
            sums[_RING + ring] += lately * (away <= _RINGS[ring])
        while old < len(before) and before[old]["unit"] < unit["unit"]:
            old += 1
        if old < len(before) and before[old]["unit"] == unit["unit"]:
            was = before[old]
            if own | (was["flags"] & SEEN != 0) | (now - was["frame"] <= _FADING_FRAMES):
                sums[_MOVED] += value * np.int64(hypot(was["x"] - home_x, was["y"] - home_y) - away) / 1024
