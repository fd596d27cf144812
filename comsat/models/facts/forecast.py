"""The chance of each fact: settled by scouting, or else the known builds' vote, corrected by a network if it can be."""

from collections.abc import Sequence
from functools import cached_property
from math import log, tanh

import numpy as np
from msgspec import Struct

from comsat.arrays import sigmoid
from comsat.game.facts.declaration import FACT_FRAMES, Fact
from comsat.game.facts.verdicts import HIGH, LOW, NEVER, OPEN, YES, FactSet
from comsat.game.rules import Race
from comsat.kernels import clip, kernel
from comsat.models.evidence import Evidence
from comsat.models.facts.known_builds import SLOWED, KnownBuilds
from comsat.models.facts.relations import no_relations, relations_of
from comsat.models.facts.votes import Scouted, scouted, vote
from comsat.models.network import Network
from comsat.storage import Array

# The network's inputs for each fact. The vote has one for each temperature, and `_LOOKED` one for each look.
_VOTED_ODDS, _VOTED_SHARE, _RATE, _PRESUMED_TRUE, _PRESUMED_OPEN = 0, 2, 4, 5, 6
_SEEN, _SURELY_IN_TIME, _POSSIBLY_IN_TIME, _OVERDUE, _LOOKED = range(7, 12)
_VOTE_BY_VOTERS, _VOTE_BY_FIT, FACT_INPUTS = range(15, 18)
SETTLED = 0.99  # a building may have flown, and the enemy's start may have been guessed wrong
LEAST_CHANCE = 0.003
# By what is settled: NO, OPEN and YES.
_LEAST, _MOST = np.array([LEAST_CHANCE, LEAST_CHANCE, SETTLED]), np.array([1 - SETTLED, SETTLED, SETTLED])
_PRIOR_VOTES = 0.05  # the base rate's, beside the 1 of the best build
_USUAL_DEADLINE = 4500  # stands in where a fact names no frame
_LOOKS = "looked.main", "looked.main_half", "looked.main_most", "looked.natural"


class FactNetwork(Struct):
    """Its items are the facts `names`."""

    names: list[str]
    network: Network

    def __post_init__(self) -> None:
        self.network.require_shape(len(self.names), FACT_INPUTS, 1)


class RaceFacts:
    """The facts that can be true of the known builds' race. Those that `corrector` knows come first, and `own` last."""

    def __init__(
        self,
        facts: Sequence[Fact],
        known: KnownBuilds,
        corrector: FactNetwork | None = None,
        own: Sequence[Fact] = (),
        consistent: bool = True,
    ) -> None:
        named = {fact.name: fact for fact in (*facts, *own) if known.race in fact.races}
        learned = corrector.names if corrector else []
        self.set = FactSet([named[name] for name in dict.fromkeys([*learned, *named])])
        self.names, self._corrector, self._known = self.set.names, corrector, known
        self.bounds = known.bounds(self.set.events)
        self.truth = np.stack([self.set.verdicts(bounds) for bounds in self.bounds])  # of each known build
        real = self.truth[known.origins != SLOWED]
        self.rates = ((real == YES).sum(0) + 0.3) / ((real != OPEN).sum(0) + 0.6)
        self.declared = sum(known.race in fact.races for fact in facts)
        self.relations = relations_of(self.set.facts, real, self.declared) if consistent else no_relations(self.names)

    def chances(self, evidence: Evidence, tables: list[Array]) -> Array:
        """(states, facts). `tables` has each state's seen starts."""
        return self.given(evidence, scouted(self.set, tables))

    def given(self, evidence: Evidence, seen: Scouted) -> Array:
        log_odds, item_inputs = self.voted(evidence, seen)
        if self._corrector:
            count = len(self._corrector.names)
            learned = np.ascontiguousarray(item_inputs[:, :count])
            log_odds[:, :count] += self._corrector.network.predict(evidence.inputs, learned)[..., 0]
        return self.settle(sigmoid(log_odds), seen.settled)

    def settle(self, chances: Array, settled: Array | None = None) -> Array:
        """(states, facts), in line with what scouting has settled, and with each other."""
        settled = np.full(chances.shape, OPEN) if settled is None else settled
        return self.relations.reconciled(chances.clip(_LEAST[settled], _MOST[settled]), settled)

    def voted(self, evidence: Evidence, seen: Scouted) -> tuple[Array, Array]:
        """The known builds' log-odds (states, facts), and the network's inputs for each."""
        votes = vote(self.set, self.bounds, evidence.scores, seen.bounds)
        states = evidence.states
        log_odds, item_inputs = np.empty(votes.shape[:2]), np.empty((*votes.shape[:2], FACT_INPUTS), np.float32)
        times = states.vectors.take([states.layout.at[name] for name in (*_LOOKS, "frame")], 1)
        fits = evidence.scores.max(1)
        _describe(votes, self.rates, *self.subjects, seen.bounds, seen.presumed, times, fits, log_odds, item_inputs)
        return log_odds, item_inputs

    def prior(self, own: Race) -> Array:
        """Each fact's rate against a bot of that race."""
        weights = np.exp(self._known.prior(own)[0])
        rates = (weights @ (self.truth == YES) + self.rates) / (weights @ (self.truth != OPEN) + 1)
        return self.relations.reconciled(rates[None], np.full((1, len(rates)), OPEN))[0]

    @cached_property
    def subjects(self) -> tuple[Array, Array, Array]:
        """Of each fact's first clause: the event, the frame by which it is due, and -1 if it is negated."""
        firsts = [fact.clauses[0] for fact in self.set.facts]
        return (
            np.array([self.set.index(clause.event) for clause in firsts], int),
            np.array([clause.by if clause.by <= FACT_FRAMES else _USUAL_DEADLINE for clause in firsts], float),
            np.array([1.0 - 2 * clause.negated for clause in firsts]),
        )


