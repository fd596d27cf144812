"""The agent: one player's rows in, a report out every 240 frames."""

import datetime
from collections.abc import Iterator, Sequence
from typing import Annotated

import numpy as np
from msgspec import UNSET, Meta, Struct
from msgspec.structs import replace

from comsat.agent.account import Account, scouted_account
from comsat.agent.dangers import Outlook
from comsat.agent.defend import advise_defence, risk_of
from comsat.agent.enemy import EnemyEstimator, RaceMixture, mixed_facts
from comsat.agent.history import PastGame
from comsat.agent.memory import Memory
from comsat.agent.own_build import OwnBuild
from comsat.agent.repertoire import MAX_BUILDS, Build, check_repertoire
from comsat.agent.reports import Deadlines, Report, Response, Rush, WinFactor
from comsat.agent.response import Adviser
from comsat.agent.rush import RushAlarm, forecast_rush
from comsat.agent.scout import ScoutAdviser
from comsat.agent.win import WinEstimator
from comsat.combat.counters import ArmyAdvice, advise_army
from comsat.errors import ComsatError, naming
from comsat.features.lookout import Lookout
from comsat.features.observer import Observer
from comsat.features.states import States
from comsat.features.unit_counts import UnitCounts
from comsat.game.clock import MAX_FRAMES, OPENING_FRAMES, REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.facts.files import parse_facts
from comsat.game.fog import play, setup_of
from comsat.game.header import Setup
from comsat.game.pressure import ATTACK_FRAMES, attack_threshold
from comsat.game.recording import SAMPLE_GAME, Recording, read_recording
from comsat.game.rows import COMPLETED, Rows, of_player, rows_from_bytes
from comsat.game.rules import CANONICAL, RACES, RESEARCH, TYPE_IDS, UNITS
from comsat.game.rush import RUSH_FRAMES
from comsat.maps.atlas import atlas_of
from comsat.models.model import Model, load_model
from comsat.storage import Array

MAX_SAMPLES = 64


class Options(Struct, frozen=True):
    features: bool = False
    samples: Annotated[int, Meta(ge=0, le=MAX_SAMPLES)] = 0
    repertoire: Annotated[tuple[Build, ...], Meta(max_length=MAX_BUILDS)] = ()
    remember: bool = True
    facts: str = ""  # the text of a user's own facts, in TOML
    on_sight: bool = False  # also report at the next 24th frame after a telling sighting


