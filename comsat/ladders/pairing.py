"""A game's recording, replay and result, brought together, and who won by them all."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from typing import NamedTuple

from comsat.game.outcome import Outcome
from comsat.ladders.folder import LadderFolder, Origin
from comsat.ladders.marks import Mark
from comsat.ladders.results import Ending, LadderResult, only
from comsat.ladders.sameness import LATE_FRAMES, Account, Game, same_games

_NAME_LETTERS = 23  # StarCraft cuts a longer name
_LONGEST_FRAMES = 86_400
_REPORT_FRAMES = 64  # a real replay is 46 frames longer than its result says
_STALE_FRAMES = 480  # after a crash, a ladder has only the length that it last noted


class Verdict(NamedTuple):
    """How a game ended, with the players in the order of one of its files."""

    outcome: Outcome
    ending: Ending | None = None  # None if nothing but the game's own files tell
    names: tuple[str, ...] = ("", "")  # the ladder's
    slow: tuple[bool, ...] = (False, False)

    def reordered(self, swapped: bool) -> "Verdict":
        if not swapped:
            return self
        winner, basis = self.outcome
        outcome = Outcome(None if winner is None else 1 - winner, basis)
        return Verdict(outcome, self.ending, self.names[::-1], self.slow[::-1])


class Member(NamedTuple):
    at: int  # among the marks
    swapped: bool  # beside the game's other members
    verdict: Verdict

    def seat(self, side: int) -> int:
        """Its index of a player, whom all the game's members know as that side."""
        return side ^ self.swapped


class Pairing(NamedTuple):
    games: list[list[Member]]  # each with the file that tells most first
    unclaimed: dict[Hashable, LadderResult]  # of which there is no file


def pair(files: Sequence[str], marks: Sequence[Mark], folder: LadderFolder | None = None) -> Pairing:
    """`files` has where each mark was found."""
    folder = folder or LadderFolder([])
    origins = _origins(files, marks, folder)
    games = same_games(marks, [origin.key for origin in origins])
    claimed = {game.key for game in games}
    unclaimed = {key: result for key, result in folder.results.items() if key not in claimed}
    if unclaimed:
        _claim([game for game in games if game.key not in folder.results], marks, unclaimed)
    paired = []
    for game in games:
        verdict = _verdict(game, marks, origins, folder.results.get(game.key))
        accounts = sorted(game.accounts, key=lambda account: _poorness(marks[account.at]))
        paired.append([Member(at, swapped, verdict.reordered(swapped)) for at, swapped in accounts])
    return Pairing(paired, unclaimed)


def verdict_of(result: LadderResult) -> Verdict:
    outcome = Outcome(result.winner, "ladder" if result.ending == "played" else "ruling")
    return Verdict(Outcome() if result.winner is None else outcome, result.ending, result.bots, result.slow)


def sides_of(members: Sequence[Member], marks: Sequence[Mark], names: Collection[str]) -> list[int]:
    """Those with one of these names, which are in `casefold`, in any of a game's files or on the ladder."""
    return [
        side
        for side in (0, 1)
        if any(
            name.casefold() in names
            for member in members
            if len(marks[member.at].seats) == 2
            for name in (marks[member.at].seats[member.seat(side)].name, member.verdict.names[member.seat(side)])
        )
    ]


def is_named(player: str, name: str) -> bool:
    """Whether that is a bot's name in the game, given its name on the ladder."""
    return bool(_plain(name)) and _plain(player) == _plain(name)


def is_map(title: str, file: str) -> bool:
    """A game has its map's title, such as "Destination 1.1", and a ladder its file, "(2)Destination.scx"."""
    title, stem = (re.sub(r"[^a-z]", "", name.lower()) for name in (title, re.sub(r"(?i)\.sc[mx]$", "", file)))
    return stem[:6] in title


def _plain(name: str) -> str:
    return name[:_NAME_LETTERS].casefold().replace("_", " ").strip()


def _poorness(mark: Mark) -> tuple[object, ...]:
    kind = ("full", "live", "own", "rgd", "rep").index(mark.maker)
    return mark.is_remembered, kind, mark.outcome.winner is None, -mark.frames, mark.identity


def _origins(files: Sequence[str], marks: Sequence[Mark], folder: LadderFolder) -> list[Origin]:
    """Of the games in an sc-docker game's `write` folder, that game is the newest that fits its result."""
    known = {file: folder.origin_of(file) for file in set(files)}
    origins = [known[file] for file in files]
    newest: dict[Hashable, int] = {}
    for at in sorted(range(len(marks)), key=lambda at: marks[at].time):
        origin, mark = origins[at], marks[at]
        if not origin.is_sure:
            result = folder.results[origin.key]
            # A bot that crashed has not added the game to its history.
            if not (mark.is_remembered and result.ending == "crash" and result.winner != origin.seat):
                place = origin.key, origin.seat, mark.is_remembered
                rival = marks[newest[place]] if place in newest else None
                if not rival or _fits(mark, result) or not _fits(rival, result):
                    newest[place] = at
    chosen = set(newest.values())
    return [
        origin if origin.is_sure or at in chosen else Origin(saver=origin.saver) for at, origin in enumerate(origins)
    ]


def _fits(mark: Mark, result: LadderResult) -> bool:
    return _order(mark, result) is not None and (result.frames is None or _gap(mark, result) <= LATE_FRAMES)


def _gap(mark: Mark, result: LadderResult) -> int:
    """By how many frames their lengths differ, beyond what a crash or a full file explains."""
    longer = (result.frames or 0) - mark.frames
    unsaved = mark.unsaved if mark.killed or mark.outcome.winner is not None or result.ending == "crash" else 0
    return max(longer - unsaved, -longer - _STALE_FRAMES * mark.killed, 0)


