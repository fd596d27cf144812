"""How a build order read from a replay is scored against the truth."""

import os
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from comsat.game.builds import Step
from comsat.storage import Array

TOLERANCE = 240


def data_folder() -> Path:
    arguments = [argument for argument in sys.argv[1:] if not argument.startswith("-")]
    return Path(arguments[0] if arguments else os.environ.get("COMSAT_DATA", "../shared/data"))


def tally(found: list[Step], true: list[Step]) -> Array:
    """How many steps match one to one, by type and within `TOLERANCE`; how many were found; and how many are true."""
    waiting = defaultdict(list)
    for step in reversed(true):
        waiting[step.type].append(step.frame)
    matched = 0
    for step in found:
        frames = waiting[step.type]
        while frames and frames[-1] < step.frame - TOLERANCE:
            frames.pop()
        if frames and frames[-1] <= step.frame + TOLERANCE:
            frames.pop()
            matched += 1
    return np.array([matched, len(found), len(true)])
