"""Uses all of `comsat.models.alignment`."""

import json

import numpy as np

from comsat.models.alignment import score_matrix, similarity_matrix

builds = [np.array(letters, np.uint8) for letters in ([0, 1, 2, 3, 1], [0, 2, 3], [3, 3, 1, 0, 2, 2, 1], [1])]
substitution = np.array([[4, -1, -2, 0], [-1, 5, -3, -1], [-2, -3, 6, 1], [0, -1, 1, 3]])
printed = {
    "scores": score_matrix(builds[:2], builds, substitution, 2).tolist(),
    "similarities": similarity_matrix(
        queries=builds, targets=builds[1:], substitution=substitution, gap=1, threads=1
    ).tolist(),
}
try:
    score_matrix(builds, builds, substitution[:2], 2, threads=1)
except ValueError:
    printed["the matrix must be square"] = True

print(json.dumps(printed))
