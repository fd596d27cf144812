import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import numpy as np
import pytest
import zmq
from hypothesis import given
from hypothesis import strategies as st

from comsat.agent.agent import Options
from comsat.agent.history import Histories
from comsat.agent.repertoire import Build
from comsat.bridge.client import Client
from comsat.bridge.protocol import start_message
from comsat.bridge.server import Server
from comsat.errors import ComsatError
from comsat.game.fog import play, setup_of
from comsat.game.recording import read_recording
from comsat.game.rows import UNIT_ROW
from tests.games import reports_of

QUIET = Options(features=True, samples=2, remember=False)


@contextmanager
def serving(model, folder, **options):
    server, stop = (
        Server("tcp://127.0.0.1:*", model, folder / "games", Histories(folder, folder), **options),
        threading.Event(),
    )
    thread = threading.Thread(target=server.run, args=[stop.is_set])
    thread.start()
    try:
        yield server.address
    finally:
        stop.set()
        thread.join()


@pytest.fixture(scope="module")
def address(model, tmp_path_factory):
    with serving(model, tmp_path_factory.mktemp("server")) as address:
        yield address


@pytest.fixture(scope="module")
def ask(address):
    with zmq.Context.instance().socket(zmq.DEALER) as socket:
        socket.RCVTIMEO, socket.LINGER = 60_000, 0
        socket.connect(address)

        def ask(first, *parts):
            socket.send_multipart(
                [
                    first if isinstance(first, bytes) else json.dumps({"protocol": 1, "game": "raw"} | first).encode(),
                    *parts,
                ]
            )
            return json.loads(socket.recv())

        yield ask


def send(address, game, player=0, view="fog", options=QUIET, winner=None, finish=True, build=None, hide_race=False):
    setup = setup_of(game, player, view, hide_race)
    with Client(address, timeout=60) as client:
        client.start(setup, options)
        reports = [report for chunk in play(game, setup, 500) for report in client.update(*chunk, build)]
        if finish:
            client.end(winner)
    return reports


def test_games_at_once_give_the_same_reports_as_in_process(address, samples):
    seats = [(game, at % 2, "full" if at == 3 else "fog") for at, game in enumerate(samples[:6])]
    with ThreadPoolExecutor(len(seats)) as pool:
        sent = list(pool.map(lambda seat: send(address, *seat), seats))
    assert sent == [reports_of(*seat, features=True, samples=2) for seat in seats]


def test_a_game_is_saved_and_remembered(model, sample, tmp_path):
    options = Options(repertoire=(Build("A"), Build("B")))
    with serving(model, tmp_path) as address:
        first = send(address, sample, options=options, winner=1, build="A", hide_race=True)
        (saved,) = map(read_recording, (tmp_path / "games").glob("*.npz"))
        with Client(address) as client:
            assert client.start(setup_of(sample, 0), options).build == "B"
    assert (saved.header.view, saved.header.winner, saved.header.players[1].race) == (0, 1, "Terran")
    assert [report.openings for report in reports_of(saved)] == [report.openings for report in first]
    (past_game,) = Histories(tmp_path, tmp_path).load(sample.header.players[1].name).games
    assert (past_game.won, past_game.build) == (False, "A")


def test_a_game_is_saved_when_its_client_vanishes_or_the_server_stops(model, samples, tmp_path):
    with serving(model, tmp_path / "idle", idle_seconds=2) as address:
        send(address, samples[4], finish=False)
        deadline = time.monotonic() + 60
        while not list(tmp_path.glob("idle/games/*.npz")) and time.monotonic() < deadline:
            time.sleep(0.1)
        assert len(list(tmp_path.glob("idle/games/*.npz"))) == 1
    with serving(model, tmp_path / "stopped") as address:
        send(address, samples[4], finish=False)
    headers = [read_recording(path).header for path in tmp_path.glob("*/games/*.npz")]
    assert [(header.frames, header.winner) for header in headers] == [(samples[4].header.frames, None)] * 2


