"""A game in outline: what every kind of file can tell, with or without the state of the game."""

import datetime
from dataclasses import dataclass
from typing import Literal

from comsat.game.builds import Step, build_order, finished_buildings, research_order
from comsat.game.header import KnownRace, Point
from comsat.game.outcome import Outcome, outcome_of
from comsat.game.pressure import visits_of
from comsat.game.recording import Recording
from comsat.game.rules import Research
from comsat.game.unfit import LEAST_FRAMES, LEFT_AT_ONCE


@dataclass(frozen=True)
class PlayerSummary:
    name: str
    race: KnownRace
    start: Point | None
    build: list[Step] | None  # None for the enemy in a one-sided recording
    research: list[tuple[int, Research]]
    visits: list[Step] | None = None  # each unit's first coming into the other's base, which only a recording tells
    finished: list[Step] | None = None  # when each building was, likewise


@dataclass(frozen=True)
class GameSummary:
    kind: Literal["recording", "rep", "rgd"]
    frames: int
    date: datetime.date | None
    map: str
    players: tuple[PlayerSummary, ...]  # in slot order, without observers
    outcome: Outcome
    unfit: str | None = None  # why nothing can be learned from it, such as "team game"
    identity: str | None = None  # equal for two saves of one game, where the file can tell
    ended: int | None = None  # when a player left, where the file goes on after that
    lost_if_saver: tuple[int, ...] = ()  # in a replay that does not show who saved it
    # Of a game that was saved live: see `Header`.
    began: datetime.datetime | None = None
    killed: bool = False
    whole: bool = True


def summarise(recording: Recording) -> GameSummary:
    header = recording.header
    players = tuple(
        PlayerSummary(
            player.name,
            player.race,
            player.start,
            build_order(recording, index) if header.view in (None, index) else None,
            research_order(recording, index),
            visits_of(recording, index),
            finished_buildings(recording, index),
        )
        for index, player in enumerate(header.players)
    )
    left = min((player.left for player in header.players if player.left is not None), default=header.frames)
    unfit = LEFT_AT_ONCE if left < LEAST_FRAMES else None
    return GameSummary(
        "recording",
        header.frames,
        header.date,
        header.map.name,
        players,
        outcome_of(recording),
        unfit,
        header.game,
        began=header.time,
        killed=not header.ended,
        whole=header.whole,
    )