def _order(mark: Mark, result: LadderResult) -> bool | None:
    """Whether the result has the players in the other order. None if their names do not tell."""
    counts = [
        sum(is_named(seat.name, bot) for seat, bot in zip(mark.seats, bots, strict=False))
        for bots in (result.bots, result.bots[::-1])
    ]
    return None if counts[0] == counts[1] else counts[1] > counts[0]


def _claim(games: list[Game], marks: Sequence[Mark], unclaimed: dict[Hashable, LadderResult]) -> None:
    """Give a result to each game whose files are not where the ladder put them, by its players, length and map.

    Results that fit equally, as at the time limit, go to the games in order, if there is one for each.
    """
    alike: dict[tuple[frozenset[str], int], list[Hashable]] = defaultdict(list)  # by their names and length
    for key, result in unclaimed.items():
        for names in (*({_plain(bot)} for bot in result.bots), {*map(_plain, result.bots)}) if result.frames else ():
            alike[frozenset(names), (result.frames or 0) // _STALE_FRAMES].append(key)
    order = {key: at for at, key in enumerate(unclaimed)}
    rivals: dict[tuple[float, tuple[Hashable, ...]], list[Game]] = defaultdict(list)
    for game in sorted(games, key=lambda game: max(marks[account.at].time for account in game.accounts)):
        mark = marks[game.accounts[0].at]
        named = frozenset(_plain(seat.name) for seat in mark.seats if seat.name)
        last = (mark.frames + min(mark.unsaved, _LONGEST_FRAMES)) // _STALE_FRAMES
        keys = [
            key for step in range(mark.frames // _STALE_FRAMES - 2, last + 2) for key in alike.get((named, step), ())
        ]
        misfits = {key: misfit for key in keys if (misfit := _misfit(mark, unclaimed[key])) is not None}
        if misfits:
            least = min(misfits.values())
            best = sorted((key for key in misfits if misfits[key] == least), key=order.__getitem__)
            rivals[least, tuple(best)].append(game)
    for (_, keys_), tied in sorted(rivals.items(), key=lambda entry: entry[0][0]):
        free = [key for key in keys_ if key in unclaimed]
        winners = {None if (at := unclaimed[key].winner) is None else unclaimed[key].bots[at] for key in free}
        for game, key in zip(tied, free, strict=False):
            del unclaimed[key]
            if len(winners) == 1 or len(free) == len(tied):
                game.key = key


def _misfit(mark: Mark, result: LadderResult) -> float | None:
    if (gap := _gap(mark, result)) > LATE_FRAMES:
        return None
    if is_map(mark.map, result.map):
        return gap // _REPORT_FRAMES
    return LATE_FRAMES if gap <= _REPORT_FRAMES else None


def _verdict(game: Game, marks: Sequence[Mark], origins: Sequence[Origin], result: LadderResult | None) -> Verdict:
    """For the order of the game's first account. The ladder decides, and where it names no winner, the files."""
    if len(marks[game.accounts[0].at].seats) != 2:
        return Verdict(marks[game.accounts[0].at].outcome)
    accounts = sorted(game.accounts, key=lambda account: _poorness(marks[account.at]))
    told = (Verdict(_told(marks[at], origins[at])).reordered(swapped).outcome for at, swapped in accounts)
    outcome = min(told, key=lambda each: (not each.independent, each.winner is None))
    if result and (swapped := _result_is_swapped(game.accounts, marks, origins, result, outcome)) is not None:
        verdict = verdict_of(result).reordered(swapped)
        return verdict if result.winner is not None else verdict._replace(outcome=_as_ruling(outcome))
    if any(marks[at].killed for at, _ in game.accounts) and not any(_saw_the_end(marks[at]) for at, _ in accounts):
        return Verdict(_as_ruling(outcome), "crash")
    return Verdict(outcome)


def _saw_the_end(mark: Mark) -> bool:
    """A copy that was taken during a game looks like one of a bot that was killed."""
    return mark.maker == "live" and not mark.killed and not mark.is_remembered


def _as_ruling(outcome: Outcome) -> Outcome:
    return Outcome(outcome.winner, "ruling") if outcome.independent else Outcome()


def _told(mark: Mark, origin: Origin) -> Outcome:
    """By one file. Its name may say who saved it, which a replay with no chat does not."""
    if mark.outcome.winner is None and origin.saver:
        saver = only([is_named(seat.name, origin.saver) for seat in mark.seats])
        if saver is None:
            saver = only([seat.name.casefold().startswith(origin.saver.casefold()) for seat in mark.seats])
        if saver is not None and saver in mark.lost_if_saver:
            return Outcome(1 - saver, "saver")
    return mark.outcome


def _result_is_swapped(
    accounts: list[Account], marks: Sequence[Mark], origins: Sequence[Origin], result: LadderResult, outcome: Outcome
) -> bool | None:
    """By whose folder a one-sided account lies in, which serves also when a bot plays itself; or else by the names.

    Where the game's names are drawn at random, as sc-docker can, only the winner tells who is who.
    """
    for at, swapped in accounts:
        if marks[at].view is not None and origins[at].seat is not None and _order(marks[at], result) is None:
            return swapped != (marks[at].view != origins[at].seat)
    for at, swapped in accounts:
        if (order := _order(marks[at], result)) is not None:
            return swapped != order
    if result.ending == "played" and result.winner is not None and outcome.independent:
        return outcome.winner != result.winner
    return None
