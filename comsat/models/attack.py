"""Whether the enemy's army will come to our base, when, and how large."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from comsat.arrays import require, sigmoid
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.pressure import ATTACK_FRAMES, attack_threshold
from comsat.game.rules import RACES
from comsat.models.inputs import Inputs
from comsat.models.network import Network
from comsat.storage import Array

# The outputs: an attack within each of these many reports; a pressure within a minute of each of these multiples of
# the threshold, which only help to learn; and the log of the next attack's peak over today's threshold.
WAITS = 1, 3, ATTACK_FRAMES // REPORT_FRAMES, 12, 24, 48
MULTIPLES = 0.4, 2.0
MINUTE, PEAK = WAITS.index(ATTACK_FRAMES // REPORT_FRAMES), len(WAITS) + len(MULTIPLES)
SOON = MINUTE + 1
OFFSETS = np.array([-3, -2.2, -1.5, -0.8, 0, 0.8, -1, -2.5, 0.8], np.float32)
ATTACK_INPUTS = 3 + 2 * len(RACES)


class AttackForecast(NamedTuple):
    within: Array  # (states, WAITS): rising chances
    value: Array


class AttackModel(Struct):
    """One network for all races, with one item."""

    inputs: Inputs
    network: Network
    given_soon: bool = False  # see `median_frame`

    def __post_init__(self) -> None:
        self.network.require_shape(1, ATTACK_INPUTS, len(OFFSETS))
        require(len(self.network.state_mean) == len(self.inputs), "a network has the wrong inputs")

    def forecast(self, states: States, army_value: Array) -> AttackForecast:
        """`army_value` is that of the enemy's whole expected army."""
        outputs = self.network.predict(self.inputs.of(states), attack_inputs(states, army_value))[:, 0] + OFFSETS
        within = made_rising(sigmoid(outputs[:, : len(WAITS)].astype(float)))
        return AttackForecast(within, attack_threshold(states.frames) * np.exp(outputs[:, PEAK].clip(0, 4)))


def made_rising(within: Array) -> Array:
    """In place. The chance within a minute stands, and the others give way."""
    within[:, MINUTE::-1] = np.minimum.accumulate(within[:, MINUTE::-1], 1)
    within[:, MINUTE:] = np.maximum.accumulate(within[:, MINUTE:], 1)
    return within


def attack_inputs(states: States, army_value: Array) -> Array:
    multiple = army_value / attack_threshold(states.frames)
    inputs = np.zeros((len(multiple), 1, ATTACK_INPUTS), np.float32)
    inputs[:, 0, 0], inputs[:, 0, 1] = np.log1p(multiple), np.tanh(3 * (multiple - 1))
    inputs[:, 0, 2] = np.log((army_value + 200) / (states.column("army_value") + 200))
    inputs[:, 0, 3 + RACES.index(states.layout.own)] = 1
    inputs[:, 0, 3 + len(RACES) + RACES.index(states.layout.enemy)] = 1
    return inputs


def median_frame(frame: int, within: list[float], given_soon: bool) -> int | None:
    """Of the next attack, or None if one is not likely within the longest wait.

    With `given_soon`, an attack that is likely within two minutes is timed given that it comes by then. Or else one
    at 55% would be put at the very end of them, where it seldom comes.
    """
    before, chance_before = 0, 0.0
    level = within[SOON] / 2 if given_soon and within[SOON] >= 0.5 else 0.5
    for wait, chance in zip(WAITS, within, strict=True):
        if chance >= level:
            reports = before + (wait - before) * (level - chance_before) / (chance - chance_before)
            return frame + int(max(reports, 1) * REPORT_FRAMES)
        before, chance_before = wait, chance
    return None
