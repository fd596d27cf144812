"""Finding games where users keep them: files, nested folders, zip archives and globs."""

import glob
import lzma
import os
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from comsat.errors import ComsatError, naming
from comsat.storage import is_archive_of

MAX_FILE_BYTES = 64 << 20

_GAME_NAME = re.compile(r"\.(npz|rep|rgd(\.(gz|bz2|xz))?)$", re.IGNORECASE)
_SAVED_GAME = re.compile(r"comsat-game-\d+\.npz$")
_KINDS = "recordings (.npz), replays (.rep) or dumps (.rgd)"
_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error, EOFError, RuntimeError, ValueError)
_LOCAL_HEADER = struct.Struct("<26xHH")  # ends with the lengths of the two fields that come before a member's data
_ENCRYPTED = 1
_INDEX_BYTES = 8192
# zipfile inflates all that one read hands it, whatever size the member claims, so reads stay small.
_MEMBER_READ_BYTES = 4096


@dataclass(frozen=True)
class Source:
    """One file that should hold a game, by itself or in a zip archive."""

    name: str
    path: str = ""
    member: zipfile.ZipInfo | None = None
    problem: str | None = None  # why there is nothing to read

    def read(self) -> bytes:
        with naming(self.name):
            if self.problem:
                raise ComsatError(self.problem)
            with Path(self.path).open("rb") as file:
                content = _unzip(file, self.member) if self.member else file.read(MAX_FILE_BYTES + 1)
            _check_size(len(content))
            return content


def find_sources(arguments: Sequence[str], also: re.Pattern[str] | None = None) -> list[Source]:
    """The games that the arguments stand for, in their order and then by name.

    An argument that stands for none gives one source whose `read` says why, so that the others can go on.
    Files whose paths match `also` are taken too.
    """
    wanted = re.compile(f"{_GAME_NAME.pattern}|{also.pattern}", re.IGNORECASE) if also else _GAME_NAME
    return [source for argument in arguments for source in _expand(argument, wanted)]


def _expand(argument: str, wanted: re.Pattern[str]) -> list[Source]:
    # Replays are often named after clans, as in "[Oops]Reach.rep", so a path that exists is never a pattern.
    if os.path.lexists(argument):
        empty = f"the folder holds no {_KINDS}"
        found = list(_sources_at(argument, set(), wanted))
    elif any(wildcard in argument for wildcard in "*?["):
        empty = f"no such file, and as a pattern it matches no {_KINDS}"
        visited: set[str] = set()
        found = [source for path in _matches(argument, wanted) for source in _sources_at(path, visited, wanted)]
        found = list({source.name: source for source in found}.values())  # "**" matches a folder and its files too
    else:
        empty, found = "no such file or folder", []
    return found or [Source(argument, problem=empty)]


def _matches(pattern: str, wanted: re.Pattern[str]) -> list[str]:
    """Brackets are a set of characters if that matches anything, and else part of a name."""
    for reading in pattern, pattern.replace("[", "[[]"):
        # Windows matches in any case by itself. Elsewhere, "*.rep" should still find "GAME.REP".
        any_case = re.sub(r"\.rep$", ".[rR][eE][pP]", reading)
        paths = glob.glob(any_case, recursive=True, include_hidden=True)  # noqa: PTH207 - it may be absolute
        if found := sorted(path for path in paths if _worth_opening(path, wanted)):
            return found
    return []


def _sources_at(path: str, visited: set[str], wanted: re.Pattern[str]) -> Iterator[Source]:
    pending = [path]
    while pending:
        path = pending.pop()
        if not _is_folder(path):
            yield from _members(path, wanted) if _is_archive(path) else [Source(path, path)]
        elif (real := os.path.realpath(path)) not in visited:  # links can lead in a circle
            visited.add(real)
            try:
                with os.scandir(path) as entries:
                    found = [entry.path for entry in entries if _worth_opening(entry.path, wanted)]
                pending += sorted(found, reverse=True)
            except OSError as error:
                yield Source(path, problem=error.strerror)


def _members(path: str, wanted: re.Pattern[str]) -> list[Source]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = sorted(archive.infolist(), key=lambda member: member.filename)
    except OSError as error:
        return [Source(path, problem=error.strerror or str(error))]
    except _ZIP_DAMAGE:
        return [Source(path, problem="not a zip archive, or one that is cut short or damaged")]
    if any(member.filename == "header.npy" for member in members):
        return [Source(path, path)]  # a recording is a zip file too
    found = []
    for member in members:
        name = f"{path}/{member.filename}"
        if _is_hidden(PurePosixPath(member.filename).name) or (_SAVED_GAME.search(name) and not member.file_size):
            continue
        if wanted.search(name):
            found.append(Source(name, path, member))
        elif _is_archive(name):
            found.append(Source(name, problem="an archive inside an archive is not opened: unpack the outer one"))
    return found or [Source(path, problem=f"the archive holds no {_KINDS}")]


def _unzip(file: IO[bytes], member: zipfile.ZipInfo) -> bytes:
    """Read one member in place. Opening a ZipFile for each would read the archive's whole index each time."""
    _check_size(member.file_size)
    if member.flag_bits & _ENCRYPTED:
        raise ComsatError("it needs a password: unpack the archive first")
    try:
        file.seek(member.header_offset)
        file.seek(sum(_LOCAL_HEADER.unpack(file.read(_LOCAL_HEADER.size))), os.SEEK_CUR)
        with zipfile.ZipExtFile(file, "r", member) as packed:
            return b"".join(iter(lambda: packed.read(_MEMBER_READ_BYTES), b""))
    except _ZIP_DAMAGE as error:
        raise ComsatError(f"it cannot be unpacked from its archive: {error}") from error


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise ComsatError(f"the file is over the limit of {MAX_FILE_BYTES >> 20} MiB")


def _worth_opening(path: str, wanted: re.Pattern[str]) -> bool:
    if _is_hidden(Path(path).name) or _is_given_up(path):
        return False
    return (bool(wanted.search(path)) and not _is_model(path)) or _is_archive(path) or _is_folder(path)


def _is_given_up(path: str) -> bool:
    """A ladder deletes nothing, so the runtime empties a saved game that it no longer wants."""
    with suppress(OSError):
        return bool(_SAVED_GAME.search(path)) and not Path(path).stat().st_size
    return False


def _is_model(path: str) -> bool:
    """`comsat train .` leaves one among the games, and its name ends as a recording's does."""
    with suppress(OSError):
        if path.lower().endswith(".npz") and Path(path).is_file():
            with Path(path).open("rb") as file:
                # Opening every recording would take longer than reading a cached corpus. A zip's index is at its end.
                file.seek(max(file.seek(0, os.SEEK_END) - _INDEX_BYTES, 0))
                is_recording = b"units.frame.npy" in file.read()
                file.seek(0)
                return not is_recording and is_archive_of("model", file)
    return False


def _is_hidden(name: str) -> bool:
    """macOS leaves a "._game.rep" beside each game. Games of clans such as ".GoD." do begin with a dot."""
    return name.startswith("._") or name in (".git", ".venv")


def _is_archive(path: str) -> bool:
    return path.lower().endswith(".zip")


def _is_folder(path: str) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 - Path.is_dir raises where there is no permission
