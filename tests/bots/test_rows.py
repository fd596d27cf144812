"""A bridge turns what BWAPI shows into the rows of docs/formats.md."""

import numpy as np
import pytest

from comsat.game.fog import fog_rows
from comsat.game.rows import BUSY, COMPLETED, DETECTED, FIGHTING, GONE, LIFTED, LOADED, SEEN
from comsat.game.rules import type_id
from tests.bots.fixtures import PROGRAMS, SAMPLES, read_game
from tests.bots.script import DEAD, GEYSER, HIDDEN, LISTED, NEUTRAL, Script, live_script

IN_SIGHT = COMPLETED | SEEN | DETECTED
# Python is slower, so it plays the start of three games.
GAMES = (
    [(path, at % 2, None) for at, path in enumerate(SAMPLES)]
    if PROGRAMS
    else [(SAMPLES[at], at % 2, 11000) for at in (0, 3, 5)]
)


def pick(table, *columns):
    return table[list(columns)].tolist()


@pytest.mark.parametrize(("path", "player", "frames"), GAMES, ids=lambda it: getattr(it, "stem", None))
def test_a_real_game_gives_its_own_rows(told, tape, path, player, frames):
    recording = read_game(path, frames)
    rows = told(live_script(recording, player), recording.header.frames + 3, binding=("pybrood", "cybw")[player])
    expected = fog_rows(recording.rows, player)
    for name in ("units", "sightings", "economy", "vision"):
        np.testing.assert_array_equal(getattr(rows, name), getattr(expected, name), name)
    assert sorted(rows.research.tolist()) == sorted(expected.research.tolist())

    start, terrain, header = tape.messages[0], recording.terrain, recording.header
    grids = terrain.neutrals, terrain.walkable, terrain.buildable, terrain.ground_height
    assert start["parts"] == [grid.tobytes() for grid in grids]
    assert start["player"] == player
    assert start["map"]["start_locations"] == [list(place) for place in header.map.start_locations]
    assert [(it["name"], it["race"]) for it in start["players"]] == [(it.name, it.race) for it in header.players]
    assert start["players"][player]["start"] == list(header.players[player].start)
    assert start["players"][1 - player].get("start") is None
    assert (tape.messages[-2]["frame"], tape.messages[-1]["winner"]) == (header.frames, player)


def test_small_changes_wait_or_pass_unrecorded(told):
    script = Script(500)
    script.add(0, 1, 0, "Zealot", x=403, hp=80)
    script.add(0, 2, 0, "Probe")
    script.unit(5, 1, hp=70)  # on record at 24
    script.unit(30, 1, hp=75)  # healing waits for 240
    script.unit(400, 1, hp=73, shields=2)  # and so does a change that keeps the sum
    for unit, reach in ((1, 192), (2, 256)):
        script.unit(250, unit, x=400 + reach - 1)
        script.unit(300, unit, x=400 + reach)
    assert pick(told(script, 500).units, "frame", "unit", "x", "hp") == [
        (0, 1, 400, 80),
        (0, 2, 400, 20),
        (24, 1, 400, 70),
        (240, 1, 400, 75),
        (312, 1, 592, 75),
        (312, 2, 656, 20),
        (480, 1, 592, 73),
    ]


def test_flags(told):
    script = Script(200)
    for unit, name in enumerate(["Carrier", "Barracks", "Marine", "Vulture_Spider_Mine", "Scarab", "Interceptor"]):
        script.add(0, unit, 0, name)
    script.unit(0, 3, loaded=1)
    script.unit(10, 0, firing=1, queue=2)
    script.unit(11, 0, firing=0)
    script.unit(10, 1, queue=2)
    script.unit(30, 1, queue=0, lifted=1)
    script.unit(31, 2, loaded=1)
    assert pick(told(script, 200).units, "frame", "unit", "queue", "flags") == [
        *((0, unit, 0, COMPLETED) for unit in range(4)),
        (24, 0, 0, COMPLETED | FIGHTING),
        (24, 1, 2, COMPLETED | BUSY),
        (30, 1, 0, COMPLETED | LIFTED),
        (31, 2, 0, COMPLETED | LOADED),
        (72, 0, 0, COMPLETED),
    ]


