import signal
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from comsat.cli.common import ModelPath, ReadDir, RepertoirePath, WriteDir


def serve(
    address: Annotated[
        str | None, typer.Option(help="Where to listen: by default COMSAT_ADDRESS, or tcp://127.0.0.1:21998.")
    ] = None,
    model: ModelPath = None,
    read_dir: ReadDir = None,
    write_dir: WriteDir = None,
    record: Annotated[bool, typer.Option(" /--no-record", help="Do not save the games.", show_default=False)] = True,
    memory: Annotated[
        bool, typer.Option(" /--no-memory", help="Neither read nor write histories.", show_default=False)
    ] = True,
    repertoire: RepertoirePath = None,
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
    from comsat.bridge.server import Server
    from comsat.folders import data_folder
    from comsat.models.model import load_model
    from comsat.views.terminal.log import printed_log

    loaded, folder = load_model(model), Path(write_dir or data_folder())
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
        )
        warm_up(loaded)
        # All that is loaded stays, so the collector need never stop a report to look through it.
        gc.freeze()
        stop = threading.Event()
        for name in "SIGINT", "SIGTERM", "SIGBREAK":
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: stop.set())
        if watcher:
            print(f"Dashboard at {watcher.url}")
        print(f"Listening on {server.address}", flush=True)
        server.run(stop.is_set)
