"""The simulator's loop and its script.

Time moves in steps, and a unit thinks only when its last shot or stride is over. Moves, deaths, healing and
friendly fire take effect at the end of a step, so neither side gains by going first.
"""

import math
from typing import Any

import numba
import numpy as np

from comsat.combat.damage import attack, splash
from comsat.combat.geometry import squared_gap, walk
from comsat.combat.profiles import ABSENT, MEDIC, MINE, OBSTACLE, RADIAL_SPLASH
from comsat.kernels import kernel
from comsat.storage import Array

STEP = 4
STRIDE_FRAMES = 16
MAX_LOOKS = 100_000_000  # of one unit at another. Play stops here, so that absurd input costs a bounded time
MINE_TRIGGER = 96
HEAL_RANGE = 30
HEAL_PER_FRAME = 200 / 256
# The rows of `lists`: each side's units, then each side's unarmed buildings, then all buildings on the ground.
_BUILDINGS, _WALLS, LISTS = 2, 4, 5

_FLOATS = "x y half_width half_height hp shields threat next_x next_y armor shield_armor ready entry fell wounds"
_BYTES = "side type lifted flies size role building hovers standing"
FIGHTER = np.dtype(
    [(name, "f4") for name in _FLOATS.split()]
    + [("index", "i4"), ("aim", "i4")]
    + [(name, "u1") for name in _BYTES.split()],
    align=True,
)


@numba.njit(error_model="numpy")
def _equip(unit: Any, index: int, profile: Any) -> None:
    unit.index, unit.aim, unit.role, unit.size = index, -1, profile.role, profile.size
    unit.half_width, unit.half_height, unit.hovers = profile.half_width, profile.half_height, profile.hovers
    unit.armor, unit.shield_armor, unit.building = profile.armor, profile.shield_armor, profile.building
    unit.flies = profile.flies > 0 or (unit.lifted > 0 and unit.role == OBSTACLE)
    unit.hp, unit.shields = max(unit.hp, 0), max(unit.shields, 0) if unit.hp > 0 else 0
    unit.next_x, unit.next_y, unit.ready = unit.x, unit.y, max(unit.entry, 0)
    for layer in range(2):
        unit.threat = max(unit.threat, profile.damage[layer] * profile.hits[layer] / profile.cooldown[layer])


@numba.njit(error_model="numpy")
def _choose(unit: Any, arms: Any, units: Array, enemies: Array) -> tuple[int, int]:
    """NOK-AV: the enemy in range with the most damage per frame for its health, and the nearest out of range.

    Those who have been dealt a lethal blow in this step are passed over. Either may be -1.
    """
    target, best, nearest, least = -1, -1.0, -1, np.inf
    for index in enemies:
        enemy = units[index]
        layer = enemy.flies
        if enemy.hp <= 0 or enemy.role == MINE or arms.hits[layer] == 0 or (enemy.building and arms.spell):
            continue
        gap = squared_gap(unit, enemy)
        if unit.role == MINE and (enemy.hovers or enemy.building or gap > MINE_TRIGGER**2):
            continue
        if gap > arms.range[layer] * arms.range[layer]:
            if gap < least:
                nearest, least = index, gap
        elif gap >= arms.min_range[layer] * arms.min_range[layer]:
            worth = (enemy.threat + 1e-3) / (enemy.hp + enemy.shields)
            if worth > best:
                target, best = index, worth
    return target, nearest


@numba.njit(error_model="numpy")
def _close_in(unit: Any, speed: float, goal: Any, reach: float, units: Array, walls: Array) -> float:
    """Take one stride toward having `goal` within `reach`. Returns the frames that it takes."""
    wanted = math.sqrt(squared_gap(unit, goal)) - reach + 2
    # Far from its goal a unit has little to decide, and strides further.
    length = min(wanted, max(speed * STRIDE_FRAMES, wanted / 3))
    walked = walk(unit, goal, length, units, walls)
    return walked / speed if walked > 0 else STRIDE_FRAMES


@numba.njit(error_model="numpy")
def _fight(unit: Any, arms: Any, units: Array, enemies: Array, buildings: Array, walls: Array) -> float:
    """Shoot or move. Returns the frames until the unit thinks again."""
    target, nearest = _choose(unit, arms, units, enemies)
    if target < 0 and nearest < 0:
        target, nearest = _choose(unit, arms, units, buildings)
    if target >= 0:
        layer = units[target].flies
        attack(arms, unit, units[target], units, enemies)
        unit.aim = target
        return arms.cooldown[layer]
    if nearest >= 0 and arms.speed > 0:
        return _close_in(unit, float(arms.speed), units[nearest], float(arms.range[units[nearest].flies]), units, walls)
    return STRIDE_FRAMES


