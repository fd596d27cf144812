"""Each race's tech tree: what must come before what, and how soon anything can be had."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from comsat.game.rows import COMPLETED, FINISHED, HALLUCINATION, Rows, of_player
from comsat.game.rules import (
    AMMUNITION,
    CANONICAL,
    COCOON,
    DEPOTS,
    EGG,
    LARVA,
    LURKER_EGG,
    RESEARCH,
    SIEGED_TANK,
    UNITS,
    Race,
    Research,
    UnitType,
    frames_to_finish,
    prerequisites,
    type_id,
    type_ids,
)
from comsat.storage import Array

# Research that changes a fight, or that makes a unit a new kind of danger.
_TELLING_RESEARCH = (
    "Singularity_Charge Leg_Enhancements Psionic_Storm "
    "Spider_Mines Tank_Siege_Mode Cloaking_Field Personnel_Cloaking Ion_Thrusters U_238_Shells Stim_Packs "
    "Lurker_Aspect Ventral_Sacs Metabolic_Boost Grooved_Spines Muscular_Augments"
)
_UNCOUNTED = {*AMMUNITION, LARVA, EGG, LURKER_EGG, COCOON, SIEGED_TANK}
_BUILT_ONCE = type_ids(
    "Spawning_Pool Hydralisk_Den Lair Spire Queens_Nest Academy Science_Facility "
    "Cybernetics_Core Citadel_of_Adun Templar_Archives Robotics_Support_Bay Observatory Fleet_Beacon Arbiter_Tribunal"
)
_STARTING_MINERALS = 50
_FASTEST_EARLY_MINING = 0.3  # minerals a frame; four workers bring about 0.19
_UNMADE = {type_id("Broodling"): "Queen", type_id("Infested_Command_Center"): "Queen"}


@dataclass(frozen=True)
class Node:
    """A unit, building or piece of research."""

    name: str  # BWAPI's
    label: str
    item: UnitType | Research
    frames: int  # from its start to its finish
    needs: tuple[int, ...]  # the nodes that must be finished first, all earlier in the tree
    soonest_start: int


class TechTree:
    """One race's nodes, each after all that it needs."""

    def __init__(self, race: Race) -> None:
        self.nodes: list[Node] = []
        self.index: dict[str, int] = {}
        self.types = tuple(unit.id for unit in UNITS.values() if unit.race == race and unit.id not in _UNCOUNTED)
        self.of_type = {id_: self._add(UNITS[id_]) for id_ in self.types}
        self.of_research = {
            (item.kind, item.id): self._add(item)
            for item in RESEARCH.values()
            if item.race == race and item.name in _TELLING_RESEARCH.split()
        }

    def ancestors(self, node: int) -> list[int]:
        """All that a node needs, directly or not, in the tree's order."""
        needs = self.nodes[node].needs
        return sorted({*needs, *(ancestor for need in needs for ancestor in self.ancestors(need))})

    def _add(self, item: UnitType | Research) -> int:
        if item.name in self.index:
            return self.index[item.name]
        needs = tuple(map(self._add, _needs(item)))
        ready = [self.nodes[need].soonest_start + self.nodes[need].frames for need in needs]
        soonest = max([round((item.minerals - _STARTING_MINERALS) / _FASTEST_EARLY_MINING), 0, *ready])
        if isinstance(item, UnitType):
            node = Node(item.name, item.label, item, frames_to_finish(item), needs, soonest)
        else:
            node = Node(item.name, item.name.replace("_", " ").lower(), item, item.frames, needs, soonest)
        self.index[item.name] = len(self.nodes)
        self.nodes.append(node)
        return self.index[item.name]


def _needs(item: UnitType | Research) -> list[UnitType | Research]:
    if isinstance(item, Research):
        return [UNITS[id_] for id_ in (item.researched_at, *item.requires)]
    if item.id in _UNMADE:
        return [UNITS[type_id(_UNMADE[item.id])]]
    needs: list[UnitType | Research] = [UNITS[id_] for id_ in prerequisites(item)]
    if (
        item.race == "Protoss"
        and item.building
        and item.id not in (DEPOTS["Protoss"], *map(type_id, ("Pylon", "Assimilator")))
    ):
        needs.append(UNITS[type_id("Pylon")])
    return needs + [research for research in RESEARCH.values() if research.name == item.requires_tech]


@cache
def tech_tree(race: Race) -> TechTree:
    return TechTree(race)


@cache
def mobile_types(race: Race) -> tuple[UnitType, ...]:
    """All that is trained and stays: the army, workers and overlords."""
    units = (UNITS[id_] for id_ in tech_tree(race).types)
    return tuple(unit for unit in units if not unit.building and (unit.supply or unit.provides))


@cache
def army_types(race: Race) -> tuple[UnitType, ...]:
    return tuple(unit for unit in mobile_types(race) if unit.supply and "worker" not in unit.traits)


def arrivals_of(rows: Rows, player: int, race: Race) -> Array:
    """The frame at which the player first finished each node of the tree, or infinity."""
    tree = tech_tree(race)
    arrivals = np.full(len(tree.nodes), np.inf)
    units = of_player(rows.units, player)
    finished = units.compress(units["flags"] & (COMPLETED | HALLUCINATION) == COMPLETED)
    for type_, first in zip(*np.unique(CANONICAL[finished["type"]], return_index=True), strict=True):
        if type_ in tree.of_type:
            arrivals[tree.of_type[type_]] = finished["frame"][first]
    for frame, _, kind, id_, _, state in reversed(of_player(rows.research, player).tolist()):
        if state == FINISHED and (kind, id_) in tree.of_research:
            arrivals[tree.of_research[kind, id_]] = frame
    return arrivals


def is_built_once(item: UnitType | Research) -> bool:
    """Whether a second would be of no use in an opening, so that the one that was seen is the first."""
    return isinstance(item, Research) or item.id in _BUILT_ONCE
