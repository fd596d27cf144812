"""The in-process runtime beside the Python agent: how alike their reports are, their speed, and their memory.

Run `python -m benchmarks.runtime [--only PART] [--write]` from the repository, on Linux. It builds the C++ half first,
unless COMSAT_BRIDGE_PROGRAMS names the folder of a release build's programs.
"""

import os
import random
import re
import subprocess
import tempfile
import time
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.pages import ROOT, markdown, run, table
from bridge.tests.driver import Runtime, differing_keys, python_plays
from comsat.agent.agent import Agent, warm_up
from comsat.export.model import exported
from comsat.game.clock import REPORT_FRAMES
from comsat.game.fog import play, setup_of
from comsat.game.recording import SAMPLE_GAME, read_recording
from comsat.maps import atlas
from comsat.models.model import BUNDLED_MODEL, load_model

PARITY_GAMES, TIMED_GAMES, GAMES, OPPONENTS = 100, 12, 1000, 40
REPERTOIRE = [{"name": "A", "opening": "P.core.observer"}, {"name": "B", "never_against": ["one_base"]}, {"name": "C"}]
SCRATCH = tempfile.TemporaryDirectory()


@cache
def prepared() -> tuple[Path, Path]:
    """The program, and the exported model."""
    folder = Path(SCRATCH.name)
    (folder / "comsat.model").write_bytes(exported(load_model()))
    if not (programs := os.environ.get("COMSAT_BRIDGE_PROGRAMS")):
        configure = ["-S", ROOT / "bridge", "-B", folder, "-DCMAKE_BUILD_TYPE=Release"]
        for step in configure, ["--build", folder, "--target", "runtime_driver"]:
            subprocess.run(["cmake", *step], check=True, stdout=subprocess.DEVNULL)
    return Path(programs or folder / "bin") / "runtime_driver", folder / "comsat.model"


def some_games(data: Path, count: int) -> list[Path]:
    """People's games and bots', in turn."""
    halves = [
        random.Random(0).sample(sorted((data / kind).glob("*.npz")), count // 2)
        for kind in ("recordings", "engine-games")
    ]
    return [path for pair in zip(*halves, strict=True) for path in pair]


def parity(data: Path) -> str:
    program, model = prepared()
    reports, differing = 0, Counter()
    with Runtime(program) as runtime:
        for number, path in enumerate(some_games(data, PARITY_GAMES)):
            for player in 0, 1:
                game, settings = (path, player, number % 5 == 0), {"repertoire": REPERTOIRE * (number % 3 == 0)}
                settings["on_sight"] = number % 4 < 2
                _, _, expected = python_plays(load_model(), *game, **settings)
                reports += len(expected)
                differing += differing_keys(expected, runtime.play(model, *game, **settings)["reports"])
    alike = reports - differing.pop("any", 0)
    where = ", ".join(f"`{key}` in {count}" for key, count in differing.most_common()) or "nothing"
    row = [PARITY_GAMES, f"{reports:,}", f"{alike:,} ({alike / reports:.3%})", where]
    return markdown(["recordings, both seats", "reports", "alike in every key", "what differed"], [row])


def python_start(path: Path) -> float:
    """The microseconds to load the model and map, once all is imported and compiled."""
    setup = setup_of(read_recording(path), 0)
    atlas._remembered.cache_clear()
    began = time.thread_time()
    Agent(setup, load_model(BUNDLED_MODEL))
    return (time.thread_time() - began) * 1e6


def python_times(path: Path) -> list[float]:
    """The microseconds for each report."""
    recording = read_recording(path)
    setup = setup_of(recording, 0)
    agent, times = Agent(setup), []
    for frame, rows in list(play(recording, setup)):
        began = time.thread_time()
        agent.update(frame, rows)
        times += [(time.thread_time() - began) * 1e6] * (frame % REPORT_FRAMES == 0)
    return times


def speed(data: Path) -> str:
    program, model = prepared()
    warm_up(load_model())
    starts, times = {"C++": [], "Python": []}, {"C++": [], "Python": []}
    with Runtime(program) as runtime:
        for path in some_games(data, TIMED_GAMES):
            # The quickest of three for each report.
            answers = [runtime.play(model, path, reports=False) for _ in range(3)]
            starts["C++"].append(min(answer["start_time"] for answer in answers))
            starts["Python"].append(python_start(path))
            times["C++"] += np.min([answer["report_times"] for answer in answers], 0).tolist()
            times["Python"] += np.min([python_times(path) for _ in range(3)], 0).tolist()
    measures = {"mean": np.mean, "median": np.median, "p99": lambda values: np.percentile(values, 99)}
    rows = [
        (f"a report, {name}", measure(times["C++"]), measure(times["Python"])) for name, measure in measures.items()
    ]
    rows.append(("loading the model and map, slowest", max(starts["C++"]), max(starts["Python"])))
    return markdown(
        [f"{len(times['C++']):,} reports of {TIMED_GAMES} games", "runtime", "Python agent", "times as fast"],
        [
            [name, f"{ours / 1000:.3g} ms", f"{theirs / 1000:.3g} ms", f"{theirs / ours:.1f}"]
            for name, ours, theirs in rows
        ],
    )


def megabytes(process: int | str, field: str) -> str:
    status = Path(f"/proc/{process}/status").read_text()
    kilobytes = re.findall(field + r":\s+(\d+)", status)[0]
    return f"{int(kilobytes) / 1000:.1f}"


def memory(_: Path) -> str:
    program, model = prepared()
    sizes = []
    with Runtime(program) as runtime, tempfile.TemporaryDirectory() as folder:
        for number in range(1, GAMES + 1):
            settings = {"folder": folder, "opponent": f"bot {number % OPPONENTS}", "winner": number % 2}
            assert not runtime.play(model, SAMPLE_GAME, hide_race=number % 50 == 10, reports=False, **settings)[
                "problem"
            ]
            sizes += [megabytes(runtime.process.pid, "VmRSS")] * (number in (10, 100, GAMES))
        sizes.append(megabytes(runtime.process.pid, "VmHWM"))
        histories = sum(path.stat().st_size for path in Path(folder).rglob("*.json")) / 1e6
    header = ["after 10 games", "after 100", f"after {GAMES:,}", "peak", "the histories on disk", "the model's file"]
    return markdown(
        [f"{name}, MB" for name in header], [[*sizes, f"{histories:.1f}", f"{model.stat().st_size / 1e6:.1f}"]]
    )


def saving(data: Path) -> str:
    program, model = prepared()
    times, sizes = [], []
    with Runtime(program) as runtime:
        for path in some_games(data, PARITY_GAMES)[::2]:  # people's, which are the long ones
            with tempfile.TemporaryDirectory() as folder:
                times += runtime.play(model, path, folder=folder, save_games=1, copies=0)["write_times"]
                sizes += [saved.stat().st_size / 1e6 for saved in Path(folder).rglob("*.npz")]
    rows = [
        [name, *(f"{value:.2f}" for value in np.percentile(values, [50, 99, 100]))]
        for name, values in ((f"{len(times):,} writes, ms", np.divide(times, 1000)), (f"{len(sizes)} files, MB", sizes))
    ]
    return markdown(["saving games", "median", "p99", "most"], rows)


if __name__ == "__main__":
    makers = parity, speed, memory, saving
    run(__doc__, {make.__name__: table("docs/performance.md", make.__name__, make) for make in makers})
