import subprocess
import sys
from itertools import pairwise
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comsat.combat.counters import Counters, advise_army
from comsat.combat.duels import fit_counters, line_up
from comsat.combat.kinds import HORIZON, PURCHASES, RECIPES, SHOOTS_AIR
from comsat.combat.simulator import simulate
from comsat.game.rules import RACES, UNITS, type_id

BY_NAME = {unit.name: unit for unit in UNITS.values()}
MECH = {"Command_Center": 1, "Factory": 4, "Machine_Shop": 2, "Armory": 1}
GATEWAYS = {"Nexus": 1, "Gateway": 4, "Cybernetics_Core": 1}
LAIR = {"Hatchery": 2, "Lair": 1, "Spawning_Pool": 1, "Hydralisk_Den": 1}
USUAL = dict.fromkeys(
    ["Zealot", "Dragoon", "Vulture", "Goliath", "Siege_Tank_Tank_Mode", "Zergling", "Hydralisk", "Lurker"], 1
)


@pytest.fixture(scope="module")
def counters():
    return fit_counters()


def counts(named):
    array = np.zeros(256)
    array[[type_id(name) for name in named]] = list(named.values())
    return array


@pytest.fixture(scope="module")
def advise(counters):
    def call(race, own, enemy, income=(1.0, 0.3), detection=None, anti_air=None, usual=None, **more):
        deadlines = SimpleNamespace(detection=detection, anti_air=anti_air)
        return advise_army(
            counters,
            race,
            counts(usual or USUAL)[PURCHASES[race]],
            counts(own),
            counts(enemy),
            *income,
            10_000,
            deadlines,
            **more,
        )

    return call


def test_the_table_is_repeatable_and_survives_json(counters):
    stored = msgspec.json.decode(msgspec.json.encode(counters), type=Counters)
    assert stored == counters == fit_counters()
    assert stored.rates["Protoss_Zealot"]["Zerg_Mutalisk"] == 0 < stored.rates["Zerg_Mutalisk"]["Protoss_Zealot"]
    assert stored.rates["Terran_Vulture"]["Protoss_Zealot"] > stored.rates["Terran_Vulture"]["Terran_Goliath"]


def test_advice_needs_no_numba():
    code = "import sys, comsat.combat.counters; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("race", "own", "enemy", "research", "chief"),
    [
        ("Terran", MECH, "Carrier", [], "Terran_Goliath"),
        ("Terran", MECH, "Dragoon", ["Tank_Siege_Mode"], "Terran_Siege_Tank_Tank_Mode"),
        ("Protoss", GATEWAYS, "Wraith", [], "Protoss_Dragoon"),
        ("Protoss", GATEWAYS, "Zergling", [], "Protoss_Zealot"),
        ("Zerg", LAIR, "Scout", [], "Zerg_Hydralisk"),
    ],
)
def test_between_units_that_winners_like_equally_the_simulator_names_the_counter(
    advise, race, own, enemy, research, chief
):
    advice = advise(race, own, {enemy: 10}, research=research)
    assert next(iter(advice.units)) == chief
    assert UNITS[type_id(enemy)].label in advice.reason


