import time
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from comsat.cli.common import (
    FactsPath,
    HistoriesDir,
    Jobs,
    Json,
    ModelPath,
    Remember,
    RepertoirePath,
    each,
    history_for,
    names_there,
    print_lines,
    seats_for,
    series_of,
)
from comsat.errors import ComsatError

if TYPE_CHECKING:
    from comsat.agent.agent import Options
    from comsat.agent.history import PastGame
    from comsat.agent.reports import Report
    from comsat.game.header import Setup
    from comsat.game.recording import Recording
    from comsat.models.model import Model
    from comsat.replays.sources import Source


class ViewName(StrEnum):
    fog = "fog"
    full = "full"


def replay(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE...]", help="Recordings. By default, a bundled game.")
    ] = None,
    player: Annotated[
        int | None,
        typer.Option(min=0, max=1, help="Whom to advise: by default 0, or the one whose view the file holds."),
    ] = None,
    me: Annotated[
        str | None, typer.Option(metavar="NAME", help="Or whom to advise by name, passing over the others' games.")
    ] = None,
    view: Annotated[
        ViewName, typer.Option(case_sensitive=False, help="What that player could know, or everything.")
    ] = ViewName.fog,
    model: ModelPath = None,
    hide_race: Annotated[bool, typer.Option("--hide-race", help="Treat the enemy as Random.")] = False,
    features: Annotated[bool, typer.Option("--features", help="Add the feature vector to the JSON.")] = False,
    samples: Annotated[int, typer.Option(min=0, max=64, help="Add this many whole enemy armies to the JSON.")] = 0,
    on_sight: Annotated[bool, typer.Option("--on-sight", help="Also report soon after each telling sighting.")] = False,
    repertoire: RepertoirePath = None,
    facts: FactsPath = None,
    read_dir: HistoriesDir = None,
    remember: Remember = False,
    connect: Annotated[
        str | None,
        typer.Option(
            metavar="[ADDRESS]",
            help="Send the game to a running server, by default the usual one. It is saved there, but not remembered.",
        ),
    ] = None,
    speed: Annotated[float | None, typer.Option(min=0.01, help="Play at this many times the game's own speed.")] = None,
    jobs: Jobs = None,
    as_json: Json = False,
) -> None:
    """Advise on a recorded game as if it were being played."""
    from comsat.agent.agent import Options
    from comsat.agent.repertoire import read_repertoire
    from comsat.cli.replay_batch import Replayed, Seating, replay_all, report_line
    from comsat.game.facts.files import read_facts_text
    from comsat.game.recording import SAMPLE_GAME
    from comsat.models.model import load_model
    from comsat.replays.sources import find_sources
    from comsat.review.facts import true_facts, with_facts
    from comsat.review.workers import FEWEST_FOR_WORKERS
    from comsat.views.terminal.advice import AdviceView

    if connect is not None and model:
        raise ComsatError("with --connect the server's model advises: give --model to `comsat serve`")
    if connect is not None and (remember or read_dir is not None):
        raise ComsatError("with --connect the game is advised with no memory: leave out --remember and --read-dir")
    if me is not None and player is not None:
        raise ComsatError("give --player or --me, not both")
    loaded = load_model(model)
    # A replayed game is no meeting with that opponent.
    builds = tuple(read_repertoire(repertoire)) if repertoire else ()
    own_facts = read_facts_text(facts, loaded.declared_facts)
    options = Options(features, samples, builds, remember=False, facts=own_facts, on_sight=on_sight)

    sources, players = find_sources(files or [str(SAMPLE_GAME)]), Counter[str]()
    series = series_of(sources, lambda game: seats_for(game, player, me), loaded, read_dir, remember)
    seating = Seating(player, me, view.value, hide_race)

    def play(source: "Source") -> None:
        recording, game, setup = seating.read(source)
        players.update({each.name for each in game.players})
        if setup is None:
            return
        history = history_for(series, source, recording, setup.player)
        reports = _reports(recording, setup, loaded, options, history, connect, speed)
        if as_json:
            for report in reports:
                print_lines(report_line(source, report))
            return
        terminal = AdviceView(source.name, setup)
        for report in reports:
            terminal.show(report)
        enemy = 1 - setup.player
        terminal.end(
            game.outcome, loaded.label(game, enemy), true_facts(game, enemy, with_facts(loaded, options.facts))
        )

    def show(replayed: Replayed) -> None:
        if replayed.error:
            raise replayed.error
        players.update(replayed.names)
        print_lines(replayed.lines)

    if as_json and len(sources) >= FEWEST_FOR_WORKERS and series is None and connect is None and not speed:
        each(replay_all(sources, seating, model, options, jobs or -1), lambda done: done.source.name, show, as_json)
    else:
        each(series.sources if series and remember else sources, lambda source: source.name, play, as_json)
    if me is not None and me.casefold() not in map(str.casefold, players):
        raise ComsatError(f"nobody is named {me}. {names_there(players)}")


def _reports(
    recording: "Recording",
    setup: "Setup",
    model: "Model",
    options: "Options",
    history: list["PastGame"],
    address: str | None,
    speed: float | None,
) -> Iterator["Report"]:
    from contextlib import ExitStack

    from comsat.agent.agent import Agent, advise
    from comsat.game.clock import FRAME_SECONDS, REPORT_FRAMES, SIGHTING_FRAMES
    from comsat.game.fog import play
    from comsat.game.outcome import outcome_of

    if address is None and not speed:
        yield from advise(recording, setup, model, options, history)
        return
    from comsat.bridge.client import Client

    with ExitStack() as stack:
        adviser: Agent | Client
        if address is None:
            adviser = Agent(setup, model, options, history)
        else:
            adviser = stack.enter_context(Client(address, timeout=30 if setup.view == "full" else 10))
            adviser.start(setup, options)
        began = time.monotonic()
        for frame, rows in play(recording, setup, SIGHTING_FRAMES if speed and options.on_sight else REPORT_FRAMES):
            if speed:
                time.sleep(max(began + frame * FRAME_SECONDS / speed - time.monotonic(), 0))
            yield from adviser.update(frame, rows)
        if isinstance(adviser, Client):
            outcome = outcome_of(recording)
            adviser.end(outcome.winner if outcome.independent else None)
