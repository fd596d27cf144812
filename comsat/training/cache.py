"""Studied games, kept in the user's cache folder so that each file is read only once."""

import hashlib
import os
import pickle
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import comsat
from comsat.errors import ComsatError, naming
from comsat.folders import cache_folder
from comsat.replays.sources import Source
from comsat.storage import DAY_SECONDS, atomic_write, remove_stale
from comsat.training.examples import GameExamples

# A change to any of these may change what is made of a file.
_EXTRACTING_CODE = ("game/**/*", "maps/*", "replays/**/*", "features/*", "combat/*", "training/examples.py")
_DIGEST_LETTERS = 16
_LAYOUTS = "examples", "comsat/training/cache"  # what such a folder holds, today and in the first release


def pack(game: GameExamples) -> bytes:
    return zlib.compress(pickle.dumps(game, pickle.HIGHEST_PROTOCOL), 1)


def unpack(packed: bytes) -> GameExamples:
    """Only for what `pack` made: a user's own files never come here."""
    return pickle.loads(zlib.decompress(packed))


class ExampleCache:
    """A file is known by its place, size and time of change. Other versions' caches go after a day without use."""

    def __init__(self, with_skill: bool = False) -> None:
        self._with_skill = with_skill
        self._folder = cache_folder() / _code_digest() / "examples"
        with suppress(OSError):
            os.utime(self._folder.parent)
        # The folder may be one of the user's, so only what looks like a cache of ours goes.
        others = (path for path in cache_folder().glob("[0-9a-f]" * _DIGEST_LETTERS) if path != self._folder.parent)
        remove_stale((path for path in others if any((path / inner).is_dir() for inner in _LAYOUTS)), DAY_SECONDS)

    def key_of(self, source: Source) -> str:
        with naming(source.name):
            if source.problem:
                raise ComsatError(source.problem)
            path = Path(source.path).resolve()
            status = path.stat()
        place = repr((str(path), source.member and source.member.header_offset, self._with_skill))
        return f"{hashlib.sha256(place.encode()).hexdigest()[:32]} {status.st_size} {status.st_mtime_ns}"

    def get(self, key: str) -> GameExamples | None:
        """An entry that is damaged, which zlib's checksum tells, is as good as none."""
        with suppress(OSError, zlib.error):
            stored_key, _, packed = self._path(key).read_bytes().partition(b"\n")
            if stored_key == key.encode():
                return unpack(packed)
        return None

    def put(self, key: str, packed: bytes) -> None:
        """A cache that cannot be written costs only time."""
        with suppress(ComsatError), atomic_write(self._path(key), durable=False) as file:
            file.write(key.encode() + b"\n" + packed)

    def _path(self, key: str) -> Path:
        """By the place alone, so that a file that has changed takes over its old entry."""
        return self._folder / key.split()[0]


@cache
def _code_digest() -> str:
    package, digest = Path(comsat.__file__).parent, hashlib.sha256()
    for path in sorted(path for pattern in _EXTRACTING_CODE for path in package.glob(pattern)):
        if path.suffix in (".py", ".csv", ".npz"):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:_DIGEST_LETTERS]
