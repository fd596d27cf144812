"""What to build against the expected enemy army. It reads a table that the simulator made, and needs no numba."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple, Protocol

import msgspec
import numpy as np

from comsat.combat.essentials import order_essentials
from comsat.combat.kinds import CEILINGS, HORIZON, KEY_RESEARCH, KINDS, RECIPES, buildings_in, production_frames
from comsat.combat.matchups import KIND_TYPES, KIND_VALUES, LARGEST, Matchups, enemy_kinds, tamed
from comsat.combat.orders import Order, plural
from comsat.game.rules import RACES, UNITS, Race, by_type, type_ids
from comsat.storage import Array

MAX_SUPPLY = 400
ARMY_SHARE_OF_INCOME = 0.75  # the rest goes to workers, buildings and research
LOYALTY = 0.2  # how much better another type must look before it goes ahead of the one advised last
# Money is better kept than spent on a type that gains less than this share of what the best one does.
WORTH_BUYING, BACKBONE_WORTH_BUYING = 0.6, 0.15
TRIAL_SHARE = 0.5  # of the budget, spent on one type to see what it gains

_SMALLEST_TRIAL = 200
_VALUE_PER_SUPPLY = 45  # about a dragoon's
# What spare minerals go to, whatever their ceilings.
_STAPLES = frozenset(type_ids("Zealot Vulture Marine Zergling"))
_BACKBONE = frozenset(type_ids("Zealot Dragoon Vulture Siege_Tank_Tank_Mode Zergling Hydralisk"))
_SUPPLY = by_type(lambda unit: unit.supply, float)
_OWN_KINDS = {race: [at for at, kind in enumerate(KINDS) if kind.unit.race == race] for race in RACES}
_OWN_TYPES = {race: KIND_TYPES[kinds] for race, kinds in _OWN_KINDS.items()}
_OWN_VALUES = {race: KIND_VALUES[kinds] for race, kinds in _OWN_KINDS.items()}
# Column 0 adds nothing to an army, and column k + 1 adds a unit of value to its kind k.
_TRIALS = {race: np.eye(len(values), len(values) + 1, 1) / values[:, None] for race, values in _OWN_VALUES.items()}


class Counters(msgspec.Struct, frozen=True, dict=True):
    """`rates[a][b]`: the health that one unit of kind `a` takes from kind `b` per frame. See `duels.fit_counters`."""

    rates: dict[str, dict[str, float]]

    @cached_property
    def matchups(self) -> dict[Race, Matchups]:
        matrix = tamed(np.array([[self.rates.get(a.name, {}).get(b.name, 0.0) for b in KINDS] for a in KINDS]))
        return {race: Matchups.of(matrix, kinds) for race, kinds in _OWN_KINDS.items()}


class ArmyAdvice(NamedTuple):
    units: dict[str, int]
    reason: str


class Deadlines(Protocol):
    @property
    def detection(self) -> int | None: ...
    @property
    def anti_air(self) -> int | None: ...


class _Choice(NamedTuple):
    """A type that can be made. `gain` is the enemy value that it destroys for each unit of its own."""

    id: int
    gain: float
    owned: float


def advise_army(
    counters: Counters,
    race: Race,
    own_counts: Array,
    enemy_army: Array,
    minerals_per_frame: float,
    gas_per_frame: float,
    frame: int,
    deadlines: Deadlines,
    *,
    finished: Array | None = None,
    research: Collection[str] = (),
    minerals: float = 0,
    gas: float = 0,
    previous: ArmyAdvice | None = None,
) -> ArmyAdvice:
    """How many more of each unit to start within `HORIZON` frames, under BWAPI's names, most costly first.

    Counts have length 256, by type id, with sieged tanks as tanks. `own_counts` includes what is unfinished, and
    `finished` does not; it defaults to `own_counts`. `enemy_army` is the expected counts. `research` names what is
    finished, as BWAPI does. `minerals` and `gas` are the bank. `deadlines` has `detection` and `anti_air`, each a
    frame or None. Give the last advice as `previous`, and the mix changes only for a real gain.

    The advice may name a defensive building for a deadline. A morph is counted from scratch: a lurker stands for
    its hydralisk too.
    """
    own_counts = tamed(own_counts)
    finished = own_counts if finished is None else finished
    budget = [
        _amount(minerals) + _amount(minerals_per_frame) * HORIZON * ARMY_SHARE_OF_INCOME,
        _amount(gas) + _amount(gas_per_frame) * HORIZON * ARMY_SHARE_OF_INCOME,
        _amount(MAX_SUPPLY - own_counts.dot(_SUPPLY)),
        *map(_amount, production_frames(race, finished)),
    ]
    order = Order(budget, buildings_in(finished), research)
    order_essentials(order, race, own_counts, frame, deadlines.detection, deadlines.anti_air)
    why = _order_army(order, counters, race, own_counts, enemy_kinds(enemy_army, frame), previous)
    ranked = sorted(order.units.items(), key=lambda item: -item[1] * UNITS[item[0]].value)
    return ArmyAdvice({UNITS[id_].name: count for id_, count in ranked}, "; ".join([why, *order.reasons]))


def _amount(number: float) -> float:
    return min(float(number), LARGEST) if number > 0 else 0.0


def _order_army(
    order: Order, counters: Counters, race: Race, own_counts: Array, enemy: Array, previous: ArmyAdvice | None
) -> str:
    """Spend what is left of the order's budget, and say why on that."""
    kinds = [KINDS[at] for at in _OWN_KINDS[race]]
    held = [(KEY_RESEARCH.get(kind.unit.id) in order.research) == bool(kind.research) for kind in kinds]
    offered = [at for at, kind in enumerate(kinds) if held[at] and order.allows(kind.unit.id)]
    enemy_value = float(enemy.dot(KIND_VALUES))
    if not offered:
        return "no building can make a fighting unit yet"
    if enemy_value < 1:
        return "no enemy army is expected yet"

    army = own_counts.take(_OWN_TYPES[race]) * held
    army_value, money = float(army.dot(_OWN_VALUES[race])), _spendable(order.budget)
    trial = max(TRIAL_SHARE * money, _SMALLEST_TRIAL)
    # The enemy is scaled to an even fight: against a far larger or smaller army every choice would look alike.
    even = enemy * ((army_value + trial) / enemy_value)
    as_is, *tried = counters.matchups[race].value_destroyed(army[:, None] + _TRIALS[race] * trial, even).tolist()
    choices = [_Choice(kinds[at].unit.id, (tried[at] - as_is) / trial, army.item(at)) for at in offered]
    bought = _spend(order, choices, army_value + money, previous)
    if not bought:
        return "supply is at its limit" if order.budget[2] < 4 else "nothing that would help can be afforded"
    foes = np.bincount(KIND_TYPES, enemy * KIND_VALUES)
    chief_foes = {id_: float(foes[id_]) for id_ in foes.argsort(kind="stable")[-2:].tolist()}
    return f"{_chief(bought)} trade best against an army of mostly {_chief(chief_foes)}"


