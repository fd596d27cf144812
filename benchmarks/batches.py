"""Replaying and reviewing the human games, beside an earlier release from this repository's history."""

import dataclasses
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from msgspec.structs import replace

from benchmarks.pages import ROOT, markdown
from comsat.game.recording import read_recording, write_recording

RELEASE = "5692f73"
REVIEWED_GAMES = 200


def batches(data: Path) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder, recordings = Path(name), sorted((data / "recordings").resolve().glob("*.npz"))
        subprocess.run(["git", "archive", "-o", folder / "release.zip", RELEASE, "comsat"], cwd=ROOT, check=True)
        shutil.unpack_archive(folder / "release.zip", folder / "release")
        for path in recordings[:REVIEWED_GAMES]:
            _copy_as_bot(path, folder / "games")
        now, then = (_Install(source, folder / at) for at, source in (("now", ROOT), ("then", folder / "release")))
        replay, review = ["replay", "--json", recordings[0].parent], ["review", folder / "games", "--me", "Bot"]
        replays = [now.seconds(*replay), now.seconds(*replay, "--jobs", 1), then.seconds(*replay)]
        reviews = [each.seconds(*review, "--out", each.folder / "review") for each in (now, then)]
        _copy_as_bot(recordings[REVIEWED_GAMES], folder / "games")
        added = [each.seconds(*review, "--out", each.folder / "review") for each in (now, then)]
    pairs = {
        f"`replay --json` of {len(recordings)} games": replays[::2],
        "the same on one core": replays[1:],
        f"`review` of {REVIEWED_GAMES} games": reviews,
        "the same, with one game added": added,
    }
    rows = ([title, f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}"] for title, (ours, theirs) in pairs.items())
    return markdown(["seconds", "Comsat", f"release {RELEASE}", "times as fast"], rows)


class _Install:
    """Its kernels are compiled before anything is timed."""

    def __init__(self, source: Path, folder: Path) -> None:
        self._source, self.folder = source, folder
        self.seconds("report", "--out", folder / "page.html")

    def seconds(self, *arguments: object) -> float:
        places = {"COMSAT_CACHE_DIR": str(self.folder / "cache"), "COMSAT_KERNEL_DIR": str(self.folder / "kernels")}
        command, began = [sys.executable, "-m", "comsat", *map(str, arguments)], time.perf_counter()
        quiet = subprocess.DEVNULL
        subprocess.run(command, cwd=self._source, env=os.environ | places, stdout=quiet, stderr=quiet, check=True)
        return time.perf_counter() - began


def _copy_as_bot(path: Path, folder: Path) -> None:
    """Player 0 of each game is given one name."""
    recording = read_recording(path)
    own, enemy = recording.header.players
    header = replace(recording.header, players=(replace(own, name="Bot"), enemy))
    write_recording(dataclasses.replace(recording, header=header), folder / path.name)
