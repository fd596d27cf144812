"""Games as each player's seat in them, which is what most parts learn from."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from comsat.features.states import States
from comsat.game.rules import Race
from comsat.game.summary import PlayerSummary
from comsat.models.openings.rules import built_nothing
from comsat.storage import Array
from comsat.training.examples import GameExamples


class PlayerExamples(NamedTuple):
    game: GameExamples
    player: int

    @property
    def race(self) -> Race:
        return self.game.race(self.player)

    @property
    def enemy(self) -> "PlayerExamples":
        return PlayerExamples(self.game, 1 - self.player)

    @property
    def summary(self) -> PlayerSummary:
        return self.game.summary.players[self.player]

    @property
    def states(self) -> States:
        return self.game.states(self.player)

    @property
    def has_states(self) -> bool:
        return self.player in self.game.vectors

    @property
    def has_truth(self) -> bool:
        """Whether the game tells what this player saw, and beside it what the enemy really had."""
        return len(self.game.vectors) == 2

    @property
    def has_opening(self) -> bool:
        return not built_nothing(self.summary)

    @property
    def key(self) -> tuple[str, int]:
        return self.game.digest, self.player


def seats_of(
    games: Iterable[GameExamples], race: Race | None = None, enemy: Race | None = None
) -> list[PlayerExamples]:
    seats = (PlayerExamples(game, player) for game in games for player in (0, 1))
    return [seat for seat in seats if race in (None, seat.race) and enemy in (None, seat.enemy.race)]


def every_nth_report(
    seats: Sequence[PlayerExamples], last_frame: float, stride: int, frames_left: int = 0
) -> list[Array]:
    """Indices of every `stride`th report of each seat. Neighbouring reports are nearly the same, so few are lost."""
    return [
        np.flatnonzero(seat.states.frames <= min(last_frame, seat.game.summary.frames - frames_left))[
            at % stride :: stride
        ]
        for at, seat in enumerate(seats)
    ]
