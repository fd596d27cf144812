"""Studied games, kept in the user's cache folder so that each file is read only once."""

import hashlib
import pickle
import zlib
from functools import cache
from pathlib import Path

import joblib

import comsat
from comsat.errors import ComsatError, naming
from comsat.folders import cache_folder
from comsat.replays.sources import Source
from comsat.training.examples import GameExamples

# A change to any of these may change what is made of a file.
_EXTRACTING_CODE = ("game/**/*", "maps/*", "replays/**/*", "features/*", "combat/*", "training/examples.py")


def pack(game: GameExamples) -> bytes:
    return zlib.compress(pickle.dumps(game, pickle.HIGHEST_PROTOCOL), 1)


def unpack(packed: bytes) -> GameExamples:
    """Only for what `pack` made: a user's own files never come here."""
    return pickle.loads(zlib.decompress(packed))


class ExampleCache:
    """A file is known by its place, size and time of change."""

    def __init__(self) -> None:
        with naming(cache_folder()):
            self._stored = joblib.Memory(cache_folder() / _code_digest(), verbose=0).cache(_stored, ignore=["packed"])

    def key_of(self, source: Source) -> str:
        with naming(source.name):
            if source.problem:
                raise ComsatError(source.problem)
            path = Path(source.path).resolve()
            status = path.stat()
        return repr((str(path), source.member and source.member.header_offset, status.st_size, status.st_mtime_ns))

    def get(self, key: str) -> GameExamples | None:
        try:
            return unpack(self._stored(key, None))
        except (KeyError, zlib.error):
            return None

    def put(self, key: str, packed: bytes) -> None:
        self._stored.call(key, packed)


def _stored(key: str, packed: bytes | None) -> bytes:
    """joblib keeps what a function returns. The work is done elsewhere, perhaps on a machine without this folder."""
    if packed is None:
        raise KeyError(key)
    return packed


@cache
def _code_digest() -> str:
    package, digest = Path(comsat.__file__).parent, hashlib.sha256()
    for path in sorted(path for pattern in _EXTRACTING_CODE for path in package.glob(pattern)):
        if path.suffix in (".py", ".csv", ".npz"):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
