"""One versioned file for each opponent, in the folders that tournaments give a bot. `docs/memory.md` defines it."""

import datetime
import hashlib
import logging
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import msgspec
from filelock import BaseFileLock, FileLock
from msgspec import Meta, Struct

from comsat.errors import ComsatError, FilePath, naming
from comsat.game.header import Frame, KnownRace
from comsat.game.rules import Race
from comsat.storage import atomic_write, check_stamp, decode_json

HISTORY_VERSION = 1
MAX_HISTORY_BYTES = 64 << 20  # some 10,000 games
_LOCK_SECONDS = 10
_log = logging.getLogger(__name__)

Feature = Annotated[float, Meta(ge=-1e9, le=1e9)]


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
    evidence: dict[str, Feature]  # the features that were not 0 when the enemy's opening was last judged
    finished_by: dict[str, Frame]  # a frame by which each threat that was seen had been finished


class History(Struct, kw_only=True):
    format: str = "comsat-history"
    version: int = HISTORY_VERSION
    opponent: str
    games: list[PastGame]


def file_name(opponent: str) -> str:
    """Safe on every file system, and different for names that differ only in case or in odd characters."""
    readable = re.sub(r"[^a-z0-9]+", "_", opponent.lower()).strip("_")[:32]
    return f"comsat-{readable}-{hashlib.sha256(opponent.encode(errors='surrogatepass')).hexdigest()[:12]}.json"


def read_history(path: FilePath) -> History:
    with naming(path), Path(path).open("rb") as file:
        content = file.read(MAX_HISTORY_BYTES + 1)
        if len(content) > MAX_HISTORY_BYTES:
            raise ComsatError(f"the file is over the limit of {MAX_HISTORY_BYTES >> 20} MiB")
        check_stamp(content, "history", HISTORY_VERSION)
        return decode_json(content, History, "the history is damaged")


class Histories:
    """Both folders are read, since a tournament copies the one over the other only between rounds."""

    def __init__(self, read_dir: FilePath, write_dir: FilePath) -> None:
        self.write_dir = Path(write_dir)
        self.folders = list(dict.fromkeys([Path(read_dir), self.write_dir]))

    def load(self, opponent: str) -> History:
        """A damaged file is passed over, with a warning."""
        found = []
        with ExitStack() as stack:
            # Windows cannot replace a file that is being read, so readers take the lock too, where they can.
            if self.write_dir / file_name(opponent) in self._paths(opponent):
                with suppress(OSError):
                    stack.enter_context(self._lock())
            for path in self._paths(opponent):
                try:
                    found.append(read_history(path))
                except ComsatError as error:
                    _log.warning("%s", error)
        return merged(opponent, found)

    def add(self, opponent: str, past_game: PastGame) -> None:
        """Rewrite the file whole, with what other games have added meanwhile."""
        target = self.write_dir / file_name(opponent)
        with naming(self.write_dir):
            self.write_dir.mkdir(parents=True, exist_ok=True)
        try:
            with self._lock():
                found = [history for path in self._paths(opponent) if (history := self._read_or_keep(path))]
                content = msgspec.json.encode(merged(opponent, [*found, History(opponent=opponent, games=[past_game])]))
                with atomic_write(target) as file:
                    file.write(content)
        except OSError as error:
            raise ComsatError(f"{target}: {error}") from error

    def files(self) -> list[Path]:
        return [path for folder in self.folders for path in sorted(folder.glob("comsat-*.json"))]

    def _lock(self) -> BaseFileLock:
        return FileLock(self.write_dir / "comsat.lock", _LOCK_SECONDS)

    def _paths(self, opponent: str) -> Iterator[Path]:
        return (path for folder in self.folders if os.path.lexists(path := folder / file_name(opponent)))

    def _read_or_keep(self, path: Path) -> History | None:
        """A file that cannot be read is about to be replaced, so its bytes are kept under another name."""
        try:
            return read_history(path)
        except ComsatError:
            content = path.read_bytes()
            kept = self.write_dir / f"{path.name}.{hashlib.sha256(content).hexdigest()[:8]}.unread"
            with atomic_write(kept) as file:
                file.write(content)
            _log.warning("%s could not be read, and is kept as %s", path, kept)
            return None


def merged(opponent: str, histories: list[History]) -> History:
    """Each game once, oldest first. Of two accounts of a game, the one with a result stands, else the longer."""
    games = sorted(
        (game for history in histories for game in history.games), key=lambda game: (game.won is not None, game.frames)
    )
    return History(
        opponent=opponent, games=sorted({game.game: game for game in games}.values(), key=lambda game: game.time)
    )
