"""What only the file for Python bots has: its old syntax, the snapshot call and a binding that may fail."""

import ast
import os
import subprocess
import sys

import pytest

from bridge.write_constants import contents
from comsat.bridge import comsat_bot
from comsat.bridge.comsat_bot import Bridge, Unit
from comsat.game.rows import COMPLETED, DETECTED, GONE, SEEN
from tests.bots.fixtures import SAMPLES, read_game
from tests.bots.player import binding
from tests.bots.processes import PATIENCE, ROOT, python_bot_command
from tests.bots.script import Script, live_script

SECONDS = PATIENCE / 1000
ECONOMY = 50, 0, 50, 0, 8, 20


def start(bridge):
    bridge.start(
        players=[{"name": "Mine", "race": "Terran", "start": [64, 48]}, {"name": b"\xc5\xf5", "race": "Unknown"}],
        player=0,
        game_map={"name": "Flat", "width": 64, "height": 64, "start_locations": [[64, 48], [1984, 2000]]},
        neutrals=[(176, 200, 48, 1500)],
        is_walkable=lambda x, y: True,
        is_buildable=lambda x, y: True,
        ground_height=lambda x, y: 0,
    )


def test_it_keeps_to_python_3_5_and_pyzmq():
    tree = ast.parse((ROOT / "comsat/bridge/comsat_bot.py").read_text("utf-8"), feature_version=(3, 5))
    imported = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
    imported |= {alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names}
    assert imported - sys.stdlib_module_names == {"zmq"}
    assert not any(isinstance(node, ast.JoinedStr) for node in ast.walk(tree))


def test_the_constants_of_both_bridges_are_those_of_the_game():
    for path, text in contents().items():
        assert path.read_text("utf-8") == text, "run: python -m bridge.write_constants"


def test_names_that_pybrood_cannot_read_share_no_history(tape, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pybrood", binding)
    bridge = Bridge(tape.address)
    for name in "토끼".encode("cp949"), "José".encode("cp1252"), "토끼".encode():
        script = Script(10)
        script.set(0, "player", 1, name=name)
        bridge.on_start(binding.Game(script.save(tmp_path / "game.txt"), "pybrood"))
        assert bridge.wait(SECONDS)
        bridge.on_end(False, SECONDS)  # as BWAPI's isWinner has it, of a game that the bot leaves
    starts, ends = tape.messages[::2], tape.messages[1::2]
    sent = [(start["players"][1]["name"], start["options"]["remember"]) for start in starts]
    assert sent == [("?", False), ("?", False), ("토끼", True)]
    assert [end["winner"] for end in ends] == [None] * 3


def test_snapshots_become_rows(tape):
    bridge = Bridge(tape.address)
    start(bridge)
    assert bridge.wait(SECONDS)
    mine, theirs = Unit(1, True, 7, 100, 100, 60, 0), Unit(2, False, 37, 200, 203, 35, 0)
    bridge.see(0, [mine], ECONOMY, lambda x, y: x < 4)
    bridge.see(10, iter([mine, theirs]), ECONOMY, lambda x, y: False, research={(0, 0): (0, True)})
    bridge.see(20, [], ECONOMY, lambda x, y: False, deaths=iter([2]), enemy_upgrades={27: 1})
    bridge.on_end(seconds=SECONDS)

    rows = tape.rows()
    assert rows.units[["frame", "flags"]].tolist() == [(0, COMPLETED), (20, COMPLETED | GONE)]
    seen = COMPLETED | SEEN | DETECTED
    assert rows.sightings[["frame", "y", "flags"]].tolist() == [(10, 200, seen), (20, 200, seen | GONE)]
    assert rows.research.tolist() == [(10, 0, 0, 0, 1, 0), (20, 1, 1, 27, 1, 3)]
    assert rows.economy.tolist() == [(0, 0, *ECONOMY)]
    assert rows.vision["cells"].tolist() == [[[128, 0]] * 16]
    assert tape.messages[0]["players"][1] == {"name": "투", "race": "Unknown", "random": True}
    assert tape.messages[-1]["winner"] is None


@pytest.mark.parametrize(
    "units", [None, [None], [Unit(1, True, 7, 1 << 20, 0, 60, 0)], [Unit(1, True, 7, 0.5, 0, 60, 0)]]
)
def test_a_bad_snapshot_is_a_problem_and_no_more(tape, units):
    bridge = Bridge(tape.address)
    start(bridge)
    assert bridge.wait(SECONDS)
    bridge.see(0, units, ECONOMY, lambda x, y: True)
    problem = bridge.problem
    bridge.see(1, [], ECONOMY, lambda x, y: True)
    bridge.on_end(True)
    assert problem
    assert bridge.problem == problem
    assert len(tape.messages) == 1


def test_a_binding_that_lacks_a_method_is_named(tape, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "cybw", binding)
    monkeypatch.delattr(binding.Player, "gatheredGas")
    bridge = Bridge(tape.address)
    bridge.on_start(binding.Game(Script(10).save(tmp_path / "game.txt"), "cybw"))
    bridge.on_frame()
    bridge.on_end()
    assert "gatheredGas" in bridge.problem


def test_calls_outside_a_game_do_nothing():
    bridge = comsat_bot.Bridge()
    bridge.on_frame()
    bridge.on_end()
    assert (bridge.wait(SECONDS), bridge.set_build("FD"), bridge.advice, bridge.problem) == (False, False, None, "")


def test_the_example_bot_prints_advice(server, tmp_path):
    command = python_bot_command(tmp_path, script=ROOT / "bridge/examples/pybrood_bot.py")
    (tmp_path / "binding.py").rename(tmp_path / "pybrood.py")
    game = live_script(read_game(SAMPLES[0], 500), 0).save(tmp_path / "game.txt")
    env = os.environ | {"COMSAT_ADDRESS": server.address, "STAND_IN_GAME": str(game)}
    saved_before = server.games()
    lines = subprocess.run(
        command, env=env, check=True, stdout=subprocess.PIPE, text=True, timeout=SECONDS
    ).stdout.splitlines()
    assert [line.split(":")[0] for line in lines] == ["Frame 0", "Frame 240", "Frame 480"]
    assert len(server.games() - saved_before) == 1
