"""Fit a `Network` by Adam. scikit-learn's has neither shared items nor a loss that leaves outputs out."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from comsat.models.network import CLIP, Network
from comsat.storage import Array

# The loss's gradient by the outputs, given the examples' indices and the outputs for them.
Gradient = Callable[[Array, Array], Array]
_WEIGHTS = (
    "state_hidden",
    "input_hidden",
    "item_hidden",
    "hidden_out",
    "hidden_item",
    "state_item",
    "input_item",
    "input_out",
)
_BATCH = 128
_MOST_PASSES = 30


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
    members = [_fit(states, item_inputs, outputs, gradient, schedule, seed) for seed in range(schedule.members)]

    def side_by_side(name: str, axis: int) -> Array:
        return np.concatenate([getattr(member, name) for member in members], axis)

    return Network(
        members[0].state_mean,
        members[0].state_scale,
        side_by_side("state_hidden", 1),
        side_by_side("input_hidden", 1),
        side_by_side("item_hidden", 1),
        side_by_side("hidden_out", 0) / len(members),
        side_by_side("hidden_item", 1) / len(members),
        np.mean([member.state_item for member in members], 0),
        np.mean([member.input_item for member in members], 0),
        np.mean([member.input_out for member in members], 0),
    )


def _fit(states: Array, item_inputs: Array, outputs: int, gradient: Gradient, schedule: Schedule, seed: int) -> Network:
    random = np.random.default_rng(seed)
    (count, width), (_, items, input_count), hidden = states.shape, item_inputs.shape, schedule.hidden

    def noise(scale: float, *shape: int) -> Array:
        return (scale * random.standard_normal(shape)).astype(np.float32)

    network = Network(
        states.mean(0, dtype=float).astype(np.float32),
        # The floor keeps a thing that was seen in one game from looming large.
        (1 / (states.std(0, dtype=float) + 0.2)).astype(np.float32),
        noise(0.3 / width**0.5, width, hidden),
        noise(1 / input_count**0.5, input_count, hidden),
        noise(0.1, items, hidden),
        noise(0, hidden, outputs),
        noise(0, items, hidden),
        noise(0, width, items),
        noise(0, items, input_count),
        noise(0, input_count, outputs),
    )
    standard = ((states - network.state_mean) * network.state_scale).clip(-CLIP, CLIP).astype(np.float32)
    decays = dict.fromkeys(_WEIGHTS, schedule.decay) | {
        "state_hidden": schedule.state_decay,
        "state_item": schedule.item_decay,
        "input_item": schedule.input_decay,
    }
    moments = {name: np.zeros((2, *getattr(network, name).shape), np.float32) for name in _WEIGHTS}
    steps = min(schedule.steps, _MOST_PASSES * count // _BATCH + 1)
    for step in range(1, steps + 1):
        batch = random.integers(count, size=_BATCH)
        kept = (random.random((_BATCH, width), np.float32) >= schedule.dropout) / np.float32(1 - schedule.dropout)
        inputs, batch_inputs = standard[batch] * kept, item_inputs[batch].astype(np.float32)
        activity, scores = _forward(network, inputs, batch_inputs)
        slopes = _backward(network, inputs, batch_inputs, activity, gradient(batch, scores).astype(np.float32))
        rate = schedule.rate * min(1, step / 20, 2 * (1 - step / (steps + 1)))
        for name, slope in zip(_WEIGHTS, slopes, strict=True):
            weights, (mean, square) = getattr(network, name), moments[name]
            mean += 0.1 * (slope - mean)
            square += max(0.01, 1 / step) * (slope * slope - square)
            # One step size for a whole matrix, softened per weight: a rare input then moves little, as it should.
            weights -= rate * (mean / (np.sqrt(square + square.mean()) + 1e-12) + decays[name] * weights)
    return network


def _forward(network: Network, standard: Array, item_inputs: Array) -> tuple[Array, Array]:
    """The hidden layer (N, U, H) and the outputs of `Network.predict`, as matrix products, which suit a batch."""
    count, items, _ = item_inputs.shape
    flat = item_inputs.reshape(count * items, -1)
    hidden = (flat @ network.input_hidden).reshape(count, items, -1)
    hidden += (standard @ network.state_hidden)[:, None]
    hidden += network.item_hidden
    np.maximum(hidden, 0, out=hidden)
    outputs = (hidden.reshape(count * items, -1) @ network.hidden_out + flat @ network.input_out).reshape(
        count, items, -1
    )
    own = np.einsum("nuh,uh->nu", hidden, network.hidden_item) + np.einsum(
        "nuf,uf->nu", item_inputs, network.input_item
    )
    outputs += (own + standard @ network.state_item)[:, :, None]
    return hidden, outputs


def _backward(network: Network, standard: Array, item_inputs: Array, hidden: Array, by_output: Array) -> list[Array]:
    """The gradient by each of `_WEIGHTS`."""
    rows = hidden.shape[0] * hidden.shape[1]
    by_item, flat_output, flat_inputs = by_output.sum(2), by_output.reshape(rows, -1), item_inputs.reshape(rows, -1)
    by_hidden = (flat_output @ network.hidden_out.T).reshape(hidden.shape)
    by_hidden += by_item[:, :, None] * network.hidden_item
    by_hidden *= hidden > 0
    return [
        standard.T @ by_hidden.sum(1),
        flat_inputs.T @ by_hidden.reshape(rows, -1),
        by_hidden.sum(0),
        hidden.reshape(rows, -1).T @ flat_output,
        np.einsum("nuh,nu->uh", hidden, by_item),
        standard.T @ by_item,
        np.einsum("nuf,nu->uf", item_inputs, by_item),
        flat_inputs.T @ flat_output,
    ]
