"""A ladder's folder as it comes: the games in it, the results, and what the files' places and names say."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import NamedTuple

from comsat.errors import ComsatError, naming
from comsat.ladders.aiide import read_aiide_results
from comsat.ladders.results import LadderResult
from comsat.ladders.sc_docker import read_sc_docker_result
from comsat.replays.sources import Source, find_sources

_HISTORY = re.compile(r"comsat-[^\\/]*\.json$", re.IGNORECASE)
_AIIDE_RESULTS = re.compile(r"results[^\\/]*\.(txt|js)$", re.IGNORECASE)
_SC_DOCKER = re.compile(r"(result[^\\/]*|scores)\.json$|frames\.csv$", re.IGNORECASE)
_BASIL_LOG = re.compile(r"(CTR_\w{1,16})_(bot|game)\.log$", re.IGNORECASE)
_NO_GAME = re.compile("|".join(each.pattern for each in (_HISTORY, _AIIDE_RESULTS, _SC_DOCKER, _BASIL_LOG)), re.I)
_BASIL_REPLAY = re.compile(r"(.+?) vs (.+) (CTR_\w+)\.rep", re.IGNORECASE)
_NUMBERED_REPLAY = re.compile(r"(\d{1,9})-(.{1,4})_(.{1,4}?)(-.v.)?\.rep", re.IGNORECASE)  # AIIDE's and SSCAIT's
_SC_DOCKER_SEAT = re.compile(r"player_([01])\.rep|write_([01])", re.IGNORECASE)
_LEVELS_UP = 3  # from replays/BOT/game.rep to results.txt


class Origin(NamedTuple):
    """What a file's path says of it."""

    key: Hashable = None  # of its game
    seat: int | None = None  # among the result's bots, of whoever saved it
    saver: str = ""  # how that one's name begins
    is_sure: bool = True  # a `write` folder may have older games too


