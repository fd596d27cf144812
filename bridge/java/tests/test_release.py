"""A bot written for the released jar. See the README in tests/release."""

from bridge.java.tests.building import QUICK_START
from tests.release.comparing import assert_holds
from tests.release.corrections import CORRECTIONS
from tests.release.native import run_ladder_bot


def test_it_is_told_what_the_released_cpp_bot_was(java, tmp_path):
    def command(script):
        return java.command("ReleasedBot", *QUICK_START, f"-Dstand_in.script={script}")

    assert_holds("5692f73/ladder_bot", run_ladder_bot(command, tmp_path, java.env), CORRECTIONS)
