"""How far to trust memory: a chance of the model's, blended with what happened in the games that this one repeats."""

from functools import cached_property
from math import exp, log, sqrt
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from comsat.arrays import require, sigmoid
from comsat.kernels import clip, helper, kernel
from comsat.models.facts.forecast import LEAST_CHANCE
from comsat.models.memory.likeness import TERMS, Recall
from comsat.models.network import Network
from comsat.storage import Array

_MODEL, _REMEMBERED, _MEAN_ODDS, _POOLED, _SPREAD, _MOST, _LEAST, _SHARE, _GAMES, _STEADINESS, _TIME = range(11)
_USUAL, _CUES, TRUST_INPUTS = 11, 12, 14
NEWS_SHARE = 0.7  # of what this game has shown, that adds to what an earlier one did
TIME_FRAMES = 7200.0
_Share = Annotated[float, Meta(ge=0, le=1)]


class Asked(NamedTuple):
    """Some questions in some states, such as whether each fact is true."""

    chances: Array  # (states, questions): by this game alone
    answers: Array  # (states, games, questions): from 0 to 1, and below 0 where a game cannot tell
    usual: Array  # (states, questions): what a game that showed nothing would have answered, or else `chances`
    cues: Array  # (states, questions, 2): what else there is to know of each, from -1 to 1
    frames: Array


class Pooled(NamedTuple):
    log_odds: Array  # (states, questions): of the plain mixture of the model and the remembered games
    shares: Array  # the remembered games' part in it
    inputs: Array  # (states * questions, 1, TRUST_INPUTS)


class MemoryModel(Struct, dict=True):
    """Each network corrects the plain mixture, in proportion to memory's share of it."""

    likeness: list[Annotated[float, Meta(ge=-100, le=100)]]
    facts: Network | None
    attack: Network | None
    rush: Network | None
    threat_came: _Share  # how far a game in which a threat came takes the place of the model's forecast
    threat_stayed_away: _Share  # and one in which it did not
    army: _Share

    def __post_init__(self) -> None:
        require(len(self.likeness) == TERMS, "memory has the wrong number of weights")
        for network in filter(None, (self.facts, self.attack, self.rush)):
            network.require_shape(1, TRUST_INPUTS, 1)
            require(len(network.state_mean) == 0, "a network has the wrong inputs")

    @cached_property
    def likeness_weights(self) -> Array:
        return np.array(self.likeness)


# For older models, and with no series to learn from. The runtime gives an older export the same.
PLAIN_MEMORY = MemoryModel(
    likeness=[-0.5, 0.2, -0.9, -0.9, 0.1, -1.5, -1.0, -0.8, -0.7, -0.2, 0.0, -1.0, 0.5],
    facts=None,
    attack=None,
    rush=None,
    threat_came=0.5,
    threat_stayed_away=0.2,
    army=0.3,
)


def pool(recall: Recall, asked: Asked) -> Pooled:
    log_odds, shares = np.empty((2, *asked.chances.shape))
    inputs = np.zeros((*asked.chances.shape, TRUST_INPUTS), np.float32)
    chances, answers, usual, cues, frames = (np.array(each, float, order="C") for each in asked)
    _pool(recall.weights, recall.steadiness, chances, answers, usual, cues, frames, log_odds, shares, inputs)
    return Pooled(log_odds, shares, inputs.reshape(-1, 1, TRUST_INPUTS))


def blend(network: Network | None, recall: Recall, asked: Asked) -> Array:
    """(states, questions)"""
    log_odds, shares, inputs = pool(recall, asked)
    if network:
        log_odds += shares * network.predict(np.zeros((len(inputs), 0), np.float32), inputs).reshape(shares.shape)
    return sigmoid(log_odds)


@kernel
def _pool(
    weights: Array,
    steadiness: float,
    chances: Array,
    answers: Array,
    usuals: Array,
    cues: Array,
    frames: Array,
    log_odds: Array,
    shares: Array,
    inputs: Array,
) -> None:
    for state in range(len(chances)):
        for question in range(chances.shape[1]):
            share = squared_shares = 1e-12
            total = squares = odds = most = doubt = repeated = 0.0
            chance, usual = chances[state, question], _log_odds(usuals[state, question])
            news = NEWS_SHARE * (_log_odds(chance) - usual)
            for game in range(weights.shape[1]):
                weight, answer = weights[state, game], answers[state, game, question]
                if answer >= 0:
                    share, squared_shares = share + weight, squared_shares + weight * weight
                    total, squares = total + weight * answer, squares + weight * answer * answer
                    odds += weight * _log_odds(answer)
                    repeated += weight / (1 + exp(-_log_odds(answer) - news))
                    most, doubt = most + weight * answer**4, doubt + weight * (1 - answer) ** 4
            mean, games = total / share, clip(share * share / squared_shares, 1.0, 100.0)
            mixed = clip((1 - share) * chance + repeated, 1e-6, 1 - 1e-6)
            log_odds[state, question], shares[state, question] = log(mixed / (1 - mixed)), share
            out = inputs[state, question]
            out[_MODEL] = _log_odds(chance) / 3
            out[_REMEMBERED] = _log_odds(mean) / 3
            out[_MEAN_ODDS] = odds / share / 3
            # Glimpses add up: several games that each lean one way say more than any of them.
            out[_POOLED] = (odds / share - usual) * log(games) / 3
            out[_SPREAD] = 2 * sqrt(clip(squares / share - mean * mean, 0.0, 1.0) + 1e-4)
            out[_MOST] = most / share
            out[_LEAST] = doubt / share
            out[_SHARE] = share
            out[_GAMES] = log(games) / 2
            out[_STEADINESS] = steadiness
            out[_TIME] = frames[state] / TIME_FRAMES
            out[_USUAL] = usual / 3
            out[_CUES], out[_CUES + 1] = cues[state, question, 0], cues[state, question, 1]


@helper
def _log_odds(chance: float) -> float:
    chance = clip(chance, LEAST_CHANCE, 1 - LEAST_CHANCE)
    return log(chance / (1 - chance))
