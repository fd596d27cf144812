import pytest

from comsat.game.fog import fog_view
from comsat.game.rush import rush_on
from tests.games import Stage, beside


def zerglings(count, finished, seen=None, frames=6000):
    stage = Stage("Zerg", frames)
    for _ in range(count):
        stage.make("Zergling", finished - 420, beside(stage.home), seen)
    return stage.recording()


@pytest.mark.parametrize(
    ("count", "finished", "arrival"),
    [(6, 3000, 3000), (6, 3001, 3024), (5, 3000, None), (6, 3700, None), (10, 5760, 5760), (20, 5761, None)],
)
def test_an_army_must_be_worth_an_attack_and_come_in_time(count, finished, arrival):
    assert rush_on(zerglings(count, finished), 0) == arrival


@pytest.mark.parametrize(("count", "arrival"), [(2, None), (3, 1008)])
def test_three_workers_are_a_rush(count, arrival):
    recording = Stage("Protoss").send_workers(count, 1000).recording()
    assert (rush_on(recording, 0), rush_on(recording, 1)) == (arrival, None)


def test_a_cannon_counts_from_its_start_and_only_near_us():
    stage = Stage("Protoss")
    stage.make("Photon_Cannon", 2000, beside(stage.enemy_home)).make("Pylon", 2000, beside(stage.home))
    assert rush_on(stage.make("Photon_Cannon", 2400, beside(stage.home)).recording(), 0) == 2400


def test_one_side_knows_of_a_rush_once_it_is_seen():
    assert rush_on(fog_view(zerglings(6, 3000, seen=3100), 0), 0) == 3120
    assert rush_on(fog_view(zerglings(6, 3000), 0), 0) is None
