"""The chance that the workers are about to die, by logistic regression. Networks and trees did worse on new bots."""

from functools import cached_property
from math import inf, log, log1p, sqrt
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import ArrayLike

from comsat.arrays import require, sigmoid
from comsat.features.states import States
from comsat.game.pressure import PRESSURE_VALUE, attack_threshold
from comsat.game.rules import TYPE_IDS
from comsat.kernels import clip, kernel
from comsat.models.fights import CLOAKED, FLYING_VALUE
from comsat.models.inputs import Inputs
from comsat.storage import Array

FIGHT_TERMS = 5
_TOTALS = 3  # of their army, which come before its kinds: its value, its flying value and its cloaked units
SMALL_ARMY = 200.0  # is added to both sides of a ratio
_Chance = Annotated[float, Meta(gt=0, lt=1)]
_Weight = Annotated[float, Meta(ge=-1e6, le=1e6)]


class RiskTerms(Struct, dict=True):
    """What is weighed: features of the state, and the enemy's expected army against our strength."""

    inputs: Inputs
    kinds: Annotated[list[list[Annotated[int, Meta(ge=0, lt=TYPE_IDS)]]], Meta(max_length=64)]  # of attacker, as ids

    def __len__(self) -> int:
        return len(self.inputs) + FIGHT_TERMS + len(self.kinds)

    def of(self, states: States, strengths: Array, army: Array, attack_chances: ArrayLike) -> Array:
        """(states, terms). `strengths` are ours by front, and `army` is theirs by type id."""
        terms = np.empty((len(army), FIGHT_TERMS + len(self.kinds)))
        _fill_terms(
            strengths,
            army @ self._sums,
            np.array(attack_chances, float),
            attack_threshold(states.frames).astype(float),
            terms,
        )
        return np.concatenate([self.inputs.of(states), terms], 1)

    @cached_property
    def _sums(self) -> Array:
        kinds = (PRESSURE_VALUE * np.isin(np.arange(TYPE_IDS), ids) for ids in self.kinds)
        return np.column_stack([PRESSURE_VALUE, FLYING_VALUE, CLOAKED, *kinds])


class RiskModel(Struct, dict=True):
    terms: RiskTerms
    weights: list[_Weight]
    bias: _Weight
    falls_above: _Chance  # the risk at which `holds` turns false
    holds_below: _Chance  # and true again

    def __post_init__(self) -> None:
        require(len(self.weights) == len(self.terms), "the risk has the wrong number of weights")

    def chances(self, states: States, strengths: Array, army: Array, attack_chances: ArrayLike) -> Array:
        return sigmoid(self.terms.of(states, strengths, army, attack_chances) @ self._weights + self.bias)

    @cached_property
    def _weights(self) -> Array:
        return np.array(self.weights)


@kernel
def _fill_terms(strengths: Array, sums: Array, attack_chances: Array, thresholds: Array, terms: Array) -> None:
    for state in range(len(terms)):
        ground, air, detectors = strengths[state]
        whole, flying, cloaked = sums[state, :_TOTALS]
        outnumbered = log((whole + SMALL_ARMY) / (ground + SMALL_ARMY))
        outflown = log((flying + SMALL_ARMY) / (air + SMALL_ARMY))
        unseen = clip(cloaked, 0, 2) * (detectors == 0)
        fight = outnumbered, clip(outnumbered, 0, inf), clip(outflown, 0, inf), unseen, sqrt(attack_chances[state])
        for at in range(FIGHT_TERMS):
            terms[state, at] = fight[at]
        for kind in range(sums.shape[1] - _TOTALS):
            terms[state, FIGHT_TERMS + kind] = log1p(sums[state, _TOTALS + kind] / thresholds[state])
