"""A baseline that learned nothing would flatter Comsat, so each must learn what is plain in its games."""

import numpy as np
import pytest

from comsat.replays.sources import find_sources
from comsat.training.army import true_counts
from comsat.training.corpus import load_corpus
from comsat.training.evaluation import baselines
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.scores import Scores
from comsat.training.evaluation.threats import score_threats
from comsat.training.players import seats_of
from comsat.training.win import states_in, with_winner
from tests.games import SAMPLE_FOLDER


@pytest.fixture(scope="module")
def games():
    return load_corpus(find_sources([str(SAMPLE_FOLDER)]), jobs=1).games


@pytest.mark.parametrize("view", ["fog", "full"])
def test_the_win_baseline_names_winners_at_the_end(games, model, view):
    seats = with_winner(seats_of(games), view)
    odds = baselines.fit_win_baseline(seats, view, getattr(model, f"{view}_win").inputs)
    assert np.mean([(odds(states_in(seat, view))[-1] > 0) == (seat.game.winner == seat.player) for seat in seats]) > 0.7


def test_the_opening_baseline_tells_scouted_openings_apart(games, model):
    seats, catalogue = seats_of(games, enemy="Zerg"), model.side("Zerg", "Terran").catalogue
    examples = [seat.states.take(seat.states.frames <= 7200).take(slice(-1, None)) for seat in seats]
    labels = catalogue.label([seat.enemy.summary for seat in seats])
    chances = baselines.fit_opening_baseline(examples, labels, catalogue.prior, model.hidden["Zerg"].inputs, "Zerg")
    assert len(set(labels)) > 2
    assert [chances(states).argmax() for states in examples] == labels


def test_the_army_baseline_improves_on_the_usual_army(games, model):
    seats, hidden = seats_of(games, enemy="Terran"), model.hidden["Terran"]
    counts = baselines.fit_army_baseline(seats, hidden.army, hidden.inputs)
    fitted = sum(np.sum((counts(seat.states) - true_counts(seat)) ** 2) for seat in seats)
    usual = sum(np.sum((baselines.usual_army(seat.states, hidden.army) - true_counts(seat)) ** 2) for seat in seats)
    assert fitted < 0.8 * usual


def test_threats_are_scored_beside_a_regression_that_beats_the_base_rate(games, model):
    def skills(train):
        scores = Scores()
        score_threats(Fold(model, games, train), scores)
        return {figure.part: figure for figure in scores.figures() if figure.name == "Brier skill"}

    fitted, plain = skills(games), skills([])
    for part in "threats", "research", "needs":
        assert (fitted[part].baseline_name, fitted[part].baseline > 0.05) == ("logistic regression", True)
        assert (plain[part].baseline_name, plain[part].baseline) == ("the rate in these games", 0)
        assert fitted[part].value == pytest.approx(plain[part].value)
