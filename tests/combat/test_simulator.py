import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comsat.combat.duels import line_up
from comsat.combat.profiles import levels_of, profiles
from comsat.combat.simulator import COMBATANT, simulate
from comsat.game.rules import UNITS, type_id


def unit(player, name, x, y=0, frame=0, lifted=0, **health):
    kind = UNITS[type_id(name)]
    return frame, player, kind.id, lifted, x, y, health.get("hp", kind.hp), health.get("shields", kind.shields)


def levels(first="", second=""):
    return np.stack([levels_of(first.split()), levels_of(second.split())])


def play(units, frames, first="", second=""):
    return simulate(np.array(units, COMBATANT), 0, frames, levels(first, second))


def losses(units, frames=1, first="", second=""):
    before, after = np.array(units, COMBATANT), play(units, frames, first, second)
    return (before["hp"] + before["shields"] - after["hp"] - after["shields"]).tolist()


@pytest.mark.parametrize(
    ("attacker", "victim", "shields", "damage"),
    [
        ("Marine", "Zergling", 0, 6),
        ("Marine", "Ultralisk", 0, 5),
        ("Dragoon", "Marine", 0, 10),
        ("Dragoon", "Vulture", 0, 15),
        ("Dragoon", "Goliath", 0, 19),
        ("Vulture", "Dragoon", 0, 4.75),
        ("Vulture", "Dragoon", 80, 20),
        ("Vulture", "Dragoon", 7, 7 + 3),
        ("Zealot", "Goliath", 0, 14),
        ("Goliath", "Overlord", 0, 20),
        ("Bunker", "Zergling", 0, 24),
        ("Carrier", "Goliath", 0, 40),
        ("Reaver", "Ultralisk", 0, 99),
        ("Zealot", "Overlord", 0, 0),
        ("Corsair", "Marine", 0, 0),
    ],
)
def test_one_attack_follows_armour_size_shields_and_layer(attacker, victim, shields, damage):
    assert losses([unit(0, attacker, 0), unit(1, victim, 30, shields=shields)])[1] == damage


def test_upgrades_count_for_their_owner():
    pair = [unit(0, "Zealot", 0), unit(1, "Zergling", 20)]
    assert losses(pair, first="Protoss_Ground_Weapons Protoss_Ground_Weapons") == [5, 20]
    assert losses(pair, first="Protoss_Plasma_Shields", second="Zerg_Carapace") == [4, 14]
    assert losses(pair, second="Protoss_Ground_Weapons") == [5, 16]


def test_a_level_beyond_the_highest_adds_nothing():
    table = profiles(np.full_like(levels(), 200))[0]
    assert table["range"][type_id("Dragoon")].tolist() == [192, 192]
    assert table["damage"][type_id("Marine")].tolist() == [9, 9]
    assert (table["cooldown"] > 0).all()


def test_cooldown_is_kept_exactly_though_time_moves_in_steps():
    pair = [unit(0, "Marine", 0), unit(1, "Pylon", 50)]
    assert losses(pair, 600)[1] == 40 * 6
    assert losses(pair, 600, "Stim_Packs")[1] == 80 * 6


def test_range_runs_from_edge_to_edge():
    assert losses([unit(0, "Dragoon", 0), unit(1, "Vulture", 32 + 128)])[1] == 15
    far = [unit(0, "Dragoon", 0), unit(1, "Vulture", 32 + 129)]
    assert losses(far)[1] == 0
    assert losses(far, first="Singularity_Charge")[1] == 15


def test_a_unit_walks_at_its_speed():
    pair = [unit(0, "Zealot", 0), unit(1, "Pylon", 2000)]
    assert losses(pair, 480)[1] == 0 < losses(pair, 500)[1]
    assert losses(pair, 340, "Leg_Enhancements")[1] > 0


def test_the_script_shoots_the_greatest_threat_for_its_health():
    enemies = [unit(1, "Overlord", 40), unit(1, "Hydralisk", 60), unit(1, "Hydralisk", 90, hp=30)]
    assert losses([unit(0, "Marine", 0), *enemies])[1:] == [0, 0, 6]


def test_the_script_does_not_overkill():
    marines = [unit(0, "Marine", 0, y) for y in (0, 10, 20)]
    assert losses([*marines, unit(1, "Zergling", 90, hp=6), unit(1, "Zergling", 99)])[3:] == [6, 12]


def test_equal_units_kill_each_other():
    assert play([unit(0, "Marine", 0), unit(1, "Marine", 400)], 999)["hp"].tolist() == [0, 0]


