"""Weber and Mateas's (2009) opening labels, predicted as Comsat's own are: by the aligner and a network."""

from pathlib import Path

import numpy as np
from scipy.io import arff
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.model_selection import KFold

from benchmarks.pages import markdown
from comsat.arrays import softmax
from comsat.models.alignment import score_matrix
from comsat.training.network import Schedule, fit_network

TICK_FRAMES = 450
SCHEDULE = Schedule(
    hidden=48, steps=250, rate=0.02, dropout=0.05, state_decay=0.1, item_decay=0.1, decay=0.1, members=1
)
# The frame, the share of timings hidden, whether duplicates stay, and the published or reference figure.
CASES = [
    (4500, 0, True, "0.69"),
    (9000, 0, True, "0.91"),
    (9000, 0.5, True, "about 0.46"),
    (4500, 0, False, ""),
    (9000, 0, False, ""),
]


def encode(timings: np.ndarray, frame: int) -> np.ndarray:
    """There are too many items for a letter to carry a bucket too, so ticks of the clock are letters of their own."""
    ticks = np.arange(TICK_FRAMES, frame, TICK_FRAMES)
    frames = np.concatenate([timings, ticks])
    return np.array([letter for letter in np.argsort(frames, kind="stable") if frames[letter] > 0], np.uint8)


def ours(timings: np.ndarray, labels: np.ndarray, scores: np.ndarray, train: np.ndarray, frame: int) -> np.ndarray:
    fits = np.exp(scores[:, train] - scores[:, train].max(1, keepdims=True))
    votes = fits @ np.eye(labels.max() + 1)[labels[train]] + 0.05
    offset = np.log(votes / votes.sum(1, keepdims=True))
    facts, truth = np.stack([offset / 3, np.exp(offset)], 2, dtype=np.float32), np.eye(offset.shape[1])[labels]
    states = np.hstack([timings > 0, 3 * (timings > 0) * (1 - timings / frame)]).astype(np.float32)

    def gradient(batch: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        return (softmax(offset[train[batch]] + outputs[..., 0]) - truth[train[batch]])[..., None]

    return (
        offset + fit_network(states[train], facts[train], 1, gradient, SCHEDULE).predict(states, facts)[..., 0]
    ).argmax(1)


def accuracies(path: Path, frame: int, hidden: float, duplicates: bool) -> list[float]:
    table, _ = arff.loadarff(path)
    rows = np.column_stack(
        [*(table[name] for name in table.dtype.names[:-1]), np.unique(table["midBuild"], return_inverse=True)[1]]
    )
    rows = rows if duplicates else np.unique(rows, axis=0)
    timings, labels = rows[:, :-1], rows[:, -1].astype(int)
    timings = timings * (
        (timings > 0) & (timings <= frame) & (np.random.default_rng(0).random(timings.shape) >= hidden)
    )
    spelled = [encode(row, frame) for row in timings]
    scores = score_matrix(spelled, spelled, np.eye(256, dtype=int) * 5 - 3, 1) / 2.0
    np.fill_diagonal(scores, -1e9)
    right = np.zeros(3)
    for train, test in KFold(10, shuffle=True, random_state=0).split(labels):
        trees = ExtraTreesClassifier(50, random_state=0).fit(timings[train], labels[train]).predict(timings[test])
        guesses = ours(timings, labels, scores, train, frame)[test], trees, np.bincount(labels[train]).argmax()
        right += [np.sum(guess == labels[test]) for guess in guesses]
    return [*right / len(labels), len(labels)]


def weber(data: Path) -> str:
    rows = []
    for frame, hidden, duplicates, published in CASES:
        results = np.array([accuracies(path, frame, hidden, duplicates) for path in sorted(data.glob("weber/*.arff"))])
        case = f"frame {frame:,}" + ", half hidden" * bool(hidden) + ", no duplicate rows" * (not duplicates)
        rows.append(
            [case, *(f"{mean:.2f}" for mean in results[:, :3].mean(0)), published, f"{results[:, 3].sum():,.0f}"]
        )
    return markdown(["", "Comsat", "extra trees", "commonest", "published", "rows"], rows)
