"""Each threat's warning against its arrival."""

from collections.abc import Sequence

from comsat.review.threats import Course
from comsat.review.timeline import GameTimeline
from comsat.views.pages.scene import Lanes, Scene
from comsat.views.verdicts import notice
from comsat.views.wording import capital, label_of, when


def threats_scene(timeline: GameTimeline, courses: Sequence[Course]) -> Scene:
    lanes, frames = Lanes(0, timeline.frame), [report.frame for report in timeline.reports]
    for course in courses:
        name = capital(label_of(course.unit))
        lanes.add(name, 24, outcome_of(course, timeline))
        # Once it is seen there is nothing left to foretell.
        until = sum(frame < course.seen for frame in frames) + 1 if course.seen else len(frames)
        lanes.fill(frames[:until], course.chances[:until])
        if course.warned is not None:
            lanes.mark(course.warned, "triangle", "ink", f"{name}: warned at {when(course.warned)}", size=9)
        if course.seen:
            lanes.mark(course.seen, "circle", "ink", f"{name}: first seen at {when(course.seen)}", hollow=True)
        if course.arrived is not None:
            lanes.mark(course.arrived, "diamond", "enemy", f"{name}: first finished at {when(course.arrived)}", size=16)
        if (alert := course.alert) and alert.hurt:
            lanes.mark(
                alert.event, "inverted_triangle", "enemy", f"{name}: our first loss to one at {when(alert.event)}"
            )
    return lanes.scene


def outcome_of(course: Course, timeline: GameTimeline) -> str:
    if course.alert:
        return "warned " * (course.alert.verdict not in ("none", "withdrawn")) + notice(course.alert)
    if course.false_alarm:
        return "false alarm"
    absent = "not seen" if not timeline.whole else "did not come" if timeline.over else "not come yet"
    return "warned, " * (course.warned is not None) + absent
