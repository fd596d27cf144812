"""A bot's own builds, by its own names."""

import csv
import difflib
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from comsat.errors import ComsatError, FilePath, naming
from comsat.models.openings.vocabulary import all_ids

MAX_BUILDS = 64
MAX_NAME = 128
MAX_BUILD_FACTS = 32
_MAX_FILE_BYTES = 64 << 10
_SEPARATORS = "\t,;=|"
_QUOTED_CELL = re.compile(rf'(?<![^\n{_SEPARATORS}]) *"(?:[^"]|"")*+"(?= *(?:[\n{_SEPARATORS}]|$)| +#| +\w\.\w)')
# A line that is all comment, or else one row, whose quoted cells may hold line ends.
_ROW = re.compile(rf" *#.*\n?|(?:{_QUOTED_CELL.pattern}|.)*+\n?")
# A comment, a code fence, Excel's hint of the separator, and the rule under a Markdown table's header.
_NO_BUILD = re.compile(rf"\s*#|```|sep=[{_SEPARATORS}]$|\|[-:| ]+$")
_ODD_SPACE = re.compile(r"[^\S\n\t]")  # such as the non-breaking one of a web page
_HASH = re.compile(r"(?<=\s)#")
_ID = r"[A-Za-z]\.[A-Za-z_.]+"
_LAST_WORD_IS_ID = re.compile(rf"(.*?)[\s:]+({_ID})")
_ENDS_WITH_ID = re.compile(rf"(?<!\w){_ID}[\s\"{_SEPARATORS}]*$")
_HOLDS_ID = re.compile(rf"[\s:{_SEPARATORS}]\"?({_ID})\"? *(?:[#{_SEPARATORS}]|$)")
_NUMBER = re.compile(rf"#\d+[a-z]? *(?:[#{_SEPARATORS}]|$)|# \d+[\s:{_SEPARATORS}]+{_ID}")
_NAME_TITLES, _OPENING_TITLES = ("name", "build", "build name"), ("opening", "id", "opening id")
_PURPOSE_TITLES = ("good against", "good"), ("never against", "never")
_PURPOSE = re.compile(r"\b(good|never)[ _-]against\b\s*[:=]", re.IGNORECASE)
_Facts = Annotated[tuple[Annotated[str, Meta(max_length=64)], ...], Meta(max_length=MAX_BUILD_FACTS)]


class Build(Struct, frozen=True):
    """`opening` is the id of the opening that it is like, if any. The other two name facts."""

    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
    opening: str | None = None
    good_against: _Facts = ()
    never_against: _Facts = ()


class _Header(NamedTuple):
    line: int
    separator: str
    columns: int
    name: int
    opening: int | None
    good: int | None
    never: int | None


def check_repertoire(builds: Sequence[Build], facts: Collection[str] | None = None) -> list[Build]:
    """The builds, with each opening and fact spelled as Comsat does. `facts` are those that may be named."""
    checked: list[Build] = []
    for build in builds:
        if facts is not None:
            good, never = (
                tuple(_fact_named(name, facts, build) for name in names)
                for names in (build.good_against, build.never_against)
            )
            build = Build(build.name, build.opening, good, never)
        checked.append(_checked(build, checked))
    return checked


def _fact_named(name: str, facts: Collection[str], build: Build) -> str:
    """In any letter case, unless a user's `Proxy` stands beside the bundled `proxy`."""
    alike = [name] if name in facts else [fact for fact in facts if fact.lower() == name.lower()]
    if len(alike) == 1:
        return alike[0]
    if alike:
        raise ComsatError(f"the build {build.name!r} names {name!r}, which may be {' or '.join(alike)}: spell it so")
    by_lower = {fact.lower(): fact for fact in facts}
    close = difflib.get_close_matches(name[:80].lower(), by_lower, 1)
    hint = f"did you mean {by_lower[close[0]]}?" if close else "docs/facts.md lists them"
    raise ComsatError(f"the build {build.name!r} names {name[:80]!r}, which is no fact; {hint}")


def read_repertoire(path: FilePath) -> list[Build]:
    """One build a line: its name, and then perhaps an opening's id, `good against: FACTS` and `never against: FACTS`.

    `#` begins a comment, but not in "Mech #2".
    """
    with naming(path):
        with Path(path).open("rb") as file:
            content = file.read(_MAX_FILE_BYTES + 1)
        if len(content) > _MAX_FILE_BYTES:
            raise ComsatError(f"the file is over the limit of {_MAX_FILE_BYTES >> 10} KiB")
        try:
            rows = dict(_rows(unicodedata.normalize("NFC", content.decode("utf-8-sig"))))
        except UnicodeDecodeError as error:
            raise ComsatError("it is not UTF-8 text: save it as that") from error
        titles = (_header(_without_comment(row, False), number) for number, row in rows.items())
        header = next(filter(None, titles), None)
        builds: list[Build] = []
        for number, row in rows.items():
            line = _without_comment(row, in_table=header is not None)
            if line.strip(_SEPARATORS + ' "') and not (header and (number <= header.line or _header(line, number))):
                with naming(f"line {number}"):
                    builds.append(_checked(_build_in(line, header), builds))
        if not builds:
            raise ComsatError("it names no build")
        return builds


