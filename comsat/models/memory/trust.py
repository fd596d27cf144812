"""How far to trust memory: a chance of the model's, mixed with what happened in the games that this one repeats.

A network that corrected this mixture did worse on bots that it had not met, most of all for the attack.
"""

from functools import cached_property
from math import exp, log, sqrt
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from comsat.arrays import require
from comsat.kernels import clip, helper, kernel
from comsat.models.facts.forecast import LEAST_CHANCE
from comsat.models.memory.likeness import TERMS
from comsat.storage import Array

NEWS_SHARE = 0.7  # of what this game has shown of a fact, that adds to what an earlier one did
_Share = Annotated[float, Meta(ge=0, le=1)]


class MemoryModel(Struct, dict=True):
    likeness: list[Annotated[float, Meta(ge=-100, le=100)]]
    glimpses: Annotated[float, Meta(ge=0, le=2)]  # how far games that each lean one way on a fact add up
    threat_came: _Share  # how far a game in which a threat came takes the place of the model's forecast
    threat_stayed_away: _Share  # and one in which it did not
    army: _Share

    def __post_init__(self) -> None:
        require(len(self.likeness) == TERMS, "memory has the wrong number of weights")

    @cached_property
    def likeness_weights(self) -> Array:
        return np.array(self.likeness)


# For older models, and with no series to learn from. The runtime gives an older export the same.
PLAIN_MEMORY = MemoryModel(
    likeness=[-0.5, 0.5, -0.9, -0.9, -1.5, -1.0, -0.8, -0.7, -0.2, 0.2, -0.8, -1.8, 0.5],
    glimpses=0.0,
    threat_came=0.5,
    threat_stayed_away=0.2,
    army=0.3,
)


def mix(weights: Array, chances: Array, answers: Array) -> Array:
    """(states, questions). `answers` is (states, games, questions), and below 0 where a game cannot tell."""
    return chances + (weights[..., None] * (answers >= 0) * (answers - chances[:, None])).sum(1)


def mix_facts(weights: Array, chances: Array, remembered: Array, usual: Array, glimpses: float) -> Array:
    """(states, facts). A game that showed nothing leaves the `usual` chance, so only the rest is evidence."""
    mixed = np.empty(chances.shape)
    _mix_facts(weights, chances, remembered, usual, glimpses, mixed)
    return mixed


@kernel
def _mix_facts(weights: Array, chances: Array, remembered: Array, usual: Array, glimpses: float, mixed: Array) -> None:
    for state in range(len(chances)):
        share = squared_shares = 1e-12
        for game in range(len(remembered)):
            share += weights[state, game]
            squared_shares += weights[state, game] ** 2
        log_games = log(clip(share * share / squared_shares, 1.0, 100.0))
        for fact in range(len(usual)):
            mean = square = odds = 0.0
            for game in range(len(remembered)):
                weight, answer = weights[state, game] / share, remembered[game, fact]
                mean += weight * answer
                square += weight * answer * answer
                odds += weight * _log_odds(answer)
            accord = 1 - 2 * sqrt(clip(square - mean * mean, 0.0, 0.25))
            shift = NEWS_SHARE * (_log_odds(chances[state, fact]) - _log_odds(usual[fact]))
            shift += glimpses * accord * log_games * (odds - _log_odds(usual[fact]))
            mixed[state, fact] = (1 - share) * chances[state, fact]
            for game in range(len(remembered)):
                mixed[state, fact] += weights[state, game] / (1 + exp(-_log_odds(remembered[game, fact]) - shift))


@helper
def _log_odds(chance: float) -> float:
    chance = clip(chance, LEAST_CHANCE, 1 - LEAST_CHANCE)
    return log(chance / (1 - chance))
