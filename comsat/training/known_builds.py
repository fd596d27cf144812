"""Gather one race's known builds, and the evidence that a training game gives without its own."""

from collections.abc import Sequence

import numpy as np

from comsat.game.rules import RACES, Race
from comsat.models.evidence import Evidence, evidence_of
from comsat.models.facts.known_builds import KnownBuilds
from comsat.models.inputs import Inputs
from comsat.storage import Array
from comsat.training.players import PlayerExamples

MOST_KNOWN_BUILDS = 800  # each report weighs them all
_LEFT_OUT = -1e4


def fit_known_builds(race: Race, builders: Sequence[PlayerExamples]) -> KnownBuilds:
    """`builders` are of that race, and have their true starts. Games come in an order that is as good as random."""
    builders = builders[:MOST_KNOWN_BUILDS]
    tables = [seat.game.starts[seat.player] for seat in builders]
    ends = [
        (end, seat.game.summary.frames, RACES.index(seat.enemy.race))
        for end, seat in zip(np.cumsum([len(table) for table in tables]), builders, strict=True)
    ]
    weights = np.array([seat.game.weight for seat in builders], np.float32)
    return KnownBuilds(race, np.concatenate(tables), np.array(ends, np.int32), weights / weights.max())


class Teacher:
    """Evidence as it would be in a game that the model has not seen.

    A game's own build would fit too well. Every other game is also stripped of all builds by the same player, since
    bots repeat themselves, and a network that saw only familiar ones would be too sure of a stranger.
    """

    def __init__(self, inputs: Inputs, known: KnownBuilds, builders: Sequence[PlayerExamples]) -> None:
        self.inputs, self.known, self._builders = inputs, known, builders
        owners = {seat.game.starts[seat.player].tobytes(): seat for seat in builders}
        self._owners = [owners.get(table.tobytes()) for table in known.tables]
        self._games = np.array([seat.game.digest if seat else "" for seat in self._owners])
        self._names = np.array([seat.summary.name if seat else "" for seat in self._owners])

    def evidence(self, seat: PlayerExamples, reports: Array) -> Evidence:
        evidence = evidence_of(seat.states.take(reports), self.inputs, self.known)
        left_out = self._games == seat.game.digest
        if meets_stranger(seat) and not (same := left_out | (self._names == seat.enemy.summary.name)).all():
            left_out = same
        evidence.scores[:, left_out] = _LEFT_OUT
        return evidence


def meets_stranger(seat: PlayerExamples) -> bool:
    return bool(seat.enemy.summary.name) and (seat.game.number // 7 + seat.player) % 3 == 0
