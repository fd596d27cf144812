"""What is forecast for each race, and which of it sets each deadline. A model carries the targets that it learned."""

from functools import cache, cached_property
from typing import Annotated, Literal, get_args

import numpy as np
from msgspec import Meta, Struct

from comsat.arrays import require
from comsat.features.states import States
from comsat.game.rules import Race, UnitType
from comsat.game.tech import army_types, tech_tree
from comsat.storage import Array

Need = Literal["detection", "anti_air"]
NEEDS: tuple[Need, ...] = get_args(Need)


class Danger(Struct, frozen=True):
    """It is there once all of its parts are finished. A mine or a transport is no `attacker`."""

    need: Need
    parts: Annotated[tuple[str, ...], Meta(min_length=1, max_length=2)]
    attacker: bool = True


def _flying(race: Race, names: str) -> list[Danger]:
    return [Danger("anti_air", (f"{race}_{name}",)) for name in names.split()]


DANGERS: dict[Race, list[Danger]] = {
    "Protoss": [
        Danger("detection", ("Protoss_Dark_Templar",)),
        Danger("detection", ("Protoss_Arbiter",)),
        Danger("anti_air", ("Protoss_Shuttle",), attacker=False),
        *_flying("Protoss", "Corsair Scout Carrier Arbiter"),
    ],
    "Terran": [
        Danger("detection", ("Terran_Vulture", "Spider_Mines"), attacker=False),
        Danger("detection", ("Terran_Wraith", "Cloaking_Field")),
        Danger("detection", ("Terran_Ghost", "Personnel_Cloaking")),
        Danger("anti_air", ("Terran_Dropship",), attacker=False),
        *_flying("Terran", "Wraith Valkyrie Battlecruiser"),
    ],
    "Zerg": [
        Danger("detection", ("Zerg_Lurker",)),
        *_flying("Zerg", "Mutalisk Scourge"),  # guardians and devourers come from mutalisks
        Danger("anti_air", ("Ventral_Sacs",), attacker=False),
    ],
}


class Targets(Struct, dict=True):
    """`names` has the army's units, and then research."""

    race: Race
    names: list[str]
    dangers: list[Danger]

    def __post_init__(self) -> None:
        require(set(self.names) <= set(tech_tree(self.race).index), "a threat is unknown; upgrade Comsat")
        require(self.names[: len(self.units)] == self.units, "the units must come first among the threats")
        require({part for danger in self.dangers for part in danger.parts} <= set(self.names), "a danger is no threat")

    @cached_property
    def units(self) -> list[str]:
        tree = tech_tree(self.race)
        return [name for name in self.names if isinstance(tree.nodes[tree.index[name]].item, UnitType)]

    @cached_property
    def nodes(self) -> Array:
        return np.array([tech_tree(self.race).index[name] for name in self.names], np.int64)

    @cached_property
    def frames(self) -> Array:
        return np.array([tech_tree(self.race).nodes[node].frames for node in self.nodes], float)

    @cached_property
    def soonest(self) -> Array:
        return np.array([tech_tree(self.race).nodes[node].soonest_start for node in self.nodes]) + self.frames

    def started_by(self, states: States) -> Array:
        """(states, targets), with 0 for one that is unseen."""
        # Unlike an index, `take` leaves each row contiguous, so a batch needs no kernels of its own.
        return states.block("started_by").take(self.nodes, 1)

    @cached_property
    def danger_table(self) -> Array:
        """For each danger in the deadlines' curves, and in the needs' after them: the curve, and its two parts."""
        rows = [
            (NEEDS.index(danger.need) + first, self.names.index(danger.parts[0]), self.names.index(danger.parts[-1]))
            for danger in self.dangers
            for first in (0, len(NEEDS))[: 1 + danger.attacker]
        ]
        return np.array(rows, np.int64).reshape(-1, 3)


@cache
def targets_of(race: Race) -> Targets:
    """Today's, for a new model."""
    tree = tech_tree(race)
    research = [tree.nodes[node].name for node in tree.of_research.values()]
    return Targets(race, [*(unit.name for unit in army_types(race)), *research], DANGERS[race])
