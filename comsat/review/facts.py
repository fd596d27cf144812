"""The chance that was given to each of the enemy's facts, beside whether it was true."""

from typing import NamedTuple

from msgspec.structs import replace

from comsat.agent.reports import Report
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.facts.files import parse_facts
from comsat.game.facts.verdicts import facts_in_hindsight
from comsat.game.summary import GameSummary
from comsat.models.model import Model
from comsat.models.threats.curves import LIKELY
from comsat.review.timeline import GameTimeline

SURE = 0.8


class FactCourse(NamedTuple):
    name: str
    words: str
    truth: bool | None
    chances: list[float]  # at each report, while facts may still change
    likely_from: int | None  # for good
    reason: str


def with_facts(model: Model, text: str) -> Model:
    """The model with a user's own facts, given in TOML, among its own."""
    own = {fact.name: fact.text for fact in parse_facts(text, model.declared_facts)}
    return replace(model, facts=model.facts | own) if own else model


def true_facts(game: GameSummary, player: int, model: Model) -> list[str]:
    return [name for name, truth in facts_in_hindsight(model.fact_set(), game, player).items() if truth]


def believed_facts(report: Report) -> list[str]:
    """Those that it is sure of, and has evidence for."""
    return [name for name, chance in report.facts.items() if chance >= SURE and name in report.fact_reasons]


def likely_facts(timeline: GameTimeline, first: int, last: int) -> list[str]:
    """Those that were thought likely at every frame from the first to the last."""
    reports = [timeline.report_at(first), *(report for report in timeline.reports if first < report.frame <= last)]
    return [name for name in reports[0].facts if all(report.facts.get(name, 0) >= LIKELY for report in reports)]


def fact_courses(game: GameSummary, model: Model, timeline: GameTimeline) -> list[FactCourse]:
    """Of the facts that were true, or were ever thought likely. The true ones come first."""
    truths = facts_in_hindsight(model.fact_set(), game, 1 - timeline.setup.player)
    reports, courses = [report for report in timeline.reports if report.frame <= FACT_FRAMES], []
    for name in reports[-1].facts:
        chances = [report.facts.get(name, 0) for report in reports]
        if truths.get(name) or max(chances) >= LIKELY:
            first = 1 + max((at for at, chance in enumerate(chances) if chance < LIKELY), default=-1)
            likely_from = reports[first].frame if first < len(reports) else None
            reason = reports[-1].fact_reasons.get(name, "")
            courses.append(FactCourse(name, model.facts.get(name, ""), truths.get(name), chances, likely_from, reason))
    return sorted(courses, key=lambda course: (not course.truth, -course.chances[-1]))
