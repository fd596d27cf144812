"""Every prediction on games held out: bots by author, and humans by game."""

import csv
import hashlib
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import joblib
import numpy as np
from msgspec.structs import replace

from benchmarks import growing
from benchmarks.figures import cells, chart, side_by_side
from benchmarks.pages import markdown, publish
from benchmarks.recognisers import Recognisers
from comsat.game.clock import REPORT_FRAMES
from comsat.game.facts.verdicts import OPEN, YES
from comsat.game.rules import RACES
from comsat.replays.sources import find_sources
from comsat.training.corpus import load_corpus
from comsat.training.evaluation.facts import CORE_FACTS, FactCase, chances_in
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.run import SCORERS, authors_of, fit_fold, score_fold, split, without_author
from comsat.training.evaluation.scores import Figure, Measure, Scores, mean_figures, skill
from comsat.training.evaluation.series import BY_GAMES, score_series
from comsat.training.examples import GameExamples
from comsat.training.facts import true_facts
from comsat.training.fit import Settings

RESULTS = "docs/results.md"
FOLDS = 5
SAME_AUTHOR = [["Locutus", "Stardust"]]
_MINUTE_REPORTS = 1440 // REPORT_FRAMES
BY_BOT = {
    ("facts", "Brier skill, the 13 core facts"): "facts",
    ("attack", "Brier skill"): "attack",
    ("openings", "accuracy at frame 7200"): "opening named",
    ("rush", "alarm in time"): "alarm in time",
    ("risk", "Brier skill"): "risk",
    ("series", "one build: facts"): "facts, from the third game",
    ("series", "one build: attack"): "attack, from the third game",
}
HEADLINES = {
    ("facts", "Brier skill, the 13 core facts"): "A first meeting: Brier skill of the facts",
    ("facts", "Brier error, as a share"): "The same, as a share of a hand-written recogniser's error",
    ("series", "one build: facts, beside a rule"): "From the third game against one build: Brier skill of the facts",
    ("rush", "alarm in time"): "Rushes warned of in time, at a first meeting",
    ("series", "one build: alarm in time"): "The same, from the third game against one build",
}
BLOCKS = {
    "facts": ["facts"],
    "rush": ["rush"],
    "attack": ["attack"],
    "series": ["series"],
    "risk": ["risk", "defend"],
    "openings": ["openings", "what each part adds"],
    "threats": ["threats", "research", "needs"],
    "hidden army": ["hidden army", "archetypes"],
    "army advice": ["army advice"],
    "win probability under fog": ["win probability under fog"],
    "win probability in the full view": ["win probability in the full view"],
    "payoffs": ["payoffs", "memory"],
}


@cache
def games_in(folder: Path, whole_builds: bool = False) -> list[GameExamples]:
    return load_corpus(find_sources([str(folder)]), whole_builds).games


def training_games(data: Path) -> list[GameExamples]:
    return sorted(games_in(data / "recordings") + games_in(data / "engine-games"), key=lambda game: game.digest)


def held_out(data: Path, write: bool) -> None:
    training_games(data)  # so that the workers find them in the cache
    tasks = [partial(_score_author, data, names) for names in authors_of(games_in(data / "engine-games"), SAME_AUTHOR)]
    folds = [partial(_score_humans, data, number) for number in range(FOLDS)]
    done = joblib.Parallel(-1)(joblib.delayed(task)() for task in (*tasks, *folds))
    scored = sorted((each for author in done[: len(tasks)] for each in author), key=lambda each: each[0].lower())
    by_bot, humans = {name: scores for name, scores, _ in scored}, _merged(done[len(tasks) :]).figures()
    bots = mean_figures(list(by_bot.values()))
    for block, parts in BLOCKS.items():
        groups = {name: _of_parts(figures, parts) for name, figures in (("new bots", bots), ("humans", humans))}
        publish(RESULTS, block, side_by_side({name: each for name, each in groups.items() if each}), write)
    publish(RESULTS, "strangers", _by_bot(by_bot), write)
    publish(RESULTS, "growing", markdown(growing.HEADER, (grown for _, _, grown in scored)), write)
    _publish_charts(_merged(list(by_bot.values())).figures(), write)
    shown = {(each.part, each.name): each for each in bots}
    rows = ([title, *cells(shown[key]), shown[key].baseline_name] for key, title in HEADLINES.items())
    header = ["Against a bot held out", "Comsat", "Baseline", "Games", "The baseline"]
    publish("README.md", "headlines", markdown(header, rows), write)


