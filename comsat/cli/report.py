import gc
from pathlib import Path
from typing import Annotated

import typer

from comsat.cli.common import FactsPath, ModelPath
from comsat.errors import ComsatError, naming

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
) -> None:
    """Draw a game as one page: what decided it, and could the player have known?"""
    # Most of the time goes on loading libraries, through whose objects the collector would look again and again.
    gc.set_threshold(100_000)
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
        page = game_page(Path(source.name).name, parse_game(content), loaded, player)
    write_page(page, out)
    gc.freeze()  # nor need it look once more as Python exits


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
