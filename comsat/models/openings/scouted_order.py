"""The scouted build order, dated and full of holes, aligned against the beginnings of known ones."""

from functools import cache

import numpy as np

from comsat.features.layout import Layout
from comsat.features.start_times import COPIES, dated_names
from comsat.features.states import States
from comsat.game.clock import OPENING_FRAMES
from comsat.game.rules import DEPOTS, UNITS, Race
from comsat.models.alignment.live import prefix_scores
from comsat.models.openings.sequences import Sequences
from comsat.models.openings.symbols import BUCKET_EDGES, BUCKETS, alphabet_of
from comsat.storage import Array

# Scores are in nats. A letter loses 1 for each bucket by which it misses a clue's interval.
_WRONG_TYPE = -50.0
_CLUE_GAP = 6.0
# What it costs that a known build has a building which was not seen, for a look at any, half and most of the main.
_MAIN_COSTS = np.array([0.2, 0.4, 0.4])
_NATURAL_COST = 1.0
_BOUNDS = np.array([0, *BUCKET_EDGES, OPENING_FRAMES], float)
_PLACES, _MIDDLES = np.arange(BUCKETS + 1.0), (_BOUNDS[:-1] + _BOUNDS[1:]) / 2
_LOOKS = ("looked.main", "looked.main_half", "looked.main_most", "looked.natural", "natural_taken")


@cache
def _columns(layout: Layout, race: Race) -> tuple[Array, ...]:
    """For each dated feature that is a letter, its kind and its two columns; and the columns of the looks."""
    clues = [
        (kind, layout.at[f"started_after.{name}"], layout.at[f"started_by.{name}"])
        for kind, type_ in enumerate(alphabet_of(race).types)
        for name in (UNITS[type_].name, *(f"{UNITS[type_].name}.{copy}" for copy in range(2, COPIES + 1)))
        if name in dated_names(race)
    ]
    return *np.array(clues).T, np.array([layout.at[name] for name in _LOOKS])


def alignment_scores(states: States, race: Race, known: Sequences) -> Array:
    """(states, known builds). Buildings are not seen in the order made, so both sides go by type, then time."""
    _, afters, bys, looks = _columns(states.layout, race)
    times = states.vectors.take(np.concatenate([afters, bys]), 1)
    looked = _MIDDLES.searchsorted(states.vectors.take(looks, 1))
    looked[:, -1] = states.vectors[:, looks[-1]] > 0
    scores = np.empty((len(times), len(known)))
    for at in range(len(times)):
        # Most reports bring nothing new.
        key = times[at].tobytes() + looked[at].tobytes()
        if (found := known.last_scores.get(key)) is None:
            found = _align(states.vectors[at], states.layout, race, known)
            known.last_scores.clear()
            known.last_scores[key] = found
        scores[at] = found
    return scores


def _align(vector: Array, layout: Layout, race: Race, known: Sequences) -> Array:
    types, (kinds, afters, bys, looks) = alphabet_of(race).types, _columns(layout, race)
    seen = (vector[bys] > 0) & (vector[afters] < OPENING_FRAMES)
    low, high = (np.interp(vector[columns[seen]], _BOUNDS, _PLACES)[:, None] for columns in (afters, bys))
    profile = np.full((len(low), len(types), BUCKETS), _WRONG_TYPE)
    profile[np.arange(len(low)), kinds[seen]] = -np.maximum(np.maximum(low - _PLACES[1:], _PLACES[:-1] - high), 0)
    # What may have been started after the opening's end need not be in a known one.
    gaps = np.minimum(BUCKETS - high[:, 0], _CLUE_GAP)
    since = vector[looks, None] > _MIDDLES
    skips = np.empty((len(types), BUCKETS))
    skips[:] = _MAIN_COSTS @ since[:3]
    if vector[looks[-1]] == 0:
        skips[types.index(DEPOTS[race])] = _NATURAL_COST * since[-2]
    return prefix_scores(profile.reshape(-1, skips.size), gaps, skips.ravel(), known.by_letter, known.starts)
