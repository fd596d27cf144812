"""What to build against the expected enemy army: what winners built, corrected by the simulator and for air.

It reads a table that the simulator made, and needs no numba.
"""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple, Protocol

import msgspec
import numpy as np

from comsat.combat.essentials import order_essentials, what_anti_air_takes
from comsat.combat.kinds import (
    HORIZON,
    IN_AIR,
    KEY_RESEARCH,
    KINDS,
    PURCHASES,
    RECIPES,
    SHOOTS_AIR,
    buildings_in,
    production_frames,
)
from comsat.combat.matchups import KIND_TYPES, KIND_VALUES, LARGEST, Matchups, enemy_kinds, tamed
from comsat.combat.orders import Order, plural
from comsat.game.pressure import PRESSURE_VALUE
from comsat.game.rules import RACES, UNITS, VALUE, Race, by_type, type_id
from comsat.storage import Array

MAX_SUPPLY = 400
ARMY_SHARE_OF_INCOME = 0.6  # the rest goes to workers, buildings and research
LOYALTY = 0.4  # the weight of the last report's mix in this one's
TRIAL_SHARE = 0.5  # of the budget, spent on one type to see what it gains
SIMULATOR_SAY = 0.3  # a type's share is multiplied by its gain over the mix's, to this power
LEAST_SHARE = 0.06  # of the mix, under which a type is left out
CLEAR_SHARE = 0.3  # of the mix, that its first type must have for anything to be said
# From this share of flyers in the expected army, most of what is advised must hit air. Flyers are soon hidden again,
# so the estimate is often far under the truth.
AIR_ALARM, ANTI_AIR_SHARE = 0.24, 0.55

_SMALLEST_TRIAL = 200
_VALUE_PER_SUPPLY = 45  # about a dragoon's
_FIREBAT, _IS_PROTOSS = type_id("Firebat"), by_type(lambda unit: unit.race == "Protoss", float)
_FLYING_VALUE = PRESSURE_VALUE * IN_AIR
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
    mix: dict[int, float]  # the share of value that was meant for each type


class Deadlines(Protocol):
    @property
    def detection(self) -> int | None: ...
    @property
    def anti_air(self) -> int | None: ...


