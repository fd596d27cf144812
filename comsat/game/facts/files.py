"""Facts in a TOML file: the bundled ones, and a user's own."""

import re
import tomllib
from collections.abc import Collection
from functools import cache
from importlib.resources import files
from pathlib import Path

from comsat.errors import ComsatError, FilePath, naming
from comsat.game.facts.declaration import Fact
from comsat.game.facts.language import parse_fact

MAX_FACTS = 128
MAX_FACTS_BYTES = 24 << 10  # so that it fits a start message, however it is escaped
_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_STRAIGHT_QUOTES = str.maketrans("\u201c\u201d\u201e\u2018\u2019", '"""\'\'')
_EXAMPLE = 'fast_gates = "second gateway by 1:45, before any core"'


@cache
def bundled_facts() -> tuple[Fact, ...]:
    return parse_facts((files("comsat.game") / "tables" / "facts.toml").read_text("utf-8"))


def read_facts_text(path: FilePath | None, taken: Collection[Fact] = ()) -> str:
    """The text of a user's file, if any, once it is known to parse."""
    if path is None:
        return ""
    with naming(path):
        with Path(path).open("rb") as file:
            content = file.read(MAX_FACTS_BYTES + 1)
        _check_size(len(content))
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            raise ComsatError("it is not UTF-8 text: save it as that") from error
        if not parse_facts(text, taken):
            raise ComsatError(f"it declares no fact. Write one a line, such as: {_EXAMPLE}")
        return text


def parse_facts(text: str, taken: Collection[Fact] = ()) -> tuple[Fact, ...]:
    """Each key is a fact's name, with or without a `[facts]` heading. None may give a `taken` name a new meaning."""
    _check_size(len(text))
    # A word processor or a web page brings other spaces and curly quotes.
    text = re.sub(r"[^\S\n]", " ", "\n".join(text.removeprefix("\ufeff").splitlines())).translate(_STRAIGHT_QUOTES)
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise ComsatError(f"{error}. A line should look like: {_EXAMPLE}") from error
    headed = [table.pop(key) for key in list(table) if key.lower() == "facts" and isinstance(table[key], dict)]
    entries = [entry for part in (table, *headed) for entry in part.items()]
    if len(entries) > MAX_FACTS:
        raise ComsatError(f"more than the limit of {MAX_FACTS} facts")
    facts: dict[str, Fact] = {}
    for name, words in entries:
        with naming(f"line {_line_of(name, text)}"):
            if not _NAME.fullmatch(name):
                raise ComsatError("a fact's name may have 64 letters, digits, - and _")
            if not isinstance(words, str):
                raise ComsatError(f"a fact is a name and words in quotes, such as: {_EXAMPLE}")
            fact = parse_fact(name, words)
            if name in facts or any(other.name == name and other.clauses != fact.clauses for other in taken):
                raise ComsatError(f"there is a fact named {name} already: choose another name")
            facts[name] = fact
    return tuple(facts.values())


def _check_size(size: int) -> None:
    if size > MAX_FACTS_BYTES:
        raise ComsatError(f"the facts are over the limit of {MAX_FACTS_BYTES >> 10} KiB")


def _line_of(key: str, text: str) -> int:
    found = re.search(rf"""^[ \t\[]*(?:facts\.)?["']?{re.escape(key)}["']?[ \t]*[=\].]""", text, re.MULTILINE)
    return text.count("\n", 0, found.start() if found else max(text.find(key), 0)) + 1
