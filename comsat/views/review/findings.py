"""A review in words, the same on its page and in the terminal."""

from collections import Counter
from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple, cast

from comsat.game.clock import clock
from comsat.models.openings.vocabulary import name_of
from comsat.review.causes import Kind
from comsat.review.post_mortem import Fault, PostMortem
from comsat.review.ranking import NO_FIGHT, By, Group, Review, Share, cause_of
from comsat.review.results import GameResult
from comsat.views.verdicts import CAUSES, FAULTS, cause_title
from comsat.views.wording import counted, label_of, listed

HEADINGS: dict[By, str] = {
    "cause": "Cause of loss",
    "fault": "What was wrong beforehand",
    "opponent": "Opponent",
    "fact": "The enemy's facts",
    "opening": "Our opening",
    "map": "Map",
}
_TITLES: dict[By, str] = {
    "cause": "{}",
    "fault": "{}",
    "opponent": "Games against {}",
    "fact": "When the enemy's {} is true",
    "opening": "Our opening: {}",
    "map": "Games on {}",
}
_REMEDIES: dict[By, str] = {
    "opponent": "Prepare for this opponent: comsat opponents shows what it plays.",
    "fact": "Have an answer ready for when the report gives this fact a high chance.",
    "opening": "Play this opening less, or mend it.",
    "map": "Watch these games for a fault with this map, such as a blocked path or base.",
}
_LOSS_REMEDIES: dict[str, str] = {
    NO_FIGHT: "Look for a crash, a time-out, or a rule that gives up too soon.",
    **{key: cause.remedy for key, cause in (*CAUSES.items(), *FAULTS.items())},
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
            "Lost with no cause, since the file is no recording": sum(
                game.won is False and cause_of(game) is None for game in games
            ),
            "One-sided, so the enemy's facts are as Comsat judged them": sum(game.one_sided for game in games),
        }
        return [f"{text}: {counted(count, 'game')}." for text, count in counts.items() if count]

    def name(self, group: Group) -> str:
        if group.by == "cause":
            return _cause_name(group.key)
        if group.by == "fault":
            return FAULTS[cast(Fault, group.key)].title
        if group.by == "opening":
            return f"{name_of(group.key)} ({group.key[0]})"
        return group.key or "(no name)"

    def cause(self, game: GameResult) -> str:
        return _cause_name(cause) if (cause := cause_of(game)) else ""

    def _priority(self, group: Group) -> Priority:
        lost = group.lost
        if group.by in ("cause", "fault"):
            figure = f"{lost.count} of {counted(lost.of, 'loss')} ({spread(lost)})"
        else:
            figure = f"Lost {lost.count} of {lost.of} ({spread(lost)}), against {group.elsewhere:.0%} of the others"
            figure += "" if group.clear else ", which may be chance"
        remedy = _REMEDIES.get(group.by) or _LOSS_REMEDIES[group.key.partition(":")[0]]
        return Priority(group, _TITLES[group.by].format(self.name(group)), figure, self._details(group), remedy)

    def _details(self, group: Group) -> list[str]:
        games, details = [self._review.games[at] for at in group.games], []
        cases = [game.post_mortem for game in games if game.post_mortem]
        if group.by == "cause" and cases:
            details.append(_typical_fight(cases, any(game.one_sided for game in games)))
        elif group.by == "fault":
            details.append(_typical_fault(cast(Fault, group.key), cases))
        elif causes := Counter(filter(None, map(self.cause, games))).most_common(1):
            details.append(f"Commonest cause: {causes[0][0]}, in {causes[0][1]}.")
        opponent, count = Counter(game.opponent for game in games).most_common(1)[0]
        if group.by != "opponent" and 2 * count > len(games):
            details.append(f"Lost to {opponent} in {count} of {len(games)}.")
        if group.warned.of and group.by != "fault":
            details.append(f"Comsat warned in time in {group.warned.count} of {group.warned.of}.")
        if group.scouted.of and group.by != "fault":
            first, *others = _clues(cases)
            building = f"Their {first}" if not others else "The building behind it"
            details.append(f"{building} was seen in time in {group.scouted.count} of {group.scouted.of}.")
        return details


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


def _cause_name(key: str) -> str:
    kind, _, unit = key.partition(":")
    return "Lost with no real fight" if kind == NO_FIGHT else cause_title(cast(Kind, kind), unit or None)
