"""A model, and the games on which it is scored."""

from collections.abc import Callable
from typing import NamedTuple

import msgspec
import numpy as np

from comsat.game.rules import Race
from comsat.models.model import Model
from comsat.training.examples import GameExamples
from comsat.training.players import PlayerExamples, seats_of


class Fold(NamedTuple):
    model: Model
    test: list[GameExamples]
    train: list[GameExamples]  # empty for a model that was trained elsewhere
    donor: Model | None = None  # where the parts came from that `train` could not teach
    opponent: str | None = None  # if given, only the seats that face this player are scored

    def seats(self, race: Race | None = None, enemy: Race | None = None) -> list[PlayerExamples]:
        """Those to score."""
        return [seat for seat in seats_of(self.test, race, enemy) if self.opponent in (None, seat.enemy.summary.name)]

    def learned(self, part: Callable[..., object], *where: object) -> bool:
        """Whether `part(model, *where)` is not the donor's, which may have seen the test games and must not be scored.

        The fitted numbers are compared, so no change in how a part is named can let one through.
        """
        return self.donor is None or _content(part(self.model, *where)) != _content(part(self.donor, *where))


def _content(part: object) -> bytes:
    return msgspec.msgpack.encode(part, enc_hook=np.ndarray.tobytes)
