"""A report in a few lines, each with its heading: for the terminal, and for a page's slider."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from comsat.agent.reports import Defend, Need, Order, Report, Scout
from comsat.game.clock import clock
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.models.threats.curves import LIKELY
from comsat.review.facts import SURE
from comsat.views.wording import counted, label_of, when

_WORTH_SAYING = 0.3
_SOME_CHANCE = 0.1
_MOST_NAMED = 4
_PLACES = {
    "main": "their main",
    "natural": "their natural",
    "third": "their third base",
    "start": "a start not yet seen",
    "proxy": "the likely proxy ground",
}


class Topic(NamedTuple):
    """The terminal shows a topic when its `gist` changes, and one with no gist once a minute."""

    gist: Hashable
    text: str


def topics_of(report: Report) -> dict[str, Topic]:
    """The most urgent first. A topic with nothing to say has no text."""
    response = report.response
    likeliest = report.openings[:1] + [each for each in report.openings[1:3] if each.probability >= _SOME_CHANCE]
    army = sorted(report.army.items(), key=lambda item: -item[1])
    make = ", ".join(f"{count} {label_of(name)}" for name, count in response.army.items())
    return {
        "rush": _rush(report),
        "risk": _risk(report.risk),
        "attack": _attack(report),
        "defend": _defend(response.defend),
        "orders": _orders(response.defend.orders if response.defend else [], report.frame),
        "need": _needs(report),
        "facts": _facts(report),
        "opening": Topic(
            (likeliest[0].id, round(likeliest[0].probability * 5)),
            " | ".join(f"{opening.name} {opening.probability:.0%}" for opening in likeliest),
        ),
        "because": Topic(report.reason.split("no natural")[0], report.reason),
        "coming": _coming(report),
        "research": _research(report),
        "their army": Topic(None, ", ".join(f"{count:.0f} {label_of(name)}" for name, count in army if count > 0.5)),
        "scout": _scout(response.scout),
        "play": Topic(response.opening, f"{response.name}: {response.reason}"),
        "build": Topic(response.build, f"{response.build}: {response.build_reason}" if response.build else ""),
        "make": Topic(None, make and f"{make}: {response.army_reason}"),
    }


def _rush(report: Report) -> Topic:
    rush = report.rush
    if not rush.alarm:
        return Topic(False, "")
    due = f", likely at {when(frame)}" if (frame := rush.likely_frame or 0) > report.frame else ""
    return Topic(True, f"ALARM: {rush.probability:.0%}{due}" + f"; {rush.reason}" * bool(rush.reason))


def _risk(risk: float) -> Topic:
    if risk < _WORTH_SAYING:
        return Topic(False, "")
    return Topic((risk >= LIKELY, risk >= SURE), f"{risk:.0%} of losing a third of our workers within two minutes")


def _attack(report: Report) -> Topic:
    attack = report.attack
    if attack.probability < _WORTH_SAYING:
        return Topic(False, "")
    around = "" if attack.likely_frame is None else f", around {when(attack.likely_frame)}"
    text = f"{attack.probability:.0%} within a minute. Expect an army of {attack.value:,}{around}"
    return Topic((attack.probability >= LIKELY, attack.probability >= SURE), text)


def _defend(defend: Defend | None) -> Topic:
    return Topic((defend.holds, frozenset(defend.build)), defend.reason) if defend else Topic(False, "")


def _orders(orders: Sequence[Order], now: int) -> Topic:
    def start(order: Order) -> str:
        return "now" if order.start_by <= now else f"by {clock(order.start_by)}"

    parts = (f"{counted(order.have, label_of(order.unit))} (start {start(order)})" for order in orders)
    return Topic(tuple(order.unit for order in orders), "have " * bool(orders) + ", ".join(parts))


def _scout(scout: Scout | None) -> Topic:
    if scout is None:
        return Topic(False, "")
    return Topic((scout.place, scout.question), f"{_PLACES[scout.place]} ({scout.x}, {scout.y}): {scout.question}")


def _needs(report: Report) -> Topic:
    def words(need: Need) -> str:
        due = need.likely_frame
        return f"{need.probability:.0%}" + (
            "" if due is None else " now" if due <= report.frame else f", likely by {when(due)}"
        )

    named = {"detection": report.needs.detection, "anti-air": report.needs.anti_air}
    needs = {name: need for name, need in named.items() if need.probability >= _WORTH_SAYING}
    gist = tuple((name, need.probability >= LIKELY, need.probability >= SURE) for name, need in needs.items())
    return Topic(gist, "; ".join(f"{name} {words(need)}" for name, need in needs.items()))


def _facts(report: Report) -> Topic:
    """By the names that a bot reads. The likeliest that has a reason gives it."""
    likely = sorted(
        (name for name, chance in report.facts.items() if chance >= LIKELY), key=lambda name: -report.facts[name]
    )
    reason = next(filter(None, map(report.fact_reasons.get, likely)), "")
    text = ", ".join(f"{name} {report.facts[name]:.0%}" for name in likely) + f" ({reason})" * bool(reason)
    gist = frozenset((name, report.facts[name] >= SURE) for name in likely)
    return Topic(gist if report.frame <= FACT_FRAMES else frozenset(name for name, _ in gist), text)


def _coming(report: Report) -> Topic:
    coming = {label_of(each.unit): (each.probability, each.earliest_frame) for each in report.threats}
    return _forecast(coming, report.frame)


def _research(report: Report) -> Topic:
    coming = {label_of(each.name): (each.probability, each.earliest_frame) for each in report.research}
    return _forecast(coming, report.frame)


def _forecast(things: dict[str, tuple[float, int | None]], now: int) -> Topic:
    """Of those that are not yet certain."""
    coming = [
        (name, chance, "may be out" if earliest <= now else f"from {clock(earliest)}")
        for name, (chance, earliest) in things.items()
        if _WORTH_SAYING <= chance < 1 and earliest is not None
    ][:_MOST_NAMED]
    gist = frozenset(name for name, chance, _ in coming if chance >= LIKELY)
    return Topic(gist, ", ".join(f"{name} {chance:.0%} ({due})" for name, chance, due in coming))
