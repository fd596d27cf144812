import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from comsat.cli.common import FactsPath, HistoriesDir, ModelPath, history_for, recording_of, seats_for, series_of
from comsat.errors import ComsatError, naming

if TYPE_CHECKING:
    from comsat.agent.history import PastGame
    from comsat.game.recording import Recording
    from comsat.models.model import Model
    from comsat.replays.sources import Source

PageOut = Annotated[str, typer.Option("--out", "-o", metavar="PAGE", help="The HTML file to write.")]
_GAME_ENDINGS = ".npz", ".rep", ".rgd", ".zip"


def report(
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="A recording, .rep or .rgd file. By default, a bundled game.")
    ] = None,
    out: PageOut = "game.html",
    player: Annotated[
        int | None,
        typer.Option(min=0, help="Whose side to take: by default 0, or the one whose view the file holds."),
    ] = None,
    model: ModelPath = None,
    facts: FactsPath = None,
    read_dir: HistoriesDir = None,
    remember: Annotated[
        bool, typer.Option("--remember", help="Advise with the memory of the earlier games in its folder.")
    ] = False,
) -> None:
    """Draw a game as one page: what decided it, and could the player have known?"""
    from comsat.game.facts.files import read_facts_text
    from comsat.game.recording import SAMPLE_GAME
    from comsat.models.model import load_model
    from comsat.replays.games import parse_game
    from comsat.replays.sources import find_sources
    from comsat.review.facts import with_facts
    from comsat.views.story.page import game_page

    source, *others = find_sources([str(SAMPLE_GAME) if file is None else file])
    if others:
        raise ComsatError(f"{file}: a report is of one game, but this holds {len(others) + 1}")
    check_out(out, source.path, model)
    content, loaded = source.read(), load_model(model)
    loaded = with_facts(loaded, read_facts_text(facts, loaded.declared_facts))
    with naming(source.name):
        game = parse_game(content)
        recording = recording_of(game) if remember or read_dir is not None else None
    history = _history(source, recording, player, loaded, read_dir, remember) if recording else []
    with naming(source.name):
        page = game_page(Path(source.name).name, game, loaded, player, history)
    write_page(page, out)
    gc.freeze()  # the collector need not look through all that was loaded as Python exits


def _history(
    source: "Source", recording: "Recording", player: int | None, model: "Model", read_dir: str | None, remember: bool
) -> "list[PastGame]":
    from comsat.game.fog import setup_of
    from comsat.game.summary import GameSummary, summarise
    from comsat.replays.sources import find_sources

    with naming(source.name):
        seat = setup_of(recording, seats_for(summarise(recording), player)[0]).player
    names = [recording.header.players[at].name for at in (seat, 1 - seat)]

    def seats(game: GameSummary) -> list[int]:
        return [at for at in (0, 1) if [game.players[at].name, game.players[1 - at].name] == names]

    beside = find_sources([str(Path(source.path).parent)]) if remember else []
    # The folder's own name for the file gives it its place in the order.
    source = next((each for each in beside if Path(each.name) == Path(source.name)), source)
    others = [each for each in beside if each != source]
    return history_for(series_of([source, *others], seats, model, read_dir, remember), source, recording, seat)


def check_out(out: str, *inputs: str | None) -> None:
    """Refuse to write over an input, or over anything else that is no page."""
    from comsat.storage import check_replaceable

    target = Path(out)
    with naming(out):
        if target.exists() and any(path and Path(path).exists() and target.samefile(path) for path in inputs):
            raise ComsatError("it is an input, and would be overwritten: give --out another name")
        if target.suffix.lower() in _GAME_ENDINGS:
            raise ComsatError("that is the name of a game or a model: give --out one that ends in .html")
    check_replaceable(out, "page")


def write_page(page: str, out: str) -> None:
    from comsat.storage import atomic_write

    with atomic_write(out) as file:
        # A file's name need not be valid Unicode.
        file.write(page.encode(errors="replace"))
    print(f"Wrote {out}")
