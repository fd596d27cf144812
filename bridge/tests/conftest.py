import os
import subprocess

import pytest

from bridge.tests.driver import Runtime
from comsat.export.model import exported
from comsat.models.model import load_model
from tests.bots.fixtures import PROGRAMS, new_bot, program, server, tape
from tests.bots.processes import PATIENCE
from tests.needs import require

__all__ = ["new_bot", "server", "tape"]


@pytest.fixture(autouse=True)
def built():
    require(PROGRAMS, "the C++ programs: run these tests through ctest")


@pytest.fixture
def run_on(tmp_path):
    """Runs one of the programs while the stand-in for BWAPI plays the scripts."""

    def run(scripts, name, *arguments, **settings):
        playlist = tmp_path / "playlist.txt"
        playlist.write_text("".join(f"{it.save(tmp_path / f'{at}.txt')}\n" for at, it in enumerate(scripts)))
        env = os.environ | settings | {"STAND_IN_PLAYLIST": str(playlist)}
        command = [program(name), *arguments]
        return subprocess.run(
            command, env=env, capture_output=True, text=True, errors="replace", timeout=PATIENCE / 1000
        )

    return run


@pytest.fixture(scope="session")
def bundled_export(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "comsat.model"
    path.write_bytes(exported(load_model()))
    return path


@pytest.fixture
def runtime():
    with Runtime(program("runtime_driver")) as driver:
        yield driver
