"""Staged fights between whole armies, and the table of counters that is measured from them."""

import math
from collections.abc import Mapping

import numpy as np

from comsat.combat.counters import Counters
from comsat.combat.kinds import KINDS, Kind
from comsat.combat.matchups import FIGHT_FRAMES
from comsat.combat.profiles import BASE, RESEARCH_KEYS, levels_of, profiles
from comsat.combat.simulator import COMBATANT, NO_RESEARCH, simulate
from comsat.game.rules import SIEGED_TANK, TANK, UNITS
from comsat.storage import Array

DUEL_VALUE = 2400
DUEL_FRAMES = 720
_SPACING = 40
_SIEGE_MODE = RESEARCH_KEYS["Tank_Siege_Mode"]


def line_up(armies: tuple[Mapping[int, int], Mapping[int, int]], levels: Array = NO_RESEARCH) -> Array:
    """Two armies, as counts by type id, face to face at the longest range: `COMBATANT`s at full health.

    Each stands in a block twice as wide as deep, with the shortest ranges in front. Tanks are sieged if they can be.
    """
    ranges = profiles(levels)["range"].max(axis=2)
    sides = []
    for player, army in enumerate(armies):
        types = np.repeat(np.array(list(army), np.uint8), np.array(list(army.values()), np.intp))
        if levels[player][_SIEGE_MODE]:
            types[types == TANK] = SIEGED_TANK
        sides.append(types[np.lexsort((types, ranges[player, types]))])
    units = np.zeros(sum(map(len, sides)), COMBATANT)
    units["type"] = np.concatenate(sides)
    units["player"][len(sides[0]) :] = 1
    units["hp"], units["shields"] = BASE["hp"][units["type"]], BASE["shields"][units["type"]]
    # The longest range just reaches, so that tanks rooted on both sides still fight.
    gap = ranges[units["player"], units["type"]].max(initial=0) + _SPACING / 2
    for player, types in enumerate(sides):
        width = max(math.ceil(math.sqrt(2 * len(types))), 1)
        rank, file = np.divmod(np.arange(len(types)), width)
        units["x"][units["player"] == player] = 4096 + (2 * player - 1) * (gap / 2 + rank * _SPACING)
        units["y"][units["player"] == player] = 4096 + (file - (width - 1) / 2) * _SPACING
    return units


def _duel(first: Kind, second: Kind) -> list[float]:
    """The health that one unit of each kind takes from the other kind, per frame that it lives."""
    levels = np.stack([levels_of(filter(None, [kind.research])) for kind in (first, second)])
    one, other = ({kind.unit.id: round(DUEL_VALUE / kind.unit.value)} for kind in (first, second))
    units = line_up((one, other), levels)
    played = simulate(units, 0, DUEL_FRAMES, levels)
    taken = np.bincount(units["player"], units["hp"] + units["shields"] - played["hp"] - played["shields"])
    lived = np.bincount(units["player"], played["fell"])
    for player, kind in enumerate((first, second)):
        if BASE["cooldown"][kind.unit.id].max() > FIGHT_FRAMES:
            # A scourge or a storm is spent however soon it strikes, so a short life must not read as a high rate.
            lived[player] = FIGHT_FRAMES * (units["player"] == player).sum()
    can_hit = profiles(levels)["hits"]
    flies = [int("flyer" in UNITS[kind.unit.id].traits) for kind in (second, first)]
    return [
        round(float(taken[1 - player] / lived[player]), 4) if can_hit[player, kind.unit.id, flies[player]] else 0.0
        for player, kind in enumerate((first, second))
    ]


def fit_counters() -> Counters:
    """Play every kind against every other, `DUEL_VALUE` worth of each. It needs no games, and is deterministic."""
    rates: dict[str, dict[str, float]] = {kind.name: {} for kind in KINDS}
    for at, first in enumerate(KINDS):
        for second in KINDS[at:]:
            rates[first.name][second.name], rates[second.name][first.name] = _duel(first, second)
    return Counters(rates)