def test_a_folder_that_cannot_be_written_does_not_stop_the_server(model, samples, tmp_path, caplog):
    (tmp_path / "file").touch()
    with serving(model, tmp_path / "file") as address:
        assert send(address, samples[4], options=Options()) == send(address, samples[4], options=Options())
    assert "was not saved" in caplog.text
    assert "was not remembered" in caplog.text


def test_a_port_in_use_is_named(model, address):
    with pytest.raises(ComsatError, match=f"cannot listen on {address}.*already running"):
        Server(address, model)


def test_a_silent_server_is_named(sample):
    with zmq.Context.instance().socket(zmq.ROUTER) as mute:
        port = mute.bind_to_random_port("tcp://127.0.0.1")
        with Client(str(port), timeout=0.1) as client, pytest.raises(ComsatError, match=f"no answer from .*{port}"):
            client.start(setup_of(sample, 0))


ROWS = {"type": "rows", "after": -1, "frame": 0}
LATE_ROW = np.array([(999, 1, 0, 7, 0, 0, 1, 0, 0, 1)], UNIT_ROW).tobytes()


@pytest.mark.parametrize(
    ("message", "code", "cause"),
    [
        ([b"\xff{"], "bad_message", "no message"),
        ([b"", b"{}"], "bad_message", "DEALER"),
        ([b'{"x":' + b"[" * 60_000], "bad_message", "no message"),
        ([b" " * 70_000], "too_large", "64 KiB"),
        ([ROWS, b"0" * (5 << 20), *[b""] * 4], "too_large", "4 MiB"),
        ([ROWS | {"protocol": 2}], "unsupported_protocol", "not 2"),
        ([{"type": "dance"}], "bad_message", "dance"),
        ([ROWS], "bad_message", "5 binary parts"),
        ([ROWS | {"game": "../x"}, *[b""] * 5], "bad_message", "game"),
        ([ROWS | {"game": "other"}, *[b""] * 5], "unknown_game", "start"),
        ([ROWS | {"after": 5, "frame": 9}, *[b""] * 5], "out_of_step", "-1"),
        ([ROWS | {"frame": 9000}, *[b""] * 5], "bad_message", "span"),
        ([ROWS, b"odd", *[b""] * 4], "bad_message", "units has 3 bytes"),
        ([ROWS, LATE_ROW, *[b""] * 4], "bad_message", "outside frames"),
    ],
)
def test_a_bad_message_is_refused_and_changes_nothing(ask, sample, message, code, cause):
    assert ask(*start_message("raw", setup_of(sample, 0), QUIET))["type"] == "started"
    reply = ask(*message)
    assert (reply["type"], reply["code"]) == ("error", code)
    assert cause in reply["message"]
    assert [report["frame"] for report in ask(ROWS, *[b""] * 5)["reports"]] == [0]


def test_a_bad_start_is_refused(ask, sample):
    start = start_message("raw", setup_of(sample, 0), Options(repertoire=(Build("A", "P.core.observers"),)))
    assert "did you mean P.core.observer?" in ask(*start)["message"]
    assert "ground_height has 0 bytes" in ask(*start[:-1], b"")["message"]


@given(st.integers(0, 2**32), st.sampled_from(["fog", "full"]), st.booleans())
def test_rows_of_noise_still_get_an_answer_in_numbers(ask, sample, seed, view, hide_race):
    random = np.random.default_rng(seed)
    ask(*start_message("raw", setup_of(sample, 0, view, hide_race), QUIET))
    tables = []
    for table in sample.rows:
        noise = np.frombuffer(random.bytes(200 * table.dtype.itemsize), table.dtype).copy()
        noise["frame"], noise["player"] = np.sort(random.integers(1000, size=200)), noise["player"] % 2
        tables.append(noise.tobytes())
    reply = ask(ROWS | {"frame": 1000}, *tables)
    assert reply["type"] == "reports", reply
    assert all(
        0 < report["win_probability"] < 1 and report["openings"][0]["probability"] > 0 for report in reply["reports"]
    )
