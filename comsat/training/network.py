"""Fit a `Network` by Adam. scikit-learn's has neither shared items nor a loss that leaves outputs out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from comsat.kernels import kernel
from comsat.models.network import CLIP, Network
from comsat.storage import Array
from comsat.training.backpropagation import Weights, backward, forward

# The loss's gradient by the outputs, given the examples' indices and the outputs for them.
Gradient = Callable[[Array, Array], Array]
_BATCH = 128
_MOST_PASSES = 30
_MASKS = 100_000


@dataclass(frozen=True)
class Schedule:
    hidden: int = 32
    steps: int = 600
    rate: float = 0.004
    dropout: float = 0.3  # of the state's inputs, which are what could tell one training game from another
    state_decay: float = 3.0
    item_decay: float = 10.0
    decay: float = 0.1
    input_decay: float = 0.3
    members: int = 2  # networks fitted apart, and averaged


def fit_network(states: Array, item_inputs: Array, outputs: int, gradient: Gradient, schedule: Schedule) -> Network:
    """`states` is (N, S) and `item_inputs` is (N, U, F). The result does not depend on anything but the arguments."""
    mean, spread = states.mean(0, dtype=float).astype(np.float32), states.std(0, dtype=float)
    # The floor keeps a thing that was seen in one game from looming large.
    scale, varies = (1 / (spread + 0.2)).astype(np.float32), spread > 0
    standard = np.ascontiguousarray(((states[:, varies] - mean[varies]) * scale[varies]).clip(-CLIP, CLIP), np.float32)
    item_inputs = np.ascontiguousarray(item_inputs, np.float32)
    members = [_fit(standard, item_inputs, outputs, gradient, schedule, seed) for seed in range(schedule.members)]

    def side_by_side(name: str, axis: int) -> Array:
        return np.concatenate([member[name] for member in members], axis)

    def averaged(name: str) -> Array:
        return np.mean([member[name] for member in members], 0)

    def of_all_states(weights: Array) -> Array:
        widened = np.zeros((len(varies), weights.shape[1]), np.float32)
        widened[varies] = weights
        return widened

    return Network(
        state_mean=mean,
        state_scale=scale,
        state_hidden=of_all_states(side_by_side("state_hidden", 1)),
        input_hidden=side_by_side("input_hidden", 1),
        item_hidden=side_by_side("item_hidden", 1),
        hidden_out=side_by_side("hidden_out", 0) / len(members),
        hidden_item=side_by_side("hidden_item", 1) / len(members),
        state_item=of_all_states(averaged("state_item")),
        input_item=averaged("input_item"),
        input_out=averaged("input_out"),
    )


def _fit(
    standard: Array, item_inputs: Array, outputs: int, gradient: Gradient, schedule: Schedule, seed: int
) -> Weights:
    random = np.random.default_rng(seed)
    (count, width), (_, items, input_count), hidden = standard.shape, item_inputs.shape, schedule.hidden

    def noise(scale: float, *shape: int) -> Array:
        return (scale * random.standard_normal(shape)).astype(np.float32)

    weights = {
        "state_hidden": noise(0.3 / max(width, 1) ** 0.5, width, hidden),
        "input_hidden": noise(1 / input_count**0.5, input_count, hidden),
        "item_hidden": noise(0.1, items, hidden),
        "hidden_out": noise(0, hidden, outputs),
        "hidden_item": noise(0, items, hidden),
        "state_item": noise(0, width, items),
        "input_item": noise(0, items, input_count),
        "input_out": noise(0, input_count, outputs),
    }
    decays = dict.fromkeys(weights, schedule.decay) | {
        "state_hidden": schedule.state_decay,
        "state_item": schedule.item_decay,
        "input_item": schedule.input_decay,
    }
    moments = {name: np.zeros((2, array.size), np.float32) for name, array in weights.items()}
    # Each step drops out by another stretch of one long mask, which is far quicker than drawing one.
    mask = (random.random(_BATCH * width + _MASKS, np.float32) >= schedule.dropout) / np.float32(1 - schedule.dropout)
    steps = min(schedule.steps, _MOST_PASSES * count // _BATCH + 1)
    batches, masks = random.integers(count, size=(steps, _BATCH)), random.integers(_MASKS, size=steps).tolist()
    for step, (batch, first) in enumerate(zip(batches, masks, strict=True), 1):
        inputs, batch_inputs = standard.take(batch, 0), item_inputs.take(batch, 0)
        inputs *= mask[first : first + inputs.size].reshape(inputs.shape)
        activity, scores = forward(weights, inputs, batch_inputs)
        slopes = backward(weights, inputs, batch_inputs, activity, gradient(batch, scores).astype(np.float32))
        rate = schedule.rate * min(1, step / 20, 2 * (1 - step / (steps + 1)))
        for name, slope in slopes.items():
            _adam(weights[name].ravel(), slope.ravel(), moments[name], max(0.01, 1 / step), rate, decays[name])
    return weights


@partial(kernel, fastmath=True)
def _adam(weights: Array, slopes: Array, moments: Array, forgetting: float, rate: float, decay: float) -> None:
    """One step size for a whole matrix, softened per weight: a rare input then moves little, as it should."""
    total, forgotten, step, shrink = np.float32(0), np.float32(forgetting), np.float32(rate), np.float32(decay)
    for at in range(len(weights)):
        moments[0, at] += np.float32(0.1) * (slopes[at] - moments[0, at])
        moments[1, at] += forgotten * (slopes[at] * slopes[at] - moments[1, at])
        total += moments[1, at]
    usual = np.float32(total / len(weights) + 1e-24)
    for at in range(len(weights)):
        weights[at] -= step * (moments[0, at] / np.sqrt(moments[1, at] + usual) + shrink * weights[at])
