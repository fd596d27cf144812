"""Whether the bot will hold the next attack, and if not, the cheapest defenders that would.

Strength is cost, times the share of the attackers that a unit can hit. On bots' battles that predicts the winner as
well as the simulator does.
"""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import NamedTuple

import numpy as np

from comsat.agent.reports import Attack, Defend
from comsat.combat.kinds import HITS_AIR, HITS_GROUND, HORIZON, IN_AIR, LARVA_FRAMES, RECIPES
from comsat.combat.orders import plural
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES, clock
from comsat.game.pressure import PRESSURE_VALUE
from comsat.game.rules import LARVA, RACES, UNITS, WORKERS, Race, by_type, type_id, type_ids
from comsat.storage import Array

LOOK_AHEAD_FRAMES = HORIZON
FIGHT_FRAMES = 480  # what is finished this soon after they arrive still takes part
STATIC_WORTH = 2.0  # times its cost
WORKER_WORTH, FIGHTING_WORKERS = 10.0, 16
ARMY_SHARE = 0.5  # of its income, that a bot is taken to spend on its army unprompted
LEAST_CLOAKED = 0.5  # expected units, from which it takes a detector to hold
FILLER_VALUE = 50.0  # of their first unit, so that an army that is not made yet has a kind
MAX_SUPPLY = 400
# A rush can kill with less than counts as an attack. By fact: the frame by which a quarter of them had come in the
# training games, and the median value that did.
RUSHES = {
    "early_pool": (3600, 175),
    "nine_pool": (4260, 250),
    "proxy": (4140, 340),
    "nine_nine_gateways": (4320, 500),
    "two_barracks": (5040, 400),
}
LIKELY, RUSH_FRAMES = 0.5, 1920  # the chance from which a rush is expected, and for how long after its frame

HOLDS = "{} by {}: about {} against our {}, which holds if we keep producing"
FALLS = "{} by {}: about {} against our {}"
BLIND = "; we have no detector"
ENOUGH = "; {} would hold"
NOT_ENOUGH = "; even {} may not hold, so pull workers or give ground"
NOTHING = "; nothing can be made in time, so pull workers or give ground"

_STATIC = type_ids("Photon_Cannon Bunker Missile_Turret Sunken_Colony Spore_Colony")
_WORTH = PRESSURE_VALUE + by_type(lambda unit: STATIC_WORTH * unit.value * (unit.id in _STATIC), float)
GROUND_STRENGTH, AIR_STRENGTH = _WORTH * HITS_GROUND, _WORTH * HITS_AIR
ATTACKER_VALUE = PRESSURE_VALUE
FLYING_VALUE = PRESSURE_VALUE * IN_AIR
CLOAKED = by_type(lambda unit: unit.id in type_ids("Dark_Templar Lurker"), float)
DETECTS = by_type(lambda unit: "detector" in unit.traits or unit.id == type_id("Comsat_Station"), float)
FIRST_FIGHTERS = dict(zip(RACES, type_ids("Zealot Marine Zergling"), strict=True))
LABELS = {id_: unit.label for id_, unit in UNITS.items()}
PLURALS = {id_: plural(id_) for id_ in UNITS}
_SUMS = np.stack([ATTACKER_VALUE, FLYING_VALUE, CLOAKED, GROUND_STRENGTH, AIR_STRENGTH, DETECTS])


class Defender(NamedTuple):
    """One order of something to defend with."""

    type: int
    minerals: float
    gas: float
    supply: float
    batch: int
    frames: int
    producers: tuple[int, ...]  # none for a building
    producer_frames: int
    needs: tuple[int, ...]
    most: int  # to own


class Prerequisite(NamedTuple):
    minerals: int
    frames: int


def _defender(name: str, most: int = 200, also_needs: str = "") -> Defender:
    unit = UNITS[type_id(name)]
    recipe, hatcheries = RECIPES[unit.id], type_ids("Hatchery Lair Hive")
    minerals, gas, supply = (dict(recipe.uses).get(resource, 0) for resource in range(3))
    grown = unit.made_by == type_id("Creep_Colony")
    assert unit.made_by is not None
    producers = hatcheries if unit.made_by == LARVA else () if unit.building else (unit.made_by,)
    needs = recipe.needs - {*hatcheries, WORKERS[unit.race], type_id("Creep_Colony")} | {*type_ids(also_needs)}
    return Defender(
        unit.id,
        minerals + grown * UNITS[WORKERS["Zerg"]].minerals,
        gas,
        supply,
        recipe.batch,
        unit.frames + grown * UNITS[unit.made_by].frames,
        producers,
        LARVA_FRAMES if unit.made_by == LARVA else unit.frames,
        tuple(sorted(needs)),
        most,
    )


