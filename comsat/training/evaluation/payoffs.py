"""Whether the openings say anything of who wins, beyond who played them."""

import numpy as np

from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.scores import Measure, Scores
from comsat.training.payoffs import STRENGTH, Ratings, labels_of


def score_payoffs(fold: Fold, scores: Scores) -> None:
    """A model keeps no player's strength, so that is fitted again. A stopped game goes to the player with far more."""
    labels = labels_of([*fold.train, *fold.test], fold.model.sides)
    both, strength = Ratings(fold.train, labels), Ratings(fold.train, labels, STRENGTH)
    for seat in fold.seats():
        winner, matchup = seat.game.summary.outcome.winner, (seat.race, seat.enemy.race)
        if winner is None or seat.key not in labels or seat.enemy.key not in labels:
            continue
        if not fold.learned(lambda model, *side: model.side(*side).payoffs, *matchup):
            continue
        payoffs = fold.model.side(*matchup).payoffs
        cell = payoffs.table([labels[seat.key]], [labels[seat.enemy.key]]).mean.item()
        chances = np.array([[cell], [payoffs.mean], [both.chance(seat)], [strength.chance(seat)]])
        right = chances if winner == seat.player else 1 - chances
        scores.add(
            Measure("payoffs", "log-likelihood of the result", "the matchup's mean"), seat.game, *np.log(right[:2])
        )
        if fold.train:
            for name, values in ("log-likelihood", np.log(right)), ("winners named", (1 + np.sign(right - 0.5)) / 2):
                scores.add(Measure("payoffs", f"{name}, with strength", "strength alone"), seat.game, *values[2:])
