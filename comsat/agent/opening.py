"""The enemy's opening in a live game: its facts, and the belief over its ids."""

from typing import NamedTuple

import numpy as np

from comsat.agent.memory import Memory, record_of
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.facts.declaration import Fact
from comsat.game.rules import Race
from comsat.models.evidence import Evidence
from comsat.models.facts.forecast import LEAST_CHANCE, SETTLED
from comsat.models.facts.reasons import fact_reasons
from comsat.models.facts.votes import Scouted, scouted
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


class OpeningEstimate(NamedTuple):
    fact_chances: Array
    rounded_facts: dict[str, float]  # the same, by name
    fact_reasons: dict[str, str]
    belief: OpeningBelief
    recall: Array | None  # (1, remembered games)


class OpeningTracker:
    """Against an enemy of one race. It is given each state once, in order of time."""

    def __init__(self, model: Model, own: Race, race: Race, memory: Memory, own_facts: tuple[Fact, ...]) -> None:
        self._reader, self._race_facts = model.opening_reader(race, own), model.race_facts(race, own_facts)
        self._model, self._race, self._memory = model, race, memory
        self._prior, self.habits = memory.prior(), memory.habits(self._race_facts)
        self._records = [record_of(each > 0.5) for each in self.habits.builds.facts.T] if self.habits else []
        self._table: Array | None = None
        self._alone: Array = np.zeros(0)
        chances = memory.next_facts(self._race_facts, self.habits).clip(LEAST_CHANCE, SETTLED)
        belief = OpeningBelief(self._reader.catalogue.prior if self._prior is None else self._prior, "", False)
        self.latest = OpeningEstimate(chances, self._named(chances.round(4)), {}, belief, None)

    @property
    def facts_by_this_game(self) -> dict[str, float]:
        """As of the last regular report, with no memory."""
        return self._named(self._alone.round(3)) if len(self._alone) else {}

    def read_early(self, evidence: Evidence, tables: list[Array]) -> tuple[list[OpeningEstimate], Array | None]:
        """Of states up to `FACT_FRAMES`, with their seen starts. Also gives their recall, if games are remembered."""
        facts, trust, states = self._race_facts, self._model.memory, evidence.states
        seen, reasons = self._scouted(tables)
        alone = chances = facts.given(evidence, seen)
        recall = None
        if self.habits:
            recall = self.habits.recall(trust, states, alone)
            chances = facts.settle(self.habits.facts(trust, recall, alone), seen.settled)
        beliefs, rounded, estimates = self._reader.believe(evidence, self._prior, chances), chances.round(4), []
        for at, frame in enumerate(states.frames.tolist()):
            self._alone = self._alone if frame % REPORT_FRAMES else alone[at]
            state, belief, self._reasons = states.take(slice(at, at + 1)), self.latest.belief, reasons[at]
            if frame <= self._model.belief_until:
                belief = self._belief(state, beliefs.chances[at], beliefs.unfamiliar[at])
            told, its_recall = self._told(state, chances[at]), None if recall is None else recall[at : at + 1]
            self.latest = OpeningEstimate(chances[at], self._named(rounded[at]), told, belief, its_recall)
            estimates.append(self.latest)
        return estimates, recall

    def read_late(self, states: States) -> list[OpeningEstimate]:
        """Of later states, in which the facts stay as they were."""
        estimates = []
        for at, frame in enumerate(states.frames.tolist()):
            if frame <= self._model.belief_until and frame % _LATE_FRAMES == 0:
                state, facts = states.take(slice(at, at + 1)), self.latest.fact_chances[None]
                (chances,), (unfamiliar,) = self._reader.believe(self._model.evidence(state), self._prior, facts)
                self.latest = self.latest._replace(belief=self._belief(state, chances, unfamiliar))
            estimates.append(self.latest)
        return estimates

    def _named(self, chances: Array) -> dict[str, float]:
        return dict(zip(self._race_facts.names, chances.tolist(), strict=True))

    def _scouted(self, tables: list[Array]) -> tuple[Scouted, list[dict[str, tuple[str, bool]]]]:
        """With each state's reasons. Most reports have the table of the last."""
        parts, reasons = [], []
        for table in tables:
            if table is not self._table:
                self._table, self._seen = table, scouted(self._race_facts.set, [table])
                self._seen_reasons = fact_reasons(self._race_facts.set, self._seen.bounds[0])
            parts.append(self._seen)
            reasons.append(self._seen_reasons)
        return parts[0] if len(parts) == 1 else Scouted(*map(np.concatenate, zip(*parts, strict=True))), reasons

    def _told(self, state: States, chances: Array) -> dict[str, str]:
        """The reasons that are worth giving."""
        facts, likely = self._named(chances), _LIKELY if state.value("scouted") else np.inf
        told = {name: text for name, (text, any_seen) in self._reasons.items() if any_seen or facts[name] >= likely}
        for name, record in zip(facts, self._records, strict=False):
            if record and facts[name] >= _LIKELY:
                told[name] = _joined(told.get(name, ""), record)
        return told

    def _belief(self, state: States, chances: Array, unfamiliar: bool) -> OpeningBelief:
        catalogue, likeliest = self._reader.catalogue, int(chances.argmax())
        rushes = (rush for rush in catalogue.rules.rushes if rush.opening == catalogue.ids[likeliest])
        rush = next(map(self._rush_reason, rushes), None)
        unfamiliar = bool(unfamiliar) or (not rush and built_nothing(state, self._race))
        reason = reason_for(state, self._race, rush, unfamiliar)
        record = self._memory.opening_record(likeliest) if self.habits else ""
        return OpeningBelief(chances, _joined(reason, record), unfamiliar)

    def _rush_reason(self, rush: Rush) -> str:
        """The times are among the reasons already, but the places are not."""
        text, any_seen = self._reasons.get(rush.fact, ("", False))
        is_placed = rush.opening in self._reader.catalogue.rules.placed_rushes
        return text if any_seen and is_placed else _FITS.format(rush.fact.replace("_", " "))


def _joined(*reasons: str) -> str:
    return "; ".join(filter(None, reasons))
