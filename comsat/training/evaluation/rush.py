"""The rush alarm, with reports on sighting, and the forecast behind it."""

from collections.abc import Callable, Sequence

import numpy as np

from comsat.agent.reports import Rush
from comsat.agent.rush import RushAlarm
from comsat.arrays import sigmoid
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.rush import IN_TIME_FRAMES, RUSH_FRAMES
from comsat.models.rush import SETTLED, RushModel, is_seen
from comsat.storage import Array
from comsat.training.evaluation.baselines import standardiser
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.scores import Measure, Scores, skills
from comsat.training.logistic import fit_logistic
from comsat.training.players import PlayerExamples, seats_of
from comsat.training.rush import early_states, fit_threshold, has_rush_label, rush_of

_PENALTY = 30.0
_FIRST_SCORED_FRAME = 1920  # before it, next to nothing has been scouted

Chances = Callable[[PlayerExamples, States], Array]


def chances_of(model: RushModel, states: States) -> Array:
    """`rush.probability` in each state."""
    return np.where(is_seen(states), SETTLED, model.forecast(states).probability)


def alarms(states: States, chances: Array, threshold: float, alone: Array | None = None) -> Array:
    """`rush.alarm` in each of one game's states, which are in order of time. `alone` has the chances with no memory."""
    alarm, columns = RushAlarm(threshold), (states.frames, states.column("last_intrusion"))
    steps = np.column_stack([chances, *columns, chances if alone is None else alone]).tolist()
    return np.array([alarm.update(Rush(probability=chance), *rest).alarm for chance, *rest in steps])


def score_rush(fold: Fold, scores: Scores) -> None:
    """The baseline has the network's inputs, and a threshold that is fitted in the same way."""
    tested, taught = (
        [seat for seat in seats if has_rush_label(seat)] for seats in (fold.seats(), seats_of(fold.train))
    )
    if not tested or not fold.learned(lambda model: model.rush):
        return
    model, known = fold.model.rush, taught or tested
    simple, name = _fit_baseline(model, known), "logistic regression" + ("" if taught else ", fitted on these games")
    calm = ((seat, early_states(seat)) for seat in known if rush_of(seat) is None)
    thresholds = model.threshold, fit_threshold([(states.frames, simple(seat, states)) for seat, states in calm])
    arrivals = np.array([rush_of(seat) or np.inf for seat in known])
    for seat in tested:
        game, states, arrival = seat.game, early_states(seat), rush_of(seat)
        chances = chances_of(model, states), simple(seat, states)
        raised = [alarms(states, *pair) for pair in zip(chances, thresholds, strict=True)]
        is_open = (states.frames % REPORT_FRAMES == 0) & (states.frames < (arrival or RUSH_FRAMES))
        scored = is_open & (states.frames >= _FIRST_SCORED_FRAME)
        later = arrivals > states.frames[scored, None]
        rate = (later & np.isfinite(arrivals)).sum(1) / np.maximum(later.sum(1), 1)
        errors = ((guess - (arrival is not None)) ** 2 for guess in (chances[0][scored], chances[1][scored], rate))
        scores.add(Measure("rush", "Brier skill, until it arrives", name, skills), game, *errors)
        if arrival is None:
            false = (np.array(each.any()) for each in raised)
            scores.add(Measure("rush", "alarm false, in games with none", name), game, *false)
            continue
        in_time = [np.array(each[states.frames <= arrival - IN_TIME_FRAMES].any()) for each in raised]
        scores.add(Measure("rush", "alarm in time", name), game, *in_time)
        kept = (early & each[states.frames <= arrival][-1] for early, each in zip(in_time, raised, strict=True))
        scores.add(Measure("rush", "alarm in time, and still up at the arrival", name), game, *kept)
        warned = states.take(is_open & raised[0] & ~is_seen(states))
        guesses = model.forecast(warned).likely_frame, _usual_arrival(arrivals, warned.frames)
        misses = (abs(guess - arrival) for guess in guesses)
        scores.add(Measure("rush", "error of likely_frame in frames, under an alarm", "the usual"), game, *misses)


def _usual_arrival(arrivals: Array, frames: Array) -> Array:
    """At each frame, the median of the rushes that came later."""
    rushes = np.append(np.sort(arrivals[np.isfinite(arrivals)]), RUSH_FRAMES)
    return rushes[(np.searchsorted(rushes, frames) + len(rushes) - 1) // 2]


def _fit_baseline(model: RushModel, seats: Sequence[PlayerExamples]) -> Chances:
    def values(seat: PlayerExamples, states: States) -> Array:
        return model.inputs[seat.enemy.race].of(states)

    tables = [values(seat, states)[~is_seen(states)] for seat in seats for states in [early_states(seat)]]
    came = np.repeat([rush_of(seat) is not None for seat in seats], [len(table) for table in tables])
    table = np.concatenate(tables)
    rows = standardiser(table, 0.2)
    weights = fit_logistic(rows(table), came, np.ones(len(came)), _PENALTY)
    return lambda seat, states: np.where(is_seen(states), SETTLED, sigmoid(rows(values(seat, states)) @ weights))
