"""Whether what a released program prints today holds all that it printed then, but for the listed corrections."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

HERE = Path(__file__).parent
BOTH_SIDES = HERE.parent / "samples" / "2be834f91e.npz"
FREE_TEXTS = {"reason", "army_reason", "build_reason", "text", "message", "file", "question", "overlay"}
LISTED_BY = {"openings": "id", "archetypes": "id", "threats": "unit", "win_factors": "name", "research": "name"}
NO_VALUE = object()


@dataclass
class Correction:
    """A result that a release got wrong. `where` has patterns of paths, with spaces between; `*` spans slashes."""

    where: str
    why: str
    value: object = NO_VALUE  # the right value
    check: Callable[[object, object], bool] | None = None  # or, given the old and today's, whether today's is right
    pinned: str = ""  # or the name of a file in corrected/ that has many values, by path

    def __post_init__(self):
        assert [self.value is not NO_VALUE, bool(self.check), bool(self.pinned)].count(True) == 1, self.where
        self.values = json.loads(self.file.read_bytes()) if self.pinned and self.file.exists() else {}

    @property
    def file(self):
        return HERE / "corrected" / f"{self.pinned}.json"

    def matches(self, path):
        return any(fnmatchcase(path, pattern) for pattern in self.where.split())

    def pin(self, found):
        """Keeps today's value of each difference that lies at or below `where`."""
        for path, _, new in found:
            if self.matches(path) or any(self.matches(path[:at]) for at, letter in enumerate(path) if letter == "/"):
                self.values[path] = new
        lines = (f" {json.dumps(path)}: {json.dumps(value)}" for path, value in self.values.items())
        self.file.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def by_name(path, value):
    """A list whose order follows from its figures becomes a dict, so that a path names the item."""
    naming = LISTED_BY.get(path.rpartition("/")[2])
    if naming and isinstance(value, list) and all(isinstance(item, dict) and naming in item for item in value):
        return {item[naming]: item for item in value}
    return value


def differences(old, new, path="", corrections=(), is_text=False):
    """The path, the expected value and today's, wherever `new` does not hold what `old` did."""
    for at, correction in reversed(list(enumerate(corrections))):
        if correction.check and correction.matches(path):
            if not correction.check(old, new):
                yield path, f"right, as {correction.check.__name__} sees it", new
            return
        if path in correction.values or (correction.value is not NO_VALUE and correction.matches(path)):
            old, corrections = correction.values.get(path, correction.value), corrections[at + 1 :]
            break
    key = path.rpartition("/")[2]
    old, new = by_name(path, old), by_name(path, new)
    if key == "army_samples":  # they are drawn at random
        old, new = len(old), len(new)
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() <= new.keys():
        for name, value in old.items():
            is_title = name == "name" and ("id" in old or "opening" in old)
            is_free = is_title or name in FREE_TEXTS or key == "fact_reasons"
            yield from differences(value, new[name], f"{path}/{name}", corrections, is_free)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{path}/{at}", corrections)
    elif is_text and isinstance(old, str) and isinstance(new, str) and (new or not old):
        return
    elif key.endswith("frame") and key != "frame" and type(old) is type(new) is int and abs(old - new) <= 1:
        return  # a quantile is cut to a whole frame, so the last bit of a sum may move it
    elif new != (pytest.approx(old, rel=1e-4, abs=2e-4) if isinstance(old, float) else old):
        yield path, old, new


def printed_by(program):
    return json.loads((HERE / "printed" / f"{program}.json").read_bytes())


def assert_holds(program, today, corrections):
    """With COMSAT_PIN set to a correction's `pinned`, that file first takes today's values."""
    for correction in corrections:
        if correction.pinned and correction.pinned == os.environ.get("COMSAT_PIN"):
            correction.pin(list(differences(printed_by(program), today, program, corrections)))
    found = differences(printed_by(program), today, program, corrections)
    complaints = [f"{path} should be {old!r}, and is {new!r}" for path, old, new in found]
    assert not complaints, "\n".join(["A wrong result is corrected in tests/release/corrections.py.", *complaints])