def _rows(text: str) -> Iterator[tuple[int, str]]:
    """Each row that may hold a build, on one line, with the number of the line that it begins on."""
    number = 1
    for row in _ROW.findall(_ODD_SPACE.sub(" ", "\n".join(text.splitlines()))):
        line = row.removesuffix("\n").replace("\n", " ")
        if line and not _NO_BUILD.match(line):
            yield number, line
        number += row.count("\n")


def _without_comment(line: str, in_table: bool) -> str:
    """A `#` is part of a name if it is quoted, numbers the build, or has the build's opening after it."""
    unquoted = _QUOTED_CELL.sub(lambda cell: cell[0].replace("#", "_"), line)
    for mark in islice(_HASH.finditer(unquoted), MAX_NAME):
        before, rest = line[: mark.start()], line[mark.start() :]
        has_opening = any(found.lower() in _ids() for found in _HOLDS_ID.findall(rest))
        # Typed by hand, "BBS # or FD, T.factory.expand" has a comment. A spreadsheet makes none.
        in_name = _NUMBER.match(rest) or (has_opening and (in_table or not rest[1].isspace()))
        if not in_name or _ENDS_WITH_ID.search(before[-MAX_NAME:]):
            return before
    return line


@cache
def _ids() -> dict[str, str]:
    return {id_.lower(): id_ for id_ in all_ids()}


def _cells(line: str, separator: str) -> list[str]:
    try:
        return [
            " ".join(cell.split()) for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        ]
    except csv.Error as error:
        raise ComsatError(str(error)) from error


def _separator_of(line: str) -> str:
    unquoted = re.sub(r'"[^"]*"', "", line)
    return next((mark for mark in unquoted.strip() if mark in _SEPARATORS), _SEPARATORS[0])


def _header(line: str, number: int) -> _Header | None:
    separator = _separator_of(line)
    titles = [cell.lower().replace("_", " ") for cell in _cells(line, separator)]
    name, *others = (
        next((titles.index(title) for title in known if title in titles), None)
        for known in (_NAME_TITLES, _OPENING_TITLES, *_PURPOSE_TITLES)
    )
    if name is None or (others == [None] * len(others) and sum(map(bool, titles)) > 1):
        return None
    return _Header(number, separator, len(titles), name, *others)


def _build_in(line: str, header: _Header | None) -> Build:
    if header and (header.opening, header.good, header.never) != (None, None, None):
        cells = _cells(line, header.separator) + [""] * header.columns
        if any(cells[header.columns :]):
            raise ComsatError("it has more columns than the header; put a name with a separator in quotes")
        opening, good, never = ("" if at is None else cells[at] for at in (header.opening, header.good, header.never))
        return Build(cells[header.name], opening, _facts_in(good), _facts_in(never))
    line, *purposes = _PURPOSE.split(line)
    said = {"good": "", "never": ""}
    for word, facts in zip(purposes[::2], purposes[1::2], strict=True):
        said[word.lower()] += "," + facts
    if purposes:
        line = (line[:-1] if line.count('"') % 2 else line).rstrip(_SEPARATORS + " ")
    build = _named_build(line)
    return Build(build.name, build.opening, *map(_facts_in, said.values()))


def _facts_in(text: str) -> tuple[str, ...]:
    return tuple(name for name in re.findall(r"[^\s,;|=+/&\"]+", text) if name not in ("and", "or"))


def _named_build(line: str) -> Build:
    if not line:
        return Build("")
    name, *rest = _cells(line.strip(), _separator_of(line))
    rest = [cell for cell in rest if cell]
    if len(rest) > 1:
        raise ComsatError(f"expected a name and an opening, but found {len(rest) + 1} things")
    if not rest and (spaced := _LAST_WORD_IS_ID.fullmatch(name)):
        return Build(spaced[1], spaced[2])
    return Build(name, rest[0] if rest else name if name.lower() in _ids() else None)


def _checked(build: Build, earlier: Sequence[Build]) -> Build:
    ids = _ids()
    if len(earlier) >= MAX_BUILDS:
        raise ComsatError(f"more than the limit of {MAX_BUILDS} builds")
    if not build.name:
        raise ComsatError("the build's name is missing")
    if len(build.name) > MAX_NAME or min(build.name) < " ":
        raise ComsatError(f"a build's name may have {MAX_NAME} characters, and no control characters")
    if any(build.name == other.name for other in earlier):
        raise ComsatError(f"the build {build.name!r} is named twice")
    if build.opening and build.opening.lower() not in ids:
        close = difflib.get_close_matches(build.opening.lower()[:80], ids, 1)
        hint = f"did you mean {ids[close[0]]}?" if close else "`comsat model show` lists them"
        raise ComsatError(f"{build.opening[:80]!r} is no opening's id; {hint}")
    good, never = (tuple(dict.fromkeys(names)) for names in (build.good_against, build.never_against))
    if max(len(good), len(never)) > MAX_BUILD_FACTS:
        raise ComsatError(f"a build may be good against {MAX_BUILD_FACTS} facts, and never against as many")
    if both := [name for name in good if name in never]:
        raise ComsatError(f"the build {build.name!r} is both good against {both[0][:80]} and never against it")
    return Build(build.name, ids[build.opening.lower()] if build.opening else None, good, never)
