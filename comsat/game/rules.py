"""The units, weapons and research of the three races, under BWAPI's ids and names. The facts are in `tables/`."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Literal

import numpy as np

from comsat.storage import Array

Race = Literal["Protoss", "Terran", "Zerg"]
RACES: tuple[Race, ...] = ("Protoss", "Terran", "Zerg")
TYPE_IDS = 256

# A building is finished this many frames after its build time has run.
FINISHING_FRAMES: dict[Race, int] = {"Protoss": 72, "Terran": 2, "Zerg": 9}


@dataclass(frozen=True)
class Weapon:
    name: str
    damage: int
    bonus: int  # for each level of `upgrade`
    factor: int  # hits that one shot is dealt in
    cooldown: int
    damage_type: str
    min_range: int
    max_range: int
    upgrade: str
    hits: int = 1  # shots in one attack
    explosion: str = "normal"
    splash_full: int = 0  # the radii within which it deals all, half and a quarter of its damage
    splash_half: int = 0
    splash_quarter: int = 0


@dataclass(frozen=True)
class UnitType:
    id: int
    race: Race
    name: str
    minerals: int
    gas: int
    value: int  # its cost, with that of what it was made from
    frames: int
    supply: int  # doubled, as in BWAPI
    provides: int
    hp: int
    shields: int
    armor: int
    size: str
    speed: float
    sight: int
    made_by: int | None
    requires: tuple[int, ...]
    requires_tech: str
    ground_weapon: Weapon | None
    air_weapon: Weapon | None
    traits: frozenset[str]
    width: int = 0  # in pixels
    height: int = 0
    armor_upgrade: str = ""

    @property
    def building(self) -> bool:
        return "building" in self.traits

    @property
    def label(self) -> str:
        """The name in a sentence, such as "spawning pool"."""
        return self.name.split("_", 1)[1].removesuffix("_Tank_Mode").replace("_", " ").lower().replace("scv", "SCV")


@dataclass(frozen=True)
class Research:
    """A tech, or one level of an upgrade."""

    race: Race
    kind: int  # 0 for a tech and 1 for an upgrade, as in research rows
    id: int
    level: int
    name: str
    minerals: int
    gas: int
    frames: int
    researched_at: int
    requires: tuple[int, ...]


def _table(name: str) -> list[dict[str, Any]]:
    text = (files("comsat.game") / "tables" / name).read_text("utf-8")
    return [
        {column: int(cell) if cell.isdigit() else cell for column, cell in row.items()}
        for row in csv.DictReader(text.splitlines())
    ]


_UNIT_TABLE = _table("units.csv")
_IDS: dict[str, int] = {row["name"]: row["id"] for row in _UNIT_TABLE}


def type_id(short_name: str) -> int:
    """The id of a unit type, by BWAPI's name without the race: `type_id("Spawning_Pool")`."""
    return _IDS[short_name]


def type_ids(short_names: str) -> tuple[int, ...]:
    return tuple(_IDS[name] for name in short_names.split())


def _unit(row: dict[str, Any]) -> UnitType:
    parsed: dict[str, Any] = {
        "name": f"{row['race']}_{row['name']}",
        "speed": float(row["speed"]),
        "made_by": _IDS.get(row["made_by"]),
        "requires": type_ids(row["requires"]),
        "ground_weapon": WEAPONS.get(row["ground_weapon"]),
        "air_weapon": WEAPONS.get(row["air_weapon"]),
        "traits": frozenset(row["traits"].split()),
    }
    return UnitType(**row | parsed)


def _research(row: dict[str, Any]) -> Research:
    parsed: dict[str, Any] = {
        "researched_at": _IDS[row["researched_at"]],
        "requires": type_ids(row["requires"]),
        "kind": int(row["kind"] == "upgrade"),
    }
    return Research(**row | parsed)


WEAPONS = {row["name"]: Weapon(**row) for row in _table("weapons.csv")}
UNITS: dict[int, UnitType] = {row["id"]: _unit(row) for row in _UNIT_TABLE}
RESEARCH = {(item.kind, item.id, item.level): item for item in map(_research, _table("research.csv"))}


def by_type(fact: Callable[[UnitType], Any], dtype: Any) -> Array:
    """One fact of every type, as an array indexed by id. Types outside the rules, such as heroes, get 0."""
    column = np.zeros(TYPE_IDS, dtype)
    column[list(UNITS)] = [fact(unit) for unit in UNITS.values()]
    return column


TANK, SIEGED_TANK = type_ids("Siege_Tank_Tank_Mode Siege_Tank_Siege_Mode")
LARVA, EGG, LURKER_EGG, COCOON = type_ids("Larva Egg Lurker_Egg Cocoon")
AMMUNITION = type_ids("Vulture_Spider_Mine Nuclear_Missile Scarab Interceptor")
WORKERS: dict[Race, int] = {unit.race: unit.id for unit in UNITS.values() if "worker" in unit.traits}
DEPOTS: dict[Race, int] = dict(zip(RACES, type_ids("Nexus Command_Center Hatchery"), strict=True))
# How many of each type a player begins with.
FIRST_UNITS = dict.fromkeys([*DEPOTS.values(), type_id("Overlord")], 1) | dict.fromkeys(WORKERS.values(), 4)

VALUE = by_type(lambda unit: unit.value, np.int64)
IS_BUILDING = by_type(lambda unit: unit.building, bool)
# Sieging changes a tank's type, but not what it is.
CANONICAL = np.arange(TYPE_IDS, dtype=np.uint8)
CANONICAL[SIEGED_TANK] = TANK


def prerequisites(unit: UnitType) -> tuple[int, ...]:
    """The types that must be finished before `unit` can be started, less what every player begins with."""
    needed = [*unit.requires, *([] if unit.made_by is None else [unit.made_by])]
    for item in RESEARCH.values():
        if item.name == unit.requires_tech:
            needed += [item.researched_at, *item.requires]
    return tuple(sorted(set(needed) - {LARVA, WORKERS[unit.race], DEPOTS[unit.race]}))


def is_morphed_building(unit: UnitType) -> bool:
    """Whether it grows out of a finished building, whose hit points it keeps meanwhile."""
    return unit.building and unit.race == "Zerg" and unit.made_by is not None and UNITS[unit.made_by].building


def frames_to_finish(unit: UnitType) -> int:
    return unit.frames + (FINISHING_FRAMES[unit.race] if unit.building else 0)