DEFENDERS: dict[Race, list[Defender]] = {
    "Protoss": [_defender("Photon_Cannon", 4), *map(_defender, ("Zealot", "Dragoon")), _defender("Observer", 1)],
    "Terran": [
        _defender("Bunker", 1, also_needs="Marine"),
        _defender("Missile_Turret", 4),
        *map(_defender, ("Siege_Tank_Tank_Mode", "Goliath", "Marine", "Vulture")),
    ],
    "Zerg": [
        _defender("Sunken_Colony", 5),
        _defender("Spore_Colony", 3),
        *map(_defender, ("Zergling", "Hydralisk", "Mutalisk")),
    ],
}
# What is worth starting for a defender's sake. None of them needs another.
PREREQUISITES = {
    id_: Prerequisite(UNITS[id_].minerals, UNITS[id_].frames)
    for id_ in type_ids("Gateway Forge Barracks Engineering_Bay Spawning_Pool Evolution_Chamber")
}


class Means(NamedTuple):
    """The features of these names."""

    frame: float
    minerals: float
    gas: float
    mineral_rate: float
    gas_rate: float
    supply_used: float
    workers: float

    @classmethod
    def of(cls, states: States, index: int = 0) -> "Means":
        return cls(*[states.vectors.item(index, states.layout.at[name]) for name in cls._fields])


def first_danger(frame: int, attack: Attack, facts: Mapping[str, float]) -> tuple[int, int] | None:
    """The frame and value of the attack or rush to be ready for, if one is likely soon."""
    dangers = [
        (max(due, frame + REPORT_FRAMES), value)
        for name, (due, value) in RUSHES.items()
        if facts.get(name, 0) > LIKELY and frame < due + RUSH_FRAMES
    ]
    if attack.likely_frame is not None:
        dangers.append((attack.likely_frame, attack.value))
    first = min(dangers, key=lambda danger: (danger[0], -danger[1]), default=None)
    return first if first and first[0] <= frame + LOOK_AHEAD_FRAMES else None


def advise_defence(
    race: Race,
    own: Array,
    finished: Array,
    means: Means,
    danger: tuple[int, int],
    enemy: Array,
    enemy_races: Sequence[Race],
) -> Defend:
    """The arrays are counts by type id. `own` and `enemy` include what is unfinished."""
    due, first_wave = danger
    army, flying, cloaked = (_SUMS[:3] @ enemy).tolist()
    # The rest of their army is behind the first wave, and tells better than it does what the attack will cost.
    value = max(first_wave, army, 1.0)
    attackers, air_share = enemy * (ATTACKER_VALUE > 0), flying / (army + FILLER_VALUE)
    for each in enemy_races:
        attackers[FIRST_FIGHTERS[each]] += FILLER_VALUE / len(enemy_races) / ATTACKER_VALUE[FIRST_FIGHTERS[each]]
    attackers *= value / (army + FILLER_VALUE)

    ground, air, detectors = (_SUMS[3:] @ own).tolist()
    ground += WORKER_WORTH * min(means.workers, FIGHTING_WORKERS)
    standing, blind = ground + air_share * (air - ground), cloaked >= LEAST_CLOAKED and not detectors
    purchase = _Purchase(race, own, means, due - means.frame + FIGHT_FRAMES, air_share)
    strength = standing + purchase.usual(finished)
    holds = strength >= value and not blind

    units = {id_: count for id_ in (attackers >= 0.5).nonzero()[0].tolist() if (count := int(attackers[id_] + 0.5))}
    chief = PLURALS[int((attackers * ATTACKER_VALUE).argmax())]
    reason = (HOLDS if holds else FALLS).format(chief, clock(due), 10 * round(value / 10), 10 * round(strength / 10))
    if not holds:
        enough = purchase.cover(value - standing if strength < value else 0, blind)
        listed = ", ".join(f"{n} {(LABELS if n == 1 else PLURALS)[id_]}" for id_, n in purchase.units.items())
        reason += BLIND * blind + ((ENOUGH if enough else NOT_ENOUGH).format(listed) if listed else NOTHING)
    return Defend(
        frame=due,
        value=round(value),
        units={UNITS[id_].name: count for id_, count in units.items()},
        strength=round(strength),
        holds=holds,
        build={UNITS[id_].name: count for id_, count in purchase.units.items()},
        reason=reason,
    )


