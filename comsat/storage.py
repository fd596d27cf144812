"""Files on disk: atomic writes, and the versioned `.npz` container that recordings and models share."""

import io
import lzma
import os
import re
import shutil
import sys
import time
import uuid
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from comsat.errors import ComsatError, FilePath, naming

Array = NDArray[Any]

MAX_ARCHIVE_BYTES = 256 << 20
MAX_HEADER_BYTES = 8 << 20
DAY_SECONDS = 24 * 60 * 60
_ABANDONED_SECONDS = 600  # no write pauses for so long
_PARTIAL_NAMES = f".{'[0-9a-f]' * 32}.partial"
_NPY_HEADER_BYTES = 4096
EXPORT_MAGIC = b"COMSAT-RUNTIME\r\n"
EXPORT_NOTICE = b"// Written by `comsat export`. Give comsat::exportedModel() as Options::model_bytes."
_STARTS = {
    "page": re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype\s+)?html", re.IGNORECASE),
    "model for a bot": re.compile(re.escape(EXPORT_MAGIC) + b"|" + re.escape(EXPORT_NOTICE)),
    "source file of Comsat's": re.compile(rb"(\xef\xbb\xbf)?// Comsat (in one file,|for BWAPI bots:)"),
}
# zipfile inflates all that one read hands it, whatever size the member claims, so reads stay small.
_READ_BYTES = 4096
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, ValueError)
_BAD_ARRAY = (SyntaxError, TokenError, TypeError, OverflowError, MemoryError)


class _Stamp(msgspec.Struct):
    format: str
    version: int


@contextmanager
def atomic_write(path: FilePath, durable: bool = True) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is whole. A `durable` one outlasts a power cut too."""
    target = Path(path)
    partial = target.parent / f".{uuid.uuid4().hex}.partial"
    with naming(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        _sweep_once(target.parent)
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                if durable:
                    os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


@cache
def _sweep_once(folder: Path) -> None:
    """A process that is killed in mid-write leaves its partial file behind."""
    remove_stale(folder.glob(_PARTIAL_NAMES), _ABANDONED_SECONDS)


def remove_stale(paths: Iterable[Path], seconds: float) -> None:
    """Remove the files and folders that have not changed for so long, as far as they can be."""
    with suppress(OSError):
        for path in list(paths):
            with suppress(OSError):
                if time.time() - path.stat().st_mtime > seconds:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()


def check_writable(folder: Path) -> None:
    """Make the folder and write in it, so that a fault shows before there is anything to lose."""
    with naming(f"cannot write in {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        _sweep_once(folder)
        probe = folder / f".{uuid.uuid4().hex}.partial"
        try:
            probe.write_bytes(b"\0")
        finally:
            probe.unlink(missing_ok=True)


def check_replaceable(
    path: FilePath, kind: Literal["model", "page", "model for a bot", "source file of Comsat's"]
) -> None:
    """Refuse an output's name if a file of another kind has it. What a file holds decides, not how its name ends."""
    target = Path(path)
    with naming(path):
        if target.is_dir():
            raise ComsatError("it is a folder: give --out a file's name")
        if not target.exists():
            return
        if target.is_file():
            with target.open("rb") as file:
                start = file.read(1024)
                file.seek(0)
                if not start or (_STARTS[kind].match(start) if kind in _STARTS else is_archive_of(kind, file)):
                    return
        raise ComsatError(f"it is not a {kind}, and would be overwritten: move it, or write to another name")


def write_archive(path: FilePath, header: bytes, arrays: Mapping[str, Array]) -> None:
    # Before NumPy 2.2, `savez` stores the argument `allow_pickle` as one more array.
    with atomic_write(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, array in {"header": np.frombuffer(header, np.uint8), **arrays}.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def is_archive_of(kind: str, file: IO[bytes]) -> bool:
    """Whether the file says that it is a "model", say, of whatever version."""
    try:
        Archive(file, kind, sys.maxsize)
    except ComsatError:
        return False
    return True


class Archive:
    """An open container: a JSON `header` whose format and version have been checked, and arrays by name."""

    def __init__(self, file: IO[bytes], kind: str, newest_version: int) -> None:
        self._kind = kind
        start = file.read(2)
        if start != b"PK":
            raise ComsatError(f"not a Comsat {kind}" if start else "the file is empty")
        try:
            self._zip = zipfile.ZipFile(file)
        except _DAMAGE as error:
            raise ComsatError("the file is cut short or damaged") from error
        if sum(member.file_size for member in self._zip.infolist()) > MAX_ARCHIVE_BYTES:
            raise ComsatError(f"unpacks to more than the limit of {MAX_ARCHIVE_BYTES >> 20} MiB")
        if "header.npy" not in self._zip.namelist():
            raise ComsatError(f"not a Comsat {kind}: it has no header")
        if self._zip.getinfo("header.npy").file_size > MAX_HEADER_BYTES + _NPY_HEADER_BYTES:
            raise ComsatError(f"its header is over the limit of {MAX_HEADER_BYTES >> 20} MiB")
        self.header = self.array("header").tobytes()
        check_stamp(self.header, kind, newest_version)

    def array(self, name: str, most_bytes: int = MAX_ARCHIVE_BYTES) -> Array:
        """One that is larger than `most_bytes` is refused before it is unpacked."""
        unpacked = self.member(name, most_bytes, ".npy")
        try:
            return np.lib.format.read_array(unpacked, allow_pickle=False)
        except (*_DAMAGE, *_BAD_ARRAY) as error:
            raise ComsatError(f"{name} is damaged: {error}") from error

    def member(self, name: str, most_bytes: int, suffix: str = "") -> io.BytesIO:
        unpacked = io.BytesIO()
        try:
            if (size := self._zip.getinfo(name + suffix).file_size) > most_bytes + _NPY_HEADER_BYTES:
                raise ComsatError(f"{name} has {size:,} bytes, which is over its limit of {most_bytes:,}")
            with self._zip.open(name + suffix) as member:
                shutil.copyfileobj(member, unpacked, _READ_BYTES)
        except KeyError as error:
            raise ComsatError(f"the {self._kind} lacks {name}") from error
        except (*_DAMAGE, *_BAD_ARRAY) as error:
            raise ComsatError(f"{name} is damaged: {error}") from error
        unpacked.seek(0)
        return unpacked


def check_stamp(header: bytes, kind: str, newest_version: int) -> None:
    stamp = decode_json(header, _Stamp, f"not a Comsat {kind}")
    if stamp.format != f"comsat-{kind}":
        raise ComsatError(f"not a Comsat {kind}: its format is {stamp.format[:40]!r}")
    if not 1 <= stamp.version <= newest_version:
        advice = "; upgrade Comsat" if stamp.version > newest_version else ""
        raise ComsatError(f"a {kind} of version {stamp.version}, but the newest known is {newest_version}{advice}")


@cache
def _decoder(shape: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(shape)


def decode_json(text: bytes, shape: Any, problem: str, dec_hook: Any = None) -> Any:
    """`text` as the typed structure `shape`, or a ComsatError that begins with `problem`."""
    try:
        return (msgspec.json.Decoder(shape, dec_hook=dec_hook) if dec_hook else _decoder(shape)).decode(text)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ComsatError(f"{problem}: {error}") from error
