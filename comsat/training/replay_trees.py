"""Fits the trees that judge a replay's commands, on the human games that have a recording. It needs scikit-learn."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import typer
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

import comsat.replays.inference
from comsat.game.builds import Step
from comsat.game.clock import OPENING_FRAMES
from comsat.game.summary import PlayerSummary
from comsat.replays.inference.builds import ClueTable
from comsat.replays.inference.items import FIRST_TECH, ITEMS, PLACED, RESEARCH_IDS, TRAINED, WAYS
from comsat.replays.inference.playback import FAILED
from comsat.replays.inference.trees import DEPTH, Trees, write_trees
from comsat.storage import Array
from comsat.training.replay_pairs import Pair, load_pairs

AT_ONCE = 3  # frames from a command to a start that needs no walk and no wait
LONGEST_WAIT = 4000
SAME_SITE = 48  # pixels: a drone starts to morph a little off the centre
BURST = 160  # frames
OPENING_WEIGHT = 3
SIZES = [150, 80, 60, 60, 60]  # trees for each way, and for the walk
ROUNDS = 2
# More of these can only make success likelier. Saying so keeps the trees sensible where the games have few examples.
RISING = {"to_next_move", "spare_after_walk", "share_of_walk", "to_overlap", "since_unlocked"}
NODES = (1 << DEPTH) - 1


def true_starts(clues: ClueTable, truth: PlayerSummary) -> Array:
    """For each attempt, the frame on which the recording shows it starting, or FAILED."""
    attempts = clues.attempts
    steps = [*(truth.build or []), *(Step(at, FIRST_TECH + r.kind * RESEARCH_IDS + r.id) for at, r in truth.research)]
    steps = [step for step, count in Counter(steps).items() for _ in range(count // max(ITEMS["copies"][step.type], 1))]
    starts = np.full(len(attempts), FAILED)
    of_item = {item: np.flatnonzero(attempts["item"] == item) for item in {step.type for step in steps}}

    def candidates(step: Step, wait: int) -> Array:
        index = of_item[step.type]
        waited = step.frame - attempts["frame"][index]
        return index[(waited >= 0) & (waited <= wait) & (starts[index] == FAILED)]

    # What starts at once shows which tag is which building, and that in turn says whose queue the rest came from.
    tags_at: dict[tuple[int, int], set[int]] = defaultdict(set)
    later = []
    for step in steps:
        index = candidates(step, AT_ONCE)
        if ITEMS["way"][step.type] == PLACED or not len(index):
            later.append(step)
            continue
        known = index[np.isin(attempts["maker"][index], list(tags_at[step.x, step.y]))]
        chosen = (known if len(known) else index)[0]
        starts[chosen] = step.frame
        tags_at[step.x, step.y].add(attempts["maker"][chosen])
    for step in sorted(later):
        way = ITEMS["way"][step.type]
        index = candidates(step, LONGEST_WAIT if way in (PLACED, TRAINED) else 480)
        if way == PLACED:
            apart = np.hypot(attempts["x"][index] - step.x, attempts["y"][index] - step.y)
            index = index[apart <= min(SAME_SITE, apart.min(initial=SAME_SITE))]
        elif way == TRAINED and tags_at[step.x, step.y]:
            index = index[np.isin(attempts["maker"][index], list(tags_at[step.x, step.y]))]
        if len(index):
            starts[index[-1]] = step.frame
    return starts


def fit(pairs: list[Pair]) -> Trees:
    """The first round sees books kept from the truth. Later ones add books with the trees' own mistakes in them."""
    players = [
        (clues, true_starts(clues, truth), pair.truth.frames)
        for pair in pairs
        for clues, truth in zip(pair.clues, pair.truth.players, strict=True)
    ]
    trees = _as_heaps([])
    examples = []
    for round_ in range(ROUNDS):
        for clues, starts, frames in players:
            judged, _ = clues.judge(trees, None if round_ else starts)
            right = _right_verdicts(clues.attempts, starts != FAILED, judged != FAILED)
            recorded = clues.attempts["frame"] < frames
            examples.append((clues.table[recorded], clues.attempts[recorded], starts[recorded], right[recorded]))
        trees = _fit_forests(players[0][0].columns, *map(np.concatenate, zip(*examples, strict=True)))
    return trees


