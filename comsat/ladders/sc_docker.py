"""A game's folder from sc-docker: `result.json`, and each bot's `scores.json` and `frames.csv` in `logs_N`.

sc-docker names a winner only of a game that was played out. The others are ruled as BASIL, which runs on it, does.
"""

import csv
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import msgspec
from msgspec import Struct

from comsat.game.clock import MAX_FRAMES
from comsat.ladders.results import SLOW_FRAMES, Ending, LadderResult, is_slow, only
from comsat.storage import decode_json


class _Result(Struct):
    bots: tuple[str, str]
    winner: str | None = None
    is_crashed: bool | None = None
    is_gametime_outed: bool | None = None
    is_realtime_outed: bool | None = None
    map_name: str | None = None


class _Scores(Struct):
    is_winner: bool = False
    is_crashed: bool = True
    timed_out: bool = False
    kill_score: int = 0
    razing_score: int = 0


class _FrameTimes(NamedTuple):
    frames: int
    slow: bool


def read_sc_docker_result(file: str, game: str, content: bytes, read_log: Callable[[str], bytes]) -> LadderResult:
    """`read_log` gives a file by its path in the game's folder, or nothing if it is not there."""
    result: _Result = decode_json(content, _Result, "it is no result of a game between two bots")
    scores = [_scores(read_log(f"logs_{at}/scores.json")) for at in (0, 1)]
    times = [_frame_times(read_log(f"logs_{at}/frames.csv")) for at in (0, 1)]
    ending: Ending = "played"
    if result.winner is not None:
        named = only([bot == result.winner for bot in result.bots])
        winner = only([each.is_winner for each in scores]) if named is None else named
    elif result.is_realtime_outed:
        winner, ending = None, "real_time"
    elif result.is_gametime_outed or (not result.is_crashed and any(each.timed_out for each in scores)):
        points = [each.kill_score + each.razing_score for each in scores]
        winner, ending = only([ours > theirs for ours, theirs in (points, points[::-1])]), "time_limit"
    else:
        winner, ending = only([not each.is_crashed for each in scores]), "crash"
    frames = min((each.frames for each in times if each.frames), default=None)
    map_ = (result.map_name or "").replace("\\", "/").rpartition("/")[2]
    return LadderResult(file, game, result.bots, winner, ending, frames, map_, tuple(each.slow for each in times))


def _scores(content: bytes) -> _Scores:
    """A bot that crashed leaves none, or half of them."""
    with suppress(msgspec.DecodeError, RecursionError):
        return msgspec.json.decode(content, type=_Scores)
    return _Scores()


def _frame_times(content: bytes) -> _FrameTimes:
    """A row has only the longest of 24 frames, so slow frames are counted too low, if anything."""
    frames, longest = 0, []
    with suppress(csv.Error):
        for row in csv.DictReader(content.decode("utf-8-sig", errors="replace").splitlines()):
            with suppress(ValueError, TypeError, KeyError):
                frames = min(int(row["frame_count"]), MAX_FRAMES)
                longest.append(float(row["frame_time_max"]))
    # The first row has the time that both bots took to start.
    slow = is_slow([sum(time > limit for time in longest[1:]) for limit in SLOW_FRAMES])
    return _FrameTimes(frames, slow)
