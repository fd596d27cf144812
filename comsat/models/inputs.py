"""A model's inputs, as data: each names a feature and how it is transformed. So features can be added without harm."""

from functools import cached_property
from math import exp, inf, log1p, sqrt
from typing import Annotated, Literal, get_args

import numpy as np
from msgspec import Meta, Struct

from comsat.arrays import require
from comsat.features.layout import Layout, all_feature_names
from comsat.features.states import States
from comsat.kernels import clip, kernel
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

    def __post_init__(self) -> None:
        unknown = [item.feature for item in self.items if item.feature not in all_feature_names()]
        require(not unknown, f"it reads the unknown feature {''.join(unknown[:1])[:80]!r}; upgrade Comsat")

    def __len__(self) -> int:
        return len(self.items)

    def of(self, states: States) -> Array:
        """float32, of shape (states, inputs)."""
        values = np.zeros((len(states.vectors), len(self.items)), np.float32)
        _transform(states.vectors, states.layout.at["frame"], *self.plan(states.layout), values)
        return values

    def plan(self, layout: Layout) -> tuple[Array, Array, Array]:
        """Each input's column or -1, transform and scale."""
        if (plan := self._plans.get(layout)) is None:
            plan = self._plans[layout] = (
                np.array([layout.at.get(item.feature, -1) for item in self.items], np.int64),
                np.array([get_args(Transform).index(item.transform) for item in self.items], np.int64),
                np.array([item.scale for item in self.items], np.float64),
            )
        return plan

    @cached_property
    def _plans(self) -> dict[Layout, tuple[Array, Array, Array]]:
        return {}


@kernel
def _transform(vectors: Array, now: int, columns: Array, transforms: Array, scales: Array, values: Array) -> None:
    for state in range(len(vectors)):
        for at in range(len(columns)):
            if columns[at] < 0 or vectors[state, columns[at]] == 0:
                continue
            x, transform = vectors[state, columns[at]] / scales[at], transforms[at]
            if transform == _LOG:
                x = log1p(clip(x, 0, inf))
            elif transform == _ROOT:
                x = sqrt(clip(x, 0, inf))
            elif transform == _RAMP:
                x = clip(x, -inf, 1)
            elif transform == _KNOWN:
                x = 1.0
            elif transform == _RECENT:
                x = exp(clip(x - vectors[state, now] / scales[at], -inf, 0))
            elif transform == _EARLY:
                x = exp(-clip(x, 0, inf))
            values[state, at] = x
