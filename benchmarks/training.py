"""The time and memory of `comsat train`, on the corpus and on several times as much."""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from benchmarks.pages import markdown
from comsat.game.recording import read_recording, write_recording

COPIES = 4  # enough to pass the size at which fitting takes a sample of the games


def decompress(folder: Path) -> float:
    began = time.perf_counter()
    for path in folder.rglob("*.npz"):
        with zipfile.ZipFile(path) as archive:
            for name in archive.namelist():
                archive.read(name)
    return time.perf_counter() - began


def train(scratch: Path, *folders: Path) -> tuple[float, float]:
    """Seconds, and the most GiB that it and its workers held together."""
    command = [sys.executable, "-m", "comsat", "train", *folders, "--out", scratch / "model.npz"]
    began, peak = time.perf_counter(), 0
    with psutil.Popen(command, env=os.environ | {"COMSAT_CACHE_DIR": str(scratch / "cache")}) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))
            time.sleep(0.5)  # each look takes time from the training
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - began, peak / 2**30


def write_copies(paths: list[Path], copies: int, folder: Path) -> None:
    """Each copy's units come up to 6% sooner, so that its build orders fall in other buckets."""
    random = np.random.default_rng(0)
    for path in paths:
        game = read_recording(path)
        for copy in range(copies):
            pace, timed = (
                random.uniform(0.94, 1),
                {name: getattr(game.rows, name).copy() for name in ("units", "sightings", "research")},
            )
            for table in timed.values():
                table["frame"] = table["frame"] * pace
            write_recording(replace(game, rows=game.rows._replace(**timed)), folder / f"{copy}-{path.name}")


def _row(name: str, games: int, spent: tuple[float, float], floor: float) -> list[object]:
    return [name, f"{games:,}", f"{spent[0]:.0f}", f"{spent[0] / floor:.1f}", f"{spent[1]:.2f}"]


_HEADER = ["", "games", "seconds", "times decompressing", "GiB"]


def training(data: Path) -> str:
    corpus = data / "recordings"
    paths, floor = sorted(corpus.glob("*.npz")), decompress(corpus)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_copies(paths[:10], 1, scratch / "new")
        rows = [
            ["floor: only decompressing, 1 core", len(paths), f"{floor:.1f}", "1", ""],
            _row("cold", len(paths), train(scratch, corpus), floor),
        ]
        rows.append(_row("10 games added", len(paths) + 10, train(scratch, corpus, scratch / "new"), floor))
    return markdown(_HEADER, rows)


def scale(data: Path) -> str:
    paths = sorted(data.glob("recordings/*.npz"))
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        write_copies(paths, COPIES, scratch / "games")
        cold = train(scratch, scratch / "games")
        warm = train(scratch, scratch / "games")
        cached = sum(path.stat().st_size for path in (scratch / "cache").rglob("*") if path.is_file()) / 2**30
    games, floor = COPIES * len(paths), COPIES * decompress(data / "recordings")
    rows = [[*_row(name, games, spent, floor), f"{cached:.2f}"] for name, spent in (("cold", cold), ("cached", warm))]
    for count in 100_000, 1_000_000:
        hours = (cold[0] - warm[0]) * count / games / 3600
        rows.append(
            ["reading, extrapolated", f"{count:,}", f"{hours:.1f} hours", "", "", f"{cached * count / games:.0f}"]
        )
    return markdown([*_HEADER, "GiB of cache"], rows)
