"""What the rules would say of each opening if the buildings that were scouted were all that there is."""

from functools import lru_cache

import numpy as np

from comsat.features.start_times import dated_names
from comsat.features.states import States
from comsat.game.clock import OPENING_FRAMES
from comsat.game.facts.declaration import FAR
from comsat.game.facts.verdicts import NEVER
from comsat.models.openings.catalogue import Catalogue
from comsat.models.openings.vocabulary import start_of
from comsat.storage import Array

PRESUMED_INPUTS = 5


class Presumption:
    def __init__(self, catalogue: Catalogue) -> None:
        self._rules, self._ids, names = catalogue.rules, catalogue.ids, dated_names(catalogue.race)
        slots = [
            event.items[0] + (f".{event.nth}" if event.nth > 1 else "")
            if len(event.items) == 1
            and not event.visit
            and (event.over, event.within, event.within_of_us) == (-1, FAR, FAR)
            else ""
            for event in self._rules.facts.events.all
        ]
        # The dated feature of each of the rules' events. One that names a place has none, and is taken as not seen.
        self.slots = np.array([names.index(slot) if slot in names else -1 for slot in slots])
        self.named = np.array([np.bincount(self._rules.named_events(id_), minlength=len(slots)) for id_ in self._ids])
        self._inputs_for = lru_cache(256)(self._inputs)

    def inputs(self, states: States) -> Array:
        """(states, openings, PRESUMED_INPUTS). A building is dated a quarter of its interval before that ends."""
        after, by = (states.block(name)[:, self.slots].astype(int) for name in ("started_after", "started_by"))
        frames = np.where((self.slots >= 0) & (by > 0) & (by < OPENING_FRAMES), (after + 3 * by) // 4, NEVER)
        each = [self._inputs_for(tuple(row)) for row in frames.tolist()]
        return np.array(each, np.float32).reshape(len(frames), len(self._ids), PRESUMED_INPUTS)

    def _inputs(self, frames: tuple[int, ...]) -> Array:
        """Whether it has that id, that start, and that last word; and whether all, and how much, of what it names."""
        bounds = np.array([(frame, frame, -1) for frame in frames], np.int32)
        said, start = self._rules.opening_id(bounds), self._rules.words(bounds)[:1]
        plan = None if said == self._rules.other else said.rpartition(".")[2]
        same = [(id_ == said, start == ["." + start_of(id_)], id_.rpartition(".")[2] == plan) for id_ in self._ids]
        share = self.named @ (bounds[:, 0] < NEVER) / np.maximum(self.named.sum(1), 1)
        return np.column_stack([same, share == 1, share])
