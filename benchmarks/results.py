"""Retrain the bundled model (with --write) and remake every figure of accuracy in the docs."""

import os
import subprocess
import sys
from collections.abc import Sequence
from functools import cache

from threadpoolctl import threadpool_limits

from benchmarks import advice, decks, erickson, tournament, weber
from benchmarks.pages import ROOT, arguments, markdown, publish
from comsat.models.model import BUNDLED_MODEL, load_model
from comsat.replays.sources import find_sources
from comsat.training.corpus import load_corpus
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.run import cross_validation, evaluate
from comsat.training.evaluation.scores import Figure
from comsat.training.examples import GameExamples
from comsat.training.fit import Settings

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


def main() -> None:
    options = arguments(
        __doc__, ["model", "held-out", "bots", "responses", "tournament", "erickson", "decks", "weber", "others"]
    )
    data, write, wanted = options.data, options.write, set(options.only)

    @cache
    def games(folder: str, whole_builds: bool = False) -> list[GameExamples]:
        return load_corpus(find_sources([str(data / folder)]), whole_builds).games

    if "model" in wanted and write:
        subprocess.run(
            [sys.executable, "-m", "comsat", "train", data / "recordings", "--out", BUNDLED_MODEL], check=True
        )
    if "held-out" in wanted:
        figures = evaluate(cross_validation(games("recordings"), FOLDS, Settings()))
        for part in BLOCKS:
            publish(RESULTS, part, figure_table([each for each in figures if each.part == part]), write)
        rows = (
            [HEADLINES[key], f"{each.value:.3f}", f"{each.baseline:.3f}, {each.baseline_name}", each.games]
            for each in figures
            if (key := (each.part, each.name)) in HEADLINES
        )
        publish("README.md", "headlines", markdown(["On games held out", "Comsat", "baseline", "games"], rows), write)
    if "bots" in wanted:
        figures = evaluate([Fold(load_model(), games("bot-games"), [])])
        shown = [
            each
            for each in figures
            if (each.part, each.name) in HEADLINES
            or "by game" in each.name
            or each.name.startswith(("stated", "finished"))
        ]
        publish(RESULTS, "bot games", figure_table(shown, with_part=True), write)
        publish(RESULTS, "bot openings", advice.bot_openings(data), write)
    if "erickson" in wanted:
        publish(RESULTS, "cpcc", erickson.cpcc(games("recordings", True)), write)
        publish(PAPERS, "state evaluation", erickson.state_tables(games("recordings", True)), write)
    for page, name, table in (
        (RESULTS, "responses", advice.responses),
        (RESULTS, "tournament", tournament.tournament),
        (PAPERS, "decks", decks.decks),
        (PAPERS, "weber", weber.weber),
    ):
        if name in wanted:
            publish(page, name, table(data), write)
    if "others" in wanted:
        # Their pages give these figures in running text.
        for name in "combat", "replays_accuracy":
            subprocess.run(
                [sys.executable, "-m", f"benchmarks.{name}"],
                cwd=ROOT,
                env=os.environ | {"COMSAT_DATA": str(data.resolve())},
                check=True,
            )


if __name__ == "__main__":
    with threadpool_limits(1, "blas"):
        main()
