"""The server as a bot meets it: a process of its own, on a real socket."""

import gc
import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import msgspec
import numpy as np
import psutil
import zmq

from benchmarks.pages import markdown
from comsat.agent.agent import Agent, warm_up
from comsat.bridge.client import Client
from comsat.game.clock import minutes_to_frames
from comsat.game.fog import play, setup_of
from comsat.game.recording import Recording, read_recording
from comsat.models.model import load_model

COMSAT = [sys.executable, "-m", "comsat"]
ECHO = """
import zmq
socket = zmq.Context().socket(zmq.ROUTER)
print(socket.bind_to_random_port("tcp://127.0.0.1"), flush=True)
while True:
    socket.send_multipart(socket.recv_multipart())
"""
SPANS = {"all": (0, 999), "minutes 50 on": (50, 999)}


@contextmanager
def serving() -> Iterator[tuple[str, psutil.Process, Path]]:
    with tempfile.TemporaryDirectory() as folder:
        command = [*COMSAT, "serve", "--address", "tcp://127.0.0.1:*", "--write-dir", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                yield server.stdout.readline().split()[-1], psutil.Process(server.pid), Path(folder)
            finally:
                server.terminate()


def megabytes(process: psutil.Process) -> float:
    return process.memory_info().rss / 1e6


def real_games(data: Path) -> list[Recording]:
    """Every eighth game, and the longest five."""
    paths = sorted(data.glob("recordings/*.npz"))
    longest = sorted(paths, key=lambda path: -len(np.load(path)["economy.frame"]))[:5]
    return [read_recording(path) for path in dict.fromkeys([*paths[::8], *longest])]


def timed(adviser: Agent | Client, game: Recording, player: int) -> Iterator[tuple[int, float]]:
    """Rows come every 24 frames, as the bridge sends them. Timed is the call that completes a report."""
    for frame, rows in play(game, setup_of(game, player), 24):
        began = time.perf_counter()
        if reports := adviser.update(frame, rows):
            if isinstance(adviser, Agent):
                msgspec.json.encode(reports)
            yield frame, 1000 * (time.perf_counter() - began)


def echo_times() -> list[float]:
    with (
        subprocess.Popen([sys.executable, "-c", ECHO], stdout=subprocess.PIPE, text=True) as echo,
        zmq.Context.instance().socket(zmq.DEALER) as socket,
    ):
        socket.connect(f"tcp://127.0.0.1:{echo.stdout.readline().strip()}")
        times = []
        for _ in range(3000):
            began = time.perf_counter()
            socket.send_multipart([bytes(500)] * 6)
            socket.recv_multipart()
            times.append(1000 * (time.perf_counter() - began))
        echo.kill()
    return times


def latency(data: Path) -> str:
    games, inside, outside = real_games(data), [], []
    warm_up(load_model())
    gc.freeze()  # as the server does
    for at, game in enumerate(games):
        inside += timed(Agent(setup_of(game, at % 2)), game, at % 2)
    with serving() as (address, _, _), Client(address) as client:
        for at, game in enumerate(games):
            client.start(setup_of(game, at % 2))
            outside += timed(client, game, at % 2)
            client.end()

    def cells(times: np.ndarray) -> list[str]:
        return [f"{value:.2f}" for value in np.percentile(times, [50, 99])] if len(times) else ["", ""]

    rows = []
    for name, (start, end) in SPANS.items():
        own, sent = (
            times[(frames >= minutes_to_frames(start)) & (frames < minutes_to_frames(end))]
            for frames, times in (np.array(inside).T, np.array(outside).T)
        )
        rows.append([name, f"{len(own):,}", *cells(own), *cells(sent)])
    steady = 1000 * np.array(timeit.repeat("sum(range(50_000))", number=1, repeat=10_000))
    rows.append(["floor: a fixed sum, and a bare echo", "", *cells(steady), *cells(np.array(echo_times()))])
    return markdown(
        ["ms", "reports", "last row to JSON: median", "p99", "round trip with the client: median", "p99"], rows
    )


def startup(data: Path) -> str:
    def seconds(command: list[str]) -> float:
        began = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - began

    def first_report(kernels: str) -> float:
        began, env = time.perf_counter(), os.environ | {"COMSAT_KERNEL_DIR": kernels}
        with subprocess.Popen([*COMSAT, "replay", "--json"], stdout=subprocess.PIPE, env=env) as replay:
            replay.stdout.readline()
            spent = time.perf_counter() - began
            replay.stdout.read()
        return spent

    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryDirectory() as shipped:
        subprocess.run([*COMSAT, "compile", shipped], check=True, capture_output=True)
        cold, compiled = first_report(empty), min(first_report(shipped) for _ in range(3))
    game, readies = max(real_games(data), key=lambda game: game.header.frames), []
    for _ in range(3):
        began = time.perf_counter()
        with serving() as (address, server, _), Client(address) as client:
            readies.append(time.perf_counter() - began)
            client.start(setup_of(game, 0))
            first, memory = next(times := timed(client, game, 0))[1], max(megabytes(server) for _ in times)
    imports = [sys.executable, "-c", "import numba, zmq; numba.njit(lambda: 0)()"]
    rows = [
        [
            "`comsat --help`",
            f"{min(seconds([*COMSAT, '--help']) for _ in range(5)):.2f} s",
            f"{min(seconds([sys.executable, '-c', '']) for _ in range(5)):.2f} s to start Python",
        ],
        ["from start to first report, on a new install", f"{cold:.1f} s", ""],
        ["the same after `comsat compile FOLDER`", f"{compiled:.2f} s", ""],
        [
            "a warm `comsat serve` is ready",
            f"{min(readies):.2f} s",
            f"{min(seconds(imports) for _ in range(3)):.2f} s to start numba and pyzmq",
        ],
        ["its first report, round trip", f"{first:.1f} ms", ""],
        [f"its memory, over a game of {game.header.frames / minutes_to_frames(1):.0f} minutes", f"{memory:.0f} MB", ""],
    ]
    return markdown(["", "Comsat", "floor"], rows)


def load(data: Path) -> str:
    games = sorted(real_games(data), key=lambda game: game.header.frames)[:32]

    def send(address: str, game: Recording) -> tuple[int, int]:
        setup = setup_of(game, 0)
        with Client(address, timeout=120) as client:
            client.start(setup)
            count = sum(len(client.update(*chunk)) for chunk in play(game, setup))
            client.end(0)
        return count, game.header.frames // 240 + 1 - count

    rows = []
    with serving() as (address, server, folder):
        for name, batch, at_once in (
            ("32 at once", games, 32),
            *((f"games {at + 1} to {at + 64} in a row", games * 2, 1) for at in (0, 64)),
        ):
            began = time.perf_counter()
            with ThreadPoolExecutor(at_once) as pool:
                got, lost = np.sum(list(pool.map(lambda game: send(address, game), batch)), 0)
            rows.append(
                [
                    name,
                    f"{got:,}",
                    lost,
                    f"{got / (time.perf_counter() - began):.0f}",
                    len(list(folder.glob("games/*"))),
                    f"{megabytes(server):.0f}",
                ]
            )
    return markdown(["", "reports", "lost", "reports a second", "games saved so far", "server's MB"], rows)
