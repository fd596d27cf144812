"""Writes the ids and numbers of `comsat.game` into the bridges, which cannot import it.

Run `python -m bridge.write_constants` from the repository after changing one. A test fails until you do.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

from comsat.game import clock, other_types, outcome, row_rules, rows, rules
from comsat.game.header import NEUTRAL_ROW

ROOT = Path(__file__).resolve().parent.parent
HEADER = ROOT / "bridge/src/rows/constants.hpp"
PYTHON_FILE = ROOT / "comsat/bridge/comsat_bot.py"
JAVA_FILE = ROOT / "bridge/java/src/main/java/comsat/Constants.java"
NOTICE = "Written by `python -m bridge.write_constants` from comsat/game, which explains them. Do not edit."


def named(module: object, names: str) -> dict[str, int]:
    return {name: getattr(module, name) for name in names.split()}


FLAGS = named(rows, "COMPLETED SEEN DETECTED FIGHTING BUSY LIFTED LOADED HALLUCINATION GONE")
STATES = named(rows, "STARTED FINISHED CANCELLED REVEALED")
NUMBERS = (
    named(clock, "REPORT_FRAMES SIGHTING_FRAMES MAX_FRAMES")
    | named(rows, "SAMPLE_FRAMES")
    | named(row_rules, "CHECK_FRAMES FIGHTING_FRAMES MOVE_PIXELS WORKER_MOVE_PIXELS PLACE_PIXELS CELL_TILES")
    | named(row_rules, "TECH_IDS UPGRADE_IDS LIFE_STEP KEY_LIMIT COMMAND_SLACK_FRAMES CANCEL_MORPH_FRAMES STIM_DAMAGE")
)
TYPES = (
    named(rules, "LARVA EGG")
    | {"CARRIER": rules.type_id("Carrier"), "SPIDER_MINE": rules.type_id("Vulture_Spider_Mine")}
    | named(other_types, "SCANNER_SWEEP GEYSER NONE UNKNOWN")
)
# Each under its name in Python and that of its function in C++.
TYPE_SETS = {
    ("WORKERS", "isWorker"): frozenset(rules.WORKERS.values()),
    ("BUILDINGS", "isBuilding"): row_rules.BUILDINGS,
    ("WITH_ROWS", "hasRows"): row_rules.WITH_ROWS,
    ("BLOCKING_EGGS", "isBlockingEgg"): row_rules.BLOCKING_EGGS,
    ("STIM_USERS", "usesStim"): row_rules.STIM_USERS,
    ("EARLY_MORPHS", "morphsEarly"): row_rules.EARLY_MORPHS,
    ("HATCHERIES", "isHatchery"): row_rules.HATCHERIES,
}
BY_TYPE = {
    ("MORPHED_FROM", "morphedFrom"): row_rules.MORPHED_FROM,
    ("HP_BEFORE_MORPH", "hpBeforeMorph"): row_rules.HP_BEFORE_MORPH,
}
LAYOUTS = named(rows, "UNIT_ROW ECONOMY_ROW RESEARCH_ROW") | {"NEUTRAL_ROW": NEUTRAL_ROW}


def runs(ids: frozenset[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each stretch of consecutive ids."""
    for _, run in groupby(enumerate(sorted(ids)), lambda pair: pair[1] - pair[0]):
        members = [member for _, member in run]
        yield members[0], members[-1]


def camel(name: str) -> str:
    return name.title().replace("_", "")


def header() -> str:
    def constants(kind: str, values: dict[str, int]) -> str:
        return "\n".join(f"constexpr {kind} k{camel(name)} = {value};" for name, value in values.items())

    def membership(name: str, ids: frozenset[int]) -> str:
        tests = [f"type == {low}" if low == high else f"(type >= {low} && type <= {high})" for low, high in runs(ids)]
        return f"constexpr bool {name}(int type) {{\n    return " + " ||\n           ".join(tests) + ";\n}"

    def lookup(name: str, values: dict[int, int]) -> str:
        cases = "".join(f"    if (type == {key}) return {value};\n" for key, value in values.items())
        return f"constexpr int {name}(int type) {{\n{cases}    return -1;\n}}"

    states = ", ".join(f"{camel(name)} = {value}" for name, value in STATES.items())
    parts = [
        f"// {NOTICE}\n// clang-format off\n#pragma once\n\n#include <cstdint>\n\nnamespace comsat::detail {{",
        constants("unsigned", FLAGS),
        f"enum class ResearchState : std::uint8_t {{ {states} }};",
        constants("int", NUMBERS | named(outcome, "BEATEN_PERCENT")),
        "namespace types {",
        constants("int", TYPES),
        *(membership(name, ids) for (_, name), ids in TYPE_SETS.items()),
        *(lookup(name, values) for (_, name), values in BY_TYPE.items()),
        "}  // namespace types\n}  // namespace comsat::detail\n",
    ]
    return "\n\n".join(parts)


def struct_format(layout: np.dtype[np.void]) -> str:
    letters = {"|u1": "B", "<i2": "h", "<u2": "H", "<i4": "i"}
    return "<" + "".join(letters[field[1]] for field in layout.descr)


def python_block() -> str:
    def literal(ids: frozenset[int]) -> str:
        parts = (str(low) if low == high else f"*range({low}, {high + 1})" for low, high in runs(ids))
        return "{" + ", ".join(parts) + "}"

    private = STATES | NUMBERS | TYPES
    private |= {name: literal(ids) for (name, _), ids in TYPE_SETS.items()}
    private |= {name: values for (name, _), values in BY_TYPE.items()}
    private |= {name: f'struct.Struct("{struct_format(layout)}")' for name, layout in LAYOUTS.items()}
    lines = [f"{name} = {value}" for name, value in FLAGS.items()]
    lines += [f"_{name} = {value}" for name, value in private.items()]
    lines.append(f'_Row = namedtuple("_Row", "{" ".join(rows.UNIT_ROW.names)}")')
    return "\n".join(lines)


def java_class() -> str:
    """Java only reads the game, so it needs few of them."""
    names = "COMPLETED DETECTED BUSY LIFTED LOADED HALLUCINATION"
    names += " REPORT_FRAMES CELL_TILES TECH_IDS UPGRADE_IDS COMMAND_SLACK_FRAMES"
    fields = "".join(f"    static final int {name} = {(FLAGS | NUMBERS)[name]};\n" for name in names.split())
    eggs = " || ".join(f"type == {egg}" for egg in sorted(row_rules.BLOCKING_EGGS))
    return (
        f"// {NOTICE}\npackage comsat;\n\nfinal class Constants {{\n{fields}\n    private Constants() {{}}\n\n"
        f"    static boolean isBlockingEgg(int type) {{\n        return {eggs};\n    }}\n}}\n"
    )


def contents() -> dict[Path, str]:
    """What each file should hold."""
    block = re.compile(f"(# {re.escape(NOTICE)}\n).*?(# End of the written constants)", re.DOTALL)
    text, found = block.subn(lambda marks: f"{marks[1]}{python_block()}\n{marks[2]}", PYTHON_FILE.read_text("utf-8"))
    if not found:
        raise SystemExit(f"{PYTHON_FILE} has lost the comments that mark its constants")
    return {HEADER: header(), PYTHON_FILE: text, JAVA_FILE: java_class()}


if __name__ == "__main__":
    for path, text in contents().items():
        path.write_text(text, "utf-8", newline="\n")
