"""The strongest simple models that were found for each prediction: linear ones, on the inputs that Comsat has.

Like Comsat's own settings, each penalty was chosen by cross-validation on the bundled model's games.
"""

from collections.abc import Callable, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from comsat.arrays import logit, sigmoid
from comsat.features.states import States
from comsat.game.builds import Step
from comsat.game.header import View
from comsat.game.rules import UNITS, Race
from comsat.models.armies.hidden import ArmyModel, unit_index_of
from comsat.models.base_rates import look_up
from comsat.models.inputs import Inputs
from comsat.models.openings.vocabulary import rules_of
from comsat.storage import Array
from comsat.training.army import true_counts
from comsat.training.logistic import fit_logistic
from comsat.training.players import PlayerExamples, every_nth_report
from comsat.training.win import Design, examples_of

Predictor = Callable[[States], Array]
_WIN_PENALTY: dict[View, float] = {"fog": 150, "full": 30}
_OPENING_PENALTY = 6
_RULES_WEIGHT = 4
_PRIOR_GAMES = 30
_THREAT_PENALTY = 2
_LEAST_RATE = 0.005
_ARMY_PENALTY, _ARMY_STRIDE = 500, 6
_TYPE_IDS = {unit.name: unit.id for unit in UNITS.values()}


def fit_win_baseline(seats: Sequence[PlayerExamples], view: View, inputs: Inputs) -> Predictor:
    """Log-odds of a win, from one logistic regression for all matchups and times."""
    examples = examples_of(seats, Design(view, inputs, [], np.eye(len(inputs))))
    rows = standardiser(examples.values, 1e-3)
    weights = fit_logistic(rows(examples.values), examples.won, examples.weights, _WIN_PENALTY[view])
    return lambda states: rows(inputs.of(states)) @ weights


def fit_opening_baseline(
    examples: Sequence[States], labels: Sequence[int], prior: Array, inputs: Inputs, race: Race
) -> Predictor:
    """Chances of each opening, from a multinomial logistic regression and the prior. An example is one state.

    Beside the inputs it is told what a hand-written recogniser would say: the id that the rules give what was scouted.
    """
    said = sorted({_scouted_id(states, race) for states in examples})
    standard = standardiser(np.concatenate([inputs.of(states) for states in examples]), 0.2)

    def row(states: States) -> Array:
        return np.append(standard(inputs.of(states)), _RULES_WEIGHT * (np.array(said) == _scouted_id(states, race)))

    if len(prior) == 1:
        return lambda _: prior[None]
    # The prior comes in as examples of an average game, so that an opening which no example has keeps a chance.
    # Each comes twice, since scikit-learn warns of more classes than half the rows.
    rows, supposed = np.stack([row(states) for states in examples]), np.repeat(np.arange(len(prior)), 2)
    regression = LogisticRegression(C=1 / _OPENING_PENALTY, tol=1e-3, max_iter=1000).fit(
        np.vstack([rows, np.tile(rows.mean(0), (len(supposed), 1))]),
        np.append(labels, supposed),
        np.append(np.ones(len(rows)), _PRIOR_GAMES * prior[supposed] / 2),
    )
    return lambda states: regression.predict_proba(row(states)[None])


def fit_threat_baseline(rates: Array, inputs: Array, came: Array) -> Callable[[Array, Array], Array]:
    """The chance of one threat or need, from a logistic regression on its base rate and its readiness inputs."""

    def rows(rates: Array, inputs: Array) -> Array:
        # Scaled up, the base rate and the intercept are hardly held back.
        usual = np.column_stack([logit(rates.clip(_LEAST_RATE, 1 - _LEAST_RATE)), np.ones(len(rates))])
        return np.hstack([10 * usual, inputs])

    weights = fit_logistic(rows(rates, inputs), came, np.ones(len(came)), _THREAT_PENALTY)
    return lambda rates, inputs: sigmoid(rows(rates, inputs) @ weights)


def usual_army(states: States, model: ArmyModel) -> Array:
    """What was seen and not seen to die, plus the usual unseen count in that matchup at that time."""
    return states.block("seen")[:, unit_index_of(model.race).columns] + look_up(model.base, states)


def fit_army_baseline(seats: Sequence[PlayerExamples], model: ArmyModel, inputs: Inputs) -> Predictor:
    """Counts from a ridge regression that corrects `usual_army`, and never fewer than were seen lately."""
    reports = every_nth_report(seats, np.inf, _ARMY_STRIDE)
    examples = [(seat.states.take(at), true_counts(seat)[at]) for seat, at in zip(seats, reports, strict=True)]
    values = np.concatenate([inputs.of(states) for states, _ in examples])
    errors = np.concatenate([truth - usual_army(states, model) for states, truth in examples])
    standard = standardiser(values, 0.2)
    rows = standard(values)
    weights = np.linalg.solve(rows.T @ rows + _ARMY_PENALTY * np.eye(rows.shape[1]), rows.T @ errors)
    return lambda states: np.maximum(
        usual_army(states, model) + standard(inputs.of(states)) @ weights,
        states.block("fresh")[:, unit_index_of(model.race).columns],
    )


def standardiser(values: Array, least_spread: float) -> Callable[[Array], Array]:
    """Standard scores, and a last column of ones for the intercept."""
    mean, spread = values.mean(0, dtype=float), values.std(0, dtype=float) + least_spread
    return lambda rows: np.column_stack([(rows - mean) / spread, np.ones(len(rows))])


def _scouted_id(states: States, race: Race) -> str:
    names, frames = states.layout.names[states.layout.blocks["started_by"]], states.block("started_by")[0].tolist()
    dated = ((name.split(".")[1], frame) for name, frame in zip(names, frames, strict=True) if frame)
    return rules_of(race).describe(
        sorted(Step(int(frame), _TYPE_IDS[name]) for name, frame in dated if name in _TYPE_IDS)
    )
