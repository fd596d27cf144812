"""Each report as a page shows it: a few gauges, and then a line for each topic."""

from msgspec import Struct

from comsat.agent.reports import Report
from comsat.game.clock import clock
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.rush import RUSH_FRAMES
from comsat.models.threats.curves import LIKELY
from comsat.review.timeline import GameTimeline
from comsat.views.topics import topics_of
from comsat.views.wording import capital

_HIGH_RISK = 0.3
_SHOWN_ELSEWHERE = "rush", "risk", "their army"
_OF_THE_OPENING = "because", "play"


class Gauge(Struct, array_like=True):
    name: str
    figure: str
    note: str
    urgent: bool = False


class Advice(Struct):
    frame: int
    gauges: list[Gauge]
    lines: list[tuple[str, str]]


def advice_of(timeline: GameTimeline) -> list[Advice]:
    full_odds = {report.frame: report.win_probability for report in timeline.full_reports}
    return [
        Advice(report.frame, [_rush(report), _risk(report), _win(report, full_odds.get(report.frame))], _lines(report))
        for report in timeline.all_reports
    ]


def _rush(report: Report) -> Gauge:
    rush = report.rush
    if rush.alarm:
        due = f", likely at {clock(frame)}" if (frame := rush.likely_frame or 0) > report.frame else ""
        return Gauge("Rush", "ALARM", f"{rush.probability:.0%}{due}", True)
    if report.frame > RUSH_FRAMES:
        return Gauge("Rush", "Past", "too late for one")
    return Gauge("Rush", f"{rush.probability:.0%}", "no alarm")


def _risk(report: Report) -> Gauge:
    return Gauge(
        "Risk", f"{report.risk:.0%}", "of losing a third of our workers in two minutes", report.risk >= _HIGH_RISK
    )


def _win(report: Report, full_odds: float | None) -> Gauge:
    note = "under fog" if report.view == "fog" else "in the full view"
    if full_odds is not None:
        note += f"; {full_odds:.0%} in the full view"
    return Gauge("Win", f"{report.win_probability:.0%}", note)


def _lines(report: Report) -> list[tuple[str, str]]:
    left_out = _SHOWN_ELSEWHERE + _OF_THE_OPENING * (report.frame > FACT_FRAMES)
    lines = [(capital(name), text) for name, (_, text) in topics_of(report).items() if text and name not in left_out]
    feared = report.rush.alarm or (report.rush.probability >= LIKELY and report.frame <= RUSH_FRAMES)
    return [("Rush", report.rush.reason), *lines] if feared and report.rush.reason else lines
