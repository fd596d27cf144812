"""Latency compensation shows a command's effect before the engine has obeyed. None of that may reach the rows."""

import pytest

from comsat.game.other_types import NONE
from comsat.game.rows import BUSY, COMPLETED, FINISHED, STARTED
from comsat.game.rules import type_id
from tests.bots.script import LATENCY, Script

SURE = LATENCY + 3  # frames from a command to the first on which no version of BWAPI can be faking it
LARVA, EGG, HATCHERY, LAIR, DRONE = map(type_id, ["Larva", "Egg", "Hatchery", "Lair", "Drone"])


@pytest.mark.parametrize(
    ("name", "real", "faked", "frames"),
    [
        ("Larva", {"type": LARVA, "completed": 1}, {"type": EGG, "completed": 0}, LATENCY + 2),
        ("Hatchery", {"type": HATCHERY, "completed": 1}, {"type": LAIR, "completed": 0}, LATENCY + 2),
        ("Egg", {"type": EGG, "completed": 0}, {"type": LARVA, "completed": 1}, LATENCY + 12),
        ("Hatchery", {"type": HATCHERY, "completed": 0}, {"type": DRONE}, LATENCY),
        ("Barracks", {"queue": 0}, {"queue": 1}, LATENCY),
        ("Barracks", {"queue": 2}, {"queue": 1}, LATENCY),
        ("Academy", {"busy": 0}, {"busy": 1}, LATENCY),
        ("Marine", {"hp": 40}, {"hp": 30}, LATENCY),
        ("Carrier", {"firing": 0}, {"firing": 1}, LATENCY),
        ("SCV", {"firing": 0}, {"firing": 1}, LATENCY),
    ],
)
def test_a_failed_command_leaves_no_row(told, name, real, faked, frames):
    script = Script(200)
    script.add(0, 1, 0, name, **real)
    for command in (45, 94):  # each is still shown on a 24th frame
        script.unit(command + 1, 1, commanded=command, **faked)
        script.unit(command + frames + 1, 1, **real)
    assert told(script, 200).units["frame"].tolist() == [0]


@pytest.mark.parametrize("hatchery", ["Hatchery", "Lair", "Hive"])
def test_a_larva_may_be_commanded_through_its_hatchery(told, hatchery):
    script = Script(100)
    script.add(0, 1, 0, hatchery)
    script.set(0, "player", 0, minerals=50)
    for larva, command in (2, 20), (3, 45):
        script.add(0, larva, 0, "Larva")
        script.unit(command + 1, 1, commanded=command)
        script.unit(command + 1, larva, type=EGG, completed=0)
    script.unit(24, 2, hp=200)  # the engine obeys
    script.set(46, "player", 0, minerals=0)
    script.unit(46 + LATENCY, 3, type=LARVA, completed=1)  # and here it does not
    script.set(46 + LATENCY, "player", 0, minerals=50)
    rows = told(script, 100)
    assert rows.units[["frame", "unit", "type"]].tolist()[3:] == [(24, 2, EGG)]
    assert rows.economy["minerals"].tolist() == [50] * 3


@pytest.mark.parametrize(("name", "egg"), [("Larva", "Egg"), ("Hydralisk", "Lurker_Egg"), ("Mutalisk", "Cocoon")])
@pytest.mark.parametrize(
    ("born", "commands", "shown"),
    [(0, [], range(21, 26)), (0, range(20, 60, 5), range(21, 61)), (21, [20], range(21, 26))],
    ids=["by a command that BWAPI did not date", "by one failure after another", "from its first frame"],
)
def test_an_egg_that_is_only_shown_is_never_born(told, name, egg, born, commands, shown):
    script = Script(100)
    script.add(born, 1, 0, name)
    for command in commands:
        script.unit(command + 1, 1, commanded=command)
    script.unit(shown.start, 1, type=type_id(egg), completed=0)
    script.unit(shown.stop, 1, type=type_id(name), completed=1)
    assert told(script, 100).units[["frame", "type", "flags"]].tolist() == [(born, type_id(name), COMPLETED)]


def test_a_cancel_that_comes_too_late_is_no_death_and_no_birth(told):
    script = Script(100)
    script.add(0, 1, 0, "Sunken_Colony", completed=0)
    script.unit(21, 1, commanded=20, type=type_id("Creep_Colony"), completed=1)
    script.unit(22, 1, type=NONE)
    script.unit(24, 1, type=type_id("Sunken_Colony"))
    units = told(script, 100).units[["unit", "type", "flags"]]
    assert units.tolist() == [(1, type_id("Sunken_Colony"), flags) for flags in (0, COMPLETED)]


@pytest.mark.parametrize("spam", [False, True], ids=["once", "on every frame"])
def test_an_obeyed_command_is_recorded_once_it_is_sure(told, spam):
    script = Script(200)
    script.add(0, 1, 0, "Hatchery")
    script.add(0, 2, 0, "Spawning_Pool")
    script.unit(11, 1, type=LAIR, completed=0)
    script.unit(11, 2, busy=1)
    script.research(11, 0, 1, 27, underway=1)
    script.research(100, 0, 1, 27, underway=0, level=1)
    for frame in range(10, 200) if spam else [10]:
        for unit in (1, 2):
            script.unit(frame + 1, unit, commanded=frame)
    rows = told(script, 200)
    assert rows.units[["frame", "unit", "flags"]].tolist()[2:] == [(10 + SURE, 1, 0), (24, 2, COMPLETED | BUSY)]
    assert rows.research[["frame", "state"]].tolist() == [(10 + SURE, STARTED), (100, FINISHED)]


@pytest.mark.parametrize(
    ("name", "becomes", "latency"),
    [
        ("Larva", "Egg", 0),
        ("Drone", "Spawning_Pool", LATENCY),
        ("Siege_Tank_Tank_Mode", "Siege_Tank_Siege_Mode", LATENCY),
    ],
)
def test_what_cannot_be_faked_is_not_held_back(told, name, becomes, latency):
    script = Script(50)
    script.set(0, "game", 0, latency=latency)
    script.add(0, 1, 0, name)
    script.unit(11, 1, commanded=10, type=type_id(becomes))
    assert told(script, 50).units[["frame", "type"]].tolist() == [(0, type_id(name)), (11, type_id(becomes))]


@pytest.mark.parametrize(
    ("name", "real", "faked"),
    [("Gateway", {}, {"queue": 1}), ("Reaver", {}, {"queue": 1}), ("Pylon", {"completed": 0}, {})],
    ids=["training", "a scarab", "a refund"],
)
def test_money_is_taken_from_before_a_pending_command(told, name, real, faked):
    script = Script(100)
    script.add(0, 1, 0, name, **real)
    script.set(40, "player", 0, minerals=200, supply_used=8, minerals_gathered=300)
    script.unit(46, 1, commanded=45, **faked)
    script.set(46, "player", 0, minerals=100, supply_used=12, minerals_gathered=308)
    script.unit(51, 1, queue=0)
    script.set(51, "player", 0, minerals=208, supply_used=8)
    economy = told(script, 100).economy[["minerals", "supply_used", "minerals_gathered"]]
    assert economy.tolist() == [(0, 0, 0), (200, 8, 308), (208, 8, 308)]
