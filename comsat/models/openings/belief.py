"""Which opening the enemy is playing: a posterior from the aligner, corrected by a network, and tied to the facts."""

from math import exp, log
from typing import NamedTuple

import numpy as np

from comsat.arrays import softmax
from comsat.kernels import clip, kernel
from comsat.models.evidence import Evidence
from comsat.models.facts.forecast import RaceFacts
from comsat.models.facts.known_builds import KnownBuilds
from comsat.models.network import Network
from comsat.models.openings.catalogue import Catalogue
from comsat.models.openings.presumed import PRESUMED_INPUTS, Presumption
from comsat.models.openings.scouted_order import alignment_scores
from comsat.models.openings.ties import Ties, ties_of
from comsat.models.openings.vocabulary import start_of
from comsat.storage import Array

LAST_EVIDENCE_FRAME = 12_000  # what is seen later says little of the first six minutes, so a history keeps this state
BELIEF_INPUTS = 6 + PRESUMED_INPUTS
_UNFAMILIAR_SCORE = -5.0  # `other` fits any evidence this well
_MOST_RUSH_ODDS = 3.0
_BORROWED_BUILDS = 0.02  # each opening also holds this much of the average build, so that none is ruled out
BELIEF_POWER = 0.8  # flattens the belief for a bot, whose opponents often play what no training game had
RUSH_LEEWAY = 0.05  # by which the belief may exceed a fact that it is tied to


class Belief(NamedTuple):
    chances: Array  # (states, openings)
    unfamiliar: Array


class OpeningReader:
    """The belief over one side's openings."""

    ties: Ties

    def __init__(self, catalogue: Catalogue, known: KnownBuilds, network: Network | None, power: float = 1.0) -> None:
        self._power = power
        self.catalogue, self.network = catalogue, network
        rules, ids = catalogue.rules, catalogue.ids
        bounds = np.stack([rules.bounds(table) for table in known.tables])
        said = [rules.opening_id(each) for each in bounds]
        is_said = np.array(said)[:, None] == ids
        starts_so = np.array([start_of(id_) for id_ in said])[:, None] == [start_of(id_) for id_ in ids]
        has_all = np.stack([rules.has_all_named(id_, bounds) for id_ in ids], 1)
        labels = [catalogue.plain_label(table) for table in known.tables]
        is_label = np.array([id_ if id_ in ids else rules.other for id_ in labels])[:, None] == ids
        # For each known build and opening: whether that is its label, and whether it could be.
        self.members = np.hstack([is_label, is_said | (starts_so & has_all)]).astype(float)
        self.presumption = Presumption(catalogue)
        # The aligner sees order and not place, which is all that sets some rushes apart.
        self._placed = np.array([id_ in rules.placed_rushes for id_ in ids])
        self._other = ids.index(rules.other)

    def weigh(self, evidence: Evidence, left_out: Array | None = None) -> tuple[Array, Array, Array]:
        """The aligner's log-odds, the network's inputs, and `unfamiliar`. `left_out` marks builds in training."""
        catalogue, count, openings = self.catalogue, len(evidence.inputs), len(self._placed)
        scores = alignment_scores(evidence.states, catalogue.race, catalogue.beginnings)
        counted = np.ones(len(catalogue.labels), bool) if left_out is None else ~left_out
        log_odds, item_inputs = np.zeros((count, openings)), np.empty((count, openings, BELIEF_INPUTS), np.float32)
        unfamiliar, shares = np.ones(count, bool), evidence.weights @ self.members
        builds = np.bincount(catalogue.labels, counted, openings)
        given = scores, counted, catalogue.labels, builds, catalogue.prior, self._placed, self._other, shares
        _weigh(*given, log_odds, item_inputs, unfamiliar)
        item_inputs[..., -PRESUMED_INPUTS:] = self.presumption.inputs(evidence.states)
        return log_odds, item_inputs, unfamiliar

    def believe(self, evidence: Evidence, prior: Array | None = None, facts: Array | None = None) -> Belief:
        """`prior` takes the place of the catalogue's. `facts` has the chances of those that `tie` was given."""
        catalogue = self.catalogue
        log_odds, item_inputs, unfamiliar = self.weigh(evidence)
        if self.network:
            log_odds += self.network.predict(evidence.inputs, item_inputs)[..., 0]
        if self._power != 1:
            log_odds[evidence.states.column("by_hand") == 0] *= self._power
        if prior is not None:
            log_odds += np.log(prior / catalogue.prior)
        chances, scouted = softmax(log_odds), evidence.states.column("scouted") > 0
        chances[~scouted] = catalogue.prior if prior is None else prior
        if facts is not None:
            self.ties.apply(chances, facts, unfamiliar, scouted)
        return Belief(chances, unfamiliar)

    def tie(self, facts: RaceFacts, leeway: float, beyond_rushes: bool) -> "OpeningReader":
        labels = self.members[:, : len(self.catalogue.ids)]
        self.ties = ties_of(self.catalogue, facts.names, leeway, labels, facts.truth if beyond_rushes else None)
        return self


@kernel
def _weigh(
    scores: Array,
    counted: Array,
    labels: Array,
    builds: Array,
    prior: Array,
    placed: Array,
    other: int,
    shares: Array,
    log_odds: Array,
    item_inputs: Array,
    unfamiliar: Array,
) -> None:
    """An opening's likelihood is the mean fit of its builds. It is summed up in `log_odds`."""
    for state in range(len(scores)):
        average = usual = total = 0.0
        for build in range(len(labels)):
            if counted[build]:
                fit = exp(clip(scores[state, build], -60.0, 60.0))
                log_odds[state, labels[build]] += fit
                average += fit / len(labels)
                unfamiliar[state] &= scores[state, build] < _UNFAMILIAR_SCORE
        for at in range(len(prior)):
            fit = (log_odds[state, at] + _BORROWED_BUILDS * average) / (builds[at] + _BORROWED_BUILDS) + 1e-30
            log_odds[state, at] = fit + exp(_UNFAMILIAR_SCORE) * (at == other)
            usual += log_odds[state, at] * prior[at] * (not placed[at])
        for at in range(len(prior)):
            if placed[at]:
                log_odds[state, at] = clip(log_odds[state, at], 0.0, _MOST_RUSH_ODDS * usual)
            total += prior[at] * log_odds[state, at]
        for at in range(len(prior)):
            fit = log_odds[state, at]
            log_odds[state, at] = log(prior[at] * fit)
            item_inputs[state, at, 0] = log(prior[at] * fit / total + 0.003) / 3
            item_inputs[state, at, 1] = prior[at] * fit / total
            item_inputs[state, at, 2] = log(prior[at]) / 3
            item_inputs[state, at, 3] = log(fit + 1e-4) / 5
            item_inputs[state, at, 4] = log(shares[state, at] + 0.003) / 3
            item_inputs[state, at, 5] = log(shares[state, len(prior) + at] + 0.003) / 3
