"""What one more unit of each kind is worth against an enemy army, estimated from the table of duels."""

from typing import NamedTuple

import numpy as np

from comsat.combat.kinds import KEY_RESEARCH, KINDS
from comsat.storage import Array

FIGHT_FRAMES = 120  # the longest that a unit is taken to fire in one exchange
LARGEST = 1e6
# The enemy's research is hidden, so it is taken to come evenly between these frames.
_RESEARCH_FROM, _RESEARCH_BY = 6000, 14_000

KIND_TYPES = np.array([kind.unit.id for kind in KINDS])
KIND_VALUES = np.array([kind.unit.value for kind in KINDS], float)
_HEALTH = np.array([kind.unit.hp + kind.unit.shields for kind in KINDS], float)
_EARLY = np.array([not kind.research for kind in KINDS], float)
_SHIFT = 1 - _EARLY - [kind.unit.id in KEY_RESEARCH and not kind.research for kind in KINDS]


def tamed(numbers: Array) -> Array:
    """Finite and not negative; fmax turns NaN into 0."""
    return np.minimum(np.fmax(numbers, 0.0, dtype=float), LARGEST)


def enemy_kinds(enemy_army: Array, frame: int) -> Array:
    """Counts by kind, from counts by type id."""
    progress = min(max((frame - _RESEARCH_FROM) / (_RESEARCH_BY - _RESEARCH_FROM), 0), 1)
    return tamed(enemy_army.take(KIND_TYPES)) * (_EARLY + progress * _SHIFT)


class Matchups(NamedTuple):
    """Some own kinds against all kinds."""

    dealt: Array  # (all, own): health per frame
    taken: Array  # (own, all)
    targets: Array  # (own, all): the health of each kind that an own kind can hit
    exposed: Array  # (all, own): the health of each own kind that a kind can hit

    @classmethod
    def of(cls, rates: Array, own: list[int]) -> "Matchups":
        dealt, taken = rates[own], rates[:, own]
        return cls(dealt.T.copy(), taken.T.copy(), (dealt > 0) * _HEALTH, (taken > 0) * _HEALTH[own])

    def value_destroyed(self, armies: Array, enemy: Array) -> Array:
        """The value that each army, a column of counts of the own kinds, destroys of `enemy`, counts of all kinds.

        It is one exchange of Lanchester's kind. Each unit spreads its fire over the health that it can hit. The
        enemy's fire sets how long each own kind lives, and what they deal in that time wears each enemy kind down,
        with less gained the more is already dead.
        """
        hazard = (self.taken * enemy).dot(np.reciprocal(self.exposed.dot(armies) + 1.0))
        hazard += 1 / FIGHT_FRAMES
        hazard *= self.targets.dot(enemy)[:, None] + 1.0
        wear = self.dealt.dot(armies / hazard)
        return (enemy * KIND_VALUES).dot(wear / (wear + 1.0))
