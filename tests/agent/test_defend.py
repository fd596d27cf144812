"""`risk` and `defend`: what is coming, whether the bot holds, and orders that can be carried out."""

from types import SimpleNamespace

import numpy as np
import pytest
from msgspec.structs import replace

from comsat.agent.dangers import Outlook
from comsat.agent.defend import advise_defence
from comsat.agent.reports import Attack, Need, Needs, Order, Rush, Threat
from comsat.agent.snapshot import Snapshot
from comsat.features.states import states_from_names
from comsat.game.recording import read_recording
from comsat.game.rows import COMPLETED, UNIT_ROW
from comsat.game.rules import TYPE_IDS, WORKERS, type_id
from comsat.models.model import load_model
from tests.agent.playout import KINDS, build_time, fault_in, name_of
from tests.games import SAMPLES, Stage, beside, reports_of

NOW = 6000
LEAD = 600  # as in the guide
ECONOMY = {"minerals": 400, "gas": 0, "mineral_rate": 0.6, "gas_rate": 0, "supply_used": 24, "supply_total": 60}
FOUR_POOL = Rush(probability=0.95, alarm=True, likely_frame=3300)


def counts(**named):
    found = np.zeros(TYPE_IDS)
    found[[type_id(name) for name in named]] = list(named.values())
    return found


def row(name, started=None, frame=NOW, place=None, queue=0):
    """Finished, unless it was `started` too lately."""
    kind = KINDS[name]
    done = 1 if started is None else (frame - started) / kind.frames
    finished = started is None or frame >= started + build_time(name)
    health = int(kind.hp * min(0.1 + 0.9 * done, 1))
    return frame, 0, 0, kind.id, *(place or (8 * kind.id, 0)), health, 0, queue, COMPLETED * finished


def defend(own, enemy, *, unfinished=(), wait=1440, last=None, economy=None, frame=NOW, **outlook):
    """`own` are finished. By default there are 12 workers, and an attack is likely and risky."""
    race, enemy_race = (KINDS[next(iter(units))].race for units in (own, enemy))
    own = {name_of(WORKERS[race]): 12} | own
    rows = np.array([*(row(name) for name, count in own.items() for _ in range(count)), *unfinished], UNIT_ROW)
    attack = Attack(likely_frame=wait and frame + wait, value=150)
    usual = Outlook(frame, 0.6, Rush(), attack, Needs(), [], {}, counts(**enemy), [enemy_race], 0)
    states = states_from_names(race, enemy_race, ECONOMY | {"frame": frame} | (economy or {}))
    own_counts = np.bincount(rows["type"], minlength=TYPE_IDS).astype(float)
    snapshot, model = Snapshot(frame, states, None, own_counts, rows, (), None, []), load_model()
    return advise_defence(model, usual._replace(**outlook), snapshot, model.fights.strengths(own_counts).tolist(), last)


def names(advice):
    return list(dict.fromkeys(order.unit.split("_", 1)[1] for order in advice.orders))


def test_with_nothing_coming_there_is_no_advice():
    assert defend({"Barracks": 1}, {"Zergling": 4}, wait=None, risk=0.3) is None
    assert defend({"Barracks": 1}, {"Zergling": 4}, wait=3000, risk=0.3) is None
    assert not defend({"Barracks": 1}, {"Zergling": 4}, wait=None, risk=0.6).holds


def test_holds_follows_the_risk_and_does_not_dither():
    model, last, said = load_model().risk, None, []
    between = (model.falls_above + model.holds_below) / 2
    for risk in between, model.falls_above, between, model.holds_below - 0.01, between:
        last = defend({"Barracks": 1, "Marine": 6}, {"Zergling": 12}, risk=risk, last=last)
        said.append(last.holds)
        assert bool(last.orders) == bool(last.build) != last.holds
    assert said == [True, False, False, True, True]


def test_one_zergling_does_not_hold_thirteen_whatever_the_bank():
    advice = defend({"Hatchery": 1, "Spawning_Pool": 1, "Zergling": 1}, {"Zergling": 13}, risk=0.01, wait=240)
    assert (advice.holds, advice.strength, advice.value) == (False, 25, 325)


