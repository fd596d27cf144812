"""Gather one race's known builds, and the evidence that a training game gives without its own."""

from collections.abc import Sequence

import numpy as np

from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.facts.starts import AFTER, BY
from comsat.game.rules import RACES, Race
from comsat.models.evidence import Evidence, evidence_of
from comsat.models.facts.known_builds import BOT, HUMAN, SLOWED, UNKNOWN, Costs, KnownBuilds
from comsat.models.inputs import Inputs
from comsat.storage import Array
from comsat.training.examples import GameExamples
from comsat.training.players import PlayerExamples

MOST_KNOWN_BUILDS = 800  # each report weighs them all
COSTS = Costs(
    unseen_natural=0.8,
    unseen_expansion=3.5,
    unseen_long=0.15,
    other_matchup=1.2,
    other_matchup_by_hand=4.0,
    origin=(0.0, 0.0, 2.4, 0.0),
    origin_by_hand=(0.0, 3.0, 0.0, 4.0),
    unseen_in_empty_main=5.0,
    tallies=((1.1, 0.7), (4.0, 2.5), (2.1, 1.3)),
)
SLOWER = 1.05, 1.3  # the least and most times as long that a copy of a bot's build takes
LEFT_OUT = -1e4


def origin_of(game: GameExamples) -> int:
    """Only a player's own rows tell how they played, so a replay may be of either kind."""
    if not game.vectors:
        return UNKNOWN
    return HUMAN if any(game.states(player).column("by_hand").any() for player in game.vectors) else BOT


def fit_known_builds(race: Race, builders: Sequence[PlayerExamples], costs: Costs = COSTS) -> KnownBuilds:
    """`builders` are of that race, and have their true starts. Games come in an order that is as good as random.

    Many bots play a known build, only later, so each bot's build has a slower copy after all the real ones.
    """
    builds = _builds(builders)
    tables = [_slowed(seat.game.starts[seat.player], pace) for seat, _, pace in builds]
    ends = [
        (end, seat.game.summary.frames * pace, RACES.index(seat.enemy.race))
        for end, (seat, _, pace) in zip(np.cumsum([len(table) for table in tables]), builds, strict=True)
    ]
    weights = np.array([seat.game.weight for seat, _, _ in builds], np.float32)
    origins = np.array([origin for _, origin, _ in builds], np.int8)
    return KnownBuilds(race, np.concatenate(tables), np.array(ends, np.int32), weights / weights.max(), costs, origins)


def _builds(builders: Sequence[PlayerExamples]) -> list[tuple[PlayerExamples, int, float]]:
    """Each with its origin, and how many times as long it takes."""
    real = [(seat, origin_of(seat.game), 1.0) for seat in builders[:MOST_KNOWN_BUILDS]]
    bots = [seat for seat, origin, _ in real if origin == BOT]
    paces = np.random.default_rng(0).uniform(*SLOWER, len(bots)).tolist()
    return [*real, *((seat, SLOWED, pace) for seat, pace in zip(bots, paces, strict=True))][:MOST_KNOWN_BUILDS]


def _slowed(table: Array, pace: float) -> Array:
    slowed = table.copy()
    slowed[:, [AFTER, BY]] = table[:, [AFTER, BY]] * pace
    return slowed[slowed[:, BY] <= FACT_FRAMES]


class HeldOutEvidence:
    """Evidence for a training game, as it would be if the model had not seen that game.

    A game's own build would fit too well. Bots repeat themselves, and a network that saw only familiar ones would
    be too sure of a stranger, so where `meets_stranger` all builds by that enemy are left out too.
    """

    def __init__(self, inputs: Inputs, known: KnownBuilds, builders: Sequence[PlayerExamples]) -> None:
        self.inputs, self.known = inputs, known
        owners = {_slowed(seat.game.starts[seat.player], pace).tobytes(): seat for seat, _, pace in _builds(builders)}
        found = [owners.get(table.tobytes()) for table in known.tables]
        self._games = np.array([seat.game.digest if seat else "" for seat in found])
        self._names = np.array([seat.summary.name if seat else "" for seat in found])

    def left_out(self, seat: PlayerExamples) -> Array:
        """Which of the known builds."""
        return self.all_by(seat.enemy) if meets_stranger(seat) else self._games == seat.game.digest

    def all_by(self, builder: PlayerExamples) -> Array:
        """The builds of that player and of that game; or only the game's, if none would be left."""
        own = self._games == builder.game.digest
        theirs = own | (self._names == builder.summary.name)
        return own if theirs.all() else theirs

    def evidence(self, seat: PlayerExamples, reports: Array) -> Evidence:
        evidence = evidence_of(seat.states.take(reports), self.inputs, self.known)
        evidence.scores[:, self.left_out(seat)] = LEFT_OUT
        return evidence


def meets_stranger(seat: PlayerExamples) -> bool:
    """Against a bot always, and against a human in one game of three."""
    by_lot = (seat.game.number // 7 + seat.player) % 3 == 0
    return bool(seat.enemy.summary.name) and (by_lot or origin_of(seat.game) == BOT)
