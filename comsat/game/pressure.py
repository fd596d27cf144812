"""What comes to a player's base: the enemy's pressure, attacks, and each unit's first visit."""

from typing import Any

import numpy as np

from comsat.game.builds import Step
from comsat.game.clock import REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES, VISIT_PIXELS
from comsat.game.recording import Recording
from comsat.game.rows import COMPLETED, GONE, HALLUCINATION
from comsat.game.rules import CANONICAL, by_type, type_id
from comsat.storage import Array

PRESSURE_PIXELS = 1400
ATTACK_FRAMES = 1440  # an attack's probability is that of one within this many frames
_LEAST_ATTACK_VALUE, _FRAMES_PER_ATTACK_VALUE = 150, 24
PRESSURE_VALUE = by_type(
    lambda unit: (
        unit.value * (unit.supply > 0 and "worker" not in unit.traits and unit.id != type_id("Nuclear_Missile"))
    ),
    float,
)
VISITORS = by_type(lambda unit: not unit.building and (unit.supply > 0 or unit.provides > 0), bool)


def attack_threshold(frame: Any) -> Any:
    """An attack is under way at a report's frame if the pressure is at least this."""
    return np.maximum(_LEAST_ATTACK_VALUE, frame / _FRAMES_PER_ATTACK_VALUE)


def pressure_on(recording: Recording, player: int) -> Array:
    """At each report, the value of the enemy's finished army near the player's start. It takes both sides' rows."""
    rows, frames = recording.rows.units, np.arange(0, recording.header.frames + 1, REPORT_FRAMES)
    return presence_at(recording, player, rows, PRESSURE_VALUE[rows["type"]] * (rows["flags"] & COMPLETED != 0), frames)


def presence_at(recording: Recording, player: int, rows: Array, worth: Array, frames: Array) -> Array:
    """At each of the rising `frames`, the sum of `worth`, which is by row, over the enemy near the player's start."""
    theirs = np.flatnonzero(rows["player"] != player)
    order = theirs[np.argsort(rows["unit"][theirs], kind="stable")]
    rows = rows.take(order)
    value = worth[order] * 1.0 * (rows["flags"] & (GONE | HALLUCINATION) == 0)
    value *= _near(recording, player, rows, PRESSURE_PIXELS)
    changes = value - np.roll(value, 1) * (np.diff(rows["unit"], prepend=rows["unit"][:1] - 1) == 0)
    return np.bincount(np.searchsorted(frames, rows["frame"]), changes, len(frames))[: len(frames)].cumsum()


def visits_of(recording: Recording, player: int) -> list[Step] | None:
    """When each of the player's units first came into the other's base, or None if that is not known."""
    if recording.header.players[1 - player].start is None:
        return None
    rows = recording.rows.units[: np.searchsorted(recording.rows.units["frame"], FACT_FRAMES, "right")]
    real = rows["flags"] & (COMPLETED | HALLUCINATION) == COMPLETED
    rows = rows.compress(
        real & (rows["player"] == player) & VISITORS[rows["type"]] & _near(recording, 1 - player, rows, VISIT_PIXELS)
    )
    first = rows.take(np.unique(rows["unit"], return_index=True)[1])
    return sorted(map(Step, first["frame"].tolist(), CANONICAL[first["type"]].tolist()))


def _near(recording: Recording, player: int, rows: Array, pixels: int) -> Array:
    x, y = recording.header.players[player].start or (np.inf, np.inf)
    return (rows["x"] - float(x)) ** 2 + (rows["y"].astype(float) - y) ** 2 <= pixels**2
