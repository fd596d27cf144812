"""Facts that exclude or imply each other, as linear bounds on their chances, and the chances moved to within them."""

from collections.abc import Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from comsat.game.facts.declaration import Fact
from comsat.game.facts.logic import Claim, are_related, conflict
from comsat.game.facts.verdicts import NO, OPEN, YES
from comsat.kernels import clip, helper, kernel
from comsat.storage import Array

MOST_SWEEPS = 200
MOST_STEP = 0.9  # of the room that a chance has
TOLERANCE = 1e-9
_FEWEST_WITNESSES = 15  # known builds that have one fact, all of which have another, before it is taken to imply that
_NEARLY_ALWAYS = 0.97

_Literal = tuple[int, bool]  # a fact's index, and whether it is said to be true


class Relations(NamedTuple):
    """Each row says that `signs @ chances <= most`, and may move only the facts from `first_moved` on."""

    signs: Array
    most: Array
    first_moved: Array

    def reconciled(self, chances: Array, settled: Array) -> Array:
        """(states, facts). Each gives way by its variance: the least sure moves most, and a settled one never."""
        moved = np.array(chances, float)
        _project(self.signs, self.most, self.first_moved, settled, moved)
        return moved


def no_relations(facts: Sequence[object]) -> Relations:
    return Relations(np.zeros((0, len(facts))), np.zeros(0), np.zeros(0, np.int64))


def relations_of(facts: Sequence[Fact], truth: Array, bundled: int) -> Relations:
    """`truth` has the known builds' verdicts. A user's facts, which follow the first `bundled`, move none of those."""
    conflicts = _conflicts(facts, truth)
    rows: list[tuple[Array, float, int]] = []
    for clique in _cliques(conflicts, bundled):
        signs = np.zeros(len(facts))
        for fact, true in clique:
            signs[fact] += 1 if true else -1
        first_moved = bundled if signs[bundled:].any() else 0
        if first_moved and len(clique) == 2 and _follows_from_others(conflicts, *clique):
            continue
        # "Not" is 1 less the chance, so each takes 1 from the bound.
        rows.append((signs, 1 - sum(not true for _, true in clique), first_moved))
        if signs.min() >= 0 and _cover_nearly_all(truth[:, signs > 0]):
            rows.append((-signs, -_NEARLY_ALWAYS, first_moved))
    return Relations(
        np.array([row[0] for row in rows], float).reshape(len(rows), len(facts)),
        np.array([row[1] for row in rows], float),
        np.array([row[2] for row in rows], np.int64),
    )


def _conflicts(facts: Sequence[Fact], truth: Array) -> dict[_Literal, set[_Literal]]:
    """For each claim, those that cannot hold with it."""
    found: dict[_Literal, set[_Literal]] = {literal: set() for literal in product(range(len(facts)), (True, False))}
    for one, other in combinations(range(len(facts)), 2):
        for said in product((True, False), repeat=2) if are_related(facts[one], facts[other]) else ():
            pair = (one, said[0]), (other, said[1])
            if conflict(*(Claim(facts[at], true) for at, true in pair)) or _never_met(truth, *pair):
                found[pair[0]].add(pair[1])
                found[pair[1]].add(pair[0])
    return found


def _never_met(truth: Array, one: _Literal, other: _Literal) -> bool:
    """The words allow a pool by frame 1,350 after a second hatchery, but no economy does."""
    (cause, _), (effect, denied) = sorted([one, other], key=lambda literal: not literal[1])
    if one[1] == other[1] or denied:
        return False
    verdicts = truth[truth[:, cause] == YES, effect]
    is_rare = (truth[:, effect] == NO).mean() > 0.8  # or it would be met by chance
    return bool(is_rare and (verdicts == YES).sum() >= _FEWEST_WITNESSES and not (verdicts == NO).any())


def _cliques(conflicts: dict[_Literal, set[_Literal]], bundled: int) -> list[list[_Literal]]:
    """Sets of claims of which at most one holds. They cover every conflict, those among the bundled facts first."""
    cliques, covered = [], set()
    for count in bundled, len(conflicts):
        literals = sorted((each for each in conflicts if each[0] < count), key=lambda each: (not each[1], each[0]))
        for pair in combinations(literals, 2):
            if pair[1] in conflicts[pair[0]] and frozenset(pair) not in covered:
                clique = list(pair)
                for literal in literals:
                    clique += [literal] if conflicts[literal].issuperset(clique) else []
                cliques.append(clique)
                covered |= set(map(frozenset, combinations(clique, 2)))
    return cliques


def _follows_from_others(conflicts: dict[_Literal, set[_Literal]], one: _Literal, other: _Literal) -> bool:
    """Of a hundred facts that each imply the next, only the neighbours need a bound."""

    def negated(literal: _Literal) -> _Literal:
        return literal[0], not literal[1]

    return any(
        negated(between) in conflicts[other]
        and negated(between) not in conflicts[negated(one)]  # or it would only be one of the two in other words
        and between not in conflicts[negated(other)]
        for between in conflicts[one]
    )


def _cover_nearly_all(truth: Array) -> bool:
    one_holds = (truth == YES).any(1)
    told = one_holds | (truth != OPEN).all(1)
    return bool(told.sum() >= _FEWEST_WITNESSES and one_holds[told].mean() >= _NEARLY_ALWAYS)


@kernel
def _project(signs: Array, most: Array, first_moved: Array, settled: Array, chances: Array) -> None:
    for state in range(len(chances)):
        for _ in range(MOST_SWEEPS):
            moved = False
            for row in range(len(signs)):
                excess, room = -most[row], 0.0
                for fact in range(signs.shape[1]):
                    chance, sign = chances[state, fact], signs[row, fact]
                    excess += sign * chance
                    room += (
                        sign * sign * chance * (1 - chance) * _may_move(settled, state, fact, first_moved[row], sign)
                    )
                if excess > TOLERANCE and room > TOLERANCE:
                    moved, step = True, clip(excess / room, 0.0, MOST_STEP)
                    for fact in range(signs.shape[1]):
                        chance, sign = chances[state, fact], signs[row, fact]
                        if _may_move(settled, state, fact, first_moved[row], sign):
                            chances[state, fact] -= sign * step * chance * (1 - chance)
            if not moved:
                break


@helper
def _may_move(settled: Array, state: int, fact: int, first_moved: int, sign: float) -> bool:
    """One that is settled false may still fall."""
    return (fact >= first_moved) & ((settled[state, fact] == OPEN) | ((settled[state, fact] == NO) & (sign > 0)))
