"""The C++ bridge and comsat_bot.py send the same bytes, whatever BWAPI shows them."""

from contextlib import closing
from random import Random

import pytest

from comsat.game.other_types import GEYSER, NONE
from comsat.game.rules import UNITS, type_ids
from tests.bots.processes import Bot, python_bot_command
from tests.bots.script import DEAD, HIDDEN, LATENCY, LISTED, NEUTRAL, Script

FRAMES, SLOTS = 999, 24
# Between them they meet every rule. A unit morphs within its family.
FAMILIES = [
    type_ids("Larva Egg Drone Hydralisk Lurker_Egg Mutalisk Cocoon"),
    (*type_ids("Larva Egg"), NONE),
    type_ids("Drone Hatchery Lair Hive Creep_Colony"),
    type_ids("Marine Firebat SCV Probe Carrier"),
    type_ids("Barracks Academy Refinery"),
    type_ids("Vulture_Spider_Mine Scarab Reaver"),
]
SWITCHES = ["completed", "firing", "busy", "lifted", "loaded", "hallucination", "detected"]


def change_unit(script, random, frame, unit):
    owner, kind = unit // len(FAMILIES) % 2, random.choice(FAMILIES[unit % len(FAMILIES)])
    changes = [
        {"type": kind},
        {"type": kind, "completed": random.randrange(2)},
        {"hp": random.choice([10, 20, 25, 26, 30, 40, 80, 120, 200])},
        {"shields": random.randrange(3)},
        {"x": random.randrange(400, 700), "y": random.randrange(400, 500)},
        {"queue": random.randrange(3)},
        *({switch: random.randrange(2)} for switch in random.sample(SWITCHES, 3)),
        {"access": LISTED, "owner": owner if random.random() < 0.9 else 1 - owner, "type": kind, "in_fog": 0},
        random.choice([{"access": HIDDEN}, {"in_fog": 1}, {"owner": NEUTRAL, "type": GEYSER}]),
    ]
    script.unit(frame, unit, **random.choice(changes))
    if random.random() < 0.5:
        script.unit(frame, unit, commanded=frame - 1)


def random_game(seed):
    random = Random(seed)
    script, units = Script(FRAMES, me=seed % 2), list(range(SLOTS))
    script.set(0, "game", 0, latency=random.choice([0, 2, LATENCY, LATENCY]), sees_all=int(seed % 3 == 0))
    for kind in UNITS:
        script.set(0, "type", kind, upgrade=kind % 3)
    for frame in range(FRAMES):
        for slot in range(SLOTS):
            dies = frame and random.random() < 0.002
            if dies:
                script.unit(frame, units[slot], access=DEAD)
                units[slot] += SLOTS
            if dies or not frame:
                script.add(frame, units[slot], slot // len(FAMILIES) % 2, "Larva")
                script.unit(frame, units[slot], type=FAMILIES[slot % len(FAMILIES)][0])
            if random.random() < (0.5 if dies else 0.06):
                change_unit(script, random, frame, units[slot])
        script.set(frame, "player", seed % 2, minerals=frame, gas=frame // 2, supply_used=frame // 3)
        if random.random() < 0.2:
            progress = {"level": frame // 400} if random.random() < 0.3 else {"underway": random.randrange(2)}
            kind = random.randrange(2)
            script.research(frame, random.randrange(2), kind, random.randrange(3), **progress)
    return script


@pytest.mark.parametrize("seed", range(8))
def test_a_random_game_gives_both_bridges_the_same_rows(new_bot, tape, tmp_path, seed):
    game, told = random_game(seed).save(tmp_path / "game.txt"), []
    with closing(Bot(python_bot_command(tmp_path), {"address": tape.address})) as python:
        for bot in new_bot(address=tape.address), python:
            bot.start(game)
            assert bot.wait()
            bot.play(FRAMES, every=3 if seed % 4 == 3 else 1)
            bot.end()
            assert bot.problem == ""
            told.append((tape.last_telling()[0], tape.rows()))
    (cpp_start, cpp_rows), (python_start, python_rows) = told
    assert cpp_start["parts"] == python_start["parts"]
    for name, first, second in zip(cpp_rows._fields, cpp_rows, python_rows, strict=True):
        assert len(first), name
        for row, other in zip(first, second, strict=False):
            assert row.tobytes() == other.tobytes(), f"{name}: {row} and {other}"
        assert len(first) == len(second), name
