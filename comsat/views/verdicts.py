"""Results and causes of loss in words, the same on a page and in the terminal."""

from collections.abc import Mapping, Sequence

from comsat.game.clock import FRAME_SECONDS, clock
from comsat.game.outcome import Outcome
from comsat.models.threats.curves import LIKELY
from comsat.review.causes import Kind
from comsat.review.fights import Site
from comsat.review.post_mortem import Fault, Killer, PostMortem
from comsat.review.warnings import ATTACK, WORKER_RUSH, Alert, Signal, Verdict
from comsat.views.wording import counted, distinct_names, label_of, listed, plural

_MOST_NAMED = 4
_LEAST_SHARE = 0.05
_NEARLY = 2 / 3
_WARNED_OF = {
    ATTACK: "an attack",
    WORKER_RUSH: "an attack by workers",
    "detection": "a need for detection",
    "anti_air": "a need for anti-air",
}
_UNSEEN = "unseen units"
ATTACKS = ATTACK, WORKER_RUSH
SIGNALS: dict[Signal, str] = {
    "chance": "",
    "alarm": " by its rush alarm",
    "defend": " by saying that we would not hold",
    "worker_rush": "",
}
VERDICTS: dict[Verdict, str] = {
    "in_time": "Warned in time",
    "short": "Warned under half a minute ahead",
    "late": "Warned too late",
    "withdrawn": "Warning withdrawn",
    "none": "No warning",
}
# To say that they will have zerglings is not to warn of an attack by them, so it takes other words.
FORECASTS: dict[Verdict, str] = {
    "in_time": "Foretold in time",
    "short": "Foretold under half a minute ahead",
    "late": "Foretold too late",
    "withdrawn": "Foretold, but withdrawn",
    "none": "Not foretold",
}


CAUSES: dict[Kind, str] = {  # the killers go in the braces
    "workers": "Worker attack by {}",
    "cloak": "Undetected {}",
    "air": "Air attack by {}",
    "rush": "Rush by {}",
    "raid": "Raid on the workers by {}",
    "attack": "Frontal attack by {}",
    "assault": "Failed attack into {}",
    "field": "Army lost in the open to {}",
}
FAULTS: dict[Fault, str] = {
    "unspent": "Money unspent when the blow fell",
    "few_workers": "Far fewer workers than the enemy",
    "unscouted": "Taken by surprise, for want of scouting",
}


def cause_title(kind: Kind, unit: str | None) -> str:
    return CAUSES[kind].format(plural(label_of(unit)) if unit else _UNSEEN)


def headline(case: PostMortem, player: int) -> str:
    """It names a second killer that did nearly as much as the first."""
    main = [each for each in case.killers[:2] if each.value >= _NEARLY * case.killers[0].value]
    names = [f"one {label_of(each.unit)}" if each.count == 1 else plural(label_of(each.unit)) for each in main]
    title = CAUSES[case.kind] if case.loser == player else "With {}"
    return f"{title.format(listed(names) or _UNSEEN)}, {site_name(case.site, player)} at {clock(case.start)}"


def result_of(names: Sequence[str], outcome: Outcome) -> str:
    """A lead at the end is no result, and a server is never told of it as one."""
    if outcome.winner is None:
        return "No result on record"
    name = distinct_names(names)[outcome.winner]
    if outcome.basis == "ruling":
        return f"{name} won by a ruling, after a crash or a time-out"
    return f"{name} won" if outcome.independent else f"No result on record; {name} was well ahead at the end"


def site_name(site: Site, player: int) -> str:
    """As `player` would say it."""
    whose = "our" if site.owner == player else "their"
    return {
        "main": f"in {whose} main",
        "expansion": f"at {whose} expansion",
        "front": f"outside {whose} main",
        "field": "in the open",
    }[site.part]


def casualties(counts: Mapping[str, int], most: int = _MOST_NAMED) -> str:
    """Such as "12 probes, 1 pylon and 5 more"."""
    named = [counted(count, label_of(unit)) for unit, count in counts.items()]
    if len(named) > most + 1:
        named[most:] = [f"{sum(list(counts.values())[most:])} more"]
    return listed(named) or "nothing"


def killers(found: Sequence[Killer], lost: int) -> str:
    """Such as "8 mutalisks (85%) and 12 zerglings (15%)", by their shares of the value that was `lost`."""
    shares = {counted(killer.count, label_of(killer.unit)): killer.value / lost for killer in found}
    shares["what was not seen"] = 1 - sum(shares.values())
    named = sorted(shares.items(), key=lambda item: -item[1])[:_MOST_NAMED]
    named = named[:1] + [(name, share) for name, share in named[1:] if share >= _LEAST_SHARE]
    return listed([name + f" ({share:.0%})" * (share < 0.995) for name, share in named])


def warned_of(what: str) -> str:
    return _WARNED_OF.get(what) or plural(label_of(what))


def notice(alert: Alert) -> str:
    """Its verdict in a few words, for a table or a chart."""
    if alert.frame is not None:
        return f"{'' if alert.in_time else 'only '}{gap(alert.frame, alert.event)} ahead"
    if alert.withdrawn:
        return f"withdrawn at {clock(alert.withdrawn[1])}"
    return "no warning" if alert.late is None else f"{gap(alert.event, alert.late)} late"


def gap(first: int, last: int) -> str:
    """Between the two as the clock shows them, so that a reader's subtraction comes out right."""
    return clock((round(last * FRAME_SECONDS) - round(first * FRAME_SECONDS)) / FRAME_SECONDS)


def at_most(chance: float) -> str:
    """Of one that was no warning, and so must not be rounded up to one."""
    return f"{min(max(chance, 0.01), LIKELY - 0.01):.0%} at most"
