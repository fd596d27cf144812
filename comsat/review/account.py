"""The one account of a game's fights, attacks and warnings. The pages, the terminal and the JSON only show it."""

from typing import NamedTuple

import numpy as np

from comsat.features.losses import ARMY_VALUE, IS_WORKER
from comsat.game.clock import REPORT_FRAMES
from comsat.game.rows import of_player
from comsat.game.rules import IS_BUILDING, UNITS
from comsat.game.rush import RUSH_FRAMES, rush_on
from comsat.review.attacks import attacks_of, pressures_of
from comsat.review.causes import Kind, decisive_fight, kind_of, worst_fight
from comsat.review.facts import believed_facts, likely_facts
from comsat.review.fights import BATTLE_VALUE, Fight, dated, fights_of
from comsat.review.post_mortem import Clue, Forces, Foresight, PostMortem, killers_of, telling_building
from comsat.review.threats import Threats
from comsat.review.timeline import GameTimeline
from comsat.review.tracks import Tracks, tracks_of
from comsat.review.warnings import IN_TIME_FRAMES, Alert
from comsat.storage import Array

_VALUES = {unit.name: float(ARMY_VALUE[unit.id]) for unit in UNITS.values()}


class RushAlarm(NamedTuple):
    frame: int  # at which it first rang
    reason: str
    false: bool  # the game went on until it was too late for a rush, and none had come


class Account:
    """`fight` is the one that decided the game, and `post_mortem` its story. Both are None if none did real harm.

    With no `winner`, they are of the advised player's worst. The attacks and all warnings are the advised player's.
    """

    def __init__(self, timeline: GameTimeline, winner: int | None) -> None:
        self.timeline, player = timeline, timeline.setup.player
        self.loser = player if winner is None else 1 - winner
        self.tracks = tracks_of(timeline.rows, timeline.view)
        fights = fights_of(self.tracks)
        if winner is None:
            decisive = worst_fight(fights, self.tracks[player], player)
        else:
            decisive = decisive_fight(fights, self.tracks, self.loser, timeline.frame)
        self.fights, self.fight = dated(fights, decisive, self.loser)
        self.battles = [each for each in self.fights if each.value >= BATTLE_VALUE or each is self.fight]
        self._losses = sorted((each for fight in fights for each in fight.dead[player]), key=lambda each: each.frame)

        self.pressures, self.rush = pressures_of(timeline), rush_on(timeline.recording(), player)
        our_blow = self.fight if self.loser == player else None
        self.attacks = attacks_of(timeline, self.pressures, self.rush, self.fights, our_blow)
        self.attack = next((attack for attack in self.attacks if our_blow in attack.fights), None)
        self.alarm = self._alarm()
        threats = Threats(timeline, self._losses)
        self.courses, self.needs = threats.courses(), threats.needs()
        self.post_mortem = self._examine(self.fight) if self.fight else None

    @property
    def alerts(self) -> list[Alert]:
        """One for each attack, need and kind of unit that came."""
        return [each.alert for part in (self.attacks, self.needs, self.courses) for each in part if each.alert]

    def forces(self, player: int, frame: int) -> Forces:
        counts = self.tracks[player].counts(frame)
        return Forces(int(counts @ IS_WORKER), int(counts @ ARMY_VALUE))

    def lost(self, player: int) -> int:
        return sum(fight.lost(player) for fight in self.fights)

    def base_losses(self) -> Array:
        """For each report, the value of the advised player's workers and buildings that died since the one before."""
        losses = np.zeros(self.timeline.frame // REPORT_FRAMES + 2)
        for death in self._losses:
            losses[-(-death.frame // REPORT_FRAMES)] += death.value * (IS_WORKER[death.type] | IS_BUILDING[death.type])
        return losses

    def _alarm(self) -> RushAlarm | None:
        timeline = self.timeline
        if (first := next((report for report in timeline.all_reports if report.rush.alarm), None)) is None:
            return None
        attacked = any(attack.start <= RUSH_FRAMES for attack in self.attacks)
        return RushAlarm(first.frame, first.rush.reason, timeline.frame > RUSH_FRAMES and not attacked)

    def _examine(self, fight: Fight) -> PostMortem:
        timeline, loser, winner = self.timeline, self.loser, 1 - self.loser
        sighted = Tracks(timeline.rows.sightings, winner, sighted=True)
        kind = kind_of(fight, loser, self.tracks[loser], sighted)
        struck = self.attack.alert.event if self.attack else fight.start
        return PostMortem(
            loser,
            kind,
            killers_of([fight], loser),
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
        army = timeline.report_at(fight.start).army
        return Foresight(
            self._warning(kind, killer),
            self.attack.said.response.defend if self.attack else None,
            believed_facts(timeline.report_at(struck - 1)),
            round(sum(_VALUES[name] * count for name, count in army.items())),
            int(bank["minerals"].sum() + bank["gas"].sum()),
            None if killer is None else timeline.first_seen(UNITS[killer].name) or sighted.first(killer),
            timeline.moments[min(struck // REPORT_FRAMES, len(timeline.moments) - 1)].main_seen or None,
            None if killer is None else self._clue(killer, struck),
            likely_facts(timeline, struck - IN_TIME_FRAMES, struck - 1),
        )

    def _warning(self, kind: Kind, killer: int | None) -> Alert | None:
        """Of the killer, where that takes a special answer, and else of the attack. We chose any other fight."""
        of_attack = self.attack.alert if self.attack else None
        if killer is not None and kind in ("air", "cloak"):
            return next((course.alert for course in self.courses if course.unit == UNITS[killer].name), of_attack)
        return of_attack

    def _clue(self, killer: int, struck: int) -> Clue | None:
        if (building := telling_building(killer)) is None:
            return None
        name, enemy = UNITS[building].name, self.tracks[1 - self.loser]
        seen, started = self.timeline.first_seen(name), None if enemy.sighted else enemy.first(building)
        return Clue(name, started, seen, seen is not None and seen + IN_TIME_FRAMES <= struck)
