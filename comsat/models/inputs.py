"""A model's inputs, as data: each names a feature and how it is squashed. So features can be added without harm."""

from functools import cached_property
from math import exp, log1p, sqrt
from typing import Annotated, Literal, get_args

import numpy as np
from msgspec import Meta, Struct

from comsat.features.layout import Layout
from comsat.features.states import States
from comsat.kernels import kernel
from comsat.storage import Array

# Of x / scale: itself, log(1 + it), its root, and it up to 1.
# For a frame x that is not 0: 1, and exp(-it) of its age or of itself.
Transform = Literal["linear", "log", "root", "ramp", "known", "recent", "early"]
_LINEAR, _LOG, _ROOT, _RAMP, _KNOWN, _RECENT, _EARLY = range(7)


class Input(Struct, frozen=True, array_like=True):
    transform: Transform
    feature: str
    scale: Annotated[float, Meta(ge=1e-6)] = 1.0


class Inputs(Struct, dict=True):
    """A feature that a matchup lacks, such as the count of another race's unit, gives 0."""

    items: list[Input]

    def __len__(self) -> int:
        return len(self.items)

    def of(self, states: States) -> Array:
        """float32, of shape (states, inputs)."""
        if (plan := self._plans.get(states.layout)) is None:
            plan = self._plans[states.layout] = (
                np.array([states.layout.at.get(item.feature, -1) for item in self.items], np.int64),
                np.array([get_args(Transform).index(item.transform) for item in self.items], np.int64),
                np.array([item.scale for item in self.items], np.float64),
            )
        return _transform(states.vectors, *plan)

    @cached_property
    def _plans(self) -> dict[Layout, tuple[Array, Array, Array]]:
        return {}


@kernel
def _transform(vectors: Array, columns: Array, transforms: Array, scales: Array) -> Array:
    values = np.zeros((len(vectors), len(columns)), np.float32)
    for state in range(len(vectors)):
        for at in range(len(columns)):
            if columns[at] < 0 or vectors[state, columns[at]] == 0:
                continue
            x, transform = vectors[state, columns[at]] / scales[at], transforms[at]
            if transform == _LOG:
                x = log1p(max(x, 0.0))
            elif transform == _ROOT:
                x = sqrt(max(x, 0.0))
            elif transform == _RAMP:
                x = min(x, 1.0)
            elif transform == _KNOWN:
                x = 1.0
            elif transform == _RECENT:
                x = exp(min(x - vectors[state, 0] / scales[at], 0.0))
            elif transform == _EARLY:
                x = exp(-max(x, 0.0))
            values[state, at] = x
    return values
