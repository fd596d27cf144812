"""Openings that come with a fact, whose belief is kept in step with that fact's chance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from comsat.game.facts.verdicts import NO, YES
from comsat.kernels import clip, kernel
from comsat.models.openings.catalogue import Catalogue
from comsat.storage import Array

_LEAST_RUSH_CHANCE = 0.3  # from which a rush's fact overrules the belief
_NEARLY_ALWAYS = 0.95
_FEWEST_BUILDS = 5


class Ties(NamedTuple):
    """Together, a tie's openings are at most `leeway` likelier than its fact. They are applied in order."""

    facts: Array  # indices
    openings: Array  # (ties, openings) of bool
    lifts_above: Array  # a fact that is likelier than this also raises its openings to its chance,
    lifts_short: Array  # less this
    leeway: float

    def apply(self, chances: Array, facts: Array, unfamiliar: Array, which: Array) -> None:
        """In place, for the states of `which`. A build that a fact has named is not unfamiliar."""
        _apply(*self, facts, which, chances, unfamiliar)


def ties_of(catalogue: Catalogue, names: Sequence[str], leeway: float, labels: Array, truth: Array | None) -> Ties:
    """Each rush is tied to its fact. With `truth`, the verdicts on builds that have those `labels`, others are too."""
    rows, rushes = [], [rush for rush in catalogue.rules.rushes if rush.fact in names and rush.opening in catalogue.ids]
    for fact in range(0 if truth is None else truth.shape[1]):
        assert truth is not None
        have, lack = (labels[truth[:, fact] == verdict].sum(0) for verdict in (YES, NO))
        tied = (have >= _FEWEST_BUILDS) & (have >= _NEARLY_ALWAYS * (have + lack))
        if tied.any() and not tied.all() and all(rush.fact != names[fact] for rush in rushes):
            rows.append((fact, tied, 0.0 if have[tied].sum() >= _NEARLY_ALWAYS * have.sum() else 1.0, leeway))
    # The first rush goes before all others, so it has the last word.
    rows += [
        (names.index(rush.fact), np.array(catalogue.ids) == rush.opening, _LEAST_RUSH_CHANCE, 0.0)
        for rush in reversed(rushes)
    ]
    return Ties(
        np.array([row[0] for row in rows], np.int64),
        np.array([row[1] for row in rows], bool).reshape(len(rows), len(catalogue.ids)),
        np.array([row[2] for row in rows], float),
        np.array([row[3] for row in rows], float),
        leeway,
    )


@kernel
def _apply(
    tied_facts: Array,
    openings: Array,
    lifts_above: Array,
    lifts_short: Array,
    leeway: float,
    facts: Array,
    which: Array,
    chances: Array,
    unfamiliar: Array,
) -> None:
    for state in range(len(chances)):
        for tie in range(len(tied_facts) if which[state] else 0):
            chance, inside, outside = facts[state, tied_facts[tie]], 1e-300, 1e-300
            for at in range(openings.shape[1]):
                inside += chances[state, at] * openings[tie, at]
                outside += chances[state, at] * (not openings[tie, at])
            wanted = clip(inside, (chance - lifts_short[tie]) * (chance > lifts_above[tie]), chance + leeway)
            if wanted != inside:
                unfamiliar[state] &= (wanted < inside) | (lifts_short[tie] > 0)
                for at in range(openings.shape[1]):
                    chances[state, at] *= wanted / inside if openings[tie, at] else (1 - wanted) / outside
