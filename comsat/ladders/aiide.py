"""The results of the AIIDE tournament manager, in the forms that it has written since 2014.

`results.txt` has a line for each bot's report, in columns until 2017 and as JSON since, and the winner is worked out
from both. `detailed_results.txt` and `detailed_results_json.js` have a line for each game, with the winner.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct

from comsat.ladders.results import Ending, LadderResult, is_slow, only

_OLD_FRAME_LIMIT, _FRAME_LIMIT = 85_714, 86_400  # an hour, in the years of columns and in those of JSON
_MAX_LINE = 1 << 16  # a report may hold a crash log
_NUMBER = r"-?\d{1,10}"
_HEAD = rf"({_NUMBER}) {_NUMBER} (\S+) (\S+) "
_REPORT = re.compile(rf"{_HEAD}(\S+) ((?:(?:true|false) ){{4}})((?:{_NUMBER} ){{5,11}}).*")
_DETAILED = re.compile(rf"{_HEAD}(\S+) (\S+) (.{{1,80}}?) ({_NUMBER}) (?:([A-Z_0-9]*[A-Z]) )?((?:{_NUMBER} ){{2,8}}).*")
_NOBODYS_FAULT = "NO_REPORT", "GAME_STATE_NOT_UPDATED_60S_BOTH_BOTS"
_HUNG = "GAME_STATE_NOT_UPDATED_60S"


class _Timer(Struct, rename="camel"):
    frame_count: int


class _Report(Struct, rename="camel"):
    game_id: int = msgspec.field(name="gameID")
    reporting_bot: str
    opponent_bot: str
    won: bool
    map: str = ""
    score: int = 0
    crash: bool = False
    game_timeout: bool = False
    game_end_type: str = "NORMAL"
    final_frame: int = -1
    timers: list[_Timer] = []


class _Detailed(Struct, rename="camel"):
    game_id: int = msgspec.field(name="gameID")
    bots: tuple[str, str]
    winner: int
    crash: int
    timeout: int
    duration: str
    map: str = ""
    game_end_type: str = "NORMAL"


@dataclass
class _Game:
    """The reports so far."""

    bots: tuple[str, str]
    map: str
    frame_limit: int
    reporters: set[int] = field(default_factory=set)
    frames: int = -1
    timed_out: bool = False
    winner: int | None = None
    hung: int = 0
    scores: list[int] = field(default_factory=lambda: [0, 0])
    crashed: list[bool] = field(default_factory=lambda: [False, False])
    slow: list[bool] = field(default_factory=lambda: [False, False])

    def result(self, file: str, number: int) -> LadderResult:
        """In the manager's order: the time limit overrules slow frames, and those a crash."""
        winner = self.winner
        ending: Ending = "played"
        if len(self.reporters) == 2 and (self.timed_out or self.frames >= self.frame_limit):
            winner, ending = int(self.scores[1] > self.scores[0]), "time_limit"
        elif any(self.slow):
            winner, ending = 0 if self.slow[1] else 1, "slow_frames"
        elif any(self.crashed):
            winner, ending = only([not crashed for crashed in self.crashed]), "crash"
        if self.hung == 2:
            winner, ending = None, "crash"
        return LadderResult(file, str(number), self.bots, winner, ending, max(self.frames, 0), self.map, (*self.slow,))


def read_aiide_results(file: str, text: str) -> tuple[list[LadderResult], list[int]]:
    """The games, and the numbers of the lines that begin like a result but are none, as when the file was cut.

    A game that was played again, as after a restart of the manager, counts as it went last.
    """
    reports: dict[int, _Game] = {}
    games: dict[int, LadderResult] = {}
    unread = []
    for number, line in _lines(text):
        try:
            if line.startswith("{") and "reportingBot" in line:
                _take_json_report(msgspec.json.decode(line, type=_Report), reports)
            elif line.startswith("{"):
                detailed = msgspec.json.decode(line.rstrip(", "), type=_Detailed)
                games[detailed.game_id] = _of_detailed_json(file, detailed)
            elif found := _REPORT.fullmatch(line):
                _take_columns(found, reports)
            elif found := _DETAILED.fullmatch(line):
                games[int(found[1])] = _of_detailed_columns(file, found)
            else:
                unread.append(number)
        except (msgspec.DecodeError, ValueError, RecursionError):
            unread.append(number)
    games |= {number: game.result(file, number) for number, game in reports.items()}
    return [games[number] for number in sorted(games)], unread


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.splitlines(), 1):
        plain = " ".join(line[:_MAX_LINE].split())
        if plain.startswith("{") or plain[:1].isdigit():
            yield number, plain + " "


