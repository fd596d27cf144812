from collections import Counter
from typing import Annotated

import typer

from comsat.cli.common import FactsPath, Games, Jobs, Json, ModelPath, names_there, print_json, progress, tell
from comsat.errors import ComsatError


def review(
    paths: Games,
    me: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="The bot's name in the games. Repeat it for other names.")
    ] = None,
    out: Annotated[
        str | None,
        typer.Option("--out", "-o", metavar="FOLDER", help="For the pages: review, unless --json is given."),
    ] = None,
    model: ModelPath = None,
    facts: FactsPath = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Rank what costs a bot the most games, with a post-mortem of each."""
    from comsat.game.facts.files import read_facts_text
    from comsat.models.model import load_model
    from comsat.replays.sources import find_sources
    from comsat.review.cache import ResultCache, stamp_of
    from comsat.review.ranking import review_of
    from comsat.views.review.batch import Reviewer
    from comsat.views.review.folder import ReviewFolder
    from comsat.views.terminal.review import show_review

    own_facts = read_facts_text(facts, load_model(model).declared_facts)
    names = frozenset(name.casefold() for name in me or ())
    stamp, sources = stamp_of(names, model, own_facts), find_sources(paths)
    folder = None if as_json and out is None else ReviewFolder(out or "review", stamp)
    reviewer = Reviewer(names, model, own_facts, ResultCache(stamp), folder)
    with progress() as bars:
        task = bars.add_task("Reviewing games", total=len(sources))
        batch = reviewer.read_all(sources, jobs or -1, lambda: bars.advance(task))

    for file, error in batch.errors.items():
        print_json({"file": file, "error": error}) if as_json else tell(f"error: {error}", "red")
    if batch.names and (not me or (unknown := [name for name in me if not _among(name, batch.names)])):
        problem = f"nobody is named {' or '.join(unknown)}" if me else "give the bot's name with --me"
        raise ComsatError(f"{problem}. {names_there(batch.names)}")
    remarks = [f"skipped {count}: {reason}" for reason, count in batch.skipped.most_common()]
    for remark in remarks:
        tell(remark, "yellow")
    if not batch.games:
        raise ComsatError("no game to go on with")
    tell(f"Games: {len(batch.games)}. Files that were new to the cache: {batch.newly_read}.")

    found = review_of([name for name in batch.names if name.casefold() in names], batch.games)
    (print_json if as_json else show_review)(found)
    if folder:
        folder.finish(found, [*remarks, *batch.errors.values()])
        folder.keep_only(batch.pages)
        tell(f"Wrote {folder.index}")
    if batch.errors:
        raise typer.Exit(1)


def _among(name: str, names: Counter[str]) -> bool:
    return name.casefold() in map(str.casefold, names)
