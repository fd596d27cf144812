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
from comsat.models.win import CalibrationBin, Factor, Stalemate, WinModel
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
# Few games last 45 minutes. Under fog these knots follow, each with its share of the last weights: doubt grows.
_LATE_KNOTS = {64_800: 0.8, 100_800: 0.45, 144_000: 0.25}
# How much it weighs, by frame, that the two seats' chances sum to 1. Without it, poverty on both sides reads as a loss.
_AGREEMENT = {14_400: 0.0, 43_200: 0.2, 86_400: 3.0}
# After minute 10, hardly a game goes five minutes without a death, so nothing that was learned holds in one that does.
_STALEMATE = Stalemate(start=minutes_to_frames(10), after=minutes_to_frames(5), half_life=minutes_to_frames(2))
_STRIDE = 4
_LONG_GAME_FRAMES = 30_000  # a longer game weighs no more in all
_BORROWED_REPORTS = 10  # of all matchups, in each one's centres
_CARRIED_REPORTS = 20  # of the knot before, in each one's centres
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


def _usual_values(shares: Array, values: Array) -> Array:
    """(knots, inputs): the means. A knot that few games reach keeps those of the one before."""
    usual = [values.mean(0)]
    for knot, share in enumerate(shares.T):
        carried = _CARRIED_REPORTS if knot else 1e-3
        usual.append((share @ values + carried * usual[-1]) / (share.sum() + carried))
    return np.array(usual[1:])


def _facing_seats(examples: Examples) -> tuple[Array, Array]:
    """The pairs of rows that are the two seats of one game at one frame."""
    order = np.lexsort((examples.frames, examples.games))
    one, other = order[:-1], order[1:]
    facing = (examples.games[one] == examples.games[other]) & (examples.frames[one] == examples.frames[other])
    facing &= examples.won[one] != examples.won[other]
    return one[facing], other[facing]


def _fit(design: Design, examples: Examples, targets: Array, penalty: float) -> WinModel:
    late = _LATE_KNOTS if design.view == "fog" else {}
    knots = np.append(_KNOTS, list(late))
    shapes = np.hstack([_SHAPES, np.outer(_SHAPES[:, -1], list(late.values()))])
    shares = _knot_shares(knots, examples.frames)
    usual = _usual_values(shares, examples.values)
    centres, centred = np.zeros((9, *usual.shape)), examples.values.astype(float)
    for matchup in range(9):
        inside = examples.matchups == matchup
        centres[matchup] = (shares[inside].T @ centred[inside] + _BORROWED_REPORTS * usual) / (
            shares[inside].sum(0)[:, None] + _BORROWED_REPORTS
        )
        centred[inside] -= shares[inside] @ centres[matchup]
    ties = design.ties / (centred.std(0) @ abs(design.ties) / abs(design.ties).sum(0) + 1e-3)
    rows = ((shares @ shapes.T)[:, :, None] * (centred @ ties)[:, None]).reshape(len(centred), -1)
    rows = rows.astype(np.float32)  # which halves the time of a fit
    one, other = _facing_seats(examples)
    agreement = examples.weights[one] * np.interp(examples.frames[one], list(_AGREEMENT), list(_AGREEMENT.values()))

    def fitted(chosen: Array) -> Array:
        """Two seats' log-odds should cancel, so their summed rows are an example of an even chance."""
        pairs = chosen[one] & (agreement > 0) & (design.view == "fog")
        return fit_logistic(
            np.vstack([rows[chosen], rows[one[pairs]] + rows[other[pairs]]]),
            np.append(targets[chosen], np.full(pairs.sum(), 0.5)),
            np.append(examples.weights[chosen], agreement[pairs]),
            penalty,
        )

    coefficients = fitted(np.ones(len(rows), bool))
    held_out, folds = np.zeros(len(rows)), examples.games // _STRIDE % _CALIBRATION_FOLDS
    for fold in range(_CALIBRATION_FOLDS):
        held_out[folds == fold] = rows[folds == fold] @ fitted(folds != fold)
    weights = shapes.T @ coefficients.reshape(len(shapes), -1) @ ties.T
    return WinModel(
        design.inputs,
        design.factors,
        knots,
        centres.reshape(3, 3, *usual.shape).astype(np.float32),
        np.tile(weights.astype(np.float32), (3, 3, 1, 1)),
        _INERTIA,
        calibration_bins(sigmoid(held_out), examples.won),
        _STALEMATE if design.view == "fog" else None,
    )
