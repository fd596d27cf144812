"""The hidden army: estimated, seen and true."""

from typing import NamedTuple

import numpy as np

from comsat.features.losses import ARMY_VALUE, IS_ARMY, IS_WORKER
from comsat.game.rules import CANONICAL, TYPE_IDS, UNITS
from comsat.review.timeline import GameTimeline
from comsat.storage import Array
from comsat.views.pages.scene import Line, Scene, rounded
from comsat.views.wording import capital

_IDS = {unit.name: unit.id for unit in UNITS.values()}
_LEAST_PEAK = 0.5


class Armies(NamedTuple):
    """Counts of shape (reports, type ids). `seen` is all that was seen and not seen to die."""

    frames: list[int]
    estimated: Array
    seen: Array
    true: Array | None


def armies_of(timeline: GameTimeline) -> Armies:
    estimated, seen, true = np.zeros((3, len(timeline.reports), TYPE_IDS))
    for at, (report, moment) in enumerate(zip(timeline.reports, timeline.moments, strict=False)):
        estimated[at, [_IDS[name] for name in report.army]] = list(report.army.values())
        seen[at] = np.bincount(CANONICAL[moment.seen["type"]], minlength=TYPE_IDS)
        true[at] = np.bincount(CANONICAL[moment.enemy["type"]], minlength=TYPE_IDS)
    return Armies([report.frame for report in timeline.reports], estimated, seen, true if timeline.whole else None)


def army_scene(armies: Armies, end: int) -> Scene:
    def values(counts: Array) -> list[float]:
        return (counts @ ARMY_VALUE).round().tolist()

    lines = [
        Line(armies.frames, values(armies.seen), "faint", "dotted"),
        Line(armies.frames, values(armies.estimated), "own", width=3),
    ]
    if armies.true is not None:
        lines.append(Line(armies.frames, values(armies.true), "enemy", "dashed"))
    top = max(400, *(max(line.ys) for line in lines)) * 1.05
    step = next(digit * 10**power for power in range(2, 12) for digit in (1, 2, 5) if digit * 10**power * 5 >= top)
    ticks = [(float(value), f"{value:,}") for value in range(0, int(top), step)]
    return Scene(height=240, x=(0, max(end, 1)), y=(-top / 50, top), y_ticks=ticks, lines=lines)


def army_by_type(armies: Armies) -> list[dict[str, object]]:
    """For the table that follows the slider."""
    peaks = np.maximum(armies.estimated, 0 if armies.true is None else armies.true).max(0)
    return [
        {
            "label": capital(UNITS[id_].label),
            "estimated": rounded(armies.estimated[:, id_].tolist(), 1),
            "true": None if armies.true is None else armies.true[:, id_].astype(int).tolist(),
        }
        for id_ in np.flatnonzero((peaks >= _LEAST_PEAK) & (IS_ARMY | IS_WORKER)).tolist()
    ]


def army_error(armies: Armies) -> float | None:
    """How far off the army's value was over the game, as a share of the truth."""
    if armies.true is None or not (total := (armies.true @ ARMY_VALUE).sum()):
        return None
    return float(abs((armies.estimated - armies.true) @ ARMY_VALUE).sum() / total)
