"""The forecast of the attack, at the early reports at which none is under way."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from comsat.arrays import sigmoid
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.pressure import ATTACK_FRAMES
from comsat.models.attack import MINUTE, WAITS, attack_inputs, median_frame
from comsat.models.inputs import Inputs
from comsat.models.model import Model, army_value
from comsat.storage import Array
from comsat.training.attack import EARLY_FRAMES, attacks_on
from comsat.training.evaluation.baselines import standardiser
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.scores import Measure, Scores, skills
from comsat.training.logistic import fit_logistic
from comsat.training.players import PlayerExamples, seats_of

_NEAR_FRAMES = 720
_PENALTY = 300.0
_BY_TYPE = "started_by", "seen", "count", "fresh"


class _Case(NamedTuple):
    seat: PlayerExamples
    states: States
    army_value: Array
    wait: Array
    peak: Array

    @property
    def came(self) -> Array:
        return self.wait <= WAITS[MINUTE]


def score_attack(fold: Fold, scores: Scores) -> None:
    """The base rate and the usual wait and size are by the enemy's race and the minute."""
    if not fold.learned(lambda model: model.attack):
        return
    tested, taught = (list(_cases(fold.model, seats)) for seats in (fold.seats(), seats_of(fold.train)))
    usual = _usual(taught or tested)
    simple, simple_name = _fit_baseline(taught, fold.model.attack.inputs), "logistic regression"
    source = "the usual" if taught else "the usual, in these games"
    for case in tested:
        game = case.seat.game
        within, value = fold.model.attack.forecast(case.states, case.army_value)
        rate, wait, peak = np.array([usual.get(cell, (0, np.inf, 0)) for cell in _cells(case.states)]).T
        errors = ((guess - case.came) ** 2 for guess in (within[:, MINUTE], simple(case) if simple else rate, rate))
        scores.add(Measure("attack", "Brier skill", simple_name if simple else source, skills), game, *errors)
        likely = np.array(
            [median_frame(0, chances, fold.model.attack.given_soon) or np.nan for chances in within.tolist()]
        )
        soon = likely <= 2 * ATTACK_FRAMES
        with np.errstate(invalid="ignore"):
            near = (
                abs(guess - case.wait * REPORT_FRAMES)[soon] <= _NEAR_FRAMES for guess in (likely, wait * REPORT_FRAMES)
            )
            scores.add(
                Measure("attack", "likely_frame within 720 frames, when under two minutes off", source), game, *near
            )
        alike = (((guess <= 2 * case.peak) & (case.peak <= 2 * guess))[case.came] for guess in (value, peak))
        scores.add(Measure("attack", "value within a factor of two, when one comes", source), game, *alike)
        stated = Measure("attack", "stated probability, where it is over a half", "how often it comes")
        scores.add(stated, game, within[:, MINUTE][within[:, MINUTE] > 0.5], case.came[within[:, MINUTE] > 0.5])


def base_rates(fold: Fold) -> Callable[[States], Array]:
    """Of an attack within a minute of each state."""
    seats = seats_of(fold.train) or fold.seats()
    usual = _usual(list(_cases(fold.model, seats, with_army=False)))
    return lambda states: np.array([usual.get(cell, (0,))[0] for cell in _cells(states)])


def _cells(states: States) -> list[tuple[str, int]]:
    return [(states.layout.enemy, minute) for minute in (states.frames // ATTACK_FRAMES).tolist()]


def _cases(model: Model, seats: Sequence[PlayerExamples], with_army: bool = True) -> Iterator[_Case]:
    for seat in (seat for seat in seats if seat.has_truth):
        attacks = attacks_on(seat)
        followed = np.arange(len(attacks.wait)) < len(attacks.wait) - WAITS[MINUTE]
        if (scored := followed & (attacks.multiple < 1) & (seat.states.frames <= EARLY_FRAMES)).any():
            states = seat.states.take(scored)
            value = army_value(model.hidden, model.sides, states) if with_army else np.zeros(0)
            yield _Case(seat, states, value, attacks.wait[scored], attacks.peak[scored])


def _usual(cases: Sequence[_Case]) -> dict[tuple[str, int], tuple[float, float, float]]:
    """The rate; the median wait, of attacks within two minutes; and the median peak."""
    rows = defaultdict(list)
    for case in cases:
        for cell, *row in zip(_cells(case.states), case.wait, case.peak, strict=True):
            rows[cell].append(row)
    usual = {}
    for cell, (wait, peak) in ((cell, np.array(found).T) for cell, found in rows.items()):
        came, soon = wait <= WAITS[MINUTE], wait <= 2 * WAITS[MINUTE]
        medians = (float(np.median(values)) if len(values) else 0 for values in (wait[soon], peak[came]))
        usual[cell] = float(came.mean()), next(medians), next(medians)
    return usual


def _fit_baseline(cases: Sequence[_Case], inputs: Inputs) -> Callable[[_Case], Array] | None:
    """On the model's inputs, but for those by type of unit, which are too many for it."""
    if not cases:
        return None
    totals = Inputs([item for item in inputs.items if item.feature.partition(".")[0] not in _BY_TYPE])

    def values(case: _Case) -> Array:
        return np.hstack([totals.of(case.states), attack_inputs(case.states, case.army_value)[:, 0]])

    table, came = (
        np.concatenate([values(case) for case in cases])[::2],
        np.concatenate([case.came for case in cases])[::2],
    )
    rows = standardiser(table, 1e-2)
    ridge = np.append(np.ones(table.shape[1]), 100)  # the intercept is hardly held back
    weights = ridge * fit_logistic(rows(table) * ridge, came, np.ones(len(came)), _PENALTY)
    return lambda case: sigmoid(rows(values(case)) @ weights)
