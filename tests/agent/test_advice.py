"""What every report promises, in real games; and that plain evidence is read as a player would."""

from itertools import pairwise

import numpy as np
import pytest

from comsat.arrays import sigmoid
from comsat.game.clock import OPENING_FRAMES
from comsat.game.live_units import LiveUnits
from comsat.game.recording import read_recording, write_recording
from comsat.game.rows import of_player
from comsat.game.rules import UNITS
from comsat.game.summary import summarise
from comsat.game.tech import army_types
from comsat.training.examples import examples_of_recording
from tests.games import Stage, beside, reports_of

BY_NAME = {unit.name: unit for unit in UNITS.values()}


@pytest.fixture(scope="module")
def advised(samples):
    return [(game, player, reports_of(game, player, features=True, samples=8)) for game in samples for player in (0, 1)]


def test_every_report_keeps_its_promises(advised):
    for game, player, reports in advised:
        assert [report.frame for report in reports] == list(range(0, game.header.frames + 1, 240))
        for report in reports:
            chances = [opening.probability for opening in report.openings]
            assert sum(chances) == pytest.approx(1)
            assert chances == sorted(chances, reverse=True)
            assert 0 < report.win_probability < 1
            assert report.response.low <= report.response.win_rate <= report.response.high
            assert {threat.unit for threat in report.threats} == {
                unit.name for unit in army_types(game.header.players[1 - player].race)
            }
            for threat in report.threats:
                earliest, likely = threat.earliest_frame or np.inf, threat.likely_frame or np.inf
                assert earliest <= likely
                assert (threat.probability >= 0.5) == (likely <= report.frame + 2880) or abs(
                    threat.probability - 0.5
                ) < 0.02
                assert threat.probability < 0.051 or earliest <= report.frame + 2880
                if report.features[f"first_seen.{threat.unit}"] and "Archon" not in threat.unit:
                    assert threat.probability == 1
                    assert likely <= report.frame


def test_what_is_in_sight_is_a_floor_and_the_impossible_is_absent(advised):
    for _, _, reports in advised:
        assert all(BY_NAME[name].id in (7, 41, 42, 64) for name in reports[1].army)
        for report in reports:
            in_sight = {
                name: count
                for name in BY_NAME
                if BY_NAME[name].supply and (count := report.features.get(f"in_sight.{name}"))
            }
            assert len(report.army_samples) == 8
            for army in report.army, *report.army_samples:
                assert all(army[name] >= count for name, count in in_sight.items())
            assert all(
                sum(BY_NAME[name].supply * count for name, count in army.items()) <= 400 for army in report.army_samples
            )


def test_samples_vary_about_the_expected_army(sample):
    report = reports_of(sample, samples=64)[60]
    tanks = [army.get("Terran_Siege_Tank_Tank_Mode", 0) for army in report.army_samples]
    assert np.mean(tanks) == pytest.approx(report.army["Terran_Siege_Tank_Tank_Mode"], rel=0.2)
    assert np.std(tanks) > 0.5
    assert sum(archetype.probability for archetype in report.archetypes) == pytest.approx(1)


def test_with_nothing_scouted_the_belief_is_the_prior(model):
    catalogue = model.side("Zerg", "Terran").catalogue
    for report in reports_of(Stage("Zerg").recording()):
        assert {opening.id: opening.probability for opening in report.openings} == dict(
            zip(catalogue.ids, catalogue.prior, strict=True)
        )


def test_the_response_is_steady_then_settles_and_advises_an_army(advised):
    changes = [
        sum(one.response.opening != other.response.opening for one, other in pairwise(reports))
        for _, _, reports in advised
    ]
    assert 0 < np.mean(changes) <= 3
    late = [[report.response for report in reports if report.frame >= OPENING_FRAMES] for _, _, reports in advised]
    assert all(len({response.opening for response in responses}) <= 1 for responses in late)
    assert np.mean([bool(response.army) for responses in late for response in responses]) > 0.8


def test_only_what_can_still_be_reached_is_suggested():
    stage = Stage("Protoss")
    stage.make("Barracks", 2100, stage.home, player=0).make("Command_Center", 3300, stage.home, player=0)
    assert reports_of(stage.recording())[-1].response.opening.startswith("T.barracks.expand")


def test_in_the_full_view_the_chances_sum_to_one_and_the_army_is_the_truth(samples):
    for game in samples[:6]:
        first, second = (reports_of(game, player, "full") for player in (0, 1))
        assert [
            one.win_probability + other.win_probability for one, other in zip(first, second, strict=True)
        ] == pytest.approx([1] * len(first), abs=1e-5)
        live_units = LiveUnits()
        live_units.update(of_player(next(game.rows.split([first[-1].frame])).units, 1))
        assert first[-1].army == {
            name: count
            for name, unit in BY_NAME.items()
            if (unit.supply or name == "Zerg_Overlord") and (count := live_units.counts()[unit.id])
        }


def test_the_reported_odds_are_those_that_are_scored(model, sample):
    scored = sigmoid(model.fog_win.log_odds(examples_of_recording(sample, "0" * 8).states(0)))
    reports = reports_of(sample)
    assert [report.win_probability for report in reports] == pytest.approx(scored, abs=1e-5)
    assert reports[0].win_probability == 0.5
    assert reports[-1].win_factors


