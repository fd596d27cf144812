"""Figures as Markdown tables, and the marked places in the docs where they stand."""

import argparse
import os
import re
import time
import traceback
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from threadpoolctl import threadpool_limits

ROOT = Path(__file__).resolve().parent.parent
Part = Callable[[Path, bool], None]  # takes the folder of real games, and whether to write


def markdown(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    header = list(header)
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in [header, ["---"] * len(header), *rows])


def publish(page: str, name: str, table: str, write: bool) -> None:
    """Print the table, and with `write` put it between the page's marks of that name."""
    print(f"\n{name}\n{table}", flush=True)
    if write:
        path = ROOT / page
        text, found = re.subn(
            f"(<!-- {name} -->).*?(<!-- end -->)",
            lambda marks: f"{marks[1]}\n{table}\n{marks[2]}",
            path.read_text("utf-8"),
            flags=re.DOTALL,
        )
        if not found:
            raise LookupError(f"{page} has no place for {name}")
        path.write_text(text, "utf-8", newline="\n")


def arguments(description: str | None, parts: Iterable[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "data",
        nargs="?",
        type=Path,
        default=os.environ.get("COMSAT_DATA", ROOT.parent / "shared" / "data"),
        help="the folder of real games",
    )
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts), help="just these tables")
    parser.add_argument("--write", action="store_true", help="put the figures in the docs")
    return parser.parse_args()


def table(page: str, name: str, make: Callable[[Path], str]) -> Part:
    """The part that makes one table from the folder of real games."""
    return lambda data, write: publish(page, name, make(data), write)


def run(description: str | None, parts: Mapping[str, Part]) -> None:
    """Run the parts that the command line asks for. One that fails does not cost the others."""
    options, failed = arguments(description, parts), []
    for name in (name for name in parts if name in options.only):
        began = time.perf_counter()
        try:
            with threadpool_limits(1, "blas"):
                parts[name](options.data, options.write)
        except Exception:
            traceback.print_exc()
            failed.append(name)
        print(f"({name}: {time.perf_counter() - began:.0f} s)", flush=True)
    if failed:
        raise SystemExit(f"failed: {' '.join(failed)}")