@numba.njit(error_model="numpy")
def _nurse(medic: Any, speed: float, units: Array, friends: Array, walls: Array) -> float:
    """Heal the nearest wounded soldier whom no other medic has taken in this step, or walk to them."""
    patient, least = -1, np.inf
    for index in friends:
        if units[index].wounds > 0 and index != medic.index and squared_gap(medic, units[index]) < least:
            patient, least = index, squared_gap(medic, units[index])
    if patient < 0:
        return STRIDE_FRAMES
    if least > HEAL_RANGE**2:
        return _close_in(medic, speed, units[patient], float(HEAL_RANGE), units, walls)
    medic.aim, units[patient].wounds = patient, 0
    return STRIDE_FRAMES


@numba.njit(error_model="numpy")
def _follow_through(unit: Any, table: Array, units: Array, friends: Array) -> None:
    """What a unit's deed does to its own side."""
    arms, other = table[unit.side, unit.type], units[unit.aim]
    if unit.role == MEDIC:
        if other.hp > 0:
            other.hp = min(other.hp + HEAL_PER_FRAME * STRIDE_FRAMES, table[other.side, other.type].hp)
    else:
        if arms.spread[other.flies] == RADIAL_SPLASH:
            splash(arms, other, units, friends)
        if arms.suicide[other.flies]:
            unit.hp = 0
    unit.aim = -1


@numba.njit
def _enter(unit: Any, lists: Array, counts: Array) -> None:
    if unit.role == ABSENT or unit.hp <= 0:
        return
    unit.standing = 1
    row = unit.side + (_BUILDINGS if unit.role == OBSTACLE else 0)
    lists[row, counts[row]] = unit.index
    counts[row] += 1
    if unit.building and not unit.flies:
        lists[_WALLS, counts[_WALLS]] = unit.index
        counts[_WALLS] += 1
    if unit.threat == 0 and unit.role != MEDIC:
        unit.ready = np.inf


@numba.njit
def _end_step(units: Array, table: Array, lists: Array, counts: Array, now: int) -> bool:
    """Let the step's deeds take effect, and clear away the dead. Whether both sides are still there."""
    for side in range(2):
        friends = lists[side, : counts[side]]
        for index in friends:
            if units[index].aim >= 0:
                _follow_through(units[index], table, units, friends)
    for row in range(_WALLS):
        kept = 0
        for at in range(counts[row]):
            unit = units[lists[row, at]]
            if unit.hp > 0:
                profile = table[unit.side, unit.type]
                unit.x, unit.y, unit.wounds = unit.next_x, unit.next_y, (profile.hp - unit.hp) * profile.healable
                lists[row, kept] = unit.index
                kept += 1
            else:
                unit.hp, unit.shields, unit.standing, unit.fell = 0, 0, 0, now
        counts[row] = kept
    return counts[0] + counts[_BUILDINGS] > 0 and counts[1] + counts[_BUILDINGS + 1] > 0


@kernel
def play_out(units: Array, table: Array, arrivals: Array, frames: int, lists: Array, counts: Array) -> None:
    """Play `units`, which are `FIGHTER`s, in place. `arrivals` orders them by entry.

    `lists` and `counts` are int32 zeros of shape (LISTS, units) and (LISTS,).
    """
    for index in range(len(units)):
        _equip(units[index], index, table[units[index].side, units[index].type])
    now = arrived = looks = 0
    while now < frames and looks < MAX_LOOKS:
        while arrived < len(units) and units[arrivals[arrived]].entry <= now:
            _enter(units[arrivals[arrived]], lists, counts)
            arrived += 1
        walls = lists[_WALLS, : counts[_WALLS]]
        for side in range(2):
            friends, enemies = lists[side, : counts[side]], lists[1 - side, : counts[1 - side]]
            buildings = lists[_BUILDINGS + 1 - side, : counts[_BUILDINGS + 1 - side]]
            for index in friends:
                unit = units[index]
                if unit.ready < now + STEP:
                    arms = table[side, unit.type]
                    looks += arrived
                    if unit.role == MEDIC:
                        busy = _nurse(unit, float(arms.speed), units, friends, walls)
                    else:
                        busy = _fight(unit, arms, units, enemies, buildings, walls)
                    unit.ready = max(unit.ready, now) + busy
        now += STEP
        if not _end_step(units, table, lists, counts, now) and arrived == len(units):
            break
    for index in range(len(units)):
        if units[index].hp > 0:
            units[index].fell = now