def test_archives_bring_the_deadline_for_detection_forward():
    plain, teched = (Stage("Protoss", 6720).scout(6480) for _ in range(2))
    for stage in plain, teched:
        for name, frame in ("Pylon", 1200), ("Gateway", 1800), ("Assimilator", 2300), ("Cybernetics_Core", 2900):
            stage.make(name, frame, beside(stage.enemy_home), seen=frame + 300)
    teched.make("Citadel_of_Adun", 4600, beside(teched.enemy_home), seen=6480)
    plain.make("Nexus", 4500, plain.natural, seen=6480)
    teched.make("Templar_Archives", 6000, beside(teched.enemy_home), seen=6480)
    calm, alarmed = (reports_of(stage.recording())[-1] for stage in (plain, teched))
    before, after = ({threat.unit: threat.probability for threat in each.threats} for each in (calm, alarmed))
    assert after["Protoss_Dark_Templar"] > 0.4 > 5 * before["Protoss_Dark_Templar"]
    assert 6720 < alarmed.deadlines.detection < 8000 < calm.deadlines.detection
    assert alarmed.openings[0].id.endswith("dark_templar")
    assert "templar archives started about 4:12" in alarmed.reason
    assert "no natural at 4:32" in alarmed.reason


def test_a_start_that_the_matchup_lacks_is_still_named(model):
    stage = Stage("Protoss", 7200)
    for name, frame in ("Forge", 2100), ("Nexus", 3200), ("Photon_Cannon", 3600), ("Gateway", 3700):
        stage.make(name, frame, stage.natural, seen=frame + 600)
    for name, frame in ("Cybernetics_Core", 4900), ("Stargate", 6000):
        stage.make(name, frame, beside(stage.enemy_home), seen=frame + 600)
    assert reports_of(stage.recording())[-1].openings[0].id.startswith("P.forge.")
    assert model.label(summarise(stage.recording()), 1).startswith("P.forge.")


def test_a_build_that_nobody_plays_is_called_unfamiliar():
    stage = Stage("Terran", 6000).scout(5760)
    for name, frame in (
        ("Engineering_Bay", 1400),
        ("Academy", 2800),
        *(("Barracks", 1800 + 100 * at) for at in range(3)),
        ("Armory", 4200),
    ):
        stage.make(name, frame, beside(stage.enemy_home), seen=frame + 500)
    report = reports_of(stage.recording())[-1]
    assert report.unfamiliar
    assert "unlike any known build" in report.reason


RUSHES = [
    ("Zerg", "Z.early_pool.rush", lambda stage: stage.make("Spawning_Pool", 800, beside(stage.enemy_home), seen=1800)),
    ("Zerg", "Z.early_pool.rush", lambda stage: stage.make("Spawning_Pool", 1071, beside(stage.enemy_home), seen=2400)),
    (
        "Zerg",
        "Z.early_pool.rush",
        lambda stage: stage.make("Spawning_Pool", 1071, stage.enemy_home).make(
            "Zergling", 2290, beside(stage.home), seen=3450
        ),
    ),
    ("Protoss", "P.proxy.gates", lambda stage: stage.make("Gateway", 1800, beside(stage.home, 700), seen=2500)),
    ("Terran", "T.proxy.barracks", lambda stage: stage.make("Barracks", 1900, beside(stage.home, 700), seen=3600)),
    (
        "Terran",
        "T.proxy.barracks",
        lambda stage: (
            stage.make("Barracks", 1900, beside(stage.home, 700)).scout(3600).send_workers(9, 3600, stage.enemy_home)
        ),
    ),
    (
        "Protoss",
        "P.forge.cannon_rush",
        lambda stage: stage.make("Photon_Cannon", 2900, beside(stage.home, 300), seen=3200),
    ),
    *(
        (race, f"{race[0]}.worker.rush", lambda stage: stage.send_workers(5, 1500))
        for race in ("Protoss", "Terran", "Zerg")
    ),
]


@pytest.mark.parametrize(("race", "expected", "write"), RUSHES)
@pytest.mark.parametrize("hide_race", [False, True])
def test_each_rush_is_named_live_and_in_hindsight(model, race, expected, write, hide_race, tmp_path):
    write_recording(write(Stage(race, 3840)).recording(), tmp_path / "rush.npz")
    game = read_recording(tmp_path / "rush.npz")
    assert reports_of(game, hide_race=hide_race)[-1].openings[0].id == expected
    assert model.label(summarise(game), 1) == expected


@pytest.mark.parametrize(
    ("race", "write"),
    [
        ("Zerg", lambda stage: stage.make("Spawning_Pool", 1619, beside(stage.enemy_home), seen=2400)),
        ("Protoss", lambda stage: stage.make("Photon_Cannon", 3000, stage.natural, seen=3200)),
        ("Terran", lambda stage: stage.send_workers(1, 2400)),
    ],
)
def test_usual_play_is_no_rush(race, write):
    openings = reports_of(write(Stage(race)).recording())[-1].openings
    rushes = [opening for opening in openings if "rush" in opening.id or "proxy" in opening.id]
    assert openings[0] not in rushes
    assert sum(opening.probability for opening in rushes) < 0.3
