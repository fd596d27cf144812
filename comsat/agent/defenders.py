"""Which defenders to order: the cheapest that close each gap in time, or failing that, soon after."""

from bisect import bisect_left
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from comsat.combat.assets import Assets
from comsat.combat.jobs import JOBS, Job
from comsat.combat.schedule import Start, Wanted, most_orders, schedule
from comsat.models.fights import BUNKER, BUNKER_CREW, MARINE
from comsat.storage import Array

MOST_DEFENDERS = 12  # of a kind, in one list; later reports ask for the rest
DELAYS = 720, 1440, 2400  # after the arrival, that are tried in turn where too little is in time


class Gap(NamedTuple):
    """What is lacking against the ground, the air or cloak."""

    due: int
    worth: Array  # by type id
    shortfall: float


class Plan(NamedTuple):
    starts: list[Start]
    closed: list[float]  # the share of each gap
    delay: int  # by which the last of it comes after the arrival


def plan_defence(assets: Assets, own: Array, gaps: Sequence[Gap]) -> Plan:
    """The first gap has the first claim on the money. `own` has our counts by type id."""
    arrival = min(gap.due for gap in gaps)
    in_time = _Choice(assets, own).plan([(gap, [arrival]) for gap in gaps], arrival)
    if min(in_time.closed) >= 0.5:
        return in_time
    late = _Choice(assets, own).plan(
        [(gap, [max(gap.due, arrival + delay) for delay in DELAYS]) for gap in gaps], arrival
    )
    is_better = any(later > 2 * sooner for later, sooner in zip(late.closed, in_time.closed, strict=True))
    return late if is_better else in_time


class _Choice:
    def __init__(self, assets: Assets, own: Array) -> None:
        self._assets, self._own, self._jobs = assets, own, JOBS[assets.race]
        self._wanted: list[Wanted] = []
        self._starts: list[Start] = []

    def plan(self, gaps: Sequence[tuple[Gap, Sequence[int]]], arrival: int) -> Plan:
        """Each gap comes with the frames to try for it, until one is late enough for anything."""
        for gap, dues in gaps:
            for due in dues:
                self._close(gap, due)
                if self._gain(gap):
                    break
        closed = [min(self._gain(gap) / gap.shortfall, 1) for gap, _ in gaps]
        return Plan(self._starts, closed, max((each.due - arrival for each in self._wanted), default=0))

    def _close(self, gap: Gap, due: int) -> None:
        def price(job: Job) -> float:
            source = self._jobs[job.source].minerals if job.source else 0
            each = (job.minerals + job.gas + source) / (job.batch * gap.worth.item(job.type))
            return each + self._cost_of_needs(job) / gap.shortfall

        useful = (job for job in self._jobs.values() if job.most and gap.worth.item(job.type))
        bounds = {job.type: bound for job in useful if (bound := most_orders(self._assets, job, due))}
        for job in sorted(map(self._jobs.__getitem__, bounds), key=price):
            gain = self._gain(gap)
            if gain >= gap.shortfall:
                return
            if not gain or self._cost_of_needs(job) <= gap.shortfall - gain:
                orders = ceil((gap.shortfall - gain) / (job.batch * gap.worth.item(job.type)))
                self._add(job, min(orders, bounds[job.type]), due)

    def _add(self, job: Job, orders: int, due: int) -> None:
        """As many of that many orders as can be had."""
        orders = min(orders, MOST_DEFENDERS, (job.most - self._count(job.type)) // job.batch)
        before, bunkers, marines = self._wanted, self._count(BUNKER), self._count(MARINE)

        def fails(count: int) -> bool:
            crew = max((bunkers + count) * BUNKER_CREW - marines, 0) * (job.type == BUNKER)
            wanted = [*before, *[Wanted(due, job.type)] * count, *[Wanted(due, MARINE)] * crew]
            if starts := schedule(self._assets, wanted):
                self._wanted, self._starts = wanted, starts
            return not starts

        # Mostly all can be had, or none.
        if orders > 0 and fails(orders) and orders > 1 and not fails(1):
            bisect_left(range(2, orders), True, key=fails)

    def _count(self, type_: int) -> int:
        return int(self._own.item(type_)) + sum(self._jobs[type_].batch for each in self._wanted if each.type == type_)

    def _gain(self, gap: Gap) -> float:
        return sum([self._jobs[each.type].batch * gap.worth.item(each.type) for each in self._wanted])

    def _cost_of_needs(self, job: Job) -> int:
        """Of those that are neither there nor planned."""
        lacking = [self._jobs[need] for need in job.needs if need not in self._assets.ready and need in self._jobs]
        unplanned = (need for need in lacking if all(need.type != start.type for start in self._starts))
        return sum(need.minerals + need.gas + self._cost_of_needs(need) for need in unplanned) if lacking else 0
