"""The sample games, and games that a test writes itself on a real map."""

from pathlib import Path

import numpy as np
from msgspec.structs import replace

from comsat.agent.agent import Options, advise
from comsat.game.clock import minutes_to_frames
from comsat.game.fog import setup_of
from comsat.game.header import Terrain, terrain_shapes
from comsat.game.recording import SAMPLE_GAME, Recording, read_recording
from comsat.game.rows import COMPLETED, DETECTED, GONE, SAMPLE_FRAMES, SEEN, UNIT_ROW, no_rows, of_player, sorted_by
from comsat.game.rules import DEPOTS, UNITS, WORKERS, frames_to_finish, type_id
from comsat.maps.atlas import atlas_of

SAMPLE_FOLDER = Path(__file__).parent / "samples"
SAMPLES = sorted(SAMPLE_FOLDER.glob("*.npz"))


def reports_of(recording, player=0, view="fog", hide_race=False, model=None, **options):
    return list(advise(recording, setup_of(recording, player, view, hide_race), model, Options(**options)))


def resized(recording, width, height, frames=4800):
    """The start of a game on a map that is cut or filled up to that many tiles, with all places scaled to fit."""
    old, terrain, rows = recording.header.map, recording.terrain, next(recording.rows.split([frames]))

    def scaled(place):
        return place[0] * width // old.width, place[1] * height // old.height

    def moved(table):
        table = table.copy()
        table["x"], table["y"] = scaled((table["x"].astype(int), table["y"].astype(int)))
        return table

    new = replace(old, width=width, height=height, start_locations=tuple(map(scaled, old.start_locations)))
    players = tuple(
        replace(each, start=scaled(each.start), left=None, defeated=None) for each in recording.header.players
    )
    grids = {name: np.resize(getattr(terrain, name), shape) for name, shape in terrain_shapes(new).items()}
    vision = np.zeros(len(rows.vision), no_rows(new).vision.dtype)
    vision["frame"], vision["player"] = rows.vision["frame"], rows.vision["player"]
    vision["cells"] = np.resize(rows.vision["cells"], vision["cells"].shape)
    return Recording(
        replace(recording.header, map=new, players=players, frames=frames),
        Terrain(**grids, neutrals=moved(terrain.neutrals)),
        rows._replace(units=moved(rows.units), sightings=moved(rows.sightings), vision=vision),
    )


class Stage:
    """Player 0 is a Terran who stays at home. The test says what player 1 makes, and what is seen of it."""

    def __init__(self, enemy_race, frames=5040):
        self._real = read_recording(SAMPLE_GAME)
        self.frames, self.races = frames, ("Terran", enemy_race)
        self.home, self.enemy_home = (player.start for player in self._real.header.players)
        self.atlas = atlas_of(self._real.header.map, self._real.terrain)
        self.natural = self.atlas.start_at(self.enemy_home).natural
        self._units, self._sightings, self._looks = [], [], []
        self._count = 0
        for player, place in enumerate((self.home, self.enemy_home)):
            for type_ in DEPOTS[self.races[player]], *[WORKERS[self.races[player]]] * 4:
                self._count += 1
                self._units.append(self._row(0, player, type_, place, 1, COMPLETED))
        self._enemy_depot = self._units[5]

    def make(self, name, started, place, seen=None, player=1):
        kind = UNITS[type_id(name)]
        finished = started + frames_to_finish(kind)
        self._count += 1
        self._units += [
            self._row(started, player, kind.id, place, 0.1, 0),
            self._row(finished, player, kind.id, place, 1, COMPLETED),
        ]
        if seen is not None:
            health = min(0.1 + 0.9 * (seen - started) / kind.frames, 1)
            self._see(self._row(seen, player, kind.id, place, health, COMPLETED * (seen >= finished)))
        return self

    def send_workers(self, count, frame, to=None, killed=None):
        for _ in range(count):
            self._count += 1
            self._units.append(self._row(frame, 1, WORKERS[self.races[1]], beside(to or self.home), 1, COMPLETED))
            self._see(row := self._units[-1])
            if killed:
                self._units.append((killed, *row[1:-1], COMPLETED | GONE))
                self._sightings.append((killed, *row[1:-1], COMPLETED | GONE | SEEN))
        return self

    def scout(self, frame):
        """Look at the whole map for a moment, and see the enemy's first depot."""
        self._looks.append(frame)
        self._see((frame, *self._enemy_depot[1:]))
        return self

    def recording(self):
        real = self._real.header
        players = tuple(
            replace(player, race=race, left=None, defeated=None)
            for player, race in zip(real.players, self.races, strict=True)
        )
        empty = no_rows(real.map)
        vision = np.zeros(len(self._looks), empty.vision.dtype)
        vision["frame"], vision["cells"] = self._looks, 0xFF
        units, sightings = (
            sorted_by(np.array([row for row in rows if row[0] <= self.frames], UNIT_ROW), "frame")
            for rows in (self._units, self._sightings)
        )
        header = replace(real, frames=self.frames, players=players, saver=None)
        return Recording(header, self._real.terrain, empty._replace(units=units, sightings=sightings, vision=vision))

    def _row(self, frame, player, type_, place, health, flags):
        return frame, self._count, player, type_, *place, int(UNITS[type_].hp * health), 0, 0, flags

    def _see(self, row):
        self._sightings += [(*row[:-1], row[-1] | SEEN | DETECTED), (row[0] + 24, *row[1:])]


def beside(place, pixels=128):
    """Toward the middle of the map."""
    return tuple(at + (pixels if at < 2048 else -pixels) for at in place)


def four_pool(frames=7200):
    """Six zerglings are seen at their natural, and then in our base."""
    stage = Stage("Zerg", frames)
    stage.make("Spawning_Pool", 800, beside(stage.enemy_home))
    for _ in range(6):
        stage.make("Zergling", 2000, stage.natural, seen=2651).make("Zergling", 2000, beside(stage.home), seen=3301)
    return stage.recording()


def mined_out(recording, start=14_400, minutes=60):
    """The game up to `start`, and then `minutes` in which nobody mines, or sees anything of the other."""
    end = start + minutes_to_frames(minutes)
    rows = next(recording.rows.split([start]))
    _, latest = np.unique(rows.sightings["unit"][::-1], return_index=True)
    last_seen = rows.sightings[::-1][latest]
    hidden = last_seen[last_seen["flags"] & (SEEN | GONE) == SEEN]
    hidden["frame"] = start + 1
    hidden["flags"] -= SEEN
    frames = np.arange(start + SAMPLE_FRAMES, end, SAMPLE_FRAMES)
    idle = np.tile(np.concatenate([of_player(rows.economy, player)[-1:] for player in (0, 1)]), len(frames))
    idle["frame"] = frames.repeat(2)
    rows = rows._replace(
        sightings=np.concatenate([rows.sightings, hidden]), economy=np.concatenate([rows.economy, idle])
    )
    players = tuple(replace(player, left=None, defeated=None) for player in recording.header.players)
    header = replace(recording.header, frames=end, players=players)
    return Recording(header, recording.terrain, rows)