def test_a_late_unit_neither_deals_nor_takes_damage_before_it_enters():
    pair = [unit(0, "Marine", 0), unit(1, "Hydralisk", 50, frame=100)]
    assert losses(pair, 100) == [0, 0]
    assert losses(pair, 101)[0] == 5
    assert losses(pair, 114)[1] == 6


def test_a_building_delays_walkers_unless_it_is_lifted():
    def death(attacker, *others):
        return play([unit(1, "High_Templar", 140, hp=1, shields=0), unit(0, attacker, 0), *others], 500)["fell"][0]

    wall = unit(0, "Command_Center", 70)
    assert death("Zealot") < death("Zealot", wall) < 100
    assert death("Zealot", unit(0, "Command_Center", 70, lifted=1)) == death("Zealot")
    assert death("Mutalisk", wall) == death("Mutalisk")


@given(st.floats(0, 6.28), st.integers(-40, 40))
def test_a_walker_gets_round_a_building_from_any_side(angle, offset):
    x, y = int(200 * np.cos(angle)), int(200 * np.sin(angle))
    units = [unit(0, "Zergling", x, y), unit(0, "Nexus", offset, -offset), unit(1, "High_Templar", -x, -y, hp=1)]
    assert losses(units, 160)[2] > 0


def test_unarmed_buildings_are_attacked_last():
    assert losses([unit(0, "Marine", 0), unit(1, "Pylon", 40), unit(1, "Overlord", 120)])[1:] == [0, 6]


def test_a_sieged_tank_splashes_friends_and_cannot_hit_what_is_close():
    tank = unit(0, "Siege_Tank_Siege_Mode", 0)
    around = [unit(1, "Lurker", 300, 0, hp=100), unit(1, "Ultralisk", 300, 36)]
    hurt = losses([tank, *around, unit(1, "Overlord", 300)])
    assert hurt[1] == (70 - 1) * 0.75
    assert hurt[2] == 35 - 1
    assert hurt[3] == 0
    assert losses([tank, unit(1, "Pylon", 300), unit(0, "High_Templar", 300, 15)])[2] > 0
    assert losses([tank, unit(1, "Zealot", 60)])[1] == 0


def test_glaives_bounce_and_spines_run_in_a_line():
    row = [unit(1, "Zergling", x) for x in (60, 90, 120, 150)]
    assert losses([unit(0, "Mutalisk", 0), *row])[1:] == pytest.approx([9, 3, 1, 0])
    assert losses([unit(0, "Lurker", 0), *row, unit(1, "Zergling", 90, 80)])[1:] == [20, 20, 20, 20, 0]


def test_a_mine_waits_for_a_walker_and_is_spent():
    mine = unit(0, "Vulture_Spider_Mine", 0)
    assert losses([mine, unit(1, "Vulture", 60)], 99) == [0, 0]
    assert losses([mine, unit(1, "Dragoon", 300)], 99) == [0, 0]
    assert losses([mine, unit(1, "Dragoon", 90)], 99) == [20, 124]


def test_medics_heal_infantry_up_to_full():
    units = [
        unit(0, "Medic", 0),
        unit(0, "Marine", 90, hp=5),
        unit(0, "Vulture", 20, hp=5),
        unit(1, "Vulture_Spider_Mine", 3000),
    ]
    assert play(units, 200)["hp"][1:3].tolist() == [40, 5]


def test_a_storm_needs_its_research_and_spares_buildings():
    units = [unit(0, "High_Templar", 0), unit(1, "Hydralisk", 280), unit(1, "Drone", 280, 30), unit(1, "Hive", 280, 60)]
    assert losses(units)[1:] == [0, 0, 0]
    assert losses(units, first="Psionic_Storm")[1:] == [80, 40, 0]


armies = st.dictionaries(st.sampled_from(sorted(UNITS)), st.integers(1, 6), max_size=5)


@given(armies, armies)
def test_neither_side_gains_by_being_first(first, second):
    units = line_up((first, second))
    swapped = units.copy()
    swapped["player"] ^= 1
    assert simulate(units, 0, 600)["hp"].tolist() == simulate(swapped, 0, 600)["hp"].tolist()


@pytest.mark.parametrize("count", [0, 1, 40, 4000])
def test_random_bytes_end_in_finite_health(count):
    rng = np.random.default_rng(count)
    units = np.frombuffer(rng.bytes(count * COMBATANT.itemsize), COMBATANT).copy()
    units["frame"][::2] = 0
    played = simulate(units, 0, 2**40, rng.integers(256, size=levels().shape, dtype=np.uint8))
    assert len(played) == count
    assert (played["hp"] >= 0).all()
    assert np.isfinite(played["x"] + played["y"] + played["shields"]).all()