class LadderFolder:
    """`games` are the files to read. `results` are by a key that is the same in every file that gives one."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self.games: list[Source] = []
        self.histories: list[Source] = []
        self.results: dict[Hashable, LadderResult] = {}
        self.nearby: set[Hashable] = set()  # the results that were found above the games, and not among them
        self.errors: dict[str, str] = {}
        self.remarks: list[str] = []
        self._others: dict[PurePath, Source] = {}
        self._in_folder: dict[PurePath, Hashable] = {}
        self._numbered: dict[int, list[tuple[PurePath, Hashable]]] = defaultdict(list)
        self._looked_in: set[PurePath] = set()
        named = set(arguments)
        for source in find_sources(arguments, _NO_GAME):
            is_text = source.name in named and source.name.lower().endswith(".txt")
            if source.problem or not (is_text or _NO_GAME.search(source.name)):
                self.games.append(source)
            elif _HISTORY.search(source.name):
                self.histories += [] if source.member else [source]
            else:
                self._others[_path_of(source.name)] = source
        for path, source in self._others.items():
            self._read(path, source, source.name in named)
        self._read_crash_logs()
        given = set(self.results)
        for source in (*self.games, *self.histories):
            self._look_above(source)
        self.nearby = set(self.results) - given
        self._bots = {bot.casefold(): bot for result in self.results.values() for bot in result.bots}
        if not (self.games or self.histories or self.results or self.errors):
            self.games = find_sources(arguments)  # which says that there are none

    def origin_of(self, file: str) -> Origin:
        path = _path_of(file)
        for part in path, *path.parents[:_LEVELS_UP]:
            if (found := _SC_DOCKER_SEAT.fullmatch(part.name)) and part.parent in self._in_folder:
                key, seat = self._in_folder[part.parent], int(found[1] or found[2])
                return Origin(key, seat, self.results[key].bots[seat], is_sure=part == path)
        if found := _BASIL_REPLAY.fullmatch(path.name):
            return Origin(found[3].upper(), saver=found[1])
        if found := _NUMBERED_REPLAY.fullmatch(path.name):
            return self._numbered_origin(path, int(found[1]), found[2], found[3])
        if path.parent.name.lower() in ("read", "write"):  # the manager's bots/NAME/read
            return Origin(saver=self._bots.get(path.parent.parent.name.casefold(), ""))
        return Origin()

    def _numbered_origin(self, path: PurePath, number: int, saver: str, other: str) -> Origin:
        """Of several tournaments, the one whose results lie nearest."""

        def nearness(entry: tuple[PurePath, Hashable]) -> int:
            return len({*entry[0].parents} & {*path.parents})

        for _, key in sorted(self._numbered.get(number, ()), key=nearness, reverse=True):
            bots = [bot.upper() for bot in self.results[key].bots]
            seats = [at for at in (0, 1) if (bots[at][:4], bots[1 - at][:4]) == (saver.upper(), other.upper())]
            if len(seats) == 2:
                seats = [at for at in seats if bots[at] == path.parent.name.upper()] or seats
            if seats:
                return Origin(key, seats[0], self.results[key].bots[seats[0]]) if len(seats) == 1 else Origin(key)
        return Origin(saver=saver)

    def _read(self, path: PurePath, source: Source, was_named: bool) -> None:
        try:
            if path.suffix.lower() in (".txt", ".js"):
                self._read_aiide(path, source, was_named)
            elif path.name.lower() == "result.json" or (was_named and "result" in path.name.lower()):
                self._read_sc_docker(path, source, was_named)
        except ComsatError as error:
            self.errors[source.name] = str(error)

    def _read_aiide(self, path: PurePath, source: Source, was_named: bool) -> None:
        """Bots have files of their own called results, so one that holds none is wrong only if it was asked for."""
        results, unread = read_aiide_results(source.name, source.read().decode("utf-8-sig", errors="replace"))
        if was_named and not results:
            raise ComsatError(f"{source.name}: it holds no results of the AIIDE tournament manager, as UTF-8 text")
        if results and unread:
            self.remarks.append(f"{source.name}: passed over {len(unread)} of its lines, the first being {unread[0]}")
        for result in results:
            key = result.game, frozenset(result.bots), (result.frames or 0) // 24
            self.results.setdefault(key, result)
            self._numbered[int(result.game)].append((path, key))

    def _read_sc_docker(self, path: PurePath, source: Source, was_named: bool) -> None:
        def read_log(name: str) -> bytes:
            with suppress(ComsatError):
                return self._others.get(path.parent / name, Source(name, str(path.parent / name))).read()
            return b""

        content = source.read()
        if was_named or b'"bots"' in content or path.parent.name.upper().startswith("GAME_"):
            with naming(source.name):
                result = read_sc_docker_result(source.name, path.parent.name, content, read_log)
            key = self._in_folder[path.parent] = path.parent.name, hashlib.sha256(content).digest()
            self.results.setdefault(key, result)

    def _read_crash_logs(self) -> None:
        """BASIL keeps a bot's logs, in BOT/logs, only of a game in which it crashed."""
        found = (_BASIL_REPLAY.fullmatch(PurePath(source.name).name) for source in self.games)
        savers = {each[3].upper(): each[1] for each in found if each}
        for path, source in self._others.items():
            if log := _BASIL_LOG.search(path.name):
                game = log[1].upper()
                bot = path.parent.parent.name if path.parent.name == "logs" else savers.get(game, "")
                if bot:
                    self.results.setdefault(game, LadderResult(source.name, game, (bot, ""), 1, "crash"))

    def _look_above(self, source: Source) -> None:
        """For the results of a game that was given without them."""
        path = _path_of(source.name)
        names = ["results.txt"] if _NUMBERED_REPLAY.fullmatch(path.name) else []
        if any(_SC_DOCKER_SEAT.fullmatch(part) for part in path.parts[-_LEVELS_UP:]):
            names = ["result.json"]
        for above in (folder / name for folder in path.parents[:_LEVELS_UP] for name in names):
            if above not in self._others and above not in self._looked_in:
                self._looked_in.add(above)
                with suppress(OSError):
                    if Path(above).is_file():
                        self._read(above, Source(str(above), str(above)), was_named=False)


def _path_of(name: str) -> PurePath:
    return Path(os.path.abspath(name))  # noqa: PTH100 - a link's own place is what counts
