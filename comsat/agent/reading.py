"""What the models say of a run of snapshots. Each takes the whole run at once, which costs little more than one."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from comsat.agent.enemy import EnemyEstimator
from comsat.agent.mixture import RaceMixture, mixed_attacks, mixed_counts
from comsat.agent.snapshot import Snapshot
from comsat.features.states import joined
from comsat.models.model import Model
from comsat.models.win import WinModel
from comsat.storage import Array


class Reading:
    """The snapshots have one layout, and lie on one side of `FACT_FRAMES`. Lists and arrays have a row for each."""

    def __init__(
        self, model: Model, win: WinModel, estimators: Sequence[EnemyEstimator], snapshots: Sequence[Snapshot]
    ) -> None:
        self._model, self._win, self._estimators = model, win, estimators
        self._frames, self._states = [each.frame for each in snapshots], joined([each.states for each in snapshots])
        self._by_race = [self._states.supposing(estimator.race) for estimator in estimators]
        tables = [each.seen_starts for each in snapshots]
        self._forecasts = [
            estimator.forecast(states, tables) for estimator, states in zip(estimators, self._by_race, strict=True)
        ]
        self._counts = mixed_counts(self._forecasts)
        self.attacks = mixed_attacks(self._forecasts, self._frames, model.attack.given_soon)
        strengths = model.fights.strengths(np.array([each.own_counts for each in snapshots]))
        risks = model.risk.chances(self._states, strengths, self._counts, [each.probability for each in self.attacks])
        self.strengths: list[list[float]] = strengths.tolist()
        each = [
            estimator.risk(states, forecast.recall, risks)
            for estimator, states, forecast in zip(estimators, self._by_race, self._forecasts, strict=True)
        ]
        self.risks = [round(risk, 4) for risk in _mean(each).tolist()]

    def enemies(self) -> Iterator[RaceMixture]:
        """Can be gone through once."""
        estimates = zip(*(forecast.estimates for forecast in self._forecasts), strict=True)
        return map(RaceMixture, self._frames, estimates, self._counts)

    @cached_property
    def purchases(self) -> Array:
        return self._model.purchases[self._states.layout.own].shares(self._states, self._counts)

    @cached_property
    def win_factors(self) -> Array:
        return _mean([self._win.weigh(states) for states in self._by_race])


def _mean(by_race: Sequence[Array]) -> Array:
    return by_race[0] if len(by_race) == 1 else sum(by_race[1:], by_race[0]) / len(by_race)
