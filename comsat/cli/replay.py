import time
from collections.abc import Iterator
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from comsat.cli.common import FactsPath, Json, ModelPath, RepertoirePath, each_source, print_json, recording_of
from comsat.errors import ComsatError

if TYPE_CHECKING:
    from comsat.agent.agent import Options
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
    connect: Annotated[
        str | None,
        typer.Option(metavar="[ADDRESS]", help="Send the game to a running server, by default the usual one."),
    ] = None,
    speed: Annotated[float | None, typer.Option(min=0.01, help="Play at this many times the game's own speed.")] = None,
    as_json: Json = False,
) -> None:
    """Advise on a recorded game as if it were being played."""
    import msgspec

    from comsat.agent.agent import Options
    from comsat.agent.repertoire import read_repertoire
    from comsat.game.facts.files import read_facts_text
    from comsat.game.fog import setup_of
    from comsat.game.recording import SAMPLE_GAME
    from comsat.game.summary import summarise
    from comsat.models.model import load_model
    from comsat.replays.games import parse_game
    from comsat.review.facts import true_facts, with_facts
    from comsat.views.terminal.advice import AdviceView

    if connect is not None and model:
        raise ComsatError("with --connect the server's model advises: give --model to `comsat serve`")
    loaded = load_model(model)
    # A replayed game is no meeting with that opponent.
    builds = tuple(read_repertoire(repertoire)) if repertoire else ()
    own_facts = read_facts_text(facts, loaded.declared_facts)
    options = Options(features, samples, builds, remember=False, facts=own_facts, on_sight=on_sight)

    def play(source: "Source") -> None:
        recording = recording_of(parse_game(source.read()))
        setup = setup_of(recording, (recording.header.view or 0) if player is None else player, view.value, hide_race)
        reports = _reports(recording, setup, loaded, options, connect, speed)
        if as_json:
            for report in reports:
                print_json({"file": source.name} | msgspec.to_builtins(report))
            return
        terminal = AdviceView(source.name, setup)
        for report in reports:
            terminal.show(report)
        game, enemy = summarise(recording), 1 - setup.player
        terminal.end(
            game.outcome, loaded.label(game, enemy), true_facts(game, enemy, with_facts(loaded, options.facts))
        )

    each_source(files or [str(SAMPLE_GAME)], play, as_json)


def _reports(
    recording: "Recording", setup: "Setup", model: "Model", options: "Options", address: str | None, speed: float | None
) -> Iterator["Report"]:
    from contextlib import ExitStack

    from comsat.agent.agent import Agent
    from comsat.bridge.client import Client
    from comsat.game.clock import FRAME_SECONDS, REPORT_FRAMES, SIGHTING_FRAMES
    from comsat.game.fog import play
    from comsat.game.outcome import outcome_of

    with ExitStack() as stack:
        adviser: Agent | Client
        if address is None:
            adviser = Agent(setup, model, options)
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
