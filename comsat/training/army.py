"""Fit the estimate of one race's hidden army."""

from collections.abc import Sequence

import numpy as np

from comsat.game.rules import Race
from comsat.models.armies.hidden import ArmyModel, KnownCounts, army_inputs, unit_index_of
from comsat.models.inputs import Inputs
from comsat.storage import Array
from comsat.training.base_rates import smoothed_means
from comsat.training.network import Schedule, fit_network
from comsat.training.players import PlayerExamples, every_nth_report

LAST_FRAME = 43_200
SCHEDULE = Schedule(hidden=48, rate=0.01, dropout=0.3, state_decay=1, item_decay=3, decay=1, members=2)


def true_counts(seat: PlayerExamples) -> Array:
    """The enemy's `mobile_types` at each report."""
    return seat.enemy.states.block("count")[:, unit_index_of(seat.enemy.race).columns]


def fit_army(race: Race, seats: Sequence[PlayerExamples], inputs: Inputs, schedule: Schedule = SCHEDULE) -> ArmyModel:
    """`seats` face `race`, and have the truth."""
    unit_index = unit_index_of(race)
    examples = [
        (seat.states.take(at), true_counts(seat)[at])
        for seat, at in zip(seats, every_nth_report(seats, 2 * LAST_FRAME, 3), strict=True)
    ]
    unseen = (
        (states, np.maximum(truth - states.block("seen")[:, unit_index.columns], 0), np.ones_like(truth))
        for states, truth in examples
    )
    base = smoothed_means(unseen, LAST_FRAME, borrowed=3, start=0.1, width=0.4) + np.float32(0.003)
    parts = [army_inputs(states, race, base) for states, _ in examples]
    sighted = np.concatenate([part[0] for part in parts], 1)
    truth = np.concatenate([truth for _, truth in examples])
    cost = (unit_index.value / 150).astype(np.float32)

    def gradient(batch: Array, outputs: Array) -> Array:
        """Of a Poisson loss, with dear units weighing more."""
        chosen = KnownCounts(*sighted[:, batch])
        hidden, alive = chosen.parts(outputs)
        beyond = hidden + alive * chosen.doubtful
        slope = cost * (chosen.floor + beyond - truth[batch]) / (beyond + 0.05)
        return np.stack([slope * hidden, slope * chosen.doubtful * alive * (1 - alive)], 2)

    item_inputs = np.concatenate([part[1] for part in parts])
    return ArmyModel(
        race,
        base,
        fit_network(np.concatenate([inputs.of(states) for states, _ in examples]), item_inputs, 2, gradient, schedule),
    )
