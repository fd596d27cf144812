import json
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from bridge.java.tests.building import QUICK_START, build, has_tools
from tests.bots.fixtures import PROGRAMS, agent, tape, told
from tests.bots.processes import Bot
from tests.needs import require

__all__ = ["agent", "tape", "told"]


@pytest.fixture(scope="session")
def java(tmp_path_factory):
    require(PROGRAMS, "the C++ programs: run these tests through ctest")
    require(has_tools(), "a JDK, Maven and the Debian packages for Java that .ci/bridge lists")
    return build(tmp_path_factory.mktemp("java"), Path(PROGRAMS) / "libcomsat.so")


@pytest.fixture(scope="session")
def shared_bot(java):
    with closing(Bot(java.command("comsat.ScriptedBot", *QUICK_START), {}, java.env)) as bot:
        yield bot


@pytest.fixture
def new_bot(java, shared_bot):
    """Each bot replaces the last in one Java process, unless it needs an environment or a class path of its own."""
    with ExitStack() as bots:

        def start(binding=None, env=None, on=None, **options):
            if env is None and on is None:
                print(json.dumps(options), file=shared_bot.process.stdin, flush=True)
                return shared_bot
            command = (on or java).command("comsat.ScriptedBot", *QUICK_START)
            return bots.enter_context(closing(Bot(command, options, java.env | (env or {}))))

        yield start
