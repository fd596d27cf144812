"""What a review made of each file, kept in the user's cache folder so that the next one reads only what is new."""

import contextlib
import hashlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

import comsat
from comsat.errors import ComsatError, FilePath, naming
from comsat.folders import cache_folder
from comsat.models.model import BUNDLED_MODEL
from comsat.review.results import FileResults
from comsat.storage import atomic_write


def stamp_of(names: Iterable[str], model: FilePath | None, facts: str) -> str:
    """It changes with all that a game's result or page depends on: the names, model and facts, and Comsat itself."""
    digest = hashlib.sha256(repr((sorted(names), facts)).encode())
    package = Path(comsat.__file__).parent
    code = sorted(path for path in package.rglob("*.*") if path.is_file() and "__pycache__" not in path.parts)
    for path in Path(model or BUNDLED_MODEL), *code:
        with naming(path):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


class ResultCache:
    """A file is known by the digest of its content, so it may be moved or renamed."""

    def __init__(self, stamp: str) -> None:
        self._folder = cache_folder() / "reviews" / stamp

    def get(self, digest: str) -> FileResults | None:
        try:
            return msgspec.json.decode((self._folder / f"{digest}.json").read_bytes(), type=FileResults)
        except (OSError, msgspec.DecodeError):
            return None

    def put(self, digest: str, results: FileResults) -> None:
        """A cache that cannot be written only makes the next review slower."""
        with contextlib.suppress(ComsatError), atomic_write(self._folder / f"{digest}.json") as file:
            file.write(msgspec.json.encode(results))
