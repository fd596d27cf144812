import json
import shutil
import signal
import subprocess
import sys
from dataclasses import replace as with_fields

import msgspec
import psutil
import pytest
import zmq
from msgspec.structs import replace

from comsat.agent.agent import Agent
from comsat.agent.history import Histories
from comsat.game.fog import setup_of
from comsat.game.recording import SAMPLE_GAME, write_recording
from comsat.models.model import load_model
from comsat.review.workers import FEWEST_FOR_WORKERS
from tests.commands import COMSAT, comsat, comsat_json
from tests.games import SAMPLE_FOLDER, SAMPLES, reports_of


def without_file(lines):
    return [{key: value for key, value in line.items() if key != "file"} for line in lines]


def test_help_loads_nothing_heavy():
    code = "import sys, comsat.cli.app; print([name for name in ('numpy', 'zmq', 'rich') if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
    assert "replay" in comsat("--help").stdout


def test_replay_reads_the_bundled_game_aloud():
    text = comsat("replay").stdout
    assert all(words in text for words in ("under fog", "second command center started about", "winners build", "won."))


def test_replay_prints_the_agents_reports_and_goes_on_past_a_bad_file(sample, tmp_path):
    (tmp_path / "cut.npz").write_bytes(SAMPLE_GAME.read_bytes()[:999])
    error, *lines = comsat_json(
        "replay", tmp_path / "cut.npz", SAMPLE_GAME, "--player", 1, "--hide-race", "--features", status=1
    )
    assert error["file"] == str(tmp_path / "cut.npz")
    assert "cut short" in error["error"]
    assert {line["file"] for line in lines} == {str(SAMPLE_GAME)}
    assert without_file(lines) == msgspec.to_builtins(reports_of(sample, 1, hide_race=True, features=True))


def test_many_games_on_two_cores_give_what_each_gives_alone(tmp_path):
    (tmp_path / "cut.npz").write_bytes(SAMPLE_GAME.read_bytes()[:999])
    halves = [*SAMPLES[:3], tmp_path / "cut.npz", *SAMPLES[3:6]], SAMPLES[6:]
    assert max(map(len, halves)) < FEWEST_FOR_WORKERS <= sum(map(len, halves))
    alone = comsat_json("replay", *halves[0], status=1) + comsat_json("replay", *halves[1])
    assert comsat_json("replay", *halves[0], *halves[1], "--jobs", 2, status=1) == alone