def advise_army(
    counters: Counters,
    race: Race,
    usual: Array,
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

    `usual` is the share of value that winners would give to each of the race's `PURCHASES`.
    Counts have length 256, by type id, with sieged tanks as tanks. `own_counts` includes what is unfinished, and
    `finished` does not; it defaults to `own_counts`. `enemy_army` is the expected counts. `research` names what is
    finished, as BWAPI does. `minerals` and `gas` are the bank. `deadlines` has `detection` and `anti_air`, each a
    frame or None. Give the last advice as `previous`, and the mix changes smoothly.

    The advice may name a defensive building for a deadline. A morph is counted from scratch: a lurker stands for
    its hydralisk too. A building that is started allows its units, and a producer works for half of the time.
    """
    own_counts = tamed(own_counts)
    finished = own_counts if finished is None else tamed(finished)
    budget = [
        _amount(minerals) + _amount(minerals_per_frame) * HORIZON * ARMY_SHARE_OF_INCOME,
        _amount(gas) + _amount(gas_per_frame) * HORIZON * ARMY_SHARE_OF_INCOME,
        _amount(MAX_SUPPLY - own_counts.dot(_SUPPLY)),
        *map(_amount, production_frames(race, (finished + own_counts) / 2)),
    ]
    order = Order(budget, buildings_in(own_counts), research)
    order_essentials(order, race, own_counts, frame, deadlines.detection, deadlines.anti_air)
    order.essential, enemy_army = {*order.units}, tamed(enemy_army)
    mix = {id_: share for id_, share in zip(PURCHASES[race], usual.tolist(), strict=True) if order.allows(id_)}
    if enemy_army.dot(_IS_PROTOSS):
        # The simulator has no kiting, so it likes them, and a bot that has some would be told to make more.
        mix.pop(_FIREBAT, None)
    if not mix:
        why = "no building can make a fighting unit yet"
    elif (enemy := enemy_kinds(enemy_army, frame)).dot(KIND_VALUES) < 1:
        why = "no enemy army is expected yet"
    else:
        mix = _corrected(_normalised(mix), _gains(order, counters, race, own_counts, enemy))
        if previous and previous.mix:
            mix = {id_: share + LOYALTY * (previous.mix.get(id_, share) - share) for id_, share in mix.items()}
        why = _order_army(order, race, mix, enemy_army)
    ranked = sorted(order.units.items(), key=lambda item: -item[1] * UNITS[item[0]].value)
    return ArmyAdvice({UNITS[id_].name: count for id_, count in ranked}, "; ".join([why, *order.reasons]), mix)


def _amount(number: float) -> float:
    return min(float(number), LARGEST) if number > 0 else 0.0


def _normalised(mix: dict[int, float]) -> dict[int, float]:
    total = sum(mix.values()) + 1e-30
    return {id_: share / total for id_, share in mix.items()}


def _gains(order: Order, counters: Counters, race: Race, own_counts: Array, enemy: Array) -> dict[int, float]:
    """For each type that the simulator knows, the enemy value that it destroys for each unit of its own."""
    kinds = [KINDS[at] for at in _OWN_KINDS[race]]
    held = [(KEY_RESEARCH.get(kind.unit.id) in order.research) == bool(kind.research) for kind in kinds]
    army = own_counts.take(_OWN_TYPES[race]) * held
    trial = max(TRIAL_SHARE * _spendable(order.budget), _SMALLEST_TRIAL)
    # The enemy is scaled to an even fight: against a far larger or smaller army every choice would look alike.
    even = enemy * ((army.dot(_OWN_VALUES[race]) + trial) / enemy.dot(KIND_VALUES))
    as_is, *tried = counters.matchups[race].value_destroyed(army[:, None] + _TRIALS[race] * trial, even).tolist()
    return {
        kind.unit.id: max(after - as_is, 0) / trial for kind, after, own in zip(kinds, tried, held, strict=True) if own
    }


def _corrected(mix: dict[int, float], gains: dict[int, float]) -> dict[int, float]:
    mean = sum(share * gains[id_] for id_, share in mix.items() if id_ in gains)
    mean /= sum(share for id_, share in mix.items() if id_ in gains) + 1e-30
    if mean <= 0:
        return mix
    return _normalised(
        {id_: share * min(max(gains.get(id_, mean) / mean, 0.02), 3) ** SIMULATOR_SAY for id_, share in mix.items()}
    )


def _order_army(order: Order, race: Race, mix: dict[int, float], enemy_army: Array) -> str:
    """Spend what is left of the order's budget, and say why on that."""
    foes = enemy_army * PRESSURE_VALUE
    flying = enemy_army.dot(_FLYING_VALUE) >= AIR_ALARM * foes.sum()
    against = _chief({id_: foes.item(id_) for id_ in foes.argpartition(-2)[-2:].tolist()})
    if flying:
        mix = _with_anti_air(mix)
    if max(mix.values()) < CLEAR_SHARE:
        return f"no unit is clearly best against {against}"
    bought = _spend(order, {id_: share for id_, share in mix.items() if share >= LEAST_SHARE})
    if flying and _trim_to_anti_air(order):
        order.reasons.append(f"their flyers call for more anti-air, which takes: {what_anti_air_takes(order, race)}")
    if values := {id_: order.units[id_] * VALUE.item(id_) for id_ in bought if id_ in order.units}:
        return f"winners build {_chief(values)} against an army of mostly {against}" + ", with flyers" * bool(flying)
    if order.budget[2] < 4:
        return "supply is at its limit"
    return "nothing that can be made hits air" if bought else "nothing that would help can be afforded"


def _with_anti_air(mix: dict[int, float]) -> dict[int, float]:
    has = sum(share for id_, share in mix.items() if SHOOTS_AIR[id_])
    if not 0 < has < ANTI_AIR_SHARE:
        return mix
    factors = (1 - ANTI_AIR_SHARE) / (1 - has), ANTI_AIR_SHARE / has
    return {id_: share * factors[SHOOTS_AIR.item(id_)] for id_, share in mix.items()}


def _trim_to_anti_air(order: Order) -> bool:
    """Drop the last purchases that cannot hit air, until they are the lesser half. Whether any had to go."""
    excess = sum(count * VALUE.item(id_) * (-1 if SHOOTS_AIR[id_] else 1) for id_, count in order.units.items())
    too_many = excess > 0
    for id_ in reversed([id_ for id_ in order.units if not SHOOTS_AIR[id_] and id_ not in order.essential]):
        if excess > 0:
            batch = RECIPES[id_].batch
            dropped = min(-(-excess // (VALUE.item(id_) * batch)) * batch, order.units[id_])
            excess -= dropped * VALUE.item(id_)
            order.units[id_] -= dropped
    order.units = {id_: count for id_, count in order.units.items() if count}
    return too_many


def _spendable(budget: list[float]) -> float:
    minerals, gas, supply, *_ = budget
    return min(minerals + min(gas, minerals), supply * _VALUE_PER_SUPPLY)


def _spend(order: Order, mix: dict[int, float]) -> list[int]:
    """Buy as much of the mix as the budget allows, in its proportions. The types bought."""
    mix, used = _normalised(mix), [0.0] * len(order.budget)
    for id_, share in mix.items():
        for resource, cost in RECIPES[id_].uses:
            used[resource] += share * cost / (VALUE.item(id_) * RECIPES[id_].batch)
    # How much value of the mix each resource allows. Money and supply bind all types, and a producer only its own.
    allows = [left / use if use else LARGEST for left, use in zip(order.budget, used, strict=True)]
    ranked, bought = sorted(mix, key=mix.__getitem__, reverse=True), []
    for id_ in ranked:
        value = min(*allows[:3], *[allows[resource] for resource, _ in RECIPES[id_].uses])
        if order.buy(id_, max(round(value * mix[id_] / VALUE.item(id_)), id_ == ranked[0])):
            bought.append(id_)
    return bought


def _chief(worths: dict[int, float]) -> str:
    """The one or two types that hold most of the worth, in words."""
    first, *others = sorted(worths, key=worths.__getitem__, reverse=True)
    if others and worths[others[0]] >= worths[first] / 3:
        return f"{plural(first)} and {plural(others[0])}"
    return plural(first)
