"""Fit the win models. Games are few, so the weights are shared by all matchups, and held hard toward 0."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from comsat.arrays import sigmoid
from comsat.features.states import States
from comsat.game.clock import MAX_FRAMES, minutes_to_frames
from comsat.game.header import View
from comsat.game.rules import RACES
from comsat.models.inputs import Inputs
from comsat.models.win import CalibrationBin, Factor, WinModel
from comsat.storage import Array
from comsat.training.logistic import fit_logistic
from comsat.training.players import PlayerExamples
from comsat.training.win_terms import FOG, FULL, Term

INTERVALS = {
    "0-5": (0, minutes_to_frames(5)),
    "5-10": (minutes_to_frames(5), minutes_to_frames(10)),
    "10-15": (minutes_to_frames(10), minutes_to_frames(15)),
    "15+": (minutes_to_frames(15), MAX_FRAMES + 1),
}
_KNOTS = np.array([0, 1200, 2400, 3600, 7200, 10800, 14400, 21600, 28800, 43200], float)
# A weight is the sum of these shapes over the knots: for the whole game, its first half, and a very long end.
_SHAPES = np.array(
    [
        [0, 0.3, 0.5, 0.6, 0.8, 0.9, 1, 1, 1, 1],
        [0, 0.3, 0.5, 0.5, 0.5, 0.35, 0.2, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 0, 0, 0.33, 1],
    ]
)
_STRIDE = 4
_LONG_GAME_FRAMES = 30_000  # a longer game weighs no more in all
_BORROWED_REPORTS = 10  # of all matchups, in each one's centres
_FULL_PENALTY, _FOG_PENALTY = 400.0, 30.0
# Under fog, the target is mostly what the full view says of the same moment, which is far less noisy than who won.
_TEACHER_SHARE = 0.95
_INERTIA = 0.3
_CALIBRATION_FOLDS = 5
_CALIBRATION_BINS = 10


class Examples(NamedTuple):
    """A row for each of some reports."""

    values: Array
    frames: Array
    matchups: Array  # 3 * own race + enemy's
    won: Array
    weights: Array
    games: Array

    def take(self, which: Array) -> "Examples":
        return Examples(*(column[which] for column in self))


class Design(NamedTuple):
    """Inputs, and how they are tied into terms: in the full view, the enemy's value enters with the opposite sign."""

    view: View
    inputs: Inputs
    factors: list[Factor]
    ties: Array  # (inputs, terms)


def design_of(terms: Sequence[Term], view: View) -> Design:
    entries = [(term.input(), term.factor, at, 1) for at, term in enumerate(terms)]
    if view == "full":
        # Battle skill is a difference already.
        entries += [
            (term.input("enemy."), term.factor, at, -1) for at, term in enumerate(terms) if term.factor != "battles"
        ]
    inputs, factors, places, signs = zip(*entries, strict=True)
    return Design(
        view, Inputs(list(inputs)), list(factors), np.eye(len(terms))[list(places)] * np.array(signs)[:, None]
    )


def states_in(seat: PlayerExamples, view: View) -> States:
    return seat.game.full_states(seat.player) if view == "full" else seat.states


def with_winner(seats: Sequence[PlayerExamples], view: View) -> list[PlayerExamples]:
    """The seats that can teach or test a win model of that view."""
    return [
        seat
        for seat in seats
        if seat.game.winner is not None and (seat.has_truth if view == "full" else seat.has_states)
    ]


def _sampled(seat: PlayerExamples, view: View, stride: int = _STRIDE) -> States:
    """Both seats of a game give the same frames, so that each state enters twice, mirrored."""
    return states_in(seat, view).take(slice(seat.game.number % stride, None, stride))