def test_a_killed_worker_is_an_error_with_its_likely_cause():
    command = [*COMSAT, "replay", *SAMPLES, SAMPLE_GAME, "--json", "--jobs", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as replay:
        replay.stdout.readline()
        for worker in psutil.Process(replay.pid).children(recursive=True):
            if "LokyProcess" in " ".join(worker.cmdline()):
                worker.kill()
        _, errors = replay.communicate()
    assert replay.returncode == 1
    assert "lack of memory" in errors
    assert "Traceback" not in errors


def test_a_server_advises_as_replay_does_and_saves_on_being_stopped(tmp_path):
    command = [*COMSAT, "serve", "--address", "tcp://127.0.0.1:*", "--write-dir", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert comsat_json("replay", SAMPLES[4], "--connect", address, "--speed", 1000) == comsat_json(
                "replay", SAMPLES[4]
            )
            assert "already running" in comsat("serve", "--address", address, status=1).stderr
        finally:
            server.send_signal(signal.SIGTERM)
    assert server.returncode == 0 or sys.platform == "win32"
    (saved,) = comsat_json("inspect", tmp_path / "games")
    assert [bool(player["opening"]) for player in saved["players"]] == [True, False]


def test_a_log_that_nobody_reads_does_not_stop_the_server():
    command = [*COMSAT, "serve", "--address", "tcp://127.0.0.1:*"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server,
        zmq.Context.instance().socket(zmq.DEALER) as socket,
    ):
        try:
            socket.RCVTIMEO, socket.LINGER = 30_000, 0
            socket.connect(server.stdout.readline().split()[-1])
            for _ in range(3000):
                socket.send(b"garbled")
                assert socket.recv_json()["code"] == "bad_message"
        finally:
            server.kill()


def test_inspect_gives_builds_and_openings():
    (game,) = comsat_json("inspect", SAMPLE_GAME)
    assert (game["winner"], [player["race"] for player in game["players"]]) == (0, ["Protoss", "Terran"])
    assert game["players"][1]["opening"] == "T.factory.fast_expand"
    assert game["players"][1]["build"][0]["type"] == "Terran_SCV"


def test_names_stay_text_in_a_terminal(sample, tmp_path):
    name = "[red]:smile:\x1b[2J"
    players = replace(sample.header.players[0], name=name), sample.header.players[1]
    write_recording(with_fields(sample, header=replace(sample.header, players=players)), tmp_path / "a.npz")
    for command in "inspect", "replay", "skill":
        text = comsat(command, tmp_path / "a.npz").stdout
        assert "[red]:smile:?[2J" in text
        assert "\x1b" not in text


def test_training_goes_on_past_a_bad_file_and_says_what_it_borrowed(tmp_path):
    (tmp_path / "empty.npz").touch()
    result = comsat(
        "train", SAMPLE_FOLDER, tmp_path / "empty.npz", "--out", tmp_path / "new" / "m", "--half-life", 365, status=1
    )
    assert "empty.npz: the file is empty" in result.stderr
    assert load_model(tmp_path / "new" / "m").provenance.games == {"recording": 12}
    shown = comsat("model", "show", tmp_path / "new" / "m", "--side", "pvt").stdout
    assert all(words in shown for words in ("Taken from the bundled model", "PvT payoffs", "exploitability"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["train", "empty"], "empty: the folder holds no"),
        (["train", "game.npz", "--out", "game.npz"], "it is not a model"),
        (["train", "game.npz", "--out", "empty"], "it is a folder"),
        (["replay", "--model", "game.npz"], "game.npz: not a Comsat model"),
        (["evaluate", "game.npz"], "5 folds need 5 games"),
        (["opponents", "Nobody"], "no history of Nobody"),
        (["serve", "--address", "nonsense"], "cannot listen on"),
    ],
)
def test_a_mistake_gets_one_clear_line(arguments, cause, tmp_path):
    (tmp_path / "empty").mkdir()
    shutil.copy(SAMPLES[4], tmp_path / "game.npz")
    assert cause in comsat(*arguments, status=1, cwd=tmp_path).stderr
    assert (tmp_path / "game.npz").read_bytes() == SAMPLES[4].read_bytes()


def test_meta_counts_every_build_once_in_each_grouping():
    tallies = comsat_json("meta", SAMPLE_FOLDER)
    for by in "year", "map":
        assert sum(sum(tally["openings"].values()) for tally in tallies if tally["by"] == by) == 2 * len(SAMPLES)
    assert "PvT early armies by year" in comsat("meta", "--side", "PvT").stdout


@pytest.mark.parametrize("how", [["--bundled"], ["--folds", 2]])
def test_evaluate_scores_each_part_beside_a_baseline(how):
    figures = comsat_json("evaluate", SAMPLE_FOLDER, *how)
    assert {"openings", "threats", "hidden army", "win probability under fog", "what each part adds"} <= {
        figure["part"] for figure in figures
    }
    assert all(
        figure["low"] <= figure["high"] and figure["count"] >= figure["games"] > 0 and figure["baseline_name"]
        for figure in figures
    )


def test_opponents_shows_each_history_and_names_a_damaged_one(sample, tmp_path):
    agent = Agent(setup_of(sample, 0))
    agent.update(sample.header.frames, sample.rows)
    Histories(tmp_path, tmp_path).add("이영호", agent.past_game("a", 0))
    (tmp_path / "comsat-bad.json").write_text("{")
    error, opponent = comsat_json("opponents", "--write-dir", tmp_path, status=1)
    assert error["file"].endswith("comsat-bad.json")
    assert (opponent["opponent"], opponent["won"], opponent["matchups"][0]["openings"]) == (
        "이영호",
        1,
        ["T.factory.fast_expand"],
    )
    assert "Factory, fast expand" in comsat("opponents", "--write-dir", tmp_path, status=1).stdout


def test_replays_alone_make_a_model_that_advises(real_data, tmp_path):
    assert "team game" in comsat("train", real_data / "replays", "--out", tmp_path / "m.npz").stderr
    borrowed = json.loads(comsat("model", "show", tmp_path / "m.npz", "--json").stdout)["provenance"]["borrowed"]
    assert "win probability under fog" in borrowed
    assert "PvT openings" not in borrowed
    assert comsat_json("replay", "--model", tmp_path / "m.npz")[30]["openings"][0]["probability"] > 0.3
    assert {figure["part"] for figure in comsat_json("evaluate", real_data / "replays", "--folds", 2)} <= {
        "memory",
        "payoffs",
    }
    assert "Make a recording" in comsat("replay", min((real_data / "replays").glob("*.rep")), status=1).stderr
