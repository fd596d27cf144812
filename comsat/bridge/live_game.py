"""One game on the server: its agent, and the rows from which it is saved."""

import datetime
import time
from collections.abc import Sequence

from msgspec.structs import replace

from comsat.agent.agent import Agent
from comsat.agent.reports import Report
from comsat.bridge.protocol import MAX_SPAN_FRAMES, End, Error, Refusal, RowsHeader
from comsat.game.fog import fog_rows
from comsat.game.header import Header
from comsat.game.outcome import BEATEN_PERCENT
from comsat.game.recording import Recording
from comsat.game.rows import BadRows, Rows, rows_from_bytes

MAX_GAME_BYTES = 128 << 20


class LiveGame:
    def __init__(self, id_: str, agent: Agent, opponent: str | None, record: bool) -> None:
        """`opponent` is the name under which the game is to be remembered, if it is."""
        self.id, self.agent, self.opponent = id_, agent, opponent
        self.heard = time.monotonic()
        self._date, self._began = datetime.date.today(), datetime.datetime.now(datetime.UTC)
        self._beaten = self._ended = False
        self._tables = [bytearray() for _ in Rows._fields] if record else None
        self._bytes = 0

    def take(self, header: RowsHeader, parts: Sequence[bytes]) -> tuple[Rows, list[Report]]:
        self.heard = time.monotonic()
        frame, size = self.agent.frame, sum(map(len, parts))
        if header.after != frame:
            raise Refusal(Error(self.id, "out_of_step", f"the last frame taken is {frame}, not {header.after}", frame))
        if self._bytes + size > MAX_GAME_BYTES:
            raise Refusal(
                Error(self.id, "too_large", f"the game is over the limit of {MAX_GAME_BYTES >> 20} MiB of rows")
            )
        try:
            if not 0 < header.frame - frame <= MAX_SPAN_FRAMES:
                raise BadRows(f"a message must span 1 to {MAX_SPAN_FRAMES:,} frames, not {header.frame - frame:,}")
            rows = rows_from_bytes(parts, self.agent.setup.map)
            reports = self.agent.update(header.frame, rows, header.build)
        except BadRows as error:
            raise Refusal(Error(self.id, "bad_message", str(error))) from error
        self._bytes += size
        if reports:
            self._beaten = reports[-1].win_probability * 100 < BEATEN_PERCENT
        for table, part in zip(self._tables or (), parts, strict=False):
            table += part
        return rows, reports

    def end(self, message: End) -> int | None:
        """Returns the winner."""
        self._ended = True
        lost = message.winner is None and message.left and self._beaten
        return 1 - self.agent.setup.player if lost else message.winner

    def recording(self, winner: int | None) -> Recording | None:
        if self._tables is None:
            return None
        setup, past = self.agent.setup, self.agent.past_game(self.id, winner)
        rows = rows_from_bytes(list(map(bytes, self._tables)), setup.map)
        first, second = (
            replace(player, race=past.enemy_race, random=True) if player.race == "Unknown" else player
            for player in setup.players
        )
        view = setup.player if setup.view == "fog" else None
        header = Header(
            view=view,
            frames=self.agent.frame,
            date=self._date,
            map=setup.map,
            players=(first, second),
            winner=winner,
            game=self.id,
            time=self._began,
            build=past.build,
            ended=self._ended,
        )
        return Recording(header, setup.terrain, rows if view is None else fog_rows(rows, view))
