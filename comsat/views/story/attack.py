"""The chance of an attack, over what really stood at the player's base and what that cost."""

from collections.abc import Sequence

import numpy as np

from comsat.game.clock import REPORT_FRAMES
from comsat.review.attacks import Wave
from comsat.review.post_mortem import Hindsight
from comsat.storage import Array
from comsat.views.pages.scene import Lanes, Scene, rounded
from comsat.views.wording import when


def attack_scene(hindsight: Hindsight, pressures: Array, waves: Sequence[Wave]) -> Scene:
    timeline = hindsight.timeline
    lanes, frames = Lanes(0, timeline.frame), [report.frame for report in timeline.reports]
    lanes.add("Chance of an attack within a minute", 36)
    lanes.fill(frames, rounded(report.attack.probability for report in timeline.reports))
    for wave in waves:
        if wave.alert.frame is not None:
            lanes.mark(wave.alert.frame, "triangle", "ink", f"Warned at {when(wave.alert.frame)}", size=9)

    most = max(pressures.max(), 1)
    lanes.add("Their army at our base" + ", in sight" * (not timeline.whole), 36, f"up to {pressures.max():,.0f}")
    lanes.fill(frames, (pressures / most).tolist(), "enemy")
    for wave in waves:
        lanes.mark(wave.start, "diamond", "ink", f"Attack from {when(wave.start)}, worth up to {wave.peak:,}", size=14)

    # Told apart by their lanes, and not by colour alone.
    for holds, name in (True, "Defend: we will hold"), (False, "Defend: we will not hold"):
        said = [each.frame for each in timeline.reports if each.response.defend and each.response.defend.holds == holds]
        lanes.add(name, 8, "" if said else "not said")
        for frame in said:
            lanes.bar(frame, min(frame + REPORT_FRAMES, timeline.frame), tone="own" if holds else "enemy")

    losses = hindsight.base_losses()
    lanes.add("Our workers and buildings lost", 24, f"{losses.sum():,.0f} in all")
    for at in np.flatnonzero(losses).tolist():
        end = min(at * REPORT_FRAMES, timeline.frame)
        lanes.bar(max(at - 1, 0) * REPORT_FRAMES, end, float(losses[at] / losses.max()), "ink")
    return lanes.scene
