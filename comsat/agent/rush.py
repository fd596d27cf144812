"""The rush in a live game: its forecast with the evidence, and the alarm."""

from collections.abc import Iterable

from msgspec.structs import replace

from comsat.agent.reports import Rush
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES, clock
from comsat.models.rush import DOUBT_FRAMES, SETTLED, is_rush_arrival, raises_alarm

RULED_OUT = 0.05  # the probability below which an alarm is called off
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


def forecast_rush(states: States, forecasts: Iterable[tuple[float, float, str]]) -> Rush:
    """In one state, from the chance, the frame and memory's word for each race that the enemy may be.

    `RushAlarm` sets its alarm.
    """
    if is_rush_arrival(arrival := int(states.value("first_intrusion"))):
        return Rush(probability=SETTLED, likely_frame=arrival, reason=_ARRIVED.format(clock(arrival)))
    if states.value("frame") > DOUBT_FRAMES:
        return Rush(probability=round(1 - SETTLED, 4))
    chances, frames, records = zip(*forecasts, strict=True)
    return Rush(
        probability=round(sum(chances) / len(chances), 4),
        likely_frame=int(sum(frames) / len(frames)),
        reason="; ".join(filter(None, [_evidence(states), *records])),
    )


class RushAlarm:
    """Once it is raised, it stays so until the rush is over or ruled out."""

    def __init__(self, threshold: float) -> None:
        self.is_raised, self._threshold = False, threshold

    def update(self, rush: Rush, frame: int, last_intrusion: float) -> Rush:
        """`rush`, with the alarm. `last_intrusion` is the feature of that name."""
        is_past = frame - last_intrusion > OVER_FRAMES if last_intrusion else rush.probability < RULED_OUT
        if not is_past:
            self.is_raised |= raises_alarm(rush.probability, frame, self._threshold)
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