@kernel
def _describe(
    votes: Array,
    rates: Array,
    events: Array,
    deadlines: Array,
    signs: Array,
    bounds: Array,
    presumed: Array,
    times: Array,
    fits: Array,
    log_odds: Array,
    item_inputs: Array,
) -> None:
    """`times` has each state's looks, and then its frame. `fits` has the score of its best known build."""
    for state in range(len(votes)):
        for fact in range(len(rates)):
            out, deadline = item_inputs[state, fact], deadlines[fact]
            log_odds[state, fact] = 0
            for temperature in (1, 0):
                against, in_favour = votes[state, fact, temperature, 0], votes[state, fact, temperature, 1]
                voters = against + in_favour + _PRIOR_VOTES
                share = clip((in_favour + _PRIOR_VOTES * rates[fact]) / voters, LEAST_CHANCE, 1 - LEAST_CHANCE)
                log_odds[state, fact] += log(share / (1 - share)) / 2
                out[_VOTED_ODDS + temperature] = log(share / (1 - share)) / 3
                out[_VOTED_SHARE + temperature] = share
            low, high = bounds[state, events[fact], LOW], bounds[state, events[fact], HIGH]
            if_seen, if_unseen = signs[fact] * (high < NEVER), signs[fact] * (high == NEVER)
            out[_RATE] = log(rates[fact] / (1 - rates[fact])) / 3
            out[_PRESUMED_TRUE] = presumed[state, fact] == YES
            out[_PRESUMED_OPEN] = presumed[state, fact] == OPEN
            out[_SEEN] = if_seen
            out[_SURELY_IN_TIME] = if_seen * tanh((deadline - high) / 1000)
            out[_POSSIBLY_IN_TIME] = if_seen * tanh((deadline - low) / 1000)
            out[_OVERDUE] = if_unseen * tanh((times[state, -1] - deadline) / 2000)
            for look in range(len(_LOOKS)):
                out[_LOOKED + look] = if_unseen * clip(times[state, look] / deadline, 0, 1.2)
            out[_VOTE_BY_VOTERS] = log(voters) / 3 * out[_VOTED_ODDS]
            out[_VOTE_BY_FIT] = tanh(fits[state] / 8) * out[_VOTED_ODDS]
