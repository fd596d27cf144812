"""The attacks on a player's base: the enemy's army standing there, a rush, or fights there, joined by time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from comsat.agent.reports import Report
from comsat.features.losses import IS_WORKER
from comsat.game.pressure import ATTACK_FRAMES, PRESSURE_PIXELS, PRESSURE_VALUE, attack_threshold
from comsat.game.rows import COMPLETED, SEEN
from comsat.game.rules import UNITS
from comsat.models.threats.curves import HORIZON, LIKELY
from comsat.review.deaths import Death
from comsat.review.fights import BATTLE_VALUE, Fight, killer_of, lost_to, value_of
from comsat.review.timeline import GameTimeline
from comsat.review.tracks import places_of
from comsat.review.warnings import ATTACK, IN_TIME_FRAMES, WORKER_RUSH, Alert, Said, Signal, alert_of
from comsat.storage import Array


class EnemyAttack(NamedTuple):
    """A lull of under a minute does not end it. Its alert is judged at our first loss to its killer, or its start.

    Its killer is that of its decisive fight, or else of the first that cost much.
    """

    start: int
    end: int
    peak: int  # the value of their army near our start
    fights: list[Fight]
    lost: int
    alert: Alert
    said: Report  # half a minute before the alert's event


class _Part(NamedTuple):
    """Of an attack: a fight, or a frame at which they were there."""

    start: int
    end: int
    fight: Fight | None = None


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
    parts = [_Part(frame, frame) for frame in arrivals]
    real = {fight for fight in at_home if fight is decisive or _is_real(fight, player)}
    parts += [_Part(each.start, each.end, each) for each in at_home if each in real or len(each.dead[player]) > 1]
    dear = {fight for fight in real if fight is decisive or fight.lost(player) >= BATTLE_VALUE}

    attacks: list[EnemyAttack] = []
    for group in (group for joined in _joined(parts) for group in _by_killer(joined, dear, player)):
        if all(part.fight and part.fight not in real for part in group):
            continue
        start, end, fought = group[0].start, _end(group), [part.fight for part in group if part.fight]
        deaths = (death for fight in at_home for death in fight.dead[player] if start <= death.frame <= end)
        losses = sorted(deaths, key=lambda death: death.frame)
        main = decisive if decisive in fought else next((fight for fight in fought if fight in dear), None)
        killer = main.killer(player) if main else killer_of(losses)
        since = max(start - HORIZON, attacks[-1].end + ATTACK_FRAMES if attacks else 0)
        alert = _alert(timeline, start, killer, losses, since)
        if alert.late is not None and alert.late > end:  # so it is of the next attack
            alert.late = None
        peak = int(pressures[(start <= frames) & (frames <= end)].max(initial=0))
        said = timeline.report_at(alert.event - IN_TIME_FRAMES)
        attacks.append(EnemyAttack(start, end, peak, fought, value_of(losses), alert, said))
    return attacks


def _is_real(fight: Fight, player: int) -> bool:
    """To kill their scouts and overlords is not to be attacked."""
    return bool(fight.lost(player) + sum(PRESSURE_VALUE[each.type] for each in fight.dead[1 - player]) >= BATTLE_VALUE)


def _end(parts: Sequence[_Part]) -> int:
    return max(part.end for part in parts)


def _joined(parts: Sequence[_Part]) -> list[list[_Part]]:
    groups: list[list[_Part]] = []
    for part in sorted(parts, key=lambda part: part.start):
        if not groups or part.start > _end(groups[-1]) + ATTACK_FRAMES:
            groups.append([])
        groups[-1].append(part)
    return groups


def _by_killer(parts: list[_Part], dear: set[Fight], player: int) -> list[list[_Part]]:
    """A killer that had no part in the dear fights so far begins another attack, after the longest lull before it."""
    killers: set[int] = set()
    last = 0  # the index of the latest dear fight
    for at, part in enumerate(parts):
        if part.fight and part.fight in dear:
            if killers and part.fight.killer(player) not in {*killers, None}:
                lulls = {cut: parts[cut].start - _end(parts[:cut]) for cut in range(last + 1, at + 1)}
                if lulls[cut := max(lulls, key=lulls.__getitem__)] > 0:
                    return [parts[:cut], *_by_killer(parts[cut:], dear, player)]
            killers.update(lost_to(part.fight.dead[player]))
            last = at
    return [parts]


def _alert(timeline: GameTimeline, start: int, killer: int | None, losses: Sequence[Death], since: int) -> Alert:
    struck = next((death.frame for death in losses if killer is None or killer in death.killers), None)
    of = WORKER_RUSH if killer is not None and IS_WORKER[killer] else ATTACK
    said = [Said(report.frame, report.attack.probability, _signal(report, of)) for report in timeline.all_reports]
    alert = alert_of(of, said, start if struck is None else struck, struck is not None, since=since)
    alert.killer = None if killer is None else UNITS[killer].name
    return alert


def _signal(report: Report, of: str) -> Signal | None:
    """All but the chance also come before a rush that is too small to count as an attack."""
    if report.rush.alarm:
        return "alarm"
    if report.attack.probability >= LIKELY:
        return "chance"
    if report.response.defend and not report.response.defend.holds:
        return "defend"
    return "worker_rush" if of == WORKER_RUSH and report.facts.get(of, 0) >= LIKELY else None
