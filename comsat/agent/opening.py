"""The enemy's opening in a live game: its facts, and the belief over its ids."""

from typing import NamedTuple

import numpy as np

from comsat.agent.memory import Memory
from comsat.arrays import logit, sigmoid
from comsat.game.facts.declaration import FACT_FRAMES, Fact
from comsat.game.facts.verdicts import OPEN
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
_UNSCOUTED_FRAMES = 3600  # after this, that nothing has come is evidence too


class OpeningBelief(NamedTuple):
    chances: Array  # of the race's openings
    reason: str
    unfamiliar: bool


class OpeningTracker:
    """Against an enemy of one race. `facts`, `fact_reasons` and `belief` are the latest."""

    def __init__(self, model: Model, own: Race, race: Race, memory: Memory, own_facts: tuple[Fact, ...]) -> None:
        self._reader, self._race_facts = model.opening_reader(race, own), model.race_facts(race, own_facts)
        self._race, self._until = race, model.belief_until
        self._prior, self._shifts = memory.prior(), memory.fact_shifts(self._race_facts)
        self._table: Array | None = None
        self._expected = memory.next_facts(self._race_facts).clip(LEAST_CHANCE, SETTLED)
        self.facts = dict(zip(self._race_facts.names, self._expected.tolist(), strict=True))
        self.facts_by_this_game: dict[str, float] = {}
        self.fact_reasons: dict[str, str] = {}
        self.belief = OpeningBelief(self._reader.catalogue.prior if self._prior is None else self._prior, "", False)

    def is_due(self, frame: int) -> bool:
        """Whether an update at this frame would do anything."""
        return frame <= FACT_FRAMES or (frame <= self._until and frame % _LATE_FRAMES == 0) or self._table is None

    def update(self, frame: int, evidence: Evidence, seen_starts: Array) -> None:
        if frame <= FACT_FRAMES or self._table is None:
            self._update_facts(evidence, seen_starts)
        if frame <= self._until or not self.belief.reason:
            rules = self._reader.catalogue.rules
            rushes = {rush.fact: np.array([self.facts[rush.fact]]) for rush in rules.rushes if rush.fact in self.facts}
            (chances,), (unfamiliar,) = self._reader.believe(evidence, self._prior, rushes)
            likeliest = self._reader.catalogue.ids[chances.argmax()]
            rush = next((self._rush_reason(rush) for rush in rules.rushes if rush.opening == likeliest), None)
            unfamiliar = bool(unfamiliar) or (not rush and built_nothing(evidence.states, self._race))
            self.belief = OpeningBelief(chances, reason_for(evidence.states, self._race, rush, unfamiliar), unfamiliar)

    def _update_facts(self, evidence: Evidence, table: Array) -> None:
        facts = self._race_facts
        if table is not self._table:
            self._table, self._seen = table, scouted(facts.set, [table])
            self._reasons = fact_reasons(facts.set, self._seen.bounds[0])
        chances = alone = facts.given(evidence, self._seen)[0]
        anything_seen = evidence.states.column("scouted").item()
        if self._shifts.any() and not anything_seen and evidence.states.frames.item() <= _UNSCOUTED_FRAMES:
            chances = self._expected
        elif self._shifts.any():
            # A chance at its floor stands for a far smaller one, which no habit should bring back.
            shifted = sigmoid(logit(alone - 0.97 * LEAST_CHANCE) + self._shifts).clip(LEAST_CHANCE, SETTLED)
            chances = np.where(self._seen.settled[0] == OPEN, shifted, alone)
        self.facts = dict(zip(facts.names, chances.tolist(), strict=True))
        self.facts_by_this_game = dict(zip(facts.names, alone.round(3).tolist(), strict=True))
        likely = _LIKELY if anything_seen else np.inf
        self.fact_reasons = {
            name: text for name, (text, any_seen) in self._reasons.items() if any_seen or self.facts[name] >= likely
        }

    def _rush_reason(self, rush: Rush) -> str:
        """The times are among the reasons already, but the places are not."""
        text, any_seen = self._reasons.get(rush.fact, ("", False))
        is_placed = rush.opening in self._reader.catalogue.rules.placed_rushes
        return text if any_seen and is_placed else _FITS.format(rush.fact.replace("_", " "))
