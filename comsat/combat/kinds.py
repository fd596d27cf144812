"""The kinds of fighting unit that army advice tells apart, and what it takes to make them."""

from typing import NamedTuple

from comsat.game.rules import LARVA, RACES, UNITS, Race, UnitType, by_type, type_id, type_ids
from comsat.game.tech import army_types
from comsat.storage import Array

HORIZON = 2880
LARVA_FRAMES = 342
_ARMY_SHARE_OF_LARVAE = 0.75  # the rest become drones and overlords
_MINERALS_PER_SUPPLY = 100 / 16

# What fights by spells, or by what it carries, has no weapon in the rules.
_HITS_BOTH = type_ids("Carrier High_Templar Science_Vessel Defiler Queen Dark_Archon Bunker")
_HELPS_ON_THE_GROUND = type_ids("Reaver Medic")
HITS_AIR = by_type(lambda unit: bool(unit.air_weapon) or unit.id in _HITS_BOTH, bool)
HITS_GROUND = by_type(lambda unit: bool(unit.ground_weapon) or unit.id in _HITS_BOTH + _HELPS_ON_THE_GROUND, bool)
SHOOTS_AIR = by_type(lambda unit: bool(unit.air_weapon) or unit.id == type_id("Carrier"), bool)  # with no spell
IN_AIR = by_type(lambda unit: "flyer" in unit.traits, bool)

# The research that changes what a type is good for, so that it counts as another kind.
_KEY_RESEARCH = {
    "Zealot": "Leg_Enhancements",
    "Dragoon": "Singularity_Charge",
    "High_Templar": "Psionic_Storm",
    "Marine": "Stim_Packs",
    "Firebat": "Stim_Packs",
    "Vulture": "Ion_Thrusters",
    "Goliath": "Charon_Boosters",
    "Siege_Tank_Tank_Mode": "Tank_Siege_Mode",
    "Zergling": "Metabolic_Boost",
    "Hydralisk": "Grooved_Spines",
    "Ultralisk": "Chitinous_Plating",
}
_FIGHTERS = type_ids(
    "Zealot Dragoon High_Templar Dark_Templar Archon Reaver Corsair Scout Carrier Arbiter "
    "Marine Firebat Ghost Vulture Goliath Siege_Tank_Tank_Mode Wraith Valkyrie Battlecruiser "
    "Zergling Hydralisk Lurker Ultralisk Mutalisk Scourge Guardian Devourer"
)
# All that advice may name, but for buildings.
PURCHASES = {race: [unit.id for unit in army_types(race) if unit.id != type_id("Infested_Terran")] for race in RACES}


class Kind(NamedTuple):
    unit: UnitType
    research: str = ""

    @property
    def name(self) -> str:
        return f"{self.unit.name}+{self.research}" if self.research else self.unit.name


KEY_RESEARCH = {type_id(name): research for name, research in _KEY_RESEARCH.items()}
KINDS = (
    *(Kind(UNITS[id_]) for id_ in _FIGHTERS),
    *(Kind(UNITS[id_], research) for id_, research in KEY_RESEARCH.items()),
)

# A budget lists what a purchase uses up: minerals, gas, supply, and then the time of each of these, in frames.
PRODUCERS: dict[Race, tuple[int, ...]] = {
    "Protoss": type_ids("Gateway Robotics_Facility Stargate"),
    "Terran": type_ids("Barracks Factory Machine_Shop Starport Control_Tower"),
    "Zerg": (LARVA,),
}
HATCHERIES = type_ids("Hatchery Lair Hive")
# A building that has grown still serves as what it was.
ALSO_SERVES_AS = {
    type_id("Lair"): type_ids("Hatchery"),
    type_id("Hive"): type_ids("Hatchery Lair"),
    type_id("Greater_Spire"): type_ids("Spire"),
}
_ARCHONS = type_ids("Archon Dark_Archon")


class Recipe(NamedTuple):
    """One order, from scratch: a lurker's includes its hydralisk, and an archon's its two templar."""

    needs: frozenset[int]  # finished buildings
    tech: str
    uses: tuple[tuple[int, float], ...]  # each resource, by its index in a budget, and how much of it
    batch: int  # the units that it gives


def recipe_of(unit: UnitType) -> Recipe:
    stages = [unit]
    while (source := stages[-1].made_by) is not None and UNITS[source].supply and not unit.building:
        stages += [UNITS[source]] * (2 if unit.id in _ARCHONS else 1)
    if unit.made_by == type_id("Creep_Colony"):
        stages.append(UNITS[unit.made_by])
    maker = stages[-1].made_by
    needs = {need for stage in stages for need in stage.requires}
    if maker is not None and UNITS[maker].building:
        needs.add(maker)
    if maker == LARVA:
        needs.add(HATCHERIES[0])
    batch = 2 if "two_per_egg" in unit.traits else 1
    supply = unit.supply * batch
    frames = sum(stage.frames for stage in stages if stage.made_by == maker)
    times = [
        LARVA_FRAMES * (maker == LARVA) if producer == LARVA else frames * (producer in needs and not unit.building)
        for producer in PRODUCERS[unit.race]
    ]
    minerals = sum(stage.minerals for stage in stages) + supply * _MINERALS_PER_SUPPLY
    cost = minerals, sum(stage.gas for stage in stages), supply, *times
    return Recipe(frozenset(needs), unit.requires_tech, tuple(use for use in enumerate(cost) if use[1]), batch)


RECIPES = {unit.id: recipe_of(unit) for unit in UNITS.values()}


def buildings_in(finished: Array) -> set[int]:
    """The types that count as present, from counts by type id."""
    present = set((finished > 0).nonzero()[0].tolist())
    for grown, earlier in ALSO_SERVES_AS.items():
        if grown in present:
            present.update(earlier)
    return present


def production_frames(race: Race, finished: Array) -> list[float]:
    """How much time each of the race's `PRODUCERS` has within the horizon."""
    if race != "Zerg":
        return [HORIZON * float(finished.item(producer)) for producer in PRODUCERS[race]]
    hatcheries = float(sum(map(finished.item, HATCHERIES)))
    return [HORIZON * hatcheries * _ARMY_SHARE_OF_LARVAE]
