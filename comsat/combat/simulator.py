"""A battle played out with both sides scripted by NOK-AV.

A unit attacks the enemy in range that deals the most damage for its health, skips one that is already doomed, and
otherwise closes on the nearest. Unarmed buildings come last. The settings were tuned on half of the human games.

Modelled: top speed, late arrivals, walking around buildings; range, cooldown, damage types, armour, shields, splash,
bounces, lurker lines, scourge and mines; upgrades; stim packs, always on and free; healing, without energy; and storm,
as 112 damage every 1,200 frames. A tank keeps the mode that it came in, and mines cannot be shot. A reaver fires every
60 frames, a carrier as eight interceptors, and a bunker as four marines, even if it is empty.

Left out: terrain, high ground, walls, acceleration, collisions, retreat and kiting; missiles in flight, misses and acid
spores; energy and all other spells; cloak, burrow, detection, laying mines, transport, repair, regeneration, batteries.
"""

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
