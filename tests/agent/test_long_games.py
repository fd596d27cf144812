"""Games far longer than most that the model learned from."""

from pathlib import Path

import numpy as np
import pytest

from comsat.arrays import sigmoid
from comsat.game.clock import REPORT_FRAMES, minutes_to_frames
from comsat.game.recording import read_recording
from comsat.models.model import load_model
from comsat.training.examples import examples_of_recording
from tests.games import SAMPLE_FOLDER, mined_out

START = 60 * REPORT_FRAMES


def examples_of(recording):
    return examples_of_recording(recording, "0" * 8, with_skill=False)


@pytest.fixture(scope="module", params=["0a9cec5315", "3f9e322908", "9dbfc15cb8"])
def game(request):
    return examples_of(mined_out(read_recording(SAMPLE_FOLDER / f"{request.param}.npz"), START))


def test_what_was_seen_fades(game):
    states = game.states(0).take(slice(START // REPORT_FRAMES, None))
    for name in "army_value", "workers":
        seen, faded = states.column(f"seen_{name}"), states.column(f"faded_{name}")
        assert seen[-1] == seen[0] >= faded[0] > faded[1] > faded[7200 // REPORT_FRAMES + 1] == 0


def test_a_stalemate_is_not_lost_for_both(game, model):
    chances = np.array([sigmoid(model.fog_win.log_odds(game.states(player))) for player in (0, 1)])
    assert chances[:, minutes_to_frames(25) // REPORT_FRAMES :] == pytest.approx(0.5, abs=0.1)


def test_the_seats_agree_better_than_they_did_late_in_a_real_game(real_data, model):
    game = examples_of(read_recording(real_data / "recordings" / "85bdc70e44.npz"))

    def gap(win):
        total = sum(sigmoid(win.log_odds(game.states(player))) for player in (0, 1))
        return abs(total[minutes_to_frames(30) // REPORT_FRAMES :] - 1).mean()

    released = load_model(Path(__file__).parents[1] / "release/stored/5692f73/model.npz")
    assert gap(model.fog_win) < 0.8 * gap(released.fog_win)
