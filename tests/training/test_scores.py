from types import SimpleNamespace

import numpy as np
import pytest

from comsat.models.model import BUNDLED_MODEL
from comsat.training.evaluation.paired import differences
from comsat.training.evaluation.scores import Measure, Scores, skill
from tests.commands import comsat_json
from tests.games import SAMPLES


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


def test_two_models_are_compared_game_by_game():
    ours, theirs, measure = Scores(), Scores(), Measure("facts", "error", "")
    for at in range(20):
        for scores, error in (ours, at + 1), (theirs, at):
            scores.add(measure, SimpleNamespace(digest=str(at)), np.array([error]), 0)
    ours.add(measure, SimpleNamespace(digest="only ours"), np.array([99]), 0)
    (figure,) = differences(ours, theirs, "other")
    assert (figure.difference_low, figure.difference_high, figure.games) == pytest.approx((1, 1, 20))
    assert figure.high - figure.low > 4


def test_a_model_does_not_differ_from_itself():
    lines = comsat_json("evaluate", SAMPLES[4], "--model", BUNDLED_MODEL, "--against", "bundled")
    assert {(line["difference"], line["baseline_name"]) for line in lines} == {(0, "bundled")}
