"""Two versions of a bot, side by side: did the change help?"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import ceil, hypot, sqrt
from statistics import NormalDist
from typing import Literal

from msgspec import Struct

from comsat.review.ranking import cause_of
from comsat.review.results import GameResult

_Z = NormalDist().inv_cdf(0.975)
_Z_POWER = NormalDist().inv_cdf(0.8)
SLIGHT = 0.05  # a change in the share won that is not worth playing on for


class Record(Struct):
    won: int = 0
    games: int = 0  # that were decided

    @property
    def rate(self) -> float:
        return self.won / self.games


class Change(Struct):
    """In the share of games won, with a 95% interval. All are None unless both versions have played.

    `more_games` is how many more, of both versions together, would settle it four times in five, if the change is as
    large as it looks. `more_before` of them are the older version's.
    """

    opponent: str | None
    before: Record
    now: Record
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    verdict: Literal["better", "worse", "same", "unsettled"] = "unsettled"
    more_games: int | None = None
    more_before: int | None = None


class Comparison(Struct):
    overall: Change  # against the opponents that both have played
    opponents: list[Change]
    causes: dict[str, tuple[int, int]]  # the games lost to each, before and now


def played_since(before: Sequence[GameResult], games: list[GameResult]) -> list[GameResult]:
    """A later copy of a bot's `read` folder has the earlier games too. If it has no others, all stay."""
    ids, files = {game.game for game in before if game.game}, {game.file for game in before}
    return [game for game in games if game.game not in ids and game.file not in files] or games


def compare(before: Sequence[GameResult], now: Sequence[GameResult]) -> Comparison:
    records: dict[str, tuple[Record, Record]] = defaultdict(lambda: (Record(), Record()))
    for version, games in enumerate((before, now)):
        for game in (game for game in games if game.won is not None):
            records[game.opponent][version].games += 1
            records[game.opponent][version].won += bool(game.won)
    changes = [_against(opponent, *records[opponent]) for opponent in sorted(records, key=str.casefold)]
    old, new = (Counter(filter(None, map(cause_of, games))) for games in (before, now))
    causes = {cause: (old[cause], new[cause]) for cause, _ in (old + new).most_common()}
    return Comparison(_overall([each for each in changes if each.difference is not None]), changes, causes)


def _against(opponent: str | None, before: Record, now: Record) -> Change:
    """Newcombe's interval, from Wilson's of each share."""
    if not (before.games and now.games):
        return Change(opponent, before, now)
    (old_below, old_above), (new_below, new_above) = _wilson_margins(before), _wilson_margins(now)
    margins = hypot(new_below, old_above), hypot(new_above, old_below)
    return _change(opponent, before, now, now.rate - before.rate, margins, _variance(before, now))


def _overall(changes: Sequence[Change]) -> Change:
    """Mantel and Haenszel's difference: opponent by opponent, so that meeting weaker ones is no improvement."""
    before = Record(sum(each.before.won for each in changes), sum(each.before.games for each in changes))
    now = Record(sum(each.now.won for each in changes), sum(each.now.games for each in changes))
    if len(changes) < 2:
        return _against(None, before, now)
    weighed = [(1 / (1 / each.before.games + 1 / each.now.games), each) for each in changes]
    total = sum(weight for weight, _ in weighed)
    difference = sum(weight * (each.now.rate - each.before.rate) for weight, each in weighed) / total
    variance = sum(weight * _variance(each.before, each.now) for weight, each in weighed) / total
    margin = _Z * sqrt(variance / total)
    return _change(None, before, now, difference, (margin, margin), variance)


def _change(
    opponent: str | None, before: Record, now: Record, difference: float, margins: tuple[float, float], variance: float
) -> Change:
    low, high = max(difference - margins[0], -1), min(difference + margins[1], 1)
    change = Change(opponent, before, now, round(difference, 3), round(low, 3), round(high, 3), "unsettled", 0, 0)
    if low > 0 or high < 0:
        change.verdict = "better" if low > 0 else "worse"
    elif low > -SLIGHT and high < SLIGHT:
        change.verdict = "same"
    else:
        # The games of each that it takes, if they are as many. A version that has more makes up for the other's.
        each = 2 * variance * ((_Z + _Z_POWER) / max(abs(difference), SLIGHT)) ** 2
        most = max(before.games, now.games)
        wanted = ceil(1 / (2 / each - 1 / most) if most > each else each)
        change.more_before = max(wanted - before.games, 0)
        change.more_games = max(change.more_before + max(wanted - now.games, 0), 1)
    return change


def _variance(before: Record, now: Record) -> float:
    """Of one game's result, if nothing has changed. Half a win and half a loss are added, so that it is never 0."""
    games = before.games + now.games
    rate = (before.won + now.won + 0.5) / (games + 1)
    return rate * (1 - rate) * games / (games - 1)


def _wilson_margins(record: Record) -> tuple[float, float]:
    centre = (record.won + _Z**2 / 2) / (record.games + _Z**2)
    spread = _Z * sqrt(record.won * (1 - record.rate) + _Z**2 / 4) / (record.games + _Z**2)
    return record.rate - (centre - spread), centre + spread - record.rate
