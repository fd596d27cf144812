"""Choosing a build against an opponent who has been met before, and who learns too."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from comsat.arrays import softmax
from comsat.models.payoffs import Table
from comsat.storage import Array

# How an opponent may choose: what is left of a game one game later, and the games that the prior is worth.
_HABITS = np.array([(0.98, 4.0), (0.9, 1.0), (0.55, 0.15)])
_REPLY_PRIOR_GAMES = 0.3
_FIRST_TRUST = np.log([0.6, 0.25, 0.1, 0.05])
_TRUST_MEMORY = 0.9
_SURPRISE = 0.05  # bounds what one wrong guess costs, or the quickest way would lose all trust just as it is needed
_RESULT_MEMORY = 0.99
_MOST_PRIOR_GAMES = 4.0  # other players' games say only so much of this bot against this opponent
_SHARED = 0.15  # what a result against one opening counts against the others
_CURIOSITY = 0.5  # standard deviations


class PastResult(NamedTuple):
    played: int | None  # our row, if it is one of today's
    opening: Array  # the belief over the opponent's opening, in hindsight
    won: bool | None


def predict_opening(prior: Array, results: Sequence[PastResult]) -> Array:
    """The opponent's next opening.

    Three rates of forgetting, and replying to our last build, are each trusted as well as they have predicted.
    """
    memories, strengths = _HABITS[:, :1], _HABITS[:, 1:]
    counts, trust = np.zeros((len(_HABITS), len(prior))), np.zeros(len(_FIRST_TRUST))
    replies: dict[int | None, Array] = {}
    last = None

    def predictions() -> Array:
        habits = (counts + strengths * prior) / (counts.sum(1, keepdims=True) + strengths)
        reply = replies.get(last, 0) + _REPLY_PRIOR_GAMES * habits[0]
        return np.vstack([habits, reply / reply.sum()])

    for result in results:
        trust = _TRUST_MEMORY * trust + np.log(predictions() @ result.opening + _SURPRISE)
        counts = memories * counts + result.opening
        if last is not None:
            replies[last] = _TRUST_MEMORY * replies.get(last, 0) + result.opening
        last = result.played
    return softmax(_FIRST_TRUST + trust) @ predictions()


def learn_table(table: Table, results: Sequence[PastResult]) -> Table:
    """The payoff matrix, moved by our own results against this opponent. Older ones count less."""
    worth = np.minimum(table.worth, _MOST_PRIOR_GAMES)
    won, played = table.mean * worth, worth.copy()
    for age, (row, opening, result) in enumerate(reversed(results)):
        if row is not None and result is not None:
            weight = _RESULT_MEMORY**age * (opening + _SHARED * (1 - opening))
            won[row] += weight * result
            played[row] += weight
    return Table(won / played, played, table.games)


def optimism(table: Table, belief: Array) -> Array:
    """Each row's win rate, raised for what is still unknown of it."""
    return (table.mean + _CURIOSITY * np.sqrt(table.variance)) @ belief
