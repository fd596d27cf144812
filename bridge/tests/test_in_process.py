"""The ways in which a bot reaches the runtime: the Bridge, the CMake target that links nothing, and comsat.h."""

import json
import subprocess

import pytest

from bridge.tests.driver import python_plays
from bridge.tests.test_parity import assert_alike
from comsat.agent.history import Histories, read_history
from comsat.game.recording import read_recording, write_recording
from comsat.models.model import load_model
from tests.bots.fixtures import SAMPLES, leave, program, read_game
from tests.bots.script import Script, live_script


def test_one_option_moves_the_advice_into_the_bot(new_bot, bundled_export, tmp_path):
    recording, builds = read_game(SAMPLES[3], 9700), [{"name": "A"}, {"name": "B"}]
    write_recording(recording, tmp_path / "game.npz")
    _, response, reports = python_plays(load_model(), tmp_path / "game.npz", 1, repertoire=builds, build="B")
    bot = new_bot(model=str(bundled_export), repertoire=builds, read_dir=str(tmp_path), write_dir=str(tmp_path))
    bot.start(live_script(recording, 1).save(tmp_path / "game.txt"))
    assert (bot.response["opening"], bot.response["build"]) == (response["opening"], response["build"])
    assert (bot.do("build", name="C"), bot.do("build", name="B"), bot.wait(0)) == (False, True, True)
    bot.play(9700)
    bot.end(won=True)
    assert bot.problem == ""
    assert_alike([{"features": {}} | report for report in reports], bot.reports)
    (game,) = Histories(tmp_path, tmp_path).load(recording.header.players[0].name).games
    assert (game.won, game.build, game.frames) == (True, "B", 9700)


@pytest.mark.parametrize("overrun", [False, True])
def test_leaving_is_a_loss_only_when_clearly_behind(new_bot, bundled_export, tmp_path, overrun):
    leave(new_bot(model=str(bundled_export), write_dir=str(tmp_path), save_games=1), overrun, tmp_path)
    (game,) = read_history(*tmp_path.glob("*.json")).games
    header = read_recording(tmp_path / "comsat-game-1.npz").header
    assert (game.won, header.winner) == ((False, 0) if overrun else (None, None))
    assert (header.game, header.frames, header.ended) == (game.game, 3900, True)


def test_a_bot_on_the_embedded_target_needs_no_libzmq(run_on):
    assert b"zmq" not in program("stand_in_ladder_bot").read_bytes()
    done = run_on([Script(10)], "dll_host", program("stand_in_ladder_bot"))
    assert (done.returncode, done.stdout) == (0, "Comsat: bwapi-data/AI/comsat.model: there is no such file\n")


def through_c(options, *fault):
    command = [program("c_player"), SAMPLES[0], json.dumps(options, default=str), *fault]
    *reports, problem = subprocess.run(
        command, check=True, stdout=subprocess.PIPE, encoding="utf-8"
    ).stdout.splitlines()
    return list(map(json.loads, reports)), problem


def test_the_c_interface_gives_the_reports(bundled_export, tmp_path):
    reports, problem = through_c({"model": bundled_export, "write_dir": tmp_path})
    assert problem == ""
    assert_alike(python_plays(load_model(), SAMPLES[0])[2], reports)
    assert len(list(tmp_path.glob("comsat-*.json"))) == 1


def test_a_repeated_frame_is_passed_over(bundled_export, tmp_path):
    options = {"model": bundled_export, "write_dir": tmp_path}
    assert through_c(options, "repeat") == through_c(options | {"remember": False})
    assert [game.won for game in read_history(*tmp_path.glob("*.json")).games] == [True]


def test_a_game_whose_advice_stopped_is_still_remembered_and_saved(bundled_export, tmp_path):
    assert "count" in through_c({"model": bundled_export, "write_dir": tmp_path, "save_games": 1}, "count later")[1]
    assert [(game.won, game.frames) for game in read_history(*tmp_path.glob("*.json")).games] == [(True, 480)]
    assert read_recording(tmp_path / "comsat-game-1.npz").header.winner == 0


@pytest.mark.parametrize(
    ("options", "fault", "cause"),
    [
        ({}, "setup", "null"),
        ({}, "width", "tiles"),
        ({}, "grid", "null"),
        ({}, "race", "race"),
        ({}, "type", "out of range"),
        ({}, "late", "outside their frames"),
        ({}, "count", "count"),
        ({"remember": "no"}, "", "options"),
        ({"model": "nowhere"}, "", "nowhere: "),
    ],
)
def test_the_c_interface_refuses_what_is_wrong(bundled_export, options, fault, cause):
    reports, problem = through_c({"model": bundled_export, "remember": False} | options, fault)
    assert reports == []
    assert cause in problem
