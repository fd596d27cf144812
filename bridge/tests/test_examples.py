"""The example bots and the overlay, unchanged, on the stand-in for BWAPI."""

import subprocess

import pytest

from comsat.game.recording import read_recording
from tests.bots.fixtures import SAMPLES, program, read_game
from tests.bots.processes import PATIENCE, ROOT
from tests.bots.script import Script, live_script

REPORT = {
    "frame": 7200,
    "win_probability": 0.584,
    "openings": [{"name": name, "probability": 0.25} for name in ("100% rush", "b", "c", "d")],
    "reason": "x" * 500,
    "threats": [
        {"unit": "Protoss_Zealot", "probability": 1, "earliest_frame": 3000},
        {"unit": "Protoss_Dark_Templar", "probability": 0.7, "earliest_frame": 7650},
        {"unit": "Protoss_Carrier", "probability": 0, "earliest_frame": None},
    ],
    "deadlines": {"detection": 7650, "anti_air": None},
    "response": {"name": "Factory expand", "build": "FD", "army": {}},
}
GUIDE_FRAME = """
#include <BWAPI.h>
#include <comsat.hpp>
void cancelExpansion(), keepArmyHome(), queueBeforeYourOwnBuild(const std::string&);
int ownedOrQueued(const std::string&);
void play(comsat::Bridge& comsat, comsat::Options& options) { SAMPLES }
"""


@pytest.mark.parametrize(
    ("page", "frame"), [("README.md", "SAMPLES"), ("docs/guide.md", GUIDE_FRAME)], ids=["bot", "guide"]
)
def test_the_manuals_cpp_compiles(page, frame):
    samples = [part.split("```")[0] for part in (ROOT / page).read_text("utf-8").split("```cpp\n")[1:]]
    assert samples
    includes = [f"-I{ROOT / 'bridge' / folder}" for folder in ("include", "tests/stand_in")]
    command = ["c++", "-std=c++17", "-fsyntax-only", "-D__declspec(what)=", *includes, "-xc++", "-"]
    subprocess.run(command, input=frame.replace("SAMPLES", "".join(samples)), text=True, check=True)


def test_the_client_bot_plays_two_games(run_on, server):
    scripts = [live_script(read_game(SAMPLES[player], 500), player) for player in (0, 1)]
    done = run_on(scripts, "stand_in_client_bot", COMSAT_ADDRESS=server.address)
    assert (done.returncode, done.stderr) == (0, "")
    lines = [line.split(":")[0].replace("standard", "rush") for line in done.stdout.splitlines()]
    assert lines == ["Playing rush", "Frame 0", "Frame 240", "Frame 480"] * 2
    assert sorted(read_recording(path).header.winner for path in server.games()) == [0, 1]


def test_a_bot_written_for_the_first_release_still_plays(run_on, server):
    done = run_on([live_script(read_game(SAMPLES[0], 500), 0)], "released_bot", COMSAT_ADDRESS=server.address)
    assert done.returncode == 0, done.stderr


def test_the_dll_bot_is_loaded_and_unloaded_for_each_game(run_on, tape):
    tape.replies[1] = {"reports": [REPORT | {"deadlines": {"detection": 0}}]}
    # It waits for nothing, so its games must outlast a connection's making by far.
    done = run_on([Script(100_000)] * 2, "dll_host", program("stand_in_dll_bot"), COMSAT_ADDRESS=tape.address)
    assert (done.returncode, done.stderr) == (0, "")
    assert {"Comsat at 5:02: 58% to win", "Get detection now"} <= set(done.stdout.splitlines())
    assert len({message["game"] for message in tape.messages}) == 2


def test_the_overlay(new_bot, tape, tmp_path):
    later = REPORT | {"frame": 7440, "response": {"army": {"Terran_Goliath": 4, "Terran_Science_Vessel": 1}}}
    tape.replies = {1: {"reports": [REPORT]}, 2: {"reports": [later]}}
    bot = new_bot(address=tape.address)
    bot.start(Script(300).save(tmp_path / "game.txt"))
    assert bot.do("draw") == [f"Comsat: no answer yet from {tape.address}"]
    bot.play(0, PATIENCE)
    assert bot.do("draw") == [
        "Comsat at 5:02: 58% to win",
        "  25% 100% rush",
        "  25% b",
        "  25% c",
        "  " + "x" * 108,
        "Dark Templar 70%, from 5:21",
        "Detection by 5:21",
        "Play FD",
    ]
    bot.play(240, PATIENCE)
    assert bot.do("draw")[-1] == "Build 4 Goliath 1 Science Vessel"
