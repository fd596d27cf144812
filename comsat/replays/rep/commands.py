"""The players' commands, each with the units that were selected when it was given."""

from typing import NamedTuple

import numpy as np

from comsat.errors import ComsatError
from comsat.kernels import kernel
from comsat.storage import Array

MAX_COMMANDS = 2_000_000
MAX_SELECTED = 12
TAGS = 1 << 16  # a unit's tag is its place in the engine's table, and a count of that place's reuse

# The ids of the commands that are kept.
BUILD, RIGHT_CLICK, ORDER, CANCEL_BUILD, CANCEL_MORPH, STOP, RETURN_CARGO = 0x0C, 0x14, 0x15, 0x18, 0x19, 0x1A, 0x1E
TRAIN, CANCEL_TRAIN, MORPH, MERGE_ARCHON, HOLD, LIFT_OFF = 0x1F, 0x20, 0x23, 0x2A, 0x2B, 0x2F
TECH, CANCEL_TECH, UPGRADE, CANCEL_UPGRADE, CANCEL_ADDON, MORPH_BUILDING = range(0x30, 0x36)
LEAVE, MERGE_DARK_ARCHON, CHAT = 0x57, 0x5A, 0x5C
LAND = 71  # the order that makes a build command a landing

COMMAND = np.dtype(
    [
        ("frame", "<i4"),
        ("player", "u1"),
        ("kind", "u1"),
        ("order", "u1"),  # of BUILD and ORDER
        ("queued", "u1"),
        ("what", "<u2"),  # a unit type, tech or upgrade; the tag of a target; a place in a queue; a reason to leave
        ("x", "<u2"),  # the top left tile for BUILD, else pixels
        ("y", "<u2"),
        ("selected", "<u2"),
        ("tags", "<u2", MAX_SELECTED),
    ]
)

_SAVE, _LOAD, _SELECT, _SELECT_MORE, _DESELECT, _HOTKEY = 0x06, 0x07, 0x09, 0x0A, 0x0B, 0x13
# Patch 1.21 added twins of these with two more bytes after each tag.
_WIDE_RIGHT_CLICK, _WIDE_ORDER, _WIDE_SELECT, _WIDE_DESELECT = 0x60, 0x61, 0x63, 0x65
_ASSIGN, _RECALL, _ADD = range(3)
_GROUPS = 18  # ten of the player's, and eight in which the game remembers recent selections
_IDS_BY_SIZE = {
    0: "05 08 10 11 18 19 1b 1c 1d 27 2a 2e 31 33 34 36 38 39 3c 54 5a 5b",
    1: "09 0a 0b 0f 1a 1e 21 22 25 26 28 2b 2c 2d 30 32 3a 3b 3d 42 43 55 57 63 64 65",
    2: "0d 13 1f 20 23 29 35 41 44 45",
    4: "06 07 0e 12 2f 58 62",
    5: "3e",
    6: "37",
    7: "0c 3f",
    9: "14 56",
    10: "15",
    11: "60",
    12: "48 61",
    17: "40",
    81: "5c",
}
_SIZE = np.full(256, -1)  # the bytes after the id, before any list of tags or file name
for _size, _ids in _IDS_BY_SIZE.items():
    _SIZE[list(bytes.fromhex(_ids))] = _size
_KEPT = np.zeros(256, bool)
_KEPT[[BUILD, RIGHT_CLICK, ORDER, CANCEL_BUILD, CANCEL_MORPH, STOP, RETURN_CARGO, TRAIN, CANCEL_TRAIN, MORPH]] = True
_KEPT[[MERGE_ARCHON, HOLD, LIFT_OFF, *range(TECH, MORPH_BUILDING + 1), LEAVE, MERGE_DARK_ARCHON, CHAT]] = True
_KEPT[[_WIDE_RIGHT_CLICK, _WIDE_ORDER]] = True


class Commands(NamedTuple):
    rows: Array  # of COMMAND, in order of time
    actions: Array  # how many commands of any kind each player id gave
    last_action: Array  # the frame of each player id's last command
    lost_blocks: int  # commands carry no length, so an unknown one loses the rest of its block


