"""The map and all that stands on it at each moment, packed for `static/map.js`. Bytes go as base64."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from comsat.game.header import Setup
from comsat.game.other_types import RESOURCES
from comsat.game.rows import COMPLETED, LOADED, SEEN, UNIT_ROW
from comsat.game.rules import COCOON, EGG, IS_BUILDING, LARVA, LURKER_EGG, UNITS, by_type
from comsat.review.fights import Fight
from comsat.review.timeline import GameTimeline
from comsat.storage import Array

_TILE = 32
_OUT_OF_SIGHT, _UNFINISHED = 1, 2
# A unit in training is not out yet, but a Zerg egg is.
_OUT_UNFINISHED = by_type(lambda unit: unit.building or unit.id in (EGG, LURKER_EGG, COCOON), bool)


def board_of(timeline: GameTimeline, battles: Sequence[Fight]) -> dict[str, Any]:
    setup, moments = timeline.setup, timeline.moments
    resources = setup.terrain.neutrals[np.isin(setup.terrain.neutrals["type"], RESOURCES)]
    return {
        "width": setup.map.width,
        "height": setup.map.height,
        "ground": _ground(setup).tobytes(),
        "resources": _places(resources, setup).tobytes(),
        "whole": timeline.whole,
        "battles": [
            {"start": each.start, "end": each.end, "x": each.place.real // _TILE, "y": each.place.imag // _TILE}
            for each in battles
        ],
        "types": {
            id_: {"label": unit.label, "building": unit.building, "tiles": round(unit.width / _TILE, 1)}
            for id_, unit in UNITS.items()
        },
        "moments": [
            {"frame": moment.frame, "sight": moment.sight, "own": own, "seen": seen, "enemy": enemy}
            for moment, own, seen, enemy in zip(
                moments,
                _units([moment.own for moment in moments], setup),
                _units([moment.seen for moment in moments], setup, sighted=True),
                _units([moment.enemy for moment in moments], setup),
                strict=True,
            )
        ],
    }


def _ground(setup: Setup) -> Array:
    """A byte for each tile: 0 where most of it cannot be walked, else 1 to 3 for its height."""
    width, height = setup.map.width, setup.map.height
    walkable = np.unpackbits(setup.terrain.walkable, axis=1, count=width * 4).reshape(height, 4, width, 4)
    return ((walkable.mean((1, 3)) > 0.5) * (np.minimum(setup.terrain.ground_height // 2, 2) + 1)).astype(np.uint8)


def _places(rows: Array, setup: Setup) -> Array:
    """x and y in 256ths of the map."""
    size = np.array([setup.map.width, setup.map.height]) * _TILE
    return (np.column_stack([rows["x"], rows["y"]]) / size * 256).clip(0, 255).astype(np.uint8)


def _units(tables: Sequence[Array], setup: Setup, sighted: bool = False) -> list[bytes]:
    """For each table, four bytes for each unit that is on the map, buildings first: x, y, type and state."""
    rows = np.frombuffer(b"".join(table.tobytes() for table in tables), UNIT_ROW)
    table = np.repeat(np.arange(len(tables)), [*map(len, tables)])
    types, flags = rows["type"], rows["flags"]
    out = (flags & COMPLETED != 0) | _OUT_UNFINISHED[types] | sighted
    shown = np.flatnonzero(out & (flags & LOADED == 0) & (types != LARVA))
    rows = rows.take(shown[np.argsort(2 * table[shown] + ~IS_BUILDING[types[shown]], kind="stable")])
    state = (sighted & (rows["flags"] & SEEN == 0)) * _OUT_OF_SIGHT + (rows["flags"] & COMPLETED == 0) * _UNFINISHED
    packed = np.column_stack([_places(rows, setup), rows["type"], state]).astype(np.uint8)
    return [part.tobytes() for part in np.split(packed, np.searchsorted(table[shown], range(1, len(tables))))]
