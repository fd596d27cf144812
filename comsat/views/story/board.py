"""The map and all that stands on it at each moment, packed for `static/map.js`. Bytes go as base64."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from comsat.game.header import Setup
from comsat.game.other_types import RESOURCES
from comsat.game.rows import COMPLETED, LOADED, SEEN
from comsat.game.rules import COCOON, EGG, IS_BUILDING, LARVA, LURKER_EGG, UNITS, by_type
from comsat.review.fights import Fight
from comsat.review.timeline import GameTimeline
from comsat.storage import Array

_TILE = 32
_OUT_OF_SIGHT, _UNFINISHED = 1, 2
# A unit in training is not out yet, but a Zerg egg is.
_OUT_UNFINISHED = by_type(lambda unit: unit.building or unit.id in (EGG, LURKER_EGG, COCOON), bool)


def board_of(timeline: GameTimeline, battles: Sequence[Fight]) -> dict[str, Any]:
    setup = timeline.setup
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
            {
                "frame": moment.frame,
                "sight": moment.sight,
                "own": _units(moment.own, setup),
                "seen": _units(moment.seen, setup, sighted=True),
                "enemy": _units(moment.enemy, setup),
            }
            for moment in timeline.moments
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


def _units(rows: Array, setup: Setup, sighted: bool = False) -> bytes:
    """Four bytes for each that is on the map, buildings first: x, y, type and state."""
    types, flags = rows["type"], rows["flags"]
    out = (flags & COMPLETED != 0) | _OUT_UNFINISHED[types] | sighted
    rows = rows.compress(out & (flags & LOADED == 0) & (types != LARVA))
    rows = rows.take(np.argsort(~IS_BUILDING[rows["type"]], kind="stable"))
    state = (sighted & (rows["flags"] & SEEN == 0)) * _OUT_OF_SIGHT + (rows["flags"] & COMPLETED == 0) * _UNFINISHED
    return np.column_stack([_places(rows, setup), rows["type"], state]).astype(np.uint8).tobytes()
