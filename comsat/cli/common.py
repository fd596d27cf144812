"""What the commands share: options, output, and going on past a bad file."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from comsat.errors import ComsatError, cause_of

if TYPE_CHECKING:
    from rich.progress import Progress

    from comsat.agent.history import PastGame
    from comsat.game.recording import Recording
    from comsat.game.summary import GameSummary
    from comsat.models.model import Model
    from comsat.replays.sources import Source
    from comsat.review.series import Seats, Series
    from comsat.training.corpus import Corpus

GAMES_HELP = "Recordings, .rep or .rgd files; or folders, zip archives and patterns of them."
Games = Annotated[list[str], typer.Argument(metavar="PATH...", help=GAMES_HELP, show_default=False)]
ModelPath = Annotated[
    str | None, typer.Option("--model", metavar="PATH", help="A trained model, instead of the bundled one.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="How many cores to use. All, by default.")]
RepertoirePath = Annotated[
    str | None, typer.Option("--repertoire", metavar="FILE", help="The bot's own builds, one a line.")
]
FactsPath = Annotated[str | None, typer.Option("--facts", metavar="FILE", help="Your own facts, in TOML.")]
ReadDir = Annotated[str | None, typer.Option(metavar="FOLDER", help="More histories to read, such as bwapi-data/read.")]
WriteDir = Annotated[
    str | None,
    typer.Option(
        metavar="FOLDER",
        help="Where games and histories are kept, such as bwapi-data/write. By default, your data folder.",
    ),
]
HistoriesDir = Annotated[
    str | None,
    typer.Option("--read-dir", metavar="FOLDER", help="Advise with the earlier games of the histories in this folder."),
]
Remember = Annotated[
    bool, typer.Option("--remember", help="Take the games in order, and advise each with the memory of those before.")
]
_MOST_NAMES = 30
_Item = TypeVar("_Item")


def print_json(value: Any) -> None:
    from comsat.views.terminal.lines import json_line

    print_lines(json_line(value))


def print_lines(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()


def tell(message: object, style: str | None = None) -> None:
    """A line for the user, apart from the output."""
    from comsat.views.terminal.console import console, plain

    console(stderr=True).print(plain(message), style=style, soft_wrap=True)


def each(
    items: Iterable[_Item], name_of: Callable[[_Item], str], action: Callable[[_Item], object], as_json: bool
) -> None:
    """A file that fails is reported and the others go on; the exit status is then 1."""
    failed = False
    for item in items:
        try:
            action(item)
        except (ComsatError, MemoryError) as error:
            failed, name, cause = True, name_of(item), cause_of(error)
            message = cause if cause.startswith(f"{name}: ") else f"{name}: {cause}"
            print_json({"file": name, "error": message}) if as_json else tell(f"error: {message}", "red")
    if failed:
        raise typer.Exit(1)


def each_source(paths: Sequence[str], action: Callable[["Source"], object], as_json: bool) -> None:
    from comsat.replays.sources import find_sources

    each(find_sources(paths), lambda source: source.name, action, as_json)


def seats_for(game: "GameSummary", player: int | None, name: str | None = None) -> list[int]:
    """The one to advise, or none if nobody has the name. By default it is 0, or the one whose view the file holds."""
    named = [at for at, each in enumerate(game.players) if name is None or each.name.casefold() == name.casefold()]
    return sorted(named, key=lambda at: game.players[at].build is None)[:1] if player is None else [player]


def series_of(
    sources: Sequence["Source"], seats: "Seats", model: "Model", read_dir: str | None, remember: bool
) -> "Series | None":
    """None unless one of the two options asks for a memory."""
    if read_dir is not None and remember:
        raise ComsatError("give --read-dir or --remember, not both: `comsat opponents learn` adds games to histories")
    if read_dir is None and not remember:
        return None
    from comsat.review.series import Series

    return Series(sources, seats, model, read_dir)


def history_for(series: "Series | None", source: "Source", recording: "Recording", player: int) -> "list[PastGame]":
    """With a word on it, if a memory was asked for."""
    if series is None:
        return []
    from comsat.views.wording import counted

    history = series.histories(source).get(player, [])
    tell(f"Remembering {counted(len(history), 'earlier game')} against {recording.header.players[1 - player].name}.")
    return history


def recording_of(game: "Recording | GameSummary") -> "Recording":
    from comsat.game.recording import Recording

    if not isinstance(game, Recording):
        raise ComsatError(
            f"a .{game.kind} file does not hold the state of the game as a player saw it. "
            "Make a recording of the replay (docs/training.md), or see its builds with `comsat inspect`"
        )
    return game


def progress() -> "Progress":
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    from comsat.views.terminal.console import console

    return Progress(
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        console=console(stderr=True),
        redirect_stdout=False,
    )


def read_corpus(paths: Sequence[str], jobs: int | None, whole_builds: bool = False) -> "Corpus":
    """With a progress bar, and a word on each file that was not used. There is at least one game."""
    from comsat.ladders.folder import LadderFolder
    from comsat.training.corpus import load_corpus

    ladder = LadderFolder(paths)
    with progress() as bars:
        task = bars.add_task("Reading games", total=len(ladder.games))
        corpus = load_corpus(ladder.games, whole_builds, jobs or -1, lambda: bars.advance(task), ladder=ladder)
    for remark in ladder.remarks:
        tell(remark, "yellow")
    for error in sorted(corpus.errors):
        tell(f"error: {error}", "red")
    for reason, count in corpus.skipped.most_common():
        tell(f"skipped {count}: {reason}", "yellow")
    if not corpus.games:
        raise ComsatError("no game to go on with")
    tell(f"Games: {len(corpus.games)}. Files that were new to the cache: {corpus.newly_read}.")
    return corpus


def exit_with(corpus: "Corpus") -> None:
    if corpus.errors:
        raise typer.Exit(1)


def names_there(names: Counter[str]) -> str:
    listed = ", ".join(f'"{name}" ({games})' for name, games in names.most_common(_MOST_NAMES))
    more = f", and {len(names) - _MOST_NAMES} more" * (len(names) > _MOST_NAMES)
    return f"The players, with their games: {listed}{more}"