def test_a_death_in_the_fog_is_silent(told):
    script = Script(100)
    for unit in (1, 2):
        script.add(10, unit, 1, "Dark_Templar", detected=unit - 1)
    script.unit(20, 1, access=HIDDEN)
    script.unit(30, 1, access=DEAD)
    script.unit(30, 2, access=DEAD)
    assert pick(told(script, 100).sightings, "frame", "unit", "hp", "flags") == [
        (10, 1, 0, COMPLETED | SEEN),
        (10, 2, 80, IN_SIGHT),
        (20, 1, 0, COMPLETED),
        (30, 2, 0, IN_SIGHT | GONE),
    ]


@pytest.mark.parametrize("owner", [0, 1])
def test_each_refinery_on_a_geyser_is_a_new_unit(told, owner):
    script = Script(100)
    for frame in (0, 20):
        script.unit(frame, 7, access=LISTED, owner=NEUTRAL, type=GEYSER)
        script.add(frame + 10, 7, owner, "Refinery")
    table = told(script, 100)[owner]
    assert [(frame, bool(flags & GONE)) for frame, flags in pick(table, "frame", "flags")] == [
        (10, False),
        (20, True),
        (30, False),
    ]
    assert table["unit"][0] == table["unit"][1] != table["unit"][2]


def test_mind_control_ends_one_unit_and_starts_another(told):
    script = Script(100)
    script.add(0, 1, 1, "Ultralisk")
    script.unit(10, 1, owner=0)
    script.unit(20, 1, owner=1, access=HIDDEN)
    script.unit(30, 1, owner=0, access=LISTED)
    rows = told(script, 100)
    assert pick(rows.sightings, "frame", "flags") == [(0, IN_SIGHT), (10, IN_SIGHT | GONE)]
    assert pick(rows.units, "frame", "flags") == [(10, COMPLETED), (20, COMPLETED | GONE), (30, COMPLETED)]
    assert len({*rows.sightings["unit"], *rows.units["unit"]}) == 3


def test_complete_map_information_leaks_nothing(told, tape):
    script, armor, speed = Script(100), 0, 17
    script.set(0, "game", 0, sees_all=1)
    script.set(0, "type", type_id("Marine"), upgrade=armor)
    script.set(0, "type", type_id("Vulture"), upgrade=speed)
    script.add(0, 1, 1, "Marine", in_fog=1)
    script.add(0, 2, 1, "Vulture", in_fog=1)
    script.add(0, 3, 0, "Vulture")  # our own tells nothing of theirs
    for upgrade in armor, speed:
        script.research(5, 1, 1, upgrade, level=1)
    script.unit(20, 1, in_fog=0, completed=0)
    script.unit(30, 1, completed=1)
    script.unit(40, 1, in_fog=1)
    script.research(50, 1, 1, armor, level=2)
    script.unit(60, 1, access=DEAD)
    rows = told(script, 100)
    assert pick(rows.research, "frame", "id", "level") == [(30, armor, 1)]
    assert pick(rows.sightings, "frame", "unit", "flags") == [
        (20, 1, SEEN | DETECTED),
        (30, 1, IN_SIGHT),
        (40, 1, COMPLETED),
    ]
    me, enemy = tape.messages[0]["players"]
    assert (me["race"], enemy["race"], enemy.get("start")) == ("Zerg", "Unknown", None)


@pytest.mark.parametrize("me", [0, 1])
@pytest.mark.parametrize(
    ("razed", "mine", "theirs", "resigns", "won"),
    [
        pytest.param(False, {"victorious": 1}, {"defeated": 1}, False, True, id="a win"),
        pytest.param(True, {"defeated": 1}, {}, False, False, id="a defeat"),
        pytest.param(False, {"defeated": 1}, {"victorious": 1}, False, False, id="the enemy is named the winner"),
        pytest.param(False, {}, {}, False, None, id="a draw, or the bot leaves"),
        pytest.param(False, {"defeated": 1}, {}, False, None, id="the bot leaves OpenBW"),
        pytest.param(True, {"defeated": 1}, {"defeated": 1}, False, None, id="both are destroyed"),
        pytest.param(False, {}, {}, True, False, id="the bot resigns"),
    ],
)
def test_only_a_loss_is_sent_as_a_loss(new_bot, tape, tmp_path, me, razed, mine, theirs, resigns, won):
    script = Script(20, me)
    script.add(0, 1, me, "Hatchery")
    script.add(0, 2, me, "Drone")
    script.unit(10, 1, access=DEAD if razed else LISTED)
    script.set(20, "player", me, **mine)
    script.set(20, "player", 1 - me, **theirs)
    bot = new_bot(address=tape.address)
    for until in 20, 5:  # the next game, which the bot leaves, owes nothing to this one
        bot.start(script.save(tmp_path / "game.txt"))
        bot.wait()
        bot.play(until)
        if resigns and until == 20:
            bot.do("resign")
        bot.end(won=bool(won) and until == 20)
    winners = [message["winner"] for message in tape.messages if message["type"] == "end"]
    assert winners == [{True: me, False: 1 - me, None: None}[won], None]