def _score_humans(data: Path, number: int) -> Scores:
    test, train = list(split(games_in(data / "recordings"), FOLDS))[number]
    train = sorted(train + games_in(data / "engine-games"), key=lambda game: game.digest)
    return score_fold(fit_fold(test, train, Settings(jobs=1)), [each for each in SCORERS if each is not score_series])


def _score_author(data: Path, names: Sequence[str]) -> list[tuple[str | None, Scores, list[object]]]:
    """Series are of the builds that the bots say they chose."""
    with (data / "engine-games.tsv").open(encoding="utf-8") as file:
        rows = {row["id"]: row for row in csv.DictReader(file, delimiter="\t")}
    chosen = {
        hashlib.sha256(path.read_bytes()).hexdigest(): rows[path.stem] for path in data.glob("engine-games/*.npz")
    }
    series = partial(score_series, build_of=lambda seat: chosen[seat.game.digest][f"build{seat.enemy.player}"])
    scorers = [*(series if each is score_series else each for each in SCORERS), Recognisers(data).score, _score_charts]
    folds = without_author(training_games(data), names, Settings(jobs=1))
    return [(fold.opponent, score_fold(fold, scorers), growing.growth_row(fold)) for fold in folds]


def _score_charts(fold: Fold, scores: Scores) -> None:
    """The core facts by the minute, and by their stated chance."""
    for race in RACES:
        facts = fold.model.race_facts(race)
        for seat in fold.seats(enemy=race):
            verdicts, reports = true_facts(facts.set, seat.enemy), np.arange(len(seat.states.frames))[:48]
            counted = np.isin(facts.names, CORE_FACTS) & (verdicts != OPEN)
            chances, truth = (
                chances_in(fold, FactCase(seat, reports, verdicts), facts)[:, counted],
                verdicts[counted] == YES,
            )
            errors = np.broadcast_arrays((chances - truth) ** 2, (facts.rates[counted] - truth) ** 2)
            for minute in np.unique(reports // _MINUTE_REPORTS).tolist():
                measure = Measure("by minute", str(minute), "the base rate", skill)
                scores.add(measure, seat.game, *(each[reports // _MINUTE_REPORTS == minute] for each in errors))
            tenths, held = (chances * 10).astype(int), np.broadcast_to(truth, chances.shape)
            for tenth in np.unique(tenths).tolist():
                measure = Measure("by chance", f"0.{tenth}5", "stated")
                scores.add(measure, seat.game, held[tenths == tenth], chances[tenths == tenth])


def _publish_charts(figures: Sequence[Figure], write: bool) -> None:
    def points(part: str, prefix: str = "") -> dict[object, Figure]:
        named = {
            each.name.removeprefix(prefix).split()[0]: each
            for each in figures
            if each.part == part and each.name.startswith(prefix)
        }
        return dict(sorted(named.items()))

    charts = {
        "by minute": chart("Brier skill of the facts", "minute", points("by minute")),
        "calibration": chart("How often a fact held (line), and its stated chance", "chance", points("by chance")),
        "by games": chart(
            "Brier skill with memory (line), and without", "games remembered", points(BY_GAMES, "one build: facts, ")
        ),
    }
    for name, text in charts.items():
        publish(RESULTS, name, text, write)


def _of_parts(figures: Sequence[Figure], parts: Sequence[str]) -> list[Figure]:
    """Where a table has several parts, a row says which."""
    chosen = (each for part in parts for each in figures if each.part == part)
    return [replace(each, name=f"{each.part}: {each.name}") if len(parts) > 1 else each for each in chosen]


def _by_bot(by_bot: dict[str, Scores]) -> str:
    rows = []
    for name, scores in by_bot.items():
        found = {(each.part, each.name): each for each in scores.figures()}
        shown = (f"{found[key].value:z.2f} ({found[key].baseline:z.2f})" if key in found else "" for key in BY_BOT)
        rows.append([name, found[next(iter(BY_BOT))].games, *shown])
    return markdown(["held out", "games", *BY_BOT.values()], rows)


def _merged(parts: Sequence[Scores]) -> Scores:
    scores = Scores()
    for part in parts:
        scores.merge(part)
    return scores
