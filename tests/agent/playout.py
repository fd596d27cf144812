"""Plays out a list of `defend.orders` from a moment of a recorded game, frame by frame of its starts.

It shares no code with the planner, only the table of unit types. It works forwards, dates what is unfinished by when
its first row came and not by its health, and keeps each hatchery's larvae apart.
"""

from collections import Counter
from dataclasses import dataclass
from math import dist

from comsat.game.rows import BUSY, COMPLETED, GONE, HALLUCINATION, LIFTED
from comsat.game.rules import UNITS

KINDS = {unit.name.split("_", 1)[1]: unit for unit in UNITS.values()}
WORKERS = "Probe", "SCV", "Drone"
HATCHERIES = "Hatchery", "Lair", "Hive"
STANDS_FOR = {"Hatchery": HATCHERIES, "Lair": ("Lair", "Hive"), "Spire": ("Spire", "Greater_Spire")}
UNPOWERED = "Nexus", "Pylon", "Assimilator"
LARVA_FRAMES, MINING_FRAMES, FIRST_MINING = 342, 720, 0.045
PATIENCE, STEP = 8000, 24  # for an order that is late


class Refused(Exception):
    """An order cannot be started."""


@dataclass
class Thing:
    name: str
    ready: int
    place: tuple = (-1, -1)
    free: int = 0
    larvae: int = 0


def name_of(type_):
    return UNITS[type_].name.split("_", 1)[1].replace("Siege_Mode", "Tank_Mode")


def build_time(name):
    """As measured in the recordings."""
    kind = KINDS[name]
    if kind.building:
        return kind.frames + {"Protoss": 71, "Terran": 2, "Zerg": 8}[kind.race]
    return kind.frames + (33 if kind.race == "Zerg" else 1)


