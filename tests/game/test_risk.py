import numpy as np
import pytest

from comsat.game.clock import REPORT_FRAMES
from comsat.game.recording import read_recording
from comsat.game.risk import deaths_ahead, fatal_deaths, worker_deaths
from comsat.training.examples import examples_of_recording
from tests.games import SAMPLES


@pytest.mark.parametrize("sample", SAMPLES[:3])
def test_the_deaths_in_the_rows_are_those_that_the_features_count(sample):
    recording = read_recording(sample)
    game = examples_of_recording(recording, "", with_skill=False)
    for player in 0, 1:
        lost = game.states(player).column("lost_workers")
        frames = np.arange(len(lost)) * REPORT_FRAMES
        assert np.searchsorted(worker_deaths(recording.rows.units, player), frames, "right").tolist() == lost.tolist()


def test_it_takes_a_third_of_the_workers_and_at_least_four_within_two_minutes():
    assert fatal_deaths(np.array([5, 12, 13, 30])).tolist() == [4, 4, 5, 10]
    assert deaths_ahead(np.array([0] * 13 + [5, 6])).tolist() == [0, 5, *[6] * 11, 1, 0]
