"""The fitted forecast of one enemy race's threats."""

from collections.abc import Iterator
from math import exp, log

import numpy as np
from msgspec import Struct

from comsat.arrays import Stored, require, require_array, sigmoid
from comsat.features.states import States
from comsat.game.rules import RACES, Race
from comsat.kernels import kernel
from comsat.models.base_rates import look_up
from comsat.models.network import Network
from comsat.models.threats.curves import EDGES, GRID, HORIZON, arrival_curves
from comsat.models.threats.readiness import READINESS_INPUTS, readiness
from comsat.models.threats.targets import targets_of
from comsat.storage import Array

_TOLD_SPANS = (2, 4, 6, 11)  # the network is told the base rate of a finish by the end of each
THREAT_INPUTS = READINESS_INPUTS + len(_TOLD_SPANS)
# The soonest that an opponent has ever had a thing is taken to recur with at least this chance.
_HABIT_CHANCE = 0.12
_HABIT_SPREAD_FRAMES = 480


class ThreatModel(Struct):
    """A network moves the log-odds of each span from the base rate among games in which the thing was unseen."""

    race: Race
    base: Stored  # timetable of (targets, spans)
    density: Stored  # (own race, targets, points): of the first finish, in all training games
    network: Network

    def __post_init__(self) -> None:
        count = len(targets_of(self.race).names)
        require_array(self.base, np.float32, len(RACES), None, count, len(EDGES))
        require_array(self.density, np.float32, len(RACES), count, None)
        require(self.base.size and self.density.size and self.density.min() > 0, "base rates are missing")
        self.network.require_shape(count, THREAT_INPUTS, len(EDGES))

    def hazards(self, states: States, inputs: Array) -> Array:
        """(states, targets, spans)"""
        base = look_up(self.base, states)
        return sigmoid(base + self.network.predict(inputs, threat_inputs(states, self.race, base)))

    def curves(
        self, states: States, inputs: Array, habits: Array | None = None, all_seen: bool = False
    ) -> Iterator[Array]:
        """For each state, the targets' curves.

        `habits` has the soonest finish of each target by this opponent in earlier games, or 0.
        With `all_seen`, what is not known to be started is not.
        """
        targets, density = targets_of(self.race), self.density[RACES.index(states.layout.own)]
        hazards, started = self.hazards(states, inputs).astype(np.float64), states.block("started_by")[:, targets.nodes]
        for now, chances, by in zip(states.frames.astype(int).tolist(), hazards, started, strict=True):
            highs = (by + targets.frames) * (by > 0)
            lows = targets.soonest
            if all_seen:
                lows = np.where(by > 0, highs - GRID, np.maximum(lows, now + targets.frames))
            curves = arrival_curves(now, chances, density, lows, highs)
            if habits is not None:
                _bring_forward(curves, now, habits * (highs == 0), lows)
            yield curves


def threat_inputs(states: States, race: Race, base: Array) -> Array:
    item_inputs = readiness(states, race, targets_of(race).nodes, len(_TOLD_SPANS))
    _add_base_rates(item_inputs, base)
    return item_inputs


@kernel
def _add_base_rates(item_inputs: Array, base: Array) -> None:
    for state, target in np.ndindex(base.shape[:2]):
        none_yet, at = 1.0, READINESS_INPUTS
        for span in range(base.shape[2]):
            none_yet /= 1 + exp(base[state, target, span])
            if span in _TOLD_SPANS:
                item_inputs[state, target, at] = log((1.01 - none_yet) / (none_yet + 0.01)) / 3
                at += 1


def _bring_forward(curves: Array, now: int, habits: Array, lows: Array) -> None:
    """A habit fades once its frame has passed with nothing seen. It never puts a threat back."""
    frames = np.arange(curves.shape[1]) * GRID
    for target in np.flatnonzero(habits):
        chance = _HABIT_CHANCE * 0.5 ** (max(now - habits[target], 0) / HORIZON)
        ramp = (frames - max(habits[target] - _HABIT_SPREAD_FRAMES, lows[target])) / _HABIT_SPREAD_FRAMES
        np.maximum(curves[target], chance * ramp.clip(0, 1), out=curves[target])
