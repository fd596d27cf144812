"""What a dump's lines say: its header, and its events in order of time."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from comsat.errors import ComsatError
from comsat.game.clock import MAX_FRAMES
from comsat.game.header import KnownRace
from comsat.game.rows import CANCELLED, FINISHED, STARTED
from comsat.game.rules import RACES, RESEARCH, UNITS
from comsat.replays.text import plain_name

MAX_DUMP_BYTES = 16 << 20
MAX_PLAYERS = 12
CREATED, MORPHED, DESTROYED, CHANGED_HANDS = range(4)
UNKNOWN_TYPE = -1

_MAX_PIXEL = 8192
_START = re.compile(rb"(\xef\xbb\xbf)?\s*\[Replay Start\]")
_PLAYER = re.compile(rb"(\d{1,2}), (.{0,256}), (\w+), -?\d+")
_EVENT = re.compile(rb"(\d{1,9}),(-1|\d{1,2}),(\w+)(?:,|$)")
_UNIT = re.compile(rb"(\d{1,9}),([^,]*),\((-?\d{1,9}),(-?\d{1,9})\)")
_UNIT_ID = re.compile(rb"\d{1,9}\b")
_ECONOMY = re.compile(rb",".join([rb"(-?\d{1,9})"] * 4 + [rb"(-?\d{1,4})"] * 2) + rb"\b")
_RESEARCH = re.compile(rb"([^,]+)(?:,(\d))?")

_RACES: dict[bytes, KnownRace] = {race.encode(): race for race in RACES}
_UNIT_KINDS = {b"Created": CREATED, b"Morph": MORPHED, b"Destroyed": DESTROYED}
_RESEARCH_KINDS = {
    verb + noun: (kind, state)
    for verb, state in ((b"Start", STARTED), (b"Finish", FINISHED), (b"Cancel", CANCELLED))
    for kind, noun in enumerate((b"Research", b"Upgrade"))
}


def _plain(name: bytes) -> bytes:
    """Versions of BWAPI differ in punctuation: "U-238 Shells", "U_238_Shells", "Zerg Queen's Nest"."""
    return name.translate(None, b" _-'").lower()


_TYPES = {_plain(unit.name.encode()): unit.id for unit in UNITS.values()}
_RESEARCH_IDS = {(item.kind, _plain(item.name.encode())): item.id for item in RESEARCH.values()}
_RESEARCH_IDS[1, b"protossplating"] = _RESEARCH_IDS[1, b"protossairarmor"]
_RESEARCH_IDS[1, b"protossarmor"] = _RESEARCH_IDS[1, b"protossgroundarmor"]


class UnitEvent(NamedTuple):
    frame: int
    player: int  # -1 is neutral
    kind: int
    unit: int
    type: int = UNKNOWN_TYPE
    x: int = 0
    y: int = 0


@dataclass
class DumpText:
    """Players go by the dump's own ids. `economy` and `research` hold the fields of those tables' rows."""

    map: str = ""
    last_frame: int = 0
    players: dict[int, tuple[str, KnownRace]] = field(default_factory=dict)
    left: dict[int, int] = field(default_factory=dict)
    units: list[UnitEvent] = field(default_factory=list)
    economy: list[tuple[int, ...]] = field(default_factory=list)
    research: list[tuple[int, ...]] = field(default_factory=list)


def is_dump(content: bytes) -> bool:
    return _START.match(content) is not None


def read_lines(content: bytes) -> DumpText:
    if len(content) > MAX_DUMP_BYTES:
        raise ComsatError(f"the dump is over the limit of {MAX_DUMP_BYTES >> 20} MiB")
    if b"[EndGame]" not in content:
        raise ComsatError("the dump is cut short: it has no [EndGame] line")
    # Old Macs end a line with a bare carriage return. A map's name may hold one too, as a colour code.
    stream = io.BytesIO(content if b"\n" in content else content.replace(b"\r", b"\n"))
    lines = ((number, line) for number, raw in enumerate(stream, 1) if (line := raw.strip()))
    text = DumpText()
    _read_header(text, lines)
    for number, line in lines:
        if line == b"[EndGame]":
            break
        if not _read_event(text, line):
            raise ComsatError(f"line {number} of the dump is damaged: {plain_name(line[:60])!r}")
    else:
        raise ComsatError("the dump is damaged: it does not close with an [EndGame] line")
    if extra := next(lines, None):
        raise ComsatError(f"line {extra[0]} comes after [EndGame]: a dump holds one game")
    for events in text.units, text.economy, text.research:
        events.sort(key=lambda event: event[0])
    return text


def _read_header(text: DumpText, lines: Iterator[tuple[int, bytes]]) -> None:
    for _, line in lines:
        if line.startswith(b"Begin replay data"):
            break
        if line.startswith(b"MapName:"):
            text.map = plain_name(line.removeprefix(b"MapName:")[:256])
        elif player := _PLAYER.fullmatch(line):
            text.players[int(player[1])] = plain_name(player[2]), _RACES.get(player[3], "Unknown")
    else:
        raise ComsatError("the dump is damaged: it has no 'Begin replay data:' line")
    if not 1 <= len(text.players) <= MAX_PLAYERS:
        raise ComsatError(f"the dump's header lists {len(text.players)} players, but a game has 1 to {MAX_PLAYERS}")


def _pixel(number: bytes) -> int:
    """BWAPI gives an unknown place as one far off the map."""
    return min(max(int(number), 0), _MAX_PIXEL)


def _read_event(text: DumpText, line: bytes) -> bool:
    """Whether the line was sound. Kinds of event that are of no use here are passed over."""
    event = _EVENT.match(line)
    if not event:
        return False
    frame, player, kind, rest = int(event[1]), int(event[2]), event[3], event.end()
    if frame > MAX_FRAMES:
        raise ComsatError(f"the dump claims frame {frame:,}, over the limit of {MAX_FRAMES:,}")
    text.last_frame = max(text.last_frame, frame)
    fields: re.Match[bytes] | None = event
    if kind == b"R":
        if fields := _ECONOMY.match(line, rest):
            text.economy.append((frame, player, *map(int, fields.groups())))
    elif kind in _UNIT_KINDS:
        if fields := _UNIT.match(line, rest):
            unit, type_ = int(fields[1]), _TYPES.get(_plain(fields[2]), UNKNOWN_TYPE)
            x, y = _pixel(fields[3]), _pixel(fields[4])
            text.units.append(UnitEvent(frame, player, _UNIT_KINDS[kind], unit, type_, x, y))
    elif kind == b"ChangedOwnership":
        if fields := _UNIT_ID.match(line, rest):
            text.units.append(UnitEvent(frame, player, CHANGED_HANDS, int(fields[0])))
    elif kind in _RESEARCH_KINDS:
        sort, state = _RESEARCH_KINDS[kind]
        if (fields := _RESEARCH.match(line, rest)) and (key := (sort, _plain(fields[1]))) in _RESEARCH_IDS:
            text.research.append((frame, player, sort, _RESEARCH_IDS[key], int(fields[2] or 1), state))
    elif kind == b"PlayerLeftGame":
        text.left.setdefault(player, frame)
    return fields is not None
