"""Where to look to settle each fact, and from when a look can: from its declaration and the known builds."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from comsat.game.facts.declaration import FACT_FRAMES, FAR, ITEMS, Fact
from comsat.game.facts.verdicts import HIGH, LOW, NEVER, NO, YES, FactSet
from comsat.game.rules import DEPOTS
from comsat.models.facts.known_builds import KnownBuilds

STEP_FRAMES = 480
_MOST_BUILDS = 300
_PROXY_PIXELS = 1700


class Question(NamedTuple):
    fact: str
    place: Literal["main", "natural", "proxy"]
    text: str
    shown: list[float]  # at each step from frame 0, the share of builds in which the answer is there to be seen


def questions_of(facts: Sequence[Fact], known: KnownBuilds) -> list[Question]:
    """Of the facts that can be true of the builds' race. What happens in our own base needs no scout."""
    asked = FactSet([fact for fact in facts if known.race in fact.races and not _comes_to_us(fact)])
    if not asked.facts:
        return []
    bounds = known.bounds(asked.events)[:_MOST_BUILDS]
    truth, shown = np.stack([asked.verdicts(each) for each in bounds]), []
    for frame in range(0, FACT_FRAMES + 1, STEP_FRAMES):
        so_far, to_come = bounds.copy(), bounds[..., HIGH] > frame
        so_far[..., LOW] = np.minimum(bounds[..., LOW], frame + 1)
        so_far[to_come, HIGH] = NEVER
        verdicts = np.stack([asked.verdicts(each) for each in so_far])
        # True and false builds weigh alike: a proxy can be found long before it can be ruled out.
        shown.append(sum((verdicts == end).sum(0) / np.maximum((truth == end).sum(0), 1) for end in (NO, YES)) / 2)
    return [
        Question(fact.name, _place(fact), f"{fact.name.replace('_', ' ')}? ({fact.text})", shares)
        for fact, shares in zip(asked.facts, np.array(shown).round(3).T.tolist(), strict=True)
    ]


def _comes_to_us(fact: Fact) -> bool:
    return not fact.clauses or fact.clauses[0].event.visit or fact.clauses[0].event.within_of_us < FAR


def _place(fact: Fact) -> Literal["main", "natural", "proxy"]:
    event = fact.clauses[0].event
    if event.over >= _PROXY_PIXELS:
        return "proxy"
    return "natural" if event.over > 0 or ITEMS[event.items[0]].id in DEPOTS.values() else "main"
