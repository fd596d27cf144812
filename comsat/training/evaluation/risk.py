"""The risk to the workers, and whether `holds` is borne out."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from comsat.agent.dangers import Outlook, judge
from comsat.agent.reports import Attack, Need, Needs, Threat
from comsat.agent.rush import RushAlarm, RushEstimate
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.pressure import ATTACK_FRAMES, PRESSURE_VALUE
from comsat.models.attack import MINUTE, median_frame
from comsat.models.model import Model, expected_army
from comsat.models.threats.curves import GRID, HORIZON, LIKELY, NEVER, danger_curves, quantiles
from comsat.storage import Array
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.scores import Measure, Scores, skills
from comsat.training.players import PlayerExamples, seats_of
from comsat.training.purchases import own_counts
from comsat.training.risk import FIRST_FRAME, LAST_FRAME, are_regulars, outcomes_of, taught_reports

_REPORTS = LAST_FRAME // REPORT_FRAMES + 1
_TREES, _BY_VALUE = "boosted trees", "our strength against their value"


class _Verdicts(NamedTuple):
    """At each report."""

    risk: Array
    speaks: Array  # whether there is a `defend`
    holds: Array
    outweighs: Array  # the baseline


def _two_means(sums: Array) -> tuple[Array, Array]:
    return sums[1] / np.maximum(sums[2], 1), sums[3] / np.maximum(sums[4], 1)


def score_risk(fold: Fold, scores: Scores) -> None:
    """The base rate is by the minute, and apart for the regular players, who are the bots."""
    if not fold.learned(lambda model: model.risk):
        return
    tested, taught = ([seat for seat in seats if seat.has_truth] for seats in (fold.seats(), seats_of(fold.train)))
    everyone = seats_of([*fold.train, *fold.test])
    regulars = {seat.summary.name for seat, regular in zip(everyone, are_regulars(everyone), strict=True) if regular}
    rates = {each: _base_rates(taught or tested, regulars, each) for each in (False, True)}
    trees = _fit_trees(fold.model, taught, regulars)
    for seat in tested:
        states, is_regular = seat.states.take(slice(_REPORTS)), seat.summary.name in regulars
        said, died, scored = (
            _verdicts(fold.model, seat, states),
            outcomes_of(seat).died[:_REPORTS],
            scored_reports(seat),
        )
        rate = rates[is_regular][_minutes(states)]
        errors = (
            (guess - died)[scored] ** 2 for guess in (said.risk, trees(states, is_regular) if trees else rate, rate)
        )
        scores.add(Measure("risk", "Brier skill", _TREES if trees else "the usual", skills), seat.game, *errors)
        scores.add(Measure("risk", "stated", "how often it comes true"), seat.game, said.risk[scored], died[scored])
        for name, verdict in ("holds", True), ("does not hold", False):
            ours, simple = ((each == verdict)[scored & said.speaks] for each in (said.holds, said.outweighs))
            deaths = died[scored & said.speaks]
            measure = Measure("defend", f'the workers die after "{name}"', _BY_VALUE, _two_means)
            scores.add(measure, seat.game, ours & deaths, ours, simple & deaths, simple)
        in_a_row = said.speaks[1:] & said.speaks[:-1]
        flips = (np.diff(each)[in_a_row] for each in (said.holds, said.outweighs))
        scores.add(Measure("defend", "`holds` changes from one report to the next", _BY_VALUE), seat.game, *flips)


def scored_reports(seat: PlayerExamples) -> Array:
    return (outcomes_of(seat).known & (seat.states.frames >= FIRST_FRAME))[:_REPORTS]


def _minutes(states: States) -> Array:
    return (states.frames[:_REPORTS] // ATTACK_FRAMES).astype(int)


def _base_rates(seats: Sequence[PlayerExamples], regulars: set[str], regular: bool) -> Array:
    deaths, reports = np.zeros((2, LAST_FRAME // ATTACK_FRAMES + 1))
    for seat in [seat for seat in seats if (seat.summary.name in regulars) == regular] or seats:
        scored, minutes = scored_reports(seat), _minutes(seat.states)
        deaths += np.bincount(minutes, scored & outcomes_of(seat).died[:_REPORTS], len(deaths))
        reports += np.bincount(minutes, scored, len(deaths))
    return (deaths + deaths.sum() / max(reports.sum(), 1)) / (reports + 1)


def _fit_trees(
    model: Model, seats: Sequence[PlayerExamples], regulars: set[str]
) -> Callable[[States, bool], Array] | None:
    """On the features that the risk reads."""

    def values(states: States, regular: bool) -> Array:
        return np.column_stack([model.risk.terms.inputs.of(states), np.full(len(states.frames), regular)])

    reports = [(seat, taught_reports(seat, 3)) for seat in seats]
    died = np.array([each for seat, at in reports for each in outcomes_of(seat).died[at]], bool)
    if died.all() or not died.any():
        return None
    table = np.concatenate([values(seat.states.take(at), seat.summary.name in regulars) for seat, at in reports])
    trees = HistGradientBoostingClassifier(
        max_iter=60, max_depth=4, min_samples_leaf=60, max_bins=32, early_stopping=False, random_state=0
    ).fit(table, died)
    return lambda states, regular: trees.predict_proba(values(states, regular))[:, 1]


def _verdicts(model: Model, seat: PlayerExamples, states: States) -> _Verdicts:
    army, strengths = expected_army(model.hidden, model.sides, states), model.fights.strengths(own_counts(states))
    within, values = model.attack.forecast(states, army @ PRESSURE_VALUE)
    risks = model.risk.chances(states, strengths, army, within[:, MINUTE])
    rush_chances, rush_frames = model.rush.forecast(states)
    said = _Verdicts(risks, *np.zeros((3, len(risks)), bool))
    alarm, held, races = RushAlarm(model.rush.threshold), True, [seat.enemy.race]
    for at, (needs, threats) in enumerate(_needs(model, seat, states)):
        frame, state = at * REPORT_FRAMES, states.take(slice(at, at + 1))
        rush = alarm.rush_in(state, [RushEstimate(rush_chances[at], rush_frames[at], rush_chances[at])])
        attack = Attack(
            likely_frame=median_frame(frame, within[at].tolist(), model.attack.given_soon), value=round(values[at])
        )
        intruders = state.value("intruding_workers")
        outlook = Outlook(frame, risks[at], rush, attack, needs, threats, {}, army[at], races, intruders)
        danger = judge(model.fights, model.risk, outlook, strengths[at].tolist(), held)
        held = not danger or danger.holds
        if danger:
            said.speaks[at], said.holds[at], said.outweighs[at] = True, held, danger.strength >= danger.value
    return said


def _needs(model: Model, seat: PlayerExamples, states: States) -> Iterator[tuple[Needs, list[Threat]]]:
    forecast = model.hidden[seat.enemy.race].threats
    for at, curves in enumerate(forecast.curves(model.evidence(states))):
        soon, needed = (at * REPORT_FRAMES + HORIZON) // GRID, danger_curves(curves, forecast.targets.danger_table)[2:]
        detection, anti_air = (
            Need(probability=chance, likely_frame=None if frame == NEVER else frame)
            for chance, frame in zip(needed[:, soon].tolist(), quantiles(needed, LIKELY).tolist(), strict=True)
        )
        likeliest = sorted(zip(curves[:, soon].tolist(), forecast.targets.names, strict=True), reverse=True)
        threats = [
            Threat(unit=name, probability=chance, earliest_frame=None, likely_frame=None) for chance, name in likeliest
        ]
        yield Needs(detection=detection, anti_air=anti_air), threats
