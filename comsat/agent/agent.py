"""The agent: one player's rows in, a report out every 240 frames."""

import datetime
from collections.abc import Iterator, Sequence

import numpy as np

from comsat.agent.account import Account, scouted_account
from comsat.agent.history import MOST_VALUE, PastGame
from comsat.agent.options import Options
from comsat.agent.reporter import Reporter
from comsat.agent.reports import Report
from comsat.agent.scout import Survey
from comsat.agent.snapshot import Snapshot, snapshot_of
from comsat.errors import ComsatError
from comsat.features.lookout import Lookout
from comsat.features.observer import Observer
from comsat.features.states import States, joined
from comsat.game.clock import MAX_FRAMES, OPENING_FRAMES, REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.fog import play, setup_of
from comsat.game.header import Setup
from comsat.game.pressure import ATTACK_FRAMES, attack_threshold
from comsat.game.recording import SAMPLE_GAME, Recording, read_recording
from comsat.game.rows import Rows, rows_from_bytes
from comsat.game.rules import UNITS
from comsat.game.rush import RUSH_FRAMES
from comsat.maps.atlas import atlas_of
from comsat.models.model import Model, load_model

__all__ = ["Agent", "Options", "advise", "warm_up"]

_RUN = 128  # the most snapshots that the models take at once


class Agent:
    """Advises one player in one game. `response` is the latest advice, and is there before the first frame too."""

    def __init__(
        self, setup: Setup, model: Model | None = None, options: Options | None = None, history: Sequence[PastGame] = ()
    ) -> None:
        self.setup, self.frame = setup, -1
        self._model, self._options = model or load_model(), options or Options()
        self._observer, self._lookout = _observer_for(setup), Lookout(setup)
        self._survey = Survey(self._observer, atlas_of(setup.map, setup.terrain)) if setup.view == "fog" else None
        self._reporter = Reporter(setup, self._observer.layout, self._model, self._options, history)
        self._waiting: list[list[bytes]] = []  # each call's tables, as bytes, which join far faster than records
        self._telling: set[int] = set()  # frames of reports on sighting that are still to come
        # For the history.
        self._early: list[States] = []  # of the reports of the opening
        self._build: str | None = None
        self._first_attack: tuple[int, int] | None = None
        self.response = self._reporter.response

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
        reports: list[Report] = []
        run: list[Snapshot] = []
        for end, stretch in zip(ends, [rows] if len(ends) == 1 else rows.split(ends), strict=True):
            self._waiting.append([table.tobytes() for table in stretch])
            is_new_build = end == frame and build not in (None, self._build)
            if is_new_build or len(run) == _RUN:
                reports += self._reporter.reports(run)
                run = []
            if is_new_build:
                self._build = build
                self._reporter.adviser.played(build)
            if end in due:
                run.append(self._step(end))
            elif end in sightings and (self._options.on_sight or run or not self._reporter.alarm.is_raised):
                waiting = self._waiting_rows()
                run.append(snapshot_of(self._observer.ahead(end, waiting), waiting.units, []))
        if run:
            reports += self._reporter.reports(run)
        self.frame, self.response = frame, self._reporter.response
        return reports

    def past_game(self, game: str, winner: int | None) -> PastGame:
        """This game, for the opponent's history."""
        account: Account = {"evidence": {}, "finished_by": {}}
        if self._early and (race := self._observer.scouting.race) != "Unknown":
            estimator, early = self._reporter.estimators[race], joined([each.supposing(race) for each in self._early])
            targets = self._model.hidden[race].threats.targets
            account = scouted_account(early, self._observer.states(), np.array(estimator.armies), targets)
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
            steps=[(step.frame, UNITS[step.type].name) for step in self._reporter.own_build.steps],
            attack=self._first_attack,
            **account,
        )

    def _sightings(self, frame: int, rows: Rows) -> set[int]:
        """The frames up to this one for a report on sighting. The alarm heeds them even if no report is wanted."""
        last = MAX_FRAMES if self._options.on_sight else RUSH_FRAMES
        if self.frame >= last:
            return set()
        telling = self._telling | self._lookout.telling_frames(rows if frame <= last else next(rows.split([last])))
        self._telling = {at for at in telling if at > frame}
        return {at for at in telling if at <= min(frame, last) and at % REPORT_FRAMES}

    def _waiting_rows(self) -> Rows:
        """Those since the last regular report."""
        return rows_from_bytes([b"".join(parts) for parts in zip(*self._waiting, strict=True)], self.setup.map)

    def _step(self, frame: int) -> Snapshot:
        rows, self._waiting = self._waiting_rows(), []
        self._observer.update(frame, rows)
        snapshot = snapshot_of(self._observer, rows.units, self._survey.sights(frame) if self._survey else [])
        if frame <= FACT_FRAMES:
            self._early.append(snapshot.states)
        self._note_attack(frame, snapshot.states)
        return snapshot

    def _note_attack(self, frame: int, states: States) -> None:
        """The first attack that was seen, and its peak within a minute."""
        if frame and states.value("last_attack") == frame:
            first, peak = self._first_attack or (frame, 0)
            if frame <= first + ATTACK_FRAMES:
                value = round(states.value("army_within.1400") * float(attack_threshold(frame)))
                self._first_attack = first, min(max(peak, value), MOST_VALUE)


def advise(
    recording: Recording,
    setup: Setup,
    model: Model | None = None,
    options: Options | None = None,
    history: Sequence[PastGame] = (),
) -> Iterator[Report]:
    """Replay mode: the reports that the player of `setup` would have got."""
    agent = Agent(setup, model, options, history)
    for frame, rows in play(recording, setup, _RUN * REPORT_FRAMES):
        yield from agent.update(frame, rows)


def warm_up(model: Model) -> None:
    """Compile all that a game under fog needs, or load it from numba's cache, so that no report waits for it."""
    recording = read_recording(SAMPLE_GAME)
    history: list[PastGame] = []
    for frame in OPENING_FRAMES + REPORT_FRAMES, REPORT_FRAMES:
        agent = Agent(setup_of(recording, 0, hide_race=True), model, Options(samples=1), history)
        agent.update(frame, next(recording.rows.split([frame])))
        history = [agent.past_game("", None)] * 2


def _observer_for(setup: Setup) -> Observer:
    if setup.view == "fog":
        return Observer(setup)
    # Only the full view needs the simulator, which is slow to load.
    from comsat.combat.score import warm_up as warm_up_simulator
    from comsat.features.full_view import FullObserver

    warm_up_simulator()
    return FullObserver(setup)
