"""Each fact's chance over time, beside whether it was true."""

from collections.abc import Sequence

from comsat.game.facts.declaration import FACT_FRAMES
from comsat.review.facts import FactCourse
from comsat.review.timeline import GameTimeline
from comsat.views.pages.scene import Lanes, Scene
from comsat.views.wording import capital, fact_name

_TRUTHS = {True: " ◆ true", False: " · false", None: ""}


def facts_scene(timeline: GameTimeline, courses: Sequence[FactCourse]) -> Scene:
    lanes, frames = Lanes(0, min(timeline.frame, FACT_FRAMES)), [report.frame for report in timeline.reports]
    for course in courses:
        name = capital(fact_name(course.name)) + _TRUTHS[course.truth]
        lanes.add(name, 22, f"{course.chances[-1]:.0%}", bold=bool(course.truth))
        lanes.fill(frames[: len(course.chances)], course.chances, "enemy" if course.truth else "own")
    return lanes.scene
