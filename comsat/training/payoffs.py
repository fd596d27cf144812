"""Count how each opening fared against each other."""

from collections.abc import Mapping, Sequence

import numpy as np

from comsat.models.payoffs import Payoffs
from comsat.training.players import PlayerExamples

_EVEN_GAMES = 10  # a matchup's mean starts with this many games at a half

Labels = Mapping[tuple[str, int], int]  # the index of an opening, by `PlayerExamples.key`


def fit_payoffs(seats: Sequence[PlayerExamples], labels: Labels, rows: list[str], columns: list[str]) -> Payoffs:
    """`seats` are of one side of a matchup. A game counts if it has a winner and both openings."""
    games, won, played = np.zeros((3, len(rows), len(columns)))
    for seat in seats:
        if seat.game.winner is not None and seat.key in labels and seat.enemy.key in labels:
            cell = labels[seat.key], labels[seat.enemy.key]
            games[cell] += 1
            played[cell] += seat.game.weight
            won[cell] += seat.game.weight * (seat.game.winner == seat.player)
    return Payoffs(
        rows, columns, games, won, played, float((won.sum() + _EVEN_GAMES / 2) / (played.sum() + _EVEN_GAMES))
    )
