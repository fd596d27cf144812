"""One whole 1v1 game, and its file. `docs/formats.md` defines the format."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import msgspec
import numpy as np

from comsat.errors import ComsatError, FilePath, naming
from comsat.game.clock import MAX_FRAMES
from comsat.game.header import NEUTRAL_ROW, STREAM_VERSION, Header, Terrain, terrain_shapes
from comsat.game.rows import SAMPLE_FRAMES, Rows, row_types, sorted_by
from comsat.game.stream import read_stream
from comsat.storage import Archive, Array, decode_json, write_archive

SAMPLE_GAME = Path(__file__).parent.parent / "data" / "sample.npz"
MAX_TABLE_BYTES = 128 << 20  # over six million rows of units
_WIDEST_INTEGER = 8
# The tables that are stored as columns, and what each is sorted by before time.
_STORED_ORDER = {"units": "unit", "sightings": "unit", "economy": "player", "research": "frame"}


@dataclass(frozen=True)
class Recording:
    header: Header
    terrain: Terrain
    rows: Rows

    def check(self) -> None:
        self.terrain.check(self.header.map)
        self.rows.check(-1, self.header.frames)
        for index, player in enumerate(self.header.players):
            if player.race == "Unknown" and self.header.view in (None, index):
                raise ComsatError(f"player {index}'s race is Unknown, though their own units are recorded")


def read_recording(path: FilePath) -> Recording:
    """Read and check a recording, or raise a ComsatError that names the file and the cause."""
    with naming(path), Path(path).open("rb") as file:
        return parse_recording(file)


def parse_recording(file: IO[bytes]) -> Recording:
    archive = Archive(file, "recording", STREAM_VERSION)
    header: Header = decode_json(archive.header, Header, "its header is wrong")
    if header.version == STREAM_VERSION:
        header, rows = read_stream(header, archive.member("rows", MAX_TABLE_BYTES))
        rows.check(-1, header.frames)
        rows = rows._replace(vision=_vision_rows(_vision_grid(header, rows.vision), header, rows.vision.dtype))
    else:
        rows = _read_columns(archive, header)
    grids = {
        name: archive.array(name, math.prod(shape) * _WIDEST_INTEGER)
        for name, shape in terrain_shapes(header.map).items()
    }
    recording = Recording(header, Terrain(**grids, neutrals=_read_table(archive, "neutrals", NEUTRAL_ROW)), rows)
    recording.check()
    return recording


def write_recording(recording: Recording, path: FilePath) -> None:
    """Check a recording and write it atomically."""
    with naming(path):
        recording.check()
    header = recording.header
    tables = {name: sorted_by(getattr(recording.rows, name), key) for name, key in _STORED_ORDER.items()}
    tables["neutrals"] = recording.terrain.neutrals
    arrays = {f"{name}.{column}": table[column] for name, table in tables.items() for column in table.dtype.names or ()}
    arrays |= {name: getattr(recording.terrain, name) for name in terrain_shapes(header.map)}
    arrays["vision"] = _vision_grid(header, recording.rows.vision)
    write_archive(path, msgspec.json.encode(header), arrays)


def _read_columns(archive: Archive, header: Header) -> Rows:
    *layouts, vision_layout = row_types(header.map.width, header.map.height)
    units, sightings, economy, research = (
        sorted_by(_read_table(archive, name, layout), "frame")
        for name, layout in zip(_STORED_ORDER, layouts, strict=True)
    )
    vision = archive.array("vision", math.prod(_vision_shape(MAX_FRAMES, vision_layout)))
    return Rows(units, sightings, economy, research, _vision_rows(vision, header, vision_layout))


def _read_table(archive: Archive, name: str, layout: np.dtype[np.void]) -> Array:
    most_rows = MAX_TABLE_BYTES // layout.itemsize
    table = np.zeros(0, layout)
    for at, column in enumerate(layout.names or ()):
        values = archive.array(f"{name}.{column}", most_rows * _WIDEST_INTEGER)
        if values.size > most_rows:
            raise ComsatError(f"{name}.{column} has more than the limit of {most_rows:,} rows")
        if at == 0:
            table = np.zeros(values.size, layout)
        if values.shape != table.shape or (values.size and values.dtype.kind not in "iu"):
            raise ComsatError(f"{name}.{column} should be {len(table)} integers, not {values.dtype} {values.shape}")
        table[column] = values
        if values.dtype != layout[column] and (table[column] != values).any():
            raise ComsatError(f"{name}.{column} has values that do not fit {layout[column]}")
    return table


def _vision_shape(frames: int, layout: np.dtype[np.void]) -> tuple[int, ...]:
    return (2, frames // SAMPLE_FRAMES + 1, *layout["cells"].shape)


def _vision_grid(header: Header, rows: Array) -> Array:
    grid = np.zeros(_vision_shape(header.frames, rows.dtype), np.uint8)
    grid[rows["player"], rows["frame"] // SAMPLE_FRAMES] = rows["cells"]
    return grid


def _vision_rows(stored: Array, header: Header, layout: np.dtype[np.void]) -> Array:
    shape = _vision_shape(header.frames, layout)
    if stored.dtype != np.uint8 or stored.ndim != len(shape) or stored[:, : shape[1]].shape != shape:
        raise ComsatError(f"vision is {stored.dtype} {stored.shape}, but this game needs uint8 {shape}")
    players = [0, 1] if header.view is None else [header.view]
    rows = np.zeros((shape[1], len(players)), layout)
    rows["frame"] = np.arange(shape[1])[:, None] * SAMPLE_FRAMES
    rows["player"] = players
    rows["cells"] = stored[players, : shape[1]].swapaxes(0, 1)
    return rows.ravel()
