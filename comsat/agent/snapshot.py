"""All that a report reads of the observer, kept so that the models can take many reports' states at once."""

from typing import NamedTuple

from comsat.agent.scout import Sight
from comsat.features.observer import Observer
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.storage import Array


class Snapshot(NamedTuple):
    frame: int
    states: States  # one
    seen_starts: Array
    own_counts: Array  # by type id
    own_units: Array  # the latest row of each
    research: tuple[tuple[int, int], ...]  # the kind and id of what we have finished
    new_rows: Array  # of units, since the last regular report
    sights: list[Sight]

    @property
    def is_regular(self) -> bool:
        """Or else it is of a sighting."""
        return self.frame % REPORT_FRAMES == 0


def snapshot_of(observer: Observer, new_rows: Array, sights: list[Sight]) -> Snapshot:
    own = observer.own_state
    return Snapshot(
        observer.frame,
        observer.states(),
        observer.seen_starts.table,
        own.unit_counts.alive,
        own.unit_counts.live_units.rows,
        tuple(own.research),
        new_rows,
        sights,
    )
