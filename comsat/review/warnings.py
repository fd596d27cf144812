"""A warning, set against what it was of. Attacks, units and needs are all judged by this one rule."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from msgspec import Struct

from comsat.game.clock import REPORT_FRAMES
from comsat.models.threats.curves import HORIZON, LIKELY

ATTACK, WORKER_RUSH = "attack", "worker_rush"
IN_TIME_FRAMES = 720  # half a minute, which is about what a bunker, turret or cannon takes
_PEAK_FRAMES = 6 * REPORT_FRAMES

Verdict = Literal["in_time", "short", "late", "withdrawn", "none"]
Signal = Literal["chance", "alarm", "defend", "worker_rush"]


class Said(NamedTuple):
    """What one report said of one danger. `warned_by` names what in it was a warning, whatever the chance."""

    frame: int
    chance: float
    warned_by: Signal | None = None

    @property
    def signal(self) -> Signal | None:
        return self.warned_by or ("chance" if self.chance >= LIKELY else None)


class Alert(Struct):
    """`of` is "attack", "worker_rush", a need or a unit. Its `event` is our first loss to it, or else its coming."""

    of: str
    frame: int | None  # from which a warning stood until the event, or until the unit was seen
    lead: int | None
    peak: float  # the highest chance given in the minute before that
    event: int = 0
    hurt: bool = False  # the event is a loss
    killer: str | None = None  # of that loss, in an attack
    by: Signal | None = None  # what began the warning
    seen: int | None = None  # the unit's first sighting, if that was before the event
    withdrawn: tuple[int, int] | None = None  # the last warning that did not stand, from and until
    late: int | None = None  # the first warning after the event, if none stood

    @property
    def in_time(self) -> bool:
        return self.lead is not None and self.lead >= IN_TIME_FRAMES

    @property
    def verdict(self) -> Verdict:
        if self.frame is not None:
            return "in_time" if self.in_time else "short"
        return "withdrawn" if self.withdrawn else "none" if self.late is None else "late"


def alert_of(of: str, said: Sequence[Said], event: int, hurt: bool, seen: int | None = None, since: int = 0) -> Alert:
    """What is said of a unit that has been `seen` is no warning. One that was withdrawn by `since` was of another."""
    said = [each for each in said if seen is None or each.frame < seen]
    before = [each for each in said if each.frame < event]
    last = before[-1].frame if before else 0
    peak = max((each.chance for each in before if each.frame > last - _PEAK_FRAMES), default=0)
    alert = Alert(of, None, None, peak, event, hurt, seen=seen if seen is not None and seen <= event else None)
    since, start = min(since, last - _PEAK_FRAMES), None
    for warned, run in groupby(before, lambda each: each.signal is not None):
        first = next(run)
        if warned:
            start = first
        elif start:
            alert.withdrawn = (start.frame, first.frame) if first.frame > since else None
            start = None
    if start:
        alert.frame, alert.lead, alert.by = start.frame, event - start.frame, start.signal
    else:
        alert.late = next((each.frame for each in said if event <= each.frame <= event + HORIZON and each.signal), None)
    return alert