def test_the_advised_army_wins_where_the_same_money_in_the_basic_unit_loses(advise):
    enemy = {type_id("Mutalisk"): 5, type_id("Zergling"): 8}
    army = {BY_NAME[name].id: n for name, n in advise("Terran", MECH, {"Mutalisk": 5, "Zergling": 8}).units.items()}
    vultures = {type_id("Vulture"): sum(UNITS[id_].value * n for id_, n in army.items()) // 75}
    for own, winner in (army, 0), (vultures, 1):
        played = simulate(line_up((own, enemy)), 0, 9000)
        assert set(played["side"][played["hp"] > 0].tolist()) == {winner}


def test_it_keeps_to_what_winners_build(advise):
    own, usual = {"Barracks": 3, "Academy": 1}, {"Marine": 0.75, "Medic": 0.24, "Firebat": 0.01}
    assert "Terran_Firebat" not in advise("Terran", own, {"Zealot": 9}, usual={"Firebat": 0.9, "Marine": 0.1}).units
    assert list(advise("Terran", own, {"Zealot": 9}, usual=usual).units) == ["Terran_Marine", "Terran_Medic"]


def test_against_flyers_most_of_it_hits_air_or_it_says_what_is_lacking(advise):
    usual, enemy = {"Siege_Tank_Tank_Mode": 0.6, "Vulture": 0.35, "Goliath": 0.05}, {"Dragoon": 12, "Carrier": 2}
    bought = [(BY_NAME[name], count) for name, count in advise("Terran", MECH, enemy, usual=usual).units.items()]
    assert sum(unit.value * count * (2 * SHOOTS_AIR[unit.id] - 1) for unit, count in bought) >= 0 < len(bought)
    helpless = advise("Terran", MECH | {"Armory": 0}, enemy, usual=usual)
    assert helpless.units == {}
    assert "takes: armory" in helpless.reason


def test_nothing_is_said_where_nothing_is_clearly_best(advise):
    own = GATEWAYS | {"Templar_Archives": 1, "Robotics_Facility": 1, "Observatory": 1}
    usual = dict.fromkeys(["Zealot", "Dragoon", "Dark_Templar", "High_Templar", "Archon", "Observer", "Shuttle"], 1)
    advice = advise("Protoss", own, {"Dragoon": 9}, usual=usual)
    assert (advice.units, advice.reason) == ({}, "no unit is clearly best against dragoons")


def test_an_unfinished_producer_works_half_of_the_time_and_missing_research_allows_nothing(advise):
    own, finished = {"Nexus": 1, "Gateway": 2}, counts({"Nexus": 1, "Gateway": 1})
    assert advise("Protoss", own, {"Dragoon": 5}, finished=finished).units == {"Protoss_Zealot": 1.5 * HORIZON // 600}
    assert "Zerg_Lurker" not in advise("Zerg", LAIR, {"Marine": 20}).units


def test_a_morph_costs_what_it_is_made_from():
    assert dict(RECIPES[type_id("Lurker")].uses) == {0: 125 + 25, 1: 125, 2: 4, 3: 342}
    assert dict(RECIPES[type_id("Archon")].uses) == {0: 100 + 50, 1: 300, 2: 8, 3: 1500}


@pytest.mark.parametrize(
    ("own", "enemy", "income", "why"),
    [
        ({"Nexus": 1}, {"Marine": 4}, (1, 1), "no building"),
        (GATEWAYS, {"SCV": 9}, (1, 1), "no enemy army"),
        (GATEWAYS, {"Marine": 4}, (0, 0), "afforded"),
        (GATEWAYS | {"Zealot": 100}, {"Marine": 4}, (1, 1), "supply"),
    ],
)
def test_empty_advice_says_why(advise, own, enemy, income, why):
    advice = advise("Protoss", own, enemy, income)
    assert advice.units == {}
    assert why in advice.reason


def test_detection_is_advised_when_due_and_lacking(advise):
    own, enemy = GATEWAYS | {"Robotics_Facility": 1, "Observatory": 1}, {"Dragoon": 4}
    due = advise("Protoss", own, enemy, detection=11_000)
    assert due.units["Protoss_Observer"] == 2
    assert "detection by 7:42" in due.reason
    assert "Protoss_Observer" not in advise("Protoss", own, enemy, detection=20_000).units
    assert "Protoss_Observer" not in advise("Protoss", own | {"Observer": 2}, enemy, detection=11_000).units
    assert "forge" in advise("Protoss", GATEWAYS, enemy, detection=11_000).reason


def test_anti_air_is_advised_before_any_flyer_is_expected(advise):
    assert advise("Zerg", LAIR, {"Zealot": 9}, anti_air=9000).units["Zerg_Hydralisk"] >= 4
    assert "anti-air" not in advise("Zerg", LAIR | {"Hydralisk": 4}, {"Zealot": 9}, anti_air=9000).reason


def test_the_last_advice_steadies_a_close_call(advise):
    def changes(remember):
        rng, chiefs, advice = np.random.default_rng(0), [], None
        for share in np.linspace(0.3, 0.7, 150) + rng.uniform(-0.1, 0.1, 150):
            usual = {"Zealot": share, "Dragoon": 1 - share}
            more = {"usual": usual, "previous": advice if remember else None}
            advice = advise("Protoss", GATEWAYS, {"Dragoon": 10}, **more)
            chiefs.append(next(iter(advice.units)))
        return sum(a != b for a, b in pairwise(chiefs))

    assert 1 <= changes(remember=True) < changes(remember=False)


@given(st.sampled_from(RACES), st.integers(0, 10**6), st.integers(0, 4000), st.integers(0, 2000))
def test_advice_stays_within_tech_bank_supply_and_production(counters, race, seed, minerals, gas):
    rng, own = np.random.default_rng(seed), np.zeros(256, int)
    ids = [unit.id for unit in UNITS.values() if unit.race == race]
    own[ids] = rng.integers(0, 4, len(ids))
    due = SimpleNamespace(detection=0, anti_air=0)
    advice = advise_army(
        counters,
        race,
        rng.random(len(PURCHASES[race])) ** 8,
        own,
        rng.random(256),
        0,
        0,
        9000,
        due,
        minerals=minerals,
        gas=gas,
    )
    bought = [(BY_NAME[name], count) for name, count in advice.units.items()]
    assert all(unit.race == race and count > 0 and not unit.requires_tech for unit, count in bought)
    grown = {type_id("Spire"): type_id("Greater_Spire")}
    assert all(own[need] or own[grown.get(need, need)] for unit, _ in bought for need in unit.requires)
    assert sum(unit.value * count for unit, count in bought) <= minerals + gas
    assert sum(unit.gas * count / RECIPES[unit.id].batch for unit, count in bought) <= gas
    room = max(400 - sum(UNITS[id_].supply * own[id_] for id_ in ids), 0)
    assert sum(unit.supply * count for unit, count in bought) <= room
    for maker in map(type_id, ("Gateway", "Stargate", "Barracks", "Factory", "Starport")):
        assert sum(unit.frames * count for unit, count in bought if unit.made_by == maker) <= own[maker] * HORIZON


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("odd", [np.nan, np.inf, -np.inf, -5.0, 1e300])
@pytest.mark.parametrize("race", RACES)
def test_odd_numbers_still_give_advice(counters, race, odd):
    due, sound, spoilt = (
        SimpleNamespace(detection=-9, anti_air=10**12),
        counts(MECH | GATEWAYS | LAIR),
        np.full(256, odd),
    )
    for table, own, enemy in (counters, spoilt, sound + 1), (counters, sound, spoilt), (Counters({}), sound, sound + 1):
        advice = advise_army(
            table,
            race,
            counts(USUAL)[PURCHASES[race]],
            own,
            enemy,
            odd,
            odd,
            0,
            due,
            finished=own,
            minerals=odd,
            gas=900,
        )
        assert advice.reason
        assert all(type(count) is int and 0 < count <= 400 for count in advice.units.values())
