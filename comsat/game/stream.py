"""The rows of a recording that the runtime wrote while it played, a stretch at a time."""

import struct
from typing import IO

from msgspec.structs import replace

from comsat.errors import ComsatError
from comsat.game.header import RECORDING_VERSION, Header
from comsat.game.rows import Rows, rows_from_bytes
from comsat.game.rules import UNITS

_SIZES = struct.Struct("<6I")  # in bytes: the five tables, and then what is to be passed over
_MOST_STRETCHES = 10_000  # the longest game has some 2,000


def read_stream(header: Header, stream: IO[bytes]) -> tuple[Header, Rows]:
    """The header comes back as the server would have saved it: with the race of a Random enemy who was seen."""
    tables = [bytearray() for _ in Rows._fields]
    for _ in range(_MOST_STRETCHES):
        if len(head := stream.read(_SIZES.size)) < _SIZES.size:
            break
        *sizes, passed_over = _SIZES.unpack(head)
        for table, size in zip(tables, sizes, strict=True):
            table += (part := stream.read(size))
            if len(part) < size:
                raise ComsatError("its rows are cut short")
        stream.read(passed_over)
    else:
        raise ComsatError(f"its rows are in more than the limit of {_MOST_STRETCHES:,} stretches")
    rows = rows_from_bytes(list(map(bytes, tables)), header.map)
    race = next((UNITS[type_].race for type_ in rows.sightings["type"] if type_ in UNITS), None)
    first, second = (replace(it, race=race) if race and it.race == "Unknown" else it for it in header.players)
    return replace(header, version=RECORDING_VERSION, players=(first, second)), rows
