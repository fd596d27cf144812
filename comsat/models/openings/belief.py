"""Which opening the enemy is playing: the aligner's evidence, corrected by a network, and overruled by a plain rush."""

from functools import lru_cache
from math import exp, log
from typing import NamedTuple

import numpy as np

from comsat.arrays import softmax
from comsat.features.states import States
from comsat.kernels import kernel
from comsat.models.network import Network
from comsat.models.openings.catalogue import Catalogue
from comsat.models.openings.evidence import alignment_scores
from comsat.models.openings.rush_rules import Rush, rush_in
from comsat.models.openings.vocabulary import EARLY_POOL_ID, RUSHES, start_of
from comsat.storage import Array

LAST_EVIDENCE_FRAME = 12_000  # what is seen later says little of the first six minutes
BELIEF_INPUTS = 4
_UNFAMILIAR_SCORE = -5.0  # `other` fits any evidence this well
_MOST_RUSH_ODDS = 3.0
_BORROWED_BUILDS = 0.02  # each opening also holds this much of the average build, so that none is ruled out


class Evidence(NamedTuple):
    """What the aligner makes of some states."""

    log_odds: Array  # (states, openings), with the prior
    item_inputs: Array  # (states, openings, BELIEF_FACTS)
    unfamiliar: Array


class Belief(NamedTuple):
    chances: Array  # (states, openings)
    unfamiliar: Array
    rushes: list[Rush | None]


def weigh(catalogue: Catalogue, scores: Array, left_out: Array | None = None) -> Evidence:
    """An opening is as likely as its builds fit on average. In training, `left_out` marks the game's own build."""
    counted = np.ones(len(catalogue.labels), bool) if left_out is None else ~left_out
    return Evidence(*_weigh(scores, counted, catalogue.labels, catalogue.prior, *_special(tuple(catalogue.ids))))


@lru_cache(maxsize=64)
def _special(ids: tuple[str, ...]) -> tuple[Array, int]:
    """The rushes that differ from usual builds in place and not in order, which only rules can tell; and `other`."""
    return np.array([id_ in RUSHES and id_ != EARLY_POOL_ID for id_ in ids]), [start_of(id_) for id_ in ids].index(
        "other"
    )


@kernel
def _weigh(
    scores: Array, counted: Array, labels: Array, prior: Array, placed: Array, other: int
) -> tuple[Array, Array, Array]:
    log_odds, item_inputs = (
        np.empty((len(scores), len(prior))),
        np.empty((len(scores), len(prior), BELIEF_INPUTS), np.float32),
    )
    unfamiliar = np.ones(len(scores), np.bool_)
    for state in range(len(scores)):
        likelihood, builds, average = np.zeros(len(prior)), np.zeros(len(prior)), 0.0
        for build in range(len(labels)):
            if counted[build]:
                fit = exp(max(scores[state, build], -60))
                likelihood[labels[build]] += fit
                builds[labels[build]] += 1
                average += fit / len(labels)
                unfamiliar[state] &= scores[state, build] < _UNFAMILIAR_SCORE
        usual = total = 0.0
        for at in range(len(prior)):
            likelihood[at] = (likelihood[at] + _BORROWED_BUILDS * average) / (builds[at] + _BORROWED_BUILDS) + 1e-30
            likelihood[at] += exp(_UNFAMILIAR_SCORE) * (at == other)
            usual += likelihood[at] * prior[at] * (not placed[at])
        for at in range(len(prior)):
            likelihood[at] = min(likelihood[at], _MOST_RUSH_ODDS * usual) if placed[at] else likelihood[at]
            total += prior[at] * likelihood[at]
        for at in range(len(prior)):
            chance, out = prior[at] * likelihood[at] / total, item_inputs[state, at]
            log_odds[state, at] = log(prior[at] * likelihood[at])
            out[0], out[1], out[2], out[3] = (
                log(chance + 0.003) / 3,
                chance,
                log(prior[at]) / 3,
                log(likelihood[at] + 1e-4) / 5,
            )
    return log_odds, item_inputs, unfamiliar


def believe(
    catalogue: Catalogue,
    network: Network | None,
    states: States,
    inputs: Array,
    prior: Array | None = None,
    aligner: bool = True,
) -> Belief:
    """`prior` takes the place of the catalogue's. Without `aligner`, every known build fits alike."""
    known = catalogue.beginnings
    scores = alignment_scores(states, catalogue.race, known) if aligner else np.zeros((len(inputs), len(known)))
    log_odds, item_inputs, unfamiliar = weigh(catalogue, scores)
    if network:
        log_odds = log_odds + network.predict(inputs, item_inputs)[..., 0]
    if prior is not None:
        log_odds = log_odds + np.log(prior / catalogue.prior)
    chances = softmax(log_odds)
    chances[states.column("scouted") == 0] = catalogue.prior if prior is None else prior
    rushes = [rush_in(states, index, catalogue.race) for index in range(len(chances))]
    for row, rush in zip(chances, rushes, strict=True):
        if rush:
            row *= 1 - rush.chance
            row[catalogue.ids.index(rush.opening)] += rush.chance
    return Belief(chances, unfamiliar & [rush is None for rush in rushes], rushes)
