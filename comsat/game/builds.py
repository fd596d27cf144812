"""True build orders: what a player really started, and when."""

from typing import NamedTuple

import numpy as np

from comsat.game.recording import Recording
from comsat.game.rows import COMPLETED, GONE, HALLUCINATION, STARTED, of_player, sorted_by
from comsat.game.rules import (
    CANONICAL,
    COCOON,
    EGG,
    IS_BUILDING,
    LURKER_EGG,
    RESEARCH,
    UNITS,
    Research,
    type_id,
    type_ids,
)

_FIRST_FRAMES = 60  # in which what a player begins with appears
_LURKER = type_id("Lurker")
_ARCHONS = type_ids("Archon Dark_Archon")
_HATCHES_INTO = {
    EGG: {unit.id for unit in UNITS.values() if unit.made_by == type_id("Larva")} - {EGG},
    COCOON: set(type_ids("Guardian Devourer")),
}


class Step(NamedTuple):
    """Something started. `x` and `y` are its centre in pixels, or -1 where the source does not tell."""

    frame: int
    type: int
    x: int = -1
    y: int = -1


def build_order(recording: Recording, player: int) -> list[Step]:
    """Every unit, building, morph and add-on that was started, in order of time, even if cancelled later.

    What appears already finished was not started: the first units, larvae, mines, and what changes hands.
    An egg or cocoon that never hatched is left out, since no row says what it held.
    """
    rows = sorted_by(of_player(recording.rows.units, player), "unit")
    rows = rows.compress(rows["flags"] & HALLUCINATION == 0)
    types = CANONICAL[rows["type"]]
    fresh = np.ones(len(rows), bool)
    fresh[1:] = (rows["unit"][1:] != rows["unit"][:-1]) | (rows["flags"][:-1] & GONE != 0)
    changes = np.flatnonzero(fresh | (types != np.roll(types, 1)))

    steps: list[Step] = []
    before = Step(0, -1)
    columns = fresh, rows["flags"] & COMPLETED, rows["frame"], types, rows["x"], rows["y"]
    for is_fresh, finished, *fields in zip(*(column[changes].tolist() for column in columns), strict=True):
        now, was = Step(*fields), -1 if is_fresh else before.type
        if was in _HATCHES_INTO:
            if now.type in _HATCHES_INTO[was]:
                steps += [before._replace(type=now.type)] * (2 if "two_per_egg" in UNITS[now.type].traits else 1)
        elif now.type == LURKER_EGG:
            steps.append(now._replace(type=_LURKER))
        elif was != LURKER_EGG and now.type in UNITS and now.type not in _HATCHES_INTO:
            merged = now.type in _ARCHONS and not is_fresh
            if merged or not finished:
                steps.append(now)
        before = now
    return sorted(steps)


def finished_buildings(recording: Recording, player: int) -> list[Step]:
    """Those that were finished during the game, in order of time."""
    rows = recording.rows.units
    rows = rows.compress(IS_BUILDING[rows["type"]] & (rows["player"] == player) & (rows["flags"] & COMPLETED != 0))
    first = rows.take(np.unique(rows["unit"].astype(np.int64) << 8 | rows["type"], return_index=True)[1])
    return sorted(Step(*row) for row in first[["frame", "type", "x", "y"]].tolist() if row[0] > _FIRST_FRAMES)


def research_order(recording: Recording, player: int) -> list[tuple[int, Research]]:
    """Each tech and upgrade level that was started, with its frame."""
    rows = of_player(recording.rows.research, player)
    keyed = (
        (frame, (kind, id_, level if kind else 1))
        for frame, _, kind, id_, level, state in rows.tolist()
        if state == STARTED
    )
    return [(frame, RESEARCH[key]) for frame, key in keyed if key in RESEARCH]
