"""The report's `defend`: the danger, and the orders that answer it, in words."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

from comsat.agent.dangers import DETECTION, Danger, Outlook, judge
from comsat.agent.defenders import Gap, Plan, plan_defence
from comsat.agent.reports import Defend, Order
from comsat.agent.snapshot import Snapshot
from comsat.combat.assets import Assets, Economy
from comsat.combat.jobs import CREEP_COLONY, JOBS
from comsat.combat.orders import plural
from comsat.features.states import States
from comsat.game.clock import clock
from comsat.game.rules import UNITS, WORKERS, Race
from comsat.models.model import Model
from comsat.storage import Array

DANGER = "{} by {}: about {} against our {}, and a risk of {}%"
WHICH_HOLDS = ", which holds"
BLIND = "; we have no detector"
WORKERS_FIGHT = "; meet them with {} workers"
ENOUGH = "; {} would hold"
HELPS = "; {} would help, with the army at home"
NOT_ENOUGH = "; only {} can be in time, which may not hold"
LATE = "; too little is in time, so start {} at once, and give ground meanwhile"
NOTHING = "; nothing can be made in time, so pull workers or give ground"
LABELS = {id_: unit.label for id_, unit in UNITS.items()}
PLURALS = {id_: plural(id_) for id_ in UNITS}


def economy_of(states: States, index: int = 0) -> Economy:
    return Economy(*[states.vectors.item(index, states.layout.at[name]) for name in Economy._fields])


def advise_defence(
    model: Model, outlook: Outlook, snapshot: Snapshot, strengths: Sequence[float], last: Defend | None
) -> Defend | None:
    """`strengths` are ours by front. `last` is that of the last regular report."""
    if not (danger := judge(model.fights, model.risk, outlook, strengths, held=not last or last.holds)):
        return None
    first = min(danger.fronts, key=lambda front: front.due)
    sizes = (10 * round(each / 10) for each in (danger.value, danger.strength))
    defend = Defend(
        frame=first.due,
        value=danger.value,
        units={UNITS[id_].name: int(danger.attackers[id_]) for id_ in danger.attackers.nonzero()[0].tolist()},
        strength=round(danger.strength),
        holds=danger.holds,
        build={},
        reason=DANGER.format(PLURALS[first.chief], clock(first.due), *sizes, round(100 * outlook.risk)),
    )
    if danger.holds:
        defend.reason += WHICH_HOLDS
        return defend
    states, own = snapshot.states, snapshot.own_counts
    assets = Assets(states.layout.own, economy_of(states), snapshot.own_units)
    gaps = [Gap(front.due, model.fights.worth[front.kind], front.shortfall) for front in danger.fronts]
    plan = plan_defence(assets, own, gaps)
    defend.orders, added = _orders(plan, assets.race, outlook.frame, own)
    # Bots of earlier releases grow a colony from a creep colony of their own accord.
    del added[CREEP_COLONY]
    defend.build = {UNITS[id_].name: count for id_, count in added.items()}
    defend.reason += _warnings(danger, assets.workers, model.fights.margin) + _outcome(danger, plan, added)
    return defend


def _orders(plan: Plan, race: Race, frame: int, own: Array) -> tuple[list[Order], Counter[int]]:
    """And how many they add of each type. In a plan that is late, the last frame for each has passed."""
    orders: list[Order] = []
    added: Counter[int] = Counter()
    for start in plan.starts:
        added[start.type] += JOBS[race][start.type].batch
        name, start_by = UNITS[start.type].name, min(start.frame - plan.delay, frame - 1) if plan.delay else start.frame
        if orders and (orders[-1].unit, orders[-1].start_by) == (name, start_by):
            orders.pop()
        orders.append(Order(unit=name, have=int(own[start.type]) + added[start.type], start_by=start_by))
    return orders, added


def _warnings(danger: Danger, workers: int, margin: float) -> str:
    rushing = sum(danger.attackers.item(id_) for id_ in WORKERS.values())
    blind = any(front.kind == DETECTION for front in danger.fronts)
    return BLIND * blind + WORKERS_FIGHT.format(min(ceil(margin * rushing), workers)) * (rushing > 0)


def _outcome(danger: Danger, plan: Plan, added: Counter[int]) -> str:
    listed = ", ".join(f"{count} {(LABELS if count == 1 else PLURALS)[id_]}" for id_, count in added.items())
    if not listed:
        return NOTHING
    if plan.delay:
        return LATE.format(listed)
    return (NOT_ENOUGH if min(plan.closed) < 1 else ENOUGH if danger.is_short else HELPS).format(listed)
