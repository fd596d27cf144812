"""A review in words, the same on its page and in the terminal."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median_low
from typing import NamedTuple, cast

from comsat.game.clock import clock
from comsat.models.openings.vocabulary import name_of
from comsat.review.causes import Kind
from comsat.review.post_mortem import Fault, PostMortem
from comsat.review.ranking import BEHIND, NO_FIGHT, By, Group, Review, Share, cause_of
from comsat.review.results import GameResult
from comsat.views.review.habits import habit_of
from comsat.views.review.remedies import remedy_for
from comsat.views.verdicts import FAULTS, cause_title
from comsat.views.wording import counted, label_of, listed, some_of

HEADINGS: dict[By, str] = {
    "cause": "Cause of loss",
    "fault": "What was wrong beforehand",
    "opponent": "Opponent",
    "fact": "What the enemy does",
    "opening": "Our opening",
    "map": "Map",
}
_TITLES: dict[By, str] = {"opponent": "Games against {}", "opening": "Our opening: {}", "map": "Games on {}"}
_WITHOUT_A_FIGHT = {
    NO_FIGHT: "Lost with no real fight",
    BEHIND: "Behind when the game was stopped, with no real fight",
    "crash": "The bot crashed, or was killed",
    "slow_frames": "Too many slow frames",
    "time_limit": "Behind on score at the time limit",
    "real_time": "Stopped for taking too long by the clock",
}


class Priority(NamedTuple):
    group: Group
    title: str
    figure: str
    details: list[str]
    remedy: str


class Findings:
    headings = HEADINGS

    def __init__(self, review: Review) -> None:
        self._review = review
        self.priorities = [self._priority(group) for group in review.priorities]

    @property
    def record(self) -> str:
        games, lost = self._review.games, self._review.lost
        parts = [f"{counted(len(games), 'game')}: won {lost.of - lost.count}, lost {lost.count}"]
        if lost.of:
            parts.append(f" ({spread(lost)})")
        if undecided := len(games) - lost.of:
            parts.append(f", and {undecided} with no result")
        return "".join(parts)

    @property
    def caveats(self) -> list[str]:
        games = self._review.games
        counts = {
            "Decided by a clear lead at the end, with no result on record": sum(game.ruled for game in games),
            "Against itself, counted once for each side": len(games) - len({game.file for game in games}),
            "Won because the opponent crashed or was too slow": sum(
                bool(game.won) and game.ending in ("crash", "slow_frames") for game in games
            ),
            "Ended by a crash or a time-out, with no winner": sum(
                game.won is None and game.ending is not None for game in games
            ),
            "Had more slow frames than AIIDE allows": sum(game.slow for game in games),
            "Lost with no cause, since the file is no recording": sum(
                game.won is False and cause_of(game) is None for game in games
            ),
            "One-sided, so the enemy's facts are as Comsat judged them": sum(
                game.one_sided and not game.facts_are_true for game in games
            ),
        }
        return [f"{text}: {counted(count, 'game')}." for text, count in counts.items() if count]

    @property
    def verdict(self) -> str:
        """Empty if something stands out."""
        if not self._review.lost.count:
            return "No game is known to be lost."
        if any(group.sure != "weak" for group in self._review.priorities):
            return ""
        return "Nothing stands out: no cause has come up three times, and the rest may be chance."

    def name(self, group: Group) -> str:
        if group.by == "cause":
            return cause_name(group.key)
        if group.by == "fault":
            return FAULTS[cast(Fault, group.key)]
        if group.by == "opening":
            return f"{name_of(group.key)} ({group.key[0]})"
        if group.by == "fact":
            return habit_of(group.key)
        return (group.key or "(no name)") + (f" ({group.race})" if group.race not in (None, "Unknown") else "")

    def file(self, game: GameResult) -> str:
        return Path(game.file).name

    def cause(self, game: GameResult) -> str:
        return cause_name(cause) if (cause := cause_of(game)) else ""

    def _priority(self, group: Group) -> Priority:
        lost, games = group.lost, [self._review.games[at] for at in group.games]
        if others := group.others:
            figure = f"Lost {lost.count} of {lost.of}, against {others.count} of the other {others.of}"
        else:
            figure = f"{lost.count} of {counted(lost.of, 'loss')}"
        cases = [game.post_mortem for game in games if game.post_mortem]
        details = [self._typical(group, games, cases), self._against(games) if group.by != "opponent" else ""]
        title = _TITLES.get(group.by, "{}").format(self.name(group))
        return Priority(group, title, figure, [*filter(None, details)], remedy_for(group, cases))

    def _typical(self, group: Group, games: Sequence[GameResult], cases: Sequence[PostMortem]) -> str:
        if group.by == "cause":
            return _typical_fight(cases, any(game.one_sided for game in games)) if cases else ""
        if group.by == "fault":
            return _typical_fault(cast(Fault, group.key), cases)
        causes = Counter(filter(None, map(self.cause, games))).most_common(1)
        return "".join(f"Commonest cause: {cause}, in {some_of(count, len(games))}." for cause, count in causes)

    def _against(self, games: Sequence[GameResult]) -> str:
        """The opponent in most of them, with the whole record against it."""
        (name, race), count = Counter((game.opponent, game.enemy_race) for game in games).most_common(1)[0]
        if 2 * count <= len(games):
            return ""
        group = next(each for each in self._review.groups["opponent"] if (each.key, each.race) == (name, race))
        record = f"we won {group.lost.of - group.lost.count} and lost {group.lost.count}"
        return f"The opponent in {some_of(count, len(games))} was {self.name(group)}, against whom {record}."


def spread(share: Share) -> str:
    return f"{share.rate:.0%}, from {share.low:.0%} to {share.high:.0%}"


def _typical_fight(cases: Sequence[PostMortem], one_sided: bool) -> str:
    figures = [(each.start, each.forces.army, each.winner_forces.army) for each in cases]
    start, own, enemy = map(median_low, zip(*figures, strict=True))
    armies = f", with an army of {own:,} against {enemy:,}{' or more' * one_sided}" * bool(own or enemy)
    return f"{'Typically at' if len(cases) > 1 else 'At'} {clock(start)}{armies}."


def _typical_fault(fault: Fault, cases: Sequence[PostMortem]) -> str:
    if fault == "unspent":
        bank = median_low(each.foresight.unspent for each in cases if each.foresight)
        return f"Typically {bank:,} in the bank, beside an army of {median_low(each.forces.army for each in cases):,}."
    if fault == "few_workers":
        own = median_low(each.forces.workers for each in cases)
        return f"Typically {own} against {median_low(each.winner_forces.workers for each in cases)}."
    missed = listed([f"{building} ({count})" for building, count in _clues(cases).most_common(3)])
    return (
        f"Most often missed: {missed}. The blow typically fell at {clock(median_low(each.struck for each in cases))}."
    )


def _clues(cases: Sequence[PostMortem]) -> Counter[str]:
    return Counter(label_of(each.foresight.clue.building) for each in cases if each.foresight and each.foresight.clue)


def cause_name(key: str) -> str:
    kind, _, unit = key.partition(":")
    return _WITHOUT_A_FIGHT.get(kind) or cause_title(cast(Kind, kind), unit or None)
