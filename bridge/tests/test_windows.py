"""A 32-bit Windows DLL bot, built from the amalgamation with MinGW, plays under Wine on the stand-in for BWAPI."""

import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from bridge import amalgamate
from bridge.tests.driver import python_plays
from comsat.agent.history import Histories
from comsat.export.model import write_export
from comsat.game.clock import clock
from comsat.game.recording import read_recording, write_recording
from comsat.models.model import load_model
from tests.bots.fixtures import SAMPLES, read_game
from tests.bots.script import live_script
from tests.needs import require

COMPILER, OBJDUMP = "i686-w64-mingw32-g++", "i686-w64-mingw32-objdump"
WINDOWS_7 = "-D_WIN32_WINNT=0x0601"
FLAGS = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-msse2", "-mfpmath=sse", WINDOWS_7, "-static", "-s"]
# What the C++ libraries are known to reach for, and Windows 7 lacks.
LATER_FUNCTIONS = "GetSystemTimePreciseAsFileTime", "CreateFile2", "CopyFile2", "WaitOnAddress", "ProcessPrng"
TESTS = amalgamate.BRIDGE / "tests"


@pytest.fixture(scope="module")
def folder(tmp_path_factory, bundled_export):
    """As a tournament lays it out. `bot.dll` reads the model's file, and `whole.dll` holds the model."""
    require(shutil.which(COMPILER) and shutil.which("wine"), "MinGW and 32-bit Wine")
    folder = tmp_path_factory.mktemp("windows")
    amalgamate.write(folder)
    write_export(bundled_export.read_bytes(), folder / "bwapi-data/AI/comsat.model")
    write_export(bundled_export.read_bytes(), folder / "model.cpp")
    (folder / "stand_in.cpp").write_text(
        "".join(f'#include "{path}"\n' for path in sorted(TESTS.glob("stand_in/*.cpp")))
    )
    bot, shared = amalgamate.BRIDGE / "examples/ladder_bot.cpp", ["-shared", "comsat.o", "stand_in.o"]

    def compile_(arguments):
        subprocess.run([COMPILER, *FLAGS, "-I.", f"-I{TESTS / 'stand_in'}", *arguments], cwd=folder, check=True)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(compile_, [["-c", "comsat.cpp"], ["-c", "stand_in.cpp", "model.cpp", TESTS / "dll_host.cpp"]]))
        programs = {
            "bot.dll": [bot, *shared],
            "whole.dll": [bot, "-DMODEL_IS_COMPILED_IN", "model.o", *shared],
            "host.exe": ["dll_host.o", "stand_in.o"],
        }
        list(pool.map(compile_, [[*parts, "-o", name] for name, parts in programs.items()]))
    yield folder
    subprocess.run(["wineserver", "--wait"], env=wine_settings(folder), check=False, timeout=60)


def wine_settings(folder):
    quiet = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml=", "DISPLAY": ""}
    return (
        os.environ
        | quiet
        | {"WINEPREFIX": str(folder / "wine"), "WINEARCH": "win32", "STAND_IN_PLAYLIST": "playlist.txt"}
    )


def drawn(folder, dll, games):
    """The lines of the overlay."""
    (folder / "playlist.txt").write_text("game.txt\n" * games)
    with (folder / "drawn.txt").open("w") as output:  # Wine's own processes would hold a pipe open
        subprocess.run(
            ["wine", "host.exe", dll], cwd=folder, env=wine_settings(folder), stdout=output, check=True, timeout=600
        )
    return (folder / "drawn.txt").read_text("utf-8").splitlines()


def test_the_bot_imports_only_what_windows_7_has(folder):
    table = subprocess.run([OBJDUMP, "-p", folder / "bot.dll"], capture_output=True, text=True, check=True).stdout
    assert "pei-i386" in table
    assert (
        {"kernel32.dll"}
        <= set(re.findall(r"dll name: (\S+)", table.lower()))
        <= {"kernel32.dll", "msvcrt.dll", "advapi32.dll"}
    )
    assert not [name for name in LATER_FUNCTIONS if name in table]


def test_it_plays_a_recording_and_remembers_the_opponent(folder):
    recording = read_game(SAMPLES[0], 7200)
    write_recording(recording, folder / "game.npz")
    live_script(recording, 0).save(folder / "game.txt")
    _, _, reports = python_plays(load_model(), folder / "game.npz")
    lines = drawn(folder, "bot.dll", 2)
    for report in reports:
        first = next(line for line in lines if line.startswith(f"Comsat at {clock(report['frame'])}: "))
        assert int(re.search(r"(\d+)% to win", first)[1]) == pytest.approx(100 * report["win_probability"], abs=0.51)
        assert "  " + report["reason"][:108] in lines

    (folder / "bwapi-data/AI/comsat.model").unlink()
    assert drawn(folder, "bot.dll", 1) == ["Comsat: bwapi-data/AI/comsat.model: there is no such file"]
    assert any(line.startswith("Comsat at 5:02") for line in drawn(folder, "whole.dll", 1))
    histories = Histories(folder / "bwapi-data/read", folder / "bwapi-data/write")
    assert sorted(path.suffix for path in histories.write_dir.iterdir()) == [".json", ".npz", ".npz", ".npz"]
    games = histories.load(recording.header.players[1].name).games
    assert [(game.frames, game.build in ("standard", "rush")) for game in games] == [(7200, True)] * 3
    saved = [read_recording(histories.write_dir / f"comsat-game-{number}.npz").header for number in (1, 2, 3)]
    assert [(header.game, header.frames) for header in saved] == [(game.game, 7200) for game in games]


def test_a_file_that_is_built_as_cpp14_is_told_so(folder):
    done = subprocess.run([COMPILER, "-std=c++14", "-E", "comsat.hpp"], cwd=folder, capture_output=True, text=True)
    assert "needs C++17" in done.stderr
