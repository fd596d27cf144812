"""Feature vectors with their layout: what every model reads, in a game and in training."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from comsat.features.layout import Layout, layout_of
from comsat.game.rules import Race
from comsat.storage import Array


class States(NamedTuple):
    layout: Layout
    vectors: Array  # float32 and contiguous, (states, features)

    @property
    def frames(self) -> Array:
        return self.column("frame")

    def column(self, name: str) -> Array:
        return self.vectors[:, self.layout.at[name]]

    def value(self, name: str) -> float:
        """In the first state."""
        return self.vectors.item(self.layout.at[name])

    def block(self, name: str) -> Array:
        return self.vectors[:, self.layout.blocks[name]]

    def take(self, which: Array | slice) -> "States":
        return States(self.layout, np.ascontiguousarray(self.vectors[which]))

    def supposing(self, enemy: Race) -> "States":
        """Against a Random enemy who is still unseen: the states as they would be if that were the race."""
        if self.layout.enemy == enemy:
            return self
        layout = layout_of(self.layout.own, enemy)
        vectors = np.zeros((len(self.vectors), len(layout.names)), np.float32)
        vectors[:, : len(self.layout.names)] = self.vectors
        return States(layout, vectors)

    def named(self, index: int = 0) -> dict[str, float]:
        return dict(zip(self.layout.names, self.vectors[index].tolist(), strict=True))


def joined(parts: Sequence[States]) -> States:
    """They have one layout."""
    return parts[0] if len(parts) == 1 else States(parts[0].layout, np.concatenate([part.vectors for part in parts]))


def states_from_names(own: Race, enemy: Race, features: dict[str, float]) -> States:
    """One state. A feature that is not named is 0, and a name that is not a feature is ignored."""
    layout = layout_of(own, enemy)
    return States(layout, np.array([[features.get(name, 0) for name in layout.names]], np.float32))
