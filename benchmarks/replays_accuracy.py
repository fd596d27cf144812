"""How well replays are read: against screp's reading, and against the recordings of the same games."""

import json
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.replays_truth import data_folder, describe, tally
from comsat.game.builds import Step
from comsat.game.clock import OPENING_FRAMES
from comsat.game.rules import IS_BUILDING
from comsat.game.summary import GameSummary, PlayerSummary
from comsat.models.model import load_model
from comsat.replays.games import parse_game
from comsat.replays.inference.builds import Evidence
from comsat.replays.inference.trees import Trees, bundled_trees
from comsat.storage import Array
from comsat.training.replay_pairs import Pair, load_pairs
from comsat.training.replay_trees import fit

FOLDS = 4


def read(path: Path) -> GameSummary:
    game = parse_game(path.read_bytes())
    assert isinstance(game, GameSummary)
    return game


def report_reading(data: Path) -> None:
    expected = [json.loads(line) for line in (data / "replays" / "expected.jsonl").read_text("utf-8").splitlines()]
    games = [read(data / "replays" / f"{line['id']}.rep") for line in expected]
    agreeing = sum(
        game.frames == line["frames"] and [player.race for player in game.players] == line["races"]
        for game, line in zip(games, expected, strict=True)
    )
    print(f"frames and races agree with screp: {agreeing} of {len(games)}")
    print(f"skipped: {dict(Counter(game.unfit for game in games if game.unfit))}")


def report_winners(pairs: list[Pair]) -> None:
    decided = [pair for pair in pairs if pair.truth.outcome.basis in ("left", "saver")]
    same = sum(read(pair.path).outcome.winner == pair.truth.outcome.winner for pair in decided)
    last_orders = [[evidence.attempts["frame"].max(initial=0) for evidence in pair.evidence] for pair in decided]
    guessed = sum(np.argmax(last) == pair.truth.outcome.winner for last, pair in zip(last_orders, decided, strict=True))
    print(f"the winner agrees, where it rests on who left or saved: {same} of {len(decided)}")
    print(f"  taking whoever was the last to order anything built: {guessed} of {len(decided)}")


def estimate(pair: Pair, trees: Trees | None) -> GameSummary:
    """The game as the trees judge it, or without any, with every command taken as it is."""

    def player(evidence: Evidence, truth: PlayerSummary) -> PlayerSummary:
        frames = evidence.attempts["frame"]
        starts, cancelled = evidence.judge(trees) if trees else (frames, np.zeros(len(frames), bool))
        build, research = evidence.build(starts, cancelled), evidence.research(starts, cancelled)
        return PlayerSummary(truth.name, truth.race, truth.start, build, research)

    return replace(pair.truth, players=tuple(map(player, pair.evidence, pair.truth.players)))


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


def report(title: str, estimates: list[tuple[GameSummary, GameSummary]]) -> None:
    model = load_model()
    counts: dict[str, Array] = defaultdict(lambda: np.zeros(3, int))
    same_opening = []
    for found, true in estimates:
        for index in 0, 1:
            true_parts = parts(true.players[index], true.frames)
            for name, steps in parts(found.players[index], true.frames).items():
                counts[name] += tally(steps, true_parts[name])
            same_opening.append(model.label(found, index) == model.label(true, index))
    print(f"\n{title}, {len(estimates)} games")
    for name, count in counts.items():
        print(f"  {name:26}{describe(count)}")
    print(f"  {'same opening':26}{np.mean(same_opening):.3f} ({sum(same_opening)} of {len(same_opening)} players)")


def main() -> None:
    data = data_folder()
    pairs, bots = load_pairs(data), load_pairs(data, "bot-games")
    report_reading(data)
    report_winners(pairs + bots)
    report("Every command as it is", [(estimate(pair, None), pair.truth) for pair in pairs])
    folds = []
    for fold in range(FOLDS):
        trees = fit([pair for index, pair in enumerate(pairs) if index % FOLDS != fold])
        folds.append([(estimate(pair, trees), pair.truth) for pair in pairs[fold::FOLDS]])
    report(f"Held out, in {FOLDS} folds by game", [game for games in folds for game in games])
    report("Bots, every command as it is", [(estimate(pair, None), pair.truth) for pair in bots])
    report("Bots, with the bundled trees", [(estimate(pair, bundled_trees()[0]), pair.truth) for pair in bots])


if __name__ == "__main__":
    main()
