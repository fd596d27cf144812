from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from comsat.cli.common import Games, Jobs, Json, exit_with, print_json, progress, read_corpus
from comsat.cli.train import Preset, PresetOption
from comsat.errors import ComsatError

if TYPE_CHECKING:
    from comsat.models.model import Model

_NOTHING = "nothing can be scored on these games: that takes a winner, or a recording of both sides"


def evaluate(
    paths: Games,
    model: Annotated[
        str | None, typer.Option(metavar="PATH", help="Score this model, instead of cross-validating.")
    ] = None,
    bundled: Annotated[
        bool, typer.Option("--bundled", help="Score the bundled model, instead of cross-validating.")
    ] = False,
    against: Annotated[
        str | None,
        typer.Option(metavar="PATH", help='Compare the model with this one, or with "bundled", game by game.'),
    ] = None,
    folds: Annotated[int, typer.Option(min=2, max=100, help="For cross-validation.")] = 5,
    by_author: Annotated[
        bool, typer.Option("--by-author", help="Hold out each bot of 10 games or more in turn. Each weighs the same.")
    ] = False,
    same_author: Annotated[
        list[str] | None, typer.Option(metavar="BOT,BOT", help="Bots to hold out together. Implies --by-author.")
    ] = None,
    preset: PresetOption = Preset.default,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Score every prediction beside a baseline: cross-validated by game, or a given model's."""
    from comsat.models.model import load_model
    from comsat.training.evaluation import run
    from comsat.training.evaluation.fold import Fold
    from comsat.training.fit import Settings
    from comsat.views.terminal.figures import show_figures

    given = load_model(model) if model or bundled else None
    if against is not None:
        if not given or by_author or same_author:
            raise ComsatError("--against compares two trained models: comsat evaluate GAMES --model A --against B")
        _compare(paths, (given, model or "bundled"), against, jobs, as_json)
        return
    settings = Settings(preset.value, jobs=jobs or -1)
    corpus = read_corpus(paths, jobs, given.needs_whole_builds if given else settings.recipe == "whole_game")
    planned: Iterable[Fold]
    if by_author or same_author:
        if given:
            raise ComsatError("--by-author trains its own models, so it takes no --model or --bundled")
        authors = run.authors_of(corpus.games, [names.split(",") for names in same_author or ()])
        planned = (fold for names in authors for fold in run.without_author(corpus.games, names, settings))
        count = sum(map(len, authors))
        remark = f"The mean over {count} bots, each read by a model that was trained on no game of its author."
    elif given:
        planned, count = [Fold(given, corpus.games, [])], 1
        remark = "On games that the model was trained on, these flatter it."
    else:
        planned, count = run.cross_validation(corpus.games, folds, settings), folds
        remark = f"Cross-validated by game, in {folds} folds."
    with progress() as bars:
        task = bars.add_task("Scoring" if given else "Fitting and scoring folds", total=count)
        figures = run.evaluate(planned, lambda: bars.advance(task))
    if not figures:
        raise ComsatError(_NOTHING)
    if as_json:
        for figure in figures:
            print_json(figure)
    else:
        show_figures(figures, remark)
    exit_with(corpus)


def _compare(paths: list[str], named: tuple["Model", str], against: str, jobs: int | None, as_json: bool) -> None:
    from comsat.models.model import load_model
    from comsat.training.evaluation.fold import Fold
    from comsat.training.evaluation.paired import differences
    from comsat.training.evaluation.run import score_fold
    from comsat.views.terminal.figures import show_differences

    model, name = named
    models = model, load_model(None if against.lower() == "bundled" else against)
    corpus = read_corpus(paths, jobs, any(each.needs_whole_builds for each in models))
    with progress() as bars:
        ours, theirs = (score_fold(Fold(each, corpus.games, [])) for each in bars.track(models, description="Scoring"))
    if not (figures := differences(ours, theirs, against)):
        raise ComsatError(_NOTHING)
    if as_json:
        for figure in figures:
            print_json(figure)
    else:
        show_differences(figures, name)
    exit_with(corpus)