def test_the_risk_reads_the_expected_army_and_not_the_bank():
    def risk(enemy, chance=0.5, minerals=0, **own):
        features = {"frame": 3600, "workers": 10, "mineral_rate": 0.4, "minerals": minerals}
        model, states = load_model(), states_from_names("Zerg", "Zerg", features)
        strengths = model.fights.strengths(counts(**own)[None])
        return model.risk.chances(states, strengths, counts(**enemy)[None], [chance]).item()

    assert risk({"Zergling": 13}, Zergling=1) > 2 * risk({"Zergling": 2}, Zergling=1)
    assert risk({"Zergling": 13}, Zergling=1) > risk({"Zergling": 13}, Zergling=6, Sunken_Colony=2)
    assert risk({"Zergling": 13}, 0.9) > risk({"Zergling": 13}, 0.1)
    assert risk({"Zergling": 13}, minerals=900) == risk({"Zergling": 13}) > load_model().risk.falls_above


def test_a_sunken_comes_after_its_creep_colony_and_just_in_time():
    advice = defend({"Hatchery": 1, "Spawning_Pool": 1, "Sunken_Colony": 1}, {"Zealot": 3})
    assert advice.orders == [
        Order(unit="Zerg_Creep_Colony", have=1, start_by=advice.frame - 618),
        Order(unit="Zerg_Sunken_Colony", have=2, start_by=advice.frame - 309),
    ]
    assert advice.build == {"Zerg_Sunken_Colony": 1}
    assert advice.reason.endswith("; 1 sunken colony would hold")


def test_an_unfinished_pool_is_waited_for():
    def advice(pool_started):
        return defend(
            {"Hatchery": 1, "Larva": 3}, {"Zealot": 2}, unfinished=[row("Spawning_Pool", pool_started)], wait=900
        )

    assert "would hold" in advice(NOW - 1000).reason
    assert "too little is in time" in advice(NOW - 100).reason
    assert all(order.start_by < NOW for order in advice(NOW - 100).orders)


def test_each_shop_makes_one_tank_at_a_time():
    factories = [row("Factory", place=(at, 500)) for at in (0, 400, 800)]
    rich = {"minerals": 3000, "gas": 3000}

    def tanks(*shops):
        advice = defend({"Command_Center": 1}, {"Dragoon": 12}, unfinished=[*factories, *shops], economy=rich, wait=960)
        return advice.build.get("Terran_Siege_Tank_Tank_Mode", 0)

    assert [tanks(), tanks(row("Machine_Shop", place=(496, 516)))] == [0, 1]
    assert tanks(row("Machine_Shop", place=(2000, 516))) == 0  # its factory has flown off


def test_a_greater_spire_is_a_spire():
    own = {"Hive": 1, "Greater_Spire": 1, "Spore_Colony": 3, "Larva": 3}
    assert names(defend(own, {"Wraith": 4}, economy={"gas": 800}, wait=720)) == ["Mutalisk"]


def test_a_bunker_counts_only_with_marines():
    own = {"Command_Center": 1, "Barracks": 1, "Bunker": 2}
    empty = defend(own, {"Zealot": 5}, risk=0.01, rush=FOUR_POOL)
    assert (empty.strength, empty.holds, names(empty)) == (0, False, ["Marine"])
    assert defend(own | {"Marine": 4}, {"Zealot": 5}).strength > 4 * 50 + 2 * 100


def test_supply_and_power_are_ordered_first():
    blocked = defend(
        {"Nexus": 1, "Pylon": 1, "Gateway": 2, "Photon_Cannon": 4}, {"Zealot": 10}, economy={"supply_total": 26}
    )
    assert names(blocked)[:2] == ["Pylon", "Zealot"]
    assert names(defend({"Nexus": 1}, {"Zergling": 6}, wait=2400))[:2] == ["Pylon", "Forge"]


def test_no_more_is_ordered_than_can_be_paid_for():
    advice = defend({"Hatchery": 1, "Spawning_Pool": 1}, {"Zealot": 9}, economy={"minerals": 0, "mineral_rate": 0})
    assert (advice.holds, advice.build, advice.orders) == (False, {}, [])
    assert "nothing can be made in time" in advice.reason


