"""The win probability, as the agent reports it, by interval."""

import numpy as np

from comsat.arrays import sigmoid
from comsat.game.header import View
from comsat.models.win import WinModel
from comsat.storage import Array
from comsat.training.evaluation.baselines import fit_win_baseline
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.scores import Measure, Scores
from comsat.training.players import seats_of
from comsat.training.win import INTERVALS, states_in, with_winner


def score_win(fold: Fold, scores: Scores) -> None:
    if fold.learned(lambda model: model.fog_win):
        _score_view(fold, scores, "fog", "win probability under fog", fold.model.fog_win)
    if fold.learned(lambda model: model.full_win):
        _score_view(fold, scores, "full", "win probability in the full view", fold.model.full_win)


def hits(for_truth: Array) -> Array:
    """From the log-odds of what happened. An even chance is half right."""
    return (np.sign(for_truth) + 1) / 2


def log_likelihoods(for_truth: Array) -> Array:
    return -np.logaddexp(0, -for_truth)


def _score_view(fold: Fold, scores: Scores, view: View, part: str, model: WinModel) -> None:
    taught = with_winner(seats_of(fold.train), view)
    baseline = fit_win_baseline(taught, view, model.inputs) if taught else None
    name = "logistic regression" if baseline else "a coin"
    for seat in with_winner(fold.seats(), view):
        states, won = states_in(seat, view), seat.game.winner == seat.player
        ours, frames = model.log_odds(states) * (1 if won else -1), states.frames
        theirs = baseline(states) * (1 if won else -1) if baseline else 0 * ours
        for what, score in ("accuracy", hits), ("log-likelihood", log_likelihoods):
            for interval, (start, end) in INTERVALS.items():
                inside = (frames >= start) & (frames < end)
                scores.add(
                    Measure(part, f"{what}, minutes {interval}", name),
                    seat.game,
                    score(ours[inside]),
                    score(theirs[inside]),
                )
        if (later := frames >= INTERVALS["5-10"][0]).any():
            means = (log_likelihoods(odds[later]).mean(keepdims=True) for odds in (ours, theirs))
            scores.add(Measure(part, "log-likelihood from minute 5, averaged by game", name), seat.game, *means)
        scores.add_calibration(part, "expected calibration error", seat.game, sigmoid(ours if won else -ours), won)
        steps = (abs(np.diff(sigmoid(odds))) for odds in (ours, theirs))
        scores.add(Measure(part, "mean change from one report to the next", name), seat.game, *steps)
