"""The evidence for a fact, in its own words."""

from comsat.game.clock import clock
from comsat.game.facts.declaration import Event, Fact
from comsat.game.facts.verdicts import NEVER, FactSet
from comsat.storage import Array

EXACT_FRAMES = 360  # an interval this narrow is given as one time
_STARTED_ABOUT, _STARTED_BY = "{} started about {}", "{} started by {}"
_VISITED, _NOT_SEEN = "{} at {}", "not seen: {}"


def started(label: str, after: float, by: float) -> str:
    if by - after <= EXACT_FRAMES:
        return _STARTED_ABOUT.format(label, clock((after + by) / 2))
    return _STARTED_BY.format(label, clock(by))


def events_of(facts: FactSet, fact: Fact) -> dict[int, Event]:
    """Those that it names, by their index."""
    return {facts.index(event): event for clause in fact.clauses for event in (clause.event, *clause.before)}


def fact_reasons(facts: FactSet, bounds: Array) -> dict[str, tuple[str, bool]]:
    """For each fact, what was seen of each of its events; and whether any was seen at all."""
    intervals = bounds.tolist()

    def reason(fact: Fact) -> tuple[str, bool]:
        events = events_of(facts, fact)
        seen = [_seen(event, *intervals[at][:2]) for at, event in events.items() if intervals[at][1] < NEVER]
        unseen = [event.label for at, event in events.items() if intervals[at][1] == NEVER]
        return "; ".join([*seen, *([_NOT_SEEN.format(", ".join(unseen))] if unseen else [])]), bool(seen)

    return {fact.name: reason(fact) for fact in facts.facts}


def _seen(event: Event, after: int, by: int) -> str:
    return _VISITED.format(event.label, clock(by)) if event.visit else started(event.label, after, by)
