"""A game in a few hundred bytes: enough to know it again in a file of another kind."""

import hashlib
import struct
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from comsat.game.builds import Step
from comsat.game.clock import MAX_FRAMES, OPENING_FRAMES
from comsat.game.header import KnownRace, Point
from comsat.game.outcome import Outcome
from comsat.game.rules import IS_BUILDING
from comsat.game.summary import GameSummary, PlayerSummary

# Who made an account of a game. "full" is a recording of both sides and "own" of one. "live" is one of those that
# has its id, or an entry that a bot made in its history.
Maker = Literal["full", "rgd", "rep", "own", "live"]

STEP = struct.Struct("<HBBB")  # the frame, the type and the tile
NO_TILE = 255
_MOST_BUILDINGS, _MOST_UNITS = 32, 24
_UNSAVED_FRAMES = 1920  # that a bot may have played on for, after its recording was last written


class Seat(Struct):
    name: str
    race: KnownRace
    start: Point | None = None
    buildings: bytes | None = None  # the first few STEPs, or None if the account does not tell
    units: bytes = b""


class Mark(Struct):
    maker: Maker
    identity: str  # equal for two copies of one account, and for a saved game and its entry in a history
    seats: list[Seat]
    frames: int  # until the first player left
    map: str
    outcome: Outcome
    day: int | None = None
    unsaved: int = 0  # the game may have gone on for this many frames more
    killed: bool = False  # the bot that made it never came to the end
    lost_if_saver: tuple[int, ...] = ()
    time: float = 0  # a timestamp, if it was played live
    is_remembered: bool = False  # it is an entry in a history, and no file

    @property
    def view(self) -> int | None:
        """The seat of whoever made a one-sided account."""
        known = [at for at, seat in enumerate(self.seats) if seat.buildings is not None]
        return known[0] if len(known) == 1 else None


def mark_of(game: GameSummary) -> Mark:
    maker: Maker = "full" if game.kind == "recording" else game.kind
    if any(player.build is None for player in game.players):
        maker = "live" if game.identity else "own"
    content = game.identity or repr((game.frames, game.date, game.map, game.outcome, [*map(_all_of, game.players)]))
    identity = f"{maker}-{hashlib.sha256(content.encode(errors='replace')).hexdigest()[:24]}"
    may_be_cut = maker in ("own", "live") and game.outcome.winner is None
    return Mark(
        maker,
        game.identity if game.identity and game.kind == "recording" else identity,
        [seat_of(player.name, player.race, player.start, player.build) for player in game.players],
        game.frames if game.ended is None else game.ended,
        game.map,
        game.outcome,
        game.date.toordinal() if game.date else None,
        _UNSAVED_FRAMES * may_be_cut if game.whole else MAX_FRAMES,
        game.killed,
        game.lost_if_saver,
        game.began.timestamp() if game.began else 0,
    )


def seat_of(name: str, race: KnownRace, start: Point | None, build: Iterable[Step] | None) -> Seat:
    if build is None:
        return Seat(name, race, start)
    opening = [step for step in build if step.frame < OPENING_FRAMES]
    buildings = [step for step in opening if IS_BUILDING[step.type]][:_MOST_BUILDINGS]
    units = [Step(step.frame, step.type) for step in opening if not IS_BUILDING[step.type]]
    return Seat(name, race, start, _packed(buildings), _packed(list(dict.fromkeys(units))[:_MOST_UNITS]))


def _packed(steps: list[Step]) -> bytes:
    return b"".join(
        STEP.pack(max(frame, 0), type_, *(min(at // 32, NO_TILE) if at >= 0 else NO_TILE for at in place))
        for frame, type_, *place in steps
    )


def _all_of(player: PlayerSummary) -> tuple[object, ...]:
    return player.name, player.race, player.start, [tuple(step) for step in player.build or ()]
