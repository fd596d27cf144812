"""The CPU time that reading a replay or a dump takes, beside that of only decompressing it."""

import lzma
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.pages import markdown
from comsat.replays.games import parse_game
from comsat.replays.rep.sections import unpack_sections
from comsat.replays.replay import parse_replay

REPEATS = 3


def milliseconds(work: Callable[[bytes], object], content: bytes) -> float:
    work(content)  # the first call loads the compiled code
    start = time.process_time()
    for _ in range(REPEATS):
        work(content)
    return (time.process_time() - start) * 1000 / REPEATS


def replays_speed(data: Path) -> str:
    rows = []
    for pattern, stages in {
        "replays/*.rep": {"decompressing": unpack_sections, "parsing too": parse_replay, "with builds": parse_game},
        "dumps/*.xz": {"decompressing": lzma.decompress, "with builds": parse_game},
    }.items():
        contents = [path.read_bytes() for path in sorted(data.glob(pattern))]
        times = np.array([[milliseconds(work, content) for content in contents] for work in stages.values()])
        for name, (median, high) in zip(stages, np.percentile(times, [50, 90], 1).T, strict=True):
            title = f"{len(contents)} {Path(pattern).parent}, {name}"
            rows.append([title, f"{median:.1f}", f"{high:.1f}", f"{median / np.median(times[0]):.1f}"])
    return markdown(["ms for a file", "median", "90th percentile", "times decompressing"], rows)
