"""A game as it unfolds, kept at each report's frame: the units, the sight and the scouting."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from comsat.agent.agent import advise
from comsat.agent.history import PastGame
from comsat.agent.reports import Report
from comsat.features.scouting import Scouting
from comsat.features.start_times import dated_names
from comsat.game.clock import REPORT_FRAMES
from comsat.game.fog import fog_rows, setup_of
from comsat.game.header import Header, KnownRace, Setup
from comsat.game.live_units import LiveUnits
from comsat.game.recording import Recording
from comsat.game.rows import Rows, no_rows, of_player, rows_from_bytes
from comsat.maps.atlas import atlas_of
from comsat.models.model import Model
from comsat.storage import Array


class Moment(NamedTuple):
    """`own`, `seen` and `enemy` hold each unit's latest row. `enemy` is empty unless the truth is known."""

    frame: int
    own: Array
    seen: Array
    enemy: Array
    sight: bytes  # the cells of the player's latest row of vision
    main_seen: int  # the frame since which half of the enemy's main has been seen, or 0


class Dates(NamedTuple):
    """Of one of the enemy's things: between which frames it was started, and when it was first seen. 0 is not known."""

    after: int = 0
    by: int = 0
    seen: int = 0


class GameTimeline:
    """`whole` says that the rows are both players', and so hold the truth.

    `reports` are what the player of `setup` was told at every 240th frame, and `full_reports` what the full view would
    have said instead. `all_reports` also has those that came on a sighting.
    """

    def __init__(self, setup: Setup, whole: bool) -> None:
        self.setup, self.whole, self.frame, self.over = setup, whole, 0, False
        self.moments: list[Moment] = []
        self.reports: list[Report] = []
        self.all_reports: list[Report] = []
        self.full_reports: list[Report] = []
        self.rows = self._waiting = no_rows(setup.map)
        self.enemy_race: KnownRace = setup.players[1 - setup.player].race
        self.dates: dict[str, Dates] = {}  # what was scouted, by `dated_names`
        self.main_seen: int | None = None
        # Its own, since a bot's reports hold the features only if the bot asks for them.
        self._scouting = Scouting(setup, atlas_of(setup.map, setup.terrain))
        self._own, self._seen, self._enemy = LiveUnits(), LiveUnits(), LiveUnits()
        self._sight = bytes(self.rows.vision.dtype["cells"].itemsize)

    def update(self, frame: int, rows: Rows, reports: list[Report]) -> None:
        """Take in all rows and reports since the last call, up to `frame`."""
        rows = rows if self.whole else fog_rows(rows, self.setup.player)
        self.frame, self.rows = frame, self._joined(self.rows, rows)
        self.all_reports += reports
        self.reports += [report for report in reports if report.frame % REPORT_FRAMES == 0]
        due = range(len(self.moments) * REPORT_FRAMES, frame + 1, REPORT_FRAMES)
        *stretches, self._waiting = self._joined(self._waiting, rows).split([*due, frame])
        for end, stretch in zip(due, stretches, strict=True):
            self._keep(end, stretch)
        self._read_dates()

    def finish(self) -> None:
        self.over = True
        if self.moments and self.moments[-1].frame < self.frame:
            self._keep(self.frame, self._waiting)
            self._read_dates()

    @property
    def view(self) -> int | None:
        """Whose view the rows hold, as a recording's header says it."""
        return None if self.whole else self.setup.player

    def recording(self, winner: int | None = None) -> Recording:
        """Of the game so far."""
        setup = self.setup
        first, second = (
            replace(player, race=self.enemy_race) if player.race == "Unknown" else player for player in setup.players
        )
        header = Header(view=self.view, frames=self.frame, map=setup.map, players=(first, second), winner=winner)
        return Recording(header, setup.terrain, self.rows)

    def report_at(self, frame: int) -> Report:
        """The latest by that frame."""
        return self.reports[min(max(frame, 0) // REPORT_FRAMES, len(self.reports) - 1)]

    def first_seen(self, name: str) -> int | None:
        return self.dates.get(name, Dates()).seen or None

    def _read_dates(self) -> None:
        if times := self._scouting.clues.start_times:
            frames = (each.astype(int).tolist() for each in (times.after, times.by, times.first_seen))
            self.dates = dict(zip(dated_names(times.race), map(Dates, *frames), strict=True))

    def _joined(self, earlier: Rows, later: Rows) -> Rows:
        tables = [first.tobytes() + second.tobytes() for first, second in zip(earlier, later, strict=True)]
        return rows_from_bytes(tables, self.setup.map)

    def _keep(self, frame: int, rows: Rows) -> None:
        player, enemy = self.setup.player, 1 - self.setup.player
        vision = of_player(rows.vision, player)
        self._own.update(rows.units, player)
        self._enemy.update(rows.units, enemy)
        self._seen.update(rows.sightings, enemy)
        self._scouting.update(frame, rows)
        self.enemy_race, looked = self._scouting.race, int(self._scouting.looked_main_half())
        self.main_seen = self.main_seen or (frame if looked else None)
        if len(vision):
            self._sight = vision["cells"][-1].tobytes()
        self.moments.append(Moment(frame, self._own.rows, self._seen.rows, self._enemy.rows, self._sight, looked))


def timeline_of(recording: Recording, model: Model, player: int, history: Sequence[PastGame] = ()) -> GameTimeline:
    """A recorded game, with the reports that the player would have got."""
    setup = setup_of(recording, player)
    timeline = GameTimeline(setup, whole=recording.header.view is None)
    timeline.update(recording.header.frames, recording.rows, list(advise(recording, setup, model, history=history)))
    timeline.finish()
    return timeline
