from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from comsat.cli.common import Games, Jobs, exit_with, progress, read_corpus, tell
from comsat.errors import ComsatError


class Preset(StrEnum):
    default = "default"
    erickson = "erickson"


class LinkageName(StrEnum):
    single = "single"
    complete = "complete"
    average = "average"
    ward = "ward"


PresetOption = Annotated[
    Preset,
    typer.Option(case_sensitive=False, help="erickson clusters whole games, and weighs plain differences, as he does."),
]


def train(
    paths: Games,
    out: Annotated[str, typer.Option("--out", "-o", metavar="MODEL", help="The file to write.")] = "model.npz",
    base: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help='Add the games to this model, or to "bundled", and lose nothing.'),
    ] = None,
    preset: PresetOption = Preset.default,
    linkage: Annotated[
        LinkageName | None, typer.Option(case_sensitive=False, help="By default ward, or average for erickson.")
    ] = None,
    half_life: Annotated[
        float | None,
        typer.Option(
            min=1,
            metavar="DAYS",
            help="A game this much older than the newest counts half. One with no date is the median.",
        ),
    ] = None,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read the games on this Dask scheduler's workers.")
    ] = None,
) -> None:
    """Learn a model from games."""
    from comsat.models.model import BUNDLED_MODEL, load_model, save_model
    from comsat.storage import check_replaceable, check_writable
    from comsat.training.corpus import weigh_by_date
    from comsat.training.fit import FIT_STEPS, Settings, fit_model

    check_replaceable(out, "model")
    check_writable(Path(out).parent)
    if base is not None:
        if preset != Preset.default or linkage:
            raise ComsatError("--base keeps that model's openings, so it goes with neither --preset nor --linkage")
        _grow(paths, base, out, half_life, jobs, scheduler)
        return
    settings = Settings(preset.value, linkage.value if linkage else None, half_life, jobs or -1)
    with _workers(scheduler):
        corpus = read_corpus(paths, jobs, settings.recipe == "whole_game")
    if half_life:
        weigh_by_date(corpus.games, half_life)
    with progress() as bars:
        task = bars.add_task("Fitting", total=FIT_STEPS)
        # The bundled model must be remade from games alone.
        model = fit_model(
            corpus.games,
            settings,
            None if Path(out).resolve() == BUNDLED_MODEL.resolve() else load_model,
            lambda: bars.advance(task),
        )
        bars.update(task, completed=FIT_STEPS)
    save_model(model, out)
    if model.provenance.borrowed:
        tell("Taken from the bundled model: " + "; ".join(model.provenance.borrowed), "yellow")
        tell(
            "Too few of the games can teach those. Threats, the hidden army and win probability need recordings. "
            "To add games to what the bundled model knows, give --base bundled.",
            "yellow",
        )
    tell(f"Wrote {out}. To see it: comsat model show {out}")
    exit_with(corpus)


def _grow(
    paths: list[str], base: str, out: str, half_life: float | None, jobs: int | None, scheduler: str | None
) -> None:
    from comsat.models.model import load_model, save_model
    from comsat.training.corpus import weigh_by_date
    from comsat.training.grow import grow_model, unknown_to

    model = load_model(None if base.lower() == "bundled" else base)
    with _workers(scheduler):
        corpus = read_corpus(paths, jobs, model.needs_whole_builds)
    games = unknown_to(model, corpus.games)
    if len(games) < len(corpus.games):
        tell(f"skipped {len(corpus.games) - len(games)}: game that the model holds already", "yellow")
    if half_life:
        weigh_by_date(games, half_life)
    grown = grow_model(model, games, half_life)
    save_model(grown, out)
    for name, side in grown.sides.items():
        if added := [id_ for id_ in side.catalogue.ids if id_ not in model.sides[name].catalogue.ids]:
            tell(f"New in {name}: {', '.join(added)}")
    tell(f"Games added: {len(games)}. Wrote {out}. To see it: comsat model show {out}")
    exit_with(corpus)


@contextmanager
def _workers(scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        yield
        return
    import joblib

    try:
        from distributed import Client
    except ImportError as error:
        raise ComsatError('--scheduler needs Dask: pip install "comsat[dask]"') from error
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise ComsatError(f"no Dask scheduler answers at {scheduler}: {error}") from error
    with client, joblib.parallel_config(backend="dask", wait_for_workers_timeout=60):
        yield