class Base:
    def __init__(self, recording, player, frame):
        self.now = frame
        rows, born = {}, {}
        units = recording.rows.units
        for row in units[(units["player"] == player) & (units["frame"] <= frame)].tolist():
            at, unit, _, type_, *_ = rows[row[1]] = row
            born.setdefault((unit, type_), at)
        self.things, queues, larvae = [], [], []
        for _, unit, _, type_, x, y, _, _, queue, flags in rows.values():
            if flags & (GONE | HALLUCINATION) or type_ not in UNITS:
                continue
            name = name_of(type_)
            ready = frame if flags & COMPLETED else max(born[unit, type_] + build_time(name), frame)
            thing = Thing(name, ready, (x, y), free=10**9 if flags & LIFTED else ready)
            (larvae if name == "Larva" else self.things).append(thing)
            if queue or flags & BUSY:
                queues.append((thing, queue))
        for building, queue in queues:
            for each in self.things:
                if each.place == building.place and each.ready > frame and not KINDS[each.name].building:
                    building.free = each.ready + (queue - 1) * KINDS[each.name].frames
        self.hatcheries = [each for each in self.things if each.name in HATCHERIES]
        for larva in larvae if self.hatcheries else ():
            min(self.hatcheries, key=lambda each: dist(each.place, larva.place)).larvae += 1
        self.next_spawn = frame + LARVA_FRAMES

        economy = recording.rows.economy
        samples = economy[(economy["player"] == player) & (economy["frame"] <= frame)]
        last, first = samples[-1], samples[samples["frame"] > samples["frame"][-1] - MINING_FRAMES - 48][0]
        span = max(int(last["frame"] - first["frame"]), 1)
        self.minerals, self.gas = float(last["minerals"]), float(last["gas"])
        self.supply_used, self.supply_total = int(last["supply_used"]), int(last["supply_total"])
        self.workers = sum(each.name in WORKERS and each.ready <= frame for each in self.things)
        self.gas_rate = (last["gas_gathered"] - first["gas_gathered"]) / span
        mined = (last["minerals_gathered"] - first["minerals_gathered"]) / span
        self.mining = mined / max(self.workers, 1) if frame >= MINING_FRAMES else FIRST_MINING
        self.away = []  # until when each builder does not mine
        self.first_frame, self.counts = frame, Counter(each.name for each in self.things)

    def wait(self, until):
        mining = self.workers * (until - self.now) - sum(max(min(end, until) - self.now, 0) for end in self.away)
        self.minerals += self.mining * mining
        self.gas += self.gas_rate * (until - self.now)
        while self.next_spawn <= until:
            for each in self.hatcheries:
                each.larvae += each.larvae < 3 and (each.name != "Hatchery" or each.ready <= self.next_spawn)
            self.next_spawn += LARVA_FRAMES
        self.now = until

    def has(self, name):
        grown = STANDS_FOR.get(name, ())
        return any(each.ready <= self.now if each.name == name else each.name in grown for each in self.things)

    def start(self, name):
        """Returns when it is finished."""
        kind, count = KINDS[name], 2 if name == "Zergling" else 1
        needs = [name_of(need) for need in kind.requires]
        needs += ["Pylon"] * (kind.race == "Protoss" and kind.building and name not in UNPOWERED)
        if lacking := [need for need in needs if not self.has(need)]:
            raise Refused(f"{name} lacks {lacking}")
        if self.minerals < kind.minerals - 0.5 or self.gas < kind.gas - 0.5:
            raise Refused(f"{name} cannot be paid for with {self.minerals:.0f} and {self.gas:.0f}")
        added = sum(KINDS[each.name].provides for each in self.things if self.first_frame < each.ready <= self.now)
        if kind.supply and self.supply_used + count * kind.supply > min(self.supply_total + added, 400):
            raise Refused(f"{name} has no supply")
        ready = self.now + build_time(name)
        self._take_maker(name, name_of(kind.made_by), ready)
        self.minerals -= kind.minerals
        self.gas -= kind.gas
        self.supply_used += count * kind.supply
        self.things += [Thing(name, ready, free=ready) for _ in range(count)]
        self.counts[name] += count
        return ready

    def _take_maker(self, name, maker, ready):
        if maker in WORKERS:
            if self.workers <= sum(end >= 10**9 for end in self.away):
                raise Refused(f"{name} has no worker")
            self.away.append({"Probe": 0, "SCV": ready, "Drone": 10**9}[maker])
        elif maker == "Larva":
            fullest = max(self.hatcheries, key=lambda each: each.larvae)
            if not fullest.larvae:
                raise Refused(f"{name} has no larva")
            fullest.larvae -= 1
        else:
            idle = [each for each in self.things if each.name == maker and each.free <= self.now]
            idle = [each for each in idle if self._shop_of(each) is None or self._shop_of(each).ready <= self.now]
            if name.startswith("Siege_Tank"):
                idle = [each for each in idle if self._shop_of(each)]
            if not idle:
                raise Refused(f"{name} has no idle {maker}")
            chosen = min(idle, key=lambda each: bool(self._shop_of(each)))
            chosen.free = 10**9 if maker == "Creep_Colony" else ready

    def _shop_of(self, factory):
        shops = (each for each in self.things if each.name == "Machine_Shop" and factory.name == "Factory")
        return next((each for each in shops if dist(each.place, (factory.place[0] + 96, factory.place[1])) < 48), None)


def fault_in(recording, report):
    """What is wrong with the report's orders, if anything."""
    defend, base = report.response.defend, Base(recording, report.player, report.frame)
    before, is_late = base.counts.copy(), any(order.start_by < report.frame for order in defend.orders)
    if is_late and ("would hold" in defend.reason or "too little is in time" not in defend.reason):
        return "it is late, and does not say so"
    try:
        for order in defend.orders:
            name = order.unit.split("_", 1)[1]
            if order.have <= base.counts[name]:
                return f"{order} asks for nothing"
            while base.counts[name] < order.have:
                if is_late:
                    _start_when_possible(base, name, report.frame + PATIENCE)
                elif order.start_by < base.now:
                    return f"{order} is out of turn"
                else:
                    base.wait(order.start_by)
                    if base.start(name) > defend.frame:
                        return f"{order} is finished after {defend.frame}"
    except Refused as refusal:
        return f"at {base.now}, {refusal}"
    added = {KINDS[name].name: count for name, count in (base.counts - before).items() if name != "Creep_Colony"}
    return None if added == defend.build else f"the orders add {added}, and build has {defend.build}"


def _start_when_possible(base, name, until):
    while True:
        try:
            return base.start(name)
        except Refused:
            if base.now > until:
                raise
            base.wait(base.now + STEP)
