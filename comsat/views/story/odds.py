"""The chance of winning over a game, with its battles and turning points."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from comsat.agent.reports import Report
from comsat.review.fights import BATTLE_VALUE, Fight, value_of
from comsat.review.timeline import GameTimeline
from comsat.views.pages.scene import PERCENT_TICKS, Line, Mark, Scene, Shape, Text, Tone, box, rounded
from comsat.views.wording import when

_EVEN_TRADE = 1.25
_LEAST_SWING = 0.12
_SWING_REPORTS = 6
_MOST_TURNS = 4
_BATTLES_Y = -0.1


class Turn(NamedTuple):
    start: int
    end: int
    before: float
    after: float
    cause: str
    fog: tuple[float, float] | None  # before and after under fog, where the turn is the full view's


def turning_points(timeline: GameTimeline, fights: Sequence[Fight]) -> list[Turn]:
    """The largest swings within a minute, in order of time, on the best informed curve."""
    reports = timeline.full_reports or timeline.reports
    chances = [report.win_probability for report in reports]
    swings = [
        (-swing, last - first, last, first)
        for last in range(len(reports))
        for first in range(max(last - _SWING_REPORTS, 0), last)
        if (swing := abs(chances[last] - chances[first])) >= _LEAST_SWING
    ]
    chosen: list[tuple[int, int]] = []
    for *_, last, first in sorted(swings):
        if len(chosen) == _MOST_TURNS:
            break
        if all(last <= start or first >= end for start, end in chosen):
            chosen.append((first, last))
    fog = [report.win_probability for report in timeline.reports]
    return [
        Turn(
            reports[first].frame,
            reports[last].frame,
            reports[first].win_probability,
            reports[last].win_probability,
            _cause(reports[first], reports[last], fights),
            (fog[first], fog[last]) if timeline.full_reports else None,
        )
        for first, last in sorted(chosen)
    ]


def odds_scene(timeline: GameTimeline, turns: Sequence[Turn], battles: Sequence[Fight]) -> Scene:
    end = max(timeline.frame, 1)
    scene = Scene(height=290, x=(0, end), y=(-0.18, 1.1), y_ticks=[*PERCENT_TICKS, (_BATTLES_Y, "battles")])
    scene.lines.append(Line([0, end], [0.5, 0.5], "faint", width=1))
    for reports in filter(None, (timeline.full_reports, timeline.reports)):
        xs, ys = [report.frame for report in reports], rounded(report.win_probability for report in reports)
        scene.lines.append(Line(xs, ys, "own", width=3) if reports[0].view == "fog" else Line(xs, ys, "ink", "dashed"))
    for number, turn in enumerate(turns, 1):
        scene.areas.append(box(turn.start + end / 800, turn.end - end / 800, 0, 1, "faint", 0.16))
        scene.texts.append(Text((turn.start + turn.end) / 2, 1.05, str(number), align="center", bold=True))
    largest_first = sorted(battles, key=lambda battle: -battle.value)
    scene.marks += [_mark(battle, timeline.setup.player) for battle in largest_first]
    return scene


def _mark(battle: Fight, player: int) -> Mark:
    lost, killed = battle.lost(player), battle.lost(1 - player)
    shape: Shape = "circle"
    tone: Tone = "faint"
    if max(lost, killed) > _EVEN_TRADE * min(lost, killed):
        shape, tone = ("triangle", "own") if killed > lost else ("inverted_triangle", "enemy")
    tip = f"Battle from {when(battle.start)} to {when(battle.end)}: {_trade(lost, killed)}"
    size = min(5 + (lost + killed) ** 0.5 / 6, 20)
    return Mark((battle.start + battle.end) // 2, _BATTLES_Y, shape, tone, tip, round(size, 1))


def _trade(lost: int, killed: int) -> str:
    return f"lost {lost:,} and killed {killed:,} (minerals and gas)"


def _cause(before: Report, after: Report, fights: Sequence[Fight]) -> str:
    """What came to weigh that way, and what died between the two reports."""
    sign, player = np.sign(after.win_probability - before.win_probability), after.player
    earlier = {factor.name: factor.weight for factor in before.win_factors}
    gains = {
        factor.text: sign * (factor.weight - earlier.get(factor.name, 0))
        for factor in after.win_factors
        if sign * factor.weight > 0
    }
    parts = [text for text in sorted(gains, key=lambda text: -gains[text])[:2] if gains[text] > 0]
    lost, killed = (
        value_of(death for fight in fights for death in fight.dead[side] if before.frame < death.frame <= after.frame)
        for side in (player, 1 - player)
    )
    if lost + killed >= BATTLE_VALUE:
        parts.append(f"in that time, {_trade(lost, killed)}")
    return "; ".join(parts)
