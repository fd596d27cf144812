import math

import numpy as np
import pytest

from comsat.combat.battles import BattleFinder, battles_of
from comsat.combat.profiles import RESEARCH_KEYS
from comsat.combat.score import score_battle, warm_up
from comsat.combat.tracking import CAPACITY, LONGEST_BATTLE
from comsat.game.recording import read_recording
from comsat.game.rows import (
    COMPLETED,
    FIGHTING,
    FINISHED,
    GONE,
    HALLUCINATION,
    LOADED,
    RESEARCH_ROW,
    STARTED,
    UNIT_ROW,
    Rows,
    sorted_by,
)
from comsat.game.rules import UNITS, type_id
from tests.games import SAMPLES


@pytest.fixture(scope="module", params=SAMPLES[1::4], ids=lambda path: path.stem)
def game(request):
    warm_up()
    return read_recording(request.param)


def row(frame, unit, player, name, x, flags=0, hp=None):
    kind = UNITS[type_id(name)]
    return frame, unit, player, kind.id, x, 0, kind.hp if hp is None else hp, kind.shields, 0, flags ^ COMPLETED


def stretch(units, research=()):
    units = sorted_by(np.array(units, UNIT_ROW), "frame")
    return Rows(units, units[:0], units[:0], np.array(list(research), RESEARCH_ROW), units[:0])


def find(units, frame=9600, research=()):
    return BattleFinder().update(frame, stretch(units, research))


def skirmish(x=0, first_id=0):
    """A marine kills one of two zerglings at frame 130."""
    return [
        row(0, first_id, 0, "Marine", x),
        row(0, first_id + 1, 1, "Zergling", x + 100),
        row(0, first_id + 2, 1, "Zergling", x + 200),
        row(48, first_id, 0, "Marine", x, FIGHTING),
        row(48, first_id + 1, 1, "Zergling", x + 100, hp=20),
        row(130, first_id + 1, 1, "Zergling", x + 100, GONE),
    ]


def facts(battles):
    return [(b.start, b.end, b.x, b.y, b.lost, b.units.tolist(), b.levels.tolist()) for b in battles]


def test_a_battle_holds_its_units_as_they_were_before_the_first_blow():
    (battle,) = find(skirmish())
    assert (battle.start, battle.end, battle.x, battle.lost) == (24, 144, 66, (0, 25))
    assert battle.units[["player", "x", "hp", "end_hp"]].tolist() == [(0, 0, 40, 40), (1, 100, 35, 0), (1, 200, 35, 35)]


def test_it_is_reported_after_240_quiet_frames_or_when_the_game_ends():
    assert len(find(skirmish(), 144 + 240)) == 1
    finder = BattleFinder()
    assert finder.update(144 + 239, stretch(skirmish())) == []
    assert facts(finder.finish()) == facts(find(skirmish()))
    assert finder.finish() == []


def test_a_rout_ends_it_at_once():
    (battle,) = find([*skirmish(), row(140, 2, 1, "Zergling", 200, GONE)], 144)
    assert battle.lost == (0, 50)


def test_without_a_death_there_is_no_battle():
    assert find(skirmish()[:-1]) == []


def test_units_join_within_reach_with_their_time_of_entry():
    others = [row(100, 7, 0, "Vulture", 100 + 416), row(0, 8, 0, "Goliath", 100 + 417)]
    (battle,) = find([*skirmish(), *others])
    assert battle.units[["frame", "type"]].tolist()[3:] == [(120, type_id("Vulture"))]


@pytest.mark.parametrize(("name", "flags"), [("Marine", LOADED), ("Marine", COMPLETED), ("Archon", HALLUCINATION)])
def test_the_loaded_the_unfinished_and_illusions_stay_out(name, flags):
    assert facts(find([*skirmish(), row(0, 9, 0, name, 50, flags)])) == facts(find(skirmish()))


def test_distant_fights_are_apart_until_they_touch():
    both = skirmish() + skirmish(900, 10)
    assert [len(battle.units) for battle in find(both)] == [3, 3]
    (battle,) = find([*both, row(200, 0, 0, "Marine", 600, FIGHTING), row(200, 12, 1, "Zergling", 700)])
    assert (len(battle.units), battle.lost) == (6, (0, 50))


def test_a_reaver_that_never_shows_fighting_still_makes_a_battle():
    (battle,) = find([row(0, 0, 0, "Reaver", 0), row(0, 1, 1, "Drone", 200), row(99, 1, 1, "Drone", 200, GONE)])
    assert battle.lost == (0, 50)


def test_a_drone_that_becomes_an_extractor_is_not_lost():
    drone = [row(0, 5, 1, "Drone", 50), row(99, 5, 1, "Drone", 50, GONE)]
    assert find([*skirmish(), *drone])[0].lost == (0, 75)
    assert find([*skirmish(), *drone, row(99, 6, 1, "Extractor", 60, COMPLETED)])[0].lost == (0, 25)


