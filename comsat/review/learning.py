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
from comsat.review.past_games import WATCHED, filled_in, mark_of_past_game, past_game_of

_WHOLE = "full-", "rgd-", "rep-"  # the ids of games that were learned whole, to which a replay adds nothing


@dataclass
class Lesson:
    """What is learned of one opponent."""

    games: list[PastGame] = field(default_factory=list)  # to be written
    is_met: bool = False  # in what was given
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
            ours = self._our_sides(members)
            names = [self._name_of(members, side) for side in (0, 1)]
            if len(ours) == 2:
                self.skipped["game against itself"] += 1
                continue
            # Of others' games, each player's history takes one side. A player who met itself has the game once.
            for side in ours or ([0] if names[0] == names[1] else [0, 1]):
                if can_be_remembered(names[1 - side]):
                    self._learn(members, side, bool(ours), lessons[names[1 - side]])
                elif any(self._entries[member.at].source for member in members):
                    self.skipped["game against an opponent with no name"] += 1
        return {opponent: lesson for opponent, lesson in lessons.items() if lesson.is_met}

    def _take_kept_games(self) -> None:
        names = {*self.players, *(mark.seats[1].name for mark in self._marks if mark.is_remembered)}
        for opponent in sorted(name for name in names if name.casefold() not in self._me):
            for game in self._histories.load(opponent).games:
                self._entries.append(_Entry("", past=game, is_kept=True))
                self._marks.append(mark_of_past_game(game, opponent, _sole(self._me)))

    def _our_sides(self, members: list[Member]) -> list[int]:
        """By name, or else by a history that has the game as one of ours."""
        for_us = (each for each in members if (past := self._entries[each.at].past) and past.build != WATCHED)
        return sides_of(members, self._marks, self._me) or [member.seat(0) for member in for_us][:1]

    def _name_of(self, members: list[Member], side: int) -> str:
        """A history's name is the one that the bot will look up, and a replay's is never a pseudonym."""

        def trust(member: Member) -> tuple[bool, bool]:
            return self._entries[member.at].is_kept and member.seat(side) == 1, self._marks[member.at].maker == "rep"

        names = (self._marks[each.at].seats[each.seat(side)].name for each in sorted(members, key=trust, reverse=True))
        return next(filter(None, names), "")

    def _learn(self, members: list[Member], side: int, is_ours: bool, lesson: Lesson) -> None:
        """For the history of whoever faced that side."""
        entries = [self._entries[member.at] for member in members if member.seat(side) == 0]
        kept = next((entry.past for entry in entries if entry.is_kept), None)
        known = [entry.past for entry in entries if entry.past and (entry.past.build != WATCHED) == is_ours]
        files = [member for member in members if self._entries[member.at].source]
        if not (game := self._account(kept if kept in known else next(iter(known), None), files, side)):
            return
        was_known, is_filled = kept in known, game != kept
        if kept:
            game = replace(game, game=kept.game, frames=max(game.frames, kept.frames))
        game = replace(game, won=_result(game, members[0], side)) if is_ours else replace(game, build=WATCHED)
        lesson.is_met = True
        lesson.added += not was_known
        lesson.filled += was_known and is_filled
        lesson.corrected += bool(was_known and kept and kept.won != game.won)
        lesson.games += [game] if game != kept else []

    def _account(self, game: PastGame | None, files: list[Member], side: int) -> PastGame | None:
        """What is known of it, or else its best file; filled in from one that has the enemy's side."""
        told = next((each for each in files if self._marks[each.at].view != each.seat(side)), None)
        if game is None:
            first = next((each for each in files if self._marks[each.at].view in (None, each.seat(side))), told)
            if first is None:
                return None
            if any(seat.race == "Unknown" for seat in self._marks[(told or first).at].seats):
                self.skipped["game in which a Random player was never seen"] += 1
                return None
            game = past_game_of(self._model, *self._file(first), first.seat(side), self._marks[first.at].identity)
            told = None if told is first else told
        elif game.is_thinned or (told and self._marks[told.at].maker == "rep" and game.game.startswith(_WHOLE)):
            told = None
        return filled_in(game, self._model, *self._file(told), told.seat(side)) if told else game

    def _file(self, member: Member) -> tuple[GameSummary, Recording | None]:
        source = self._entries[member.at].source
        assert source
        return _read(source)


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
