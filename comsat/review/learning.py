"""Histories, brought up to date from a folder of games: new games added, and known ones corrected and filled in."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace

from comsat.agent.history import Histories, PastGame, can_be_remembered, read_history
from comsat.game.recording import Recording
from comsat.game.summary import GameSummary, summarise
from comsat.ladders.folder import LadderFolder
from comsat.ladders.marks import Mark, mark_of
from comsat.ladders.pairing import Member, pair, sides_of
from comsat.models.model import Model
from comsat.replays.games import parse_game
from comsat.replays.sources import Source
from comsat.review.past_games import filled_in, mark_of_past_game, past_game_of


@dataclass
class Lesson:
    """What is learned of one opponent."""

    games: list[PastGame] = field(default_factory=list)  # to be written
    added: int = 0
    corrected: int = 0  # in their result
    filled: int = 0


class _Entry(NamedTuple):
    file: str
    source: Source | None = None
    past: PastGame | None = None
    is_kept: bool = False  # in the histories that are being written


def remembered_in(source: Source, folder: LadderFolder, me: Collection[str]) -> list[tuple[PastGame, Mark]]:
    """The games of a history that was found among a ladder's files, unless it is another bot's."""
    history, owner = read_history(source.path), folder.origin_of(source.name).saver
    is_ours = owner.casefold() in me if owner else history.opponent.casefold() not in me
    if not is_ours:
        return []
    return [(game, mark_of_past_game(game, history.opponent, owner or _sole(me))) for game in history.games]


class Learner:
    """Give it each file, and then take the `lessons`. `me` has the bot's names, in `casefold`."""

    def __init__(self, model: Model, histories: Histories, folder: LadderFolder, me: Collection[str]) -> None:
        self.players = Counter[str]()
        self.skipped = Counter[str]()
        self._model, self._histories, self._folder, self._me = model, histories, folder, me
        self._entries: list[_Entry] = []
        self._marks: list[Mark] = []
        for result in folder.results.values():
            self.players.update(dict.fromkeys(filter(None, result.bots), 0))

    def take_game(self, source: Source) -> None:
        game, _ = _read(source)
        self.players.update({player.name for player in game.players})
        if game.unfit or len(game.players) != 2:
            self.skipped[game.unfit or "game that is no 1v1"] += 1
        else:
            self._entries.append(_Entry(source.name, source))
            self._marks.append(mark_of(game))

    def take_history(self, source: Source) -> None:
        for game, mark in remembered_in(source, self._folder, self._me):
            self._entries.append(_Entry(source.name, past=game))
            self._marks.append(mark)

    def lessons(self) -> dict[str, Lesson]:
        self._take_kept_games()
        lessons: dict[str, Lesson] = defaultdict(Lesson)
        pairing = pair([entry.file for entry in self._entries], self._marks, self._folder)
        for members in sorted(pairing.games, key=lambda members: min(member.at for member in members)):
            if all(self._entries[member.at].is_kept for member in members) and not members[0].verdict.ending:
                continue
            for side in self._sides_to_learn_from(members):
                # A history's name is the one that the bot will look up, and a replay's is never a pseudonym.
                named = max(
                    members, key=lambda each: (self._entries[each.at].is_kept, self._marks[each.at].maker == "rep")
                )
                opponent = self._marks[named.at].seats[named.seat(1 - side)].name
                if can_be_remembered(opponent):
                    self._learn(members, side, opponent, lessons)
                else:
                    self.skipped["game against an opponent with no name"] += 1
        return lessons

    def _take_kept_games(self) -> None:
        names = {*self.players, *(mark.seats[1].name for mark in self._marks if mark.is_remembered)}
        for opponent in sorted(name for name in names if name.casefold() not in self._me):
            for game in self._histories.load(opponent).games:
                self._entries.append(_Entry("", past=game, is_kept=True))
                self._marks.append(mark_of_past_game(game, opponent, _sole(self._me)))

    def _sides_to_learn_from(self, members: list[Member]) -> list[int]:
        sides = sides_of(members, self._marks, self._me)
        if not sides and self._marks[members[0].at].is_remembered:
            return [members[0].seat(0)]
        if len(sides) != 1:
            self.skipped["game against itself" if sides else "game that the bot is not in"] += 1
            return []
        return sides

    def _learn(self, members: list[Member], side: int, opponent: str, lessons: dict[str, Lesson]) -> None:
        remembered = [
            self._entries[member.at] for member in members if self._entries[member.at].past and not member.seat(side)
        ]
        kept = next((entry.past for entry in remembered if entry.is_kept), None)
        game = kept or next((entry.past for entry in remembered), None)
        files = [member for member in members if self._entries[member.at].source]
        whole = next((member for member in files if self._marks[member.at].view is None), None)
        own = next((member for member in files if self._marks[member.at].view == member.seat(side)), None)
        if game is None and (first := own or whole):
            game, whole = self._past_game(first, side), whole if own else None
        before = game
        if game and whole and not game.game.startswith(("full-", "rgd-", "rep-")):
            game = filled_in(game, self._past_game(whole, side))
        if game is None or (game.enemy_race == "Unknown" and not remembered):
            self.skipped[
                "game in which a Random player was never seen" if game else "only the other player's view"
            ] += 1
            return
        lesson, is_filled = lessons[opponent], game != before
        game = replace(game, won=_result(game, members[0], side))
        lesson.added += not kept
        lesson.filled += bool(kept and is_filled)
        lesson.corrected += bool(kept and kept.won != game.won)
        lesson.games += [game] if game != kept else []

    def _past_game(self, member: Member, side: int) -> PastGame:
        source = self._entries[member.at].source
        assert source
        return past_game_of(self._model, *_read(source), member.seat(side), self._marks[member.at].identity)


def _result(game: PastGame, member: Member, side: int) -> bool | None:
    """The ladder's stands. Other files only tell what the bot did not know."""
    winner, basis = member.verdict.outcome
    if winner is None or basis == "worth" or (game.won is not None and basis not in ("ladder", "ruling")):
        return game.won
    return winner == member.seat(side)


def _read(source: Source) -> tuple[GameSummary, Recording | None]:
    parsed = parse_game(source.read())
    return (summarise(parsed), parsed) if isinstance(parsed, Recording) else (parsed, None)


def _sole(names: Collection[str]) -> str:
    """A history does not say whose it is."""
    return next(iter(names)) if len(names) == 1 else ""
