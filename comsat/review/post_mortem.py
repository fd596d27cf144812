"""What decided a game, and whether the player could have seen it coming."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from comsat.agent.reports import Defend
from comsat.features.losses import ARMY_VALUE, IS_WORKER
from comsat.game.clock import REPORT_FRAMES
from comsat.game.rows import of_player
from comsat.game.rules import IS_BUILDING, UNITS, prerequisites, type_ids
from comsat.review.causes import Kind, attackers_of, decisive_fight, first_strike, kind_of, worst_fight
from comsat.review.facts import believed_facts
from comsat.review.fights import Fight, Site, fights_of
from comsat.review.timeline import GameTimeline
from comsat.review.tracks import Tracks, tracks_of
from comsat.review.warnings import ATTACK, IN_TIME_FRAMES, Alert, alert_of
from comsat.storage import Array

Fault = Literal["unspent", "few_workers", "unscouted"]

_MUCH_UNSPENT = 600
_MANY_MORE = 1.5
_FEWEST_WORKERS = 8
_VALUES = {unit.name: float(ARMY_VALUE[unit.id]) for unit in UNITS.values()}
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


class PostMortem(Struct):
    """One fight, from the side of its `loser`. Units have BWAPI's names, and values are in minerals and gas."""

    loser: int
    kind: Kind
    killers: list[Killer]  # the worst first; empty if none was seen
    start: int
    end: int
    struck: int  # earlier than `start` if the same attackers had only just been there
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
            "unscouted": known.clue is not None and not known.clue.in_time and not met,
        }
        return [fault for fault, holds in found.items() if holds]


class Hindsight:
    """A game's fights, and the post-mortem of the one that decided it.

    With no `winner`, that is of the advised player's worst. It is None if no fight did real harm.
    """

    def __init__(self, timeline: GameTimeline, winner: int | None) -> None:
        self.timeline, player = timeline, timeline.setup.player
        self.loser = player if winner is None else 1 - winner
        self.tracks = tracks_of(timeline.rows, timeline.view)
        self.fights = fights_of(self.tracks)
        if winner is None:
            self.fight = worst_fight(self.fights, self.tracks[player], player)
        else:
            self.fight = decisive_fight(self.fights, self.tracks, self.loser, timeline.frame)
        self.post_mortem = self._examine(self.fight) if self.fight else None

    def forces(self, player: int, frame: int) -> Forces:
        counts = self.tracks[player].counts(frame)
        return Forces(int(counts @ IS_WORKER), int(counts @ ARMY_VALUE))

    def lost(self, player: int) -> int:
        return sum(fight.lost(player) for fight in self.fights)

    def base_losses(self) -> Array:
        """For each report, the value of the advised player's workers and buildings that died since the one before."""
        deaths = (death for fight in self.fights for death in fight.dead[self.timeline.setup.player])
        losses = np.zeros(self.timeline.frame // REPORT_FRAMES + 2)
        for death in deaths:
            losses[-(-death.frame // REPORT_FRAMES)] += death.value * (IS_WORKER[death.type] | IS_BUILDING[death.type])
        return losses

    def killers(self, fights: Sequence[Fight], player: int) -> list[Killer]:
        values = sum((fight.killers(player) for fight in fights), Counter[int]())
        counts = attackers_of(death for fight in fights for death in fight.dead[player])
        return [Killer(UNITS[type_].name, counts[type_], value) for type_, value in values.most_common()]

    def _examine(self, fight: Fight) -> PostMortem:
        timeline, loser, winner = self.timeline, self.loser, 1 - self.loser
        sighted = Tracks(timeline.rows.sightings, winner, sighted=True)
        kind, struck = kind_of(fight, loser, self.tracks[loser], sighted), first_strike(fight, self.fights, loser)
        return PostMortem(
            loser,
            kind,
            self.killers([fight], loser),
            fight.start,
            fight.end,
            struck,
            fight.site,
            fight.casualties(loser),
            fight.lost(loser),
            fight.lost(winner),
            self.forces(loser, fight.start - 1),
            self.forces(winner, fight.start - 1),
            self._foresight(fight, kind, struck, sighted) if loser == timeline.setup.player else None,
        )

    def _foresight(self, fight: Fight, kind: Kind, struck: int, sighted: Tracks) -> Foresight:
        timeline, killer = self.timeline, fight.killer(self.loser)
        economy = of_player(timeline.rows.economy, self.loser)
        bank = economy[economy["frame"] <= fight.start][-1:]
        report = timeline.report_at(fight.start)
        return Foresight(
            self._warning(kind, killer, struck),
            timeline.report_at(struck - IN_TIME_FRAMES).response.defend if fight.site.owner == self.loser else None,
            believed_facts(timeline.report_at(struck - 1)),
            round(sum(_VALUES[name] * count for name, count in report.army.items())),
            int(bank["minerals"].sum() + bank["gas"].sum()),
            None if killer is None else sighted.first(killer),
            timeline.moments[min(struck // REPORT_FRAMES, len(timeline.moments) - 1)].main_seen or None,
            None if killer is None else self._clue(killer, struck, sighted),
        )

    def _warning(self, kind: Kind, killer: int | None, struck: int) -> Alert | None:
        """The one that suits that kind of loss. There is none of a fight that the player went looking for."""
        if kind in ("assault", "field"):
            return None
        if killer is not None and kind in ("air", "cloak"):
            return alert_of(self.timeline, UNITS[killer].name, struck)
        return alert_of(self.timeline, "worker_rush" if kind == "workers" else ATTACK, struck)

    def _clue(self, killer: int, struck: int, sighted: Tracks) -> Clue | None:
        if (building := _telling_building(killer)) is None:
            return None
        enemy, seen = self.tracks[1 - self.loser], sighted.first(building)
        started = None if enemy.sighted else enemy.first(building)
        return Clue(UNITS[building].name, started, seen, seen is not None and seen + IN_TIME_FRAMES <= struck)


def _telling_building(type_: int) -> int | None:
    """Of those that a unit needs, the furthest up the tech tree. A defence is its own, and a worker has none."""

    def depth(needed: int) -> int:
        return 1 + max(map(depth, prerequisites(UNITS[needed])), default=0)

    unit = UNITS[_VULTURE if type_ == _MINE else type_]
    if unit.building:
        return unit.id
    needed = [each if UNITS[each].building else _telling_building(each) for each in prerequisites(unit)]
    return max(filter(None, needed), key=depth, default=None)
