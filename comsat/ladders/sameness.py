"""Which accounts are of one game. Training, reviews and histories all go by this.

Two accounts by one kind of maker are of one game only if they have one identity, since bots repeat themselves.
Different kinds share no id, so they go by looks: the same length, and the same buildings at the same times and tiles.
Each game then takes the one account of each kind that is most like it.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import islice
from typing import NamedTuple, get_args

from comsat.game.clock import OPENING_FRAMES
from comsat.ladders.marks import NO_TILE, STEP, Maker, Mark, Seat

LATE_FRAMES = 240  # one account may go on for a while after a player has left
_CLOSE_FRAMES = 96
_BUILDING_FRAMES, _UNIT_FRAMES = 120, 2  # a replay has the order for a building, but not the walk to its site
_SAME_SHARE, _SURE_SHARE = 0.6, 0.8
# Only the games that share a mark's rarest traits are compared with it, so the time grows with the count alone.
_MOST_LOOKED_UP, _MOST_COMPARED = 256, 6


class Account(NamedTuple):
    at: int  # among the marks
    swapped: bool  # its players are in the other order than those of the game's first account


@dataclass(eq=False)
class Game:
    accounts: list[Account]
    key: Hashable = None
    makers: set[tuple[Maker, int | None]] = field(default_factory=set)


def same_games(marks: Sequence[Mark], keys: Sequence[Hashable] | None = None) -> list[Game]:
    """Each mark is in one game. `keys` say which, where that is known from elsewhere; None is no key."""
    keys = keys or [None] * len(marks)
    copies = _copies(marks, keys)
    games: list[Game] = []
    with_key: dict[Hashable, Game] = {}
    for maker in get_args(Maker):
        made = [at for at in copies if marks[at].maker == maker]
        unplaced = [at for at in made if keys[at] not in with_key]
        placed = {keys[at] for at in made if keys[at] in with_key}
        free = [game for game in games if game.key not in placed]
        found = _Matcher(marks, keys, free, maker).match(unplaced) if unplaced and free else {}
        for at in made:
            if game := with_key.get(keys[at]):
                swapped = is_swapped(marks[game.accounts[0].at], marks[at])
            elif at in found:
                game, swapped = found[at]
            else:
                games.append(game := Game([]))
                swapped = False
            game.accounts += [Account(copy, swapped != is_swapped(marks[at], marks[copy])) for copy in copies[at]]
            if game.key is None and keys[at] is not None:
                game.key, with_key[keys[at]] = keys[at], game
    return games


def _copies(marks: Sequence[Mark], keys: Sequence[Hashable]) -> dict[int, list[int]]:
    """Those of one identity, under the one that tells most. One with no key goes with any that has one."""

    def order(at: int) -> tuple[bool, str, bool, int]:
        return keys[at] is None, marks[at].identity, marks[at].is_remembered, -marks[at].frames

    found: dict[Hashable, list[int]] = {}
    for at in sorted(range(len(marks)), key=order):
        same = found[marks[at].identity, None] = found.setdefault((marks[at].identity, keys[at]), [])
        same.append(at)
    return {same[0]: same for same in found.values()}


def is_swapped(one: Mark, other: Mark) -> bool:
    """Of two accounts that are known to be of one game."""

    def agreement(seats: Sequence[Seat]) -> tuple[int, ...]:
        pairs = list(zip(one.seats, seats, strict=False))
        return (
            sum(ours.start is not None and ours.start == theirs.start for ours, theirs in pairs),
            sum(ours.name.casefold() == theirs.name.casefold() != "" for ours, theirs in pairs),
            sum(ours.race == theirs.race for ours, theirs in pairs),
            sum((ours.buildings is None) == (theirs.buildings is None) for ours, theirs in pairs),
        )

    return agreement(other.seats[::-1]) > agreement(other.seats)


class _Match(NamedTuple):
    score: float
    game: Game
    swapped: bool


class _Matcher:
    """Finds, for the accounts of one maker, the games that earlier makers have told of."""

    def __init__(self, marks: Sequence[Mark], keys: Sequence[Hashable], games: list[Game], maker: Maker) -> None:
        self._marks, self._keys, self._maker = marks, keys, maker
        self._with_trait: dict[Hashable, dict[Game, None]] = defaultdict(dict)
        for game in games:
            for trait in self._traits_of(game):
                self._with_trait[trait][game] = None

    def match(self, made: list[int]) -> dict[int, tuple[Game, bool]]:
        """The best matches go first, so that a look-alike does not take another's place."""
        found = {}
        matches = {at: match for at in made if (match := self._best(at))}
        for at in sorted(matches, key=lambda at: -matches[at].score):
            if match := matches[at] if self._is_free(at, *matches[at][1:]) else self._best(at):
                found[at] = match.game, match.swapped
                match.game.makers.add(self._role(at, match.swapped))
                for trait in self._traits_of(match.game):
                    self._with_trait[trait].pop(match.game, None)
                    if self._marks[at].view is not None:  # it goes last, for the other player's account
                        self._with_trait[trait][match.game] = None
        return found

    def _traits_of(self, game: Game) -> list[Hashable]:
        first = self._marks[game.accounts[0].at]
        return [*_traits(first), ("end", first.frames // LATE_FRAMES)]

    def _role(self, at: int, swapped: bool) -> tuple[Maker, int | None]:
        view = self._marks[at].view
        return self._maker, None if view is None else view ^ swapped

    def _is_free(self, at: int, game: Game, swapped: bool) -> bool:
        keys_agree = game.key is None or self._keys[at] in (None, game.key)
        return keys_agree and self._role(at, swapped) not in game.makers

    def _best(self, at: int) -> _Match | None:
        mark, votes, room = self._marks[at], defaultdict[Game, float](float), _MOST_LOOKED_UP
        traits = [*_traits(mark), *(("end", mark.frames // LATE_FRAMES + step) for step in (-1, 0, 1))]
        for games in sorted(filter(None, map(self._with_trait.get, traits)), key=len):
            for game in islice(games, room):
                votes[game] += 1 / len(games)
            if (room := room - len(games)) <= 0:
                break
        likeliest = nlargest(_MOST_COMPARED, votes, key=votes.__getitem__)
        matches = (
            _Match(_likeness(self._marks[game.accounts[0].at], mark, swapped), game, swapped)
            for game in likeliest
            for swapped in (False, True)
            if self._is_free(at, game, swapped)
        )
        return max((match for match in matches if match.score), key=lambda match: match.score, default=None)


def _traits(mark: Mark) -> Iterator[Hashable]:
    yield mark.frames
    for seat in mark.seats:
        yield seat.name, mark.day
        yield seat.start, mark.frames // LATE_FRAMES
        yield seat.buildings, seat.units, mark.frames
        for frame, type_, x, y in STEP.iter_unpack(seat.buildings or b""):
            yield type_, frame // _BUILDING_FRAMES
            if x != NO_TILE:
                yield type_, x, y
        for frame, type_, _, _ in STEP.iter_unpack(seat.units):
            yield type_, frame // 8


def _likeness(one: Mark, other: Mark, swapped: bool) -> float:
    """0 if they cannot be one game."""
    shorter, longer = sorted((one, other), key=lambda mark: mark.frames)
    gap = longer.frames - shorter.frames
    if len(one.seats) != 2 or len(other.seats) != 2 or gap > LATE_FRAMES + shorter.unsaved:
        return 0
    pairs = list(zip(one.seats, other.seats[::-1] if swapped else other.seats, strict=True))
    if not all(_may_be_one_player(*pair) for pair in pairs):
        return 0
    # One file may have pseudonyms, but not for only one of its players.
    names = [ours.name.casefold() == theirs.name.casefold() for ours, theirs in pairs if ours.name and theirs.name]
    known = [(ours, theirs) for ours, theirs in pairs if ours.buildings is not None and theirs.buildings is not None]
    if not known or len(set(names)) > 1 or (False in names and (one.is_remembered or other.is_remembered)):
        return 0
    if not any(names) and {seat.name for seat in one.seats} & {seat.name for seat in other.seats} - {""}:
        return 0  # the same players, in each other's places
    end = min(shorter.frames, OPENING_FRAMES)
    share = _share([(ours.buildings or b"", theirs.buildings or b"") for ours, theirs in known], end, _BUILDING_FRAMES)
    units = _share(
        [(ours.units, theirs.units) for ours, theirs in known if ours.units and theirs.units], end, _UNIT_FRAMES
    )
    if "rep" not in (one.maker, other.maker):  # nothing was inferred, so they must agree closely
        share = min(share, units)
    if share < (_SAME_SHARE if gap <= _CLOSE_FRAMES and share + units >= 1 else _SURE_SHARE):
        return 0
    return share + units + 1 / (1 + gap / _CLOSE_FRAMES) + sum(names) + (one.day == other.day) / 4


def _may_be_one_player(one: Seat, other: Seat) -> bool:
    races = one.race == other.race or "Unknown" in (one.race, other.race)
    return races and (one.start is None or other.start is None or one.start == other.start)


def _share(pairs: list[tuple[bytes, bytes]], end: int, slack: int) -> float:
    """Of the steps before `end`, those that both have. A history keeps only some buildings, and not their tiles."""
    shared = total = 0
    for packed in pairs:
        ours, theirs = sorted((list(STEP.iter_unpack(each)) for each in packed), key=len)
        frames = defaultdict(list)
        placed = all(any(step[2] != NO_TILE for step in steps) for steps in (ours, theirs))
        for frame, type_, *tile in theirs:
            frames[(type_, *tile) if placed else (type_,)].append(frame)
        due = [step for step in ours if step[0] < end - slack]
        for frame, type_, *tile in due:
            shared += any(abs(frame - when) <= slack for when in frames[(type_, *tile) if placed else (type_,)])
        total += max(len(due), sum(step[0] < end - slack for step in theirs) if placed else 0)
    return shared / total if total else 1
