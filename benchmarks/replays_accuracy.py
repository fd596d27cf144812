"""How well replays are read: against screp's reading, and against the recordings of the same games."""

import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.pages import markdown
from benchmarks.replays_truth import tally
from comsat.game.builds import Step
from comsat.game.clock import OPENING_FRAMES
from comsat.game.rules import IS_BUILDING
from comsat.game.summary import GameSummary, PlayerSummary
from comsat.models.model import load_model
from comsat.replays.games import parse_game
from comsat.replays.inference.builds import ClueTable
from comsat.replays.inference.trees import Trees
from comsat.storage import Array
from comsat.training.replay_pairs import Pair, load_pairs
from comsat.training.replay_trees import fit

FOLDS = 4


def read(path: Path) -> GameSummary:
    game = parse_game(path.read_bytes())
    assert isinstance(game, GameSummary)
    return game


def agreement(data: Path) -> str:
    expected = [json.loads(line) for line in (data / "replays" / "expected.jsonl").read_text("utf-8").splitlines()]
    games = [read(data / "replays" / f"{line['id']}.rep") for line in expected]
    agreeing = sum(
        game.frames == line["frames"] and [player.race for player in game.players] == line["races"]
        for game, line in zip(games, expected, strict=True)
    )
    rows = [["frames and races, with screp", agreeing, len(games)], *winner_rows(load_pairs(data))]
    return markdown(["", "agree", "games"], rows)


def winner_rows(pairs: list[Pair]) -> list[list[object]]:
    decided = [pair for pair in pairs if pair.truth.outcome.basis in ("left", "saver")]
    same = sum(read(pair.path).outcome.winner == pair.truth.outcome.winner for pair in decided)
    last_orders = [[clues.attempts["frame"].max(initial=0) for clues in pair.clues] for pair in decided]
    guessed = sum(np.argmax(last) == pair.truth.outcome.winner for last, pair in zip(last_orders, decided, strict=True))
    return [
        ["the winner, with the recording", same, len(decided)],
        ["baseline: the last to order anything built won", guessed, len(decided)],
    ]


def estimate(pair: Pair, trees: Trees | None) -> GameSummary:
    """The game as the trees judge it, or without any, with every command taken as it is."""

    def player(clues: ClueTable, truth: PlayerSummary) -> PlayerSummary:
        frames = clues.attempts["frame"]
        starts, cancelled = clues.judge(trees) if trees else (frames, np.zeros(len(frames), bool))
        build, research = clues.build(starts, cancelled), clues.research(starts, cancelled)
        return PlayerSummary(truth.name, truth.race, truth.start, build, research)

    return replace(pair.truth, players=tuple(map(player, pair.clues, pair.truth.players)))


def parts(player: PlayerSummary, frames: int) -> dict[str, list[Step]]:
    """A player's steps by kind and time, up to `frames`, where the recording ends."""
    spans = {"in the opening": range(min(OPENING_FRAMES, frames) + 1), "later": range(OPENING_FRAMES + 1, frames + 1)}
    steps = {
        f"{kind} {when}": [
            step for step in player.build or [] if step.frame in span and IS_BUILDING[step.type] == wanted
        ]
        for when, span in spans.items()
        for kind, wanted in (("buildings", True), ("units", False))
    }
    research = [Step(at, hash((item.kind, item.id, item.level))) for at, item in player.research if at <= frames]
    return steps | {"research": research}


def scores(found_games: list[GameSummary], pairs: list[Pair]) -> dict[str, tuple[float, int]]:
    """The F1 of each part with its number of true steps, and the share of players who get their true opening."""
    model = load_model()
    counts: dict[str, Array] = defaultdict(lambda: np.zeros(3, int))
    same_opening = []
    for found, true in zip(found_games, [pair.truth for pair in pairs], strict=True):
        for index in 0, 1:
            true_parts = parts(true.players[index], true.frames)
            for name, steps in parts(found.players[index], true.frames).items():
                counts[name] += tally(steps, true_parts[name])
            same_opening.append(model.label(found, index) == model.label(true, index))
    f1 = {f"F1, {name}": (2 * hit / max(found + true, 1), true) for name, (hit, found, true) in counts.items()}
    return f1 | {"players with the right opening id": (float(np.mean(same_opening)), len(same_opening))}


def build_table(found_games: list[GameSummary], pairs: list[Pair]) -> str:
    ours, baseline = scores(found_games, pairs), scores([estimate(pair, None) for pair in pairs], pairs)
    rows = (
        [name, f"**{value:.3f}**", f"{baseline[name][0]:.3f}", f"{count:,}"] for name, (value, count) in ours.items()
    )
    return markdown([f"{len(pairs)} games", "Comsat", "baseline", "count"], rows)


def builds(data: Path) -> str:
    pairs = load_pairs(data)
    trees = [fit([pair for at, pair in enumerate(pairs) if at % FOLDS != fold]) for fold in range(FOLDS)]
    return build_table([estimate(pair, trees[at % FOLDS]) for at, pair in enumerate(pairs)], pairs)
