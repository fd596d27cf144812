"""A battle played out with both sides scripted by NOK-AV. `docs/combat.md` says what is and is not modelled."""

import numpy as np

from comsat.combat.engine import FIGHTER, LISTS, play_out
from comsat.combat.profiles import LEVELS_SHAPE, profiles
from comsat.storage import Array

# A unit as it enters, at `frame`. `lifted` marks a flying building.
COMBATANT = np.dtype(
    [("frame", "<i4")]
    + [(name, "u1") for name in ("player", "type", "lifted")]
    + [(name, "<i2") for name in ("x", "y", "hp", "shields")]
)
LONGEST_SIMULATION = 14_400
NO_RESEARCH = np.zeros((2, *LEVELS_SHAPE), np.uint8)


def simulate(units: Array, start: int, end: int, levels: Array = NO_RESEARCH) -> Array:
    """Play from frame `start` to `end`, or until one side is wiped out.

    `units` has the fields of `COMBATANT`, and `levels` is each player's research, shape (2, *LEVELS_SHAPE).
    Returns a record for each unit, in the same order: its `hp` and `shields` at the end, both 0 if it died, its
    `x` and `y`, its `threat` (damage per frame), and `fell`, the frames from `start` until it died or play stopped.
    """
    fighters = np.zeros(len(units), FIGHTER)
    for name in ("type", "lifted", "x", "y", "hp", "shields"):
        fighters[name] = units[name]
    fighters["side"] = units["player"] & 1
    fighters["entry"] = units["frame"].astype(np.int64) - start
    arrivals = fighters["entry"].argsort(kind="stable")
    lists, counts = np.zeros((LISTS, len(units)), np.int32), np.zeros(LISTS, np.int32)
    play_out(fighters, profiles(levels), arrivals, min(max(int(end - start), 0), LONGEST_SIMULATION), lists, counts)
    return fighters