class Agent:
    """Advises one player in one game. `response` is the latest advice, and is there before the first frame too."""

    def __init__(
        self, setup: Setup, model: Model | None = None, options: Options | None = None, history: Sequence[PastGame] = ()
    ) -> None:
        self.setup, self.frame = setup, -1
        self._model, self._options = model or load_model(), options or Options()
        self._observer = _observer_for(setup)
        own, enemy = self._observer.race, self._observer.scouting.race
        with naming("the facts"):
            own_facts = parse_facts(self._options.facts, self._model.declared_facts)
        self._fact_names = list(dict.fromkeys([*self._model.facts, *(fact.name for fact in own_facts)]))
        memories = {race: Memory(self._model, own, race, history) for race in RACES if enemy in (race, "Unknown")}
        self._estimators = [
            EnemyEstimator(self._model, own, race, memory, setup.view == "full", own_facts)
            for race, memory in memories.items()
        ]
        self._adviser = Adviser(
            self._model, own, memories, check_repertoire(self._options.repertoire, self._fact_names)
        )
        self._questions = {race: self._model.questions(race) for race in memories}
        self._scout = ScoutAdviser(self._observer, atlas_of(setup.map, setup.terrain)) if setup.view == "fog" else None
        self._win = WinEstimator(self._model.full_win if setup.view == "full" else self._model.fog_win)
        self._own_build = OwnBuild(
            self._model.side(own, next(iter(memories))).catalogue.rules, setup.players[setup.player].start
        )
        self._waiting = [b""] * len(Rows._fields)  # as bytes, which join far faster than structured arrays
        self._early: list[States] = []  # of the reports of the opening, for the history
        self._army_advice: ArmyAdvice | None = None
        self._build: str | None = None
        self._first_attack: tuple[int, int] | None = None
        self._lookout, self._alarm = Lookout(setup), RushAlarm(self._model.rush.threshold)
        self._telling: set[int] = set()  # frames of reports on sighting that are still to come
        self._odds: tuple[float, list[WinFactor]] = 0.5, []
        priors = [estimator.opening.belief.chances for estimator in self._estimators]
        belief, facts = np.concatenate(priors) / len(priors), mixed_facts(self._fact_names, self._estimators)
        self._regular_response = self._adviser.respond(0, belief, facts, self._own_build, list(memories))
        self.response = self._regular_response

    def update(self, frame: int, rows: Rows, build: str | None = None) -> list[Report]:
        """Take in all rows since the last call, up to `frame`. Returns a report for each multiple of 240 reached.

        With `on_sight` there is also one for the next multiple of 24 after a telling row.
        How the rows are cut into calls makes no difference. Under fog, rows that the player could not know are ignored.
        `build` says which of its repertoire the bot plays, from `frame` on.
        """
        if not self.frame < frame <= MAX_FRAMES:
            raise ComsatError(f"frame {frame} must come after {self.frame}, and not after {MAX_FRAMES:,}")
        rows.check(self.frame, frame)
        due = range(self.frame // REPORT_FRAMES * REPORT_FRAMES + REPORT_FRAMES, frame + 1, REPORT_FRAMES)
        sightings = self._sightings(frame, rows)
        ends = sorted({*due, *sightings, frame})
        reports = []
        for end, stretch in zip(ends, [rows] if len(ends) == 1 else rows.split(ends), strict=True):
            self._waiting = [waiting + table.tobytes() for waiting, table in zip(self._waiting, stretch, strict=True)]
            if end == frame and build not in (None, self._build):
                self._build = build
                self._adviser.played(build)
            if end in due:
                chunk, self._waiting = rows_from_bytes(self._waiting, self.setup.map), [b""] * len(Rows._fields)
                reports.append(self._report(end, chunk))
            elif end in sightings:
                reports += self._on_sight(end, rows_from_bytes(self._waiting, self.setup.map))
        self.frame = frame
        return reports

    def past_game(self, game: str, winner: int | None) -> PastGame:
        """This game, for the opponent's history."""
        account: Account = {"evidence": {}, "finished_by": {}}
        if self._early and (race := self._observer.scouting.race) != "Unknown":
            estimator = next(each for each in self._estimators if each.race == race)
            early = [states.supposing(race) for states in self._early]
            states, last = (
                States(early[0].layout, np.concatenate([each.vectors for each in early])),
                self._observer.states(),
            )
            account = scouted_account(
                states, last, np.array(estimator.armies), self._model.hidden[race].threats.targets
            )
            account["facts"] = estimator.opening.facts_by_this_game
        return PastGame(
            game=game,
            time=datetime.datetime.now(datetime.UTC),
            map=self.setup.map.name,
            frames=max(self.frame, 0),
            race=self._observer.race,
            enemy_race=self._observer.scouting.race,
            won=None if winner is None else winner == self.setup.player,
            build=self._build,
            steps=[(step.frame, UNITS[step.type].name) for step in self._own_build.steps],
            attack=self._first_attack,
            **account,
        )

    def _sightings(self, frame: int, rows: Rows) -> set[int]:
        """The frames up to this one for a report on sighting. The alarm heeds them even if no report is wanted."""
        last = MAX_FRAMES if self._options.on_sight else RUSH_FRAMES
        if self.frame >= last:
            return set()
        telling = self._telling | self._lookout.telling_frames(rows)
        self._telling = {at for at in telling if at > frame}
        return {at for at in telling if at <= min(frame, last) and at % REPORT_FRAMES}

    def _report(self, frame: int, rows: Rows) -> Report:
        self._observer.update(frame, rows)
        states = self._observer.states()
        if frame - REPORT_FRAMES < OPENING_FRAMES:
            self._own_build.update(of_player(rows.units, self.setup.player))
        if frame <= FACT_FRAMES:
            self._early.append(states)
        self._note_attack(frame, states)
        report, enemy = self._read_enemy(self._observer, states)
        chances = {estimate.race: estimate.belief.chances / len(enemy.estimates) for estimate in enemy.estimates}
        belief = np.concatenate(
            [chances.get(estimator.race, 0 * estimator.side.catalogue.prior) for estimator in self._estimators]
        )
        races = list(chances)
        questions = [question for race in races for question in self._questions[race]]
        response = replace(
            self._adviser.respond(frame, belief, report.facts, self._own_build, races),
            defend=report.response.defend,
            scout=self._scout.advise(frame, questions, report.facts, report.threats) if self._scout else None,
        )
        if frame >= OPENING_FRAMES:
            response = self._with_army(response, states, enemy, report.deadlines)
        self._odds = self._win.update([states.supposing(race) for race in races])
        report.win_probability, report.win_factors = self._odds
        self.response = self._regular_response = report.response = response
        return report

    def _on_sight(self, frame: int, rows: Rows) -> list[Report]:
        """`rows` are those since the last regular report. Nothing is kept of this, but that it may raise the alarm."""
        if self._alarm.is_raised and not self._options.on_sight:
            return []
        observer = self._observer.ahead(frame, rows)
        if not self._options.on_sight:
            self._rush(observer.states())
            return []
        report, _ = self._read_enemy(observer, observer.states())
        self.response = report.response
        return [report]

    def _read_enemy(self, observer: Observer, states: States) -> tuple[Report, RaceMixture]:
        """A report with the enemy and the defence as they are now. The rest is the last regular one's."""
        frame, estimators = observer.frame, self._possible(states)
        enemy = RaceMixture(estimators, states, observer.seen_starts.table)
        (threats, research), (deadlines, needs) = enemy.threats(), enemy.dangers()
        facts, attack, rush = mixed_facts(self._fact_names, estimators), enemy.attack(), self._rush(states)
        own, races = observer.own_state.unit_counts, [estimator.race for estimator in estimators]
        risk = risk_of(self._model, states, own.alive, enemy.counts, attack.probability)
        intruding_workers = states.column("intruding_workers").item()
        outlook = Outlook(frame, risk, rush, attack, needs, threats, facts, enemy.counts, races, intruding_workers)
        last = self._regular_response.defend
        defend = advise_defence(self._model, outlook, states, own.alive, own.live_units.rows, last)
        win_probability, win_factors = self._odds
        return Report(
            player=self.setup.player,
            frame=frame,
            view=self.setup.view,
            win_probability=win_probability,
            win_factors=win_factors,
            openings=enemy.openings(),
            reason=enemy.estimates[0].belief.reason,
            unfamiliar=enemy.estimates[0].belief.unfamiliar,
            response=replace(self._regular_response, defend=defend),
            threats=threats,
            deadlines=deadlines,
            army=enemy.army(),
            army_samples=enemy.samples(self._options.samples),
            archetypes=enemy.archetypes(),
            facts=facts,
            fact_reasons=estimators[0].opening.fact_reasons if len(estimators) == 1 else {},
            attack=attack,
            research=research,
            needs=needs,
            rush=rush,
            risk=risk,
            features=states.named() if self._options.features else UNSET,
        ), enemy

    def _possible(self, states: States) -> list[EnemyEstimator]:
        return [estimator for estimator in self._estimators if states.layout.enemy in (estimator.race, "Unknown")]

    def _rush(self, states: States) -> Rush:
        rush = forecast_rush(states, (each.rush(states.supposing(each.race)) for each in self._possible(states)))
        return self._alarm.update(rush, int(states.frames.item()), states.column("last_intrusion").item())

    def _note_attack(self, frame: int, states: States) -> None:
        """For the history: the first attack that was seen, and its peak within a minute."""
        if frame and states.column("last_attack").item() == frame:
            first, peak = self._first_attack or (frame, 0)
            if frame <= first + ATTACK_FRAMES:
                value = round(states.column("army_within.1400").item() * float(attack_threshold(frame)))
                self._first_attack = first, min(max(peak, value), 1_000_000)

    def _with_army(self, response: Response, states: States, enemy: RaceMixture, deadlines: Deadlines) -> Response:
        own_state = self._observer.own_state
        mineral_rate, gas_rate, minerals, gas = (
            states.column(name).item() for name in ("mineral_rate", "gas_rate", "minerals", "gas")
        )
        self._army_advice = advise_army(
            self._model.counters,
            self._observer.race,
            self._model.purchases[self._observer.race].shares(states, enemy.counts[None])[0],
            own_state.unit_counts.alive,
            enemy.counts,
            mineral_rate,
            gas_rate,
            self._observer.frame,
            deadlines,
            finished=_finished(own_state.unit_counts),
            research={RESEARCH[kind, id_, 1].name for kind, id_ in own_state.research if (kind, id_, 1) in RESEARCH},
            minerals=minerals,
            gas=gas,
            previous=self._army_advice,
        )
        return replace(response, army=self._army_advice.units, army_reason=self._army_advice.reason)


def advise(
    recording: Recording,
    setup: Setup,
    model: Model | None = None,
    options: Options | None = None,
    history: Sequence[PastGame] = (),
) -> Iterator[Report]:
    """Replay mode: the reports that the player of `setup` would have got."""
    agent = Agent(setup, model, options, history)
    for frame, rows in play(recording, setup):
        yield from agent.update(frame, rows)


def warm_up(model: Model) -> None:
    """Compile all that a game under fog needs, or load it from numba's cache, so that no report waits for it."""
    recording = read_recording(SAMPLE_GAME)
    history: list[PastGame] = []
    for frame in OPENING_FRAMES + REPORT_FRAMES, REPORT_FRAMES:
        agent = Agent(setup_of(recording, 0, hide_race=True), model, Options(samples=1), history)
        agent.update(frame, next(recording.rows.split([frame])))
        history = [agent.past_game("", None)] * 2


def _finished(own: UnitCounts) -> Array:
    units = own.live_units.rows
    return np.bincount(CANONICAL[units["type"][units["flags"] & COMPLETED != 0]], minlength=TYPE_IDS)


def _observer_for(setup: Setup) -> Observer:
    if setup.view == "fog":
        return Observer(setup)
    # Only the full view needs the simulator, which is slow to load.
    from comsat.combat.score import warm_up as warm_up_simulator
    from comsat.features.full_view import FullObserver

    warm_up_simulator()
    return FullObserver(setup)
