"""Whether a player's workers were about to die, in hindsight: the truth of a report's `risk`."""

import numpy as np

from comsat.game.clock import REPORT_FRAMES
from comsat.game.rows import COMPLETED, GONE, HALLUCINATION, of_player
from comsat.game.rules import WORKERS, type_id
from comsat.storage import Array

RISK_FRAMES = 2880
FEWEST_DEATHS = 4
_SHARE = 3  # one worker in this many
_DRONE, _EXTRACTOR = WORKERS["Zerg"], type_id("Extractor")
_EXTRACTOR_FRAMES = 2  # within which a drone is gone as its extractor appears


def worker_deaths(units: Array, player: int) -> Array:
    """The frame of each, from that player's own rows of units. A drone that becomes a building is no death."""
    rows = of_player(units, player)
    ended = rows["flags"] & (GONE | HALLUCINATION | COMPLETED) == GONE | COMPLETED
    dead = rows.compress(ended & np.isin(rows["type"], list(WORKERS.values())))
    extractors = rows["frame"][rows["type"] == _EXTRACTOR]
    built = (abs(dead["frame"][:, None] - extractors) <= _EXTRACTOR_FRAMES).any(1) & (dead["type"] == _DRONE)
    return dead["frame"][~built]


def deaths_ahead(lost: Array, frames: int = RISK_FRAMES) -> Array:
    """From the workers lost by each report, those lost within `frames` after it, or by the last report."""
    return lost[np.minimum(np.arange(len(lost)) + frames // REPORT_FRAMES, len(lost) - 1)] - lost


def fatal_deaths(workers: Array) -> Array:
    """How many of that many workers must die for the risk to come true."""
    return np.maximum(np.ceil(workers / _SHARE), FEWEST_DEATHS)
