"""The evidence for a fact, in its own words."""

from comsat.game.clock import clock
from comsat.game.facts.declaration import Event, Fact
from comsat.game.facts.verdicts import NEVER, FactSet
from comsat.storage import Array

EXACT_FRAMES = 360  # an interval this narrow is given as one time


def started(label: str, after: float, by: float) -> str:
    return f"{label} started " + (
        f"about {clock((after + by) / 2)}" if by - after <= EXACT_FRAMES else f"by {clock(by)}"
    )


def fact_reasons(facts: FactSet, bounds: Array) -> dict[str, tuple[str, bool]]:
    """For each fact, what was seen of each of its events; and whether any was seen at all."""
    intervals = bounds.tolist()

    def reason(fact: Fact) -> tuple[str, bool]:
        events = {facts.index(event): event for clause in fact.clauses for event in (clause.event, *clause.before)}
        seen = [_seen(event, *intervals[at][:2]) for at, event in events.items() if intervals[at][1] < NEVER]
        unseen = [event.label for at, event in events.items() if intervals[at][1] == NEVER]
        return "; ".join([*seen, *([f"not seen: {', '.join(unseen)}"] if unseen else [])]), bool(seen)

    return {fact.name: reason(fact) for fact in facts.facts}


def _seen(event: Event, after: int, by: int) -> str:
    return f"{event.label} at {clock(by)}" if event.visit else started(event.label, after, by)
