"""One versioned file for each opponent, in the folders that tournaments give a bot. `docs/formats.md` defines it."""

import datetime
import hashlib
import logging
import math
import os
import re
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from filelock import FileLock
from msgspec import Meta, Struct
from msgspec.structs import replace

from comsat.errors import ComsatError, FilePath, naming
from comsat.game.clock import REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.header import Frame, KnownRace
from comsat.game.rules import Race
from comsat.storage import atomic_write, check_stamp, decode_json, remove_stale

HISTORY_VERSION = 1
ARMY_STEP_FRAMES = 1440
MOST_VALUE = 1_000_000
MAX_HISTORY_BYTES = 64 << 20  # some 10,000 games
USUAL_BYTES = 200_000  # so that 100 opponents fit in 20 MB
# How a larger history is thinned, until it fits: the newest games that are spared, and whether to keep only the result.
_THINNINGS = (24, False), (100, True), (10, False)
_LOCK_SECONDS = 0.25  # every game on the server waits meanwhile
_TURN_SECONDS = 60  # after which whoever took a turn must have been killed
_LARGEST_FEATURE = 1e9
_MOST_DAMAGED_GAMES = 10_000
_log = logging.getLogger(__name__)

_Value = Annotated[int, Meta(ge=0, le=MOST_VALUE)]
_ByReport = Meta(max_length=FACT_FRAMES // REPORT_FRAMES + 1)
_ByStep = Meta(max_length=FACT_FRAMES // ARMY_STEP_FRAMES + 1)


class PastGame(Struct):
    """What was observed in one game. It holds no opening's id, since those depend on the model."""

    game: str
    time: Annotated[datetime.datetime, Meta(tz=True)]
    map: str
    frames: Frame
    race: Race
    enemy_race: KnownRace
    won: bool | None
    build: str | None  # of the bot's repertoire
    steps: list[tuple[Frame, str]]  # the bot's own opening buildings
    evidence: dict[str, float]  # the features that were not 0 when the enemy's opening was last judged
    finished_by: dict[str, Frame]  # a frame by which each threat that was seen had been finished
    facts: dict[str, Annotated[float, Meta(ge=0, le=1)]] = {}  # the chance of each at the end, by that game alone
    attack: tuple[Frame, _Value] | None = None  # the first seen: frame and peak value
    # These run from frame 0 to FACT_FRAMES, or to the game's end. A replay tells none of them.
    pressure: Annotated[list[_Value], _ByReport] | None = None  # at each report
    rush: Frame | None = None  # when one arrived
    army: dict[str, Annotated[list[Annotated[float, Meta(ge=0, le=1000)]], _ByStep]] = {}  # at every ARMY_STEP_FRAMES
    lost_workers: Annotated[list[_Value], _ByStep] = []  # ours by then; the last may be by the end

    @property
    def is_thinned(self) -> bool:
        return self.pressure == []

    def __post_init__(self) -> None:
        # A bot may send any number. The first release writes larger ones than this, but does not read them.
        self.evidence = {
            name: value if abs(value) <= _LARGEST_FEATURE else math.copysign(_LARGEST_FEATURE, value)
            for name, value in self.evidence.items()
            if not math.isnan(value)
        }


class History(Struct, kw_only=True):
    format: str = "comsat-history"
    version: int = HISTORY_VERSION
    opponent: str
    games: list[PastGame]


class _UnreadGames(Struct):
    opponent: str
    games: list[msgspec.Raw]


class _File(NamedTuple):
    history: History
    texts: list[msgspec.Raw]  # of its games
    whole: bool  # or else a damaged game was passed over


def can_be_remembered(opponent: str) -> bool:
    """A name that was lost on its way, as pybrood loses any that is not UTF-8, would be shared by many."""
    return bool(opponent.strip("?\ufffd"))


def file_name(opponent: str) -> str:
    """Safe on every file system, and different for names that differ only in case or in odd characters."""
    readable = re.sub(r"[^a-z0-9]+", "_", opponent.lower()).strip("_")[:32]
    return f"comsat-{readable}-{hashlib.sha256(opponent.encode(errors='surrogatepass')).hexdigest()[:12]}.json"


def read_history(path: FilePath) -> History:
    """A damaged game is passed over, with a warning."""
    return _read(path).history


class Histories:
    """Both folders are read, since a tournament copies the one over the other only between rounds."""

    def __init__(self, read_dir: FilePath, write_dir: FilePath) -> None:
        self.write_dir = Path(write_dir)
        self.folders = list(dict.fromkeys([Path(read_dir), self.write_dir]))

    def load(self, opponent: str) -> History:
        """A damaged file is passed over, with a warning. It never waits for the lock."""
        found = []
        for path in self._paths(opponent):
            try:
                found.append(read_history(path))
            except ComsatError as error:
                if os.path.lexists(path):
                    _log.warning("%s", error)
        return merged(opponent, found)

    def add(self, opponent: str, *past_games: PastGame) -> None:
        """Rewrite the file whole, with what other games have added meanwhile.

        If the file is busy, the game waits in a file of its own beside it, which is read too, until the next `add`.
        """
        target = self.write_dir / file_name(opponent)
        new = History(opponent=opponent, games=list(past_games))
        content = msgspec.json.encode(new)
        decode_json(content, History, "it would not read back")
        with naming(self.write_dir):
            self.write_dir.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.write_dir / "comsat.lock", _LOCK_SECONDS):
                self._rewrite(target, new)
        except (OSError, ComsatError) as error:
            waiting = target.with_suffix(f".{uuid.uuid4().hex[:12]}.json")
            with atomic_write(waiting) as file:
                file.write(content)
            _log.warning("game %s is kept as %s for now: %s", past_games[-1].game, waiting, error)

    def files(self) -> list[Path]:
        return [path for folder in self.folders for path in sorted(folder.glob("comsat-*.json"))]

    def _paths(self, opponent: str) -> list[Path]:
        """Waiting games come first: one that vanishes meanwhile is in the main file by then."""
        name = Path(file_name(opponent))
        waiting = []
        for folder in self.folders:
            with suppress(OSError):
                waiting += sorted(folder.glob(f"{name.stem}.*.json"))
        return waiting + [folder / name for folder in self.folders if os.path.lexists(folder / name)]

    def _rewrite(self, target: Path, new: History) -> None:
        stamp, paths = _stamp(target), self._paths(new.opponent)
        files = {path: file for path in paths if (file := self._read_or_keep(path))}
        unknown = _unknown_keys(list(files.values()))

        def encode(games: list[PastGame]) -> bytes:
            whole = [msgspec.structs.asdict(game) | unknown.get(game.game, {}) for game in games]
            return msgspec.json.encode(msgspec.structs.asdict(new) | {"games": whole})

        games = merged(new.opponent, [*(file.history for file in files.values()), new]).games
        _thin(games, len(encode(games)) - USUAL_BYTES)
        content = encode(games)
        if len(content) > MAX_HISTORY_BYTES and target in files and any(self.write_dir.glob(f"{target.name}.*.full")):
            # The folder that is only read still has the games that were set aside.
            written = [
                game for path, file in files.items() if path.parent == target.parent for game in file.history.games
            ]
            oldest = min(game.time for game in (*written, *new.games))
            content = encode(games := [game for game in games if game.time >= oldest])
        if len(content) > MAX_HISTORY_BYTES:
            self._keep(target, content, "full", "is full, so only its newer games stay in it; the whole")
        while len(content) > MAX_HISTORY_BYTES:
            content = encode(games := games[(len(games) + 1) // 2 :])
        with ExitStack() as until_replaced, atomic_write(target) as partial:
            partial.write(content)
            until_replaced.enter_context(_turn_to_replace(target, stamp))
        for path in paths:
            if path.parent == self.write_dir and path != target:
                with suppress(OSError):
                    path.unlink()

    def _read_or_keep(self, path: Path) -> _File | None:
        """What cannot be read is about to be replaced, so the file's bytes are kept under another name."""
        file = None
        with suppress(ComsatError):
            file = _read(path)
        if not (file and file.whole):
            self._keep(path, path.read_bytes(), "unread", "could not all be read, and")
        return file

    def _keep(self, path: Path, content: bytes, ending: str, why: str) -> None:
        kept = self.write_dir / f"{path.name}.{hashlib.sha256(content).hexdigest()[:8]}.{ending}"
        with atomic_write(kept) as file:
            file.write(content)
        _log.warning("%s %s is kept as %s", path, why, kept)


def _thin(games: list[PastGame], excess: int) -> None:
    """Take that many bytes from the oldest games, in place. Results stay, and so does all that a release wrote."""
    for spared, to_result in _THINNINGS:
        for at, game in enumerate(games[:-spared]):
            # The first releases kept no `pressure`, and learned no `peak_pressure` from a file.
            is_learned = "peak_pressure" in game.evidence and "supply_total" not in game.evidence
            if excess > 0 and (game.pressure is not None or is_learned):
                thin = replace(game, evidence={}, finished_by={}, pressure=[], army={}, lost_workers=[])
                games[at] = replace(thin, steps=[], facts={}) if to_result else thin
                excess -= len(msgspec.json.encode(game)) - len(msgspec.json.encode(games[at]))


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(FileNotFoundError):
        return path.stat().st_size, path.stat().st_mtime_ns
    return None


@contextmanager
def _turn_to_replace(target: Path, stamp: tuple[int, int] | None) -> Iterator[None]:
    """Raises unless the file is as it was read. The runtime cannot lock a file, so both take turns by a folder."""
    turn = target.with_suffix(".lock")
    remove_stale([turn], _TURN_SECONDS)
    turn.mkdir()
    try:
        if _stamp(target) != stamp:
            raise ComsatError("another game ended meanwhile")
        yield
    finally:
        with suppress(OSError):
            turn.rmdir()


def _unknown_keys(files: list[_File]) -> dict[str, dict[str, msgspec.Raw]]:
    """What a later Comsat has added to each game, by the game's id."""
    found: dict[str, dict[str, msgspec.Raw]] = {}
    for file in files:
        for game, text in zip(file.history.games, file.texts, strict=True):
            for key, value in decode_json(bytes(text), dict[str, msgspec.Raw], "a game is damaged").items():
                if key not in PastGame.__struct_fields__:
                    found.setdefault(game.game, {})[key] = value
    return found


def _read(path: FilePath) -> _File:
    with naming(path), Path(path).open("rb") as file:
        content = file.read(MAX_HISTORY_BYTES + 1)
        if len(content) > MAX_HISTORY_BYTES:
            raise ComsatError(f"the file is over the limit of {MAX_HISTORY_BYTES >> 20} MiB")
        check_stamp(content, "history", HISTORY_VERSION)
        stored: _UnreadGames = decode_json(content, _UnreadGames, "the history is damaged")
    games, texts, problems = [], [], []
    for number, game in enumerate(stored.games, 1):
        try:
            games.append(decode_json(bytes(game), PastGame, f"game {number} is damaged"))
            texts.append(game)
        except ComsatError as error:
            problems.append(str(error))
        if len(problems) > _MOST_DAMAGED_GAMES:
            raise ComsatError(f"{path}: the history is damaged: {problems[0]}")
    if problems:
        _log.warning("%s: passed over %d of its games: %s", path, len(problems), problems[0])
    return _File(History(opponent=stored.opponent, games=games), texts, not problems)


def merged(opponent: str, histories: list[History]) -> History:
    """Each game once, oldest first. Of two accounts of a game, the one with a result stands, else the longer."""
    games = sorted(
        (game for history in histories for game in history.games), key=lambda game: (game.won is not None, game.frames)
    )
    return History(
        opponent=opponent, games=sorted({game.game: game for game in games}.values(), key=lambda game: game.time)
    )