def _spendable(budget: list[float]) -> float:
    minerals, gas, supply, *_ = budget
    return min(minerals + min(gas, minerals), supply * _VALUE_PER_SUPPLY)


def _spend(order: Order, choices: list[_Choice], final_value: float, previous: ArmyAdvice | None) -> dict[int, float]:
    """Buy the types in turn, most gain for what is scarce first, each up to its ceiling. The value bought of each."""
    advised = previous.units if previous else {}
    favourite = next(iter(advised), None)
    uncapped = max([1e-9, *(gain for id_, gain, _ in choices if id_ not in CEILINGS)])
    ranked = []
    for id_, gain, owned in choices:
        ceiling = CEILINGS.get(id_, 1)
        if id_ in _STAPLES:
            # Its ceiling doubles as it goes from twice to 2.5 times as good as what would get the money instead.
            ceiling *= 1 + min(max(2 * (gain / uncapped - 2), 0), 1)
        room = ceiling * final_value // UNITS[id_].value - owned
        if room < 1 and id_ not in _STAPLES:
            continue
        unit, recipe = UNITS[id_], RECIPES[id_]
        gain *= 1 + LOYALTY * ((unit.name in advised) + (unit.name == favourite))
        price = 0.0
        for resource, cost in recipe.uses:
            price += cost / (order.budget[resource] + 1)
        ranked.append((gain * unit.value * recipe.batch / price, id_, gain, room))
    # The yardstick must be able to take all the money, or a few specialists would shut out the rest.
    best = max([0.0, *(gain for _, id_, gain, _ in ranked if id_ in _STAPLES or id_ not in CEILINGS)])
    worthy = [
        (id_, room)
        for _, id_, gain, room in sorted(ranked, reverse=True)
        if gain > best * (BACKBONE_WORTH_BUYING if id_ in _BACKBONE else WORTH_BUYING)
    ]
    bought: dict[int, float] = {}
    for id_, wanted in worthy + [(id_, LARGEST) for id_, _ in worthy if id_ in _STAPLES]:
        if count := order.buy(id_, wanted):
            bought[id_] = bought.get(id_, 0) + count * UNITS[id_].value
    return bought


def _chief(worths: dict[int, float]) -> str:
    """The one or two types that hold most of the worth, in words."""
    first, *others = sorted(worths, key=worths.__getitem__, reverse=True)
    if others and worths[others[0]] >= worths[first] / 3:
        return f"{plural(first)} and {plural(others[0])}"
    return plural(first)
