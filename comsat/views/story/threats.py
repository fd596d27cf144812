"""Each threat's warning against its arrival."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from comsat.game.clock import clock
from comsat.game.tech import arrivals_of, tech_tree
from comsat.models.threats.curves import HORIZON, LIKELY
from comsat.models.threats.targets import targets_of
from comsat.views.pages.scene import Lanes, Scene
from comsat.views.pages.wording import capital, label_of, when
from comsat.views.story.timeline import GameTimeline

_LEAST_PEAK = 0.25


class Course(NamedTuple):
    """One kind of enemy unit. `arrived` is None also where the truth is not known."""

    label: str
    chances: list[float]  # at each report
    warned: int | None
    arrived: int | None
    seen: int | None
    outcome: str

    @property
    def in_time(self) -> bool:
        return self.warned is not None and self.warned < (self.arrived or self.seen or 0)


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
            courses.append(Course(label_of(unit), chances, warned, arrived, seen, outcome))
    return sorted(courses, key=lambda course: course.arrived or course.seen or timeline.frame + 2 - max(course.chances))


def warning_for(frames: Sequence[int], chances: Sequence[float], event: int | None) -> int | None:
    """The start of the warning that stood at the event, or else of the first after it. Withdrawn ones do not count."""
    warning = None
    for frame, chance in zip(frames, chances, strict=True):
        if warning is not None and (event is None or frame > event):
            break
        warning = None if chance < LIKELY else frame if warning is None else warning
    return warning


def needs_of(timeline: GameTimeline) -> list[Need]:
    if (race := timeline.enemy_race) == "Unknown":
        return []
    arrivals, targets, needs = _arrivals(timeline), targets_of(race), []
    complete = np.array([arrivals.get(name, np.inf) for name in targets.names])[targets.dangers[:, 1:]].max(1)
    for kind, name in enumerate(("detection", "anti-air")):
        if np.isfinite(needed := complete[targets.dangers[:, 0] == kind].min()):
            report = [each for each in timeline.reports if each.frame <= max(needed - HORIZON, 0)][-1]
            deadline = (report.deadlines.detection, report.deadlines.anti_air)[kind]
            needs.append(Need(name, int(needed), report.frame, deadline))
    return needs


def threats_scene(timeline: GameTimeline, courses: Sequence[Course]) -> Scene:
    lanes, frames = Lanes(0, timeline.frame), [report.frame for report in timeline.reports]
    for course in courses:
        name = capital(course.label)
        lanes.add(name, 24, course.outcome)
        # Once it is seen there is nothing left to foretell.
        until = sum(frame < course.seen for frame in frames) + 1 if course.seen else len(frames)
        lanes.fill(frames[:until], course.chances[:until])
        if course.warned is not None:
            lanes.mark(course.warned, "triangle", "ink", f"{name}: warned at {when(course.warned)}", size=9)
        if course.seen:
            lanes.mark(course.seen, "circle", "ink", f"{name}: first seen at {when(course.seen)}", hollow=True)
        if course.arrived is not None:
            lanes.mark(course.arrived, "diamond", "enemy", f"{name}: first finished at {when(course.arrived)}", size=16)
    return lanes.scene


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
            return "did not come"
        return "false alarm" if warned + HORIZON <= timeline.frame else "warned, not come by the end"
    if warned is None:
        return "no warning"
    if arrived is None:
        return f"warned {clock(event - warned)} before seen"
    return f"warned {clock(event - warned)} ahead" if warned < event else f"warned {clock(warned - event)} late"