def examples_of(seats: Sequence[PlayerExamples], design: Design, stride: int = _STRIDE) -> Examples:
    parts = []
    for seat in seats:
        states = _sampled(seat, design.view, stride)
        matchup = 3 * RACES.index(seat.race) + RACES.index(seat.enemy.race)
        constants = (
            matchup,
            seat.game.winner == seat.player,
            min(_LONG_GAME_FRAMES / max(seat.game.summary.frames, 1), 1),
            seat.game.number,
        )
        parts.append(
            (design.inputs.of(states), states.frames, *(np.full(len(states.frames), value) for value in constants))
        )
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def fit_full(seats: Sequence[PlayerExamples], terms: Sequence[Term] = FULL) -> WinModel:
    design = design_of(terms, "full")
    examples = examples_of(seats, design)
    return _fit(design, examples, examples.won, _FULL_PENALTY)


def fit_fog(seats: Sequence[PlayerExamples], teacher: WinModel, terms: Sequence[Term] = FOG) -> WinModel:
    design = design_of(terms, "fog")
    examples = examples_of(seats, design)
    taught = [
        sigmoid(teacher.weigh(_sampled(seat, "full")).sum(1))
        if seat.has_truth
        else _sampled(seat, "fog").frames * np.nan
        for seat in seats
    ]
    soft = _TEACHER_SHARE * np.concatenate(taught) + (1 - _TEACHER_SHARE) * examples.won
    # A one-sided game has only its noisy result to teach with, and so counts for less.
    examples = examples._replace(weights=examples.weights * np.where(np.isnan(soft), _FOG_PENALTY / _FULL_PENALTY, 1))
    return _fit(design, examples, np.where(np.isnan(soft), examples.won, soft), _FOG_PENALTY)


def calibration_bins(chances: Array, won: Array) -> list[CalibrationBin]:
    bins = np.minimum(chances * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return [
        CalibrationBin(float(chances[bins == at].mean()), float(won[bins == at].mean()), int((bins == at).sum()))
        for at in np.unique(bins)
    ]


def _knot_shares(knots: Array, frames: Array) -> Array:
    """(frames, knots): the weights that interpolate."""
    return np.maximum(1 - abs(np.interp(frames, knots, np.arange(len(knots)))[:, None] - np.arange(len(knots))), 0)


def _fit(design: Design, examples: Examples, targets: Array, penalty: float) -> WinModel:
    shares = _knot_shares(_KNOTS, examples.frames)
    usual = (shares.T @ examples.values + 1e-3 * examples.values.mean(0)) / (shares.sum(0)[:, None] + 1e-3)
    centres, centred = np.zeros((9, *usual.shape)), examples.values.astype(float)
    for matchup in range(9):
        inside = examples.matchups == matchup
        centres[matchup] = (shares[inside].T @ centred[inside] + _BORROWED_REPORTS * usual) / (
            shares[inside].sum(0)[:, None] + _BORROWED_REPORTS
        )
        centred[inside] -= shares[inside] @ centres[matchup]
    ties = design.ties / (centred.std(0) @ abs(design.ties) / abs(design.ties).sum(0) + 1e-3)
    rows = ((shares @ _SHAPES.T)[:, :, None] * (centred @ ties)[:, None]).reshape(len(centred), -1)
    coefficients = fit_logistic(rows, targets, examples.weights, penalty)

    held_out, folds = np.zeros(len(rows)), examples.games // _STRIDE % _CALIBRATION_FOLDS
    for fold in range(_CALIBRATION_FOLDS):
        rest = folds != fold
        held_out[~rest] = rows[~rest] @ fit_logistic(rows[rest], targets[rest], examples.weights[rest], penalty)
    weights = _SHAPES.T @ coefficients.reshape(len(_SHAPES), -1) @ ties.T
    return WinModel(
        design.inputs,
        design.factors,
        _KNOTS,
        centres.reshape(3, 3, *usual.shape).astype(np.float32),
        np.tile(weights.astype(np.float32), (3, 3, 1, 1)),
        _INERTIA,
        calibration_bins(sigmoid(held_out), examples.won),
    )
