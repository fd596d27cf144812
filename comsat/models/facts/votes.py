"""Each fact's chance by the known builds alone, which takes no training, and what scouting has settled."""

from math import exp
from typing import NamedTuple

import numpy as np

from comsat.game.facts.declaration import ITEMS, Event
from comsat.game.facts.verdicts import HIGH, LOW, NEVER, OPEN, FactSet, judge
from comsat.game.tech import is_built_once
from comsat.kernels import clip, kernel
from comsat.storage import Array

TEMPERATURES = 1.0, 2.5
# A build that scores this far below the best is left out. No sum of costs is exactly this, so rounding cannot decide.
_FAINT = -9.013


class Scouted(NamedTuple):
    """Of some states."""

    bounds: Array  # (states, events, 3), taking what was seen to be the first of its kind
    settled: Array  # (states, facts): the verdict that is sure
    presumed: Array  # the verdict if nothing unseen came sooner


def scouted(facts: FactSet, tables: list[Array]) -> Scouted:
    """From each state's table of the starts that were seen."""
    once = np.array([comes_once(event) for event in facts.events.all], bool)
    parts: list[tuple[Array, Array, Array]] = []
    for at, table in enumerate(tables):
        if at and table is tables[at - 1]:
            parts.append(parts[-1])
            continue
        bounds = facts.events.bounds(table, -1)
        seen = bounds[:, HIGH] < NEVER
        bounds[:, LOW] *= seen
        sure, presumed = bounds.copy(), bounds.copy()
        sure[:, LOW] *= once
        presumed[~seen, LOW] = NEVER
        parts.append((bounds, facts.verdicts(sure), facts.verdicts(presumed)))
    return Scouted(*map(np.stack, zip(*parts, strict=True)))


def comes_once(event: Event) -> bool:
    return len(event.items) == 1 and not event.visit and is_built_once(ITEMS[event.items[0]])


def vote(facts: FactSet, known: Array, scores: Array, bounds: Array) -> Array:
    """(states, facts, temperatures, 2): the share of the builds' weight for which a fact is false, and is true.

    `known` has the builds' own bounds. Each build is first moved into the intervals that were seen, so that even a
    fact that no known build has can be found true.
    """
    votes = np.zeros((len(scores), len(facts.names), len(TEMPERATURES), 2))
    scores = scores - scores.max(1, keepdims=True)
    _vote(
        facts.clauses,
        known,
        scores,
        bounds,
        np.empty(known.shape[1:], np.int32),
        np.empty(len(facts.names), np.int64),
        votes,
    )
    return votes


@kernel
def _vote(
    clauses: Array, known: Array, scores: Array, seen: Array, moved: Array, verdicts: Array, votes: Array
) -> None:
    for state in range(len(scores)):
        for build in range(len(known)):
            if scores[state, build] < _FAINT:
                continue
            for event in range(len(moved)):
                low, high = seen[state, event, LOW], seen[state, event, HIGH]
                if high < NEVER and not low <= known[build, event, HIGH] <= high:
                    # Spread over the interval, as the build says nothing of where in it.
                    place = (build * 0.618034) % 1
                    near = known[build, event, HIGH] - high < 1000
                    frame = (
                        clip(known[build, event, HIGH], low, high)
                        if near
                        else np.int32(high - place * place * (high - low))
                    )
                    moved[event, LOW] = moved[event, HIGH] = frame
                else:
                    moved[event, LOW], moved[event, HIGH] = known[build, event, LOW], known[build, event, HIGH]
            judge(clauses, moved, verdicts)
            for at in range(len(TEMPERATURES)):
                weight = exp(scores[state, build] / TEMPERATURES[at])
                for fact in range(len(verdicts)):
                    votes[state, fact, at, verdicts[fact] >> 1] += weight * (verdicts[fact] != OPEN)
