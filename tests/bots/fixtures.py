"""Fixtures for the tests of both bridges. The C++ one is tested when CTest has named the folder of its programs."""

import os
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

from comsat.game.recording import SAMPLE_GAME, read_recording
from comsat.game.rows import of_player
from comsat.game.rules import IS_BUILDING
from tests.bots.processes import ROOT, Bot, Server, python_bot_command
from tests.bots.script import DEAD, live_script
from tests.bots.tape import Tape

PROGRAMS = os.environ.get("COMSAT_BRIDGE_PROGRAMS")
SAMPLES = [SAMPLE_GAME, *sorted((ROOT / "tests" / "samples").glob("*.npz"))]
FIGHTERS = {"Protoss": "Zealot", "Terran": "Marine", "Zerg": "Hydralisk"}


def program(name):
    return next(path for path in Path(PROGRAMS).glob(name + "*") if path.suffix in ("", ".exe", ".so", ".dll"))


def read_game(path, frames=None):
    """A recording, cut short if `frames` is given."""
    recording = read_recording(path)
    frames = min(frames or recording.header.frames, recording.header.frames)
    players = tuple(msgspec.structs.replace(it, left=None, defeated=None) for it in recording.header.players)
    header = msgspec.structs.replace(recording.header, frames=frames, players=players)
    return replace(recording, header=header, rows=next(recording.rows.split([frames])))


def leave(bot, overrun, folder):
    """Player 1 leaves, as a bot of the first release does: with no `resign`, and with no waiting for reports."""
    recording = read_game(SAMPLE_GAME, 4000)
    script, (x, y) = live_script(recording, 1), recording.header.players[1].start
    if overrun:
        for unit, kind in set(of_player(recording.rows.units, 1)[["unit", "type"]].tolist()):
            for frame in range(3400, 4000) if not IS_BUILDING[kind] else ():
                script.unit(frame, unit, access=DEAD)
        for unit in range(800_000, 800_012):
            script.add(3400, unit, 0, FIGHTERS[recording.header.players[0].race], x=x, y=y, detected=1)
    bot.start(script.save(folder / "game.txt"))
    bot.wait()
    bot.play(3900)
    bot.end(won=False)
    assert bot.problem == ""


@pytest.fixture
def new_bot(tmp_path):
    with ExitStack() as bots:

        def start(binding="pybrood", env=None, **options):
            command = [program("scripted_bot")] if PROGRAMS else python_bot_command(tmp_path, binding)
            return bots.enter_context(closing(Bot(command, options, env)))

        yield start


@pytest.fixture
def tape():
    with closing(Tape()) as agent:
        yield agent


@pytest.fixture
def told(new_bot, tape, tmp_path):
    """Plays a script through frame `until`, and returns the rows that the bridge sent."""

    def play(script, until, every=1, **options):
        bot = new_bot(address=tape.address, **options)
        bot.start(script.save(tmp_path / "game.txt"))
        assert bot.wait()
        bot.play(until, every=every)
        bot.end()
        assert bot.problem == ""
        return tape.rows()

    return play


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A running agent that remembers no opponent."""
    running = Server(tmp_path_factory.mktemp("server"), "--no-memory").start()
    yield running
    running.kill()


@pytest.fixture
def agent(tmp_path):
    """The same for one test alone, and not yet started."""
    idle = Server(tmp_path, "--no-memory")
    yield idle
    idle.kill()
