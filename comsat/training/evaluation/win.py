"""The win probability, as the agent reports it, by interval."""

import numpy as np

from comsat.arrays import sigmoid
from comsat.game.header import View
from comsat.models.win import WinModel
from comsat.storage import Array
from comsat.training.erickson import fit_preset
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.scores import Measure, Scores
from comsat.training.players import PlayerExamples, seats_of
from comsat.training.win import INTERVALS, states_in, with_winner


def score_win(fold: Fold, scores: Scores) -> None:
    _score_view(fold, scores, "fog", "win probability under fog", fold.model.fog_win)
    _score_view(fold, scores, "full", "win probability in the full view", fold.model.full_win)


def hits(for_truth: Array) -> Array:
    """From the log-odds of what happened. An even chance is half right."""
    return (np.sign(for_truth) + 1) / 2


def log_likelihoods(for_truth: Array) -> Array:
    return -np.logaddexp(0, -for_truth)


def _score_view(fold: Fold, scores: Scores, view: View, part: str, model: WinModel) -> None:
    if not fold.learned(part):
        return
    taught = with_winner(seats_of(fold.train), view)
    preset, name = (fit_preset(taught, view), "Erickson's model") if taught else (None, "a coin")
    for seat in with_winner(seats_of(fold.test), view):
        ours, frames = _for_truth(model, seat, view), seat.states.frames
        theirs = _for_truth(preset, seat, view) if preset else 0 * ours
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
        won = seat.game.winner == seat.player
        scores.add_calibration(part, "expected calibration error", seat.game, sigmoid(ours if won else -ours), won)
        steps = (abs(np.diff(sigmoid(odds))) for odds in (ours, theirs))
        scores.add(Measure(part, "mean change from one report to the next", name), seat.game, *steps)


def _for_truth(model: WinModel, seat: PlayerExamples, view: View) -> Array:
    return model.log_odds(states_in(seat, view)) * (1 if seat.game.winner == seat.player else -1)
