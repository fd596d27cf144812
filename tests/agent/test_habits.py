import pytest
from msgspec.structs import replace

from comsat.agent.agent import Agent, Options
from comsat.agent.rush import MEMORY_THRESHOLD
from comsat.game.fog import play, setup_of
from comsat.game.recording import read_recording
from comsat.models.model import load_model
from tests.games import SAMPLES, Stage, beside, four_pool, reports_of


def meet(game, history=(), **options):
    agent = Agent(setup_of(game, 0), options=Options(**options), history=history)
    return [report for chunk in play(game, agent.setup) for report in agent.update(*chunk)], agent.past_game("a", 1)


def zerg(**starts):
    """Each building is seen at frame 2,640."""
    stage = Stage("Zerg", 7200)
    for name, frame in starts.items():
        stage.make(name, frame, beside(stage.enemy_home), seen=2640)
    return stage.recording()


OVERPOOL, HATCHERY = zerg(Spawning_Pool=1850), zerg(Hatchery=2380)


@pytest.fixture(scope="module")
def rushes():
    return [meet(four_pool())[1]] * 3


def test_three_rushes_raise_the_alarm_at_frame_0_with_the_reason(rushes):
    stranger, known = (meet(four_pool(), history)[0][0] for history in ((), rushes))
    assert not stranger.rush.alarm and known.rush.alarm
    assert known.facts["early_pool"] > 0.8
    assert abs(known.rush.likely_frame - rushes[0].rush) < 240
    assert "pool in 3 of the last 3 games, arriving about 2:" in known.rush.reason
    assert known.fact_reasons["early_pool"] == "in 3 of the last 3 games"
    assert known.response.defend.orders


def test_a_new_build_overrules_the_memory_at_the_first_sighting(rushes):
    stranger, known = (meet(HATCHERY, history)[0] for history in ((), rushes))
    assert known[10].facts["early_pool"] > 0.5
    assert known[11].facts["hatchery_first"] == pytest.approx(stranger[11].facts["hatchery_first"], abs=0.1)
    assert not known[-1].rush.alarm


def test_one_sighting_narrows_three_builds_to_one(rushes):
    pool, hatchery = (meet(game)[1] for game in (OVERPOOL, HATCHERY))
    hatchery = replace(hatchery, facts=hatchery.facts | {"lurkers_first": 0.01, "mutalisks_first": 0.99})
    pool = replace(pool, facts=pool.facts | {"lurkers_first": 0.99, "mutalisks_first": 0.01})
    lurkers = {
        name: [report.facts["lurkers_first"] for report in meet(game, [rushes[0], pool, hatchery] * 3)[0][10:12]]
        for name, game in (("pool", OVERPOOL), ("hatchery", HATCHERY))
    }
    assert lurkers["pool"][0] == lurkers["hatchery"][0] == pytest.approx(0.35, abs=0.15)
    assert lurkers["pool"][1] > 0.65 > 0.15 > lurkers["hatchery"][1]


def test_games_as_another_race_count_but_not_those_of_another_of_theirs(rushes):
    def first(**fields):
        return meet(four_pool(), [replace(game, **fields) for game in rushes])[0][0]

    assert first(race="Zerg").facts["early_pool"] > 0.6
    assert first(enemy_race="Terran") == meet(four_pool())[0][0]


def test_a_longer_way_delays_the_remembered_rush(rushes):
    nearer = [
        replace(it, evidence=it.evidence | {"rush_distance": it.evidence["rush_distance"] - 1800}) for it in rushes
    ]
    usual, later = (meet(four_pool(), history)[0][0].rush.likely_frame for history in (rushes, nearer))
    assert 300 < later - usual <= 400


def test_a_game_of_an_earlier_release_still_warns_of_its_attack(rushes):
    old = [replace(game, pressure=None, rush=None, army={}, lost_workers=[], attack=(3360, 300)) for game in rushes]
    reports, _ = meet(four_pool(), old)
    assert reports[0].rush.alarm and reports[10].attack.probability > 0.6


def test_a_bot_that_rushes_now_and_then_raises_no_alarm_before_it_is_scouted(rushes):
    calm = meet(HATCHERY)[1]
    first = meet(HATCHERY, [calm, rushes[0], calm] * 3)[0][0].rush
    assert load_model().rush.threshold < first.probability < MEMORY_THRESHOLD and not first.alarm


def test_the_workers_that_earlier_games_cost_raise_the_risk_before_they_died(rushes):
    def risks(lost):
        return [report.risk for report in meet(four_pool(), [replace(it, lost_workers=lost) for it in rushes])[0]]

    untold, unharmed, harmed, cut_short = map(risks, ([], [0] * 5, [0, 0, 0, 9, 9], [0, 0, 0]))
    assert unharmed[6] < untold[6] == cut_short[6] < harmed[6] - 0.15
    assert harmed[0] == unharmed[0]


def test_a_game_that_ends_between_two_steps_keeps_its_last_losses():
    game = read_recording(SAMPLES[0])
    agent = Agent(setup_of(game, 0), options=Options(features=True))
    lost = [report.features["lost_workers"] for report in agent.update(13_200, next(game.rows.split([13_200])))]
    assert agent.past_game("a", None).lost_workers == [*lost[::6], lost[-1]]


def test_a_likely_fact_brings_its_threat_and_its_need():
    stage = Stage("Protoss", 7920)
    for name, frame in (
        ("Gateway", 1900),
        ("Cybernetics_Core", 3300),
        ("Citadel_of_Adun", 4500),
        ("Templar_Archives", 5600),
    ):
        stage.make(name, frame, beside(stage.enemy_home), seen=6000)
    report = reports_of(stage.scout(6000).recording())[26]
    assert report.needs.detection.probability > 0.8 * report.facts["dark_templar_rush"] > 0.5


def test_openings_follow_the_facts():
    for report in reports_of(HATCHERY)[11:]:
        hatchery_first = sum(each.probability for each in report.openings if each.id.startswith("Z.hatch."))
        assert hatchery_first == pytest.approx(report.facts["hatchery_first"], abs=0.1)


def test_a_searched_main_with_no_building_means_a_proxy():
    searched, blind = (
        reports_of(stage.recording())[-1] for stage in (Stage("Protoss", 3600).scout(3360), Stage("Protoss", 3600))
    )
    assert searched.facts["proxy"] > 0.8 > 0.2 > blind.facts["proxy"]
