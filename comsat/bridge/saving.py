"""What the server keeps of a game: its recording, and what it knew of the opponent when the game began."""

import datetime
import hashlib
import os
import re
import uuid
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from comsat.agent.history import Histories, PastGame
from comsat.errors import ComsatError
from comsat.game.recording import Recording, read_recording, write_recording
from comsat.game.rows import sorted_by
from comsat.storage import DAY_SECONDS, atomic_write, check_stamp, decode_json, remove_stale

_NOTE_VERSION = 1
_SAVED_NAME = re.compile(r"\d{4}-\d\d-\d\d-.+\.npz")
_USUAL_QUOTA, _LADDER_QUOTA = 1_000_000_000, 50_000_000


class _Note(Struct, kw_only=True):
    """The games of a history by their ids, or whole where a longer account may yet take their place."""

    format: str = "comsat-running-game"
    version: int = _NOTE_VERSION
    games: list[str | PastGame]


def history_at_start(histories: Histories, opponent: str, game: str) -> list[PastGame]:
    """The opponent's games as they were when this game first began, so that sending it again gives the same advice."""
    games = {past.game: past for past in histories.load(opponent).games if past.game != game}
    path = _note_path(histories, opponent, game)
    with suppress(OSError, ComsatError):
        content = path.read_bytes()
        check_stamp(content, "running-game", _NOTE_VERSION)
        noted = decode_json(content, _Note, "damaged").games
        return [past for entry in noted if (past := games.get(entry) if isinstance(entry, str) else entry)]
    remove_stale(histories.write_dir.glob(".comsat-*.running"), DAY_SECONDS)
    note = _Note(games=[past if past.won is None else past.game for past in games.values()])
    with suppress(ComsatError), atomic_write(path, durable=False) as file:
        file.write(msgspec.json.encode(note))
    return list(games.values())


def forget_start(histories: Histories, opponent: str, game: str) -> None:
    with suppress(OSError):
        _note_path(histories, opponent, game).unlink()


def save_game(recording: Recording, game: str, folder: Path) -> Path:
    """Returns the game's file. It replaces only a poorer account of the same game, which a resend may well not be."""
    today = recording.header.date or datetime.date.today()
    yesterdays, todays = (folder / f"{today - datetime.timedelta(days)}-{game}.npz" for days in (1, 0))
    for path in yesterdays, todays:
        try:
            saved = read_recording(path)
        except ComsatError:
            continue
        if _same_game(saved, recording):
            if _worth(recording) >= _worth(saved):
                write_recording(recording, path)
            return path
    path = todays.with_suffix(f".{uuid.uuid4().hex[:8]}.npz") if os.path.lexists(todays) else todays
    write_recording(recording, path)
    return path


def usual_quota(folder: Path) -> int:
    """In bytes. It is never less than the games take already, which were saved with no quota or a larger one."""
    on_ladder = "bwapi-data" in (part.lower() for part in folder.absolute().parts)
    return max(_LADDER_QUOTA if on_ladder else _USUAL_QUOTA, sum(size for _, _, size in _saved_games(folder)))


def keep_within(quota: int, folder: Path, newest: Path) -> list[Path]:
    """Remove the oldest saved games until the rest take at most `quota` bytes, and return them. `newest` stays."""
    games, removed = sorted(_saved_games(folder)), []
    total = sum(size for _, _, size in games)
    for _, path, size in games:
        if total > quota and path != newest:
            with suppress(OSError):
                path.unlink()
                total -= size
                removed.append(path)
    return removed


def _saved_games(folder: Path) -> list[tuple[float, Path, int]]:
    """The time, path and size of each file that is named as the server names them. Other files are the user's."""
    games = []
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if _SAVED_NAME.fullmatch(entry.name) and entry.is_file(follow_symlinks=False):
                    games.append((entry.stat().st_mtime, Path(entry), entry.stat().st_size))
    return games


def _note_path(histories: Histories, opponent: str, game: str) -> Path:
    return histories.write_dir / f".comsat-{hashlib.sha256(f'{game} {opponent}'.encode()).hexdigest()[:16]}.running"


def _worth(recording: Recording) -> tuple[int, bool, bool]:
    return recording.header.frames, recording.header.winner is not None, recording.header.ended


def _same_game(one: Recording, other: Recording) -> bool:
    """A client may use an id again for another game."""
    shared = min(one.header.frames, other.header.frames)
    ours, theirs = (sorted_by(next(each.rows.split([shared])).units, "unit").tobytes() for each in (one, other))
    return one.header.map == other.header.map and ours == theirs
