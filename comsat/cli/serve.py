from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from comsat.cli.common import FactsPath, ModelPath, ReadDir, RepertoirePath, WriteDir, tell
from comsat.cli.stopping import stop_request
from comsat.errors import ComsatError


def serve(
    address: Annotated[
        str | None,
        typer.Option(
            help="Where to listen: by default COMSAT_ADDRESS, or tcp://127.0.0.1:21998. A port of * takes a free one."
        ),
    ] = None,
    model: ModelPath = None,
    read_dir: ReadDir = None,
    write_dir: WriteDir = None,
    record: Annotated[bool, typer.Option(" /--no-record", help="Do not save the games.", show_default=False)] = True,
    quota: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="MB",
            help="Past this, the oldest saved games are removed: by default 1000, or 50 under bwapi-data, "
            "or else what they take already.",
        ),
    ] = None,
    memory: Annotated[
        bool, typer.Option(" /--no-memory", help="Neither read nor write histories.", show_default=False)
    ] = True,
    repertoire: RepertoirePath = None,
    facts: FactsPath = None,
    dashboard: Annotated[bool, typer.Option("--dashboard", help="Show the games in a browser, on loopback.")] = False,
    dashboard_port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="PORT", help="The dashboard's port. By default, 21999."),
    ] = None,
) -> None:
    """Advise bots while they play."""
    import gc

    from comsat.agent.agent import warm_up
    from comsat.agent.history import Histories
    from comsat.agent.repertoire import read_repertoire
    from comsat.bridge.address import address_of
    from comsat.bridge.saving import usual_quota
    from comsat.bridge.server import Server
    from comsat.folders import data_folder
    from comsat.game.facts.files import read_facts_text
    from comsat.models.model import load_model
    from comsat.views.terminal.log import printed_log

    loaded, folder = load_model(model), Path(write_dir or data_folder())
    _check_folders([folder] * memory + [folder / "games"] * record, chosen=write_dir is not None)
    with ExitStack() as stack:
        stack.enter_context(printed_log())
        watcher = None
        if dashboard or dashboard_port is not None:
            from comsat.views.dashboard.feed import Dashboard

            watcher = stack.enter_context(Dashboard(dashboard_port, model))
        server = Server(
            address_of(address),
            loaded,
            folder / "games" if record else None,
            Histories(read_dir or folder, folder) if memory else None,
            read_repertoire(repertoire) if repertoire else (),
            watcher,
            facts=read_facts_text(facts, loaded.declared_facts),
            quota=quota * 1_000_000 if quota else usual_quota(folder / "games"),
        )
        warm_up(loaded)
        # All that is loaded stays, so the collector need never stop a report to look through it.
        gc.freeze()
        gc.set_threshold(700)  # from here on, short stops matter more than few
        stop = stack.enter_context(stop_request())
        if watcher:
            print(f"Dashboard at {watcher.url}")
        print(f"Listening on {server.address}", flush=True)
        server.run(stop.is_set)


def _check_folders(folders: list[Path], chosen: bool) -> None:
    """Whoever chose a folder wants the games kept. Others may want only the advice, and get a warning."""
    from comsat.storage import check_writable

    try:
        for folder in folders:
            check_writable(folder)
    except ComsatError as error:
        problem = f"{error}. Give another --write-dir, or --no-record --no-memory"
        if chosen:
            raise ComsatError(problem) from error
        tell(f"warning: games will not be kept: {problem}", "yellow")
