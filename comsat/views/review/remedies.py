"""What would have helped in some lost games. It names a warning or a scout only where that would have come in time."""

from collections import Counter
from collections.abc import Sequence
from statistics import median_low
from typing import cast

from comsat.game.clock import clock
from comsat.review.causes import Kind
from comsat.review.post_mortem import Fault, PostMortem
from comsat.review.ranking import BEHIND, NO_FIGHT, Group
from comsat.review.warnings import IN_TIME_FRAMES
from comsat.views.wording import label_of, some_of

_ON_A_WARNING: dict[Kind, str] = {
    "workers": "fight back with more workers than came",
    "cloak": "make a detector by the time that needs.detection gives",
    "air": "make anti-air by the time that needs.anti_air gives",
    "rush": "put defenders before workers and tech",
    "raid": "guard the mineral lines, and pull the workers away",
    "attack": "make defenders, and bring the army home",
}
_WITHOUT_ONE: dict[Kind, str] = {
    "workers": "a rule that sets workers on intruders",
    "cloak": "a detector at home",
    "air": "anti-air",
    "rush": "defenders",
    "raid": "a guard on the mineral lines",
    "attack": "more army or static defence",
}
_FAULTS: dict[Fault, str] = {
    "unspent": "Build more production, and keep it busy.",
    "few_workers": "Keep making workers, and expand when they do.",
    "unscouted": "Scout again before then. Each report says where, in response.scout.",
}
_GENERAL = {
    "crash": "Read the bot's log of these games, and look at what had just come into sight when its recording ends.",
    "slow_frames": "Time the bot's frames. AIIDE allows 319 over 55 ms, 9 over a second, and none over ten.",
    "time_limit": "Finish won games: look for the enemy's last buildings, on islands and in the air too.",
    "real_time": "Time the bot's frames, and look for one that never ends.",
    NO_FIGHT: "Look for a crash, a time-out, or a rule that gives up too soon.",
    BEHIND: "No fight did the harm, so compare the two sides' economies.",
    "opponent": "Prepare for this opponent: comsat opponents shows what it plays.",
    "opening": "Play this opening less, or mend it.",
    "map": "Watch these games for a fault with this map, such as a blocked path or base.",
}


def remedy_for(group: Group, cases: Sequence[PostMortem]) -> str:
    """`cases` are the post-mortems of the group's losses."""
    if group.by == "fault":
        return _FAULTS[cast(Fault, group.key)]
    if group.by == "fact":
        return _for_fact(group.key, cases)
    if group.by != "cause" or not cases:
        return _GENERAL.get(group.key if group.by == "cause" else group.by, "")
    kind = cases[0].kind
    return _for_attack(kind, cases) if kind in _ON_A_WARNING else _for_sortie(cases)


def _for_attack(kind: Kind, cases: Sequence[PostMortem]) -> str:
    alerts = [case.foresight.warning if case.foresight else None for case in cases]
    leads = [alert.lead or 0 for alert in alerts if alert and alert.in_time]
    unwarned = [case for case, alert in zip(cases, alerts, strict=True) if not (alert and alert.in_time)]
    parts = []
    if leads:
        ahead = "typically " * (len(leads) > 1) + f"{clock(median_low(leads))} ahead"
        parts.append(f"Comsat warned in time in {some_of(len(leads), len(cases))}, {ahead}.")
        parts.append(f"On that warning, {_ON_A_WARNING[kind]}.")
        parts.append(_ordered([case for case in cases if case not in unwarned]))
    if unwarned:
        soonest = clock(min(case.struck for case in unwarned))
        which = "In the rest, no warning" if leads else "No warning"
        parts.append(f"{which} came in time, so it would have taken {_WITHOUT_ONE[kind]} by {soonest} regardless.")
        parts.append(_missed_clue(unwarned))
    return " ".join(filter(None, parts))


def _ordered(cases: Sequence[PostMortem]) -> str:
    """Whether the advice had asked for anything, half a minute before the blow."""
    advice = [case.foresight.defend for case in cases if case.foresight and case.foresight.defend]
    asked = sum(bool(defend.orders) for defend in advice)
    return f"By then, defend.orders said what to make in {some_of(asked, len(cases))}." if asked else ""


def _missed_clue(cases: Sequence[PostMortem]) -> str:
    surprises = [case for case in cases if "unscouted" in case.faults]
    missed = [(case.foresight.clue, case.struck) for case in surprises if case.foresight and case.foresight.clue]
    if not missed:
        return ""
    building, count = Counter(clue.building for clue, _ in missed).most_common(1)[0]
    by = clock(min(struck for _, struck in missed) - IN_TIME_FRAMES)
    unseen = f"neither they nor their {label_of(building)} had been seen in time"
    return f"In {some_of(count, len(cases))}, {unseen}: scout before {by}."


def _for_sortie(cases: Sequence[PostMortem]) -> str:
    outmatched = sum(case.foresight.expected_army > case.forces.army for case in cases if case.foresight)
    if not outmatched:
        return "Comsat put their army at no more than ours, so watch these fights for static defence and for position."
    return f"In {some_of(outmatched, len(cases))}, Comsat put their army above ours. Stay back when it does."


def _for_fact(fact: str, cases: Sequence[PostMortem]) -> str:
    if not cases:
        return "It takes recordings of these games to tell whether Comsat would have known in time."
    if not (known := sum(fact in case.foresight.foreseen for case in cases if case.foresight)):
        return "Comsat did not know this in time in any of them, so it takes an opening that is safe against it."
    return (
        f"Comsat thought this likely half a minute before the blow in {some_of(known, len(cases))}. "
        f"Have an answer ready for when facts.{fact} passes 50%."
    )
