"""A small neural network that scores a list of items, such as unit types, in one state of a game.

Games are few, so the items share one hidden layer: what is learned of one unit's tech carries over to the others.
"""

from functools import cached_property, partial

import numpy as np
from msgspec import Struct

from comsat.arrays import Stored, require, require_array
from comsat.kernels import clip, kernel
from comsat.storage import Array

# In standard deviations, so that a game unlike any in training cannot push an output without bound.
CLIP = 5


class Network(Struct, dict=True):
    """Inputs are S numbers of the state, and F for each of U items. There are H hidden units and K outputs."""

    state_mean: Stored  # S
    state_scale: Stored  # S
    state_hidden: Stored  # S, H
    input_hidden: Stored  # F, H
    item_hidden: Stored  # U, H
    hidden_out: Stored  # H, K
    hidden_item: Stored  # U, H: added to all of an item's outputs
    state_item: Stored  # S, U: likewise
    input_item: Stored  # U, F: likewise
    input_out: Stored  # F, K

    def __post_init__(self) -> None:
        require_array(self.state_hidden, np.float32, None, None)
        require_array(self.input_out, np.float32, None, None)
        require_array(self.item_hidden, np.float32, None, None)
        (states, hidden), (item_inputs, outputs), items = (
            self.state_hidden.shape,
            self.input_out.shape,
            len(self.item_hidden),
        )
        for array, shape in (
            (self.state_mean, (states,)),
            (self.state_scale, (states,)),
            (self.input_hidden, (item_inputs, hidden)),
            (self.item_hidden, (items, hidden)),
            (self.hidden_out, (hidden, outputs)),
            (self.hidden_item, (items, hidden)),
            (self.state_item, (states, items)),
            (self.input_item, (items, item_inputs)),
        ):
            require_array(array, np.float32, *shape)

    def require_shape(self, items: int, item_inputs: int, outputs: int) -> None:
        require(
            (len(self.item_hidden), *self.input_out.shape) == (items, item_inputs, outputs),
            "a network has the wrong shape",
        )

    def predict(self, states: Array, item_inputs: Array) -> Array:
        """The outputs (N, U, K), from float32 states (N, S) and facts (N, U, F)."""
        if states.shape[1:] != self.state_mean.shape or item_inputs.shape != (len(states), *self.input_item.shape):
            raise ValueError("the inputs do not fit the network")
        items, hidden = self.item_hidden.shape
        outputs = np.zeros((len(states), items, self.input_out.shape[1]), np.float32)
        shared = np.empty((len(states), hidden + items), np.float32)
        _read_states(states, self.state_mean, self.state_scale, *self._first_layer, shared)
        weights = (
            self.input_hidden,
            self.item_hidden,
            self.hidden_out,
            self.hidden_item,
            self.input_item,
            self.input_out,
        )
        _score_items(item_inputs, shared, *weights, np.empty(hidden, np.float32), outputs)
        return outputs

    @cached_property
    def _first_layer(self) -> tuple[Array, Array, Array]:
        """What an input of 0 is as a standard score; the state's weights, side by side; and their sums at those."""
        zero = (-self.state_mean * self.state_scale).clip(-CLIP, CLIP)
        weights = np.hstack([self.state_hidden, self.state_item])
        return zero, weights, (zero.astype(float) @ weights).astype(np.float32)


@partial(kernel, fastmath={"reassoc", "contract"})
def _read_states(
    states: Array, mean: Array, scale: Array, zero: Array, weights: Array, rest: Array, sums: Array
) -> None:
    """Most inputs are 0, so most of the weights need not be fetched from memory."""
    for state in range(len(states)):
        for unit in range(len(rest)):
            sums[state, unit] = rest[unit]
        for at in range(len(mean)):
            if states[state, at] != 0:
                change = np.float32(clip((states[state, at] - mean[at]) * scale[at], -CLIP, CLIP) - zero[at])
                for unit in range(len(rest)):
                    sums[state, unit] += change * weights[at, unit]


# These are many small products, which take less time than numpy's calls would.
@partial(kernel, fastmath={"reassoc", "contract"})
def _score_items(
    item_inputs: Array,
    shared: Array,
    input_hidden: Array,
    item_hidden: Array,
    hidden_out: Array,
    hidden_item: Array,
    input_item: Array,
    input_out: Array,
    hidden: Array,
    outputs: Array,
) -> None:
    for state in range(len(outputs)):
        for item in range(len(item_hidden)):
            common = shared[state, len(hidden) + item]
            for unit in range(len(hidden)):
                hidden[unit] = shared[state, unit] + item_hidden[item, unit]
            for at in range(len(input_out)):
                value = item_inputs[state, item, at]
                if value != 0:
                    common += value * input_item[item, at]
                    for unit in range(len(hidden)):
                        hidden[unit] += value * input_hidden[at, unit]
                    for out in range(outputs.shape[2]):
                        outputs[state, item, out] += value * input_out[at, out]
            for unit in range(len(hidden)):
                if hidden[unit] > 0:
                    common += hidden[unit] * hidden_item[item, unit]
                    for out in range(outputs.shape[2]):
                        outputs[state, item, out] += hidden[unit] * hidden_out[unit, out]
            for out in range(outputs.shape[2]):
                outputs[state, item, out] += common
