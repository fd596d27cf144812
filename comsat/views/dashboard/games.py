"""The games on the dashboard. One is worked through only when a browser asks for it."""

import dataclasses
import itertools
import threading
import time
import uuid
from collections import deque
from typing import Any, Literal

import msgspec

from comsat.agent.reports import Report
from comsat.game.clock import clock
from comsat.game.header import Setup
from comsat.game.outcome import Outcome
from comsat.game.rows import rows_from_bytes
from comsat.game.summary import summarise
from comsat.models.model import Model
from comsat.review.account import Account
from comsat.review.timeline import GameTimeline
from comsat.views.dashboard.events import Advanced, Ended, Event, Lost, Started
from comsat.views.story.page import live_parts, tell
from comsat.views.wording import distinct_names

KEPT_GAMES = 10  # of those that are over
SILENT_SECONDS = 25.0  # at the game's own speed, a report comes every ten


class WatchedGame:
    def __init__(self, key: str, setup: Setup) -> None:
        self.key, self.setup = key, setup
        self.frame, self.revision, self.running = -1, 0, True
        self.heard, self._began = time.time(), time.strftime("%H:%M")
        self._winner: int | None = None
        self._unread: deque[Advanced] = deque()
        self._timeline: GameTimeline | None = None
        self._drawing = threading.Lock()
        self._drawn = -1, b""

    @property
    def state(self) -> Literal["playing", "silent", "over"]:
        """The server gives a bot that has stopped ten minutes to come back, which is too long to call it playing."""
        if not self.running:
            return "over"
        return "playing" if time.time() - self.heard < SILENT_SECONDS else "silent"

    @property
    def title(self) -> str:
        names = distinct_names([player.name for player in self.setup.players])
        own, enemy = names[self.setup.player], names[1 - self.setup.player]
        result = {None: "no result", self.setup.player: "won"}.get(self._winner, "lost")
        state = f"{self.state if self.running else result} at {clock(self.frame)}"
        return f"{self._began} · {own} v {enemy} · {self.setup.map.name} · {state}"

    def take(self, event: Advanced | Ended) -> None:
        """Never waits for a page that is being made."""
        if isinstance(event, Advanced):
            self._unread.append(event)
            self.frame, self.heard = event.frame, time.time()
        else:
            self._winner, self.running = event.winner, False
        self.revision += 1

    def page(self, model: Model) -> bytes:
        """As JSON. It is made once for each revision, however many browsers ask."""
        with self._drawing:
            # Read before the rows are, so that neither claims more than the page holds.
            revision, running = self.revision, self.running
            if self._drawn[0] != revision:
                timeline = self._read(running)
                game = summarise(timeline.recording(self._winner))
                if running:  # a lead is no result
                    game = dataclasses.replace(game, outcome=Outcome())
                story = tell(game, model, Account(timeline, game.outcome.winner))
                self._drawn = revision, msgspec.json.encode(live_parts(story))
            return self._drawn[1]

    def _read(self, running: bool) -> GameTimeline:
        timeline = self._timeline = self._timeline or GameTimeline(self.setup, whole=self.setup.view == "full")
        if events := [self._unread.popleft() for _ in range(len(self._unread))]:
            tables = zip(*(event.tables for event in events), strict=True)
            timeline.update(
                events[-1].frame,
                rows_from_bytes(list(map(b"".join, tables)), self.setup.map),
                [report for event in events for report in msgspec.json.decode(event.reports, type=list[Report])],
            )
        if not running:
            timeline.finish()
        return timeline


class Games:
    """All that are in progress, and the last few that are over. One thread gives it events; any may read."""

    def __init__(self) -> None:
        self._running: dict[str, WatchedGame] = {}
        self._over: deque[WatchedGame] = deque(maxlen=KEPT_GAMES)
        self._lock = threading.Lock()
        # A page that outlives the server must not take a new game for the one that it shows.
        run = uuid.uuid4().hex[:8]
        self._keys = (f"{run}-{number:09}" for number in itertools.count())

    def take(self, event: Event) -> None:
        with self._lock:
            if isinstance(event, Lost):
                for lost in event.games:
                    self._running.pop(lost, None)
            elif isinstance(event, Started):
                self._running[event.game] = WatchedGame(next(self._keys), event.setup)
            else:
                self._running[event.game].take(event)
                if isinstance(event, Ended) and (game := self._running.pop(event.game)).frame >= 0:
                    self._over.append(game)

    def shown(self) -> dict[str, WatchedGame]:
        """By key, oldest first. A game shows from its first report."""
        with self._lock:
            games = [*self._over, *self._running.values()]
        return {game.key: game for game in sorted(games, key=lambda game: game.key) if game.frame >= 0}

    def listing(self) -> list[dict[str, Any]]:
        return [
            {"key": key, "title": game.title, "revision": game.revision, "state": game.state, "heard": game.heard}
            for key, game in self.shown().items()
        ]
