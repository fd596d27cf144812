"""What a player has to build with, and from when: read off their own units."""

from typing import NamedTuple

import numpy as np

from comsat.combat.jobs import CREEP_COLONY, FACTORY, MACHINE_SHOP, PROVIDERS
from comsat.combat.kinds import ALSO_SERVES_AS, HATCHERIES, LARVA_FRAMES
from comsat.game.rows import BUSY, COMPLETED, LIFTED
from comsat.game.rules import IS_BUILDING, LARVA, UNITS, WORKERS, Race, by_type, frames_to_finish, is_morphed_building
from comsat.storage import Array

_FIRST_HEALTH = 0.1  # the share that a thing starts with; it gains the rest evenly
_HEALTH_SLACK_FRAMES = 24  # by which a finish that is read off health may be too early
_UNKNOWN_WORK_FRAMES = 750  # of a building that is busy with something that cannot be seen
_QUEUED_SUPPLY = 4
_SHOP_RIGHT, _SHOP_DOWN = 96, 16  # pixels from its factory
_SHOP_SLACK_PIXELS = 16
_LARVAE = 3  # that a hatchery holds
_INCOME_SHARE = 0.9  # that is counted on, since it comes in fits
_UNMEASURED_FRAMES = 720  # before which there is no income to go by
_LEAST_MINING, _MOST_MINING = 0.04, 0.06  # by one worker in a frame
# Of any other finished building, it matters only that it is there.
_ALSO_TELLING = CREEP_COLONY, MACHINE_SHOP, *ALSO_SERVES_AS
_TELLING = by_type(lambda unit: unit.building and ("produces" in unit.traits or unit.id in _ALSO_TELLING), bool)
_IN_RULES = by_type(lambda _: True, bool)
USED_UP = LARVA, CREEP_COLONY  # makers that make one thing only


class Economy(NamedTuple):
    """The features of these names."""

    frame: float
    minerals: float
    gas: float
    mineral_rate: float
    gas_rate: float
    supply_used: float
    supply_total: float


class Maker(NamedTuple):
    type: int  # a factory with a shop counts as the shop
    free: int  # the frame from which it is


class Unit(NamedTuple):
    """A row of units."""

    frame: int
    unit: int
    player: int
    type: int
    x: int
    y: int
    hp: int
    shields: int
    queue: int
    flags: int


class Assets:
    """`rows` has the latest row of each of the player's units."""

    def __init__(self, race: Race, economy: Economy, rows: Array) -> None:
        self.race, self.frame = race, int(economy.frame)
        self.minerals, self.gas, self.gas_rate = economy.minerals, economy.gas, _INCOME_SHARE * economy.gas_rate
        self.supply_used, self.supply_total = int(economy.supply_used), int(economy.supply_total)
        self.makers: list[Maker] = []
        self.coming_providers: list[int] = []  # when each unfinished pylon or depot is finished

        types, finished = rows["type"], rows["flags"] & COMPLETED != 0
        self.workers = int(np.count_nonzero(finished & (types == WORKERS[race])))
        self.mineral_rate = min(_INCOME_SHARE * economy.mineral_rate, _MOST_MINING * self.workers)
        if self.frame < _UNMEASURED_FRAMES:
            self.mineral_rate = _LEAST_MINING * self.workers

        # When the first of each type of building is finished.
        self.ready = dict.fromkeys(types.compress(finished & IS_BUILDING.take(types)).tolist(), self.frame)
        units = list(
            map(Unit._make, rows.compress(_TELLING.take(types) | (~finished & _IN_RULES.take(types))).tolist())
        )
        trainees = {(unit.x, unit.y): unit for unit in units if not UNITS[unit.type].building}
        shops = [unit for unit in units if unit.type == MACHINE_SHOP]
        for unit in (unit for unit in units if UNITS[unit.type].building):
            self._add_building(unit, trainees.get((unit.x, unit.y)), shops)
        self.makers.sort()  # so that the order of the units does not matter
        self._add_larvae(int(np.count_nonzero(types == LARVA)))
        self._by_kinds: dict[tuple[int, ...], list[tuple[int, Maker]]] = {}

    def makers_of(self, kinds: tuple[int, ...]) -> list[tuple[int, Maker]]:
        """Those of any of these types, each with its index."""
        if kinds not in self._by_kinds:
            self._by_kinds[kinds] = [(at, maker) for at, maker in enumerate(self.makers) if maker.type in kinds]
        return self._by_kinds[kinds]

    def _finish(self, unit: Unit) -> int:
        kind = UNITS[unit.type]
        if unit.flags & COMPLETED:
            return self.frame
        # What grows out of a building keeps its health, which then tells nothing.
        health = 0 if is_morphed_building(kind) else (unit.hp - 1) / kind.hp
        done = min(max((health - _FIRST_HEALTH) / (1 - _FIRST_HEALTH), 0), 1)
        return max(unit.frame + frames_to_finish(kind) - int(done * kind.frames), self.frame) + _HEALTH_SLACK_FRAMES

    def _add_building(self, unit: Unit, trainee: Unit | None, shops: list[Unit]) -> None:
        free = self._finish(unit)
        self.ready[unit.type] = min(self.ready.get(unit.type, free), free)
        if earlier := ALSO_SERVES_AS.get(unit.type):
            self.ready |= dict.fromkeys(earlier, self.frame)
            free = self.frame
        if free > self.frame and unit.type == PROVIDERS[self.race]:
            self.coming_providers.append(free)
        if unit.flags & LIFTED or unit.type == MACHINE_SHOP:
            return
        if trainee and unit.queue:
            # What waits in a queue is not told, and is taken to be more of the same.
            free = self._finish(trainee) + (unit.queue - 1) * UNITS[trainee.type].frames
            self.supply_used += (unit.queue - 1) * _QUEUED_SUPPLY
        elif (unit.flags & BUSY or unit.queue) and unit.type not in HATCHERIES:
            free += _UNKNOWN_WORK_FRAMES * max(unit.queue, 1)
        shop = next((shop for shop in shops if unit.type == FACTORY and _are_joined(unit, shop)), None)
        self.makers.append(Maker(MACHINE_SHOP, max(free, self._finish(shop))) if shop else Maker(unit.type, free))

    def _add_larvae(self, larvae: int) -> None:
        """A hatchery makes one thing now if it has a larva, and one more whenever it has spawned another."""
        spare = 0
        for at, maker in enumerate(self.makers):
            if maker.type in HATCHERIES:
                has_larva = larvae > 0 and maker.free == self.frame
                self.makers[at] = maker if has_larva else Maker(maker.type, maker.free + LARVA_FRAMES)
                larvae -= has_larva
                spare += (_LARVAE - 1) * has_larva
        self.makers += [Maker(LARVA, self.frame)] * min(larvae, spare)


def _are_joined(factory: Unit, shop: Unit) -> bool:
    return max(abs(shop.x - factory.x - _SHOP_RIGHT), abs(shop.y - factory.y - _SHOP_DOWN)) <= _SHOP_SLACK_PIXELS
