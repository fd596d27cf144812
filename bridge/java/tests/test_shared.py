"""The checks that the C++ and Python bridges pass, on the Java one: its rows, and its talk with a server."""

import os

import pytest

from comsat.game.recording import read_recording
from tests.bots import test_commands, test_replies, test_rows
from tests.bots.fixtures import SAMPLES, read_game
from tests.bots.processes import PATIENCE, free_address
from tests.bots.script import Script, live_script
from tests.bots.test_replies import game

__all__ = ["game"]

# Below are their counterparts.
REPLACED = {
    "test_a_real_game_gives_its_own_rows",
    "test_the_environment_gives_the_address_unless_the_bot_does",
    "test_the_address_may_be_written_as_for_the_server",
    "test_a_bad_address_is_a_problem_and_no_more",
}
for module in test_commands, test_replies, test_rows:
    globals().update({name: it for name, it in vars(module).items() if name[:5] == "test_" and name not in REPLACED})


def test_a_real_server_advises_and_catches_up_after_a_restart(new_bot, agent, tmp_path):
    script = live_script(read_game(SAMPLES[0], 2400), 0).save(tmp_path / "real.txt")
    bot = new_bot(address=agent.start().address, samples=2)
    bot.start(script)
    bot.play(2400, PATIENCE)
    bot.end()
    undisturbed = bot.reports
    assert [(it["frame"], len(it["army_samples"])) for it in undisturbed] == [(at, 2) for at in range(0, 2401, 240)]

    bot.start(script)
    bot.play(500, PATIENCE)
    agent.kill()
    bot.play(2000, lock_step=5)
    assert "lost the agent" in bot.problem
    agent.start()
    assert bot.wait()
    bot.play(2400, PATIENCE)
    bot.end()
    assert (bot.reports[:3], bot.reports[-3:], bot.problem) == (undisturbed[:3], undisturbed[-3:], "")
    assert [read_recording(path).header.frames for path in agent.games()] == [2400, 2400]


@pytest.mark.parametrize(("sample", "player"), [(3, 0), (5, 1)])
def test_a_real_game_gives_its_own_rows(told, tape, sample, player):
    test_rows.test_a_real_game_gives_its_own_rows(told, tape, SAMPLES[sample], player, None)


@pytest.mark.parametrize("form", ["{} ", "localhost:{}"])
def test_the_address_may_be_written_as_for_the_server(new_bot, tape, game, form):
    bot = new_bot(address=form.format(tape.address.rpartition(":")[2]))
    bot.start(game)
    assert bot.wait()


def test_the_environment_gives_the_address_unless_the_bot_does(new_bot, tape, game):
    for setting, given in ((tape.address, {"server": True}), (free_address(), {"address": tape.address})):
        bot = new_bot(env=os.environ | {"COMSAT_ADDRESS": setting}, **given)
        bot.start(game)
        assert bot.wait()
    assert len({message["game"] for message in tape.messages}) == 2


@pytest.mark.parametrize("address", ["127.0.0.1 port 5", "127.0.0.1:99999", "ipc://comsat"])
def test_a_bad_address_is_a_problem_and_no_more(new_bot, game, address):
    bot = new_bot(address=address)
    bot.start(game)
    bot.play(300, PATIENCE)
    bot.end()
    assert bot.problem.startswith("cannot use the address")
    assert address in bot.problem


def test_no_thread_outlives_its_game(new_bot, tape, tmp_path):
    script = Script(10).save(tmp_path / "short.txt")
    counts = []
    for address in [tape.address, free_address()] * 5:
        bot = new_bot(address=address)
        bot.start(script)
        bot.play(10)
        bot.end()
        counts.append(bot.do("threads"))
    # A game has two, and the last game's may still be ending.
    assert counts[-1] <= counts[0] + 2
