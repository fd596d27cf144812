"""The chance of winning as the game goes on, and the few things that weigh most."""

from comsat.agent.reports import WinFactor
from comsat.arrays import sigmoid
from comsat.models.win import FACTOR_TEXTS, WinModel
from comsat.storage import Array

_MOST_FACTORS = 3
_LEAST_WEIGHT = 0.02


class WinEstimator:
    def __init__(self, model: WinModel) -> None:
        self._model = model
        self._weights: Array | None = None

    def update(self, weighed: Array) -> tuple[float, list[WinFactor]]:
        """From the next state's row of `WinModel.weigh`."""
        self._weights = self._model.steady(self._weights, weighed)
        weights = self._weights.tolist()
        heaviest = sorted(zip(weights, FACTOR_TEXTS, strict=True), key=lambda pair: -abs(pair[0]))[:_MOST_FACTORS]
        factors = [
            WinFactor(name=name, text=FACTOR_TEXTS[name][weight < 0], weight=round(weight, 3))
            for weight, name in heaviest
            if abs(weight) >= _LEAST_WEIGHT
        ]
        # Never quite sure: a game can always be thrown away.
        return round(min(max(float(sigmoid(sum(weights))), 0.002), 0.998), 6), factors
