"""What a player lost, and what killed each.

A recording does not name a killer. So a death is shared among the enemies that were firing then, could hit the
victim and stood within range of it, by the damage that each deals.
"""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

import numpy as np

from comsat.features.losses import MERGE_FRAMES, USED_UP_BY
from comsat.game.rows import COMPLETED, FIGHTING, GONE, LIFTED, LOADED, SEEN
from comsat.game.rules import (
    AMMUNITION,
    CANONICAL,
    COCOON,
    LURKER_EGG,
    UNITS,
    VALUE,
    UnitType,
    by_type,
    is_morphed_building,
    type_id,
    type_ids,
)
from comsat.review.tracks import Tracks, places_of
from comsat.storage import Array

_MINE, _BUNKER, _REAVER, _CARRIER = type_ids("Vulture_Spider_Mine Bunker Reaver Carrier")
# These have no weapon of their own: what fires for them, how much of that one's rate, and how far.
_FIRES_THROUGH = {_BUNKER: ("Marine", 3, 192), _REAVER: ("Scarab", 1 / 60, 256), _CARRIER: ("Interceptor", 8 / 37, 384)}
_STALE_PIXELS = 320  # a unit has a new row only once it has moved 192 pixels, or a worker 256
_FIRING_FRAMES = 24  # FIGHTING is written this often
_BATCH_FRAMES = 720
FLIES = by_type(lambda unit: "flyer" in unit.traits and not unit.building, bool)
# What dies while it morphs is lost as what it was.
_MORPHED_FROM = {
    unit.id: unit.made_by
    for unit in UNITS.values()
    if unit.made_by is not None and (is_morphed_building(unit) or unit.id in (COCOON, LURKER_EGG))
}


class Death(NamedTuple):
    frame: int
    type: int
    place: complex
    killers: dict[int, float]  # each type's share; empty if nothing is known to have been near
    attackers: dict[int, int]  # the type of each unit that may have had a part

    @property
    def value(self) -> int:
        return int(VALUE[self.type])


def _arms(unit: UnitType) -> list[tuple[float, int]]:
    """Damage for each frame and range in pixels, against the ground and against the air."""
    name, count, reach = _FIRES_THROUGH.get(unit.id, ("", 1, 0))
    firing = UNITS[type_id(name)] if name else unit
    return [
        (count * each.damage * each.factor * each.hits / each.cooldown, reach or each.max_range) if each else (0, 0)
        for each in (firing.ground_weapon, firing.air_weapon)
    ]


# Each is indexed by whether the victim flies, and then by the attacker's type.
DAMAGE, _RANGE = by_type(_arms, (float, (2, 2))).T


def deaths_of(victims: Tracks, enemies: Tracks) -> list[Death]:
    """In order of time. What was never finished does not count, since a row cannot tell its death from a cancel."""
    dead = victims.rows.compress(victims.rows["flags"] & GONE != 0)
    deaths = []
    for _, group in groupby(dead.tolist(), lambda row: row[0] // _BATCH_FRAMES):
        batch = list(group)
        first, last = batch[0][0] - _FIRING_FRAMES, batch[-1][0] + _FIRING_FRAMES
        near, own = _Suspects(enemies, first, last), victims.during(first, last)[0]
        for frame, _, _, type_, x, y, *_, flags in batch:
            lost = type_ if flags & COMPLETED else _MORPHED_FROM.get(type_)
            if lost is not None and VALUE[lost] and lost not in AMMUNITION and not _used_up(own, frame, lost):
                blame = near.blame(frame, complex(x, y), bool(FLIES[type_] or flags & LIFTED))
                deaths.append(Death(frame, int(CANONICAL[lost]), complex(x, y), *blame))
    return deaths


def _used_up(own: Array, frame: int, type_: int) -> bool:
    product = USED_UP_BY[type_]
    return product >= 0 and bool((abs(own["frame"][own["type"] == product] - frame) <= MERGE_FRAMES).any())


class _Suspects:
    """The enemy's armed units over a stretch of time."""

    def __init__(self, enemies: Tracks, first: int, last: int) -> None:
        rows, until = enemies.during(first, last)
        flags, types = rows["flags"], rows["type"]
        wanted = COMPLETED | SEEN * enemies.sighted
        # Those in a bunker are left to it, so that the answer is the same from either side's rows.
        armed = DAMAGE[:, types].any(0) & (flags & (wanted | LOADED) == wanted)
        armed &= (types != _MINE) | (flags & GONE != 0)
        self._rows, self._until = rows.compress(armed), until[armed]
        self._places, types = places_of(self._rows), self._rows["type"]
        self._reach = np.where(DAMAGE[:, types] > 0, _RANGE[:, types] + _STALE_PIXELS, -1)
        self._firing = (self._rows["flags"] & FIGHTING != 0) | np.isin(types, (_MINE, _BUNKER, _REAVER))

    def blame(self, frame: int, place: complex, flying: bool) -> tuple[dict[int, float], dict[int, int]]:
        rows, types = self._rows, self._rows["type"]
        able: Array = (rows["frame"] <= frame + _FIRING_FRAMES) & (self._until >= frame - _FIRING_FRAMES)
        able &= abs(self._places - place) <= self._reach[int(flying)]
        # A unit that came into sight as it struck may not have the flag yet.
        chosen = np.flatnonzero(able & self._firing if (able & self._firing).any() else able)
        attackers = dict(zip(rows["unit"][chosen].tolist(), types[chosen].tolist(), strict=True))
        damage: Counter[int] = Counter()
        for type_ in attackers.values():
            damage[int(CANONICAL[type_])] += DAMAGE[int(flying), type_]
        shares = {type_: float(dealt / damage.total()) for type_, dealt in damage.items()}
        return shares, {unit: int(CANONICAL[type_]) for unit, type_ in attackers.items()}
