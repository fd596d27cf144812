from dataclasses import replace

import numpy as np
import pytest

from comsat.arrays import sigmoid
from comsat.game.recording import read_recording
from comsat.game.risk import RISK_FRAMES
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.risk import score_risk
from comsat.training.evaluation.run import score_fold
from comsat.training.examples import examples_of_recording
from comsat.training.players import PlayerExamples
from comsat.training.risk import fit_for_regulars, outcomes_of, taught_reports
from tests.games import SAMPLES, reports_of


@pytest.fixture(scope="module")
def game():
    return examples_of_recording(read_recording(SAMPLES[0]), "0" * 8, with_skill=False)


def test_all_players_teach_the_weights_and_the_regulars_the_intercept():
    random = np.random.default_rng(0)
    values, regular = random.normal(size=(8000, 1)), random.random(8000) < 0.3
    truth = random.random(8000) < sigmoid(2 * values[:, 0] - 1 - 2 * ~regular)
    (weight,), bias, _ = fit_for_regulars(values, truth, regular, penalty=1)
    assert (weight, bias) == pytest.approx((2, -1), abs=0.2)


def test_the_end_of_a_game_that_was_stopped_is_not_taught(game):
    vectors = game.vectors[0][:41].copy()
    vectors[-1, game.states(0).layout.at["lost_workers"]] = 99
    summary = replace(game.summary, frames=9600, outcome=game.summary.outcome._replace(winner=None))
    seat = PlayerExamples(replace(game, summary=summary, vectors={0: vectors}), 0)
    assert outcomes_of(seat).died[-13:-1].all()
    assert seat.states.frames[taught_reports(seat, 1)].max() == 9600 - RISK_FRAMES


def test_what_is_scored_is_the_risk_that_the_agent_states(game, model):
    figures = {each.name: each for each in score_fold(Fold(model, [game], []), [score_risk]).figures()}
    stated = [
        report.risk
        for player in (0, 1)
        for report, known in zip(
            reports_of(read_recording(SAMPLES[0]), player), outcomes_of(PlayerExamples(game, player)).known, strict=True
        )
        if known and 2400 <= report.frame <= 14_400
    ]
    assert (figures["stated"].count, figures["stated"].value) == pytest.approx((len(stated), np.mean(stated)), abs=1e-3)
