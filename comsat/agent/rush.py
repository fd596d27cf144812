"""The rush in a live game: its forecast with the evidence, and the alarm."""

from collections.abc import Sequence

from msgspec.structs import replace

from comsat.agent.reports import Rush
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES, clock
from comsat.game.rules import Race
from comsat.models.rush import DOUBT_FRAMES, SETTLED, RushModel, is_seen, raises_alarm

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


def forecast_rush(model: RushModel, states: States, races: Sequence[Race]) -> Rush:
    """In one state, against an enemy who is as likely to be of each of `races`. `RushAlarm` sets its alarm."""
    if is_seen(states).item():
        arrival = int(states.column("first_intrusion").item())
        return Rush(probability=SETTLED, likely_frame=arrival, reason=_ARRIVED.format(clock(arrival)))
    if states.frames.item() > DOUBT_FRAMES:
        return Rush(probability=round(1 - SETTLED, 4))
    forecasts = [model.forecast(states.supposing(race)) for race in races]
    return Rush(
        probability=round(sum(each.probability.item() for each in forecasts) / len(races), 4),
        likely_frame=int(sum(each.likely_frame.item() for each in forecasts) / len(races)),
        reason=_evidence(states),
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
        return int(states.column(name).item()) if name in states.layout.at else 0

    clues = [_ARMY] if feature("army_near") else []
    clues += [_WORKERS.format(workers)] if (workers := feature("workers_near")) > 1 else []
    clues += [_BUILDINGS] if feature("forward_buildings") else []
    return "; ".join([*clues, *(text.format(clock(at)) for name, text in _CLUES.items() if (at := feature(name)))])
