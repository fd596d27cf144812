"""Writes the in-process Comsat as one header and one source file, to drop into a bot's project.

Run `python bridge/amalgamate.py FOLDER`. It needs nothing but Python. `comsat embed` does this, and adds a model.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

BRIDGE = Path(__file__).resolve().parent
NOTICE = "// Comsat in one file, written by `comsat embed`. Do not edit. docs/bots.md is the guide.\n"
# What includes windows.h or BWAPI.h comes last, so that their macros touch nothing else.
SOURCES = "json/*.cpp rows/[!p]*.cpp adviser.cpp runtime/*.cpp saving/*.cpp bwapi/*.cpp rows/p*.cpp"
_OWN_INCLUDE = re.compile(r'#include "(.+)"')
_FOR_THE_SERVER = re.compile(r"#ifndef COMSAT_EMBEDDED\n.*?#endif\n", re.DOTALL)


def lines_of(path: Path, seen: set[Path]) -> Iterator[str]:
    if path in seen:
        return
    seen.add(path)
    yield f"\n// {path.relative_to(BRIDGE).as_posix()}\n"
    for line in _FOR_THE_SERVER.sub("", path.read_text("utf-8")).splitlines(keepends=True):
        if not (included := _OWN_INCLUDE.match(line)):
            yield "" if line.startswith("#pragma once") else line
        elif included[1] != "comsat.hpp":
            yield from lines_of(BRIDGE / "src" / included[1], seen)


def files() -> dict[str, str]:
    seen: set[Path] = set()
    paths = [path for pattern in SOURCES.split() for path in sorted((BRIDGE / "src").glob(pattern))]
    body = "".join(line for path in paths for line in lines_of(path, seen))
    start = '#ifndef COMSAT_EMBEDDED\n#define COMSAT_EMBEDDED\n#endif\n#include "comsat.hpp"\n'
    return {"comsat.hpp": (BRIDGE / "include" / "comsat.hpp").read_text("utf-8"), "comsat.cpp": NOTICE + start + body}


def write(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files().items():
        (folder / name).write_text(text, "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where comsat.hpp and comsat.cpp are written")
    chosen = parser.parse_args().folder
    try:
        write(chosen)
    except OSError as error:
        parser.exit(1, f"error: {chosen}: {error.strerror}\n")
    print(f"Wrote {chosen / 'comsat.hpp'} and {chosen / 'comsat.cpp'}")
