"""Snapshots in, reports out: the models' reading of the enemy, and the advice that follows from it."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from msgspec import UNSET
from msgspec.structs import replace

from comsat.agent.dangers import Outlook
from comsat.agent.defend import advise_defence
from comsat.agent.enemy import EnemyEstimator
from comsat.agent.history import PastGame
from comsat.agent.memory import Memory
from comsat.agent.mixture import RaceMixture, mixed_facts
from comsat.agent.options import Options
from comsat.agent.own_build import OwnBuild
from comsat.agent.reading import Reading
from comsat.agent.repertoire import check_repertoire
from comsat.agent.reports import Deadlines, Report, Rush, WinFactor
from comsat.agent.response import Adviser
from comsat.agent.rush import RushAlarm
from comsat.agent.scout import ScoutAdviser
from comsat.agent.snapshot import Snapshot
from comsat.agent.win import WinEstimator
from comsat.combat.counters import ArmyAdvice, advise_army
from comsat.errors import naming
from comsat.features.layout import Layout
from comsat.game.clock import OPENING_FRAMES, REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.facts.files import parse_facts
from comsat.game.header import Setup
from comsat.game.rows import COMPLETED, of_player
from comsat.game.rules import CANONICAL, RACES, RESEARCH, TYPE_IDS, Race
from comsat.models.model import Model
from comsat.storage import Array

_RESEARCH_NAMES = {(kind, id_): item.name for (kind, id_, level), item in RESEARCH.items() if level == 1}


class Reporter:
    """`layout` is that of the first frame. `response` is the latest advice."""

    def __init__(
        self, setup: Setup, layout: Layout, model: Model, options: Options, history: Sequence[PastGame]
    ) -> None:
        self._setup, self._model, self._options, own = setup, model, options, layout.own
        with naming("the facts"):
            own_facts = parse_facts(options.facts, model.declared_facts)
        self._fact_names = list(dict.fromkeys([*model.facts, *(fact.name for fact in own_facts)]))
        memories = {race: Memory(model, own, race, history) for race in RACES if layout.enemy in (race, "Unknown")}
        self.estimators = {
            race: EnemyEstimator(model, own, race, memory, setup.view == "full", own_facts)
            for race, memory in memories.items()
        }
        self.adviser = Adviser(model, own, memories, check_repertoire(options.repertoire, self._fact_names))
        self.alarm = RushAlarm(model.rush.threshold)
        self.own_build = OwnBuild(
            model.side(own, next(iter(memories))).catalogue.rules, setup.players[setup.player].start
        )
        self._scout = ScoutAdviser({race: model.questions(race) for race in memories})
        self._win_model = model.full_win if setup.view == "full" else model.fog_win
        self._win = WinEstimator(self._win_model)
        # As of the last regular report.
        self._odds: tuple[float, list[WinFactor]] = 0.5, []
        self._army_advice: ArmyAdvice | None = None
        self._recalls: dict[Race, Array | None] = {}
        openings = [estimator.opening.latest for estimator in self.estimators.values()]
        belief = np.concatenate([opening.belief.chances for opening in openings]) / len(openings)
        facts = mixed_facts(self._fact_names, openings)
        self._regular_response = self.adviser.respond(0, belief, facts, self.own_build, list(memories))
        self.response = self._regular_response

    def reports(self, snapshots: Sequence[Snapshot]) -> Iterator[Report]:
        """Without `on_sight`, a sighting gets no report, but may raise the alarm."""
        for (layout, _), run in groupby(snapshots, lambda each: (each.states.layout, each.frame > FACT_FRAMES)):
            estimators = [each for race, each in self.estimators.items() if layout.enemy in (race, "Unknown")]
            yield from self._reports_of(list(run), estimators)

    def _reports_of(self, run: Sequence[Snapshot], estimators: Sequence[EnemyEstimator]) -> Iterator[Report]:
        if wanted := [each for each in run if each.is_regular or self._options.on_sight]:
            reading = Reading(self._model, self._win_model, estimators, wanted)
            enemies = enumerate(reading.enemies())
        for snapshot in run:
            if not (snapshot.is_regular or self._options.on_sight):
                self._rush(snapshot, estimators)
                continue
            at, enemy = next(enemies)
            if snapshot.is_regular:
                self._recalls = {estimate.race: estimate.opening.recall for estimate in enemy.estimates}
            report = self._report(snapshot, enemy, self._rush(snapshot, estimators), reading, at)
            if snapshot.is_regular:
                self._advise(report, snapshot, enemy, reading, at)
            self.response = report.response
            yield report

    def _rush(self, snapshot: Snapshot, estimators: Sequence[EnemyEstimator]) -> Rush:
        """Memory is weighed as at the last regular report, since weighing it for a sighting would cost a whole one."""
        states = snapshot.states
        each = (one.rush(states.supposing(one.race), self._recalls.get(one.race)) for one in estimators)
        return self.alarm.rush_in(states, each)

    def _report(self, snapshot: Snapshot, enemy: RaceMixture, rush: Rush, reading: Reading, at: int) -> Report:
        """With the enemy and the defence as they are now. The rest is the last regular one's."""
        frame, states, attack, risk = snapshot.frame, snapshot.states, reading.attacks[at], reading.risks[at]
        (threats, research), (deadlines, needs) = enemy.threats(), enemy.dangers()
        openings = [estimate.opening for estimate in enemy.estimates]
        facts, intruders = mixed_facts(self._fact_names, openings), states.value("intruding_workers")
        outlook = Outlook(frame, risk, rush, attack, needs, threats, facts, enemy.counts, enemy.races, intruders)
        defend = advise_defence(self._model, outlook, snapshot, reading.strengths[at], self._regular_response.defend)
        win_probability, win_factors = self._odds
        return Report(
            player=self._setup.player,
            frame=frame,
            view=self._setup.view,
            win_probability=win_probability,
            win_factors=win_factors,
            openings=enemy.openings(),
            reason=openings[0].belief.reason,
            unfamiliar=openings[0].belief.unfamiliar,
            response=replace(self._regular_response, defend=defend),
            threats=threats,
            deadlines=deadlines,
            army=enemy.army(),
            army_samples=enemy.samples(self._options.samples),
            archetypes=enemy.archetypes(),
            facts=facts,
            fact_reasons=openings[0].fact_reasons if len(openings) == 1 else {},
            attack=attack,
            research=research,
            needs=needs,
            rush=rush,
            risk=risk,
            features=states.named() if self._options.features else UNSET,
        )

    def _advise(self, report: Report, snapshot: Snapshot, enemy: RaceMixture, reading: Reading, at: int) -> None:
        """Fill in what only a regular report renews."""
        frame, races = snapshot.frame, enemy.races
        if frame - REPORT_FRAMES < OPENING_FRAMES:
            self.own_build.update(of_player(snapshot.new_rows, self._setup.player))
        chances = {estimate.race: estimate.opening.belief.chances / len(races) for estimate in enemy.estimates}
        belief = np.concatenate(
            [chances[race] if race in chances else 0 * each.catalogue.prior for race, each in self.estimators.items()]
        )
        response = replace(
            self.adviser.respond(frame, belief, report.facts, self.own_build, races),
            defend=report.response.defend,
            scout=self._scout.advise(frame, snapshot.sights, races, report.facts, report.threats),
        )
        if frame >= OPENING_FRAMES:
            self._army_advice = self._army(snapshot, reading.purchases[at], enemy.counts, report.deadlines)
            response = replace(response, army=self._army_advice.units, army_reason=self._army_advice.reason)
        report.win_probability, report.win_factors = self._odds = self._win.update(reading.win_factors[at])
        self._regular_response = report.response = response

    def _army(self, snapshot: Snapshot, usual: Array, enemy: Array, deadlines: Deadlines) -> ArmyAdvice:
        states, units = snapshot.states, snapshot.own_units
        return advise_army(
            self._model.counters,
            states.layout.own,
            usual,
            snapshot.own_counts,
            enemy,
            states.value("mineral_rate"),
            states.value("gas_rate"),
            snapshot.frame,
            deadlines,
            finished=np.bincount(CANONICAL.take(units["type"]), units["flags"] & COMPLETED, TYPE_IDS),
            research={_RESEARCH_NAMES[each] for each in snapshot.research if each in _RESEARCH_NAMES},
            minerals=states.value("minerals"),
            gas=states.value("gas"),
            previous=self._army_advice,
        )
