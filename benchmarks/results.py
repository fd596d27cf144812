"""Retrain the bundled model (with --write) and remake every figure of accuracy in the docs."""

import subprocess
import sys
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from benchmarks import advice, combat, decks, erickson, features, replays_accuracy, tournament, weber
from benchmarks.figures import side_by_side
from benchmarks.held_out import BY_BOT, RESULTS, games_in, held_out, training_games
from benchmarks.pages import markdown, run, table
from comsat.game.facts.files import bundled_facts
from comsat.models.model import BUNDLED_MODEL, load_model
from comsat.training.evaluation.attack import score_attack
from comsat.training.evaluation.facts import CORE_FACTS, score_facts
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.openings import score_openings
from comsat.training.evaluation.run import score_fold
from comsat.training.evaluation.rush import score_rush
from comsat.training.evaluation.threats import score_threats
from comsat.training.examples import GameExamples
from comsat.training.players import seats_of

PAPERS = "docs/papers.md"


def retrain(data: Path, write: bool) -> None:
    if write:
        folders = data / "recordings", data / "engine-games"
        subprocess.run([sys.executable, "-m", "comsat", "train", *folders, "--out", BUNDLED_MODEL], check=True)


def bot_games(data: Path) -> str:
    """The baselines are fitted on the games that the bundled model was."""
    fold = Fold(load_model(), games_in(data / "bot-games"), training_games(data))
    figures = score_fold(fold, [score_facts, score_rush, score_attack, score_openings, score_threats]).figures()
    also = "Brier skill", "Brier skill, until it arrives", "alarm false, in games with none"
    shown = (each for each in figures if (each.part, each.name) in BY_BOT or each.name in also)
    return side_by_side({"Comsat": [replace(each, name=f"{each.part}: {each.name}") for each in shown]})


def opening_labels(data: Path) -> str:
    """Whether the bundled model's label of each training build is the id that the rules gave it."""
    model, sources = load_model(), Counter()
    for seat in (seat for seat in seats_of(training_games(data)) if seat.has_opening):
        label, rules = (
            model.label(seat.game.summary, seat.player),
            model.side(seat.race, seat.enemy.race).catalogue.rules,
        )
        if label in (rules.other, *rules.rush_ids):
            sources["`other`" if label == rules.other else "a rush rule"] += 1
        else:
            by_rule = label == rules.describe(seat.summary.build)
            sources["the rules for ids" if by_rule else "the nearest builds, by alignment"] += 1
    rows = ([name, count, f"{count / sources.total():.0%}"] for name, count in sources.most_common())
    return markdown(["label from", "builds", "share"], rows)


def fact_table(_: Path) -> str:
    rows = (
        [f"`{fact.name}`", "".join(race[0] for race in fact.races), fact.text, "core" * (fact.name in CORE_FACTS)]
        for fact in bundled_facts()
    )
    return markdown(["Fact", "Races", "True if", ""], rows)


def whole_games(data: Path) -> list[GameExamples]:
    return games_in(data / "recordings", whole_builds=True)


PARTS = {
    "model": retrain,
    "held-out": held_out,
    "labels": table(RESULTS, "labels", opening_labels),
    "bots": table(RESULTS, "bot games", bot_games),
    "responses": table(RESULTS, "responses", advice.responses),
    "tournament": table(RESULTS, "tournament", tournament.tournament),
    "battles": table(RESULTS, "battles", combat.battles),
    "skill": table(RESULTS, "skill", combat.skill),
    "promises": table(RESULTS, "promises", advice.promises),
    "orders": table(RESULTS, "orders", advice.orders),
    "scout": table(RESULTS, "scout", advice.looks),
    "replay-builds": table(RESULTS, "builds", replays_accuracy.builds),
    "replay-agreement": table(RESULTS, "agreement", replays_accuracy.agreement),
    "cpcc": table(PAPERS, "cpcc", lambda data: erickson.cpcc(whole_games(data))),
    "erickson": table(PAPERS, "state evaluation", lambda data: erickson.state_tables(whole_games(data))),
    "decks": table(PAPERS, "decks", decks.decks),
    "weber": table(PAPERS, "weber", weber.weber),
    "facts": table("docs/facts.md", "facts", fact_table),
    "features": table("docs/internals.md", "features", lambda _: features.features()),
}


if __name__ == "__main__":
    run(__doc__, PARTS)
