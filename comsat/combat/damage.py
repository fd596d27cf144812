"""What one attack does: shields, armour, damage types, and splash."""

import math
from typing import Any

import numba

from comsat.combat.geometry import gap_to_point, squared_gap
from comsat.combat.profiles import BOUNCE, LINE, SINGLE
from comsat.storage import Array

LEAST_DAMAGE = 0.5
_BOUNCE_RANGE = 96


@numba.njit
def hit(arms: Any, victim: Any, share: float) -> None:
    """Deal `share` of one attack. Shields take it whole, whatever the size; armour comes off before size counts."""
    layer = victim.flies
    by_size = arms.by_size[layer, victim.size]
    for _ in range(int(arms.hits[layer])):
        damage = arms.damage[layer] * share
        if victim.shields > 0:
            damage = max(damage - victim.shield_armor, LEAST_DAMAGE)
            absorbed = min(damage, victim.shields)
            victim.shields -= absorbed
            damage -= absorbed
        if damage > 0:
            victim.hp -= max((damage - victim.armor) * by_size, LEAST_DAMAGE)


@numba.njit
def splash(arms: Any, target: Any, units: Array, crowd: Array) -> None:
    """Hurt those of `crowd` who are around the target, on its layer."""
    layer = target.flies
    for index in crowd:
        other = units[index]
        if abs(other.x - target.x) > arms.splash_quarter[layer] + other.half_width:
            continue
        if other.flies == layer and index != target.index and not (other.building and arms.spell):
            gap = gap_to_point(other, float(target.x), float(target.y))
            if gap <= arms.splash_quarter[layer]:
                inner = 1.0 if gap <= arms.splash_full[layer] else 0.5
                hit(arms, other, inner if gap <= arms.splash_half[layer] else 0.25)


@numba.njit(error_model="numpy")
def attack(arms: Any, attacker: Any, target: Any, units: Array, enemies: Array) -> None:
    """All that an attack does to the enemy."""
    spread = arms.spread[target.flies]
    hit(arms, target, 1.0)
    if spread == BOUNCE:
        share = 1.0
        for index in enemies:
            other = units[index]
            if index != target.index and other.hp > 0 and squared_gap(target, other) <= _BOUNCE_RANGE**2:
                share /= 3
                hit(arms, other, share)
                if share < 1 / 4:
                    break
    elif spread == LINE:
        east, south = target.x - attacker.x, target.y - attacker.y
        norm = max(math.sqrt(east * east + south * south), 1e-6)
        for index in enemies:
            other = units[index]
            along = ((other.x - attacker.x) * east + (other.y - attacker.y) * south) / norm
            if index != target.index and not other.flies and 0 <= along <= arms.range[0]:
                gap = gap_to_point(other, attacker.x + east * along / norm, attacker.y + south * along / norm)
                if gap <= arms.splash_full[0]:
                    hit(arms, other, 1.0)
    elif spread != SINGLE:
        splash(arms, target, units, enemies)
