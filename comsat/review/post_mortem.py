"""What decided a game, and whether the player could have seen it coming."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from comsat.agent.reports import Defend
from comsat.game.rules import UNITS, prerequisites, type_ids
from comsat.review.causes import Kind, attackers_of
from comsat.review.fights import Fight, Site, lost_to
from comsat.review.warnings import IN_TIME_FRAMES, Alert

Fault = Literal["unspent", "few_workers", "unscouted"]

_MUCH_UNSPENT = 600
_MANY_MORE = 1.5
_FEWEST_WORKERS = 8
_MINE, _VULTURE = type_ids("Vulture_Spider_Mine Vulture")


class Killer(Struct):
    unit: str
    count: int  # that had a part
    value: int  # that they destroyed


class Forces(Struct):
    workers: int
    army: int  # its value


class Clue(Struct):
    """The building that gives the killer away. `started` is known only where the enemy's rows are."""

    building: str
    started: int | None
    seen: int | None
    in_time: bool

    def was_missed(self, struck: int) -> bool:
        """Whether a scout could have seen it in time, and none did."""
        return not self.in_time and (self.started or 0) + IN_TIME_FRAMES <= struck


class Foresight(Struct):
    """What the loser knew when the killers first struck."""

    warning: Alert | None  # None where the loser chose the fight
    defend: Defend | None  # the advice half a minute before
    facts: list[str]  # that Comsat was sure of
    expected_army: int  # the value of the enemy's, as Comsat put it at the fight's start
    unspent: int
    killer_seen: int | None
    main_seen: int | None  # the last time that half of the enemy's main was
    clue: Clue | None
    foreseen: list[str] = []  # the facts that Comsat thought likely all through the half minute before


class PostMortem(Struct):
    """One fight, from the side of its `loser`. Units have BWAPI's names, and values are in minerals and gas."""

    loser: int
    kind: Kind
    killers: list[Killer]  # the worst first; empty if none was seen
    start: int  # the loser's first loss to the main killer in this fight
    end: int
    struck: int  # and in the attack that it was a part of
    site: Site
    lost: dict[str, int]  # the dearest first
    lost_value: int
    killed_value: int
    forces: Forces  # at the start, as are the winner's
    winner_forces: Forces
    foresight: Foresight | None  # only for the advised player

    @property
    def unit(self) -> str | None:
        return self.killers[0].unit if self.killers else None

    @property
    def faults(self) -> list[Fault]:
        """What was plainly wrong before the fight."""
        if not (known := self.foresight):
            return []
        met = known.killer_seen is not None and known.killer_seen + IN_TIME_FRAMES <= self.struck
        found: dict[Fault, bool] = {
            "unspent": known.unspent >= max(_MUCH_UNSPENT, self.forces.army),
            "few_workers": self.winner_forces.workers >= _MANY_MORE * max(self.forces.workers, _FEWEST_WORKERS),
            "unscouted": known.clue is not None and known.clue.was_missed(self.struck) and not met,
        }
        return [fault for fault, holds in found.items() if holds]


def killers_of(fights: Sequence[Fight], player: int) -> list[Killer]:
    """To what the player lost in these fights, the worst first."""
    deaths = [death for fight in fights for death in fight.dead[player]]
    counts = attackers_of(deaths)
    return [Killer(UNITS[type_].name, counts[type_], value) for type_, value in lost_to(deaths).most_common()]


def telling_building(type_: int) -> int | None:
    """Of those that a unit needs, the furthest up the tech tree. A defence is its own, and a worker has none."""

    def depth(needed: int) -> int:
        return 1 + max(map(depth, prerequisites(UNITS[needed])), default=0)

    unit = UNITS[_VULTURE if type_ == _MINE else type_]
    if unit.building:
        return unit.id
    needed = [each if UNITS[each].building else telling_building(each) for each in prerequisites(unit)]
    return max(filter(None, needed), key=depth, default=None)
