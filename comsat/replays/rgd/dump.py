"""A dump as a game: its players, their rows and build orders, and the winner."""

import hashlib
from dataclasses import dataclass, field

import numpy as np

from comsat.game.builds import build_order, research_order
from comsat.game.header import GameMap, Header, Player, Point, Terrain
from comsat.game.outcome import Outcome, first_to_go, outcome_of
from comsat.game.recording import Recording
from comsat.game.rows import COMPLETED, ECONOMY_ROW, RESEARCH_ROW, Rows, no_rows, of_player
from comsat.game.rules import DEPOTS, IS_BUILDING
from comsat.game.summary import GameSummary, PlayerSummary
from comsat.game.unfit import unfitness
from comsat.replays.rgd.desync import frames_in_step
from comsat.replays.rgd.lines import DumpText, read_lines
from comsat.replays.rgd.lives import Lives
from comsat.storage import Array

_ANY_MAP = GameMap("", 256, 256, ())  # a dump does not give the size
_NO_TERRAIN = Terrain(*np.zeros((4, 0), np.uint8))
_PLAYERS_BUILDINGS = 2  # an observer in a melee slot has a base, and may idly put up one more
_IDENTITY_FRAMES = 2400
_NOBODY = 255


@dataclass(frozen=True)
class Dump(GameSummary):
    """A game with the state that a dump tells, under the indexes of `players`.

    A unit has a row where it is started, finished, morphs or is gone, with no health or queue. Economy comes on every
    25th frame. There are no sightings and no vision. Like a recording, a 1v1 ends before a leaver's units turn neutral.
    Learn from the state only up to `in_step_frames`, which is `frames` unless the replay visibly fell out of step.
    """

    rows: Rows = field(kw_only=True)
    in_step_frames: int = field(kw_only=True)


def parse_dump(content: bytes) -> Dump:
    text = read_lines(content)
    lives = Lives(text)
    units = lives.rows()
    ids = _players(text, units)
    left = [text.left.get(id_) for id_ in ids]
    # Leaving takes a player's buildings too, which is no defeat.
    defeated = [
        None if id_ in text.left and text.left[id_] <= lives.defeated.get(id_, 0) else lives.defeated.get(id_)
        for id_ in ids
    ]
    frames = text.last_frame
    if len(ids) == 2:
        frames = min([frames, *(max(frame - 1, 0) for frame in [*left, *defeated] if frame is not None)])
    economy = np.array([row for row in text.economy if row[1] in ids], ECONOMY_ROW)
    research = np.array([row for row in text.research if row[1] in ids], RESEARCH_ROW)
    rows = no_rows(_ANY_MAP)._replace(
        units=_of_players(units, ids, frames),
        economy=_of_players(economy, ids, frames),
        research=_of_players(research, ids, frames),
    )

    seats = [
        Player(*text.players[id_], start=_start(of_player(rows.units, at)), left=left[at], defeated=defeated[at])
        for at, id_ in enumerate(ids)
    ]
    # The rules for build orders and for the winner are those of a recording, and need no terrain.
    game = Recording(Header(frames=frames, map=_ANY_MAP, players=(seats[0], seats[-1])), _NO_TERRAIN, rows)
    players = tuple(
        PlayerSummary(seat.name, seat.race, seat.start, build_order(game, at), research_order(game, at))
        for at, seat in enumerate(seats)
    )
    outcome = outcome_of(game) if len(ids) == 2 else Outcome()
    in_step = frames_in_step(players, rows.economy, frames)
    if in_step < frames:  # the final state is of a game that nobody played, but the leaving is real
        leaver = first_to_go(left) if len(ids) == 2 else None
        outcome = Outcome() if leaver is None else Outcome(1 - leaver, "left")
    unfit = unfitness([bool(player.build) for player in players], frames)
    return Dump(
        "rgd", frames, None, text.map, players, outcome, unfit, _identity(players), rows=rows, in_step_frames=in_step
    )


def _players(text: DumpText, units: Array) -> list[int]:
    """The ids of those who played: whoever built, and at least two where there are two."""
    begun = units[units["flags"] & COMPLETED == 0]
    things = np.bincount(begun["player"], minlength=_NOBODY)
    buildings = np.bincount(begun["player"][IS_BUILDING[begun["type"]]], minlength=_NOBODY)
    busiest = sorted(text.players, key=lambda id_: (-buildings[id_], -things[id_]))
    return sorted(busiest[:2] + [id_ for id_ in busiest[2:] if buildings[id_] >= _PLAYERS_BUILDINGS])


def _of_players(table: Array, ids: list[int], frames: int) -> Array:
    indexes = np.full(_NOBODY, _NOBODY, np.uint8)
    indexes[ids] = range(len(ids))
    kept = table[(indexes[table["player"]] != _NOBODY) & (table["frame"] <= frames)]
    kept["player"] = indexes[kept["player"]]
    return kept


def _start(units: Array) -> Point | None:
    depots = units[np.isin(units["type"], list(DEPOTS.values()))]
    return (int(depots["x"][0]), int(depots["y"][0])) if len(depots) else None


def _identity(players: tuple[PlayerSummary, ...]) -> str:
    early = [
        (player.name, player.start, [step for step in player.build or [] if step.frame < _IDENTITY_FRAMES])
        for player in players
    ]
    return hashlib.sha256(repr(early).encode()).hexdigest()[:32]
