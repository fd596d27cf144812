"""Each of a bot's games once, though it may have a recording, two replays, a history's entry and a ladder's result."""

import datetime
import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from comsat.game.outcome import Outcome
from comsat.ladders.folder import LadderFolder
from comsat.ladders.marks import Mark, Seat
from comsat.ladders.pairing import Member, Verdict, is_map, pair, sides_of, verdict_of
from comsat.ladders.results import LadderResult
from comsat.review.results import GameResult


class Choice(NamedTuple):
    """One game from the bot's side, and the file to review it by."""

    at: int  # among the marks
    seat: int
    verdict: Verdict
    is_told: bool  # or else no file tells what the bot did, and there is only the result
    whole: tuple[int, int] | None  # another file, with the bot's seat in it, which has the enemy's build


class Choices(NamedTuple):
    games: list[Choice]  # in the order of the marks
    unsaved: list[Choice]  # that only a history knows of
    results: list[GameResult]  # that only the ladder knows of
    passed_over: int  # such results that lie above the files that were asked for


def choose(files: Sequence[str], marks: Sequence[Mark], folder: LadderFolder, me: Collection[str]) -> Choices:
    """`me` has the bot's names, in `casefold`."""
    pairing, games, unsaved = pair(files, marks, folder), list[Choice](), list[Choice]()
    for members in pairing.games:
        sides = sides_of(members, marks, me)
        if marks[members[0].at].is_remembered:
            first = members[0]
            chosen = Choice(first.at, 0, first.verdict, False, None)
            (games if first.verdict.ending else unsaved).append(chosen)
        else:
            found = [_choice(members, marks, side) for side in sides]
            games += [each for each in found if each.is_told or (each.verdict.ending and len(found) == 1)]
    results = {key: list(_unfiled(result, me)) for key, result in pairing.unclaimed.items()}
    return Choices(
        sorted(games, key=lambda choice: (choice.at, choice.seat)),
        unsaved,
        [game for key, found in results.items() if key not in folder.nearby for game in found],
        sum(len(results[key]) for key in folder.nearby if key in results),
    )


def settled(game: GameResult, verdict: Verdict, whole: GameResult | None = None) -> GameResult:
    """With the result of all its files, and the enemy's true facts if another file has them."""
    winner, basis = verdict.outcome
    won = None if winner is None else winner == game.player
    game = replace(game, won=won, ruled=basis == "worth", ending=verdict.ending, slow=verdict.slow[game.player])
    game.opponent = verdict.names[1 - game.player] or game.opponent
    if won is not False or verdict.ending not in (None, "played"):
        game.post_mortem = None
    if whole:
        game.enemy_facts, game.enemy_race, game.facts_are_true = whole.enemy_facts, whole.enemy_race, True
    return game


def bare_result(file: str, mark: Mark, seat: int, verdict: Verdict) -> GameResult:
    """Of a game of which little more is known than who won."""
    enemy = mark.seats[1 - seat]
    game = GameResult(
        file=file,
        id=hashlib.sha256(mark.identity.encode(errors="replace")).hexdigest()[:6],
        kind="result",
        player=seat,
        opponent=enemy.name,
        enemy_race=enemy.race,
        map=mark.map,
        date=datetime.date.fromordinal(mark.day) if mark.day else None,
        frames=mark.frames,
        won=None,
        ruled=False,
        opening=None,
        enemy_facts=[],
    )
    return settled(game, verdict)


def name_alike(games: Sequence[GameResult]) -> None:
    """A ladder's result has no races, and its own names for maps. Take those that the other games show."""
    races, titles = defaultdict(set), sorted({game.map for game in games if game.kind != "result"})
    for game in (game for game in games if game.enemy_race != "Unknown"):
        races[game.opponent].add(game.enemy_race)
    files = {game.map for game in games if game.kind == "result" and game.map} - {*titles}
    maps = {file: fitting[0] for file in files if len(fitting := [each for each in titles if is_map(each, file)]) == 1}
    for game in (game for game in games if game.kind == "result"):
        game.map = maps.get(game.map, game.map)
        if len(races[game.opponent]) == 1:
            (game.enemy_race,) = races[game.opponent]


def _choice(members: list[Member], marks: Sequence[Mark], side: int) -> Choice:
    files = [member for member in members if not marks[member.at].is_remembered]
    told = [member for member in files if marks[member.at].view in (None, member.seat(side))]
    best = (told or files)[0]
    seat, verdict = best.seat(side), best.verdict
    if verdict.outcome.winner is None and verdict.names == ("", "") and marks[best.at].killed:
        verdict = verdict._replace(outcome=Outcome(1 - seat, "ruling"))  # as any ladder would rule
    whole = next((member for member in told if marks[member.at].view is None), best)
    return Choice(best.at, seat, verdict, bool(told), None if whole is best else (whole.at, whole.seat(side)))


def _unfiled(result: LadderResult, me: Collection[str]) -> Iterator[GameResult]:
    file = f"{result.file}#{result.game}" if result.game.isdigit() else result.file
    seats = [Seat(bot, "Unknown") for bot in result.bots]
    mark = Mark("live", f"{result.game} {result.bots}", seats, result.frames or 0, result.map, Outcome())
    for seat in (at for at, bot in enumerate(result.bots) if bot.casefold() in me):
        yield bare_result(file, mark, seat, verdict_of(result))
