import subprocess
import sys

from tests.conftest import ROOT

PLAY_AFTER_WARMING_UP = """
from numba.core import event

from comsat.agent.agent import warm_up
from comsat.api import *
from tests.games import SAMPLES

warm_up(load_model())
history = []
# numba takes this lock to compile, and to load from its cache.
with event.install_recorder("numba:compiler_lock") as recorder:
    for game in map(read_recording, SAMPLES * 2):
        agent = Agent(setup_of(game, 1), options=Options(samples=2), history=history)
        for chunk in play(game, agent.setup):
            agent.update(*chunk)
        history.append(agent.past_game(str(len(history)), 0))
    print(len(recorder.buffer))
    Agent(setup_of(game, 1, "full"))
    print(len(recorder.buffer) > 0)
"""


def test_nothing_is_compiled_in_a_game_under_fog():
    assert subprocess.check_output([sys.executable, "-c", PLAY_AFTER_WARMING_UP], cwd=ROOT, text=True).split() == [
        "0",
        "True",
    ]
