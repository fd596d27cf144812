"""What is bought before the army proper: answers to the deadlines. Rules decide these."""

from comsat.combat.kinds import HORIZON, RECIPES
from comsat.combat.orders import Order, plural
from comsat.game.clock import clock
from comsat.game.rules import UNITS, Race, type_id
from comsat.storage import Array

# Each race's answers, best first, with how many make an answer.
_DETECTION: dict[Race, dict[str, int]] = {
    "Protoss": {"Observer": 2, "Photon_Cannon": 1},
    "Terran": {"Science_Vessel": 1, "Comsat_Station": 1, "Missile_Turret": 1},
    "Zerg": {"Overlord": 1},
}
_ANTI_AIR: dict[Race, dict[str, int]] = {
    "Protoss": {"Dragoon": 3, "Corsair": 2, "Photon_Cannon": 2, "Archon": 1},
    "Terran": {"Goliath": 2, "Missile_Turret": 2, "Marine": 6, "Wraith": 2, "Valkyrie": 1},
    "Zerg": {"Hydralisk": 4, "Scourge": 4, "Spore_Colony": 1, "Mutalisk": 3},
}


def order_essentials(
    order: Order, race: Race, own_counts: Array, frame: int, detection: int | None, anti_air: int | None
) -> None:
    if detection is not None and detection <= frame + HORIZON:
        # A cannon guards one spot, so it does not excuse a bot that could have observers.
        answers = _DETECTION[race]
        if race == "Protoss" and order.allows(type_id("Observer")):
            answers = {"Observer": answers["Observer"]}
        _answer(order, answers, own_counts, "detection", detection, frame)
    if anti_air is not None and anti_air <= frame + HORIZON:
        _answer(order, _ANTI_AIR[race], own_counts, "anti-air", anti_air, frame)


def what_anti_air_takes(order: Order, race: Race) -> str:
    """The buildings that the race's best answer lacks."""
    return _labels(RECIPES[type_id(next(iter(_ANTI_AIR[race])))].needs - order.present) or "more production or money"


def _labels(ids: frozenset[int]) -> str:
    return " and ".join(UNITS[id_].label for id_ in sorted(ids))


def _answer(order: Order, answers: dict[str, int], own_counts: Array, need: str, deadline: int, frame: int) -> None:
    enough = {type_id(name): count for name, count in answers.items()}
    lacking = 1 - sum((own_counts.item(id_) + order.units.get(id_, 0)) / count for id_, count in enough.items())
    if lacking < 1e-9:
        return
    when = f"by {clock(deadline)}" if deadline > frame else "now"
    for id_, count in enough.items():
        if order.buy(id_, round(lacking * count, 6)):
            order.reasons.append(f"{plural(id_)} for {need} {when}")
            return
    missing = min((RECIPES[id_].needs - order.present for id_ in enough), key=len)
    remedy = _labels(missing) or "more money or supply"
    order.reasons.append(f"{need} may be needed {when}, and takes: {remedy}")
