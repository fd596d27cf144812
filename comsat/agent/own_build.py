"""What the bot itself has built, and which openings that leaves open to it."""

import numpy as np

from comsat.game.builds import Step
from comsat.game.clock import OPENING_FRAMES
from comsat.game.facts.starts import table_of
from comsat.game.header import Point
from comsat.game.rows import COMPLETED, GONE
from comsat.game.rules import DEPOTS, TYPE_IDS
from comsat.models.openings.catalogue import Opening
from comsat.models.openings.rules import OpeningRules
from comsat.models.openings.symbols import alphabet_of
from comsat.storage import Array

_RUSH_DECIDED_FRAMES = 960


class OwnBuild:
    def __init__(self, rules: OpeningRules, home: Point | None) -> None:
        self.steps: list[Step] = []
        self._rules, self._home = rules, home
        self._telling = np.isin(np.arange(TYPE_IDS), alphabet_of(rules.race).types)
        self._started: set[tuple[int, int]] = set()
        self._reached: dict[str, tuple[tuple[object, ...], bool]] = {}  # what was last asked of each, and the answer

    def update(self, units: Array) -> None:
        """Take in one's own rows."""
        begun = units.compress(self._telling[units["type"]] & (units["flags"] & (COMPLETED | GONE) == 0))
        for frame, unit, _, type_, x, y, *_ in begun.tolist():
            if frame < OPENING_FRAMES and (unit, type_) not in self._started:
                self._started.add((unit, type_))
                self.steps.append(Step(frame, type_, x, y))
        self.steps.sort()

    @property
    def has_expanded(self) -> bool:
        return any(step.type == DEPOTS[self._rules.race] for step in self.steps)

    def can_reach(self, opening: Opening, frame: int) -> bool:
        """Whether going on from here with the rest of the opening's example would make a build of that name."""
        if opening.id in self._rules.rush_ids:
            so_far = self._rules.bounds(table_of(self.steps, self._home))
            return frame < _RUSH_DECIDED_FRAMES or self._rules.opening_id(so_far) == opening.id
        built = [step.type for step in self.steps]
        rest: list[Step] = []
        for at, type_ in opening.example:
            if type_ in built:
                built.remove(type_)
            else:
                rest.append(Step(max(at, frame + len(rest) + 1), type_))
        if (asked := (len(self.steps), *rest)) != self._reached.get(opening.id, ((), False))[0]:
            self._reached[opening.id] = asked, self._rules.describe(self.steps + rest) == opening.id
        return bool(opening.example) and self._reached[opening.id][1]
