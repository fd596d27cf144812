"""Retrain the bundled model (with --write) and remake every figure of accuracy in the docs."""

import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import joblib

from benchmarks import advice, combat, decks, erickson, features, growing, replays_accuracy, tournament, weber
from benchmarks.pages import markdown, publish, run, table
from benchmarks.recognisers import Recognisers
from comsat.game.facts.files import bundled_facts
from comsat.models.model import BUNDLED_MODEL, load_model
from comsat.replays.sources import find_sources
from comsat.training.corpus import load_corpus
from comsat.training.evaluation.attack import score_attack
from comsat.training.evaluation.facts import CORE_FACTS, score_facts
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.openings import score_openings
from comsat.training.evaluation.run import SCORERS, evaluate, fit_fold, score_fold, split, without_author
from comsat.training.evaluation.scores import Figure, Scores
from comsat.training.evaluation.threats import score_threats
from comsat.training.examples import GameExamples
from comsat.training.fit import Settings
from comsat.training.players import seats_of

FOLDS = 10
RESULTS, ADVICE, PAPERS = "docs/results.md", "docs/advice.md", "docs/papers.md"
STRANGERS = {
    ("facts", "Brier skill, the 13 core facts"): "facts",
    ("attack", "Brier skill"): "attack",
    ("openings", "accuracy at frame 7200"): "opening named",
    ("openings", "stated probability at frame 7200"): "stated (right)",
    ("threats", "Brier skill"): "threats",
    ("needs", "Brier skill"): "needs",
    ("research", "Brier skill"): "research",
}
HEADLINES = {
    ("facts", "Brier skill, the 13 core facts"): "Brier skill of facts, from 2:01 to 6:03",
    ("facts", "Brier error, as a share"): "Their error, as a share of a hand-written recogniser's",
    ("attack", "Brier skill"): "Brier skill of the attack, a minute ahead",
    ("openings", "accuracy at frame 7200"): "Enemy's opening named at 5:02, under fog",
    ("threats", "Brier skill"): "Brier skill of warnings, two minutes ahead",
    ("hidden army", "mean error, as a share"): "Error of the hidden army, as a share",
    ("win probability under fog", "accuracy, minutes 15+"): "Winner named from minute 15, under fog",
    ("win probability in the full view", "accuracy, minutes 15+"): "The same with nothing hidden",
}
BLOCKS = (
    "facts",
    "attack",
    "research",
    "needs",
    "openings",
    "what each part adds",
    "threats",
    "hidden army",
    "archetypes",
    "win probability under fog",
    "win probability in the full view",
    "memory",
    "payoffs",
    "risk",
    "defend",
    "army advice",
)


def _cell(figure: Figure) -> str:
    interval = f"{figure.low:.3f} to {figure.high:.3f}"
    return (
        f"**{figure.value:.3f}** ({interval}) against {figure.baseline:.3f}; {figure.count:,} in {figure.games} games"
    )


def _rows(
    figures: Sequence[Figure], humans: Sequence[Figure], title: Callable[[Figure], str], cell: Callable[[Figure], str]
) -> list[list[str]]:
    rows: dict[tuple[str, str], list[str]] = {}
    for each in figures:
        row = rows.setdefault((title(each), each.baseline_name), [title(each), "", "", each.baseline_name])
        row[1 if any(each is human for human in humans) else 2] = cell(each)
    return list(rows.values())


def side_by_side(figures: Sequence[Figure], humans: Sequence[Figure]) -> str:
    return markdown(["", "humans", "bots", "baseline"], _rows(figures, humans, lambda each: each.name, _cell))


@cache
def games_in(folder: Path, whole_builds: bool = False) -> list[GameExamples]:
    return load_corpus(find_sources([str(folder)]), whole_builds).games


def training_games(data: Path) -> list[GameExamples]:
    return sorted(games_in(data / "recordings") + games_in(data / "engine-games"), key=lambda game: game.digest)


def retrain(data: Path, write: bool) -> None:
    if write:
        folders = data / "recordings", data / "engine-games"
        subprocess.run([sys.executable, "-m", "comsat", "train", *folders, "--out", BUNDLED_MODEL], check=True)


def _score_fold(data: Path, number: int) -> Scores:
    fold = fit_fold(*list(split(training_games(data), FOLDS))[number], Settings(jobs=1))
    return score_fold(fold, [*SCORERS, Recognisers(data).score])


