"""A game's page: the text from the templates, and the data that its scripts draw."""

import math
from typing import Any, NamedTuple

from comsat.agent.agent import advise
from comsat.agent.reports import Report
from comsat.errors import ComsatError
from comsat.game.clock import OPENING_FRAMES
from comsat.game.fog import setup_of
from comsat.game.recording import Recording
from comsat.game.summary import GameSummary, summarise
from comsat.models.model import Model
from comsat.models.openings.belief import LAST_EVIDENCE_FRAME
from comsat.review.post_mortem import Hindsight
from comsat.review.timeline import GameTimeline, timeline_of
from comsat.review.warnings import courses_of, needs_of
from comsat.views.pages.render import Charts, render_page, render_part
from comsat.views.story.army import armies_of, army_by_type, army_error, army_scene
from comsat.views.story.belief import belief_scene, clearly_above, scouting_scene, sightings_of, verdict_on
from comsat.views.story.board import board_of
from comsat.views.story.builds import build_orders, production_scene
from comsat.views.story.odds import battles_among, odds_scene, turning_points
from comsat.views.story.threats import threats_scene
from comsat.views.wording import label_of, when

SCRIPTS = "map.js", "game.js"
_SHOWN = 3
_LEAST_CHANCE = 0.1


class Story(NamedTuple):
    text: dict[str, Any]  # for the templates
    data: dict[str, Any]  # for the scripts


def game_page(file: str, game: Recording | GameSummary, model: Model, player: int | None = None) -> str:
    """`player` is whose side it takes: by default 0, or the one whose view the file holds."""
    return page_of(file, story_of(game, model, player))


def page_of(file: str, story: Story, review: str | None = None) -> str:
    """`review` is the stamp of the review that it is a part of, whose pages share one copy of BokehJS."""
    charts: Charts = "beside" if review else "inside"
    scripts = [*SCRIPTS, "report.js"]
    return render_page("report.html", scripts, story.data, charts, file=file, review=review, **story.text)


def story_of(game: Recording | GameSummary, model: Model, player: int | None = None) -> Story:
    if isinstance(game, Recording):
        summary = summarise(game)
        timeline = timeline_of(game, model, (game.header.view or 0) if player is None else player)
        if timeline.whole:
            timeline.full_reports = list(advise(game, setup_of(game, timeline.setup.player, "full"), model))
        return tell(summary, model, Hindsight(timeline, summary.outcome.winner))
    if (player or 0) >= max(len(game.players), 1):
        raise ComsatError(f"there is no player {player}: it has {len(game.players)}")
    return builds_only(game, model, player or 0)


def live_parts(story: Story) -> dict[str, Any]:
    """What the dashboard swaps in."""
    return {"html": render_part("game.html", **story.text), "data": story.data}


def tell(game: GameSummary, model: Model, hindsight: Hindsight) -> Story:
    """The timeline must hold a report."""
    timeline = hindsight.timeline
    player, battles = timeline.setup.player, battles_among(hindsight.fights, hindsight.fight)
    orders = sorted(build_orders(game, model), key=lambda order: order.player != player)
    truth = next((order.opening.id for order in orders if order.player != player and order.opening), None)
    turns, courses, armies = turning_points(timeline, hindsight.fights), courses_of(timeline), armies_of(timeline)
    sightings = sightings_of(timeline, game.players[1 - player].build)
    text = _basics(game, player, not timeline.over) | {
        "timeline": timeline,
        "hindsight": hindsight,
        "battles": battles,
        "last": timeline.reports[-1],
        "sure": clearly_above(*(opening.probability for opening in timeline.reports[-1].openings[:2])),
        "orders": orders,
        "verdict": truth and verdict_on(timeline.reports, truth),
        "sightings": sightings,
        "turns": turns,
        "courses": courses,
        "needs": needs_of(timeline),
        "army_error": army_error(armies),
    }
    scenes = {
        "odds": odds_scene(timeline, turns, battles),
        "belief": belief_scene(timeline, truth),
        "scouting": scouting_scene(timeline, sightings) if sightings else None,
        "threats": threats_scene(timeline, courses) if courses else None,
        "army": army_scene(armies, timeline.frame),
    }
    data = {
        "scenes": scenes,
        "frames": [moment.frame for moment in timeline.moments],
        "board": board_of(timeline, battles),
        "opens_at": hindsight.fight and hindsight.fight.start,
        "army": army_by_type(armies),
        "advice": [_advice(timeline, at) for at in range(len(timeline.reports))],
    }
    return Story(text, data)


def builds_only(game: GameSummary, model: Model, player: int) -> Story:
    orders = sorted(build_orders(game, model), key=lambda order: order.player != player)
    scenes = {f"production-{at}": production_scene(each, game.frames) for at, each in enumerate(game.players)}
    return Story(_basics(game, player, False) | {"timeline": None, "orders": orders}, {"scenes": scenes})


def _basics(game: GameSummary, player: int, running: bool) -> dict[str, Any]:
    return {"game": game, "player": player, "running": running, "opening_frames": OPENING_FRAMES}


def _advice(timeline: GameTimeline, at: int) -> list[tuple[str, str]]:
    """One report in a few lines, each with its heading."""
    report = timeline.reports[at]
    odds = f"{report.win_probability:.0%} " + ("under fog" if report.view == "fog" else "in the full view")
    if timeline.full_reports:
        odds += f", {timeline.full_reports[at].win_probability:.0%} in the full view"
    likeliest = [report.openings[0], *(each for each in report.openings[1:2] if each.probability >= _LEAST_CHANCE)]
    openings = "; ".join(f"{opening.name} {opening.probability:.0%}" for opening in likeliest)
    deadlines = {"detection": report.deadlines.detection, "anti-air": report.deadlines.anti_air}
    due = [
        f"{name} {'now' if frame <= report.frame else f'by {when(frame)}'}"
        for name, frame in deadlines.items()
        if frame is not None
    ]
    army = ", ".join(f"{count} {label_of(unit)}" for unit, count in report.response.army.items())
    lines = [
        ("Win", odds),
        ("Opening", openings),
        ("Evidence", report.reason if report.frame <= LAST_EVIDENCE_FRAME else ""),
        ("Expect", _coming(report, timeline)),
        ("Deadlines", "; ".join(due)),
        ("Make", army) if army else ("Play", report.response.build or report.response.name),
    ]
    return [line for line in lines if line[1]]


def _coming(report: Report, timeline: GameTimeline) -> str:
    """The likeliest threats that have not been seen yet."""
    unseen = (each for each in report.threats if (timeline.first_seen(each.unit) or math.inf) > report.frame)
    threats = [threat for threat in unseen if threat.probability >= _LEAST_CHANCE]
    return ", ".join(f"{label_of(threat.unit)} {threat.probability:.0%}" for threat in threats[:_SHOWN])