def raid(unit, need, chance=0.7, wait=2000):
    threat = Threat(unit=KINDS[unit].name, probability=chance, earliest_frame=NOW, likely_frame=NOW + wait)
    return {"needs": Needs(**{need: Need(probability=chance, likely_frame=NOW + wait)}), "threats": [threat]}


def test_the_need_for_anti_air_starts_the_defence_before_a_mutalisk_hatches():
    own, calm = {"Command_Center": 1, "Barracks": 1, "Vulture": 12}, {"wait": None, "risk": 0.02}
    advice = defend(own, {"Zergling": 2}, **calm, **raid("Mutalisk", "anti_air"))
    assert (advice.holds, advice.reason[:9], advice.units["Zerg_Mutalisk"] > 3) == (False, "mutalisks", True)
    assert {"Engineering_Bay", "Missile_Turret"} <= set(names(advice))
    assert "Vulture" not in names(advice)
    assert defend(own | {"Goliath": 12}, {"Zergling": 2}, **calm, **raid("Mutalisk", "anti_air")).holds
    assert defend(own, {"Zealot": 2}, **calm, **raid("Corsair", "anti_air")) is None


def test_turrets_are_still_ordered_when_the_mutalisks_are_here():
    assert "Missile_Turret" in names(defend({"Command_Center": 1, "Engineering_Bay": 1}, {"Mutalisk": 6}, wait=240))


def test_cloak_takes_a_detector():
    own, coming = {"Command_Center": 1, "Marine": 20}, {"wait": None, "risk": 0.02, **raid("Dark_Templar", "detection")}
    blind = defend(own, {"Zealot": 2}, **coming)
    assert blind.build == {"Terran_Engineering_Bay": 1, "Terran_Missile_Turret": 1}
    assert "no detector" in blind.reason
    assert defend(own | {"Missile_Turret": 1}, {"Zealot": 2}, **coming).holds


def test_a_worker_rush_is_met_with_workers_and_the_first_fighters():
    advice = defend(
        {"Command_Center": 1, "Barracks": 1}, {"Zealot": 0}, wait=None, risk=0.05, frame=2400, intruding_workers=5
    )
    assert (advice.holds, advice.units, advice.frame) == (False, {"Protoss_Probe": 5}, 2640)
    assert "meet them with" in advice.reason
    assert "Marine" in names(advice)


def can_start(name, ready, busy, larvae):
    """But for money. There is one of each producer."""
    kind, maker = KINDS[name], name_of(KINDS[name].made_by)
    needs = [*map(name_of, kind.requires), *["Pylon"] * (name in ("Forge", "Gateway"))]
    is_free = name not in busy or name in ("Drone", "Zergling") or (kind.building and not kind.provides)
    return set(needs) <= set(ready) and (larvae > 0 if maker == "Larva" else maker in ready) and is_free


def obey(race, depot, provider):
    """What a bot has as a 4-pool that it expected from the start arrives. It makes workers when no order is due."""
    worker, minerals, advice = name_of(WORKERS[race]), 50, None
    things, mined, larvae = [(name, -9999) for name in (depot, *[worker] * 4, *[provider] * (race == "Zerg"))], [], 3
    for frame in range(0, FOUR_POOL.likely_frame, 12):
        ready = [name for name, started in things if frame >= started + build_time(name)]
        room = sum(KINDS[name].provides for name in ready) - sum(KINDS[name].supply for name, _ in things)
        mined.append(0.045 * ready.count(worker))
        minerals += 12 * mined[-1]
        larvae = min(larvae + (frame % 348 == 0), 3)
        if frame % 240 == 0:
            economy = {"minerals": minerals, "mineral_rate": np.mean(mined[-60:]), "supply_total": 24 + room}
            rows = [row(name, started, frame) for name, started in things]
            rows += [row("Larva")] * larvae * (race == "Zerg")
            outlook = {"frame": frame, "wait": None, "risk": 0.0, "rush": FOUR_POOL}
            advice = defend({worker: 0}, {"Zergling": 0}, unfinished=rows, last=advice, economy=economy, **outlook)
        busy = [name for name, started in things if frame < started + build_time(name)]
        owned = [KINDS[name].name for name, _ in things]
        due = (each for each in advice.orders if each.start_by <= frame + LEAD and each.have > owned.count(each.unit))
        wishes = [*(each.unit.split("_", 1)[1] for each in due), worker if room >= 2 else provider]
        name = next((name for name in wishes if can_start(name, ready, busy, larvae)), None)
        if name and minerals >= (kind := KINDS[name]).minerals and room >= kind.supply:
            maker = name_of(kind.made_by)
            minerals, larvae = minerals - kind.minerals, larvae - (maker == "Larva")
            if race == "Zerg" and kind.building:
                things.remove(next(each for each in things if each[0] == maker))
            things += [(name, frame)] * (1 + (name == "Zergling"))
    return ready


