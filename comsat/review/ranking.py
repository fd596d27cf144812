"""Many games of one bot, and what costs it the most of them."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import comb
from typing import Literal, Self, get_args

from msgspec import Struct

from comsat.ladders.results import Ending
from comsat.models.payoffs import CONFIDENCE
from comsat.models.threats.targets import NEEDS
from comsat.review.results import GameResult
from comsat.review.warnings import ATTACK, WORKER_RUSH, Alert

By = Literal["cause", "fault", "opponent", "fact", "opening", "map"]
Sureness = Literal["clear", "likely", "weak"]

NO_FIGHT, BEHIND = "no_fight", "behind"
_PRIORITIES = 3
_FEWEST_LIKELY, _FEWEST_CLEAR = 3, 5  # lost games
_LEAST_CLEAR_SHARE = 0.1  # of the losses, at the foot of its interval
_CLEAR_LEVEL, _LIKELY_LEVEL = 0.05, 0.2
_FEWEST_TESTS = 4  # so that nothing is likely which would not pass a test of its own at 5%
_Z = statistics.NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
_LOSS_KEYS: dict[By, Callable[[GameResult], Iterable[str]]] = {
    "cause": lambda game: filter(None, [cause_of(game)]),
    "fault": lambda game: game.post_mortem.faults if game.post_mortem else [],
}
_KEYS: dict[By, Callable[[GameResult], Iterable[str]]] = {
    "opponent": lambda game: [game.opponent],
    "fact": lambda game: game.enemy_facts,
    "opening": lambda game: filter(None, [game.opening]),
    "map": lambda game: [game.map],
}


class Share(Struct):
    """`count` of `of`, with Wilson's interval."""

    count: int
    of: int
    low: float
    high: float

    @classmethod
    def among(cls, flags: Iterable[object]) -> Self:
        hits = [bool(flag) for flag in flags]
        count, of = sum(hits), len(hits)
        centre, spread = count + _Z**2 / 2, _Z * (count * (of - count) / max(of, 1) + _Z**2 / 4) ** 0.5
        return cls(count, of, *(round(abs(centre + side * spread) / (of + _Z**2), 3) for side in (-1, 1)))

    @property
    def rate(self) -> float:
        return self.count / max(self.of, 1)


class Group(Struct):
    """The games that have one thing in common.

    For a cause or a fault, `lost` is its share of the losses whose cause is known, and each is its `cost`.
    For the rest, `lost` is of the group's decided games, and `cost` how many more that is than at the rate `elsewhere`.
    """

    by: By
    key: str
    lost: Share
    elsewhere: float | None
    cost: float
    games: list[int]  # the lost ones, as indices of the review's
    warned: Share  # of those that call for a warning, the ones that had it in time
    scouted: Share  # of those that a building foretold, the ones in which it was seen in time
    sure: Sureness | None = None  # that it costs games; None if it has done no worse than the rest
    others: Share | None = None  # the games behind `elsewhere`
    race: str | None = None  # an opponent that plays several has a group for each


class Unscouted(Struct):
    """The losses to what one building makes possible."""

    building: str
    late: Share  # seen too late, or never
    never: int
    started: int | None  # the median, as is the next
    struck: int
    games: list[int]  # the late ones


class MainScouting(Struct):
    """In how many games half of the enemy's main was seen, and the median frame of that."""

    seen: Share
    frame: int | None


class Warned(Struct):
    of: str
    in_time: Share
    lead: int | None  # the median, of those that were warned of at all


class Review(Struct):
    me: list[str]
    lost: Share  # of the decided games
    priorities: list[Group]
    groups: dict[By, list[Group]]
    scouting: list[Unscouted]
    main_scouting: dict[Literal["won", "lost"], MainScouting]
    warned: Share  # of the losses that call for a warning
    warnings: list[Warned]  # of all that came, in all games
    games: list[GameResult]


def review_of(me: Sequence[str], games: list[GameResult]) -> Review:
    groups = {by: _loss_groups(by, games) for by in _LOSS_KEYS} | {by: _groups(by, games) for by in _KEYS}
    return Review(
        list(me),
        Share.among(not game.won for game in games if game.won is not None),
        _priorities([group for each in groups.values() for group in each]),
        groups,
        _scouting(games),
        {"won": _main_scouting(games, True), "lost": _main_scouting(games, False)},
        _warned(games),
        _warnings(games),
        games,
    )


def cause_of(game: GameResult) -> str | None:
    """Such as "rush:Zerg_Zergling". None unless it is a loss, in a file that shows deaths or by a ladder's ruling."""
    if game.won is False and game.ending not in (None, "played"):
        return game.ending
    if game.won is False and game.slow and not game.post_mortem:
        return "slow_frames"
    if game.won is not False or game.kind != "recording":
        return None
    if game.post_mortem:
        return f"{game.post_mortem.kind}:{game.post_mortem.unit or ''}"
    return BEHIND if game.ruled else NO_FIGHT


def _loss_groups(by: By, games: Sequence[GameResult]) -> list[Group]:
    keys = {at: set(_LOSS_KEYS[by](game)) for at, game in enumerate(games) if cause_of(game)}
    played = sum(game.won is False and game.ending == "played" and at not in keys for at, game in enumerate(games))
    found = []
    for key in set[str]().union(*keys.values()):
        lost = [at for at, held in keys.items() if key in held]
        # A ladder tells of every loss whether it was a crash or a time-out, even where nothing else is known of it.
        share = Share.among([*(key in held for held in keys.values()), *[False] * played * (key in get_args(Ending))])
        found.append(_group(by, key, share, lost, games))
        found[-1].cost, found[-1].sure = len(lost), _sureness_of_share(share)
    return _ranked(found)


