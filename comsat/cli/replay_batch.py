"""Many games replayed to JSON, on every core."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from comsat.agent.agent import Options, advise
from comsat.agent.reports import Report
from comsat.cli.common import recording_of, seats_for
from comsat.errors import ComsatError
from comsat.game.fog import setup_of
from comsat.game.header import Setup, View
from comsat.game.recording import Recording
from comsat.game.summary import GameSummary, summarise
from comsat.replays.games import parse_game
from comsat.replays.sources import Source
from comsat.review.workers import worker_model
from comsat.views.terminal.lines import json_line


class Seating(NamedTuple):
    """Whom to advise, and with what knowledge."""

    player: int | None
    name: str | None
    view: View
    hide_race: bool

    def read(self, source: Source) -> tuple[Recording, GameSummary, Setup | None]:
        """There is no setup if nobody in the game has the name."""
        recording = recording_of(parse_game(source.read()))
        game = summarise(recording)
        seats = seats_for(game, self.player, self.name)
        return recording, game, setup_of(recording, seats[0], self.view, self.hide_race) if seats else None


class Replayed(NamedTuple):
    source: Source
    names: set[str]  # of its players
    lines: str
    error: ComsatError | MemoryError | None = None


def report_line(source: Source, report: Report) -> str:
    return json_line({"file": source.name} | msgspec.to_builtins(report))


def replay_all(
    sources: Sequence[Source], seating: Seating, model: str | None, options: Options, jobs: int
) -> Iterator[Replayed]:
    """In the order given."""
    import joblib  # slow to import, and one game does without

    tasks = (joblib.delayed(_replay)(source, seating, model, options) for source in sources)
    return joblib.Parallel(jobs, return_as="generator")(tasks)


def _replay(source: Source, seating: Seating, model: str | None, options: Options) -> Replayed:
    try:
        recording, game, setup = seating.read(source)
        reports = advise(recording, setup, worker_model(model), options) if setup else ()
        lines = "".join(report_line(source, report) for report in reports)
    except (ComsatError, MemoryError) as error:
        return Replayed(source, set(), "", error)
    return Replayed(source, {player.name for player in game.players}, lines)
