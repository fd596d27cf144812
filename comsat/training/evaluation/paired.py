"""Two models on the same games. The games are resampled alike for both, so what a game does to both cancels out."""

from typing import Any

import numpy as np
from msgspec.structs import asdict

from comsat.training.evaluation.scores import Figure, Scores, figure_of, interval_of, resampled


class Difference(Figure):
    """The `baseline` is the other model's figure. The difference from it has a 95% interval of its own."""

    difference: float
    difference_low: float
    difference_high: float


def differences(ours: Scores, theirs: Scores, their_name: str) -> list[Difference]:
    """Of each measure that both have, on the games that both were scored on."""
    found, their_sums = [], theirs.by_measure()
    for measure, games in ours.by_measure().items():
        others = their_sums.get(measure, {})
        if not (shared := [digest for digest in games if digest in others]):
            continue
        sums, other_sums = (np.array([each[digest] for digest in shared]) for each in (games, others))
        figure, other = figure_of(measure, sums), figure_of(measure, other_sums)
        if np.isfinite(difference := figure.value - other.value):
            low, high = interval_of(resampled(measure, sums) - resampled(measure, other_sums), difference)
            fields: dict[str, Any] = asdict(figure) | {"baseline": other.value, "baseline_name": their_name}
            found.append(Difference(**fields, difference=difference, difference_low=low, difference_high=high))
    return found
