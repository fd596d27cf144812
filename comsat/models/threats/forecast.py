"""The fitted forecast of one enemy race's threats."""

from collections.abc import Iterator
from functools import partial
from math import exp, log

import numpy as np
from msgspec import Struct

from comsat.arrays import Stored, require, require_array, sigmoid
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.rules import RACES
from comsat.kernels import kernel
from comsat.models.base_rates import look_up
from comsat.models.evidence import Evidence
from comsat.models.network import Network
from comsat.models.threats.curves import EDGES, GRID, HORIZON, arrival_curves
from comsat.models.threats.readiness import READINESS_INPUTS, readiness
from comsat.models.threats.targets import Targets
from comsat.storage import Array

_TOLD_SPANS = (2, 4, 6, 11)  # the network is told the base rate of a finish by the end of each
_VOTED_FRAMES = 0, HORIZON  # and the known builds' vote on a finish by this many frames from now
THREAT_INPUTS = READINESS_INPUTS + len(_TOLD_SPANS) + len(_VOTED_FRAMES)


class ThreatModel(Struct):
    """A network moves the log-odds of each span from the base rate among games in which the thing was unseen."""

    targets: Targets
    base: Stored  # timetable of (targets, spans)
    density: Stored  # (own race, targets, points): of the first finish, in all training games
    network: Network

    def __post_init__(self) -> None:
        count = len(self.targets.names)
        require_array(self.base, np.float32, len(RACES), None, count, len(EDGES))
        require_array(self.density, np.float32, len(RACES), count, None)
        require(self.base.size and self.density.size and self.density.min() > 0, "base rates are missing")
        self.network.require_shape(count, THREAT_INPUTS, len(EDGES))

    def hazards(self, evidence: Evidence) -> Array:
        """(states, targets, spans)"""
        base = look_up(self.base, evidence.states)
        return sigmoid(base + self.network.predict(evidence.inputs, threat_inputs(evidence, self.targets, base)))

    def curves(self, evidence: Evidence, all_seen: bool = False) -> Iterator[Array]:
        """For each state, the targets' curves. With `all_seen`, what is not known to be started is not."""
        states, targets = evidence.states, self.targets
        density = self.density[RACES.index(states.layout.own)]
        hazards, started = self.hazards(evidence).astype(np.float64), targets.started_by(states)
        highs = (started + targets.frames) * (started > 0)
        for at, now in enumerate(states.frames.astype(int).tolist()):
            lows = targets.soonest
            if all_seen:
                lows = np.where(started[at] > 0, highs[at] - GRID, np.maximum(lows, now + targets.frames))
            yield arrival_curves(now, hazards[at], density, lows, highs[at])


def threat_inputs(evidence: Evidence, targets: Targets, base: Array) -> Array:
    states = evidence.states
    item_inputs = readiness(states, targets.race, targets.nodes, THREAT_INPUTS - READINESS_INPUTS)
    _add_base_rates(base, item_inputs)
    if states.frames.min(initial=FACT_FRAMES) <= FACT_FRAMES - HORIZON:
        _add_votes(states.frames.astype(int), evidence.weights, evidence.known.finishes(targets.names), item_inputs)
    return item_inputs


@kernel
def _add_base_rates(base: Array, item_inputs: Array) -> None:
    for state in range(len(base)):
        for target in range(base.shape[1]):
            none_yet, told = 1.0, 0
            for span in range(_TOLD_SPANS[-1] + 1):
                none_yet /= 1 + exp(base[state, target, span])
                if span == _TOLD_SPANS[told]:
                    item_inputs[state, target, READINESS_INPUTS + told] = log((1.01 - none_yet) / (none_yet + 0.01)) / 3
                    told += 1


@partial(kernel, fastmath={"reassoc"})
def _add_votes(frames: Array, weights: Array, finishes: Array, item_inputs: Array) -> None:
    """The known builds reach only so far, so later states get none."""
    for state in range(len(frames)):
        for target in range(len(finishes) if frames[state] <= FACT_FRAMES - HORIZON else 0):
            for at in range(len(_VOTED_FRAMES)):
                share, latest = 0.0, frames[state] + _VOTED_FRAMES[at]
                for build in range(finishes.shape[1]):
                    share += weights[state, build] * (finishes[target, build] <= latest)
                item_inputs[state, target, at - len(_VOTED_FRAMES)] = log((share + 0.01) / (1.01 - share)) / 3
