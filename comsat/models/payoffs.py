"""How each opening has fared against each other, with the doubt that a few observed games leave."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from comsat.arrays import Stored, require, require_array
from comsat.storage import Array

SHRINK_GAMES = 10  # each cell starts with this many games at the matchup's mean
CONFIDENCE = 0.9


class Table(NamedTuple):
    """A Beta distribution of the win rate in each cell: its `mean`, and how many games it is `worth`."""

    mean: Array
    worth: Array
    games: Array  # really played

    @property
    def variance(self) -> Array:
        return self.mean * (1 - self.mean) / (self.worth + 1)

    def interval(self) -> tuple[Array, Array]:
        from scipy.special import betaincinv  # slow to import, and a live game never comes here

        wins, losses = self.mean * self.worth, (1 - self.mean) * self.worth
        return betaincinv(wins, losses, (1 - CONFIDENCE) / 2), betaincinv(wins, losses, (1 + CONFIDENCE) / 2)


class FactPayoff(Struct):
    """What each row's win rate gains where a fact is true of the enemy, over where it is false."""

    usual: Annotated[float, Meta(ge=0, le=1)]  # how often it is true, which the cells allow for already
    gains: list[Annotated[float, Meta(ge=-1, le=1)]]


class Payoffs(Struct):
    """Rows are one side's openings, and columns the enemy's. `won` and `played` are sums of the games' weights.

    `rates` are between players of equal strength, and `worth` is the games that each is as sure as. A model of
    version 1 has neither, and its cells are counts.
    """

    rows: list[str]
    columns: list[str]
    games: Stored
    won: Stored
    played: Stored
    mean: Annotated[float, Meta(gt=0, lt=1)]
    rates: Stored | None = None
    worth: Stored | None = None
    against: dict[str, FactPayoff] = {}

    def __post_init__(self) -> None:
        for array in self.games, self.won, self.played:
            require_array(array, np.float64, len(self.rows), len(self.columns))
        if self.rates is not None and self.worth is not None:
            for array in self.rates, self.worth:
                require_array(array, np.float64, len(self.rows), len(self.columns))
            require(((self.rates > 0) & (self.rates < 1) & (self.worth > 0)).all(), "a win rate is out of range")
        require(all(len(fact.gains) == len(self.rows) for fact in self.against.values()), "a fact's gains do not fit")
        require(
            (self.won >= 0).all() and (self.won <= self.played + 1e-9).all(),
            "wins must lie between 0 and the games played",
        )

    def cells(self, rows: Sequence[str | None], columns: Sequence[str]) -> list[Array]:
        """`games`, `won` and `played`, of these openings."""
        return [np.pad(array, (0, 1))[self._at(rows, columns)] for array in (self.games, self.won, self.played)]

    def table(self, rows: Sequence[str | None], columns: Sequence[str]) -> Table:
        """The cells of these openings. One that was never played has the matchup's mean."""
        at, (games, won, played) = self._at(rows, columns), self.cells(rows, columns)
        if self.rates is not None and self.worth is not None:
            fitted = (self.rates, self.mean), (self.worth, SHRINK_GAMES)
            rates, worth = (np.pad(array, (0, 1), constant_values=unplayed)[at] for array, unplayed in fitted)
            return Table(rates, worth, games)
        return Table((won + SHRINK_GAMES * self.mean) / (played + SHRINK_GAMES), played + SHRINK_GAMES, games)

    def _at(self, rows: Sequence[str | None], columns: Sequence[str]) -> tuple[Array, ...]:
        """-1 stands for an opening that is not here."""
        return np.ix_(
            *(
                np.array([known.index(id_) if id_ in known else -1 for id_ in ids], int)
                for known, ids in ((self.rows, rows), (self.columns, columns))
            )
        )

    def gains(self, rows: Sequence[str | None]) -> Array:
        """(rows, facts of `against`)"""
        gains = [[*fact.gains, 0.0] for fact in self.against.values()]
        return np.reshape(gains, (len(gains), len(self.rows) + 1)).T[self._at(rows, [])[0][:, 0]]

    def lead(self) -> Array:
        """Erickson's payoff: (wins - losses) / games, and 0 with no games."""
        return (2 * self.won - self.played) / np.maximum(self.played, 1e-12)


class Balance(NamedTuple):
    mix: Array  # how often to play each row
    value: float  # the win rate that the mix is sure of
    exploitability: Array  # how far under that each row falls, if the enemy knows it and replies best
    best_reply: Array  # the column that does so


def balance_of(win_rates: Array) -> Balance:
    """The equilibrium of a zero-sum game, for the player of the rows."""
    from scipy.optimize import linprog

    rows, columns = win_rates.shape
    solution = linprog(
        c=[*[0] * rows, -1],
        A_ub=np.column_stack([-win_rates.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[*[1] * rows, 0]],
        b_eq=[1],
    ).x
    return Balance(
        solution[:-1].clip(0), float(solution[-1]), (solution[-1] - win_rates.min(1)).clip(0), win_rates.argmin(1)
    )
