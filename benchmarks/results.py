"""Retrain the bundled model (with --write) and remake every figure of accuracy in the docs."""

import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from benchmarks import advice, army_advice, combat, decks, erickson, features, replays_accuracy, tournament, weber
from benchmarks.pages import markdown, publish, run, table
from comsat.models.model import BUNDLED_MODEL, load_model
from comsat.models.openings.vocabulary import describe, other_id, rush_of
from comsat.replays.sources import find_sources
from comsat.training.corpus import load_corpus
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.run import cross_validation, evaluate
from comsat.training.evaluation.scores import Figure
from comsat.training.examples import GameExamples
from comsat.training.fit import Settings
from comsat.training.players import seats_of

FOLDS = 10
RESULTS, PAPERS = "docs/results.md", "docs/papers.md"
HEADLINES = {
    ("openings", "accuracy at frame 7200"): "Enemy's opening named at 5:02, under fog",
    ("threats", "Brier skill"): "Brier skill of warnings, two minutes ahead",
    ("hidden army", "mean error, as a share"): "Error of the hidden army, as a share",
    ("win probability under fog", "accuracy, minutes 15+"): "Winner named from minute 15, under fog",
    ("win probability in the full view", "accuracy, minutes 15+"): "The same with nothing hidden",
}
BLOCKS = (
    "openings",
    "what each part adds",
    "threats",
    "hidden army",
    "archetypes",
    "win probability under fog",
    "win probability in the full view",
    "memory",
    "payoffs",
)


def figure_table(figures: Sequence[Figure], with_part: bool = False) -> str:
    rows = (
        [
            f"{each.part}: " * with_part + each.name,
            f"**{each.value:.3f}**",
            f"{each.low:.3f} to {each.high:.3f}",
            f"{each.baseline:.3f}, {each.baseline_name}",
            f"{each.count:,}",
            each.games,
        ]
        for each in figures
    )
    return markdown(["", "Comsat", "95% interval", "baseline", "count", "games"], rows)


@cache
def games_in(folder: Path, whole_builds: bool = False) -> list[GameExamples]:
    return load_corpus(find_sources([str(folder)]), whole_builds).games


def retrain(data: Path, write: bool) -> None:
    if write:
        command = [sys.executable, "-m", "comsat", "train", data / "recordings", "--out", BUNDLED_MODEL]
        subprocess.run(command, check=True)


def held_out(data: Path, write: bool) -> None:
    figures = evaluate(cross_validation(games_in(data / "recordings"), FOLDS, Settings()))
    for part in BLOCKS:
        publish(RESULTS, part, figure_table([each for each in figures if each.part == part]), write)
    rows = (
        [HEADLINES[key], f"{each.value:.3f}", f"{each.baseline:.3f}, {each.baseline_name}", each.games]
        for each in figures
        if (key := (each.part, each.name)) in HEADLINES
    )
    publish("README.md", "headlines", markdown(["On games held out", "Comsat", "baseline", "games"], rows), write)


def bot_games(data: Path) -> str:
    """The baselines are fitted on the games that the bundled model was."""
    figures = evaluate([Fold(load_model(), games_in(data / "bot-games"), games_in(data / "recordings"))])
    shown = [
        each
        for each in figures
        if (each.part, each.name) in HEADLINES or "by game" in each.name or each.name.startswith(("stated", "finished"))
    ]
    return figure_table(shown, with_part=True)


def opening_labels(data: Path) -> str:
    """Whether the bundled model's label of each training build is the id that the rules gave it."""
    model, sources = load_model(), Counter()
    for seat in seats_of(games_in(data / "recordings")):
        label, player = model.label(seat.game.summary, seat.player), seat.summary
        if label == rush_of(seat.race, player.build, player.start, player.worker_rush):
            sources["a rush rule"] += 1
        elif label == describe(seat.race, player.build):
            sources["the rules for ids"] += 1
        else:
            sources["`other`" if label == other_id(seat.race) else "the nearest builds, by alignment"] += 1
    rows = ([name, count, f"{count / sources.total():.0%}"] for name, count in sources.most_common())
    return markdown(["label from", "builds", "share"], rows)


def whole_games(data: Path) -> list[GameExamples]:
    return games_in(data / "recordings", whole_builds=True)


PARTS = {
    "model": retrain,
    "held-out": held_out,
    "labels": table(RESULTS, "labels", opening_labels),
    "bots": table(RESULTS, "bot games", bot_games),
    "bot-openings": table(RESULTS, "bot openings", advice.bot_openings),
    "responses": table(RESULTS, "responses", advice.responses),
    "tournament": table(RESULTS, "tournament", tournament.tournament),
    "battles": table("docs/combat.md", "battles", combat.battles),
    "skill": table("docs/combat.md", "skill", combat.skill),
    "army-advice": table("docs/combat.md", "army advice", army_advice.army_advice),
    "replay-builds": table("docs/replays.md", "builds", replays_accuracy.builds),
    "replay-agreement": table("docs/replays.md", "agreement", replays_accuracy.agreement),
    "cpcc": table(PAPERS, "cpcc", lambda data: erickson.cpcc(whole_games(data))),
    "erickson": table(PAPERS, "state evaluation", lambda data: erickson.state_tables(whole_games(data))),
    "decks": table(PAPERS, "decks", decks.decks),
    "weber": table(PAPERS, "weber", weber.weber),
    "features": table("docs/features.md", "features", lambda _: features.features()),
}


if __name__ == "__main__":
    run(__doc__, PARTS)