def test_what_a_player_starts_with_was_never_researched(told):
    script = Script(100)
    script.research(0, 0, 0, 4, level=1)
    script.research(0, 0, 1, 7, level=1)
    script.research(10, 0, 1, 7, underway=1)
    script.research(20, 0, 1, 7, level=2)  # and the next level is begun on the same frame
    script.research(30, 0, 1, 7, underway=0)
    assert pick(told(script, 100).research, "frame", "level", "state") == [
        (10, 2, 0),
        (20, 2, 1),
        (20, 3, 0),
        (30, 3, 2),
    ]


@pytest.mark.parametrize("every", [7, 8000])
def test_a_bot_that_skips_frames_keeps_to_the_protocol(told, every):
    script = Script(8000)
    script.add(0, 1, 0, "Marine")
    script.unit(3, 1, hp=1)
    rows = told(script, 8000, every)
    assert pick(rows.units, "frame", "hp") == [(0, 40), (max(28, every), 1)]
    assert rows.economy["frame"].tolist() == ([*range(0, 8000, 48)] if every == 7 else [0, 7968])


def test_a_paused_frame_counts_once(new_bot, tape, tmp_path):
    script = Script(100)
    script.add(0, 1, 0, "Marine")
    bot = new_bot(address=tape.address)
    bot.start(script.save(tmp_path / "game.txt"))
    bot.wait()
    for frame in (0, 0, 48, 48):
        bot.play(frame)
    bot.end()
    assert tape.rows().economy["frame"].tolist() == [0, 48]
    assert pick(tape.rows().units, "type") == [(type_id("Marine"),)]


def test_a_map_of_odd_size(told):
    script = Script(10, width=37, height=10)
    script.set(0, "map", 0, vision=b"\xff" * 4)
    assert told(script, 10).vision["cells"].tolist() == [[[255, 128], [255, 128]]]


@pytest.mark.parametrize(
    ("stored", "name"),
    [
        (b"\x03Fighting \x04Spirit ", "Fighting Spirit"),
        (b"\x07" + "투혼 1.3".encode("cp949"), "투혼 1.3"),
        ("투혼".encode(), "투혼"),
        ("투혼".encode("cp949")[:3], "투\ufffd"),
        (b'../%s"\\', '../%s"\\'),
        (b"x" * 300, "x" * 256),
        (b"", ""),
    ],
)
def test_names_stay_text(told, tape, stored, name):
    script = Script(10)
    script.set(0, "map", 0, name=stored)
    script.set(0, "player", 1, name=stored, race=3)
    told(script, 10, binding="cybw")
    enemy = tape.messages[0]["players"][1]
    assert tape.messages[0]["map"]["name"] == enemy["name"]
    assert enemy["name"] in (name, name.replace("\ufffd", "?"))  # Windows has its own mark for half a letter
    assert (enemy["race"], enemy["random"]) == ("Unknown", True)


@pytest.mark.parametrize("me", [-1, 0], ids=["replay", "three players"])
def test_other_games_are_left_alone(new_bot, tape, tmp_path, me):
    script = Script(300, me)
    script.set(0, "player", 2, name=b"third", race=2)
    bot = new_bot(address=tape.address)
    bot.start(script.save(tmp_path / "game.txt"))
    bot.play(300)
    assert not bot.wait()
    bot.end()
    assert "one-on-one" in bot.problem
    assert not tape.messages