def _right_verdicts(attempts: Array, true: Array, judged: Array) -> Array:
    """Whether to accept each attempt, given the verdicts before it.

    In a burst of key presses it hardly matters which one is accepted: a miss is best made good by the next press,
    and one accepted too early stands for the true one.
    """
    right = true.copy()
    mistakes: dict[tuple[int, int], tuple[int, bool]] = {}
    for at, (frame, item, maker) in enumerate(attempts[["frame", "item", "maker"]].tolist()):
        if ITEMS["way"][item] == PLACED:
            continue
        when, missed = mistakes.get((item, maker), (-BURST, False))
        if frame - when < BURST and missed != true[at]:
            right[at] = missed
            if judged[at] == missed:
                del mistakes[item, maker]
        elif judged[at] != true[at]:
            mistakes[item, maker] = frame, true[at]
    return right


def _fit_forests(columns: list[str], table: Array, attempts: Array, starts: Array, right: Array) -> Trees:
    ways, started = ITEMS["way"][attempts["item"]], starts != FAILED
    weights = np.where(attempts["frame"] < OPENING_FRAMES, OPENING_WEIGHT, 1)
    walks = np.log(np.maximum(starts - attempts["frame"], 1))
    settings = {"max_depth": DEPTH, "l2_regularization": 10, "max_features": 0.3, "early_stopping": False}
    rising = [int(column in RISING) for column in columns]
    tasks = [(HistGradientBoostingClassifier(monotonic_cst=rising), ways == way, right) for way in WAYS.values()]
    tasks.append((HistGradientBoostingRegressor(), (ways == PLACED) & started, walks))
    for size, (forest, rows, target) in zip(SIZES, tasks, strict=True):
        forest.set_params(max_iter=size, learning_rate=10 / size, random_state=0, **settings)
        forest.fit(table[rows], target[rows], weights[rows])
    return _as_heaps([forest for forest, _, _ in tasks])


def _as_heaps(forests: list[HistGradientBoostingClassifier]) -> Trees:
    bounds = np.cumsum([0, *(forest.n_iter_ for forest in forests)])
    shape = bounds[-1], NODES
    trees = Trees(
        np.zeros(shape, np.uint8), np.zeros(shape, np.float32), np.zeros((shape[0], NODES + 1), np.float32), bounds
    )
    for first, forest in zip(bounds, forests, strict=False):
        for tree, (predictor,) in enumerate(forest._predictors, first):
            nodes, level = predictor.nodes, np.zeros(1, int)
            for depth in range(DEPTH):
                here, places = nodes[level], slice((1 << depth) - 1, (2 << depth) - 1)
                trees.features[tree, places], trees.thresholds[tree, places] = (
                    here["feature_idx"],
                    here["num_threshold"],
                )
                # A leaf that comes early is copied down both sides.
                level = np.where(here["is_leaf"], level, [here["left"], here["right"]]).T.ravel()
            trees.leaves[tree] = nodes["value"][level]
        trees.leaves[first] += forest._baseline_prediction.item()
    return trees


def main(data: Path, write: bool = False) -> None:
    """DATA has the folders `replays` and `recordings`. --write replaces the bundled trees."""
    pairs = load_pairs(data)
    trees = fit(pairs)
    print(f"{trees.bounds[-1]} trees fitted on {len(pairs)} games")
    if write:
        write_trees(trees, pairs[0].clues[0].columns, Path(comsat.replays.inference.__file__).with_name("trees.npz"))


if __name__ == "__main__":
    typer.run(main)
