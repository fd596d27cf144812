from types import SimpleNamespace

import numpy as np
import pytest

from comsat.training.evaluation.scores import Measure, Scores, skill


def figures(*errors):
    """From each game's error, and the baseline's."""
    scores = Scores()
    for at, (error, baseline) in enumerate(errors):
        scores.add(Measure("facts", "skill", "", skill), SimpleNamespace(digest=str(at)), np.array([error]), baseline)
    return scores.figures()


def test_there_is_no_skill_against_a_baseline_that_makes_no_error():
    assert figures((0.1, 0), (0.2, 1e-9)) == []


def test_resamples_without_a_baseline_are_left_out_of_the_interval():
    (figure,) = figures((0.1, 0), (0.1, 0.4))
    assert (figure.value, figure.low, figure.high) == pytest.approx((0.5, 0.5, 0.75))
