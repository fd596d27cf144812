"""When a rush arrives at a player's base, in hindsight."""

import numpy as np

from comsat.game.clock import SIGHTING_FRAMES
from comsat.game.pressure import PRESSURE_VALUE, attack_threshold, presence_at
from comsat.game.recording import Recording
from comsat.game.rows import COMPLETED
from comsat.game.rules import by_type

RUSH_FRAMES = 5760  # what comes later is no rush
IN_TIME_FRAMES = 600  # of warning, which is how long a zealot or a sunken takes
RUSHING_WORKERS = 3
RUSH_WORKERS = by_type(lambda unit: "worker" in unit.traits, bool)
DEFENCE_NAMES = "Protoss_Photon_Cannon", "Terran_Bunker", "Zerg_Sunken_Colony"
RUSH_BUILDINGS = by_type(lambda unit: unit.name in DEFENCE_NAMES, bool)


def rush_on(recording: Recording, player: int) -> int | None:
    """The first 24th frame at which an attack, three workers, or a cannon, bunker or sunken is near the player's start.

    None if there is none by `RUSH_FRAMES` or the game's end. In a one-sided recording of that player, the enemy's
    units are taken to be where they were last seen.
    """
    table = recording.rows.sightings if recording.header.view == player else recording.rows.units
    frames = np.arange(0, min(recording.header.frames, RUSH_FRAMES) + 1, SIGHTING_FRAMES)
    rows = table[: np.searchsorted(table["frame"], RUSH_FRAMES, "right")]
    types, finished = rows["type"], rows["flags"] & COMPLETED != 0
    army, workers, buildings = (
        presence_at(recording, player, rows, worth, frames)
        for worth in (PRESSURE_VALUE[types] * finished, RUSH_WORKERS[types] & finished, RUSH_BUILDINGS[types])
    )
    arrived = frames[(army >= attack_threshold(frames)) | (workers >= RUSHING_WORKERS) | (buildings > 0)]
    return int(arrived[0]) if len(arrived) else None
