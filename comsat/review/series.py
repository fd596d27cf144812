"""What a bot remembers of its opponent as each recorded game begins: neither that game nor a later one."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from comsat.agent.agent import Agent
from comsat.agent.history import Histories, PastGame, can_be_remembered
from comsat.errors import ComsatError
from comsat.game.fog import setup_of
from comsat.game.recording import Recording
from comsat.game.summary import GameSummary, summarise
from comsat.ladders.marks import Mark, mark_of
from comsat.ladders.sameness import same_games
from comsat.models.model import Model
from comsat.replays.games import parse_game
from comsat.replays.sources import Source
from comsat.review.past_games import mark_of_past_game

Seats = Callable[[GameSummary], Sequence[int]]  # the bot's, in a game


class _Played(NamedTuple):
    source: Source
    mark: Mark
    seats: list[int]

    def names(self, seat: int) -> tuple[str, str]:
        """The bot's and its opponent's."""
        return self.mark.seats[seat].name, self.mark.seats[1 - seat].name


class Series:
    """The memory is of the histories in `read_dir`, or else of the earlier of these games, as they were scouted.

    `sources` are in the order of play: by time where the files tell it, and then by name.
    """

    def __init__(self, sources: Sequence[Source], seats: Seats, model: Model, read_dir: str | None = None) -> None:
        if read_dir is not None and not Histories(read_dir, read_dir).files():
            raise ComsatError(f"{read_dir}: {'it holds no histories' if Path(read_dir).is_dir() else 'no such folder'}")
        games = sorted(filter(None, (_played(source, seats) for source in sources)), key=_order)
        readable = {game.source.name for game in games}
        self.sources = [game.source for game in games] + [each for each in sources if each.name not in readable]
        self._earlier: dict[str, dict[int, list[PastGame]]] = defaultdict(dict)
        if read_dir is None:
            self._play(games, model)
        else:
            self._look_up(games, Histories(read_dir, read_dir))

    def histories(self, source: Source) -> dict[int, list[PastGame]]:
        """By the bot's seat, oldest first."""
        return self._earlier.get(source.name, {})

    def _play(self, games: list[_Played], model: Model) -> None:
        met: dict[tuple[str, str], list[PastGame]] = defaultdict(list)
        files_of_each = (sorted(at for at, _ in each.accounts) for each in same_games([game.mark for game in games]))
        for files in sorted(files_of_each):
            seats = [(games[at], seat) for at in files for seat in games[at].seats]
            for game, seat in seats:
                self._earlier[game.source.name][seat] = [*met[game.names(seat)]]
            for names, (game, seat) in {game.names(seat): (game, seat) for game, seat in seats}.items():
                with suppress(ComsatError):  # it is reported when its own turn comes
                    met[names].append(_as_scouted(game, seat, model))

    def _look_up(self, games: list[_Played], histories: Histories) -> None:
        opponents = {game.names(seat)[1] for game in games for seat in game.seats}
        known = {opponent: histories.load(opponent).games for opponent in opponents}
        for game in games:
            for seat in game.seats:
                own, opponent = game.names(seat)
                marks = [*(mark_of_past_game(past, opponent, own) for past in known[opponent]), game.mark]
                same = (sorted(at for at, _ in each.accounts) for each in same_games(marks))
                itself = next(accounts[0] for accounts in same if accounts[-1] == len(marks) - 1)
                self._earlier[game.source.name][seat] = [
                    past for past in known[opponent][:itself] if not 0 < game.mark.time <= past.time.timestamp()
                ]


def digest_of(histories: dict[int, list[PastGame]]) -> str:
    """Empty if nothing is remembered. A game that was played again has a new time, so that is left out."""
    told = [(seat, [replace(game, time=None) for game in games]) for seat, games in sorted(histories.items()) if games]
    return hashlib.sha256(msgspec.json.encode(told)).hexdigest() if told else ""


def _played(source: Source, seats: Seats) -> _Played | None:
    with suppress(ComsatError):
        if isinstance(recording := parse_game(source.read()), Recording):
            game = summarise(recording)
            known = (at for at in seats(game) if recording.header.view in (None, at) and at in (0, 1))
            return _Played(source, mark_of(game), [at for at in known if can_be_remembered(game.players[1 - at].name)])
    return None


def _order(game: _Played) -> tuple[object, ...]:
    """Game 9 comes before game 10."""
    name = re.sub(r"\d+", lambda digits: digits[0].zfill(20), game.source.name)
    return game.mark.day or 0, game.mark.time, name


def _as_scouted(game: _Played, seat: int, model: Model) -> PastGame:
    recording = parse_game(game.source.read())
    assert isinstance(recording, Recording)
    agent, outcome = Agent(setup_of(recording, seat), model), game.mark.outcome
    agent.update(recording.header.frames, next(recording.rows.split([recording.header.frames])))
    return agent.past_game(game.mark.identity, outcome.winner if outcome.independent else None)
