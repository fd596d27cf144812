"""A replay's header: how long the game was, when and where it was played, and who sat in which slot."""

import datetime
import struct
from dataclasses import dataclass

from comsat.game.header import KnownRace
from comsat.replays.text import plain_name

USE_MAP_SETTINGS = 10
SHARED_CONTROL = (11, 12, 13)  # Team Melee and its kin, in which several people steer one side

_GAME = struct.Struct("<xI3xI48xH35x32s32x")
_SLOT = struct.Struct("<H2xB3xBBB25s")
_SLOTS = 12
_COMPUTER = 1, 5  # kinds of slot
_RACES: dict[int, KnownRace] = {0: "Zerg", 1: "Terran", 2: "Protoss"}
# Replays came with patch 1.08. A host's clock that says otherwise was wrong.
_FIRST_DATE = datetime.date(2001, 5, 18)


@dataclass(frozen=True)
class Slot:
    slot: int  # as the map numbers its players
    player_id: int  # as commands do
    name: str
    race: KnownRace
    team: int
    computer: bool


@dataclass(frozen=True)
class ReplayHeader:
    frames: int  # as claimed, which may be nonsense
    seed: int  # also the time of the start, by the host's clock
    game_type: int
    map: str
    slots: tuple[Slot, ...]  # those that are taken

    @property
    def date(self) -> datetime.date | None:
        date = datetime.date(1970, 1, 1) + datetime.timedelta(seconds=self.seed)
        return date if _FIRST_DATE <= date <= datetime.date.today() + datetime.timedelta(days=1) else None


def parse_header(section: bytes, encoding: str | None) -> ReplayHeader:
    frames, seed, game_type, map_name = _GAME.unpack_from(section)
    table = section[_GAME.size : _GAME.size + _SLOTS * _SLOT.size]
    slots = tuple(
        Slot(slot, player_id, plain_name(name, encoding), _RACES.get(race, "Unknown"), team, kind in _COMPUTER)
        for slot, player_id, kind, race, team, name in _SLOT.iter_unpack(table)
        if name[0]
    )
    return ReplayHeader(frames, seed, game_type, plain_name(map_name, encoding), slots)
