"""Remake every figure of speed and memory in the docs. Run it on a machine that has no other work."""

import os
import platform
import subprocess
import sys
from functools import partial
from pathlib import Path

import numba
from llvmlite.binding import get_host_cpu_name

from benchmarks import aligner, live, training
from benchmarks.batches import batches
from benchmarks.pages import ROOT, markdown, run, table
from benchmarks.replays_limits import replays_limits
from benchmarks.replays_speed import replays_speed


def machine(_: object) -> str:
    row = [get_host_cpu_name(), os.cpu_count(), platform.system(), platform.python_version(), numba.__version__]
    return markdown(["processor", "cores", "system", "Python", "numba"], [row])


def run_script(name: str, data: Path, write: bool) -> None:
    """One that has a command line of its own."""
    command = [sys.executable, "-m", f"benchmarks.{name}", data.resolve(), *["--write"] * write]
    subprocess.run(command, cwd=ROOT, check=True)


PARTS = {
    make.__name__: table("docs/performance.md", make.__name__, make)
    for make in (
        machine,
        live.latency,
        live.startup,
        live.load,
        aligner.aligner,
        training.training,
        training.scale,
        batches,
        replays_speed,
        replays_limits,
    )
} | {name: partial(run_script, name) for name in ("bridge", "java", "report", "runtime")}

if __name__ == "__main__":
    run(__doc__, PARTS)
