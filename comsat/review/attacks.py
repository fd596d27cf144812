"""The attacks on a player's base: the enemy's army standing there, a rush, or fights there, joined by time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from comsat.agent.reports import Report
from comsat.features.losses import IS_WORKER
from comsat.game.pressure import ATTACK_FRAMES, PRESSURE_PIXELS, PRESSURE_VALUE, attack_threshold
from comsat.game.rows import COMPLETED, SEEN
from comsat.game.rules import UNITS
from comsat.models.threats.curves import HORIZON, LIKELY
from comsat.review.deaths import Death
from comsat.review.fights import BATTLE_VALUE, Fight, killer_of, value_of
from comsat.review.timeline import GameTimeline
from comsat.review.tracks import places_of
from comsat.review.warnings import ATTACK, IN_TIME_FRAMES, WORKER_RUSH, Alert, Said, Signal, alert_of
from comsat.storage import Array


class EnemyAttack(NamedTuple):
    """A lull of under a minute does not end it. Its alert is judged at our first loss to its killer, or its start."""

    start: int
    end: int
    peak: int  # the value of their army near our start
    fights: list[Fight]
    lost: int
    alert: Alert
    said: Report  # half a minute before the alert's event


@dataclass
class _Span:
    start: int
    end: int
    real: bool  # or else a skirmish, which counts only as a part of something more
    fights: list[Fight] = field(default_factory=list)


def pressures_of(timeline: GameTimeline) -> Array:
    """At each report, the value of the enemy's army at the player's base. In a one-sided game, of what was in sight."""
    home = complex(*timeline.setup.players[timeline.setup.player].start or (np.inf, np.inf))
    wanted, pressures = COMPLETED | SEEN * (not timeline.whole), []
    for moment in timeline.moments[: len(timeline.reports)]:
        rows = moment.enemy if timeline.whole else moment.seen
        there = (rows["flags"] & wanted == wanted) & (abs(places_of(rows) - home) <= PRESSURE_PIXELS)
        pressures.append(PRESSURE_VALUE[rows["type"]] @ there)
    return np.array(pressures)


def attacks_of(
    timeline: GameTimeline, pressures: Array, rush: int | None, fights: Sequence[Fight], decisive: Fight | None
) -> list[EnemyAttack]:
    """`rush` is the frame at which one arrived. Every real fight at the player's base is in one of the attacks."""
    player, frames = timeline.setup.player, np.array([report.frame for report in timeline.reports])
    at_home = [fight for fight in fights if fight.site.owner == player]
    arrivals = frames[pressures >= attack_threshold(frames)].tolist() + ([] if rush is None else [rush])
    spans = [_Span(frame, frame, True) for frame in arrivals]
    for fight in at_home:
        if (real := fight is decisive or _is_real(fight, player)) or len(fight.dead[player]) > 1:
            spans.append(_Span(fight.start, fight.end, real, [fight]))

    attacks: list[EnemyAttack] = []
    for span in (span for span in _joined(spans) if span.real):
        deaths = (death for fight in at_home for death in fight.dead[player] if span.start <= death.frame <= span.end)
        losses = sorted(deaths, key=lambda death: death.frame)
        killer = _killer(span.fights, losses, decisive, player)
        struck = next((death.frame for death in losses if killer is None or killer in death.killers), None)
        event = span.start if struck is None else struck
        of = WORKER_RUSH if killer is not None and IS_WORKER[killer] else ATTACK
        said = [Said(report.frame, report.attack.probability, _signal(report, of)) for report in timeline.all_reports]
        since = max(span.start - HORIZON, attacks[-1].end + ATTACK_FRAMES if attacks else 0)
        alert = alert_of(of, said, event, struck is not None, since=since)
        alert.killer = None if killer is None else UNITS[killer].name
        if alert.late is not None and alert.late > span.end + IN_TIME_FRAMES:  # so it is of the next attack
            alert.late = None
        peak = int(pressures[(span.start <= frames) & (frames <= span.end)].max(initial=0))
        advice = timeline.report_at(event - IN_TIME_FRAMES)
        attacks.append(EnemyAttack(span.start, span.end, peak, span.fights, value_of(losses), alert, advice))
    return attacks


def _is_real(fight: Fight, player: int) -> bool:
    """To kill their scouts and overlords is not to be attacked."""
    return bool(fight.lost(player) + sum(PRESSURE_VALUE[each.type] for each in fight.dead[1 - player]) >= BATTLE_VALUE)


def _joined(spans: Sequence[_Span]) -> list[_Span]:
    joined: list[_Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if joined and span.start <= joined[-1].end + ATTACK_FRAMES:
            last = joined[-1]
            joined[-1] = _Span(last.start, max(last.end, span.end), last.real or span.real, last.fights + span.fights)
        else:
            joined.append(span)
    return joined


def _killer(fights: Sequence[Fight], losses: Sequence[Death], decisive: Fight | None, player: int) -> int | None:
    """That of the decisive fight, or else of the first that cost much."""
    dear = [fight for fight in fights if fight.lost(player) >= BATTLE_VALUE]
    main = decisive if decisive in fights else next(iter(dear), None)
    return main.killer(player) if main else killer_of(losses)


def _signal(report: Report, of: str) -> Signal | None:
    """These also come before a rush that is too small to count for the chance of an attack."""
    if report.rush.alarm:
        return "alarm"
    if report.response.defend and not report.response.defend.holds:
        return "defend"
    return "worker_rush" if of == WORKER_RUSH and report.facts.get(of, 0) >= LIKELY else None
