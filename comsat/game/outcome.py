"""Who won. A replay does not say, so it is worked out from who left and what they still had."""

from typing import Literal, NamedTuple

from comsat.game.live_units import LiveUnits
from comsat.game.recording import Recording
from comsat.game.rules import VALUE

CLEAR_LEAD = 1.5
BEATEN_PERCENT = 25  # a bot that leaves with less chance of winning than this has lost

# A "ruling" is a ladder's, of a game that was not played out.
Basis = Literal["engine", "defeated", "left", "saver", "worth", "ladder", "ruling"]


class Outcome(NamedTuple):
    winner: int | None = None
    basis: Basis | None = None

    @property
    def independent(self) -> bool:
        """Whether there is a winner that was not read off the final state, which would flatter a model of state."""
        return self.basis not in (None, "worth", "ruling")


def worth(recording: Recording, player: int) -> int:
    """The summed value of the player's units and buildings at the end."""
    live_units = LiveUnits()
    live_units.update(recording.rows.units, player)
    return int(live_units.counts() @ VALUE)


def outcome_of(recording: Recording) -> Outcome:
    header = recording.header
    if header.winner is not None:
        return Outcome(header.winner, "engine")
    if (loser := first_to_go([player.defeated for player in header.players])) is not None:
        return Outcome(1 - loser, "defeated")

    leader = None
    if header.view is None:
        worths = worth(recording, 0), worth(recording, 1)
        leader = next((side for side in (0, 1) if worths[side] > CLEAR_LEAD * worths[1 - side]), None)
    leaver = first_to_go([player.left for player in header.players])
    loser = header.saver if leaver is None else leaver
    if loser is not None:
        return Outcome() if leader == loser else Outcome(1 - loser, "saver" if leaver is None else "left")
    return Outcome() if leader is None else Outcome(leader, "worth")


def first_to_go(frames: list[int | None]) -> int | None:
    """The index of the earliest frame given, or None if there is none or it is shared."""
    earliest = min((frame for frame in frames if frame is not None), default=None)
    return None if earliest is None or frames.count(earliest) > 1 else frames.index(earliest)
