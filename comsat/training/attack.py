"""Fit the forecast of the enemy's attack."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from comsat.arrays import sigmoid
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.pressure import ATTACK_FRAMES, attack_threshold
from comsat.models.attack import MINUTE, MULTIPLES, OFFSETS, PEAK, WAITS, AttackModel, attack_inputs
from comsat.storage import Array
from comsat.training.inputs import attack_state_inputs
from comsat.training.network import Schedule, fit_network
from comsat.training.players import PlayerExamples, every_nth_report

SCHEDULE = Schedule(
    hidden=48, steps=1500, rate=0.01, dropout=0.3, state_decay=0.8, item_decay=2.5, decay=0.3, members=3
)
EARLY_FRAMES = 14_400  # the attacks that decide games between bots
_LAST_FRAME = 36_000
_HEAD_WEIGHTS = np.array([0.5, 1, 2, 1, 0.5, 0.3, 1, 1, 0.3], np.float32)


class Attacks(NamedTuple):
    """The truth at each report."""

    multiple: Array  # the pressure, over the threshold
    wait: Array  # reports until the next one with an attack under way, or infinity
    peak: Array  # that attack's highest pressure, or 0


def attacks_on(seat: PlayerExamples) -> Attacks:
    pressure = seat.game.pressure[seat.player]
    multiple = pressure / attack_threshold(np.arange(len(pressure)) * REPORT_FRAMES)
    wait, peak = np.full(len(pressure), np.inf), np.zeros(len(pressure))
    for at in reversed(range(len(pressure) - 1)):
        if multiple[at + 1] >= 1:
            wait[at], peak[at] = 1, max(pressure[at + 1], peak[at + 1] * (wait[at + 1] == 1))
        else:
            wait[at], peak[at] = wait[at + 1] + 1, peak[at + 1]
    return Attacks(multiple, wait, peak)


def fit_attack(
    seats: Sequence[PlayerExamples], army_value: Callable[[States], Array], schedule: Schedule = SCHEDULE
) -> AttackModel:
    """`seats` have the truth. `army_value` estimates the enemy's whole army."""
    inputs, parts = attack_state_inputs(), []
    for seat, reports in zip(seats, every_nth_report(seats, _LAST_FRAME, 1), strict=True):
        reports = reports[(reports + seat.game.number) % np.where(reports * REPORT_FRAMES <= EARLY_FRAMES, 2, 6) == 0]
        states = seat.states.take(reports)
        parts.append((inputs.of(states), attack_inputs(states, army_value(states)), *_targets(seat, states, reports)))
    values, item_inputs, targets, weights = map(np.concatenate, zip(*parts, strict=True))

    def gradient(batch: Array, outputs: Array) -> Array:
        scores = outputs[:, 0] + OFFSETS
        slopes = sigmoid(scores) - targets[batch]
        # The loss is nearly the absolute error, whose best guess is the median.
        slopes[:, PEAK] = np.tanh(4 * (scores[:, PEAK] - targets[batch, PEAK]))
        return (slopes * weights[batch])[:, None]

    return AttackModel(inputs, fit_network(values, item_inputs, len(OFFSETS), gradient, schedule), given_soon=True)


def _targets(seat: PlayerExamples, states: States, reports: Array) -> tuple[Array, Array]:
    """Each output's target and weight. A wait that outlasts a game counts only if the game had a winner."""
    attacks, minute = attacks_on(seat), ATTACK_FRAMES // REPORT_FRAMES
    later = np.pad(attacks.multiple, (0, minute))[reports[:, None] + np.arange(1, minute + 1)].max(1)
    wait, threshold = attacks.wait[reports, None], attack_threshold(states.frames)
    peak = np.log(np.maximum(attacks.peak[reports] / threshold, 1))
    targets = np.column_stack([wait <= WAITS, later[:, None] >= MULTIPLES, peak])
    left = len(attacks.multiple) - 1 - reports[:, None]
    known = (left >= WAITS) | (seat.game.winner is not None)
    weights = (
        np.column_stack([known, *[known[:, MINUTE]] * len(MULTIPLES), np.minimum(minute / wait, 1) ** 3])
        * _HEAD_WEIGHTS
    )
    # The forecast matters most early and before an attack, so the other reports weigh less.
    during = np.where(states.column("intruders") >= threshold, 0.3, 0.05)
    weights *= np.where(attacks.multiple[reports] >= 1, during, 1)[:, None]
    weights[states.frames > EARLY_FRAMES] *= 0.3
    return targets.astype(np.float32), weights.astype(np.float32)
