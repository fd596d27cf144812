"""What a player started, as the table that facts are judged on: exact in hindsight, and as intervals from scouting."""

from collections import Counter
from collections.abc import Iterable
from math import ceil, hypot

import numpy as np

from comsat.game.builds import Step
from comsat.game.facts.declaration import FACT_FRAMES, FAR, MOST_COPIES, code_of
from comsat.game.header import Point
from comsat.game.rules import IS_BUILDING, Research
from comsat.game.summary import GameSummary
from comsat.storage import Array

# The columns of a table, which is int16. A row is one start, or one unit's first visit to the other player's base.
# It came from the frame AFTER to the frame BY, and lies from NEAR to FAR pixels from each start location.
ITEM, VISIT, AFTER, BY, HOME_NEAR, HOME_FAR, US_NEAR, US_FAR = range(8)
COLUMNS = 8
NOWHERE = 0, FAR


def distance(x: int, y: int, starts: Iterable[Point | None]) -> tuple[int, int]:
    """The least and most pixels from a place to these start locations. Rounded up, so that `over` and `within` hold."""
    apart = [ceil(hypot(x - start[0], y - start[1])) for start in starts if start and x >= 0]
    return (min(min(apart), FAR), min(max(apart), FAR)) if apart else NOWHERE


def table_of(
    build: Iterable[Step],
    home: Point | None = None,
    other_home: Point | None = None,
    research: Iterable[tuple[int, Research]] = (),
    visits: Iterable[Step] = (),
) -> Array:
    rows = [
        (type_, 0, frame, frame, *distance(x, y, [home]), *distance(x, y, [other_home]))
        if IS_BUILDING[type_]
        else (type_, 0, frame, frame, *NOWHERE, *NOWHERE)
        for frame, type_, x, y in build
        if frame <= FACT_FRAMES
    ]
    rows += [(code_of(item), 0, frame, frame, *NOWHERE, *NOWHERE) for frame, item in research if item.level == 1]
    rows += [(step.type, 1, step.frame, step.frame, *NOWHERE, *NOWHERE) for step in visits]
    copies: Counter[tuple[int, ...]] = Counter()
    kept = []
    for row in rows:
        copies[row[:AFTER]] += 1
        if row[BY] <= FACT_FRAMES and copies[row[:AFTER]] <= MOST_COPIES:
            kept.append(row)
    return np.array(kept, np.int16).reshape(-1, COLUMNS)


def true_starts(game: GameSummary, player: int, steps: list[Step] | None = None) -> Array:
    """Of their build, or of other `steps` of theirs."""
    own, other_home = game.players[player], game.players[1 - player].start if len(game.players) == 2 else None
    build = own.build if steps is None else steps
    return table_of(build or [], own.start, other_home, own.research, own.visits or [])
