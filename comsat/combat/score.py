"""How well a battle was fought, beside how a script would have fought it (Erickson 2014)."""

from typing import NamedTuple

import numpy as np

from comsat.combat.battles import Battle, BattleFinder
from comsat.combat.profiles import MINE
from comsat.combat.simulator import COMBATANT, simulate
from comsat.storage import Array


class BattleScore(NamedTuple):
    """The change in player 0's LTD2 lead: V as it was played, and V_b in the simulator."""

    real: float
    baseline: float


def replay_battle(battle: Battle) -> Array:
    """The same units, entering at the same times and places, scripted for as long as the real battle lasted."""
    return simulate(battle.units, battle.start, battle.end, battle.levels)


def score_battle(battle: Battle) -> BattleScore:
    """LTD2 is the sum of sqrt(hp + shields) * damage per frame.

    At the end each survivor is weighted by the share of the battle that it was in. Mines are ammunition, and count 0.
    """
    units, played = battle.units, replay_battle(battle)
    threat = played["threat"] * (played["role"] != MINE) * (1 - 2.0 * units["player"])
    weighted = threat * (battle.end - units["frame"]) / max(battle.end - battle.start, 1)
    before = threat @ _root_health(units["hp"], units["shields"])
    real = weighted @ _root_health(units["end_hp"], units["end_shields"])
    baseline = weighted @ _root_health(played["hp"], played["shields"])
    return BattleScore(float(real - before), float(baseline - before))


def _root_health(hp: Array, shields: Array) -> Array:
    return np.sqrt(np.add(hp, shields, dtype=np.float64))


def warm_up() -> None:
    """Compile the finder and the simulator, or load them from numba's cache, so that no report waits for it."""
    BattleFinder().finish()
    simulate(np.zeros(0, COMBATANT), 0, 0)
