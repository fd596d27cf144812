"""The attacks that came, each beside what Comsat had said of it."""

from typing import NamedTuple

import numpy as np

from comsat.agent.reports import Report
from comsat.game.clock import REPORT_FRAMES
from comsat.game.pressure import ATTACK_FRAMES, PRESSURE_PIXELS, PRESSURE_VALUE, attack_threshold
from comsat.game.rows import COMPLETED, SEEN
from comsat.review.timeline import GameTimeline
from comsat.review.tracks import places_of
from comsat.review.warnings import ATTACK, IN_TIME_FRAMES, Alert, alert_of
from comsat.storage import Array

_COST_FRAMES = 2880


class Wave(NamedTuple):
    """From the first report at which an attack was under way to the last. A lull of under a minute does not end it."""

    start: int
    end: int
    peak: int
    alert: Alert
    said: Report  # half a minute before

    def cost(self, losses: Array) -> int:
        """Of the `losses` at each report, those of its first two minutes."""
        return int(losses[self.start // REPORT_FRAMES : (self.start + _COST_FRAMES) // REPORT_FRAMES].sum())


def pressures_of(timeline: GameTimeline) -> Array:
    """At each report, the value of the enemy's army at the player's base. In a one-sided game, of what was in sight."""
    home = complex(*timeline.setup.players[timeline.setup.player].start or (np.inf, np.inf))
    wanted, pressures = COMPLETED | SEEN * (not timeline.whole), []
    for moment in timeline.moments[: len(timeline.reports)]:
        rows = moment.enemy if timeline.whole else moment.seen
        there = (rows["flags"] & wanted == wanted) & (abs(places_of(rows) - home) <= PRESSURE_PIXELS)
        pressures.append(PRESSURE_VALUE[rows["type"]] @ there)
    return np.array(pressures)


def waves_of(timeline: GameTimeline, pressures: Array) -> list[Wave]:
    frames = np.array([report.frame for report in timeline.reports])
    under_way = np.flatnonzero(pressures >= attack_threshold(frames))
    runs = np.split(under_way, np.flatnonzero(np.diff(frames[under_way]) > ATTACK_FRAMES) + 1)
    return [
        Wave(
            int(frames[run[0]]),
            int(frames[run[-1]]),
            int(pressures[run].max()),
            alert_of(timeline, ATTACK, int(frames[run[0]])),
            timeline.report_at(frames[run[0]] - IN_TIME_FRAMES),
        )
        for run in runs
        if len(run)
    ]
