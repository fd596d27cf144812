"""Fit the risk to the workers, and the thresholds at which `holds` follows it."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from comsat.arrays import sigmoid
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.pressure import PRESSURE_VALUE
from comsat.game.risk import FEWEST_DEATHS, RISK_FRAMES, deaths_ahead, fatal_deaths
from comsat.game.rules import type_ids
from comsat.models.attack import MINUTE, WAITS, AttackModel
from comsat.models.fights import FLYING_VALUE, OUTNUMBERED, FightModel, Fronts
from comsat.models.inputs import Input, Inputs
from comsat.models.risk import RiskModel, RiskTerms
from comsat.storage import Array
from comsat.training.inputs import attack_state_inputs
from comsat.training.players import PlayerExamples
from comsat.training.purchases import own_counts

FIRST_FRAME, LAST_FRAME = 2400, 14_400  # of the reports that are scored
REGULAR_GAMES = 20
_PENALTY = 150.0
_DEATHS_AFTER_HOLDS = 0.1  # the share that the thresholds allow in training
_HYSTERESIS = 0.75  # the lower threshold, as a share of the upper
_KINDS = "Zergling", "Zealot", "Vulture", "Marine Medic Firebat", "Dragoon Hydralisk", "Siege_Tank_Tank_Mode"
_UNPENALISED = 30  # a column that is scaled up by this is hardly held back


class Outcomes(NamedTuple):
    """At each report."""

    died: Array  # whether the risk came true
    known: Array  # it did, or the game lasted long enough to tell; and there were workers enough to lose


def outcomes_of(seat: PlayerExamples) -> Outcomes:
    states = seat.states
    workers = states.column("workers")
    died = deaths_ahead(states.column("lost_workers")) >= fatal_deaths(workers)
    lasted = states.frames + RISK_FRAMES <= seat.game.summary.frames
    return Outcomes(died, (died | lasted) & (workers >= FEWEST_DEATHS))


def are_regulars(seats: Sequence[PlayerExamples]) -> Array:
    """Whether each is of a player with many games, which is how a bot shows. If none is, all count as one.

    Humans save their workers far more often. Their games teach what matters, and the regulars' how much.
    """
    games = Counter(seat.summary.name for seat in seats if seat.summary.name)
    regular = np.array([games[seat.summary.name] >= REGULAR_GAMES for seat in seats])
    return regular if regular.any() else ~regular


class Logistic(NamedTuple):
    weights: Array
    bias: float
    loss: float


def fit_for_regulars(values: Array, truth: Array, regular: Array, penalty: float) -> Logistic:
    """The weights, which all share, and the regulars' intercept. With one outcome only, every weight is 0."""
    if truth.all() or not truth.any():
        return Logistic(np.zeros(values.shape[1]), float(np.log((truth.sum() + 1) / ((~truth).sum() + 1))), 0.0)
    mean, spread = values.mean(0), values.std(0) + 0.2
    table = np.column_stack([(values - mean) / spread, _UNPENALISED * ~regular])
    fitted = LogisticRegression(C=1 / penalty, solver="newton-cholesky").fit(table, truth)
    weights = fitted.coef_[0, :-1] / spread
    loss = log_loss(truth, fitted.predict_proba(table))
    return Logistic(weights, float(fitted.intercept_[0] - mean @ weights), float(loss))


def total_inputs() -> Inputs:
    """Those of the attack's that are not by type of unit, and a few on the workers and what guards them."""
    by_type = "started_by", "seen", "count", "fresh"
    items = [item for item in attack_state_inputs().items if item.feature.partition(".")[0] not in by_type]
    items += [Input("log", "workers", 5), Input("ramp", "workers", 6), Input("ramp", "workers", 12)]
    items += [Input("linear", "worker_trend", 0.3), Input("log", "mean_unspent", 200)]
    items += [Input("log", "intruders", 150), Input("log", "intruding_workers")]
    items += [
        Input("log", f"count.{name}") for name in ("Terran_Bunker", "Protoss_Photon_Cannon", "Zerg_Sunken_Colony")
    ]
    return Inputs(items)


def fit_risk(
    seats: Sequence[PlayerExamples], fights: FightModel, expected_army: Callable[[States], Array], attack: AttackModel
) -> RiskModel:
    """`expected_army` gives the enemy's counts by type id."""
    wholes = (np.flatnonzero(value).tolist() for value in (FLYING_VALUE, PRESSURE_VALUE))
    terms, parts = RiskTerms(total_inputs(), [*(list(type_ids(names)) for names in _KINDS), *wholes]), []
    for seat, regular in zip(seats, are_regulars(seats), strict=True):
        reports = taught_reports(seat, 2 if regular else 3)
        states = seat.states.take(reports)
        army = expected_army(states)
        value, strengths = army @ PRESSURE_VALUE, fights.strengths(own_counts(states))
        within, wave = attack.forecast(states, value)
        # Where the risk decides: an attack is likely, and we are not outnumbered.
        decides = within[:, WAITS.index(RISK_FRAMES // REPORT_FRAMES)] >= 0.5
        decides &= Fronts(*strengths.T).ground >= OUTNUMBERED * np.maximum(value, wave)
        values = terms.of(states, strengths, army, within[:, MINUTE])
        parts.append((values, outcomes_of(seat).died[reports], np.full(len(reports), regular), decides))
    values, died, regulars, decides = map(np.concatenate, zip(*parts, strict=True))
    weights, bias, _ = fit_for_regulars(values, died, regulars, _PENALTY)
    judged = regulars & decides
    falls_above = _threshold(sigmoid(values[judged] @ weights + bias), died[judged])
    return RiskModel(terms, weights.tolist(), bias, falls_above, _HYSTERESIS * falls_above)


def taught_reports(seat: PlayerExamples, stride: int) -> Array:
    """Near the end of a game that was stopped only deaths are known, so that part would teach that the end kills."""
    frames = seat.states.frames
    last = min(LAST_FRAME, seat.game.summary.frames - RISK_FRAMES * seat.game.was_stopped)
    reports = np.flatnonzero(outcomes_of(seat).known & (frames >= FIRST_FRAME - RISK_FRAMES // 2) & (frames <= last))
    return reports[(reports + seat.game.number) % stride == 0]


def _threshold(risks: Array, died: Array) -> float:
    """The highest under which the workers seldom died."""
    levels = np.arange(15, 26) / 100  # a few dozen games decide it, and left free it swings from 0.1 to 0.5
    under = risks < levels[:, None]
    return float(levels[under @ died.astype(float) <= _DEATHS_AFTER_HOLDS * under.sum(1)].max(initial=levels[0]))
