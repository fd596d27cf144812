"""What the winners of real games built next, in a position like this one."""

from functools import cache

import numpy as np
from msgspec import Struct

from comsat.arrays import require, softmax
from comsat.combat.kinds import HITS_AIR, IN_AIR, PURCHASES
from comsat.features.states import States
from comsat.game.pressure import PRESSURE_VALUE
from comsat.game.rules import RACES, UNITS, VALUE, Race
from comsat.game.tech import tech_tree
from comsat.models.inputs import Inputs
from comsat.models.network import Network
from comsat.storage import Array

PURCHASE_INPUTS = 4
_ENEMY_TYPES = np.concatenate([PURCHASES[race] for race in RACES])
_ENEMY_VALUES = PRESSURE_VALUE[_ENEMY_TYPES]
_FLYING_VALUES = (PRESSURE_VALUE * IN_AIR)[_ENEMY_TYPES]
_SMALL_ARMY = 200.0  # added to a total, so that the shares of a few units count for little
_ENEMY_INPUTS = len(_ENEMY_TYPES) + len(RACES) + 2


class PurchaseModel(Struct):
    """Its items are the race's `PURCHASES`."""

    race: Race
    inputs: Inputs
    network: Network

    def __post_init__(self) -> None:
        self.network.require_shape(len(PURCHASES[self.race]), PURCHASE_INPUTS, 1)
        require(len(self.network.state_mean) == len(self.inputs) + _ENEMY_INPUTS, "a network has the wrong inputs")

    def shares(self, states: States, enemy: Array) -> Array:
        """(states, `PURCHASES`): the share of value that each gets, if all can be made. `enemy` is by type id."""
        outputs = self.network.predict(*purchase_inputs(self.inputs, states, enemy))
        return softmax(outputs[..., 0].astype(float))


def purchase_inputs(inputs: Inputs, states: States, enemy: Array) -> tuple[Array, Array]:
    """Of each state, and of each of its items."""
    race, theirs = states.layout.own, enemy[:, _ENEMY_TYPES]
    total = (theirs @ _ENEMY_VALUES + _SMALL_ARMY)[:, None]
    air = (theirs @ _FLYING_VALUES)[:, None] / total
    races = np.zeros((len(total), len(RACES)))
    races[:, RACES.index(states.layout.enemy)] = 1
    parts = inputs.of(states), np.sqrt(theirs * _ENEMY_VALUES / total), races, air, np.log(total / _SMALL_ARMY) / 3
    columns, values, hits_air = _items(race)
    owned = states.block("count")[:, columns]
    worth = owned * values
    items = np.empty((*owned.shape, PURCHASE_INPUTS), np.float32)
    items[..., 0] = np.sqrt(worth / (worth.sum(1, keepdims=True) + _SMALL_ARMY)) * 3
    items[..., 1], items[..., 2], items[..., 3] = np.log1p(owned), owned > 0, air * hits_air * 3
    return np.concatenate(parts, 1, dtype=np.float32), items


@cache
def _items(race: Race) -> tuple[Array, Array, Array]:
    ids = PURCHASES[race]
    return np.array([tech_tree(race).types.index(UNITS[id_].id) for id_ in ids]), VALUE[ids], HITS_AIR[ids]
