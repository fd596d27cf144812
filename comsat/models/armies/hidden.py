"""How many of each unit the enemy has now."""

from collections.abc import Sequence
from functools import cache
from math import log1p
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from comsat.arrays import Stored, require, require_array, sigmoid
from comsat.features.layout import Layout
from comsat.features.states import States
from comsat.game.pressure import PRESSURE_VALUE
from comsat.game.rules import RACES, Race, type_ids
from comsat.game.tech import army_types, mobile_types, tech_tree
from comsat.kernels import kernel
from comsat.models.armies.archetypes import Phase, typical_counts
from comsat.models.base_rates import look_up
from comsat.models.network import Network
from comsat.models.threats.readiness import READINESS_INPUTS, readiness
from comsat.storage import Array

ARMY_INPUTS = READINESS_INPUTS + 6
_ARCHETYPE_INPUTS = 2  # which models before version 3 have too, before their last
# These may have turned into something else since they left sight.
_MORPHERS = type_ids("Drone Hydralisk Mutalisk High_Templar Dark_Templar")
_USUALLY_ALIVE = 2.0  # log-odds


class UnitIndex:
    """Where `mobile_types` are in the feature blocks and in the tech tree."""

    def __init__(self, race: Race) -> None:
        tree, self.units = tech_tree(race), mobile_types(race)
        self.ids = np.array([unit.id for unit in self.units])
        self.names = [unit.name for unit in self.units]
        self.columns = np.array([tree.types.index(unit.id) for unit in self.units])
        self.nodes = np.array([tree.of_type[unit.id] for unit in self.units])
        self.army = np.array([self.units.index(unit) for unit in army_types(race)])
        self.in_army = np.array(
            [army_types(race).index(unit) if unit in army_types(race) else -1 for unit in self.units]
        )
        self.morphs = np.isin(self.ids, _MORPHERS)
        self.army_value = PRESSURE_VALUE[self.ids]
        self.supply = np.array([unit.supply for unit in self.units])
        self.value = np.array([unit.value for unit in self.units], float)
        # An egg does not count, so a Zerg unit is there only once it has hatched.
        self.soonest = np.array(
            [tree.nodes[node].soonest_start + (race == "Zerg") * tree.nodes[node].frames for node in self.nodes]
        )
        self.soonest[self.in_army < 0] = 0


unit_index_of = cache(UnitIndex)


class KnownCounts(NamedTuple):
    """Counts, of shape (states, types), that a network's two outputs turn into the expected count."""

    floor: Array  # known to be alive
    doubtful: Array  # remembered, but not seen lately
    usual_hidden: Array  # never seen, in training games at this time; 0 where there can be none yet

    def parts(self, outputs: Array) -> tuple[Array, Array]:
        """The expected count of those never seen, and the chance that a doubtful one lives."""
        return self.usual_hidden * np.exp(np.minimum(outputs[..., 0], 6)), sigmoid(outputs[..., 1] + _USUALLY_ALIVE)

    def expected(self, outputs: Array) -> Array:
        hidden, alive = self.parts(outputs)
        return self.floor + hidden + alive * self.doubtful


class ArmyModel(Struct):
    race: Race
    base: Stored  # timetable of `KnownCounts.usual_hidden`
    network: Network

    def __post_init__(self) -> None:
        count = len(mobile_types(self.race))
        require_array(self.base, np.float32, len(RACES), None, count)
        require(self.base.size and self.base.min() >= 0, "base rates are missing")
        self.network.require_shape(count, ARMY_INPUTS + _ARCHETYPE_INPUTS * self._reads_archetypes, 2)

    def estimate(self, states: States, inputs: Array, phases: Sequence[Phase]) -> tuple[Array, Array]:
        """The expected counts and their floor, each (states, `mobile_types`). Only older models read `phases`."""
        sighted, item_inputs = army_inputs(states, self.race, self.base)
        if self._reads_archetypes:
            item_inputs = _with_archetypes(item_inputs, states, self.race, phases)
        return sighted.expected(self.network.predict(inputs, item_inputs)), sighted.floor

    @property
    def _reads_archetypes(self) -> bool:
        return len(self.network.input_out) > ARMY_INPUTS


def army_inputs(states: States, race: Race, base: Array) -> tuple[KnownCounts, Array]:
    unit_index = unit_index_of(race)
    item_inputs = readiness(states, race, unit_index.nodes, ARMY_INPUTS - READINESS_INPUTS)
    known, columns = np.empty((3, *item_inputs.shape[:2]), np.float32), _count_columns(states.layout, race)
    _add_counts(states.vectors, columns, look_up(base, states), unit_index.soonest, item_inputs, known)
    return KnownCounts(*known), item_inputs


def _with_archetypes(item_inputs: Array, states: States, race: Race, phases: Sequence[Phase]) -> Array:
    """Adds the count that the archetypes suggest, and how far that is beyond what was seen."""
    unit_index = unit_index_of(race)
    suggested = np.zeros(item_inputs.shape[:2], np.float32)
    suggested[:, unit_index.army] = typical_counts(phases, states, race)
    beyond = np.maximum(suggested - states.block("seen")[:, unit_index.columns], 0)
    return np.ascontiguousarray(np.insert(item_inputs, [-1, -1], np.log1p(np.dstack([suggested, beyond])) / 2, axis=2))


@kernel
def _add_counts(vectors: Array, columns: Array, usual: Array, soonest: Array, inputs: Array, known: Array) -> None:
    for state in range(len(vectors)):
        for unit in range(len(columns)):
            seen = vectors[state, columns[unit, 0]]
            floor = vectors[state, columns[unit, 1]]
            in_sight = vectors[state, columns[unit, 2]]
            killed = vectors[state, columns[unit, 3]]
            now = vectors[state, columns[unit, 4]]
            hidden = usual[state, unit] * (now >= soonest[unit])
            known[0, state, unit], known[1, state, unit], known[2, state, unit] = floor, seen - floor, hidden
            counts = seen, floor, in_sight, killed, hidden, np.float32(seen + killed > 0)
            for at in range(len(counts)):
                inputs[state, unit, READINESS_INPUTS + at] = log1p(counts[at]) / 2


@cache
def _count_columns(layout: Layout, race: Race) -> Array:
    """For each type: those seen, known to be alive, in sight, and killed; and the frame."""
    index = unit_index_of(race)
    seen, fresh, in_sight, killed = (
        index.columns + layout.blocks[name].start for name in ("seen", "fresh", "in_sight", "killed")
    )
    return np.stack(
        [seen, np.where(index.morphs, in_sight, fresh), in_sight, killed, np.full_like(seen, layout.at["frame"])], 1
    )
