"""What Comsat warned of, against what came."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from comsat.game.clock import clock
from comsat.game.rules import UNITS
from comsat.game.tech import arrivals_of, tech_tree
from comsat.models.threats.curves import HORIZON, LIKELY
from comsat.models.threats.targets import targets_of
from comsat.review.causes import Kind
from comsat.review.timeline import GameTimeline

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
    """A warning against the blow that it was of. `of` is "attack", a fact, or a unit's name."""

    of: str
    frame: int | None  # from which it stood until the blow
    lead: int | None
    peak: float  # the highest chance given in the minute before

    @property
    def in_time(self) -> bool:
        return self.lead is not None and self.lead >= IN_TIME_FRAMES


class Need(NamedTuple):
    """Detection or anti-air: when it was really needed, and the deadline that stood two minutes before."""

    name: str
    needed: int
    asked: int
    deadline: int | None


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


def alert_of(timeline: GameTimeline, kind: Kind, killer: int | None, struck: int) -> Alert | None:
    """The warning that suits that kind of loss. There is none of a fight that the player went looking for."""
    reports = [report for report in timeline.reports if report.frame < struck]
    if killer is None or kind in ("assault", "field"):
        return None
    of = UNITS[killer].name
    chances = [sum(each.probability for each in report.threats if each.unit == of) for report in reports]
    return _alert(of, [report.frame for report in reports], chances, struck)


def alerts_of(timeline: GameTimeline) -> list[Alert]:
    """One for each kind of unit that came."""
    frames, alerts = [report.frame for report in timeline.reports], []
    for course in courses_of(timeline):
        if came := course.arrived or course.seen:
            before = bisect_left(frames, came)
            alerts.append(_alert(course.unit, frames[:before], course.chances[:before], came))
    return alerts


def _alert(of: str, frames: Sequence[int], chances: Sequence[float], event: int) -> Alert:
    """Of the reports before the event."""
    frame = warning_for(frames, chances, event)
    return Alert(of, frame, None if frame is None else event - frame, max(chances[-_PEAK_REPORTS:], default=0))


def needs_of(timeline: GameTimeline) -> list[Need]:
    if (race := timeline.enemy_race) == "Unknown":
        return []
    arrivals, targets, needs = _arrivals(timeline), targets_of(race), []
    complete = np.array([arrivals.get(name, np.inf) for name in targets.names])[targets.danger_table[:, 1:]].max(1)
    for kind, name in enumerate(("detection", "anti-air")):
        if np.isfinite(needed := complete[targets.danger_table[:, 0] == kind].min()):
            report = [each for each in timeline.reports if each.frame <= max(needed - HORIZON, 0)][-1]
            deadline = (report.deadlines.detection, report.deadlines.anti_air)[kind]
            needs.append(Need(name, int(needed), report.frame, deadline))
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
