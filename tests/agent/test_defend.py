"""What to survive: `defend`, and the openings that are ruled out."""

import numpy as np
import pytest

from comsat.agent.defend import Means, advise_defence, first_danger
from comsat.agent.reports import Attack
from comsat.game.rules import TYPE_IDS, UNITS, type_id
from tests.games import Stage, beside, reports_of

MEANS = Means(frame=3000, minerals=300, gas=0, mineral_rate=0.5, gas_rate=0, supply_used=24, workers=12)


def counts(**named):
    found = np.zeros(TYPE_IDS)
    found[[type_id(name) for name in named]] = list(named.values())
    return found


def defend(race, own, enemy, means=MEANS, wait=720):
    enemy_race = UNITS[type_id(next(iter(enemy)))].race
    return advise_defence(
        race, counts(**own), counts(**own), means, (int(means.frame) + wait, 150), counts(**enemy), [enemy_race]
    )


def test_only_an_attack_or_rush_that_is_likely_soon_counts():
    assert first_danger(3000, Attack(likely_frame=9000, value=500), {"early_pool": 0.2}) is None
    assert first_danger(7000, Attack(likely_frame=9000, value=500), {"early_pool": 0.9}) == (9000, 500)
    assert first_danger(2400, Attack(likely_frame=9000, value=500), {"early_pool": 0.9}) == (3600, 175)


def test_what_is_advised_holds_once_it_is_built():
    own = {"Hatchery": 2, "Spawning_Pool": 1}
    before = defend("Zerg", own, {"Zealot": 7})
    assert (before.holds, before.units) == (False, {"Protoss_Zealot": 7})
    assert "Zerg_Sunken_Colony" in before.build
    assert before.reason.endswith("would hold")
    after = defend("Zerg", own | {name[5:]: count for name, count in before.build.items()}, {"Zealot": 7})
    assert (after.holds, after.build) == (True, {})


def test_a_bot_with_no_production_is_told_what_it_lacks():
    advice = defend("Terran", {"Command_Center": 2}, {"Zergling": 8}, wait=1400)
    assert list(advice.build) == ["Terran_Barracks", "Terran_Marine"]


def test_what_cannot_hit_air_does_not_hold_it():
    own = {"Gateway": 2, "Forge": 1, "Zealot": 9}
    assert defend("Protoss", own, {"Zergling": 32}).holds
    assert list(defend("Protoss", own, {"Mutalisk": 4}).build) == ["Protoss_Photon_Cannon"]


def test_cloak_takes_a_detector():
    own = {"Barracks": 1, "Marine": 20}
    assert defend("Terran", own, {"Dark_Templar": 1}).build == {"Terran_Engineering_Bay": 1, "Terran_Missile_Turret": 1}
    assert defend("Terran", own | {"Missile_Turret": 1}, {"Dark_Templar": 1}).holds


def test_no_more_is_advised_than_can_be_paid_for():
    advice = defend(
        "Zerg", {"Hatchery": 1, "Spawning_Pool": 1}, {"Zealot": 9}, MEANS._replace(minerals=0, mineral_rate=0)
    )
    assert (advice.holds, advice.build) == (False, {})
    assert "nothing can be made" in advice.reason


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


def test_an_unfinished_barracks_is_not_counted_on():
    own, rush = counts(Command_Center=1, Barracks=1), ((3600, 175), counts(Zergling=6), ["Zerg"])
    assert advise_defence("Terran", own, own, MEANS, *rush).holds
    assert advise_defence("Terran", own, counts(Command_Center=1), MEANS, *rush).build == {"Terran_Marine": 2}
