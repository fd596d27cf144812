"""What is said of a game once: its players, its map and its terrain."""

import datetime
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from comsat.errors import ComsatError
from comsat.game.clock import MAX_FRAMES
from comsat.storage import Array

RECORDING_VERSION = 1
STREAM_VERSION = 2  # as the runtime writes a game while it is played. It is converted as it loads

Frame = Annotated[int, Meta(ge=0, le=MAX_FRAMES)]
Name = Annotated[str, Meta(max_length=256)]
Pixel = Annotated[int, Meta(ge=0, le=8192)]
Point = tuple[Pixel, Pixel]
Tiles = Annotated[int, Meta(ge=4, le=256)]
Side = Annotated[int, Meta(ge=0, le=1)]
KnownRace = Literal["Protoss", "Terran", "Zerg", "Unknown"]
View = Literal["fog", "full"]

NEUTRAL_ROW = np.dtype([("type", "u1"), ("x", "<i2"), ("y", "<i2"), ("amount", "<i4")])
MAX_NEUTRALS = 4096


class GameMap(Struct, frozen=True):
    name: Name
    width: Tiles
    height: Tiles
    start_locations: Annotated[tuple[Point, ...], Meta(max_length=12)]


class Player(Struct, frozen=True):
    name: Name
    race: KnownRace
    random: bool = False
    start: Point | None = None
    left: Frame | None = None
    defeated: Frame | None = None


class Header(Struct, frozen=True, kw_only=True):
    format: str = "comsat-recording"
    version: int = RECORDING_VERSION
    view: Side | None = None
    frames: Frame
    date: datetime.date | None = None
    map: GameMap
    players: tuple[Player, Player]
    detection: Literal["engine", "estimated"] = "engine"
    saver: Side | None = None
    winner: Side | None = None
    # Of a game that was saved live.
    game: Name | None = None  # its id, as in the opponent's history
    time: Annotated[datetime.datetime, Meta(tz=True)] | None = None  # when it began
    build: Name | None = None  # of the bot's repertoire
    ended: bool = True  # or else the bot crashed or was killed, soon after `frames`
    whole: bool = True  # or else the file became too large, and the game went on after `frames`


@dataclass(frozen=True)
class Terrain:
    """The ground and what stands on it at the start. `walkable` and `buildable` are bits, packed along x."""

    walkable: Array
    buildable: Array
    ground_height: Array
    neutrals: Array

    def check(self, game_map: GameMap) -> None:
        for name, shape in terrain_shapes(game_map).items():
            grid = getattr(self, name)
            if grid.shape != shape or grid.dtype != np.uint8:
                raise ComsatError(f"{name} is {grid.dtype} {grid.shape}, but this map needs uint8 {shape}")
        if len(self.neutrals) > MAX_NEUTRALS:
            raise ComsatError(f"more than the limit of {MAX_NEUTRALS:,} neutrals")


def terrain_shapes(game_map: GameMap) -> dict[str, tuple[int, int]]:
    width, height = game_map.width, game_map.height
    return {
        "walkable": (height * 4, -(-width // 2)),
        "buildable": (height, -(-width // 8)),
        "ground_height": (height, width),
    }


@dataclass(frozen=True)
class Setup:
    """All that the advised `player` knows before the first frame."""

    player: int
    players: tuple[Player, Player]
    map: GameMap
    terrain: Terrain
    view: View = "fog"
