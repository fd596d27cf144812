"""The `comsat` command."""

import gc
import io
import os
import re
import sys
import warnings
from concurrent.futures import BrokenExecutor
from typing import Annotated

import typer

from comsat import __version__
from comsat.cli import evaluate, export, inspect, meta, model, opponents, replay, report, review, serve, skill, train
from comsat.cli.common import tell
from comsat.cli.compile import compile_
from comsat.errors import ComsatError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    replay.replay,
    serve.serve,
    report.report,
    review.review,
    inspect.inspect,
    train.train,
    evaluate.evaluate,
    export.export,
    export.embed,
    meta.meta,
    skill.skill,
    opponents.opponents,
):
    app.command()(command)
app.command("compile")(compile_)
app.add_typer(model.app, name="model")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"comsat {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Opponent modelling for StarCraft: Brood War bots. To see it work: comsat replay"""


def _with_default_address(arguments: list[str]) -> list[str]:
    """Let `--connect` stand without an address, which Typer has no way to say."""
    address = re.compile(r"\d+|\w+://.*|[\w.-]{2,}:\d+")
    following = [*arguments[1:], ""]
    return [
        "--connect=" if word == "--connect" and not address.fullmatch(after) else word
        for word, after in zip(arguments, following, strict=False)
    ]


def main() -> None:
    # The products are small, so more threads only spin, and a ladder gives a bot one core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Loading libraries and compiling make many objects, through which the collector would look again and again.
    gc.set_threshold(20_000)
    # What joblib says on Ctrl+C, or as it replaces a worker that has grown, is advice for programmers.
    for advice in ".* tasks .* been cancelled", ".* tasks have been successfully executed", "A worker stopped while":
        warnings.filterwarnings("ignore", advice, UserWarning)
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        # Comsat expands patterns itself, on Windows too.
        app(_with_default_address(sys.argv[1:]), prog_name="comsat", windows_expand_args=False)
    except ComsatError as error:
        tell(f"error: {error}", "red")
        sys.exit(1)
    except BrokenExecutor:
        tell("error: a worker process was killed, perhaps for lack of memory. Try again with --jobs 1", "red")
        sys.exit(1)
