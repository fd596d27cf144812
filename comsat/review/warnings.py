"""What Comsat warned of, against what came."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from comsat.agent.reports import Report
from comsat.game.clock import clock
from comsat.game.tech import arrivals_of, tech_tree
from comsat.models.threats.curves import HORIZON, LIKELY
from comsat.models.threats.targets import DANGERS, NEEDS
from comsat.review.timeline import GameTimeline

ATTACK = "attack"
IN_TIME_FRAMES = 720  # half a minute, which is about what a bunker, turret or cannon takes
_LEAST_PEAK = 0.25
_PEAK_REPORTS = 6


class Course(NamedTuple):
    """One kind of enemy unit. `arrived` is None also where the truth is not known."""

    unit: str
    chances: list[float]  # at each report
    warned: int | None
    arrived: int | None
    seen: int | None
    outcome: str

    @property
    def in_time(self) -> bool:
        return self.warned is not None and self.warned < (self.arrived or self.seen or 0)


class Alert(Struct):
    """A warning against the blow that it was of. `of` is "attack", a need, a fact or a unit."""

    of: str
    frame: int | None  # from which it stood until the blow
    lead: int | None
    peak: float  # the highest chance given in the minute before

    @property
    def in_time(self) -> bool:
        return self.lead is not None and self.lead >= IN_TIME_FRAMES


class Need(NamedTuple):
    """Detection or anti-air, from when the first attacker that calls for it was finished."""

    frame: int
    alert: Alert


def courses_of(timeline: GameTimeline) -> list[Course]:
    """The units that came or were feared, earliest first."""
    frames = [report.frame for report in timeline.reports]
    said = [{threat.unit: threat.probability for threat in report.threats} for report in timeline.reports]
    arrivals, courses = _arrivals(timeline), []
    for unit in said[-1]:
        chances = [each.get(unit, 0) for each in said]
        arrived, seen = arrivals.get(unit), timeline.first_seen(unit)
        if arrived or seen or max(chances) >= _LEAST_PEAK:
            # What is said of a unit that has been seen is no warning.
            unseen = [frame for frame in frames if not seen or frame < seen]
            warned = warning_for(unseen, chances[: len(unseen)], arrived or seen)
            outcome = _outcome(timeline, warned, arrived, seen)
            courses.append(Course(unit, chances, warned, arrived, seen, outcome))
    return sorted(courses, key=lambda course: course.arrived or course.seen or timeline.frame + 2 - max(course.chances))


def warning_for(frames: Sequence[int], chances: Sequence[float], event: int | None) -> int | None:
    """The start of the warning that stood at the event, or else of the first after it. Withdrawn ones do not count."""
    warning = None
    for frame, chance in zip(frames, chances, strict=True):
        if warning is not None and (event is None or frame > event):
            break
        warning = None if chance < LIKELY else frame if warning is None else warning
    return warning


def alert_of(timeline: GameTimeline, of: str, event: int) -> Alert:
    reports = [report for report in timeline.reports if report.frame < event]
    chances = [_chance(report, of) for report in reports]
    # "We will not hold" is a warning too. It also comes before a rush that is too small to count as an attack.
    defend = [of == ATTACK and bool(each.response.defend and not each.response.defend.holds) for each in reports]
    frame = warning_for([report.frame for report in reports], list(map(max, chances, defend)), event)
    return Alert(of, frame, None if frame is None else event - frame, max(chances[-_PEAK_REPORTS:], default=0))


def _chance(report: Report, of: str) -> float:
    if of == ATTACK:
        return report.attack.probability
    if of in NEEDS:
        return getattr(report.needs, of).probability
    return next((threat.probability for threat in report.threats if threat.unit == of), report.facts.get(of, 0))


def needs_of(timeline: GameTimeline) -> list[Need]:
    """Of those that the enemy really called for."""
    if (race := timeline.enemy_race) == "Unknown":
        return []
    arrivals, needs = _arrivals(timeline), []
    for need in NEEDS:
        dangers = (danger.parts for danger in DANGERS[race] if danger.need == need and danger.attacker)
        if frames := [max(map(arrivals.__getitem__, parts)) for parts in dangers if arrivals.keys() >= {*parts}]:
            needs.append(Need(min(frames), alert_of(timeline, need, min(frames))))
    return needs


def _arrivals(timeline: GameTimeline) -> dict[str, int]:
    """When the enemy first finished each thing, by name. Empty if the truth is not known."""
    if not timeline.whole or (race := timeline.enemy_race) == "Unknown":
        return {}
    frames = arrivals_of(timeline.rows, 1 - timeline.setup.player, race)
    return {name: int(frames[node]) for name, node in tech_tree(race).index.items() if np.isfinite(frames[node])}


def _outcome(timeline: GameTimeline, warned: int | None, arrived: int | None, seen: int | None) -> str:
    if (event := arrived or seen) is None:
        if not timeline.whole:
            return "not seen" if warned is None else "warned, not seen"
        if warned is None:
            return "did not come" if timeline.over else "not come yet"
        return "false alarm" if timeline.over and warned + HORIZON <= timeline.frame else "warned, not come yet"
    if warned is None:
        return "no warning"
    if arrived is None:
        return f"warned {clock(event - warned)} before seen"
    return f"warned {clock(event - warned)} ahead" if warned < event else f"warned {clock(warned - event)} late"
