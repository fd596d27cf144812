"""Real games, through a bridge and a socket to `comsat serve`, give the reports of `comsat replay`."""

import numpy as np
import pytest

from comsat.game.fog import fog_rows
from comsat.game.recording import read_recording, write_recording
from tests.bots.fixtures import PROGRAMS, SAMPLES, leave, read_game
from tests.bots.processes import PATIENCE, replay_reports
from tests.bots.script import Script, live_script


@pytest.mark.parametrize(
    ("sample", "player", "options", "flags"),
    [
        (0, 0, {}, []),
        (3, 1, {"features": True, "samples": 3}, ["--features", "--samples", "3"]),
        (5, 0, {"on_sight": True}, ["--hide-race", "--on-sight"]),
    ],
    ids=["plain", "features and samples", "a Random enemy, on sight"],
)
def test_a_real_game_gives_the_reports_of_its_replay(new_bot, server, tmp_path, sample, player, options, flags):
    recording = read_game(SAMPLES[sample], None if PROGRAMS else 7300)
    write_recording(recording, tmp_path / "game.npz")
    saved_before = server.games()
    bot = new_bot(address=server.address, **options)
    bot.start(live_script(recording, player, "--hide-race" in flags).save(tmp_path / "game.txt"))
    bot.play(recording.header.frames + 3, PATIENCE)
    bot.do("resign")
    bot.end(won=False)

    assert bot.problem == ""
    assert sum(report["frame"] % 240 == 0 for report in bot.reports) == recording.header.frames // 240 + 1
    assert bot.reports == replay_reports(tmp_path / "game.npz", player, *flags)
    assert bot.response == bot.reports[-1]["response"]
    (saved,) = map(read_recording, server.games() - saved_before)
    assert (saved.header.view, saved.header.winner) == (player, 1 - player)
    assert saved.header.frames == recording.header.frames
    np.testing.assert_array_equal(saved.rows.sightings, fog_rows(recording.rows, player).sightings)


@pytest.mark.parametrize("overrun", [False, True])
def test_leaving_is_a_loss_only_when_clearly_behind(new_bot, server, tmp_path, overrun):
    saved_before = server.games()
    leave(new_bot(address=server.address), overrun, tmp_path)
    (saved,) = map(read_recording, server.games() - saved_before)
    assert (saved.header.winner, saved.header.ended) == (0 if overrun else None, True)


def test_a_build_is_advised_before_the_first_frame(new_bot, server, tmp_path):
    script = Script(300)
    script.set(0, "player", 1, name="../토끼".encode("cp949"))
    bot = new_bot(address=server.address, repertoire=[{"name": "4 pool"}, {"name": "뮤탈"}], remember=False)
    bot.start(script.save(tmp_path / "game.txt"))
    assert bot.wait()
    assert not bot.reports
    assert bot.response["opening"].startswith("Z.")
    assert bot.do("build", name=bot.response["build"])
    bot.play(300, PATIENCE)
    bot.end()
    assert (bot.problem, len(bot.reports)) == ("", 2)


def test_the_build_that_beats_an_opponent_is_remembered(new_bot, agent, tmp_path):
    agent.options = ["--no-record"]
    agent.start()
    game = live_script(read_game(SAMPLES[0], 480), 0).save(tmp_path / "game.txt")
    bot = new_bot(address=agent.address, repertoire=[{"name": "A"}, {"name": "B"}])

    def advised():
        bot.start(game)
        assert bot.wait()
        return bot.response["build"]

    loser, winner = "AB" if advised() == "A" else "BA"
    for build in [loser, winner] * 3:
        advised()
        assert bot.do("build", name=build)
        bot.play(480)
        if build == loser:
            bot.do("resign")
        bot.end(won=build == winner)
    assert advised() == winner


def test_a_refused_option_is_explained(new_bot, server, tmp_path):
    bot = new_bot(address=server.address, samples=65)
    bot.start(Script(300).save(tmp_path / "game.txt"))
    assert not bot.wait()
    assert "samples" in bot.problem
