"""The compiled half of the battle finder: every unit's state, and which open fight it is in.

Rows are looked at every `TICK` frames. A *blow* is a row in which a unit is FIGHTING or has lost health, with an
enemy within `REACH`. It ties all within `REACH` into one fight, so fights are the connected groups of those ties,
whatever the order of the rows of one frame.
"""

from typing import Any

import numba
import numpy as np

from comsat.combat.profiles import ABSENT, ROLE
from comsat.combat.simulator import COMBATANT
from comsat.game.rows import COMPLETED, FIGHTING, GONE, HALLUCINATION, LIFTED, LOADED
from comsat.game.rules import CANONICAL, TYPE_IDS, VALUE, type_id
from comsat.kernels import kernel
from comsat.storage import Array

TICK = 24
REACH = 416
QUIET_FRAMES = 240
LONGEST_BATTLE = 2880  # a siege is cut into battles of two minutes
CAPACITY = 4096  # the engine holds 3,400 units; any beyond this are ignored
NEVER = 1 << 40

MEMBER = np.dtype([*COMBATANT.descr, ("end_hp", "<i2"), ("end_shields", "<i2")])
TRACK = np.dtype(
    [(name, "i4") for name in ("x", "y", "fight", "unit", "hp", "shields", "hp_before", "shields_before")]
    + [(name, "u1") for name in ("used", "placed", "gone", "dead", "touched", "struck", "changed")]
    + [(name, "u1") for name in ("player", "type", "lifted")],
    align=True,
)
FIGHT = np.dtype([(name, "i8") for name in ("open", "start", "end", "x", "y", "blows", "deaths", "standing")])
PROGRESS = np.dtype([(name, "i8") for name in ("row", "tick", "due", "tracks", "fights")])

_REAVER = type_id("Reaver")
# A unit that is used up in making one of these is gone, but not lost.
_PRODUCT = np.full(TYPE_IDS, -1)
for _part, _whole in ("Drone", "Extractor"), ("High_Templar", "Archon"), ("Dark_Templar", "Dark_Archon"):
    _PRODUCT[type_id(_part)] = type_id(_whole)


@numba.njit(inline="always")
def _within(one: Any, other: Any, reach: int) -> bool:
    return (one.x - other.x) ** 2 + (one.y - other.y) ** 2 <= reach * reach


@numba.njit
def _slot_of(unit: int, tracks: Array, hints: Array, progress: Any) -> int:
    """Where the unit is kept, in a new track if need be; -1 if all are taken."""
    slot = hints[unit % CAPACITY]
    if tracks[slot].unit == unit and tracks[slot].used and not tracks[slot].gone:
        return slot
    free = progress.tracks
    for slot in range(progress.tracks):
        if not tracks[slot].used:
            free = min(free, slot)
        elif tracks[slot].unit == unit and not tracks[slot].gone:
            hints[unit % CAPACITY] = slot
            return slot
    if free == CAPACITY:
        return -1
    progress.tracks = max(progress.tracks, free + 1)
    hints[unit % CAPACITY] = free
    track = tracks[free]
    track.used, track.unit, track.fight = 1, unit, -1
    track.gone = track.dead = track.placed = track.hp = track.shields = track.hp_before = track.shields_before = 0
    return free


@numba.njit
def _take_row(row: Any, track: Any, member: Any) -> None:
    track.touched = 1
    if row.flags & GONE:
        track.gone = track.dead = track.struck = 1
        return
    hp, shields = max(row.hp, 1), max(row.shields, 0)
    if track.hp == 0 or CANONICAL[row.type] != CANONICAL[track.type]:
        track.changed = 1
    if track.changed or not track.placed:
        track.hp_before, track.shields_before = hp, shields
    elif hp + shields < track.hp + track.shields:
        track.struck = 1
    # Recorders disagree about a reaver's flag and a loaded unit's place, so neither is read.
    if row.flags & FIGHTING and row.type != _REAVER:
        track.struck = 1
    track.placed = row.flags & (COMPLETED | LOADED | HALLUCINATION) == COMPLETED and ROLE[row.type] != ABSENT
    if not row.flags & LOADED:
        track.x, track.y = row.x, row.y
    track.player, track.type, track.lifted = row.player & 1, row.type, row.flags & LIFTED != 0
    track.hp, track.shields = hp, shields
    if track.fight >= 0 and CANONICAL[row.type] == CANONICAL[member.type]:
        member.end_hp, member.end_shields = hp, shields


@numba.njit
def _was_used_up(track: Any, tracks: Array) -> bool:
    for slot in range(len(tracks)):
        other = tracks[slot]
        made = other.changed and other.type == _PRODUCT[track.type] and other.player == track.player
        if made and _within(track, other, REACH):
            return True
    return False


