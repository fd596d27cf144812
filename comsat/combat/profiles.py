"""How each type of unit fights, as plain numbers, given what its owner has researched."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from comsat.game.rules import RESEARCH, TYPE_IDS, UNITS, WEAPONS, UnitType, Weapon, type_id, type_ids
from comsat.storage import Array

RESEARCH_IDS = 64
LEVELS_SHAPE = (2, RESEARCH_IDS)  # one player's levels, by the `kind` and `id` of research rows
MAX_LEVEL = 3

# What a unit does in the simulator. Types with no role take no part in battles.
ABSENT, SOLDIER, WORKER, MEDIC, MINE, BYSTANDER, OBSTACLE = range(7)
SINGLE, ENEMY_SPLASH, RADIAL_SPLASH, BOUNCE, LINE = range(5)

# A weapon's fields come twice: against ground, then air. All are float32, so that research can be added flat.
_BODY = "role hp shields armor shield_armor size speed half_width half_height flies hovers building healable spell"
_ARMS = "cooldown min_range spread splash_full splash_half splash_quarter suicide"
_AIMED = "damage hits range"
PROFILE = np.dtype(
    [(name, "f4") for name in _BODY.split()]
    + [(name, "f4", 2) for name in f"{_AIMED} {_ARMS}".split()]
    + [("by_size", "f4", (2, 3))],
    align=True,
)

_SIZES = {"small": 0, "medium": 1, "large": 2}
_SHARE_BY_SIZE = {"normal": (1, 1, 1), "explosive": (0.5, 0.75, 1), "concussive": (1, 0.5, 0.25)}
_SPREADS = {"enemy_splash": ENEMY_SPLASH, "air_splash": ENEMY_SPLASH, "radial_splash": RADIAL_SPLASH}
_ODD_SPREADS = {"Glave_Wurm": BOUNCE, "Subterranean_Spines": LINE}
_SUICIDES = type_ids("Scourge Infested_Terran Vulture_Spider_Mine")
_HOVERING = type_ids("SCV Probe Drone Vulture Archon Dark_Archon Vulture_Spider_Mine")
_ROLES = dict.fromkeys(type_ids("Larva Egg Lurker_Egg Cocoon Nuclear_Missile Scarab Interceptor"), ABSENT) | {
    type_id("Medic"): MEDIC,
    type_id("Vulture_Spider_Mine"): MINE,
}
# A weapon that is used once counts as fired once in this many frames, or its damage per frame would dwarf all others.
_SUICIDE_FRAMES = 240

_INTERCEPTORS = replace(WEAPONS["Pulse_Cannon"], hits=8, cooldown=37, max_range=256)
_GARRISON = replace(WEAPONS["Gauss_Rifle"], hits=4, max_range=160)
# A storm has no hits until it is researched. Its cooldown stands for the energy, which rows do not tell.
_STORM = Weapon("Psionic_Storm", 112, 0, 1, 1200, "normal", 0, 288, "", 0, "radial_splash", 48, 48, 48)
_TEMPLAR = type_id("High_Templar")
_STAND_INS: dict[int, tuple[Weapon | None, Weapon | None]] = {
    type_id("Reaver"): (replace(WEAPONS["Scarab"], cooldown=60, max_range=256), None),
    type_id("Carrier"): (_INTERCEPTORS, _INTERCEPTORS),
    type_id("Bunker"): (_GARRISON, _GARRISON),
    _TEMPLAR: (_STORM, _STORM),
    # Its three flames fall in a row, and most targets are touched by two.
    type_id("Firebat"): (replace(WEAPONS["Flame_Thrower"], hits=2), None),
}

# Research that has one level: the types that gain, the field, and how much is added to it.
PERKS: tuple[tuple[str, str, str, float | tuple[float, float]], ...] = (
    ("U_238_Shells", "Marine Bunker", "range", 32),
    ("Grooved_Spines", "Hydralisk", "range", 32),
    ("Singularity_Charge", "Dragoon", "range", 64),
    ("Charon_Boosters", "Goliath", "range", (0, 96)),
    ("Psionic_Storm", "High_Templar", "hits", 1),
    ("Adrenal_Glands", "Zergling", "cooldown", (-3, 0)),
    ("Chitinous_Plating", "Ultralisk", "armor", 2),
    ("Stim_Packs", "Marine", "cooldown", -7.5),
    ("Stim_Packs", "Firebat", "cooldown", (-11, 0)),
    ("Stim_Packs", "Marine Firebat", "speed", 2),
    ("Leg_Enhancements", "Zealot", "speed", 2),
    ("Ion_Thrusters", "Vulture", "speed", 3.2),
    ("Metabolic_Boost", "Zergling", "speed", 2.74),
    ("Muscular_Augments", "Hydralisk", "speed", 1.83),
    ("Anabolic_Synthesis", "Ultralisk", "speed", 2.56),
    ("Gravitic_Thrusters", "Scout", "speed", 1.67),
)
RESEARCH_KEYS = {item.name: (item.kind, item.id) for item in RESEARCH.values()}


def weapons_of(unit: UnitType) -> tuple[Weapon | None, Weapon | None]:
    """Its weapons against ground and air, with stand-ins for those that fight through other units."""
    return _STAND_INS.get(unit.id, (unit.ground_weapon, unit.air_weapon))


def levels_of(names: Iterable[str]) -> Array:
    """One player's levels from BWAPI's names of techs and upgrades; a name is repeated for each further level."""
    levels = np.zeros(LEVELS_SHAPE, np.uint8)
    for name in names:
        levels[RESEARCH_KEYS[name]] += 1
    return levels


def _role(unit: UnitType) -> int:
    if "worker" in unit.traits:
        return WORKER
    unarmed = OBSTACLE if unit.building else BYSTANDER
    return _ROLES.get(unit.id, SOLDIER if any(weapons_of(unit)) else unarmed)


def _body(unit: UnitType) -> dict[str, float]:
    return {
        "role": _role(unit),
        "hp": unit.hp,
        "shields": unit.shields,
        "armor": unit.armor,
        "size": _SIZES.get(unit.size, 2),
        "speed": 0 if unit.building else unit.speed,
        "half_width": unit.width / 2,
        "half_height": unit.height / 2,
        "flies": "flyer" in unit.traits,
        "hovers": unit.id in _HOVERING,  # and so sets off no mine
        "spell": unit.id == _TEMPLAR,  # which does nothing to a building
        "building": unit.building,
        "healable": unit.armor_upgrade == "Terran_Infantry_Armor",
    }


def _arms(unit: UnitType, weapon: Weapon) -> dict[str, float | tuple[float, ...]]:
    return {
        "by_size": _SHARE_BY_SIZE[weapon.damage_type],
        "damage": weapon.damage,
        "hits": weapon.hits * weapon.factor,
        "range": weapon.max_range,
        "cooldown": _SUICIDE_FRAMES if unit.id in _SUICIDES else weapon.cooldown,
        "min_range": weapon.min_range,
        "spread": _ODD_SPREADS.get(weapon.name, _SPREADS.get(weapon.explosion, SINGLE)),
        "splash_full": weapon.splash_full,
        "splash_half": weapon.splash_half,
        "splash_quarter": weapon.splash_quarter,
        "suicide": unit.id in _SUICIDES,
    }


def _unresearched() -> Array:
    table = np.zeros(TYPE_IDS, PROFILE)
    table["cooldown"] = 1
    for unit in UNITS.values():
        for name, number in _body(unit).items():
            table[name][unit.id] = number
        for layer, weapon in enumerate(weapons_of(unit)):
            for name, numbers in _arms(unit, weapon).items() if weapon else ():
                table[name][unit.id, layer] = numbers
    return table


def _gains() -> Iterator[tuple[str, int, str, float | tuple[float, float]]]:
    """What each level of each research adds to which field of which type."""
    for research, names, field, amount in PERKS:
        yield from ((research, id_, field, amount) for id_ in type_ids(names))
    for unit in UNITS.values():
        ground, air = (weapon.bonus if weapon else 0 for weapon in weapons_of(unit))
        for research in {weapon.upgrade for weapon in weapons_of(unit) if weapon and weapon.upgrade}:
            yield research, unit.id, "damage", (ground, air)
        if unit.armor_upgrade:
            yield unit.armor_upgrade, unit.id, "armor", 1
        if unit.shields:
            yield "Protoss_Plasma_Shields", unit.id, "shield_armor", 1


def _flat_gains() -> tuple[Array, Array, Array, Array]:
    """For each gain: its cell in the flat table, its cell in the flat levels, its highest level and its amount."""
    cells = np.arange(BASE.view("f4").size, dtype="f4").view(PROFILE)
    highest = {item.name: item.level for item in sorted(RESEARCH.values(), key=lambda item: item.level)}
    gains = [
        (cell, np.ravel_multi_index(RESEARCH_KEYS[research], LEVELS_SHAPE), highest[research], part)
        for research, id_, field, amount in _gains()
        for cell, part in np.broadcast(cells[field][id_], amount)
    ]
    targets, sources, limits, amounts = np.array(gains, "f4").T
    return targets.astype(np.intp), sources.astype(np.intp), limits.copy(), amounts.copy()


BASE = _unresearched()
ROLE = BASE["role"].astype(np.uint8)
_TARGETS, _SOURCES, _LIMITS, _AMOUNTS = _flat_gains()


def profiles(levels: Array) -> Array:
    """The `PROFILE` of every type id for each player, shape (2, 256), from `levels` of shape (2, *LEVELS_SHAPE)."""
    table = np.tile(BASE.view("f4"), (2, 1))
    for row, researched in zip(table, levels, strict=True):
        np.add.at(row, _TARGETS, _AMOUNTS * np.minimum(researched.take(_SOURCES), _LIMITS))
    return table.view(PROFILE)
