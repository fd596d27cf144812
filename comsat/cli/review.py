from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from comsat.cli.common import (
    FactsPath,
    Games,
    HistoriesDir,
    Jobs,
    Json,
    ModelPath,
    Remember,
    names_there,
    print_json,
    progress,
    series_of,
    tell,
)
from comsat.errors import ComsatError

if TYPE_CHECKING:
    from comsat.replays.sources import Source
    from comsat.review.series import Series
    from comsat.views.review.batch import Batch, Reviewer


def review(
    paths: Games,
    me: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="The bot's name in the games. Repeat it for other names.")
    ] = None,
    before: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Games of an older version of the bot, to compare with. It may be repeated."),
    ] = None,
    out: Annotated[
        str | None,
        typer.Option("--out", "-o", metavar="FOLDER", help="For the pages: review, unless --json is given."),
    ] = None,
    model: ModelPath = None,
    facts: FactsPath = None,
    read_dir: HistoriesDir = None,
    remember: Remember = False,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Rank what costs a bot the most games, with a post-mortem of each."""
    import msgspec

    from comsat.game.facts.files import read_facts_text
    from comsat.models.model import load_model
    from comsat.review.cache import ResultCache, stamp_of
    from comsat.review.comparison import compare, played_since
    from comsat.review.ranking import review_of
    from comsat.views.review.batch import Reviewer
    from comsat.views.review.comparison import told
    from comsat.views.review.folder import ReviewFolder
    from comsat.views.terminal.review import show_comparison, show_review

    loaded = load_model(model)
    own_facts = read_facts_text(facts, loaded.declared_facts)
    names = frozenset(name.casefold() for name in me or ())
    stamp = stamp_of(names, model, own_facts)
    folder = None if as_json and out is None else ReviewFolder(out or "review", stamp)
    reviewer = Reviewer(names, model, own_facts, ResultCache(stamp), folder)

    def recall(sources: "list[Source]") -> "Series | None":
        return series_of(sources, reviewer.seats, loaded, read_dir, remember)

    batch, remarks = _read(paths, reviewer, recall, jobs, as_json)
    older = _read(before, replace(reviewer, folder=None), recall, jobs, as_json)[0] if before else None
    players = batch.names + older.names if older else batch.names
    if players and (not me or (unknown := [name for name in me if not _among(name, players)])):
        problem = f"nobody is named {' or '.join(unknown)}" if me else "give the bot's name with --me"
        raise ComsatError(f"{problem}. {names_there(players)}")
    games, comparison = batch.games or batch.unsaved, None
    if older:
        if not (old := older.games + older.unsaved):
            raise ComsatError(f"--before has no game of {' or '.join(me or ())}. {names_there(older.names)}")
        games, comparison = played_since(old, games), compare(old, played_since(old, batch.games + batch.unsaved))
    if batch.games and batch.unsaved:
        won = sum(bool(game.won) for game in batch.unsaved)
        remarks.append(f"the histories have {len(batch.unsaved)} more games, {won} of them won, that were not saved")
    for remark in remarks:
        tell(remark, "yellow")
    if not games:
        raise ComsatError("no game to go on with")
    tell(f"Games: {len(games)}. Files that were new to the cache: {batch.newly_read}.")

    found = review_of([name for name in batch.names if name.casefold() in names] or me or [], games)
    if as_json:
        print_json(msgspec.structs.asdict(found) | ({"comparison": comparison} if comparison else {}))
    else:
        show_review(found)
        if comparison:
            show_comparison(told(comparison))
    if folder:
        folder.finish(found, [*remarks, *batch.errors.values()], told(comparison) if comparison else None)
        folder.keep_only(batch.pages)
        tell(f"Wrote {folder.index}")
    if batch.errors or (older and older.errors):
        raise typer.Exit(1)


def _read(
    paths: list[str],
    reviewer: "Reviewer",
    recall: "Callable[[list[Source]], Series | None]",
    jobs: int | None,
    as_json: bool,
) -> tuple["Batch", list[str]]:
    """With the remarks on what was passed over."""
    from comsat.ladders.folder import LadderFolder

    ladder = LadderFolder(paths)
    series = recall(ladder.games)
    with progress() as bars:
        task = bars.add_task("Reviewing games", total=len(ladder.games))
        batch = reviewer.read_all(ladder, jobs or -1, lambda: bars.advance(task), series)
    for file, error in batch.errors.items():
        print_json({"file": file, "error": error}) if as_json else tell(f"error: {error}", "red")
    return batch, [*ladder.remarks, *(f"skipped {count}: {reason}" for reason, count in batch.skipped.most_common())]


def _among(name: str, names: Counter[str]) -> bool:
    return name.casefold() in map(str.casefold, names)
