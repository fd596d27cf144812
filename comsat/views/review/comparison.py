"""Two versions of a bot in words, the same on the page and in the terminal."""

from typing import NamedTuple

from comsat.review.comparison import Change, Comparison, Record
from comsat.views.review.findings import cause_name
from comsat.views.wording import counted

_COLUMNS = "Opponent", "Won before", "Won now", "Change", "95% interval", "Verdict, or what would settle it"
_MOST_CAUSES = 8
_VERDICTS = {"better": "It helped", "worse": "It hurt", "same": "It made no real difference"}


class Told(NamedTuple):
    headline: str
    tables: list[tuple[tuple[str, ...], list[tuple[str, ...]]]]  # each with its columns and rows


def told(comparison: Comparison) -> Told:
    causes: list[tuple[str, ...]] = [(cause_name(key), *map(str, lost)) for key, lost in comparison.causes.items()]
    tables = [(_COLUMNS, _rows(comparison)), (("Cause of loss", "Lost before", "Lost now"), causes[:_MOST_CAUSES])]
    return Told(_headline(comparison), tables)


def _headline(comparison: Comparison) -> str:
    change = comparison.overall
    if change.difference is None:
        return "The two versions have no opponent in common, so they cannot be compared."
    shared = sum(each.difference is not None for each in comparison.opponents)
    figures = (
        f"against the {counted(shared, 'opponent')} that both played, it won {_won(change.now)}, and before "
        f"{_won(change.before)}. Opponent by opponent, that is {_points(change.difference)} points "
        f"({_interval(change)})."
    )
    if change.verdict in _VERDICTS:
        return f"{_VERDICTS[change.verdict]}: {figures}"
    return f"Too soon to tell: {figures} It would take about {_more(change)}."


def _rows(comparison: Comparison) -> list[tuple[str, ...]]:
    return [
        (
            each.opponent or "(no name)",
            _won(each.before),
            _won(each.now),
            "" if each.difference is None else _points(each.difference),
            _interval(each),
            _more(each) if each.more_games else "only one has a result" if each.difference is None else each.verdict,
        )
        for each in comparison.opponents
    ]


def _won(record: Record) -> str:
    return f"{record.won} of {record.games}"


def _points(share: float) -> str:
    return f"{round(100 * share):+}"


def _interval(change: Change) -> str:
    return "" if change.low is None or change.high is None else f"{_points(change.low)} to {_points(change.high)}"


def _more(change: Change) -> str:
    older = f" ({change.more_before:,} by the old version)" if change.more_before else ""
    return f"{change.more_games:,} more {'game' if change.more_games == 1 else 'games'}{older}"
