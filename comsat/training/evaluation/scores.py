"""Sums kept game by game, since the reports of one game are not independent, and the figures that come of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import hypot
from statistics import fmean
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from comsat.storage import Array
from comsat.training.examples import GameExamples

_RESAMPLES = 1000
_BINS = 10
_LEAST_MEAN = 1e-4

# From summed columns, the first of which counts, to the figure and its baseline.
Formula = Callable[[Array], tuple[Array, Array]]


def _divisor(sums: Array, column: int) -> Array:
    """NaN where it is as good as 0. Against a baseline that makes no error, as on a few games, there is no skill."""
    return np.where(sums[column] > _LEAST_MEAN * sums[0], sums[column], np.nan)


def mean(sums: Array) -> tuple[Array, Array]:
    return sums[1] / sums[0], sums[2] / sums[0]


def ratio(sums: Array) -> tuple[Array, Array]:
    return sums[1] / _divisor(sums, 2), np.ones_like(sums[0])


def share(sums: Array) -> tuple[Array, Array]:
    """Both as a share of a third column."""
    return sums[1] / _divisor(sums, 3), sums[2] / _divisor(sums, 3)


def root_share(sums: Array) -> tuple[Array, Array]:
    value, baseline = share(sums)
    return np.sqrt(value), np.sqrt(baseline)


def skill(sums: Array) -> tuple[Array, Array]:
    return 1 - ratio(sums)[0], np.zeros_like(sums[0])


def skills(sums: Array) -> tuple[Array, Array]:
    """Both as the share of a third column's error that they remove."""
    value, baseline = share(sums)
    return 1 - value, 1 - baseline


def calibration_error(sums: Array) -> tuple[Array, Array]:
    return abs(sums[1:]).sum(0) / sums[0], np.zeros_like(sums[0])


class Measure(NamedTuple):
    part: str
    name: str
    baseline: str
    formula: Formula = mean


class Figure(Struct):
    """`low` and `high` are a 95% interval, from resampling the games."""

    part: str
    name: str
    value: float
    low: float
    high: float
    baseline: float
    baseline_name: str
    count: int
    games: int


class Scores:
    def __init__(self) -> None:
        self._sums: dict[Measure, dict[str, Array]] = defaultdict(dict)

    def add(self, measure: Measure, game: GameExamples, values: Array, *baselines: Array | float) -> None:
        sums = (np.broadcast_to(column, values.shape).sum(dtype=float) for column in (values, *baselines))
        self._add(measure, game, [values.size, *sums])

    def add_calibration(self, part: str, name: str, game: GameExamples, chances: Array, outcome: bool) -> None:
        gaps = np.bincount(np.minimum(chances * _BINS, _BINS - 1).astype(int), chances - outcome, _BINS)
        self._add(Measure(part, name, "perfect", calibration_error), game, [len(chances), *gaps])

    def merge(self, other: "Scores") -> None:
        for measure, games in other._sums.items():
            for digest, sums in games.items():
                self._sums[measure][digest] = self._sums[measure].get(digest, 0) + sums

    def by_measure(self) -> dict[Measure, dict[str, Array]]:
        """Each game's sums, by its digest. The measures of one part come together."""
        parts = list(dict.fromkeys(measure.part for measure in self._sums))
        return dict(sorted(self._sums.items(), key=lambda entry: parts.index(entry[0].part)))

    def figures(self, games: Iterable[GameExamples] | None = None) -> list[Figure]:
        """Over all games, or only these. One that the games leave undefined is left out."""
        chosen, figures = {game.digest for game in games or ()}, []
        for measure, by_game in self.by_measure().items():
            if sums := [row for digest, row in by_game.items() if games is None or digest in chosen]:
                figures.append(figure_of(measure, np.array(sums)))
        return [figure for figure in figures if np.isfinite(figure.value)]

    def _add(self, measure: Measure, game: GameExamples, sums: list[float]) -> None:
        games = self._sums[measure]
        if sums[0]:
            games[game.digest] = games.get(game.digest, 0) + np.array(sums, float)


def resampled(measure: Measure, sums: Array) -> Array:
    """The figure in each resampling of the games, which is the same for any as many games."""
    draws = np.random.default_rng(0).multinomial(len(sums), np.full(len(sums), 1 / len(sums)), _RESAMPLES)
    return measure.formula((draws @ sums).T)[0]


def interval_of(values: Array, value: float) -> list[float]:
    defined = values[np.isfinite(values)]
    return np.quantile(defined, [0.025, 0.975]).tolist() if len(defined) else [value, value]


def figure_of(measure: Measure, sums: Array) -> Figure:
    value, baseline = map(float, measure.formula(sums.sum(0)))
    low, high = interval_of(resampled(measure, sums), value)
    return Figure(
        measure.part, measure.name, value, low, high, baseline, measure.baseline, int(sums[:, 0].sum()), len(sums)
    )


def mean_figures(groups: Sequence[Scores]) -> list[Figure]:
    """Each group weighs the same, however many games it has. The interval is of those groups, and not of others."""
    found: dict[tuple[str, str, str], list[Figure]] = defaultdict(list)
    for figure in (figure for scores in groups for figure in scores.figures()):
        found[figure.part, figure.name, figure.baseline_name].append(figure)
    parts = list(dict.fromkeys(part for part, _, _ in found))
    return [_mean_figure(found[key]) for key in sorted(found, key=lambda key: parts.index(key[0]))]


def _mean_figure(figures: Sequence[Figure]) -> Figure:
    value = fmean(each.value for each in figures)
    return replace(
        figures[0],
        value=value,
        low=value - hypot(*(each.value - each.low for each in figures)) / len(figures),
        high=value + hypot(*(each.high - each.value for each in figures)) / len(figures),
        baseline=fmean(each.baseline for each in figures),
        count=sum(each.count for each in figures),
        games=sum(each.games for each in figures),
    )
