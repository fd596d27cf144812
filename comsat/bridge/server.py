"""The server: many games at once on one ROUTER socket, each message answered in turn."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

import msgspec
import zmq

from comsat.agent.agent import Agent
from comsat.agent.history import Histories, can_be_remembered
from comsat.agent.repertoire import Build, check_repertoire
from comsat.agent.reports import Report
from comsat.bridge import protocol
from comsat.bridge.live_game import LiveGame
from comsat.bridge.protocol import End, Ended, Error, Refusal, Reply, Reports, Start, Started
from comsat.bridge.saving import forget_start, history_at_start, keep_within, save_game
from comsat.errors import ComsatError
from comsat.game.facts.files import parse_facts
from comsat.game.header import Setup
from comsat.game.rows import Rows
from comsat.models.model import Model

MAX_GAMES = 256
IDLE_SECONDS = 600.0
_POLL_MILLISECONDS = 200
_QUEUED_MESSAGES = 200  # from each client, before its own sends queue up
_log = logging.getLogger(__name__)


class Watcher(Protocol):
    """Told of each game on the server's own thread, so each call must return at once."""

    def started(self, game: str, setup: Setup) -> None: ...
    def advanced(self, game: str, frame: int, rows: Rows, reports: list[Report]) -> None: ...
    def ended(self, game: str, winner: int | None) -> None: ...


class Server:
    """Games are saved in `games_dir`, and remembered in `histories`, where those are given.

    `repertoire` and `facts` are for bots that send none. Past `quota` bytes, the oldest saved games are removed.
    """

    def __init__(
        self,
        address: str,
        model: Model,
        games_dir: Path | None = None,
        histories: Histories | None = None,
        repertoire: Sequence[Build] = (),
        watcher: Watcher | None = None,
        idle_seconds: float = IDLE_SECONDS,
        facts: str = "",
        quota: int | None = None,
    ) -> None:
        check_repertoire(repertoire, [*model.facts, *(fact.name for fact in parse_facts(facts, model.declared_facts))])
        self._facts, self._quota = facts, quota
        self._model, self._games_dir, self._histories = model, games_dir, histories
        self._repertoire, self._watcher, self._idle_seconds = tuple(repertoire), watcher, idle_seconds
        self._games: dict[str, LiveGame] = {}
        self._socket: zmq.Socket[bytes] = zmq.Context.instance().socket(zmq.ROUTER)
        self._socket.setsockopt(zmq.MAXMSGSIZE, protocol.MAX_PART_BYTES)
        self._socket.setsockopt(zmq.RCVHWM, _QUEUED_MESSAGES)
        self._socket.setsockopt(zmq.LINGER, _POLL_MILLISECONDS)
        try:
            self._socket.bind(address)
        except zmq.ZMQError as error:
            self._socket.close()
            hint = ". Is Comsat already running? --address picks another port" if error.errno == zmq.EADDRINUSE else ""
            raise ComsatError(f"cannot listen on {address}: {zmq.strerror(error.errno or 0)}{hint}") from error
        self.address: str = self._socket.getsockopt_string(zmq.LAST_ENDPOINT)

    def run(self, stopped: Callable[[], bool]) -> None:
        """Serve until `stopped`, then save the games that are still going on."""
        encoder, swept = msgspec.json.Encoder(), time.monotonic()
        with self._socket:
            try:
                while not stopped():
                    if self._socket.poll(_POLL_MILLISECONDS):
                        client, *parts = self._socket.recv_multipart()
                        self._socket.send_multipart([client, encoder.encode(self._answer(parts))])
                    if (now := time.monotonic()) - swept > _POLL_MILLISECONDS / 1000:
                        swept = now
                        for game in [game for game in self._games.values() if now - game.heard > self._idle_seconds]:
                            self._finish(game, None)
            finally:
                for game in list(self._games.values()):
                    self._finish(game, None)

    def _answer(self, parts: list[bytes]) -> Reply:
        try:
            request = protocol.read_request(parts)
            if isinstance(request, Start):
                return self._start(request, parts[1:])
            if (game := self._games.get(request.game)) is None:
                return Error(request.game, "unknown_game", "no such game is running: send start first")
            if isinstance(request, End):
                self._finish(game, game.end(request))
                if self._histories and game.opponent:
                    forget_start(self._histories, game.opponent, game.id)
                return Ended(game.id)
            return self._advance(game, request, parts[1:])
        except Refusal as refusal:
            _log.warning("refused a message: %s", refusal)
            return refusal.error

    def _start(self, start: Start, parts: list[bytes]) -> Reply:
        if start.game not in self._games and len(self._games) >= MAX_GAMES:
            return Error(start.game, "busy", f"the limit of {MAX_GAMES} games are running")
        name = start.players[1 - start.player].name
        opponent = name if start.options.remember and can_be_remembered(name) else None
        history = history_at_start(self._histories, opponent, start.game) if self._histories and opponent else []
        options = msgspec.structs.replace(
            start.options,
            repertoire=start.options.repertoire or self._repertoire,
            facts=start.options.facts or self._facts,
        )
        try:
            agent = Agent(protocol.setup_from(start, parts), self._model, options, history)
        except ComsatError as error:
            raise Refusal(Error(start.game, "bad_message", str(error))) from error
        except Exception as error:
            return _failure(start.game, error)
        if earlier := self._games.get(start.game):
            self._save(earlier, None)  # the resend may not get as far
        self._games[start.game] = LiveGame(start.game, agent, opponent, record=self._games_dir is not None)
        _log.info(
            "game %s: %s against %s on %s",
            start.game,
            start.players[start.player].name,
            start.players[1 - start.player].name,
            start.map.name,
        )
        if self._watcher:
            self._watcher.started(start.game, agent.setup)
        return Started(start.game, agent.response)

    def _advance(self, game: LiveGame, header: protocol.RowsHeader, parts: list[bytes]) -> Reply:
        try:
            rows, reports = game.take(header, parts)
        except Refusal:
            raise
        except Exception as error:
            self._finish(game, None)
            return _failure(game.id, error)
        if self._watcher:
            self._watcher.advanced(game.id, header.frame, rows, reports)
        return Reports(game.id, header.frame, reports)

    def _finish(self, game: LiveGame, winner: int | None) -> None:
        del self._games[game.id]
        if self._watcher:
            self._watcher.ended(game.id, winner)
        self._save(game, winner)

    def _save(self, game: LiveGame, winner: int | None) -> None:
        if game.agent.frame < 0:
            return
        with _losing_only(game, "remembered"):
            if self._histories and game.opponent:
                self._histories.add(game.opponent, game.agent.past_game(game.id, winner))
        with _losing_only(game, "saved"):
            if self._games_dir and (recording := game.recording(winner)):
                path = save_game(recording, game.id, self._games_dir)
                _log.info("game %s: saved as %s", game.id, path)
                if self._quota is not None and (removed := keep_within(self._quota, self._games_dir, path)):
                    _log.warning("removed the oldest %d of the saved games, to keep within --quota", len(removed))


@contextmanager
def _losing_only(game: LiveGame, done: str) -> Iterator[None]:
    """A full disk or an odd game must not cost the other file, nor the other games."""
    try:
        yield
    except Exception as error:
        _log.error("game %s was not %s: %s", game.id, done, error, exc_info=not isinstance(error, ComsatError))


def _failure(game: str, error: Exception) -> Error:
    """Whatever goes wrong with one game, the others go on."""
    _log.error("game %s was dropped: %s", game, error, exc_info=not isinstance(error, ComsatError))
    return Error(game, "failed", str(error) or type(error).__name__)
