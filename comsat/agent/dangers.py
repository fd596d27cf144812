"""What is coming, on which fronts the bot must answer it, and whether it holds."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from comsat.agent.reports import Attack, Need, Needs, Rush, Threat
from comsat.game.clock import REPORT_FRAMES
from comsat.game.pressure import PRESSURE_VALUE, attack_threshold
from comsat.game.risk import RISK_FRAMES
from comsat.game.rules import RACES, UNITS, VALUE, WORKERS, Race, type_id, type_ids
from comsat.game.rush import RUSH_FRAMES, RUSHING_WORKERS
from comsat.models.fights import CLOAKED, CLOAKED_RAIDERS, FLYING_RAIDERS, FLYING_VALUE, OUTNUMBERED, FightModel
from comsat.models.risk import RiskModel
from comsat.storage import Array

GROUND, AIR, DETECTION = range(3)  # the rows of `FightModel.worth`
FIRST_FIGHTERS = dict(zip(RACES, type_ids("Zealot Marine Zergling"), strict=True))
CANNON = type_id("Photon_Cannon")
LIKELY = 0.5  # of the facts that say what a rush is made of
WARNING = 0.4  # the chance from which a need, or the risk alone, starts the defence
STILL_WARNING = 0.25  # and keeps it up
TRAVEL_FRAMES = 360  # from the first flyer or cloaked unit being finished to its being here
UNDATED_FRAMES = 960  # until a danger that only the risk tells of; any later, and no order would ever fall due
LEAST_VALUE = 50.0  # of their first fighters, so that an army that is not made yet has a kind


class Outlook(NamedTuple):
    """What the rest of a report says."""

    frame: int
    risk: float
    rush: Rush
    attack: Attack
    needs: Needs
    threats: Sequence[Threat]  # likeliest first
    facts: Mapping[str, float]
    army: Array  # the enemy's expected counts, by type id
    races: Sequence[Race]  # that they may be
    intruding_workers: float


class Front(NamedTuple):
    kind: int  # GROUND, AIR or DETECTION
    due: int
    chief: int  # the type of attacker that counts most
    shortfall: float  # from what held three such attacks in four
    is_open: bool  # we lack so much that we do not hold, whatever the risk


class Danger(NamedTuple):
    attackers: Array  # whole counts, by type id
    value: int
    strength: float
    holds: bool
    is_short: bool  # of strength, and not only at risk
    fronts: list[Front]  # those to act on if it does not hold, most urgent claim first


def judge(
    fights: FightModel, risks: RiskModel, outlook: Outlook, strengths: Sequence[float], held: bool
) -> Danger | None:
    """None if nothing is coming. `strengths` are ours by front. `held` is false if the last report said so."""
    warning = WARNING if held else STILL_WARNING
    rushed = outlook.rush.alarm or (outlook.intruding_workers >= RUSHING_WORKERS and outlook.frame <= RUSH_FRAMES)
    attack_due = _attack_due(outlook, rushed, outlook.risk >= warning)
    flyer = _raid(outlook, outlook.needs.anti_air, FLYING_RAIDERS, warning)
    cloaked = _raid(outlook, outlook.needs.detection, CLOAKED_RAIDERS, warning)
    if attack_due is None and not flyer and not cloaked:
        return None

    attackers = _attackers(fights, outlook, rushed, attack_due is not None)
    chief = int((attackers * VALUE).argmax())
    for _, raider in filter(None, (flyer, cloaked)):
        attackers[raider] = max(attackers[raider], fights.first_waves[UNITS[raider].name])
    # Rounded twice, so that the last bit of a sum decides nothing.
    value, whole = round(round(float(attackers @ VALUE), 2)), np.floor(attackers + 0.5)
    flying = min(float(whole @ FLYING_VALUE), value)

    def front(kind: int, due: int, chief: int, theirs: float, announced: bool) -> Front:
        enough = theirs * (fights.margin if kind != DETECTION else 1)
        to_keep, to_regain = (theirs, enough) if announced else (OUTNUMBERED * theirs, theirs)
        return Front(kind, due, chief, enough - strengths[kind], strengths[kind] < (to_keep if held else to_regain))

    fronts = []
    if cloaked := cloaked or _with_attack(attack_due, whole * CLOAKED):
        fronts.append(front(DETECTION, *cloaked, 1, announced=True))
    if flyers := flyer or _with_attack(attack_due, whole * FLYING_VALUE):
        fronts.append(front(AIR, *flyers, flying, announced=bool(flyer)))
    if attack_due is not None:
        fronts.append(front(GROUND, attack_due, chief, value - flying, announced=rushed))

    at_risk = attack_due is not None and outlook.risk >= (risks.falls_above if held else risks.holds_below)
    lacking = [each for each in fronts if each.shortfall > 0 and (at_risk or each.is_open)]
    is_short = bool(lacking)
    if at_risk and not is_short:
        # Our army may be elsewhere, or theirs larger than it seems.
        main = next(each for each in fronts if each.kind == (AIR if 2 * flying > value else GROUND))
        lacking = [main._replace(shortfall=outlook.risk * value)]
    strength = strengths[GROUND] + flying / value * (strengths[AIR] - strengths[GROUND])
    return Danger(whole, value, strength, not lacking, is_short, lacking or fronts)


def _soon(outlook: Outlook, frame: int) -> int:
    return max(frame, outlook.frame + REPORT_FRAMES)


def _attack_due(outlook: Outlook, rushed: bool, at_risk: bool) -> int | None:
    likely = outlook.attack.likely_frame
    dues = [likely] if likely is not None and likely <= outlook.frame + RISK_FRAMES else []
    if rushed:
        dues.append((outlook.rush.likely_frame or 0) if outlook.rush.alarm else 0)
    return _soon(outlook, min(dues, default=outlook.frame + UNDATED_FRAMES)) if dues or at_risk else None


def _raid(outlook: Outlook, need: Need, kinds: Sequence[int], warning: float) -> tuple[int, int] | None:
    """When the first of those kinds is due, and its type. Two minutes after that, the expected army speaks for them."""
    horizon = outlook.frame + RISK_FRAMES
    finished = horizon if need.likely_frame is None else need.likely_frame
    if need.probability < warning or finished < outlook.frame - RISK_FRAMES:
        return None
    # A need may be of what cannot kill a worker, such as a corsair.
    for threat in (threat for threat in outlook.threats if 2 * threat.probability >= need.probability):
        for raider in (id_ for id_ in kinds if UNITS[id_].name == threat.unit):
            return _soon(outlook, min(finished + TRAVEL_FRAMES, horizon)), raider
    return None


def _with_attack(due: int | None, weights: Array) -> tuple[int, int] | None:
    """The frame and the heaviest type, if any come with the attack."""
    chief = int(weights.argmax())
    return (due, chief) if due is not None and weights[chief] else None


def _attackers(fights: FightModel, outlook: Outlook, rushed: bool, attacking: bool) -> Array:
    """Their whole army, since the rest follows the first wave; and at least as much as such a wave or rush has."""
    attackers = outlook.army * (PRESSURE_VALUE > 0)
    army = float(attackers @ VALUE)
    for race in outlook.races:
        rusher, least = FIRST_FIGHTERS[race], 0.0
        if rushed and (outlook.intruding_workers >= RUSHING_WORKERS or outlook.facts.get("worker_rush", 0) > LIKELY):
            rusher = WORKERS[race]
            least = army + max(outlook.intruding_workers, RUSHING_WORKERS) * VALUE[rusher]
        elif rushed:
            rusher = CANNON if outlook.facts.get("cannon_rush", 0) > LIKELY else rusher
            least = fights.rush_sizes[race] * float(attack_threshold(outlook.rush.likely_frame or outlook.frame))
        attackers[rusher] += max(least - army, LEAST_VALUE - army, 0) / len(outlook.races) / VALUE[rusher]
    return attackers * max(attacking * outlook.attack.value / (attackers @ VALUE), 1)
