"""An opening as a sequence for the aligner: each letter is a tech or production building and a bucket of time."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np

from comsat.game.builds import Step
from comsat.game.clock import OPENING_FRAMES
from comsat.game.rules import UNITS, Race, type_id
from comsat.models.ontology import MATCH_FACTOR, mismatch_penalty
from comsat.storage import Array

# Finer early on, where a few seconds tell a 9-pool from a 12-pool.
BUCKET_EDGES = np.array([1350, 1720, 2050, 2350, 2700, 3100, 3550, 4050, 4600, 5200, 5850, 6550, 7300, 8000])
BUCKETS = len(BUCKET_EDGES) + 1
_BUCKETS_TO_NO_MATCH = 6
_LATE_BUCKETS = 3  # they count for less, since the six minutes' end is arbitrary

# Erickson's c for buildings: how much each says of the opening.
_WEIGHTS: dict[Race, dict[str, int]] = {
    "Protoss": {
        **{"Nexus": 4, "Gateway": 2, "Forge": 3, "Cybernetics_Core": 2, "Robotics_Facility": 3},
        **{
            "Robotics_Support_Bay": 5,
            "Observatory": 1,
            "Citadel_of_Adun": 3,
            "Templar_Archives": 5,
            "Stargate": 4,
            "Photon_Cannon": 2,
        },
    },
    "Terran": {
        "Command_Center": 4,
        "Barracks": 2,
        "Factory": 4,
        "Starport": 6,
        "Academy": 2,
        "Armory": 2,
        "Engineering_Bay": 1,
    },
    "Zerg": {"Hatchery": 3, "Spawning_Pool": 4, "Lair": 3, "Spire": 5, "Hydralisk_Den": 5, "Evolution_Chamber": 1},
}
_MOST_COPIES = 6


class Alphabet:
    """Letter `i * BUCKETS + b` is the `i`th of `types`, started in bucket `b`."""

    def __init__(self, race: Race) -> None:
        self.types = [type_id(name) for name in _WEIGHTS[race]]
        kinds, buckets = np.divmod(np.arange(len(self.types) * BUCKETS), BUCKETS)
        weights = np.array(list(_WEIGHTS[race].values()))[kinds]
        closeness = np.clip(1 - abs(buckets[:, None] - buckets) / _BUCKETS_TO_NO_MATCH, 0, 1)
        lateness = np.clip((np.maximum(buckets[:, None], buckets) + 1 + _LATE_BUCKETS - BUCKETS) / _LATE_BUCKETS, 0, 1)
        match = np.round(MATCH_FACTOR * weights * closeness * (1 - lateness / 2)).astype(int)
        penalties = np.array(
            [[mismatch_penalty(UNITS[one], UNITS[other]) for other in self.types] for one in self.types]
        )
        mismatch = -abs(weights[:, None] - weights) - penalties[kinds[:, None], kinds]
        self.substitution: Array = np.where(kinds[:, None] == kinds, match, mismatch)

    def steps(self, build: Sequence[Step]) -> list[Step]:
        """The part of a build that tells its opening. Only production repeats."""
        kept: list[Step] = []
        copies: Counter[int] = Counter()
        for step in build:
            if step.frame >= OPENING_FRAMES:
                break
            if step.type in self.types and copies[step.type] < most_copies(step.type):
                copies[step.type] += 1
                kept.append(step)
        return kept

    def encode(self, build: Sequence[Step]) -> Array:
        steps = self.steps(build)
        kinds = np.array([self.types.index(step.type) for step in steps], int)
        return (kinds * BUCKETS + bucket_of([step.frame for step in steps])).astype(np.uint8)


def bucket_of(frames: Sequence[float] | Array) -> Array:
    return np.searchsorted(BUCKET_EDGES, frames, "right")


def most_copies(type_: int) -> int:
    return _MOST_COPIES if "produces" in UNITS[type_].traits and type_ != type_id("Lair") else 1


@cache
def alphabet_of(race: Race) -> Alphabet:
    return Alphabet(race)
