"""What a player lost, and what killed each.

A recording does not name a killer. So a death is shared among the enemies that were firing then, could hit the
victim and stood within range of it, by the damage that each deals.
"""

from collections import defaultdict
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
_VALUES: list[int] = VALUE.astype(int).tolist()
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
        return _VALUES[self.type]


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
_ARMED = DAMAGE.any(0)
_REACH = np.where(DAMAGE > 0, _RANGE + _STALE_PIXELS, -1)
_FIRES_UNFLAGGED = by_type(lambda unit: unit.id in (_MINE, _BUNKER, _REAVER), bool)


def deaths_of(victims: Tracks, enemies: Tracks) -> list[Death]:
    """In order of time. What was never finished does not count, since a row cannot tell its death from a cancel."""
    dead = victims.rows.compress(victims.rows["flags"] & GONE != 0)
    deaths = []
    for batch in np.split(dead, np.flatnonzero(np.diff(dead["frame"] // _BATCH_FRAMES)) + 1) if len(dead) else ():
        flying = (FLIES[batch["type"]] | (batch["flags"] & LIFTED != 0)).astype(int)
        suspects = _suspects(batch, flying, enemies)
        for (frame, _, _, type_, x, y, *_, flags), flies, attackers in zip(
            batch.tolist(), flying.tolist(), suspects, strict=True
        ):
            lost = type_ if flags & COMPLETED else _MORPHED_FROM.get(type_)
            if lost is not None and VALUE[lost] and lost not in AMMUNITION and not _used_up(victims, frame, lost):
                deaths.append(Death(frame, int(CANONICAL[lost]), complex(x, y), *_blame(attackers, flies)))
    return deaths


def _used_up(own: Tracks, frame: int, type_: int) -> bool:
    if (product := USED_UP_BY[type_]) < 0:
        return False
    first, last = np.searchsorted(own.rows["frame"], [frame - MERGE_FRAMES, frame + MERGE_FRAMES + 1])
    return bool((own.rows["type"][first:last] == product).any())


def _suspects(dead: Array, flying: Array, enemies: Tracks) -> list[dict[int, int]]:
    """For each of some deaths that are close in time, the type of each enemy unit that may have had a part."""
    frames = dead["frame"][:, None]
    rows, until = enemies.during(frames.item(0) - _FIRING_FRAMES, frames.item(-1) + _FIRING_FRAMES)
    flags, wanted = rows["flags"], COMPLETED | SEEN * enemies.sighted
    # Those in a bunker are left to it, so that the answer is the same from either side's rows.
    armed = _ARMED[rows["type"]] & (flags & (wanted | LOADED) == wanted)
    armed &= (rows["type"] != _MINE) | (flags & GONE != 0)
    rows, until = rows.compress(armed), until[armed]

    then = (rows["frame"] <= frames + _FIRING_FRAMES) & (until >= frames - _FIRING_FRAMES)
    death, suspect = then.nonzero()
    distances = abs(places_of(rows)[suspect] - places_of(dead)[death])
    near = distances <= _REACH[flying[death], rows["type"][suspect]]
    death, rows = death[near], rows.take(suspect[near])
    firing = (rows["flags"] & FIGHTING != 0) | _FIRES_UNFLAGGED[rows["type"]]
    # A unit that came into sight as it struck may not have the flag yet.
    chosen = firing | (np.bincount(death, firing, len(dead)) == 0)[death]

    found: list[dict[int, int]] = [{} for _ in range(len(dead))]
    for at, unit, type_ in zip(*(each[chosen].tolist() for each in (death, rows["unit"], rows["type"])), strict=True):
        found[at][unit] = type_
    return found


def _blame(attackers: dict[int, int], flying: int) -> tuple[dict[int, float], dict[int, int]]:
    damage: dict[int, float] = defaultdict(float)
    for type_ in attackers.values():
        damage[CANONICAL.item(type_)] += DAMAGE.item(flying, type_)
    total = sum(damage.values())
    shares = {type_: dealt / total for type_, dealt in damage.items()}
    return shares, {unit: CANONICAL.item(type_) for unit, type_ in attackers.items()}