def _groups(by: By, games: Sequence[GameResult]) -> list[Group]:
    members: dict[tuple[str, str | None], set[int]] = defaultdict(set)
    decided = {at for at, game in enumerate(games) if game.won is not None}
    for at in decided:
        for key in _KEYS[by](games[at]):
            members[key, games[at].enemy_race if by == "opponent" else None].add(at)
    found = []
    for (key, race), ats in members.items():
        share, others = (Share.among(not games[at].won for at in each) for each in (ats, decided - ats))
        group = _group(by, key, share, sorted(at for at in ats if not games[at].won), games)
        group.race = race
        if others.of:
            group.others, group.elsewhere = others, round(others.rate, 3)
            group.cost = round(share.count - others.rate * share.of, 1)
            group.sure = _sureness_of_gap(share, others, len(members)) if group.cost > 0 else None
        found.append(group)
    return _ranked(found)


def _sureness_of_share(share: Share) -> Sureness:
    if share.count >= _FEWEST_CLEAR and share.low >= _LEAST_CLEAR_SHARE:
        return "clear"
    return "likely" if share.count >= _FEWEST_LIKELY else "weak"


def fisher_test(lost: Share, others: Share) -> float:
    """The one-sided p-value. SciPy has it, but takes as long to load, in each process, as a game does to review."""
    losses = lost.count + others.count
    as_bad = range(lost.count, min(lost.of, losses) + 1)
    return sum(comb(lost.of, k) * comb(others.of, losses - k) for k in as_bad) / comb(lost.of + others.of, losses)


def _sureness_of_gap(lost: Share, others: Share, groups: int) -> Sureness:
    """By Fisher's exact test. Among many groups some always stand out, so it has Bonferroni's correction."""
    by_chance = fisher_test(lost, others) * max(groups, _FEWEST_TESTS)
    if lost.count >= _FEWEST_CLEAR and by_chance <= _CLEAR_LEVEL:
        return "clear"
    return "likely" if lost.count >= _FEWEST_LIKELY and by_chance <= _LIKELY_LEVEL else "weak"


def _group(by: By, key: str, share: Share, lost: list[int], games: Sequence[GameResult]) -> Group:
    known = [case.foresight for at in lost if (case := games[at].post_mortem) and case.foresight]
    scouted = Share.among(each.clue.in_time for each in known if each.clue)
    return Group(by, key, share, None, 0, lost, _warned(games[at] for at in lost), scouted)


def _ranked(groups: Iterable[Group]) -> list[Group]:
    """What stands out comes first, and the rest by their losses."""

    def rank(group: Group) -> tuple[float, int, float, str, str]:
        return -group.cost * _stands_out(group), -group.lost.count, -group.lost.rate, group.key, group.race or ""

    return sorted(groups, key=rank)


def _stands_out(group: Group) -> bool:
    return group.sure in ("clear", "likely")


def _priorities(groups: Sequence[Group]) -> list[Group]:
    """Of those that stand out, the commonest cause and then the dearest, clear ones first. Else, of the weak causes.

    A game counts for one only, or an opponent and its rush would take two places. One fault may count them again.
    """
    candidates = [*filter(_stands_out, groups)] or [group for group in groups if group.by == "cause"]
    chosen: list[Group] = []
    covered: set[int] = set()

    def still_costs(group: Group) -> float:
        if group.by == "fault":
            return 0 if any(each.by == "fault" for each in chosen) else group.cost
        uncovered = len(set(group.games) - covered) / len(group.games)
        return group.cost * uncovered if uncovered >= 0.5 else 0

    def rank(group: Group) -> tuple[bool, bool, float]:
        return group.by == "cause" and not chosen, group.sure == "clear", still_costs(group)

    while len(chosen) < _PRIORITIES and (left := [group for group in candidates if still_costs(group) > 0]):
        chosen.append(max(left, key=rank))
        covered.update(chosen[-1].games if chosen[-1].by != "fault" else ())
    return chosen


def _scouting(games: Sequence[GameResult]) -> list[Unscouted]:
    losses = defaultdict(list)
    for at, game in enumerate(games):
        if (case := game.post_mortem) and case.foresight and (clue := case.foresight.clue):
            losses[clue.building].append((at, clue, case.struck))
    found = [
        Unscouted(
            building,
            Share.among(not clue.in_time for _, clue, _ in cases),
            sum(clue.seen is None for _, clue, _ in cases),
            _median(clue.started for _, clue, _ in cases),
            statistics.median_low(struck for *_, struck in cases),
            [at for at, clue, _ in cases if not clue.in_time],
        )
        for building, cases in losses.items()
    ]
    return sorted(found, key=lambda each: (-each.late.count, -each.late.of, each.building))


def _main_scouting(games: Sequence[GameResult], won: bool) -> MainScouting:
    frames = [game.main_seen for game in games if game.kind == "recording" and game.won is won]
    return MainScouting(Share.among(frames), _median(frames))


def _warned(games: Iterable[GameResult]) -> Share:
    known = (game.post_mortem.foresight for game in games if game.post_mortem)
    return Share.among(each.warning.in_time for each in known if each and each.warning)


def _warnings(games: Sequence[GameResult]) -> list[Warned]:
    alerts: dict[str, list[Alert]] = defaultdict(list)
    for alert in (alert for game in games for alert in game.alerts):
        alerts[alert.of].append(alert)
    found = [
        Warned(of, Share.among(alert.in_time for alert in each), _median(alert.lead for alert in each))
        for of, each in alerts.items()
    ]
    return sorted(found, key=lambda each: (each.of not in (ATTACK, WORKER_RUSH, *NEEDS), -each.in_time.of, each.of))


def _median(frames: Iterable[int | None]) -> int | None:
    known = [frame for frame in frames if frame is not None]
    return statistics.median_low(known) if known else None