def test_an_endless_fight_is_cut():
    blows = [row(frame, 0, 0, "Marine", 0, FIGHTING) for frame in range(240, 9000, 120)]
    (battle,) = find(skirmish() + blows)
    assert LONGEST_BATTLE - 120 <= battle.end - battle.start <= LONGEST_BATTLE


def test_only_research_finished_by_the_start_counts():
    weapons, stim = RESEARCH_KEYS["Terran_Infantry_Weapons"], RESEARCH_KEYS["Stim_Packs"]
    research = [(1, 0, *weapons, 2, FINISHED), (2, 0, *stim, 1, STARTED), (99, 0, *weapons, 3, FINISHED)]
    (battle,) = find(skirmish(), research=research)
    assert battle.levels[0][weapons] == battle.levels.sum() == 2


def test_the_score_is_the_change_in_the_ltd2_lead():
    late = [row(100, 7, 0, "Vulture", 500)]
    assert score_battle(find(skirmish())[0]).real == pytest.approx(math.sqrt(35) * 5 / 8)
    assert score_battle(find(skirmish() + late)[0]).real == pytest.approx(
        math.sqrt(35) * 5 / 8 - math.sqrt(80) * 20 / 30 * (1 - 24 / 120)
    )


def test_the_baseline_is_what_the_script_would_have_done():
    units = [row(0, 0, 0, "Marine", 0), row(0, 1, 1, "Guardian", 50), row(48, 0, 0, "Marine", 0, FIGHTING)]
    score = score_battle(find([*units, row(200, 1, 1, "Guardian", 50, GONE)])[0])
    assert score.real == pytest.approx(math.sqrt(150) * 20 / 30)
    # The marine gets three shots in, of 4 each, before the guardian's second kills it.
    assert score.baseline == pytest.approx((math.sqrt(150) - math.sqrt(138)) * 20 / 30 - math.sqrt(40) * 6 / 15)


@pytest.mark.parametrize("step", [240, 173])
def test_how_rows_are_cut_into_updates_makes_no_difference(game, step):
    frames, finder, found = [*range(0, game.header.frames, step), game.header.frames], BattleFinder(), []
    for frame, rows in zip(frames, game.rows.split(frames), strict=True):
        battles = finder.update(frame, rows)
        assert all(battle.start < battle.end <= frame for battle in battles)
        found += battles
    assert found
    assert facts(found + finder.finish()) == facts(battles_of(game))


def battles_with(game, units):
    finder = BattleFinder()
    return finder.update(game.header.frames, game.rows._replace(units=units)) + finder.finish()


def test_ids_reavers_flags_and_the_places_of_the_loaded_make_no_difference(game):
    rng, units = np.random.default_rng(0), game.rows.units.copy()
    ids, inverse = np.unique(units["unit"], return_inverse=True)
    units["unit"] = (rng.permutation(len(ids)) * CAPACITY - 99)[inverse]
    units["flags"][units["type"] == type_id("Reaver")] |= FIGHTING
    units["x"][units["flags"] & LOADED != 0] = 1234
    assert facts(battles_with(game, sorted_by(sorted_by(units, "unit"), "frame"))) == facts(battles_of(game))


def test_swapping_the_players_negates_every_score(game):
    units, research = game.rows.units.copy(), game.rows.research.copy()
    units["player"] ^= 1
    research["player"] ^= 1
    finder = BattleFinder()
    swapped = finder.update(game.header.frames, game.rows._replace(units=units, research=research)) + finder.finish()
    scores = np.array([score_battle(battle) for battle in battles_of(game)])
    assert np.array([score_battle(battle) for battle in swapped]) == pytest.approx(-scores)


@pytest.mark.parametrize(("ids", "spread"), [(50, 300), (9000, 300), (9000, 32767)])
def test_odd_rows_give_finite_scores(ids, spread):
    rng = np.random.default_rng(ids)
    units = np.frombuffer(rng.bytes(20_000 * UNIT_ROW.itemsize), UNIT_ROW).copy()
    units["frame"], units["unit"] = np.sort(rng.integers(-50, 500, len(units))), units["unit"] % ids - 20
    units["x"], units["y"] = rng.integers(-spread, spread, (2, len(units)))
    units["flags"] = np.where(rng.random(len(units)) < 0.9, COMPLETED | FIGHTING, units["flags"])
    research = np.frombuffer(rng.bytes(900 * RESEARCH_ROW.itemsize), RESEARCH_ROW).copy()
    research["state"], research["player"], research["kind"] = FINISHED, research["player"] % 3, research["kind"] % 3
    battles = BattleFinder().update(2**70, Rows(units, units[:0], units[:0], research, units[:0]))
    assert battles
    assert np.isfinite([score_battle(battle) for battle in battles]).all()
