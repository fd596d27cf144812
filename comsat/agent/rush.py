"""The rush in a live game: its forecast with the evidence, and the alarm."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from comsat.agent.reports import Rush
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES, clock
from comsat.models.rush import DOUBT_FRAMES, SETTLED, is_rush_arrival, raises_alarm

RULED_OUT = 0.05  # the probability below which an alarm is called off
# For an alarm that only memory would raise. Or a bot that rushes now and then would raise it in every game.
MEMORY_THRESHOLD = 0.4
OVER_FRAMES = 1440  # with no intrusion, after which a rush is over

_ARRIVED, _NO_CLUE = "arrived by {}", "nothing that was scouted rules it out"
_ARMY, _WORKERS, _BUILDINGS = "their army is near", "{} of their workers are near", "they are building near us"
_CLUES = {
    "first_seen.Protoss_Zealot": "zealot seen at {}",
    "first_seen.Terran_Marine": "marine seen at {}",
    "first_seen.Zerg_Zergling": "zergling seen at {}",
    "started_by.Protoss_Gateway": "gateway started by {}",
    "started_by.Terran_Barracks": "barracks started by {}",
    "started_by.Zerg_Spawning_Pool": "pool started by {}",
    "started_by.Protoss_Gateway.2": "second gateway by {}",
    "started_by.Terran_Barracks.2": "second barracks by {}",
    "natural_taken": "natural taken by {}",
}


class RushEstimate(NamedTuple):
    """If the enemy is of one race."""

    chance: float
    frame: float
    alone: float  # the chance with no memory
    record: str = ""  # what memory says of it


class RushAlarm:
    """Once it is raised, it stays so until the rush is over or ruled out."""

    def __init__(self, threshold: float) -> None:
        self.is_raised, self._threshold = False, threshold

    def rush_in(self, states: States, estimates: Iterable[RushEstimate]) -> Rush:
        """In the next state, from an estimate for each race that the enemy may be."""
        frame, last_intrusion = states.value("frame"), states.value("last_intrusion")
        if is_rush_arrival(arrival := int(states.value("first_intrusion"))):
            rush = Rush(probability=SETTLED, likely_frame=arrival, reason=_ARRIVED.format(clock(arrival)))
            return self.update(rush, frame, last_intrusion)
        if frame > DOUBT_FRAMES:
            return self.update(Rush(probability=round(1 - SETTLED, 4)), frame, last_intrusion)
        chances, frames, alone, records = zip(*estimates, strict=True)
        rush = Rush(
            probability=round(sum(chances) / len(chances), 4),
            likely_frame=int(sum(frames) / len(frames)),
            reason="; ".join(filter(None, [_evidence(states), *records])),
        )
        return self.update(rush, frame, last_intrusion, round(sum(alone) / len(alone), 4))

    def update(self, rush: Rush, frame: float, last_intrusion: float, alone: float = 1.0) -> Rush:
        """`rush`, with the alarm. `last_intrusion` is that feature, and `alone` the chance with no memory."""
        is_past = frame - last_intrusion > OVER_FRAMES if last_intrusion else rush.probability < RULED_OUT
        if not is_past:
            threshold = self._threshold if alone >= self._threshold else max(self._threshold, MEMORY_THRESHOLD)
            self.is_raised |= raises_alarm(rush.probability, frame, threshold)
        elif frame % REPORT_FRAMES == 0:  # or a report on sighting would change the regular ones
            self.is_raised = False
        return replace(rush, alarm=True, reason=rush.reason or _NO_CLUE) if self.is_raised else rush


def _evidence(states: States) -> str:
    def feature(name: str) -> int:
        return int(states.value(name)) if name in states.layout.at else 0

    clues = [_ARMY] if feature("army_near") else []
    clues += [_WORKERS.format(workers)] if (workers := feature("workers_near")) > 1 else []
    clues += [_BUILDINGS] if feature("forward_buildings") else []
    return "; ".join([*clues, *(text.format(clock(at)) for name, text in _CLUES.items() if (at := feature(name)))])
