"""The live aligner: a partial, growing sequence against the beginnings of known ones."""

from math import inf

import numpy as np

from comsat.kernels import clip, kernel
from comsat.storage import Array


def prefix_scores(profile: Array, gaps: Array, skips: Array, letters: Array, starts: Array) -> Array:
    """The best global score of the query against any beginning of each known sequence, less what comes after it.

    The query may be vague: its `i`th symbol scores `profile[i, b]` against the letter `b`, and costs `gaps[i]`
    against a gap. A known letter `b` that is left unmatched costs `skips[b]`, which is 0 for whatever may lie unseen or
    in the future; so with no cost for later letters, only the beginning counts. Known sequence `k` is
    `letters[starts[k]:starts[k + 1]]`.
    """
    if profile.shape != (len(gaps), len(skips)) or letters.max(initial=0) >= len(skips):
        raise ValueError("the profile needs a row for each gap cost, and a column for each letter")
    profile, gaps, skips = (np.ascontiguousarray(array, np.float64) for array in (profile, gaps, skips))
    scores = np.full(len(starts) - 1, -sum(gaps.tolist(), 0.0))
    _prefix_scores(profile, gaps, skips, letters, starts, np.empty(len(gaps) + 1), scores)
    return scores


@kernel
def _prefix_scores(
    profile: Array, gaps: Array, skips: Array, letters: Array, starts: Array, best: Array, scores: Array
) -> None:
    """As in `score_matrix`, every gap is charged at the outset, and refunded by a pair."""
    length = len(gaps)
    for known in range(len(scores)):
        for at in range(length + 1):
            best[at] = 0.0
        for position in range(starts[known], starts[known + 1]):
            letter = letters[position]
            scores[known] -= skips[letter]
            corner = 0.0
            for at in range(length):
                above = best[at + 1]
                best[at + 1] = clip(
                    corner + profile[at, letter] + gaps[at] + skips[letter], clip(above, best[at], inf), inf
                )
                corner = above
        scores[known] += best[length]
