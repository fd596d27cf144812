"""The released programs with a runtime inside, built on today's code. See the README in tests/release."""

import subprocess
import sys

from tests.bots.fixtures import program
from tests.bots.processes import ROOT
from tests.release.comparing import assert_holds
from tests.release.corrections import CORRECTIONS
from tests.release.native import run_c_bot, run_ladder_bot, run_replay


def test_the_cpp_bot(tmp_path):
    printed = run_ladder_bot(lambda _: [program("released_ladder_bot")], tmp_path)
    assert_holds("5692f73/ladder_bot", printed, CORRECTIONS)


def test_the_c_bot(tmp_path):
    assert_holds("5692f73/c_bot", run_c_bot(program("released_c_bot"), tmp_path), CORRECTIONS)


def test_the_replayer(tmp_path):
    assert_holds("5692f73/embedded_replay", run_replay(program("comsat-embedded-replay"), tmp_path), CORRECTIONS)


def test_the_amalgamation_still_needs_nothing_but_python(tmp_path):
    subprocess.run([sys.executable, "-I", "-S", ROOT / "bridge" / "amalgamate.py", tmp_path], check=True)
    assert {path.name for path in tmp_path.iterdir()} == {"comsat.hpp", "comsat.cpp"}
