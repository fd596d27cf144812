"""Score every part of a model, on games given or by cross-validation."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from threadpoolctl import threadpool_limits

from comsat.errors import ComsatError
from comsat.models.model import load_model
from comsat.training.evaluation.advice import score_army_advice
from comsat.training.evaluation.army import score_army
from comsat.training.evaluation.attack import score_attack
from comsat.training.evaluation.facts import score_facts
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.openings import score_memory, score_openings
from comsat.training.evaluation.payoffs import score_payoffs
from comsat.training.evaluation.risk import score_risk
from comsat.training.evaluation.rush import score_rush
from comsat.training.evaluation.scores import Figure, Scores, mean_figures
from comsat.training.evaluation.series import score_series
from comsat.training.evaluation.threats import score_threats
from comsat.training.evaluation.win import score_win
from comsat.training.examples import GameExamples
from comsat.training.fit import Settings, fit_model

FEWEST_AUTHOR_GAMES = 10
Scorer = Callable[[Fold, Scores], None]
SCORERS: tuple[Scorer, ...] = (
    score_facts,
    score_rush,
    score_attack,
    score_openings,
    score_threats,
    score_army,
    score_win,
    score_memory,
    score_series,
    score_payoffs,
    score_risk,
    score_army_advice,
)


def split(games: Sequence[GameExamples], count: int) -> Iterator[tuple[list[GameExamples], list[GameExamples]]]:
    """Each fold's test and training games. A game is in one test set, and each matchup is spread evenly."""
    if len(games) < count:
        raise ComsatError(f"{count} folds need {count} games or more, and there are {len(games)}")
    order = sorted(games, key=lambda game: (sorted([game.race(0), game.race(1)]), game.digest))
    for fold in range(count):
        tested = {game.digest for game in order[fold::count]}
        yield order[fold::count], [game for game in games if game.digest not in tested]


def cross_validation(games: Sequence[GameExamples], count: int, settings: Settings) -> Iterator[Fold]:
    """All of each model, clusters and base rates included, is fitted without the games that it is scored on."""
    for test, train in split(games, count):
        yield fit_fold(test, train, settings)


def fit_fold(test: list[GameExamples], train: list[GameExamples], settings: Settings) -> Fold:
    return Fold(fit_model(train, replace(settings, fit_on_few=True), load_model), test, train, load_model())


def authors_of(games: Sequence[GameExamples], shared: Sequence[Sequence[str]] = ()) -> list[list[str]]:
    """The bots of each author that has enough games. Those in one list of `shared` have one author."""
    played = Counter(name for game in games for name in {player.name for player in game.summary.players} if name)
    if unknown := [name for names in shared for name in names if name not in played]:
        raise ComsatError(f"nobody in these games is called {unknown[0]!r}")
    grouped = {name for names in shared for name in names}
    authors = [*map(list, shared), *([name] for name in sorted(played) if name not in grouped)]
    if not (authors := [names for names in authors if sum(played[name] for name in names) >= FEWEST_AUTHOR_GAMES]):
        raise ComsatError(f"nobody plays in {FEWEST_AUTHOR_GAMES} of these games or more")
    return authors


def without_author(games: Sequence[GameExamples], names: Sequence[str], settings: Settings) -> list[Fold]:
    """For each of an author's bots, its games and a model that was trained on no game of any of them."""

    def games_of(wanted: Sequence[str]) -> list[GameExamples]:
        return [game for game in games if any(player.name in wanted for player in game.summary.players)]

    held_out = {game.digest for game in games_of(names)}
    if not (train := [game for game in games if game.digest not in held_out]):
        return []
    fold = fit_fold([], train, settings)
    return [fold._replace(test=games_of([name]), opponent=name) for name in names]


def score_fold(fold: Fold, scorers: Sequence[Scorer] = SCORERS) -> Scores:
    scores = Scores()
    with threadpool_limits(1, "blas"):
        for score in scorers:
            score(fold, scores)
    return scores


def evaluate(folds: Iterable[Fold], on_fold: Callable[[], object] = lambda: None) -> list[Figure]:
    """Where each fold has an opponent of its own, every opponent weighs the same."""
    by_opponent: dict[str | None, Scores] = defaultdict(Scores)
    for fold in folds:
        by_opponent[fold.opponent].merge(score_fold(fold))
        on_fold()
    return mean_figures(list(by_opponent.values()))
