"""The scouted build order, dated and full of holes, aligned against the beginnings of known ones."""

from functools import cache

import numba
import numpy as np

from comsat.features.layout import Layout
from comsat.features.start_times import COPIES, dated_names
from comsat.features.states import States
from comsat.game.clock import OPENING_FRAMES
from comsat.game.rules import DEPOTS, UNITS, Race
from comsat.kernels import kernel
from comsat.models.alignment.live import prefix_scores
from comsat.models.openings.sequences import Sequences
from comsat.models.openings.symbols import BUCKET_EDGES, BUCKETS, alphabet_of
from comsat.storage import Array

# Scores are in nats. A letter loses 1 for each bucket by which it misses a clue's interval.
_WRONG_TYPE = -50.0
_CLUE_GAP = 6.0
# What it costs that a known build has a building which was not seen, for a look at any, half and most of the main.
_MAIN_COSTS = (0.2, 0.4, 0.4)
_NATURAL_COST = 1.0
_BOUNDS = np.array([0, *BUCKET_EDGES, OPENING_FRAMES], float)
_LOOKS = ("looked.main", "looked.main_half", "looked.main_most", "looked.natural", "natural_taken")


@cache
def _columns(layout: Layout, race: Race) -> tuple[Array, Array]:
    """For each dated feature that is a letter, its kind and its two columns; and the columns of the looks."""
    clues = [
        (kind, layout.at[f"started_after.{name}"], layout.at[f"started_by.{name}"])
        for kind, type_ in enumerate(alphabet_of(race).types)
        for name in (UNITS[type_].name, *(f"{UNITS[type_].name}.{copy}" for copy in range(2, COPIES + 1)))
        if name in dated_names(race)
    ]
    return np.array(clues), np.array([layout.at[name] for name in _LOOKS])


def alignment_scores(states: States, race: Race, known: Sequences) -> Array:
    """(states, known builds). Buildings are not seen in the order made, so both sides go by type, then time."""
    types, scores = alphabet_of(race).types, np.empty((len(states.vectors), len(known)))
    for at, vector in enumerate(states.vectors):
        profile, gaps, skips = _costs(vector, *_columns(states.layout, race), len(types), types.index(DEPOTS[race]))
        scores[at] = prefix_scores(profile, gaps, skips, known.by_letter, known.starts)
    return scores


@kernel
def _costs(vector: Array, clues: Array, looks: Array, kinds: int, depot: int) -> tuple[Array, Array, Array]:
    """The profile and gap cost of each clue, and the cost of skipping each letter."""
    profile, gaps, count = np.full((len(clues), kinds * BUCKETS), _WRONG_TYPE), np.empty(len(clues)), 0
    for clue in range(len(clues)):
        after, by = vector[clues[clue, 1]], vector[clues[clue, 2]]
        if by > 0 and after < OPENING_FRAMES:
            low, high = _place(after), _place(by)
            for bucket in range(BUCKETS):
                profile[count, clues[clue, 0] * BUCKETS + bucket] = -max(low - bucket - 1, bucket - high, 0)
            # What may have been started after the opening's end need not be in a known one.
            gaps[count] = min(BUCKETS - high, _CLUE_GAP)
            count += 1
    skips = np.empty(kinds * BUCKETS)
    for bucket in range(BUCKETS):
        middle, in_main = (_BOUNDS[bucket] + _BOUNDS[bucket + 1]) / 2, 0.0
        for look in range(len(_MAIN_COSTS)):
            in_main += _MAIN_COSTS[look] * (vector[looks[look]] > middle)
        for kind in range(kinds):
            skips[kind * BUCKETS + bucket] = in_main
        if vector[looks[-1]] == 0:
            skips[depot * BUCKETS + bucket] = _NATURAL_COST * (vector[looks[-2]] > middle)
    return profile[:count], gaps[:count], skips


@numba.njit(inline="always")
def _place(frame: float) -> float:
    """A frame in buckets, with a fraction."""
    for bucket in range(BUCKETS):
        if frame < _BOUNDS[bucket + 1]:
            return bucket + (frame - _BOUNDS[bucket]) / (_BOUNDS[bucket + 1] - _BOUNDS[bucket])
    return float(BUCKETS)