def _score_stranger(data: Path, name: str) -> tuple[Scores, list[object]]:
    (fold,) = without_author(training_games(data), [name], Settings(jobs=1))
    return score_fold(fold, [score_facts, score_attack, score_openings, score_threats]), growing.growth_row(fold)


def _score_all(data: Path, score: Callable[[Path, Any], Any], held_out: Sequence[int | str]) -> list[Any]:
    training_games(data)  # so that the workers find them in the cache
    return joblib.Parallel(-1)(joblib.delayed(score)(data, each) for each in held_out)


def _merged(parts: Sequence[Scores]) -> Scores:
    scores = Scores()
    for part in parts:
        scores.merge(part)
    return scores


def held_out(data: Path, write: bool) -> None:
    scores = _merged(_score_all(data, _score_fold, range(FOLDS)))
    humans, bots = (scores.figures(games_in(data / folder)) for folder in ("recordings", "engine-games"))
    for part in BLOCKS:
        publish(
            ADVICE if part in ("risk", "defend", "army advice") else RESULTS,
            part,
            side_by_side([each for each in humans + bots if each.part == part], humans),
            write,
        )
    shown = [each for key in HEADLINES for each in humans + bots if (each.part, each.name) == key]
    rows = _rows(
        shown,
        humans,
        lambda each: HEADLINES[each.part, each.name],
        lambda each: f"{each.value:.2f} ({each.baseline:.2f})",
    )
    publish(
        "README.md",
        "headlines",
        markdown(["On games held out", "Humans", "Bots", "Baseline, in brackets"], rows),
        write,
    )


def strangers(data: Path, write: bool) -> None:
    """Each bot, read by a model that was trained on no game of theirs."""
    names = sorted({player.name for game in games_in(data / "engine-games") for player in game.summary.players})
    parts, grown = zip(*_score_all(data, _score_stranger, names), strict=True)
    rows = []
    for name, scores in [*zip(names, parts, strict=True), ("**all**", _merged(parts))]:
        found = {(each.part, each.name): each for each in scores.figures()}
        cells = (f"{found[key].value:.2f} ({found[key].baseline:.2f})" for key in STRANGERS)
        rows.append([name, found[next(iter(STRANGERS))].games, *cells])
    publish(RESULTS, "strangers", markdown(["held out", "games", *STRANGERS.values()], rows), write)
    publish("docs/training.md", "growing", markdown(growing.HEADER, grown), write)


def bot_games(data: Path) -> str:
    """The baselines are fitted on the games that the bundled model was."""
    figures = evaluate([Fold(load_model(), games_in(data / "bot-games"), training_games(data))])
    shown = [
        each
        for each in figures
        if (each.part, each.name) in (*HEADLINES, *STRANGERS)
        or "by game" in each.name
        or each.name.startswith("finished")
    ]
    rows = ([f"{each.part}: {each.name}", _cell(each), each.baseline_name] for each in shown)
    return markdown(["", "Comsat", "baseline"], rows)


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
    "strangers": strangers,
    "labels": table(RESULTS, "labels", opening_labels),
    "bots": table(RESULTS, "bot games", bot_games),
    "bot-openings": table(RESULTS, "bot openings", advice.bot_openings),
    "responses": table(RESULTS, "responses", advice.responses),
    "tournament": table(RESULTS, "tournament", tournament.tournament),
    "battles": table("docs/combat.md", "battles", combat.battles),
    "skill": table("docs/combat.md", "skill", combat.skill),
    "promises": table(ADVICE, "promises", advice.promises),
    "orders": table(ADVICE, "orders", advice.orders),
    "scout": table(ADVICE, "scout", advice.looks),
    "replay-builds": table("docs/replays.md", "builds", replays_accuracy.builds),
    "replay-agreement": table("docs/replays.md", "agreement", replays_accuracy.agreement),
    "cpcc": table(PAPERS, "cpcc", lambda data: erickson.cpcc(whole_games(data))),
    "erickson": table(PAPERS, "state evaluation", lambda data: erickson.state_tables(whole_games(data))),
    "decks": table(PAPERS, "decks", decks.decks),
    "weber": table(PAPERS, "weber", weber.weber),
    "facts": table("docs/facts.md", "facts", fact_table),
    "features": table("docs/features.md", "features", lambda _: features.features()),
}


if __name__ == "__main__":
    run(__doc__, PARTS)
