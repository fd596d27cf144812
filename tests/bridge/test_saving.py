"""What a server keeps, whatever happens to it or to its games."""

import json
import os
import shutil
import signal
import subprocess
import threading
from contextlib import contextmanager

import msgspec
import pytest
import zmq
from filelock import FileLock
from msgspec.structs import replace

from comsat.agent.agent import Options
from comsat.agent.history import Histories
from comsat.bridge.protocol import End, RowsHeader, start_message
from comsat.bridge.saving import keep_within, usual_quota
from comsat.cli.stopping import console_handler
from comsat.game.fog import fog_rows, setup_of
from comsat.game.outcome import outcome_of
from comsat.game.recording import SAMPLE_GAME, read_recording
from tests.bridge.test_server import serving
from tests.commands import COMSAT, comsat


def send(address, game, id_="a", frames=4800, end=False, winner=None, opponent="Rival", minerals=None):
    """Plays the game's first frames under an id of the test's choice, and returns the replies."""
    setup = setup_of(game, 0)
    setup = type(setup)(**vars(setup) | {"players": (setup.players[0], replace(setup.players[1], name=opponent))})
    rows = fog_rows(next(game.rows.split([frames])), 0)
    if minerals:
        rows.economy["minerals"] = minerals
    messages = [
        start_message(id_, setup, Options()),
        [msgspec.json.encode(RowsHeader(id_, -1, frames)), *(table.tobytes() for table in rows)],
        *([[msgspec.json.encode(End(id_, winner))]] if end else []),
    ]
    with zmq.Context.instance().socket(zmq.DEALER) as socket:
        socket.RCVTIMEO, socket.LINGER = 120_000, 0
        socket.connect(address)
        replies = [socket.send_multipart(message) or json.loads(socket.recv()) for message in messages]
    assert "error" not in [reply["type"] for reply in replies]
    return replies


def saved(folder):
    headers = (read_recording(path).header for path in (folder / "games").iterdir())
    return sorted((header.frames, header.winner) for header in headers)


def remembered(folder):
    return [(game.frames, game.won) for game in Histories(folder, folder).load("Rival").games]


@contextmanager
def command_serving(folder, *prefix):
    command = [*prefix, *COMSAT, "serve", "--address", "tcp://127.0.0.1:*", "--write-dir", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server, server.stdout.readline().split()[-1]
        finally:
            server.kill()


@pytest.mark.parametrize("end", [True, False])
def test_a_resend_that_is_cut_off_shortens_nothing(model, sample, tmp_path, end):
    with serving(model, tmp_path) as address:
        send(address, sample, end=end, winner=0)
        send(address, sample, frames=2400)
    assert saved(tmp_path) == [(4800, 0 if end else None)]
    assert remembered(tmp_path) == [(4800, end or None)]


def test_a_whole_resend_takes_the_place_of_the_part(model, sample, tmp_path):
    for frames in 2400, 4800:
        with serving(model, tmp_path) as address:
            send(address, sample, frames=frames, end=frames == 4800, winner=1)
    assert (saved(tmp_path), remembered(tmp_path)) == ([(4800, 1)], [(4800, False)])
    assert not list(tmp_path.glob(".*"))


def test_another_game_under_the_same_id_gets_its_own_file(model, samples, tmp_path):
    with serving(model, tmp_path) as address:
        send(address, samples[0], frames=2400, end=True, winner=0)
        send(address, samples[1], frames=2880, end=True, winner=1)
    assert saved(tmp_path) == [(2400, 0), (2880, 1)]


def test_advice_is_the_same_after_a_restart_whatever_entered_the_history(model, sample, tmp_path):
    with serving(model, tmp_path) as address:
        send(address, sample, "won", end=True, winner=0)
        send(address, sample, "cut", frames=2400)
    with serving(model, tmp_path) as address:
        before = send(address, sample)
        send(address, sample, "unfinished", frames=6960)
        send(address, sample, "cut", frames=6960, end=True, winner=1)
    with serving(model, tmp_path) as address:
        assert send(address, sample) == before
        assert send(address, sample, "new")[1]["reports"] != before[1]["reports"]


def test_an_absurd_row_costs_no_memory(model, sample, tmp_path):
    with serving(model, tmp_path) as address:
        for id_, minerals in ("a", None), ("b", 2**31 - 1), ("c", None):
            send(address, sample, id_, end=True, winner=0, minerals=minerals)
    assert remembered(tmp_path) == [(4800, True)] * 3
    assert not list(tmp_path.glob("*.unread"))


def test_games_go_on_and_are_kept_while_the_lock_is_held(model, sample, tmp_path):
    with serving(model, tmp_path) as address, FileLock(tmp_path / "comsat.lock"):
        for id_ in "ab":
            send(address, sample, id_, end=True, winner=0)
        assert remembered(tmp_path) == [(4800, True)] * 2


def test_a_draw_is_no_loss(model, sample, tmp_path):
    with serving(model, tmp_path) as address:
        send(address, sample, end=True, winner=None)
    assert remembered(tmp_path) == [(4800, None)]
    assert [outcome_of(read_recording(path)).winner for path in (tmp_path / "games").iterdir()] == [None]


@pytest.mark.parametrize("name", ["", "?", "\ufffd\ufffd"])
def test_names_that_were_lost_share_no_history(model, sample, tmp_path, name):
    with serving(model, tmp_path) as address:
        send(address, sample, end=True, winner=0, opponent=name)
    assert (saved(tmp_path), Histories(tmp_path, tmp_path).files()) == ([(4800, 0)], [])


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="needs SIGHUP")
def test_a_closed_terminal_saves_the_running_games(sample, tmp_path, request):
    # The server would inherit it if the tests themselves ran under nohup.
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    request.addfinalizer(lambda: signal.signal(signal.SIGHUP, before))
    with command_serving(tmp_path) as (server, address):
        send(address, sample)
        server.stdout.close()
        server.stderr.close()
        server.send_signal(signal.SIGHUP)
        server.wait(60)
    assert (saved(tmp_path), remembered(tmp_path)) == ([(4800, None)], [(4800, None)])


