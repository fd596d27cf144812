"""The chance of winning: logistic in transformed features, with weights that change with time."""

from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from comsat.arrays import Stored, require, require_array
from comsat.features.states import States
from comsat.game.rules import RACES
from comsat.kernels import clip, kernel
from comsat.models.inputs import Inputs
from comsat.storage import Array

Factor = Literal[
    "army",
    "economy",
    "workers",
    "bases",
    "bank",
    "buildings",
    "upgrades",
    "map",
    "macro",
    "losses",
    "momentum",
    "battles",
    "scouting",
    "pressure",
]
# What to say when a factor favours the player, and when it favours the enemy.
FACTOR_TEXTS: dict[Factor, tuple[str, str]] = {
    "army": ("ahead in army", "behind in army"),
    "economy": ("ahead in income", "behind in income"),
    "workers": ("ahead in workers", "behind in workers"),
    "bases": ("ahead in bases", "behind in bases"),
    "bank": ("better use of money", "worse use of money"),
    "buildings": ("ahead in buildings and tech", "behind in buildings and tech"),
    "upgrades": ("ahead in upgrades", "behind in upgrades"),
    "map": ("holding more of the map", "holding less of the map"),
    "macro": ("cleaner macro", "sloppier macro"),
    "losses": ("trading well", "trading badly"),
    "momentum": ("growing faster lately", "growing slower lately"),
    "battles": ("fighting battles better", "fighting battles worse"),
    "scouting": ("what scouting shows is good news", "what scouting shows is bad news"),
    "pressure": ("little pressure at home", "under attack at home"),
}


class CalibrationBin(Struct):
    stated: float
    won: float
    count: int


class Stalemate(Struct):
    """Once nothing has died for `after` frames, counted from `start` at the soonest, the log-odds fade to even."""

    start: int
    after: int
    half_life: Annotated[int, Meta(ge=1)]

    def trust(self, states: States) -> Array:
        quiet = np.minimum(states.column("frames_since_loss"), states.column("frames_since_kill"))
        overdue = np.minimum(quiet, states.frames - self.start) - self.after
        return 0.5 ** (np.maximum(overdue, 0) / self.half_life)


class WinModel(Struct, dict=True):
    """The tables hold at `knots`, and are interpolated between them. Matchups go by own race, then the enemy's."""

    inputs: Inputs
    factors: list[Factor]  # of each input
    knots: Stored
    centres: Stored  # (3, 3, knots, inputs): what is usual, and so says nothing
    weights: Stored  # likewise
    inertia: Annotated[float, Meta(ge=0, lt=1)]  # the share of each factor that is kept from the report before
    calibration: list[CalibrationBin]  # on games left out while it was fitted
    stalemate: Stalemate | None = None

    def __post_init__(self) -> None:
        require_array(self.knots, np.float64, None)
        require(len(self.knots) > 1 and (np.diff(self.knots) > 0).all(), "knots must rise")
        require(len(self.factors) == len(self.inputs), "each input needs a factor")
        for table in self.centres, self.weights:
            require_array(table, np.float32, 3, 3, len(self.knots), len(self.inputs))

    def weigh(self, states: States) -> Array:
        """(states, `FACTOR_TEXTS`): each factor's log-odds, before `steady`."""
        matchup = RACES.index(states.layout.own), RACES.index(states.layout.enemy)
        places = np.interp(states.frames, self.knots, np.arange(len(self.knots)))
        factors = np.zeros((len(places), len(FACTOR_TEXTS)))
        _weigh(self.inputs.of(states), places, self.centres[matchup], self.weights[matchup], self._factor_of, factors)
        return factors * self.stalemate.trust(states)[:, None] if self.stalemate else factors

    def steady(self, before: Array | None, now: Array) -> Array:
        return now if before is None else self.inertia * before + (1 - self.inertia) * now

    def log_odds(self, states: States) -> Array:
        """As reported, if `states` are one player's from the first frame on."""
        return smoothed(self.weigh(states).sum(1), self.inertia)

    @cached_property
    def _factor_of(self) -> Array:
        return np.array([list(FACTOR_TEXTS).index(factor) for factor in self.factors], np.int64)


@kernel
def _weigh(values: Array, places: Array, centres: Array, weights: Array, factor_of: Array, factors: Array) -> None:
    for state in range(len(values)):
        knot = clip(int(places[state]), 0, len(centres) - 2)
        share = places[state] - knot
        for at in range(len(factor_of)):
            centre = centres[knot, at] * (1 - share) + centres[knot + 1, at] * share
            weight = weights[knot, at] * (1 - share) + weights[knot + 1, at] * share
            factors[state, factor_of[at]] += (values[state, at] - centre) * weight


def smoothed(series: Array, inertia: float) -> Array:
    """`WinModel.steady` along the first axis."""
    from scipy.signal import lfilter  # slow to import, and a live game never comes here

    return lfilter([1 - inertia], [1, -inertia], series - series[0], axis=0) + series[0]
