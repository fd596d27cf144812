"""A game's page: the text from the templates, and the data that its scripts draw."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from comsat.agent.agent import advise
from comsat.agent.history import PastGame
from comsat.errors import ComsatError
from comsat.game.clock import OPENING_FRAMES
from comsat.game.fog import setup_of
from comsat.game.recording import Recording
from comsat.game.rush import RUSH_FRAMES
from comsat.game.summary import GameSummary, summarise
from comsat.models.model import Model
from comsat.review.account import Account
from comsat.review.facts import fact_courses
from comsat.review.timeline import timeline_of
from comsat.views.pages.render import Charts, render_page, render_part
from comsat.views.story.advice import advice_of
from comsat.views.story.army import armies_of, army_by_type, army_error, army_scene
from comsat.views.story.attack import attack_scene
from comsat.views.story.belief import belief_scene, clearly_above, scouting_scene, sightings_of, verdict_on
from comsat.views.story.board import board_of
from comsat.views.story.builds import build_orders, production_scene
from comsat.views.story.facts import facts_scene
from comsat.views.story.odds import odds_scene, turning_points
from comsat.views.story.threats import threats_scene
from comsat.views.wording import distinct_names

SCRIPTS = "map.js", "game.js"


class Story(NamedTuple):
    text: dict[str, Any]  # for the templates
    data: dict[str, Any]  # for the scripts


def game_page(
    file: str, game: Recording | GameSummary, model: Model, player: int | None = None, history: Sequence[PastGame] = ()
) -> str:
    """`player` is whose side it takes: by default 0, or the one whose view the file holds."""
    return page_of(file, story_of(game, model, player, history))


def page_of(file: str, story: Story, review: str | None = None) -> str:
    """`review` is the stamp of the review that it is a part of, whose pages share one copy of BokehJS."""
    charts: Charts = "beside" if review else "inside"
    scripts = [*SCRIPTS, "report.js"]
    return render_page("report.html", scripts, story.data, charts, file=file, review=review, **story.text)


def story_of(
    game: Recording | GameSummary, model: Model, player: int | None = None, history: Sequence[PastGame] = ()
) -> Story:
    if isinstance(game, Recording):
        summary = summarise(game)
        timeline = timeline_of(game, model, (game.header.view or 0) if player is None else player, history)
        if timeline.whole:
            timeline.full_reports = list(advise(game, setup_of(game, timeline.setup.player, "full"), model))
        return tell(summary, model, Account(timeline, summary.outcome.winner))
    if (player or 0) >= max(len(game.players), 1):
        raise ComsatError(f"there is no player {player}: it has {len(game.players)}")
    return builds_only(game, model, player or 0)


def live_parts(story: Story) -> dict[str, Any]:
    """What the dashboard swaps in."""
    return {"html": render_part("game.html", live=True, **story.text), "data": story.data}


def tell(game: GameSummary, model: Model, account: Account) -> Story:
    """The timeline must hold a report."""
    timeline = account.timeline
    player, battles = timeline.setup.player, account.battles
    orders = sorted(build_orders(game, model), key=lambda order: order.player != player)
    truth = next((order.opening.id for order in orders if order.player != player and order.opening), None)
    turns, courses, armies = turning_points(timeline, account.fights), account.courses, armies_of(timeline)
    sightings = sightings_of(timeline, game.players[1 - player].build)
    facts = fact_courses(game, model, timeline)
    text = _basics(game, player, not timeline.over) | {
        "timeline": timeline,
        "account": account,
        "rush_frames": RUSH_FRAMES,
        "facts": facts,
        "last": timeline.reports[-1],
        "sure": clearly_above(*(opening.probability for opening in timeline.reports[-1].openings[:2])),
        "orders": orders,
        "verdict": truth and verdict_on(timeline.reports, truth),
        "sightings": sightings,
        "turns": turns,
        "army_error": army_error(armies),
    }
    scenes = {
        "odds": odds_scene(timeline, turns, battles),
        "attack": attack_scene(account),
        "facts": facts_scene(timeline, facts) if facts else None,
        "belief": belief_scene(timeline, truth),
        "scouting": scouting_scene(timeline, sightings) if sightings else None,
        "threats": threats_scene(timeline, courses) if courses else None,
        "army": army_scene(armies, timeline.frame),
    }
    data = {
        "scenes": scenes,
        "frames": [moment.frame for moment in timeline.moments],
        "reports": len(timeline.reports),
        "board": board_of(timeline, battles),
        "opens_at": account.fight and account.fight.start,
        "army": army_by_type(armies),
        "advice": advice_of(timeline),
    }
    return Story(text, data)


def builds_only(game: GameSummary, model: Model, player: int) -> Story:
    orders = sorted(build_orders(game, model), key=lambda order: order.player != player)
    scenes = {f"production-{at}": production_scene(each, game.frames) for at, each in enumerate(game.players)}
    return Story(_basics(game, player, False) | {"timeline": None, "orders": orders}, {"scenes": scenes})


def _basics(game: GameSummary, player: int, running: bool) -> dict[str, Any]:
    names = distinct_names([each.name for each in game.players])
    return {"game": game, "names": names, "player": player, "running": running, "opening_frames": OPENING_FRAMES}
