"""The enemy's opening in a live game: its facts, and the belief over its ids."""

from typing import NamedTuple

import numpy as np

from comsat.agent.memory import Memory, record_of
from comsat.game.clock import REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES, Fact
from comsat.game.rules import Race
from comsat.models.evidence import Evidence
from comsat.models.facts.forecast import LEAST_CHANCE, SETTLED
from comsat.models.facts.reasons import fact_reasons
from comsat.models.facts.votes import scouted
from comsat.models.model import Model
from comsat.models.openings.reasons import built_nothing, reason_for
from comsat.models.openings.rules import Rush
from comsat.storage import Array

_LATE_FRAMES = 1440  # between updates of the belief, once nothing more bears on a fact
_LIKELY = 0.5
_FITS = "it fits {}"


class OpeningBelief(NamedTuple):
    chances: Array  # of the race's openings
    reason: str
    unfamiliar: bool


class OpeningTracker:
    """Against an enemy of one race. `facts`, `fact_reasons`, `belief` and `recall` are the latest."""

    def __init__(self, model: Model, own: Race, race: Race, memory: Memory, own_facts: tuple[Fact, ...]) -> None:
        self._reader, self._race_facts = model.opening_reader(race, own), model.race_facts(race, own_facts)
        self._race, self._until, self._memory, self._trust = race, model.belief_until, memory, model.memory
        self._prior, self.habits = memory.prior(), memory.habits(self._race_facts)
        self._table: Array | None = None
        self.chances = memory.next_facts(self._race_facts, self.habits).clip(LEAST_CHANCE, SETTLED)
        self.facts = dict(zip(self._race_facts.names, self.chances.tolist(), strict=True))
        self._alone: Array = np.zeros(0)
        self._records = [record_of(each > 0.5) for each in self.habits.builds.facts.T] if self.habits else []
        self.fact_reasons: dict[str, str] = {}
        self.belief = OpeningBelief(self._reader.catalogue.prior if self._prior is None else self._prior, "", False)
        self.recall: Array | None = None

    @property
    def facts_by_this_game(self) -> dict[str, float]:
        return dict(zip(self._race_facts.names, self._alone.round(3).tolist(), strict=False))

    def is_due(self, frame: int) -> bool:
        """Whether an update at this frame would do anything."""
        return frame <= FACT_FRAMES or (frame <= self._until and frame % _LATE_FRAMES == 0) or self._table is None

    def update(self, frame: int, evidence: Evidence, seen_starts: Array) -> None:
        if frame <= FACT_FRAMES or self._table is None:
            self._update_facts(evidence, seen_starts, frame % REPORT_FRAMES == 0)
        if frame <= self._until or not self.belief.reason:
            rules = self._reader.catalogue.rules
            (chances,), (unfamiliar,) = self._reader.believe(evidence, self._prior, self.chances[None])
            likeliest = self._reader.catalogue.ids[chances.argmax()]
            rush = next((self._rush_reason(rush) for rush in rules.rushes if rush.opening == likeliest), None)
            unfamiliar = bool(unfamiliar) or (not rush and built_nothing(evidence.states, self._race))
            reason = reason_for(evidence.states, self._race, rush, unfamiliar)
            record = self._memory.opening_record(int(chances.argmax())) if self.habits else ""
            self.belief = OpeningBelief(chances, _joined(reason, record), unfamiliar)

    def _update_facts(self, evidence: Evidence, table: Array, is_regular: bool) -> None:
        facts, habits = self._race_facts, self.habits
        if table is not self._table:
            self._table, self._seen = table, scouted(facts.set, [table])
            self._reasons = fact_reasons(facts.set, self._seen.bounds[0])
        chances = facts.given(evidence, self._seen)
        self._alone = chances[0] if is_regular else self._alone
        if habits:
            self.recall = habits.recall(self._trust, evidence.states, chances)
            chances = facts.settle(habits.facts(self._trust, self.recall, chances), self._seen.settled)
        self.chances = chances[0]
        self.facts = dict(zip(facts.names, self.chances.tolist(), strict=True))
        likely = _LIKELY if evidence.states.column("scouted").item() else np.inf
        self.fact_reasons = {
            name: text for name, (text, any_seen) in self._reasons.items() if any_seen or self.facts[name] >= likely
        }
        for name, record in zip(facts.names, self._records, strict=False):
            if record and self.facts[name] >= _LIKELY:
                self.fact_reasons[name] = _joined(self.fact_reasons.get(name, ""), record)

    def _rush_reason(self, rush: Rush) -> str:
        """The times are among the reasons already, but the places are not."""
        text, any_seen = self._reasons.get(rush.fact, ("", False))
        is_placed = rush.opening in self._reader.catalogue.rules.placed_rushes
        return text if any_seen and is_placed else _FITS.format(rush.fact.replace("_", " "))


def _joined(*reasons: str) -> str:
    return "; ".join(filter(None, reasons))
