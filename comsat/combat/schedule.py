"""When to start each of a list of things, so that each is finished when it is due.

Everything is put as late as it can be, working back from there. That leaves the most time to mine, so if the money
does not reach then, no earlier start would help.
"""

from collections.abc import Sequence
from typing import NamedTuple

from comsat.combat.assets import USED_UP, Assets, Maker
from comsat.combat.jobs import FOREVER, JOBS, MACHINE_SHOP, PROVIDERS, Job
from comsat.game.rules import UNITS

MAX_SUPPLY = 400


class Wanted(NamedTuple):
    due: int
    type: int


class Start(NamedTuple):
    frame: int
    type: int


def schedule(assets: Assets, wanted: Sequence[Wanted]) -> list[Start] | None:
    """With all that they need, in order of time. None if it cannot be done."""
    plan = _Plan(assets, wanted)
    if all(plan.place(each.type, each.due) for each in sorted(wanted, reverse=True)) and plan.add_supply():
        starts = plan.starts()
        if _can_pay(assets, starts):
            return starts
    return None


def most_orders(assets: Assets, job: Job, due: int) -> int:
    """A quick bound on how many could be finished by then."""
    latest = due - job.frames
    waited = latest - assets.frame
    if waited < 0 or any(
        assets.ready.get(need, 0 if need in JOBS[assets.race] else FOREVER) > latest for need in job.needs
    ):
        return 0
    most = (assets.minerals + assets.mineral_rate * waited) // job.minerals
    if job.gas:
        most = min(most, (assets.gas + assets.gas_rate * waited) // job.gas)
    if job.source is None and (makers := assets.makers_of(job.makers)):
        rounds = [1 if kind in USED_UP else (latest - free) // job.busy + 1 for _, (kind, free) in makers]
        most = min(most, sum([each for each in rounds if each > 0]))
    return int(most)


class _Plan:
    def __init__(self, assets: Assets, wanted: Sequence[Wanted]) -> None:
        self._assets, self._jobs = assets, JOBS[assets.race]
        # Tanks keep the shops to themselves, since a list cannot say which factory is to make what.
        self._has_tanks = any(self._jobs[each.type].makers == (MACHINE_SHOP,) for each in set(wanted))
        self._planned: list[tuple[int, Maker]] = []  # makers that will be built, with indices after the others
        self._booked = [FOREVER] * len(assets.makers)  # the frame from which each maker is taken
        self._starts: list[Start] = []
        self._prerequisites: dict[int, int] = {}  # the start of each, which is built once

    def starts(self) -> list[Start]:
        return sorted([*self._starts, *(Start(frame, type_) for type_, frame in self._prerequisites.items())])

    def place(self, type_: int, due: int) -> bool:
        job = self._jobs[type_]
        start = self._book(job, due - job.frames) if job.makers else due - job.frames
        self._starts.append(Start(start, type_))
        return self._has_needs(job, start)

    def add_supply(self) -> bool:
        """A provider, finished just in time, wherever a unit would have no room."""
        assets, provider = self._assets, self._jobs[PROVIDERS[self._assets.race]]
        provides, used, coming = UNITS[provider.type].provides, assets.supply_used, list(assets.coming_providers)
        if provider.type in self._prerequisites:
            coming.append(self._prerequisites[provider.type] + provider.frames)
        if used + sum([self._jobs[start.type].supply for start in self._starts]) <= min(
            assets.supply_total, MAX_SUPPLY
        ):
            return True
        for start in sorted(start for start in self._starts if self._jobs[start.type].supply):
            used += self._jobs[start.type].supply
            if used > MAX_SUPPLY:
                return False
            while used > assets.supply_total + provides * sum(frame <= start.frame for frame in coming):
                if not self.place(provider.type, start.frame):
                    return False
                coming.append(start.frame)
        return True

    def _book(self, job: Job, latest: int) -> int:
        """Take the maker that can start it last. Returns that frame, or -1."""
        best, chosen, booked, busy = -1, None, self._booked, job.busy
        kinds = job.makers[:1] if self._has_tanks else job.makers
        makers = self._assets.makers_of(kinds)
        if self._planned:
            makers = makers + [each for each in self._planned if each[1].type in kinds]
        for at, maker in makers:
            start = booked[at] - busy
            if start > latest:
                start = latest
            if start > best and start >= maker.free:
                best, chosen = start, (at, maker)
                if best == latest:
                    break
        if chosen:
            booked[chosen[0]] = -1 if chosen[1].type in USED_UP else best
            return best
        if job.source is not None:
            return latest if self.place(job.source, latest) else -1
        first = job.makers[0]
        is_there = first in self._assets.ready or self._assets.makers_of((first,))
        if first in self._jobs and not is_there and all(first != maker.type for _, maker in self._planned):
            # It is among the job's needs, and so will be built.
            self._planned.append((len(booked), Maker(first, self._assets.frame)))
            booked.append(latest)
            return latest
        return -1

    def _has_needs(self, job: Job, start: int) -> bool:
        ready = self._assets.ready
        for need in job.needs:
            if not (ready[need] <= start if need in ready else self._build(need, start)):
                return False
        return start >= self._assets.frame

    def _build(self, need: int, by: int) -> bool:
        if not (job := self._jobs.get(need)):
            return False
        start = self._prerequisites[need] = min(by - job.frames, self._prerequisites.get(need, FOREVER))
        return self._has_needs(job, start)


def _can_pay(assets: Assets, starts: Sequence[Start]) -> bool:
    """What a builder would have mined meanwhile is part of the price. Half of the workers at most are used up."""
    minerals, gas, workers = assets.minerals, assets.gas, assets.workers
    for start in starts:
        job, waited = JOBS[assets.race][start.type], start.frame - assets.frame
        minerals -= job.minerals
        gas -= job.gas
        if minerals + assets.mineral_rate * waited < 0 or gas + assets.gas_rate * waited < 0:
            return False
        if not job.makers:
            workers -= job.busy == FOREVER
            if 2 * workers < max(assets.workers, 1):
                return False
            minerals -= assets.mineral_rate / assets.workers * min(job.busy, starts[-1].frame - start.frame)
    return True