@numba.njit
def _open_fight(fights: Array, progress: Any) -> int:
    index = 0
    while fights[index].open:  # each open fight has two members or more, so a free one is found
        index += 1
    progress.fights = max(progress.fights, index + 1)
    fight = fights[index]
    fight.open, fight.start = 1, progress.tick - TICK
    fight.x = fight.y = fight.blows = 0
    return index


@numba.njit
def _strike(track: Any, tracks: Array, members: Array, fights: Array, near: Array, progress: Any) -> None:
    """Tie all that is near a blow into one fight."""
    count, opposed, index = 0, False, -1
    for slot in range(len(tracks)):
        near[count] = slot
        count += _within(track, tracks[slot], REACH) & tracks[slot].placed
    for at in range(count):
        opposed |= tracks[near[at]].player != track.player
        index = max(index, tracks[near[at]].fight)
    if not opposed:
        return
    if index < 0:
        index = _open_fight(fights, progress)
    fight = fights[index]
    fight.end, fight.x, fight.y, fight.blows = progress.tick, fight.x + track.x, fight.y + track.y, fight.blows + 1
    for at in range(count):
        other, member = tracks[near[at]], members[near[at]]
        if other.fight < 0:
            other.fight = index
            member.frame, member.player, member.type = max(progress.tick - TICK, 0), other.player, other.type
            member.x, member.y, member.lifted = other.x, other.y, other.lifted
            member.hp, member.shields = other.hp_before, other.shields_before
            member.end_hp, member.end_shields = other.hp, other.shields
        elif other.fight != index:
            joined_index = other.fight
            joined = fights[joined_index]
            joined.open, fight.start = 0, min(fight.start, joined.start)
            fight.x, fight.y, fight.blows = fight.x + joined.x, fight.y + joined.y, fight.blows + joined.blows
            for slot in range(len(tracks)):
                if tracks[slot].fight == joined_index:
                    tracks[slot].fight = index


@numba.njit
def _settle(tracks: Array, members: Array, fights: Array, ended: Array, progress: Any, last: bool) -> bool:
    """Close the fights that are over, and forget the units that are gone. Whether any of them had a death."""
    for index in range(progress.fights):
        fights[index].deaths = fights[index].standing = 0
    for slot in range(len(tracks)):
        track, member = tracks[slot], members[slot]
        if track.fight >= 0 and VALUE[member.type]:
            fights[track.fight].deaths += track.dead
            fights[track.fight].standing |= (track.gone == 0) << member.player
    progress.due = NEVER
    for index in range(progress.fights):
        fight = fights[index]
        deadline = min(fight.end + QUIET_FRAMES, fight.start + LONGEST_BATTLE)
        if last or fight.standing != 0b11 or deadline <= progress.tick:
            fight.open = 0
        elif fight.open:
            progress.due = min(progress.due, deadline)
    found = False
    for slot in range(len(tracks)):
        track = tracks[slot]
        ended[slot] = -1
        if track.fight >= 0 and not fights[track.fight].open:
            if fights[track.fight].deaths:
                ended[slot], found = track.fight, True
            if track.dead:
                members[slot].end_hp = members[slot].end_shields = 0
            track.fight = -1
        if track.gone:
            track.placed, track.used = 0, track.fight >= 0
        if track.touched:
            track.hp_before, track.shields_before = track.hp, track.shields
            track.touched = track.struck = track.changed = 0
    return found


@kernel
def advance(
    rows: Array, frame: int, last: bool, tracks: Array, members: Array, fights: Array, work: Array, progresses: Array
) -> bool:
    """Take rows from `progress.row` on, until a battle ends (True) or `frame` is reached (False).

    `work` is int32 (3, CAPACITY). Its first row then holds, for each member, the fight that ended, or -1.
    With `last`, every open fight ends.
    """
    progress, ended, hints, near = progresses[0], work[0], work[1], work[2]
    while True:
        tick = progress.due
        if progress.row < len(rows):
            tick = min(tick, (rows[progress.row].frame + TICK - 1) // TICK * TICK)
        tick = max(tick, progress.tick + TICK)
        while progress.row < len(rows) and rows[progress.row].frame <= min(tick, frame):
            slot = _slot_of(rows[progress.row].unit, tracks, hints, progress)
            if slot >= 0:
                _take_row(rows[progress.row], tracks[slot], members[slot])
            progress.row, progress.due = progress.row + 1, tick
        if last and progress.due < NEVER:
            tick = progress.due
        elif tick > frame:
            return False
        progress.tick = tick
        known = tracks[: progress.tracks]
        for slot in range(len(known)):
            track = known[slot]
            if track.struck and track.dead and _PRODUCT[track.type] >= 0 and _was_used_up(track, known):
                track.dead = track.struck = 0
            if track.struck and track.placed:
                _strike(track, known, members, fights, near, progress)
        if _settle(known, members, fights, ended, progress, last):
            return True
