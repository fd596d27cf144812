"""Whether two facts can be true together, from their declarations alone.

Each event is an unknown frame, and each clause says that one frame is at most so much after another. Such difference
constraints can all hold unless they form a negative cycle.
"""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from comsat.game.facts.declaration import FAR, ITEMS, Clause, Event, Fact
from comsat.game.rules import FIRST_UNITS, UnitType
from comsat.game.tech import tech_tree

_MOST_TRIES = 200  # a pair that takes more is taken to be possible, which forbids nothing


class Claim(NamedTuple):
    fact: Fact
    true: bool


class _AtMost(NamedTuple):
    """`later` comes at most `frames` after `sooner`. None is frame 0."""

    later: Event | None
    sooner: Event | None
    frames: int


class _Formula(NamedTuple):
    needs_all: bool  # or else any
    parts: tuple["_Formula | _AtMost", ...]


def are_related(one: Fact, other: Fact) -> bool:
    """Whether an event of one bounds an event of the other. If not, they cannot conflict."""
    return any(_never_later(a, b) or _never_later(b, a) for a, b in product(_events(one), _events(other)))


def conflict(one: Claim, other: Claim) -> bool:
    events = list(dict.fromkeys([*_events(one.fact), *_events(other.fact)]))
    given = [_AtMost(a, b, 0) for a, b in product(events, events) if a != b and _never_later(a, b)]
    given += [_AtMost(None, event, 0) for event in events]
    ways = _ways([_formula(one), _formula(other)], given, iter(range(_MOST_TRIES)))
    return not any(ways)


def _ways(left: Sequence[_Formula | _AtMost], given: list[_AtMost], tries: Iterator[int]) -> Iterator[bool]:
    """A depth-first search, which yields True for a way in which all can hold."""
    given, waiting, choices = list(given), list(left), []
    while waiting:
        part = waiting.pop()
        if isinstance(part, _AtMost):
            given.append(part)
        elif part.needs_all or len(part.parts) == 1:
            waiting += part.parts
        else:
            choices.append(part)
    if next(tries, None) is None:
        yield True
    elif _can_hold(given):
        yield not choices
        for part in choices[0].parts if choices else ():
            yield from _ways([part, *choices[1:]], given, tries)


def _can_hold(constraints: list[_AtMost]) -> bool:
    """Bellman and Ford's test."""
    number: dict[Event | None, int] = {}
    edges = [
        (number.setdefault(later, len(number)), number.setdefault(sooner, len(number)), frames)
        for later, sooner, frames in constraints
    ]
    latest = [0.0] * len(number)
    for _ in range(len(number) + 1):
        before = list(latest)
        for later, sooner, frames in edges:
            latest[later] = min(latest[later], latest[sooner] + frames)
        if latest == before:
            return True
    return False


@lru_cache(1024)
def _formula(claim: Claim) -> _Formula:
    runs: list[list[Clause]] = [[]]
    for clause in claim.fact.clauses:
        runs[-1].append(clause)
        runs += [] if clause.or_next else [[]]
    each = (_Formula(not claim.true, tuple(_clause(it, claim.true != it.negated) for it in run)) for run in runs[:-1])
    return _Formula(claim.true, tuple(each))


def _clause(clause: Clause, true: bool) -> _Formula:
    event = _bare(clause.event)
    parts = [_AtMost(event, None, clause.by), *(_AtMost(event, _bare(rival), -1) for rival in clause.before)]
    parts += [_AtMost(None, event, -clause.after - 1)] if clause.after else []
    opposites = (_AtMost(sooner, later, -frames - 1) for later, sooner, frames in parts)
    return _Formula(true, tuple(parts if true else opposites))


@lru_cache(1024)
def _events(fact: Fact) -> tuple[Event, ...]:
    return tuple(_bare(event) for clause in fact.clauses for event in (clause.event, *clause.before))


def _bare(event: Event) -> Event:
    return replace(event, label="")


@lru_cache(1 << 16)
def _never_later(one: Event, other: Event) -> bool:
    """Whether `one` has always come by the time that `other` has: it counts more, or the tech tree needs it."""
    counts_more = (
        set(one.items) >= set(other.items)
        and (one.visit, one.finished) in ((other.visit, other.finished), (other.visit, False))
        and one.nth <= other.nth
        and one.over <= other.over
        and one.within >= other.within
        and one.within_of_us >= other.within_of_us
    )
    is_any = (one.nth, one.over, one.within, one.within_of_us, one.visit) == (1, -1, FAR, FAR, False)
    return counts_more or (is_any and all(_needs(name) & set(one.items) for name in other.items))


@cache
def _needs(name: str) -> frozenset[str]:
    """All that must be started first, but for what a player begins with."""
    tree = tech_tree(ITEMS[name].race)
    nodes = [tree.nodes[node] for node in tree.ancestors(tree.index[name])] if name in tree.index else []
    return frozenset(
        node.name for node in nodes if not (isinstance(node.item, UnitType) and node.item.id in FIRST_UNITS)
    )