@pytest.mark.parametrize(
    ("start", "least"),
    [
        (("Terran", "Command_Center", "Supply_Depot"), {"Bunker": 1, "Marine": 2, "SCV": 8}),
        (("Protoss", "Nexus", "Pylon"), {"Photon_Cannon": 1, "Probe": 8}),
        (("Zerg", "Hatchery", "Overlord"), {"Sunken_Colony": 1, "Drone": 7}),
    ],
)
def test_a_bot_that_expects_a_four_pool_and_obeys_is_ready_for_it(start, least):
    ready = obey(*start)
    assert all(ready.count(name) >= count for name, count in least.items()), ready


def lists_in(path, players=(0, 1), **options):
    recording = read_recording(path)
    reports = (report for player in players for report in reports_of(recording, player, **options))
    return [(recording, each) for each in reports if each.response.defend and each.response.defend.orders]


def test_every_list_in_bots_games_can_be_carried_out(real_data):
    """`python -m benchmarks.results --only orders` does the same for all of them."""
    paths = sorted(real_data.glob("engine-games/*.npz"))[::60]
    lists = [each for path in paths for each in lists_in(path)]
    assert sum("would hold" in report.response.defend.reason for _, report in lists) > 10
    assert [(report.frame, fault) for game, report in lists if (fault := fault_in(game, report))] == []


def test_the_checker_passes_the_samples_lists_and_finds_what_is_spoiled():
    lists = [each for path in SAMPLES[:3] for each in lists_in(path, [0])]
    assert [(report.frame, fault) for game, report in lists if (fault := fault_in(game, report))] == []
    game, report = next(each for each in lists if each[1].response.defend.orders[0].start_by >= each[1].frame)
    advice = report.response.defend
    *others, last = advice.orders
    spoiled = {
        "is finished after": [*others, replace(last, start_by=last.start_by + 24)],
        "lacks": [replace(last, unit="Terran_Battlecruiser", have=1)],
        "cannot be paid for": [replace(last, unit="Protoss_Pylon", have=99, start_by=report.frame)],
        "does not say so": [replace(last, start_by=0)],
        "build has": [],
    }
    for fault, orders in spoiled.items():
        response = SimpleNamespace(defend=replace(advice, orders=orders))
        assert fault in fault_in(game, replace(report, response=response))


@pytest.mark.parametrize("hide_race", [False, True])
@pytest.mark.parametrize(
    ("race", "building", "fact"), [("Zerg", "Spawning_Pool", "early_pool"), ("Protoss", "Gateway", "proxy")]
)
def test_against_a_rush_nobody_is_told_to_expand(race, building, fact, hide_race):
    stage = Stage(race, 9600)
    stage.make(building, 1100, beside(stage.enemy_home if race == "Zerg" else stage.home), seen=1500).scout(1500)
    alarmed = [report for report in reports_of(stage.recording(), hide_race=hide_race) if report.facts[fact] > 0.8]
    assert alarmed[0].frame < 2000
    assert not any(word in report.response.opening for report in alarmed for word in ("expand", "center"))
    assert alarmed[0].response.decisive
    assert not alarmed[0].response.defend.holds
