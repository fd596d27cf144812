"""Erickson's (2014) state evaluation: plain differences, with a logistic regression for each matchup and interval."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from comsat.game.header import View
from comsat.models.win import WinModel
from comsat.storage import Array
from comsat.training.logistic import fit_logistic
from comsat.training.players import PlayerExamples
from comsat.training.win import INTERVALS, Examples, design_of, examples_of
from comsat.training.win_terms import ERICKSON, ERICKSON_FOG

Span = Literal["interval", "onward"]
PENALTY = 1.0  # scikit-learn's default
# With his penalty, a matchup of a few dozen games is sure of things that are not so.
_PRESET_PENALTY = 300.0


def fit_interval(examples: Examples, interval: tuple[int, int], span: Span, penalty: float = PENALTY) -> Array:
    """The weights of `examples.values`, from the interval alone or from its start on."""
    start, end = interval
    chosen = examples.take((examples.frames >= start) & ((examples.frames < end) | (span == "onward")))
    weights = np.zeros(examples.values.shape[1])
    if len(chosen.won):
        scale = np.sqrt(np.mean(chosen.values**2, 0))
        used = scale > 0
        if used.any():
            weights[used] = (
                fit_logistic(chosen.values[:, used] / scale[used], chosen.won, np.ones(len(chosen.won)), penalty)
                / scale[used]
            )
    return weights


def in_matchup(examples: Examples, own: int, enemy: int) -> Array:
    return np.isin(examples.matchups, (3 * own + enemy, 3 * enemy + own))


def fit_preset(seats: Sequence[PlayerExamples], view: View) -> WinModel:
    design = design_of(ERICKSON["all"] if view == "full" else ERICKSON_FOG, view)
    examples = examples_of(seats, design)
    examples = examples._replace(values=examples.values @ design.ties)
    # Two knots for each interval make a step.
    knots = np.array([(start, end - 1) for start, end in INTERVALS.values()], float).ravel()
    weights = np.zeros((3, 3, len(knots), len(design.inputs)), np.float32)
    for own, enemy in np.ndindex(3, 3):
        # Under fog a state has no mirror image, so each side of a matchup stands alone.
        inside = examples.take(
            in_matchup(examples, own, enemy) if view == "full" else examples.matchups == 3 * own + enemy
        )
        for at, interval in enumerate(INTERVALS.values()):
            weights[own, enemy, 2 * at : 2 * at + 2] = design.ties @ fit_interval(
                inside, interval, "onward", _PRESET_PENALTY
            )
    return WinModel(design.inputs, design.factors, knots, np.zeros_like(weights), weights, 0.0, [])
