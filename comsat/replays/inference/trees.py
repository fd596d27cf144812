"""The boosted trees that judge attempts, as plain arrays. `comsat/training/replay_trees.py` fits them."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import msgspec

from comsat.errors import FilePath
from comsat.replays.inference.items import WAYS
from comsat.storage import Archive, Array, decode_json, write_archive

WALK = len(WAYS)  # after one forest for each way comes the one for a builder's walk, in log frames
DEPTH = 5

_KIND, _VERSION = "build-trees", 1


class Trees(NamedTuple):
    """Full trees of `DEPTH` levels, laid out as heaps: node n leads to 2n + 1, or to 2n + 2 if over its threshold."""

    features: Array  # (trees, inner nodes): the column that each node tests
    thresholds: Array  # (trees, inner nodes)
    leaves: Array  # (trees, leaves): a forest's score is the sum over its trees
    bounds: Array  # forest f has the trees from bounds[f] up to bounds[f + 1]


class _Header(msgspec.Struct):
    columns: list[str]
    format: str = f"comsat-{_KIND}"
    version: int = _VERSION


def write_trees(trees: Trees, columns: list[str], path: FilePath) -> None:
    write_archive(path, msgspec.json.encode(_Header(columns)), trees._asdict())


@cache
def bundled_trees() -> tuple[Trees, list[str]]:
    """The trees, and the names of the columns that they were fitted on."""
    with (files(__package__) / "trees.npz").open("rb") as file:
        archive = Archive(file, _KIND, _VERSION)
        header: _Header = decode_json(archive.header, _Header, "the bundled trees are damaged")
        return Trees(*map(archive.array, Trees._fields)), header.columns