def _take_json_report(report: _Report, games: dict[int, _Game]) -> None:
    bots, game = (report.reporting_bot, report.opponent_bot), games.get(report.game_id)
    if game is None or game.bots != bots[::-1] or len(game.reporters) == 2:
        game = games[report.game_id] = _Game(bots, report.map, _FRAME_LIMIT)
    at = len(game.reporters)
    game.reporters.add(at)
    game.frames = max(game.frames, report.final_frame)
    game.timed_out |= report.game_timeout
    game.hung += report.game_end_type == _HUNG
    game.scores[at], game.slow[at] = report.score, is_slow([timer.frame_count for timer in report.timers])
    # When one bot's game dies, the other's may follow. The first to report it is to blame.
    game.crashed[at] = report.crash and not any(game.crashed)
    if report.game_end_type == "STARCRAFT_NEVER_DETECTED":
        game.crashed = [each == at for each in (0, 1)]
    game.winner = at if report.won else game.winner


def _take_columns(found: re.Match[str], games: dict[int, _Game]) -> None:
    """The second report of a game repeats most of the first, and so has the times of both."""
    number, bots = int(found[1]), (found[2], found[3])
    host_won, host_crashed, away_crashed, timed_out = (flag == "true" for flag in found[5].split())
    numbers = list(map(int, found[6].split()))
    scores, frames, times, timers = numbers[:2], numbers[2], numbers[3:5], numbers[5:]
    reporters, game = {at for at in (0, 1) if times[at]}, games.get(number)
    if game is None or game.bots != bots or len(game.reporters) == 2 or reporters == game.reporters:
        game = games[number] = _Game(bots, found[4], _OLD_FRAME_LIMIT)
    game.reporters |= reporters
    game.frames = max(game.frames, frames)
    game.timed_out |= timed_out
    game.winner = 0 if host_won or game.winner == 0 else 1
    for at, crashed in enumerate((host_crashed, away_crashed)):
        game.scores[at] = scores[at] or game.scores[at]
        game.crashed[at] |= crashed
        game.slow[at] |= is_slow(timers[3 * at : 3 * at + 3])


def _of_detailed_columns(file: str, found: re.Match[str]) -> LadderResult:
    number, winner, loser, crashed, slow, map_, frames, end_type, _ = found.groups()
    blameless = end_type in _NOBODYS_FAULT or crashed not in ("-", winner, loser)
    ending = _ending(
        int(frames) >= (_FRAME_LIMIT if end_type else _OLD_FRAME_LIMIT), slow != "-", crashed != "-" or blameless
    )
    flags = slow == winner, slow == loser
    return LadderResult(
        file, number, (winner, loser), None if blameless else 0, ending, max(int(frames), 0), map_, flags
    )


def _of_detailed_json(file: str, game: _Detailed) -> LadderResult:
    hours, minutes, seconds = map(int, game.duration.split(":"))
    frames = 24 * max(3600 * hours + 60 * minutes + seconds, 0)
    blameless = game.game_end_type in _NOBODYS_FAULT
    winner = game.winner if game.winner in (0, 1) and not blameless else None
    ending = _ending(frames >= _FRAME_LIMIT, game.timeout >= 0, game.crash >= 0 or blameless)
    flags = game.timeout == 0, game.timeout == 1
    return LadderResult(file, str(game.game_id), game.bots, winner, ending, frames, game.map, flags)


def _ending(timed_out: bool, slow: bool, crashed: bool) -> Ending:
    return "time_limit" if timed_out else "slow_frames" if slow else "crash" if crashed else "played"
