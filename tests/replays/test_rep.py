import datetime
import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comsat.errors import ComsatError
from comsat.replays.games import parse_game
from comsat.replays.rep import commands as kinds
from comsat.replays.rep.explode import explode
from comsat.replays.rep.scenario import start_locations
from comsat.replays.rep.sections import unpack_sections
from tests.replays import writer as w


def exploded(packed, size):
    out = np.zeros(size, np.uint8)
    return out.tobytes() if explode(np.frombuffer(packed, np.uint8), out) else None


def commands_of(*script):
    return kinds.parse_commands(w.blocks(script), 1000)


def test_explodes_the_example_in_the_description_of_the_format():
    assert exploded(bytes.fromhex("00048224258f807f"), 13) == b"AIAIAIAIAIAIA"


@given(st.lists(st.tuples(st.binary(min_size=1, max_size=9), st.integers(1, 200)), max_size=8), st.integers(4, 6))
def test_explode_undoes_implode(runs, window_bits):
    data = b"".join(piece * count for piece, count in runs) * 2
    packed = w.implode(data, window_bits)
    assert exploded(packed, len(data)) == data
    assert exploded(packed, len(data) + 1) is None


@pytest.mark.parametrize("age", w.AGES)
def test_reads_every_age(age):
    game = parse_game(w.replay(w.DUEL_SCRIPT, age) + b"Sbat\x04\0\0\0more")
    assert (game.kind, game.frames, game.map, game.unfit) == ("rep", 4000, "Python 1.3", None)
    assert game.date == datetime.date(2010, 12, 25)
    assert [(player.name, player.race, player.start) for player in game.players] == [
        ("Flash", "Terran", (320, 272)),
        ("Bisu", "Protoss", (3776, 3824)),
    ]


@pytest.mark.parametrize(("age", "encoding"), [("1.16", "cp949"), ("1.18", "utf-8"), ("1.21", "utf-8")])
def test_korean_names_even_when_cut_in_a_character(age, encoding):
    seats = w.seat(1, "이영호".encode(encoding), w.TERRAN), w.seat(0, "김택용".encode(encoding)[:-1], w.PROTOSS)
    game = parse_game(w.replay(w.DUEL_SCRIPT, age, seats=seats, map_name="투혼".encode(encoding)))
    assert [game.map, *(player.name for player in game.players)] == ["투혼", "이영호", "김택\ufffd"]


@pytest.mark.parametrize(
    ("first", "second", "map_name"),
    [
        (("Jörg", "cp1252"), ("Größe", "cp1252"), ("Île perdue", "cp1252")),
        (("알파", "utf-8"), ("José", "utf-8"), ("조용한 계곡", "utf-8")),
        (("Müller", "cp1252"), ("ㅇ.ㅇ", "cp949"), ("투혼 1.3", "cp949")),
    ],
)
def test_each_old_name_is_read_in_its_own_encoding(first, second, map_name):
    seats = w.seat(1, str.encode(*first), w.TERRAN), w.seat(0, str.encode(*second), w.PROTOSS)
    game = parse_game(w.replay(w.DUEL_SCRIPT, "1.16", seats=seats, map_name=b"\x07" + str.encode(*map_name)))
    assert [*(player.name for player in game.players), game.map] == [first[0], second[0], map_name[0]]


@pytest.mark.parametrize("age", w.AGES)
def test_a_maps_name_may_fill_its_32_bytes(age):
    name = "The Long Way to Cinder Ridge 2.1"
    assert parse_game(w.replay(w.DUEL_SCRIPT, age, map_name=name.encode())).map == name


@pytest.mark.parametrize("seed", [0, 978_307_200, 0xFFFFFFFF])
def test_an_impossible_date_is_none(seed):
    assert parse_game(w.replay(seed=seed)).date is None


def test_an_impossible_length_gives_way_to_the_last_command():
    game = parse_game(w.replay([*w.DUEL_SCRIPT, (3990, 0, w.leave())], frames=0xF90AC678))
    assert (game.frames, game.outcome.winner, game.unfit) == (3990, 0, None)


def test_a_raw_chunk_may_look_like_zlib():
    scenario = bytes(8192) + zlib.compress(b"")
    assert unpack_sections(w.container(w.header(), b"", scenario)).map == scenario


@pytest.mark.parametrize(
    "broken",
    [
        w.SCENARIO + w.part(b"LOOP", b"", -8),
        w.SCENARIO + w.part(b"BACK", b"", -(2**31)),
        w.SCENARIO + w.part(b"UNIT", b"abc", 2**31 - 1),
        w.SCENARIO + b"UPUS\x01",
        w.SCENARIO + w.part(b"UNIT", w.start_location(0, 65535, 65535)),
        w.part(b"UNIT", w.start_location(0, 1, 1)) + w.SCENARIO,
    ],
)
def test_a_protected_map_still_gives_its_starts(broken):
    assert start_locations(broken) == {0: (320, 272), 1: (3776, 3824)}


@given(st.binary(max_size=200))
def test_no_map_fails_a_replay(scenario):
    assert len(parse_game(w.replay(scenario=scenario)).players) == 2


def test_a_command_goes_to_what_is_selected():
    steps = [
        ([w.select(1, 2), w.hotkey("assign", 4), w.select(3)], {3}),
        ([w.hotkey("add", 4), w.hotkey("recall", 4)], {1, 2, 3}),
        ([w.select(2, kind=0x0B), w.select(3, 5, kind=0x0A)], {1, 3, 5}),
        ([w.hotkey("recall", 7), w.hotkey("recall", 200)], {1, 3, 5}),
        ([w.select(8, 9, kind=0x63), w.select(10, kind=0x64), w.select(8, kind=0x65)], {9, 10}),
        ([w.select(*range(1, 30))], set(range(1, 13))),
    ]
    script = [(frame, 0, *given, w.morph("Drone")) for frame, (given, _) in enumerate(steps)]
    rows = commands_of(*script, (0, 1, w.select(77))).rows
    assert [set(row["tags"][: row["selected"]]) for row in rows] == [wanted for _, wanted in steps]


def test_wide_orders_read_as_the_old_ones():
    old = w.right_click(10, 20, 30), struct.pack("<BHHHHBB", 0x15, 10, 20, 30, 228, 14, 1)
    wide = struct.pack("<BHHIHB", 0x60, 10, 20, 30, 228, 0), struct.pack("<BHHIHBB", 0x61, 10, 20, 30, 228, 14, 1)
    for given_ in old, wide:
        rows = commands_of((5, 0, *given_)).rows[["kind", "x", "y", "what", "order", "queued"]]
        assert rows.tolist() == [(kinds.RIGHT_CLICK, 10, 20, 30, 0, 0), (kinds.ORDER, 10, 20, 30, 14, 1)]


def test_an_unknown_command_loses_only_the_rest_of_its_block():
    commands = commands_of(
        (1, 0, w.train("SCV"), b"\xee", w.train("SCV")),
        (2, 0, b"\x06\1\2\3\4game.snx\0", w.train("SCV")),
        (3, 0, w.train("SCV")[:-1]),
        (5000, 0, w.train("SCV")),
    )
    assert (commands.rows["frame"].tolist(), commands.lost_blocks) == ([1, 2], 3)


def test_too_many_commands_are_refused():
    block = w.blocks([(1, 0, *[b"\x18"] * 125)])
    with pytest.raises(ComsatError, match="limit of 2,000,000 commands"):
        kinds.parse_commands(block * (kinds.MAX_COMMANDS // 125 + 1), 10)
