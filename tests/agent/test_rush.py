"""The rush alarm, and reports on sighting."""

import msgspec
import pytest

from comsat.agent.agent import Agent, Options
from comsat.agent.reports import Rush
from comsat.agent.rush import RushAlarm
from comsat.features.observer import Observer
from comsat.game.fog import play, setup_of
from comsat.game.recording import read_recording
from tests.bots.fixtures import read_game
from tests.games import SAMPLES, Stage, beside, four_pool, reports_of


def extra_frames(recording):
    return [report.frame for report in reports_of(recording, on_sight=True) if report.frame % 240]


def test_a_four_pool_raises_the_alarm_on_sighting_until_it_is_over():
    reports = {report.frame: report.rush for report in reports_of(four_pool(), on_sight=True)}
    assert [frame for frame, rush in reports.items() if rush.alarm] == [
        frame for frame in reports if 2664 <= frame <= 3360 + 1440
    ]
    assert "zergling seen at 1:51" in reports[2664].reason
    assert 2900 < reports[2664].likely_frame < 3800
    assert reports[3312] == Rush(probability=0.99, alarm=True, likely_frame=3312, reason="arrived by 2:19")
    assert (reports[7200].probability, reports[7200].likely_frame) == (0.99, 3360)


def test_workers_and_cannons_are_rushes():
    workers, cannons = Stage("Terran").send_workers(3, 2001), Stage("Protoss")
    cannons.make("Photon_Cannon", 1950, beside(cannons.home), seen=2001)
    for stage in workers, cannons:
        raised = [report for report in reports_of(stage.recording(), on_sight=True) if report.rush.alarm]
        assert (raised[0].frame, raised[0].rush.probability) == (2016, 0.99)


@pytest.mark.parametrize("race", ["Protoss", "Terran", "Zerg"])
def test_a_lone_scout_raises_no_alarm(race):
    reports = reports_of(Stage(race, 7200).send_workers(1, 2001).recording(), hide_race=True)
    assert not any(report.rush.alarm for report in reports)
    assert reports[-1].rush == Rush(probability=0.01)


def test_the_alarm_holds_through_doubt_until_it_is_ruled_out():
    alarm, chances = RushAlarm(0.3), {0: 0.2, 240: 0.4, 480: 0.1, 504: 0.01, 720: 0.01, 960: 0.2, 5280: 0.5, 5520: 0.9}
    rushes = [alarm.update(Rush(probability=chance), frame, 0) for frame, chance in chances.items()]
    assert [rush.alarm for rush in rushes] == [False, True, True, True, False, False, False, True]
    assert all(rush.reason for rush in rushes if rush.alarm)


def test_what_is_telling():
    stage = Stage("Protoss", 9000)
    stage.make("Gateway", 1000, beside(stage.enemy_home), seen=2001).make("Gateway", 1000, stage.natural, seen=2101)
    stage.make("Zealot", 2000, stage.natural, seen=3001)
    for seen in 3501, 3551, 3651, 3701, 7001:  # the first near, an attack, and the first of another visit
        stage.make("Zealot", 2000, beside(stage.home), seen)
    assert extra_frames(stage.recording()) == [2016, 3024, 3504, 3552, 3672, 7008]


def test_a_look_is_telling_unless_there_was_one_just_before():
    assert extra_frames(Stage("Zerg").scout(2016).scout(2496).scout(3504).recording()) == [2016, 3504]


@pytest.mark.parametrize(("sample", "view", "hide_race"), [(1, "fog", True), (5, "fog", False), (2, "full", False)])
def test_the_regular_reports_are_the_same_on_sight(sample, view, hide_race):
    game = read_game(SAMPLES[sample], 18_000 if view == "fog" else 6000)
    plain, on_sight = (
        reports_of(game, 1, view, hide_race, on_sight=wanted, features=True, samples=2) for wanted in (False, True)
    )
    assert [report for report in on_sight if report.frame % 240 == 0] == plain
    assert len(on_sight) > len(plain) + 5
    assert all(report.frame % 24 == 0 for report in on_sight)


def test_an_alarm_that_a_sighting_raised_is_the_same_with_no_report_of_it():
    stage = Stage("Zerg").send_workers(3, 2001, killed=2100)
    plain, on_sight = (reports_of(stage.recording(), on_sight=wanted) for wanted in (False, True))
    assert [report for report in on_sight if report.frame % 240 == 0] == plain
    assert (plain[9].frame, plain[9].rush.alarm) == (2160, True)
    assert plain[9].rush.probability < 0.3


@pytest.mark.parametrize("step", [7, 24, 5000])
def test_how_rows_are_cut_makes_no_difference_on_sight(step):
    game = read_game(SAMPLES[3], 6000)
    agent = Agent(setup_of(game, 0), options=Options(on_sight=True))
    reports = [report for chunk in play(game, agent.setup, step) for report in agent.update(*chunk)]
    assert msgspec.json.encode(reports) == msgspec.json.encode(reports_of(game, on_sight=True))


def test_an_observer_that_goes_ahead_sees_what_the_first_will():
    game = read_recording(SAMPLES[0])
    setup = setup_of(game, 0, hide_race=True)
    observer = Observer(setup)
    for frame, rows in play(game, setup):
        ahead = observer.ahead(frame, rows)
        observer.update(frame, rows)
        assert ahead.vector().tolist() == observer.vector().tolist()
