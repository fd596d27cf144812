"""The battles of a game, found as its rows arrive (Erickson 2014).

One begins when a unit fights, is hurt or dies within 416 pixels of an enemy, and every finished unit that near joins
it. It ends when a side has nothing left in it, after 240 quiet frames, or after 2,880 in all, and is dropped if nothing
of value died. Times are good to 24 frames, and places to 192 pixels. Up to 4,096 units are followed at once.
"""

from dataclasses import dataclass

import numpy as np

from comsat.combat.profiles import LEVELS_SHAPE, MAX_LEVEL, RESEARCH_IDS
from comsat.combat.tracking import CAPACITY, FIGHT, MEMBER, NEVER, PROGRESS, TICK, TRACK, advance
from comsat.game.clock import MAX_FRAMES
from comsat.game.recording import Recording
from comsat.game.rows import FINISHED, UNIT_ROW, Rows
from comsat.game.rules import VALUE
from comsat.storage import Array


@dataclass(frozen=True, eq=False)
class Battle:
    """`start` and `end` are the frames of the first and last blows, and `x` and `y` the blows' mean place in pixels.

    `units` has a `MEMBER` for each unit, in order of entry: its `frame` of entry, `player`, `type`, `x`, `y`, `hp`
    and `shields` then, and `end_hp` and `end_shields`, which are 0 if it died.
    """

    start: int
    end: int
    x: int
    y: int
    units: Array
    levels: Array  # each player's research at the start, shape (2, *LEVELS_SHAPE)
    lost: tuple[int, int]  # the value of each player's dead


def value_by_player(units: Array, counted: Array) -> tuple[int, int]:
    """The summed value of each player's `units` for which `counted` is true."""
    first, second = np.bincount(units["player"], VALUE[units["type"]] * counted, 2).tolist()
    return int(first), int(second)


class BattleFinder:
    """Give it a game's full-view rows in order. How they are cut into updates makes no difference."""

    def __init__(self) -> None:
        self._tracks = np.zeros(CAPACITY, TRACK)
        self._members = np.zeros(CAPACITY, MEMBER)
        self._fights = np.zeros(CAPACITY, FIGHT)
        self._work = np.zeros((3, CAPACITY), np.int32)
        self._progress = np.zeros(1, PROGRESS)
        self._progress["tick"], self._progress["due"] = -TICK, NEVER
        self._researched_at = np.full((MAX_LEVEL, 2, *LEVELS_SHAPE), NEVER)

    def update(self, frame: int, rows: Rows) -> list[Battle]:
        """The battles that are known by `frame` to have ended, given the rows since the last call."""
        for at, player, kind, id_, level, state in rows.research.tolist():
            if state == FINISHED and player < 2 and kind < 2 and id_ < RESEARCH_IDS:
                reached = self._researched_at[: max(level, 1), player, kind, id_]
                np.minimum(reached, at, out=reached)
        return self._advance(rows.units.tobytes(), min(max(int(frame), -1), MAX_FRAMES), last=False)

    def finish(self) -> list[Battle]:
        """The battles that were still going on when the game ended."""
        return self._advance(b"", -1, last=True)

    def _advance(self, packed: bytes, frame: int, last: bool) -> list[Battle]:
        # Rows go through bytes so that the kernel meets one kind of array, and is compiled once.
        rows = np.frombuffer(packed, UNIT_ROW)
        self._progress["row"] = 0
        battles: list[Battle] = []
        while advance(rows, frame, last, self._tracks, self._members, self._fights, self._work, self._progress):
            ended = self._work[0, : self._progress["tracks"][0]]
            found = [self._battle(index, ended) for index in set(ended.tolist()) - {-1}]
            battles += sorted(found, key=lambda battle: (battle.end, battle.start, battle.x, battle.y))
        return battles

    def _battle(self, index: int, ended: Array) -> Battle:
        _, start, end, x, y, blows, *_ = self._fights[index].item()
        # Sorted by content, so that no trace of the units' ids is left.
        units = np.sort(self._members.view(f"S{MEMBER.itemsize}").take((ended == index).nonzero()[0])).view(MEMBER)
        units = units.take(units["frame"].argsort(kind="stable"))
        levels = (self._researched_at <= start).sum(axis=0, dtype=np.uint8)
        lost = value_by_player(units, units["end_hp"] == 0)
        return Battle(max(start, 0), end, x // blows, y // blows, units, levels, lost)


def battles_of(recording: Recording) -> list[Battle]:
    """Every battle of a full-view recording, the one that the game ended in included."""
    finder = BattleFinder()
    return finder.update(recording.header.frames, recording.rows) + finder.finish()