def parse_commands(section: bytes, frames: int) -> Commands:
    rows = np.zeros(min(len(section) // 2, MAX_COMMANDS + 1), COMMAND)
    actions, last_action = np.zeros((2, 256), np.int64)
    count, lost_blocks = _decode(np.frombuffer(section, np.uint8), frames, rows, actions, last_action)
    if count > MAX_COMMANDS:
        raise ComsatError(f"the replay has more than the limit of {MAX_COMMANDS:,} commands")
    return Commands(rows[:count], actions, last_action, lost_blocks)


@kernel
def _decode(data: Array, frames: int, rows: Array, actions: Array, last_action: Array) -> tuple[int, int]:
    # For each player, the hotkey groups and then the selection. Each is a count followed by tags.
    groups = np.zeros((256, _GROUPS + 1, MAX_SELECTED + 1), np.uint16)
    count = lost_blocks = end = latest = 0
    while end + 5 <= len(data):
        frame = _short(data, end) + (_short(data, end + 2) << 16)
        at = end + 5
        end = min(at + data[at - 1], len(data))
        if frame > frames:
            lost_blocks += 1
            continue
        latest = max(latest, frame)
        while at < end:
            size = _size_at(data, at, end)
            if size < 0:
                lost_blocks += 1
                break
            player, kind = data[at], data[at + 1]
            if kind != CHAT:  # which bears the id of whoever saved the replay, not of the sender
                actions[player] += 1
                last_action[player] = latest
            if _KEPT[kind]:
                if count == len(rows):
                    return count, lost_blocks
                _fill(rows, count, data, at, groups[player, _GROUPS])
                rows[count]["frame"] = latest
                count += 1
            elif kind == _HOTKEY:
                _use_hotkey(groups[player], data[at + 2], data[at + 3])
            elif _SELECT <= kind <= _DESELECT:
                _select(groups[player, _GROUPS], kind, data, at + 2, 2)
            elif _WIDE_SELECT <= kind <= _WIDE_DESELECT:
                _select(groups[player, _GROUPS], kind - _WIDE_SELECT + _SELECT, data, at + 2, 4)
            at += size
    return count, lost_blocks


@kernel
def _short(data: Array, at: int) -> int:
    return int(np.int64(data[at]) | np.int64(data[at + 1]) << 8)


@kernel
def _size_at(data: Array, at: int, end: int) -> int:
    """The bytes of the command at `at`, or -1 if it is unknown or overruns its block."""
    if at + 2 > end:
        return -1
    kind = data[at + 1]
    size = 2 + _SIZE[kind]
    if size < 2 or at + size > end:
        return -1
    if _SELECT <= kind <= _DESELECT:
        size += 2 * data[at + 2]
    elif _WIDE_SELECT <= kind <= _WIDE_DESELECT:
        size += 4 * data[at + 2]
    elif _SAVE <= kind <= _LOAD:
        while at + size < end and data[at + size]:
            size += 1
        size += 1
    return size if at + size <= end else -1


@kernel
def _fill(rows: Array, index: int, data: Array, at: int, selection: Array) -> None:
    row, kind = rows[index], data[at + 1]
    row["player"], row["kind"], row["selected"] = data[at], kind, selection[0]
    for place in range(selection[0]):
        row["tags"][place] = selection[place + 1]
    at += 2
    size = _SIZE[kind]
    if kind == BUILD:
        row["order"], row["what"] = data[at], _short(data, at + 5)
        row["x"], row["y"] = _short(data, at + 1), _short(data, at + 3)
    elif kind in (RIGHT_CLICK, _WIDE_RIGHT_CLICK, ORDER, _WIDE_ORDER):
        row["x"], row["y"], row["what"] = _short(data, at), _short(data, at + 2), _short(data, at + 4)
        row["kind"], row["queued"] = RIGHT_CLICK, data[at + size - 1]
        if kind in (ORDER, _WIDE_ORDER):
            row["kind"], row["order"] = ORDER, data[at + size - 2]
    elif kind in (STOP, HOLD, RETURN_CARGO):
        row["queued"] = data[at]
    elif size == 1:
        row["what"] = data[at]
    elif size == 2:
        row["what"] = _short(data, at)


@kernel
def _select(selection: Array, kind: int, data: Array, at: int, stride: int) -> None:
    if kind == _SELECT:
        selection[0] = 0
    for place in range(data[at]):
        _set_member(selection, _short(data, at + 1 + stride * place), kind != _DESELECT)


@kernel
def _use_hotkey(groups: Array, action: int, number: int) -> None:
    if number >= _GROUPS or action > _ADD or (action == _RECALL and groups[number, 0] == 0):
        return
    source, target = (number, _GROUPS) if action == _RECALL else (_GROUPS, number)
    if action == _ADD:
        for place in range(groups[source, 0]):
            _set_member(groups[target], int(np.int64(groups[source, place + 1])), action == _ADD)
    else:
        for place in range(MAX_SELECTED + 1):
            groups[target, place] = groups[source, place]


@kernel
def _set_member(group: Array, tag: int, member: bool) -> None:
    for place in range(1, group[0] + 1):
        if group[place] == tag:
            if not member:
                group[place] = group[group[0]]
                group[0] -= 1
            return
    if member and group[0] < MAX_SELECTED:
        group[0] += 1
        group[group[0]] = tag
