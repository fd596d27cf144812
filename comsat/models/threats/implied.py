"""Threats that a fact brings with it: a dark templar rush that is likely makes dark templar as likely."""

from typing import NamedTuple

import numpy as np

from comsat.game.facts.declaration import FACT_FRAMES, Fact
from comsat.game.facts.verdicts import YES
from comsat.game.tech import tech_tree
from comsat.kernels import clip, kernel
from comsat.models.facts.forecast import RaceFacts
from comsat.models.facts.known_builds import KnownBuilds
from comsat.models.threats.curves import GRID
from comsat.models.threats.targets import Targets
from comsat.storage import Array

_FEWEST_BUILDS = 10
_LEAST_SHARE = 0.6  # of the builds with the fact, that go on to the threat
_FACT, _TARGET, _SHARE, _FROM, _TO = range(5)


class ImpliedThreats(NamedTuple):
    """A row has a fact, a target, the share of that fact's builds that finish it, and from and to which frame."""

    table: Array

    def raise_curves(self, curves: Array, facts: Array, unseen: Array) -> None:
        """In place, for the targets that are `unseen`."""
        _raise(self.table, facts, unseen, curves)


NO_IMPLIED_THREATS = ImpliedThreats(np.zeros((0, _TO + 1)))


def implied_threats(facts: RaceFacts, known: KnownBuilds, targets: Targets) -> ImpliedThreats:
    """The declaration says which threats a fact leads to, and the known builds how often and when."""
    rows, finishes = [], known.finishes(targets.names)
    for at, fact in enumerate(facts.set.facts):
        for target in (target for target in range(len(targets.names)) if _leads_to(fact, targets, target)):
            frames = finishes[target, facts.truth[:, at] == YES]
            came = frames[np.isfinite(frames)]
            if len(came) >= _FEWEST_BUILDS:
                # A game that ended sooner says nothing of what would have come.
                lasted = known.ends[facts.truth[:, at] == YES, 1] >= min(np.quantile(came, 0.9), FACT_FRAMES)
                share = len(came) / (np.isfinite(frames) | lasted).sum()
                first, last = np.quantile(came, [0.1, 0.95])
                rows += [(at, target, share, first, max(last, first + GRID))] if share >= _LEAST_SHARE else []
    return ImpliedThreats(np.array(rows, float).reshape(-1, _TO + 1))


def _leads_to(fact: Fact, targets: Targets, target: int) -> bool:
    """Whether it says that the target is started, or the last thing that the target needs."""
    tree = tech_tree(targets.race)
    node = tree.nodes[targets.nodes[target]]
    gate = max(node.needs, key=lambda need: tree.nodes[need].soonest_start + tree.nodes[need].frames, default=None)
    named = {node.name, *([] if gate is None else [tree.nodes[gate].name])}
    return any(not clause.negated and set(clause.event.items) <= named for clause in fact.clauses)


@kernel
def _raise(table: Array, facts: Array, unseen: Array, curves: Array) -> None:
    for row in table:
        target, chance = int(row[_TARGET]), facts[int(row[_FACT])] * row[_SHARE]
        for point in range(curves.shape[1] if unseen[target] else 0):
            least = chance * clip((point * GRID - row[_FROM]) / (row[_TO] - row[_FROM]), 0.0, 1.0)
            curves[target, point] = clip(curves[target, point], least, 1.0)