@pytest.mark.skipif(not shutil.which("nohup"), reason="needs nohup")
def test_under_nohup_the_server_goes_on(sample, tmp_path):
    with command_serving(tmp_path, "nohup") as (server, address):
        server.send_signal(signal.SIGHUP)
        with pytest.raises(subprocess.TimeoutExpired):
            server.wait(1)
        send(address, sample)


def test_a_closing_console_window_waits_for_the_saving():
    stop, done = threading.Event(), threading.Event()
    handler = console_handler(stop, done)
    assert (handler(0), stop.is_set()) == (False, False)  # Ctrl+C is left to the signal
    closing = threading.Thread(target=handler, args=[2], daemon=True)
    closing.start()
    assert stop.wait(10)
    closing.join(0.1)
    assert closing.is_alive()
    done.set()
    closing.join()


@pytest.mark.parametrize("blocked", ["write", "write/games"])
def test_a_folder_that_cannot_be_written_is_told_before_any_game(tmp_path, blocked):
    (tmp_path / blocked).parent.mkdir(exist_ok=True)
    (tmp_path / blocked).touch()
    result = comsat("serve", "--address", "tcp://127.0.0.1:*", "--write-dir", tmp_path / "write", status=1)
    assert f"cannot write in {tmp_path / blocked}" in result.stderr
    assert not result.stdout


def test_past_the_quota_only_the_servers_oldest_games_are_removed(model, tmp_path):
    (games := tmp_path / "games").mkdir()
    old = [games / f"2020-01-0{day}-game.npz" for day in (3, 2, 1)]
    others = [games / "mine.npz", games / "2020-01-01-notes.txt"]
    for age, path in enumerate([*old, *others]):
        path.write_bytes(bytes(1_000_000))
        os.utime(path, (1000 - age, 1000 - age))
    with serving(model, tmp_path, quota=1_500_000) as address:
        send(address, read_recording(SAMPLE_GAME), "new", end=True)
    (new,) = games.glob("*-new.npz")
    assert set(games.iterdir()) == {new, old[0], *others}
    assert keep_within(1, games, new) == [old[0]]
    assert new.exists()


def test_the_usual_quota_fits_a_ladder_and_what_is_saved_already(tmp_path):
    ladder = tmp_path / "BWAPI-data" / "write"
    assert (usual_quota(tmp_path), usual_quota(ladder)) == (1_000_000_000, 50_000_000)
    ladder.mkdir(parents=True)
    with (ladder / "2020-01-01-game.npz").open("wb") as file:
        file.truncate(60_000_000)
    assert usual_quota(ladder) == 60_000_000
