"""The pages: how long they take, what the dashboard costs the server, and how well a loss's cause is named.

Each run of a command is a new process, as a user's is. One run comes first and is not counted: it fills numba's cache.
"""

import contextlib
import csv
import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import numpy as np
import psutil

from benchmarks.pages import arguments, markdown, publish
from comsat.bridge.client import Client
from comsat.game.clock import FRAME_SECONDS, minutes_to_frames
from comsat.game.fog import play, setup_of
from comsat.game.outcome import outcome_of
from comsat.game.recording import SAMPLE_GAME, Recording, read_recording
from comsat.review.causes import decisive_fight
from comsat.review.fights import fights_of
from comsat.review.tracks import tracks_of

COMSAT = [sys.executable, "-m", "comsat"]
RUNS = 3
TIMED_GAMES = 10
SHORT_GAMES = 300
SHORT_GAME_FRAMES = 1200
MOST_LOSSES = 100


def seconds_of(*command: object, **options) -> float:
    began = time.perf_counter()
    subprocess.run([*COMSAT, *map(str, command)], check=True, capture_output=True, **options)
    return time.perf_counter() - began


def page_times(data: Path, folder: Path) -> str:
    with (data / "games.tsv").open(encoding="utf-8") as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["kind"] == "human"]
    frames = {data / "recordings" / f"{row['id']}.npz": int(row["frames"]) for row in rows}
    usual, longest = (
        min(frames, key=lambda game: abs(frames[game] - minutes_to_frames(20))),
        max(frames, key=frames.get),
    )
    commands = {f"a game of {minutes(frames[game])} minutes": ["report", game] for game in (usual, longest)}
    out, lines = folder / "page.html", []
    seconds_of("report", "--out", out)
    for name, command in (commands | {"the bundled model": ["model", "report"]}).items():
        median = statistics.median(seconds_of(*command, "--out", out) for _ in range(RUNS))
        lines.append([name, f"{median:.1f} s", f"{out.stat().st_size / 1e6:.1f} MB"])
    return markdown(["The page of", "Time", "Size"], lines)


def minutes(frames: float) -> int:
    return round(frames * FRAME_SECONDS / 60)


def causes(data: Path, _: Path) -> str:
    lines = []
    for name, folder in ("older bots", "bot-games"), ("newer bots", "engine-games"), ("humans", "recordings"):
        counts = Counter()
        for path in sorted((data / folder).glob("*.npz")):
            recording = read_recording(path)
            if (outcome := outcome_of(recording)).independent and counts["lost"] < MOST_LOSSES:
                whole, alone = (
                    named_killer(recording, 1 - outcome.winner, view) for view in (None, 1 - outcome.winner)
                )
                counts.update(lost=1, named=whole is not None, same=whole == alone)
        lines.append([name, counts["lost"], counts["named"], counts["same"]])
    return markdown(
        ["Games between", "Losses", "With a deciding fight", "The same killer from the loser's view"], lines
    )


def named_killer(recording: Recording, loser: int, view: int | None) -> int | None:
    tracks = tracks_of(recording.rows, view)
    fight = decisive_fight(fights_of(tracks), tracks, loser, recording.header.frames)
    return fight.killer(loser) if fight else None


@contextlib.contextmanager
def server(dashboard: bool) -> Iterator[tuple[Client, psutil.Process]]:
    """With the dashboard, the newest game's page is asked for every second, as a browser would."""
    command = [*COMSAT, "serve", "--address", "tcp://127.0.0.1:*", "--no-record", "--no-memory"]
    command += ["--dashboard-port", "0"] * dashboard
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    *url, address = (process.stdout.readline().split()[-1].decode() for _ in range(1 + dashboard))
    done, fetch = threading.Event(), build_opener(ProxyHandler({})).open

    def browse() -> None:
        while url and not done.wait(1):
            for game in json.load(fetch(f"{url[0]}games"))[-1:]:
                fetch(f"{url[0]}games/{game['key']}").read()

    browser = threading.Thread(target=browse)
    browser.start()
    try:
        with Client(address, timeout=60) as client:
            yield client, psutil.Process(process.pid)
    finally:
        done.set()
        browser.join()
        process.terminate()
        process.communicate()


def send(client: Client, recording: Recording, frames: int) -> list[float]:
    """The milliseconds that each report took."""
    setup, times = setup_of(recording, 0), []
    client.start(setup)
    for frame, rows in play(recording, setup):
        if frame > frames:
            break
        began = time.perf_counter()
        client.update(frame, rows)
        times.append((time.perf_counter() - began) * 1000)
    client.end()
    return times


def dashboard_cost(*_: Path) -> str:
    recording, lines = read_recording(SAMPLE_GAME), []
    for dashboard in False, True:
        with server(dashboard) as (client, process):
            times = [send(client, recording, recording.header.frames) for _ in range(TIMED_GAMES)]
            for _ in range(SHORT_GAMES):
                send(client, recording, SHORT_GAME_FRAMES)
            memory = sum(each.memory_info().rss for each in [process, *process.children()])
        name = "with the dashboard, and a browser on it" if dashboard else "alone"
        lines.append([name, *(f"{each:.1f} ms" for each in np.percentile(times, [50, 99])), f"{memory / 1e6:.0f} MB"])
    header = ["The server", "A report's round trip, median", "99th percentile", f"Memory after {SHORT_GAMES} games"]
    return markdown(header, lines)


PARTS = {"causes": causes, "page-times": page_times, "dashboard-cost": dashboard_cost}


def main() -> None:
    asked = arguments(__doc__, PARTS)
    for name in asked.only:
        with tempfile.TemporaryDirectory() as folder:
            page = "docs/commands.md" if name == "causes" else "docs/performance.md"
            publish(page, name, PARTS[name](asked.data, Path(folder)), asked.write)


if __name__ == "__main__":
    main()
