"""The kinds of army that one side of a matchup fields in each phase, and which one a glimpse suggests."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct

from comsat.arrays import Stored, require, require_array, softmax
from comsat.features.states import States
from comsat.game.clock import MAX_FRAMES, REPORT_FRAMES, minutes_to_frames
from comsat.game.rules import Race
from comsat.game.tech import army_types, tech_tree
from comsat.models.armies.multisets import crisp, distances
from comsat.storage import Array

PhaseName = Literal["early", "middle", "late"]
PHASES: dict[PhaseName, tuple[int, int]] = {
    "early": (minutes_to_frames(5), minutes_to_frames(10)),
    "middle": (minutes_to_frames(10), minutes_to_frames(15)),
    "late": (minutes_to_frames(15), MAX_FRAMES + 1),
}
COPIES = 48
_LEAST_REPORTS = 6
_SURPRISE = 0.03  # the membership of a copy that no member had
_EVIDENCE_WEIGHT = 0.7  # under 1, since the types of one army are not independent


class Archetype(Struct):
    id: Annotated[str, Meta(pattern=r"^[PTZ](\.[a-z_]{1,40}){2,3}\Z")]
    name: str
    games: int
    prior: Annotated[float, Meta(gt=0, le=1)]
    core: dict[str, int]  # the units that every member had at some time in the phase
    variants: dict[str, float]  # the mean count of each type beyond that


class Phase(Struct, dict=True):
    race: Race
    name: PhaseName
    archetypes: Annotated[list[Archetype], Meta(min_length=1)]
    centroids: Stored  # a fuzzy multiset of `army_types` for each archetype

    def __post_init__(self) -> None:
        require_array(self.centroids, np.float32, len(self.archetypes), len(army_types(self.race)), COPIES)
        require(self.centroids.min() >= 0 and self.centroids.max() <= 1, "a membership lies outside 0 to 1")

    def covers(self, frames: Any) -> Any:
        start, end = PHASES[self.name]
        return (frames >= start) & (frames < end)

    def label(self, armies: Array) -> Array:
        """The nearest archetype to each true army."""
        return distances(armies, self.centroids, "jaccard", unit_values(self.race)).argmin(1)

    def recognise(self, states: States) -> Array:
        """(states, archetypes): each type seen counts by the membership of its last known copy."""
        seen, fresh = (states.block(name)[:, self.columns] for name in ("seen", "fresh"))
        known = np.minimum(np.maximum(fresh, seen > 0), COPIES).astype(int)
        return softmax(self.log_prior + self.evidence[np.arange(known.shape[1]), known].sum(1, float)).astype(
            np.float32
        )

    @cached_property
    def mean_counts(self) -> Array:
        return self.centroids.sum(2)

    @cached_property
    def columns(self) -> Array:
        return np.array([tech_tree(self.race).types.index(unit.id) for unit in army_types(self.race)])

    @cached_property
    def log_prior(self) -> Array:
        return np.log([archetype.prior for archetype in self.archetypes])

    @cached_property
    def evidence(self) -> Array:
        """(types, copies seen, archetypes)"""
        held = np.log(self.centroids + _SURPRISE).transpose(1, 2, 0)
        return np.ascontiguousarray(_EVIDENCE_WEIGHT * np.pad(held, ((0, 0), (1, 0), (0, 0))))


def unit_values(race: Race) -> Array:
    return np.array([unit.value for unit in army_types(race)], float)


def army_in(counts: Array, phase: PhaseName) -> Array | None:
    """An army in a phase, from its counts at each report: a copy belongs as much of the time as it was there."""
    start, end = (-(-frame // REPORT_FRAMES) for frame in PHASES[phase])
    return crisp(counts[start:end], COPIES).mean(0) if len(counts) >= start + _LEAST_REPORTS else None


def typical_counts(phases: Sequence[Phase], states: States, race: Race) -> Array:
    """(states, army types): the archetypes' counts, weighted by how well each fits. 0 outside the phases."""
    counts = np.zeros((len(states.vectors), len(army_types(race))), np.float32)
    for phase in phases:
        if (inside := phase.covers(states.frames)).any():
            counts[inside] = phase.recognise(states.take(inside)) @ phase.mean_counts
    return counts
