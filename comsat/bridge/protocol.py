"""The messages on the wire. `docs/formats.md` defines them."""

from collections.abc import Sequence
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import UNSET, Meta, Struct, UnsetType

from comsat.agent.agent import Options
from comsat.agent.repertoire import MAX_NAME
from comsat.agent.reports import Report, Response
from comsat.errors import ComsatError
from comsat.game.clock import MAX_FRAMES
from comsat.game.header import NEUTRAL_ROW, Frame, GameMap, Player, Setup, Side, Terrain, View, terrain_shapes
from comsat.game.rows import table_from_bytes
from comsat.storage import decode_json

PROTOCOL = 1
MAX_MESSAGE_BYTES = 4 << 20
MAX_JSON_BYTES = 64 << 10
MAX_PART_BYTES = 32 << 20  # past this ZeroMQ drops the connection
MAX_SPAN_FRAMES = 7200

GameId = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,64}\Z")]
Code = Literal["unknown_game", "out_of_step", "busy", "bad_message", "too_large", "unsupported_protocol", "failed"]


class Message(Struct, tag_field="type", kw_only=True):
    protocol: int = PROTOCOL


class Start(Message, tag="start"):
    game: GameId
    player: Side
    players: tuple[Player, Player]
    map: GameMap
    view: View = "fog"
    options: Options = Options()


class RowsHeader(Message, tag="rows"):
    game: GameId
    after: Annotated[int, Meta(ge=-1, le=MAX_FRAMES)]
    frame: Frame
    build: Annotated[str, Meta(max_length=MAX_NAME)] | None = None


class End(Message, tag="end"):
    game: GameId
    winner: Side | None = None
    left: bool = False  # the advised player did, and no winner was named


class Started(Message, tag="started"):
    game: str
    response: Response


class Reports(Message, tag="reports"):
    game: str
    frame: int
    reports: list[Report]


class Ended(Message, tag="ended"):
    game: str


class Error(Message, tag="error"):
    game: str | None
    code: Code
    message: str
    frame: int | UnsetType = UNSET


Request = Start | RowsHeader | End
Reply = Started | Reports | Ended | Error
_PARTS = {Start: 4, RowsHeader: 5, End: 0}


class Refusal(ComsatError):
    """A message that the server did not take."""

    def __init__(self, error: Error) -> None:
        super().__init__(error.message)
        self.error = error


class _Envelope(Struct):
    protocol: int
    game: object = None


def read_request(parts: Sequence[bytes]) -> Request:
    """The first of a message's parts, or a Refusal."""
    game = None
    try:
        if len(parts[0]) > MAX_JSON_BYTES:
            raise Refusal(Error(None, "too_large", f"the JSON is over the limit of {MAX_JSON_BYTES >> 10} KiB"))
        if not parts[0] and len(parts) > 1:
            raise ComsatError("the first part is empty: use a DEALER socket, with no delimiter")
        envelope = decode_json(parts[0], _Envelope, "the first part is no message")
        game = envelope.game[:64] if isinstance(envelope.game, str) else None
        if envelope.protocol != PROTOCOL:
            raise Refusal(
                Error(game, "unsupported_protocol", f"this server speaks protocol {PROTOCOL}, not {envelope.protocol}")
            )
        if sum(map(len, parts)) > MAX_MESSAGE_BYTES:
            raise Refusal(Error(game, "too_large", f"the message is over the limit of {MAX_MESSAGE_BYTES >> 20} MiB"))
        request: Request = decode_json(parts[0], Request, "the message is wrong")
        if len(parts) - 1 != _PARTS[type(request)]:
            raise ComsatError(f"this type of message has {_PARTS[type(request)]} binary parts, not {len(parts) - 1}")
    except Refusal:
        raise
    except ComsatError as error:
        raise Refusal(Error(game, "bad_message", str(error)[:500])) from error
    return request


def start_message(game: str, setup: Setup, options: Options) -> list[bytes]:
    start = Start(game, setup.player, setup.players, setup.map, setup.view, options)
    grids = (getattr(setup.terrain, name).tobytes() for name in terrain_shapes(setup.map))
    return [msgspec.json.encode(start), setup.terrain.neutrals.tobytes(), *grids]


def setup_from(start: Start, parts: Sequence[bytes]) -> Setup:
    grids = {}
    for (name, shape), packed in zip(terrain_shapes(start.map).items(), parts[1:], strict=True):
        if len(packed) != shape[0] * shape[1]:
            raise ComsatError(f"{name} has {len(packed)} bytes, but this map needs {shape[0] * shape[1]}")
        grids[name] = np.frombuffer(packed, np.uint8).reshape(shape)
    terrain = Terrain(**grids, neutrals=table_from_bytes("neutrals", parts[0], NEUTRAL_ROW))
    terrain.check(start.map)
    return Setup(start.player, start.players, start.map, terrain, start.view)
