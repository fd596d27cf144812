"""A small neural network that scores a list of items, such as unit types, in one state of a game.

Games are few, so the items share one hidden layer: what is learned of one unit's tech carries over to the others.
"""

from functools import partial

import numba
import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from comsat.arrays import Stored, require, require_array
from comsat.kernels import kernel
from comsat.storage import Array

# In standard deviations, so that a game unlike any in training cannot push an output without bound.
CLIP = 5


class Network(Struct):
    """Inputs are S numbers of the state, and F for each of U items. There are H hidden units and K outputs."""

    state_mean: Stored  # S
    state_scale: Stored  # S
    state_hidden: Stored  # S, H
    fact_hidden: Stored  # F, H
    item_hidden: Stored  # U, H
    hidden_out: Stored  # H, K
    hidden_item: Stored  # U, H: added to all of an item's outputs
    state_item: Stored  # S, U: likewise
    fact_item: Stored  # U, F: likewise
    fact_out: Stored  # F, K

    def __post_init__(self) -> None:
        require_array(self.state_hidden, np.float32, None, None)
        require_array(self.fact_out, np.float32, None, None)
        require_array(self.item_hidden, np.float32, None, None)
        (states, hidden), (item_inputs, outputs), items = (
            self.state_hidden.shape,
            self.fact_out.shape,
            len(self.item_hidden),
        )
        for array, shape in (
            (self.state_mean, (states,)),
            (self.state_scale, (states,)),
            (self.fact_hidden, (item_inputs, hidden)),
            (self.item_hidden, (items, hidden)),
            (self.hidden_out, (hidden, outputs)),
            (self.hidden_item, (items, hidden)),
            (self.state_item, (states, items)),
            (self.fact_item, (items, item_inputs)),
        ):
            require_array(array, np.float32, *shape)

    def require_shape(self, items: int, item_inputs: int, outputs: int) -> None:
        require(
            (len(self.item_hidden), *self.fact_out.shape) == (items, item_inputs, outputs),
            "a network has the wrong shape",
        )

    def predict(self, states: Array, item_inputs: Array) -> Array:
        """The outputs (N, U, K), from float32 states (N, S) and facts (N, U, F)."""
        if states.shape[1:] != self.state_mean.shape or item_inputs.shape != (len(states), *self.fact_item.shape):
            raise ValueError("the inputs do not fit the network")
        return _forward(states, item_inputs, *astuple(self))


# One state is some 100,000 multiplications, which take less time than numpy's calls would.
@partial(kernel, fastmath={"reassoc", "contract"})
def _forward(
    states: Array,
    item_inputs: Array,
    mean: Array,
    scale: Array,
    state_hidden: Array,
    fact_hidden: Array,
    item_hidden: Array,
    hidden_out: Array,
    hidden_item: Array,
    state_item: Array,
    fact_item: Array,
    fact_out: Array,
) -> Array:
    outputs = np.zeros((len(states), len(item_hidden), fact_out.shape[1]), np.float32)
    for state in range(len(states)):
        shared, own = np.zeros(len(hidden_out), np.float32), np.zeros(len(item_hidden), np.float32)
        for at in range(len(mean)):
            standard = np.float32(min(max((states[state, at] - mean[at]) * scale[at], -CLIP), CLIP))
            _add(shared, standard, state_hidden, at)
            _add(own, standard, state_item, at)
        for item in range(len(item_hidden)):
            hidden, out = shared.copy(), outputs[state, item]
            _add(hidden, np.float32(1), item_hidden, item)
            for at in range(len(fact_out)):
                item_input = item_inputs[state, item, at]
                if item_input != 0:
                    _add(hidden, item_input, fact_hidden, at)
                    _add(out, item_input, fact_out, at)
                    own[item] += item_input * fact_item[item, at]
            for at in range(len(hidden)):
                if hidden[at] > 0:
                    _add(out, hidden[at], hidden_out, at)
                    own[item] += hidden[at] * hidden_item[item, at]
            for at in range(len(out)):
                out[at] += own[item]
    return outputs


@numba.njit(inline="always")
def _add(total: Array, factor: float, matrix: Array, row: int) -> None:
    for at in range(len(total)):
        total[at] += factor * matrix[row, at]
