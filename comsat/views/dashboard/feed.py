"""The server's end of the dashboard. Pages are made in another process, so they never hold this one's interpreter."""

import logging
import multiprocessing
import queue
import threading
from typing import Self

import msgspec
from msgspec.structs import replace

from comsat.agent.reports import Report
from comsat.errors import ComsatError
from comsat.game.header import Setup
from comsat.game.rows import Rows
from comsat.views.dashboard.events import Advanced, Ended, Event, Lost, Pipe, Started

MAX_WAITING = 2048  # events, of ten seconds of a game each
_log = logging.getLogger(__name__)


class Dashboard:
    """A `Watcher` that shows the games at `url`. With no `port`, it takes the usual one if that is free.

    `model` is the path of the server's model.
    """

    def __init__(self, port: int | None, model: str | None = None) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, port, model), daemon=True)
        self.process.start()
        far_end.close()
        try:
            answer = self._pipe.recv()
        except (EOFError, OSError):
            answer = ComsatError("the dashboard's process could not start")
        if isinstance(answer, ComsatError):
            self.process.join()
            self._pipe.close()
            raise answer
        self.url: str = answer
        self._unsent: dict[str, Advanced] = {}
        self._lost: list[str] = []
        self._closing = False
        self._waiting: queue.SimpleQueue[Event | None] = queue.SimpleQueue()
        self._sender = threading.Thread(target=self._send, name="dashboard", daemon=True)
        self._sender.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing = True
        # It keeps nothing on disk, so there is nothing to wait for.
        self.process.kill()
        self.process.join()
        self._waiting.put(None)
        self._sender.join()
        self._pipe.close()

    def started(self, game: str, setup: Setup) -> None:
        if self._offer(game, Started(game, setup)):
            self._unsent[game] = _nothing(game)

    def advanced(self, game: str, frame: int, rows: Rows, reports: list[Report]) -> None:
        """Rows are held until there is a report to show, so a bot that sends every frame makes no more events."""
        if (held := self._unsent.get(game)) is None:
            return
        tables = [before + table.tobytes() for before, table in zip(held.tables, rows, strict=True)]
        brief = [replace(report, features=msgspec.UNSET, army_samples=[]) for report in reports]
        event = Advanced(game, frame, tables, msgspec.json.encode(brief))
        if not reports:
            self._unsent[game] = event
        elif self._offer(game, event):
            self._unsent[game] = _nothing(game)

    def ended(self, game: str, winner: int | None) -> None:
        if (held := self._unsent.get(game)) is not None:
            self._offer(game, *([held] if held.frame >= 0 else []), Ended(game, winner))
            self._unsent.pop(game, None)

    def _offer(self, game: str, *events: Event) -> bool:
        """If the dashboard is far behind, it loses the game; the server never waits."""
        if self._waiting.qsize() >= MAX_WAITING:
            if self._unsent.pop(game, None):
                self._lost.append(game)
            return False
        if self._lost:
            self._waiting.put(Lost(self._lost))
            self._lost = []
        for event in events:
            self._waiting.put(event)
        return True

    def _send(self) -> None:
        try:
            for event in iter(self._waiting.get, None):
                self._pipe.send(event)
        except OSError:
            if not self._closing:
                _log.warning("the dashboard has stopped; advice goes on")


def _nothing(game: str) -> Advanced:
    return Advanced(game, -1, [b""] * len(Rows._fields), b"[]")


def _serve(pipe: Pipe, port: int | None, model: str | None) -> None:
    # Imported here, so that only the dashboard's process loads what draws.
    from comsat.views.dashboard.web import serve

    serve(pipe, port, model)