class _Purchase:
    """What can be bought and made within `frames`."""

    def __init__(self, race: Race, own: Array, means: Means, frames: float, air_share: float) -> None:
        self.units: dict[int, int] = {}
        self._own, self._frames = own, frames
        self._income = (means.mineral_rate + means.gas_rate) * frames
        self._minerals = means.minerals + means.mineral_rate * frames
        self._gas, self._supply = means.gas + means.gas_rate * frames, MAX_SUPPLY - means.supply_used
        self._busy: dict[tuple[int, ...], float] = {}  # frames that are spoken for, by kind of producer
        self._offers: list[tuple[Defender, float, list[int]]] = []  # with an order's strength, and what it lacks
        for each in DEFENDERS[race]:
            lacking = [need for need in each.needs if not own.item(need)]
            if all(need in PREREQUISITES for need in lacking):
                ground, air = GROUND_STRENGTH.item(each.type), AIR_STRENGTH.item(each.type)
                self._offers.append((each, each.batch * (ground + air_share * (air - ground)), lacking))

    def usual(self, finished: Array) -> float:
        """The strength that the bot adds unprompted: a share of its income, if its finished buildings can spend it."""
        most: dict[tuple[int, ...], float] = {}
        for each, strength, _ in self._offers:
            if each.producers and all(map(finished.item, each.needs)):
                made = strength * sum(map(finished.item, each.producers)) * self._frames / each.producer_frames
                most[each.producers] = max(most.get(each.producers, 0), made)
        return min(ARMY_SHARE * self._income, sum(most.values()))

    def cover(self, shortfall: float, blind: bool) -> bool:
        """Buy a detector if `blind`, and then strength. Whether that is enough, and in time."""

        def rank(offer: tuple[Defender, float, list[int]]) -> tuple[float, float]:
            each, strength, lacking = offer
            price = (each.minerals + each.gas) / max(strength, 1)
            extra = sum(PREREQUISITES[need].minerals for need in lacking) / max(shortfall, 1)
            return max(each.frames + _delay(lacking) - self._frames, 0), price + extra

        ranked, in_time = sorted(self._offers, key=rank), True
        for each, strength, lacking in ranked if blind else ():
            if DETECTS[each.type] and self._buy(each, lacking, 1):
                shortfall, blind, in_time = shortfall - strength, False, not rank((each, strength, lacking))[0]
                break
        for each, strength, lacking in ranked:
            late = each.frames + _delay(lacking) > self._frames
            # What comes late is better than nothing, but not worth adding to what does not.
            if shortfall <= 0 or (late and self.units):
                break
            if strength >= ARMY_SHARE * (each.minerals + each.gas):
                orders = self._buy(each, lacking, ceil(shortfall / strength))
                shortfall, in_time = shortfall - orders * strength, in_time and not (late and orders)
        return shortfall <= 0 and in_time and not blind

    def _producers(self, each: Defender) -> float:
        return sum(map(self._own.item, each.producers))

    def _buy(self, each: Defender, lacking: list[int], wanted: int) -> int:
        new = [need for need in lacking if need not in self.units]
        minerals = self._minerals - sum(PREREQUISITES[need].minerals for need in new)
        limits = [wanted, minerals / each.minerals]
        limits.append((each.most - self._own.item(each.type) - self.units.get(each.type, 0)) / each.batch)
        limits += [left / cost for left, cost in ((self._gas, each.gas), (self._supply, each.supply)) if cost]
        if each.producers:
            rounds = max((self._frames - _delay(lacking)) // each.producer_frames, 1)
            limits.append(
                rounds * max(self._producers(each), 1) - self._busy.get(each.producers, 0) / each.producer_frames
            )
        if (orders := int(min(limits))) < 1:
            return 0
        self._minerals = minerals - orders * each.minerals
        self._gas -= orders * each.gas
        self._supply -= orders * each.supply
        self._busy[each.producers] = self._busy.get(each.producers, 0) + orders * each.producer_frames
        self.units |= dict.fromkeys(new, 1)
        self.units[each.type] = self.units.get(each.type, 0) + orders * each.batch
        return orders


def _delay(lacking: list[int]) -> int:
    return max([0, *(PREREQUISITES[need].frames for need in lacking)])
