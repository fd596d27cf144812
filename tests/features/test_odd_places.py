"""Buildings that are not where they usually stand."""

from dataclasses import replace

import numpy as np
import pytest

from comsat.game.recording import read_recording
from comsat.game.rows import COMPLETED, DETECTED, LIFTED, SEEN, UNIT_ROW, sorted_by
from comsat.game.rules import DEPOTS
from tests.conftest import ROOT
from tests.games import Stage, beside, reports_of

FIRST, SECOND = 9001, 9002


def last_report(game):
    return reports_of(game, features=True)[-1]


def centers_seen(*sights, looked=None):
    """The last report, after each (frame, unit, place, flags). `looked` is when we saw all the ground."""
    stage = Stage("Terran", 6000)
    places = {"start": stage.enemy_home, "main": beside(stage.enemy_home, 256), "natural": stage.natural}
    game = (stage.scout(looked) if looked else stage).recording()
    rows = [
        (frame, unit, 1, DEPOTS["Terran"], *places[place], 1500, 0, 0, flags | COMPLETED | SEEN | DETECTED)
        for frame, unit, place, flags in sights
    ]
    return last_report(replace(game, rows=game.rows._replace(sightings=sorted_by(np.array(rows, UNIT_ROW), "frame"))))


@pytest.mark.parametrize(
    ("sights", "looked"),
    [
        ([(2300, FIRST, "start", 0), (2400, FIRST, "main", LIFTED), (5000, FIRST, "natural", 0)], None),
        ([(4500, FIRST, "start", LIFTED), (5500, FIRST, "natural", 0)], None),
        ([(2600, FIRST, "main", LIFTED), (5000, FIRST, "natural", 0)], 2880),
        ([(3600, FIRST, "natural", 0)], None),
        ([(5000, FIRST, "natural", 0)], 5520),
        ([(5000, FIRST, "natural", 0)], 2880),
    ],
)
def test_the_first_command_center_is_no_second_wherever_it_flies(sights, looked):
    report = centers_seen(*sights, looked=looked)
    assert report.features["started_by.Terran_Command_Center"] == report.features["natural_taken"] == 0
    assert report.features["main_found"] == 1
    assert "second command" not in report.reason


@pytest.mark.parametrize("first", [[], [(2300, FIRST, "start", 0)], [(5500, FIRST, "start", 0)]])
def test_a_second_command_center_still_counts(first):
    report = centers_seen(*first, (5000, SECOND, "natural", 0), looked=5520 if first else None)
    assert report.features["started_by.Terran_Command_Center"] == pytest.approx(3200, abs=10)
    assert report.features["natural_taken"] > 0


@pytest.mark.parametrize(("race", "gas"), [("Protoss", "Assimilator"), ("Terran", "Refinery"), ("Zerg", "Extractor")])
def test_a_gas_steal_is_neither_a_proxy_nor_their_gas(race, gas):
    stage = Stage(race, 3840)
    report = last_report(stage.make(gas, 2000, beside(stage.home), seen=2040).recording())
    assert [report.features[name] for name in ("gas_steal", "proxy_other", f"started_by.{race}_{gas}")] == [2040, 0, 0]
    assert "our gas stolen at 1:26" in report.reason


def test_a_hatchery_in_our_natural_is_told():
    stage = Stage("Zerg", 3840)
    ours = last_report(stage.make("Hatchery", 2300, stage.atlas.start_at(stage.home).natural, seen=2460).recording())
    theirs = last_report(Stage("Zerg", 3840).make("Hatchery", 2300, stage.natural, seen=2460).recording())
    assert (ours.features["proxy_other"], theirs.features["proxy_other"]) == (1, 0)
    assert "a hatchery in our base" in ours.reason
    assert "our base" not in theirs.reason


def test_a_glimpse_beside_their_depot_does_not_lose_their_start():
    # On frame 4,080 the scout sees the ground beside the first hatchery, and on 4,086 the hatchery.
    features = last_report(read_recording(ROOT / "tests/release/stored/one-sided.npz")).features
    assert (features["main_found"], features["proxy_other"], features["started_by.Zerg_Hatchery.2"]) == (1, 0, 6487)
