"""What it took to hold an attack in the training games.

Strength is cost, counted apart against the ground and the air. On bots' battles that predicts the winner as well as
the simulator does.
"""

from functools import cached_property
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from comsat.arrays import require
from comsat.combat.kinds import HITS_AIR, HITS_GROUND, IN_AIR
from comsat.game.pressure import PRESSURE_VALUE
from comsat.game.rules import IS_BUILDING, RACES, UNITS, Race, by_type, type_id, type_ids
from comsat.storage import Array

BUNKER, MARINE = type_ids("Bunker Marine")
BUNKER_CREW = 2  # the marines without which a bunker counts for nothing
OUTNUMBERED = 0.8  # the share of their value, short of which no attack is taken to be held
_STATIC = type_ids("Photon_Cannon Bunker Missile_Turret Sunken_Colony Spore_Colony")
_COST = PRESSURE_VALUE + by_type(lambda unit: unit.value * (unit.id in _STATIC), float)
GROUND_STRENGTH, AIR_STRENGTH = _COST * HITS_GROUND, _COST * HITS_AIR
DETECTS = by_type(lambda unit: "detector" in unit.traits or unit.id == type_id("Comsat_Station"), float)
# Of the attackers. A flyer counts only if it can kill workers.
FLYING_VALUE = PRESSURE_VALUE * IN_AIR * HITS_GROUND
CLOAKED = by_type(lambda unit: unit.id in type_ids("Dark_Templar Lurker"), float)
FLYING_RAIDERS = type_ids("Scout Carrier Wraith Battlecruiser Mutalisk")
CLOAKED_RAIDERS = type_ids("Dark_Templar Lurker Wraith")
RAIDERS = sorted({*FLYING_RAIDERS, *CLOAKED_RAIDERS})

_Size = Annotated[float, Meta(gt=0, le=100)]


class Fronts(NamedTuple):
    """The rows of `FightModel.worth`."""

    ground: Array
    air: Array
    detection: Array


class FightModel(Struct, dict=True):
    static_worth: _Size  # of a cannon, manned bunker, turret or colony, as a multiple of its cost
    margin: _Size  # three in four attacks were held with this much strength for each unit of their value
    rush_sizes: dict[Race, _Size]  # by the rusher's race, in multiples of the pressure that makes an attack
    first_waves: dict[str, _Size]  # how many of each of the `RAIDERS` there were a minute after the first

    def __post_init__(self) -> None:
        require(set(self.rush_sizes) == set(RACES), "the size of a rush is missing")
        require(set(self.first_waves) == {UNITS[id_].name for id_ in RAIDERS}, "the size of a first wave is missing")

    @cached_property
    def worth(self) -> Array:
        """(fronts, type ids)"""
        factors = np.where(IS_BUILDING, self.static_worth, 1)
        return np.stack(Fronts(GROUND_STRENGTH * factors, AIR_STRENGTH * factors, DETECTS))

    def strengths(self, own: Array) -> Array:
        """(..., fronts), from counts (..., type ids)."""
        empty = np.maximum(own[..., BUNKER] - own[..., MARINE] // BUNKER_CREW, 0)
        return own @ self.worth.T - empty[..., None] * self.worth[:, BUNKER]
