import numpy as np
import pytest

from comsat.errors import ComsatError
from comsat.game.rules import UNITS
from comsat.replays.games import parse_game
from comsat.replays.inference.attempts import list_attempts
from comsat.replays.inference.builds import ClueTable
from comsat.replays.inference.trees import bundled_trees
from comsat.replays.rep.commands import parse_commands
from tests.replays import writer as w

CANCEL_LAST, CANCEL_FIRST, CANCEL_MORPH, CANCEL_UPGRADE = b"\x20\xfe\0", b"\x20\0\0", b"\x19", b"\x33"
MERGE, INFANTRY_WEAPONS = b"\x2a", b"\x32\x07"


def terran_steps(label, extra):
    build = parse_game(w.replay(w.DUEL_SCRIPT + extra)).players[0].build
    return [step for step in build if UNITS[step.type].label == label]


def all_accepted(*script):
    """The build order and research by the game's rules alone, with the trees overruled."""
    rows = parse_commands(w.blocks([(frame, 0, *given) for frame, *given in script]), 20_000).rows
    clues = ClueTable(rows, None, 20_000)
    verdicts = clues.judge(bundled_trees()[0], clues.attempts["frame"].astype(np.int64))
    return [(step.frame, UNITS[step.type].label) for step in clues.build(*verdicts)], clues.research(*verdicts)


def test_a_building_starts_after_the_walk_at_its_centre():
    (barracks,) = terran_steps("barracks", [])
    assert 2100 < barracks.frame < 2300
    assert (barracks.x, barracks.y) == (14 * 32, 16 * 32 + 16)


def test_placing_a_building_again_elsewhere_builds_one():
    (barracks,) = terran_steps("barracks", [(2115, 1, w.select(102), w.build("Barracks", 18, 15))])
    assert barracks.x == 20 * 32


def test_two_workers_build_two_buildings():
    later = [(3300 + 30 * at, 1, w.select(103 + at), w.build("Supply_Depot", 6 + 3 * at, 12)) for at in range(2)]
    assert len(terran_steps("supply depot", later)) == 3


def test_a_worker_called_away_leaves_the_building_to_another():
    script = [
        (3300, 1, w.select(103), w.build("Supply_Depot", 22, 16)),
        (3310, 1, w.select(103), w.right_click(300, 300, 7)),
        (3400, 1, w.select(104), w.build("Supply_Depot", 6, 12)),
    ]
    _, depot = terran_steps("supply depot", script)
    assert depot.frame > 3400


def test_pressing_the_key_with_no_money_trains_nothing():
    assert len(terran_steps("SCV", [(frame, 1, w.select(100), w.train("SCV")) for frame in range(14, 60, 4)])) == 5


def test_landing_is_not_building():
    assert all_accepted((100, w.select(1), w.build("Barracks", 5, 5, how=71))) == ([], [])


def test_a_queue_holds_five_and_starts_them_in_turn():
    build, _ = all_accepted((100, w.select(1), *[w.train("Marine")] * 7))
    assert build == [(101 + 361 * place, "marine") for place in range(5)]


def test_what_is_cancelled_counts_only_if_it_had_started():
    queue = 100, w.select(1), w.train("Marine"), w.train("Medic"), w.train("Firebat")
    build, _ = all_accepted(queue, (150, CANCEL_LAST), (200, CANCEL_FIRST))
    assert build == [(101, "marine"), (201, "medic")]


def test_a_morph_goes_to_every_larva_and_zerglings_come_in_pairs():
    build, _ = all_accepted((100, w.select(1, 2, 3), w.morph("Zergling")), (200, w.select(2), CANCEL_MORPH))
    assert build == [(101, "zergling")] * 4


def test_two_templar_make_an_archon():
    assert all_accepted((100, w.select(1, 2, 3, 4, 5), MERGE))[0] == [(101, "archon")] * 2


def test_upgrades_rise_in_level_unless_cancelled():
    _, research = all_accepted(
        (100, w.select(1), INFANTRY_WEAPONS), (200, CANCEL_UPGRADE), (300, INFANTRY_WEAPONS), (5000, INFANTRY_WEAPONS)
    )
    assert [(frame, item.level) for frame, item in research] == [(101, 1), (301, 1), (5001, 2)]


@pytest.mark.parametrize(("players", "limit"), [(2, 200_000), (8, 50_000)])
def test_too_many_attempts_are_refused(players, limit):
    block = w.blocks([(1, 0, w.select(*range(1, 13)), *[w.morph("Drone")] * 50)])
    with pytest.raises(ComsatError, match=f"limit of {limit:,}"):
        list_attempts(parse_commands(block * (limit // 600 + 1), 10).rows, players)
