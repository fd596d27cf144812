"""`Network.predict` on a batch, and its gradients. The products are numpy's, and kernels do the rest in one pass."""

from functools import partial

import numpy as np

from comsat.kernels import kernel
from comsat.storage import Array

Weights = dict[str, Array]  # by the names of `Network`


def forward(weights: Weights, standard: Array, item_inputs: Array) -> tuple[Array, Array]:
    """The hidden layer (N, U, H) and the outputs (N, U, K)."""
    count, items, _ = item_inputs.shape
    flat = item_inputs.reshape(count * items, -1)
    hidden, own = (flat @ weights["input_hidden"]).reshape(count, items, -1), standard @ weights["state_item"]
    by_item = weights["item_hidden"], weights["hidden_item"], weights["input_item"]
    _activate(hidden, own, standard @ weights["state_hidden"], item_inputs, *by_item)
    outputs = hidden.reshape(count * items, -1) @ weights["hidden_out"]
    outputs += flat @ weights["input_out"]
    outputs += own.reshape(-1, 1)
    return hidden, outputs.reshape(count, items, -1)


def backward(weights: Weights, standard: Array, item_inputs: Array, hidden: Array, by_output: Array) -> Weights:
    """The gradient by each of the weights, from that by the outputs."""
    rows = hidden.shape[0] * hidden.shape[1]
    flat_output, flat_inputs = by_output.reshape(rows, -1), item_inputs.reshape(rows, -1)
    by_item = flat_output.dot(np.ones(flat_output.shape[1], hidden.dtype)).reshape(hidden.shape[:2])
    by_hidden = flat_output.dot(weights["hidden_out"].T).reshape(hidden.shape)
    by_shared = np.zeros((len(hidden), hidden.shape[2]), hidden.dtype)
    slopes = {name: np.zeros_like(weights[name]) for name in ("item_hidden", "hidden_item", "input_item")}
    _pass_back(by_hidden, by_item, hidden, item_inputs, weights["hidden_item"], by_shared, *slopes.values())
    return slopes | {
        "state_hidden": standard.T @ by_shared,
        "input_hidden": flat_inputs.T @ by_hidden.reshape(rows, -1),
        "hidden_out": hidden.reshape(rows, -1).T @ flat_output,
        "state_item": standard.T @ by_item,
        "input_out": flat_inputs.T @ flat_output,
    }


@partial(kernel, fastmath=True)
def _activate(
    hidden: Array, own: Array, shared: Array, inputs: Array, item_hidden: Array, hidden_item: Array, input_item: Array
) -> None:
    for state in range(hidden.shape[0]):
        for item in range(hidden.shape[1]):
            total = own[state, item]
            for unit in range(hidden.shape[2]):
                value = hidden[state, item, unit] + shared[state, unit] + item_hidden[item, unit]
                value = value if value > 0 else value - value
                hidden[state, item, unit] = value
                total += value * hidden_item[item, unit]
            for at in range(inputs.shape[2]):
                total += inputs[state, item, at] * input_item[item, at]
            own[state, item] = total


@partial(kernel, fastmath=True)
def _pass_back(
    by_hidden: Array,
    by_item: Array,
    hidden: Array,
    inputs: Array,
    hidden_item: Array,
    by_shared: Array,
    by_item_hidden: Array,
    by_hidden_item: Array,
    by_input_item: Array,
) -> None:
    for state in range(hidden.shape[0]):
        for item in range(hidden.shape[1]):
            slope = by_item[state, item]
            for unit in range(hidden.shape[2]):
                passed = by_hidden[state, item, unit] + slope * hidden_item[item, unit]
                by_hidden[state, item, unit] = passed if hidden[state, item, unit] > 0 else passed - passed
            for unit in range(hidden.shape[2]):
                by_shared[state, unit] += by_hidden[state, item, unit]
                by_item_hidden[item, unit] += by_hidden[state, item, unit]
            for unit in range(hidden.shape[2]):
                by_hidden_item[item, unit] += slope * hidden[state, item, unit]
            for at in range(inputs.shape[2]):
                by_input_item[item, at] += slope * inputs[state, item, at]
