"""The chance of an attack, over what really stood at the player's base and what that cost."""

import numpy as np

from comsat.game.clock import REPORT_FRAMES, clock
from comsat.review.account import Account
from comsat.views.pages.scene import Lanes, Scene, rounded
from comsat.views.wording import when


def attack_scene(account: Account) -> Scene:
    timeline, pressures = account.timeline, account.pressures
    lanes, frames = Lanes(0, timeline.frame), [report.frame for report in timeline.reports]
    lanes.add("Chance of an attack within a minute", 36)
    lanes.fill(frames, rounded(report.attack.probability for report in timeline.reports))
    for attack in account.attacks:
        if attack.alert.frame is not None:
            lanes.mark(attack.alert.frame, "triangle", "ink", f"Warned at {when(attack.alert.frame)}", size=9)

    most = max(pressures.max(), 1)
    lanes.add("Their army at our base" + ", in sight" * (not timeline.whole), 36, f"up to {pressures.max():,.0f}")
    lanes.fill(frames, (pressures / most).tolist(), "enemy")
    for attack in account.attacks:
        lanes.mark(attack.start, "diamond", "ink", f"Attack from {when(attack.start)}", size=14)

    if ringing := [each.frame for each in timeline.all_reports if each.rush.alarm]:
        lanes.add("Rush alarm", 8, f"from {clock(ringing[0])}")
        for frame in ringing:
            lanes.bar(frame, min((frame // REPORT_FRAMES + 1) * REPORT_FRAMES, timeline.frame), tone="enemy")

    # Told apart by their lanes, and not by colour alone.
    for holds, name in (True, "Defend: we will hold"), (False, "Defend: we will not hold"):
        said = [each.frame for each in timeline.reports if each.response.defend and each.response.defend.holds == holds]
        lanes.add(name, 8, "" if said else "not said")
        for frame in said:
            lanes.bar(frame, min(frame + REPORT_FRAMES, timeline.frame), tone="own" if holds else "enemy")

    lanes.add("Risk to our workers", 24)
    lanes.fill(frames, rounded(report.risk for report in timeline.reports))

    losses = account.base_losses()
    lanes.add("Our workers and buildings lost", 24, f"{losses.sum():,.0f} in all")
    for at in np.flatnonzero(losses).tolist():
        end = min(at * REPORT_FRAMES, timeline.frame)
        lanes.bar(max(at - 1, 0) * REPORT_FRAMES, end, float(losses[at] / losses.max()), "ink")
    for alert in (attack.alert for attack in account.attacks if attack.alert.hurt):
        lanes.mark(alert.event, "inverted_triangle", "enemy", f"First loss at {when(alert.event)}")
    return lanes.scene
