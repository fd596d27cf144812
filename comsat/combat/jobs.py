"""What it takes to start each defender, and all that a defender may need first."""

from msgspec import Struct

from comsat.combat.kinds import HATCHERIES, LARVA_FRAMES, RECIPES
from comsat.game.rules import LARVA, RACES, UNITS, WORKERS, Race, UnitType, frames_to_finish, type_id, type_ids
from comsat.game.tech import tech_tree

CREEP_COLONY, FACTORY, MACHINE_SHOP = type_ids("Creep_Colony Factory Machine_Shop")
FOREVER = 1 << 22
_HATCHING_FRAMES, _LEAVING_FRAMES = 33, 1  # after a unit's build time has run

# With the most that are worth owning. Of two that cost the same for their strength, the first is taken.
_DEFENDERS: dict[Race, dict[str, int]] = {
    "Protoss": {"Photon_Cannon": 4, "Zealot": 200, "Dragoon": 200, "Observer": 1},
    "Terran": {
        "Bunker": 2,
        "Missile_Turret": 4,
        "Siege_Tank_Tank_Mode": 200,
        "Goliath": 200,
        "Marine": 200,
        "Vulture": 200,
    },
    "Zerg": {"Sunken_Colony": 5, "Spore_Colony": 3, "Zergling": 400, "Hydralisk": 200, "Mutalisk": 200},
}
PROVIDERS = dict(zip(RACES, type_ids("Pylon Supply_Depot Overlord"), strict=True))


class Job(Struct, frozen=True, omit_defaults=True):
    """One order."""

    type: int
    minerals: int
    frames: int  # until it is finished
    gas: int = 0
    supply: int = 0
    batch: int = 1  # the units that it gives
    needs: tuple[int, ...] = ()  # finished buildings
    makers: tuple[int, ...] = ()  # the types that can make it; none for what a worker builds
    busy: int = 0  # the frames for which it takes up its maker, or keeps its worker from mining
    source: int | None = None  # what to build for it to grow from, where there is no maker
    most: int = 0  # to own, if it is a defender


def _job(unit: UnitType, most: int = 0) -> Job:
    assert unit.made_by is not None
    recipe, tree = RECIPES[unit.id], tech_tree(unit.race)
    # The tree adds the pylon that powers a building.
    pylons = {tree.nodes[node].item.id for node in tree.nodes[tree.of_type[unit.id]].needs} & {PROVIDERS["Protoss"]}
    makers: tuple[int, ...] = (unit.made_by,)
    frames = frames_to_finish(unit) + _LEAVING_FRAMES * (not unit.building)
    busy = frames
    if unit.made_by == LARVA:
        makers, frames, busy = (LARVA, *HATCHERIES), unit.frames + _HATCHING_FRAMES, LARVA_FRAMES
    elif unit.made_by == FACTORY:
        makers = (MACHINE_SHOP,) if MACHINE_SHOP in recipe.needs else (FACTORY, MACHINE_SHOP)
    elif unit.made_by == WORKERS[unit.race]:
        makers, busy = (), {"Protoss": 0, "Terran": frames, "Zerg": FOREVER}[unit.race]
    return Job(
        type=unit.id,
        minerals=unit.minerals,
        frames=frames,
        gas=unit.gas,
        supply=unit.supply * recipe.batch,
        batch=recipe.batch,
        needs=tuple(sorted(recipe.needs | pylons)),
        makers=makers,
        busy=busy,
        source=CREEP_COLONY if unit.made_by == CREEP_COLONY else None,
        most=most,
    )


def _jobs(race: Race) -> dict[int, Job]:
    """Each comes before all that it needs. A depot, an add-on or a lair has no job, and must be there already."""
    tree, defenders = tech_tree(race), {type_id(name): most for name, most in _DEFENDERS[race].items()}
    nodes = {node for id_ in defenders for node in tree.ancestors(tree.of_type[id_])}
    needed = (tree.nodes[node].item.id for node in sorted(nodes, reverse=True))
    built = [id_ for id_ in needed if UNITS[id_].made_by == WORKERS[race]]
    return {id_: _job(UNITS[id_], defenders.get(id_, 0)) for id_ in (*defenders, *built, PROVIDERS[race])}


JOBS = {race: _jobs(race) for race in RACES}
