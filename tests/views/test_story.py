"""What a report says, against the game and the agent."""

import copy
import dataclasses
import re

import msgspec
import numpy as np
import pytest

from comsat.agent.agent import Options, advise
from comsat.agent.reports import Chance
from comsat.errors import ComsatError
from comsat.features.losses import IS_WORKER
from comsat.game.builds import Step
from comsat.game.facts.verdicts import facts_in_hindsight
from comsat.game.fog import fog_view, play, setup_of
from comsat.game.outcome import outcome_of
from comsat.game.pressure import attack_threshold, pressure_on
from comsat.game.recording import read_recording
from comsat.game.rows import COMPLETED, GONE
from comsat.game.rules import IS_BUILDING, VALUE, type_id
from comsat.game.summary import summarise
from comsat.models.model import load_model
from comsat.replays.games import parse_game
from comsat.review.account import Account
from comsat.review.facts import with_facts
from comsat.review.timeline import GameTimeline
from comsat.views.model_page import tree_scene
from comsat.views.story.belief import verdict_on
from comsat.views.story.board import board_of
from comsat.views.story.builds import build_orders
from comsat.views.story.odds import turning_points
from comsat.views.story.page import game_page, live_parts, story_of, tell
from comsat.views.terminal.advice import AdviceView
from tests.views.pages import LONGER, RUSH


@pytest.fixture(scope="module")
def recording():
    return read_recording(LONGER)


@pytest.fixture(scope="module")
def story(recording):
    return story_of(recording, load_model(), 0)


def test_the_curves_are_the_agents_own(recording, story):
    *_, full, fog = story.data["scenes"]["odds"].lines
    for line, view in (fog, "fog"), (full, "full"):
        reports = advise(recording, setup_of(recording, 0, view), load_model())
        assert line.ys == pytest.approx([report.win_probability for report in reports], abs=1e-3)


def test_a_turning_point_counts_only_what_died_in_it(recording, story):
    units, counted = recording.rows.units, 0
    dead = units[(units["player"] == 0) & (units["flags"] & (GONE | COMPLETED) == GONE | COMPLETED)]
    for turn in story.text["turns"]:
        if lost := re.search(r"lost ([\d,]+) and", turn.cause):
            counted += 1
            assert (
                lost[1] == f"{VALUE[dead['type'][(turn.start < dead['frame']) & (dead['frame'] <= turn.end)]].sum():,}"
            )
    assert counted


def test_arrivals_are_the_games(recording, story):
    units = recording.rows.units
    mutalisks = units[(units["type"] == type_id("Mutalisk")) & (units["flags"] & COMPLETED != 0)]
    (course,) = (course for course in story.text["account"].courses if course.unit == "Zerg_Mutalisk")
    assert course.arrived == mutalisks["frame"].min() < course.seen

    frame = story.data["frames"][45]
    hatched = mutalisks[mutalisks["frame"] <= frame]
    alive = {*hatched["unit"]} - {*hatched["unit"][hatched["flags"] & GONE != 0]}
    (row,) = (row for row in story.data["army"] if row["label"] == "Mutalisk")
    assert row["true"][45] == len(alive) > 0


def test_attacks_facts_and_needs_are_set_against_the_games_own(recording, story):
    account, pressures = story.text["account"], pressure_on(recording, 0)
    assert account.pressures.tolist() == pressures.tolist()
    first = np.flatnonzero(pressures >= attack_threshold(np.arange(len(pressures)) * 240))[0]
    assert any(attack.start <= first * 240 <= attack.end for attack in account.attacks)
    units = recording.rows.units
    dead = units["type"][(units["player"] == 0) & (units["flags"] & (GONE | COMPLETED) == GONE | COMPLETED)]
    assert story.text["account"].base_losses().sum() == VALUE[dead] @ (IS_WORKER | IS_BUILDING)[dead]
    truths = facts_in_hindsight(load_model().fact_set(), summarise(recording), 1)
    assert {each.name for each in story.text["facts"] if each.truth} == {name for name in truths if truths[name]}
    (mutalisks,) = (course for course in story.text["account"].courses if course.unit == "Zerg_Mutalisk")
    assert [need.frame for need in account.needs if need.alert.of == "anti_air"] == [mutalisks.arrived]


def test_a_users_own_fact_is_drawn_and_judged(recording):
    model = with_facts(load_model(), 'any_lair = "a lair by frame 14400"')
    (fact,) = (each for each in story_of(recording, model).text["facts"] if each.name == "any_lair")
    assert fact.truth and fact.chances[-1] > 0.9 and "any_lair" not in load_model().facts


def test_a_one_sided_report_has_the_same_fog_and_no_truth(recording, story):
    one_sided = story_of(fog_view(recording, 0), load_model())
    for alone, whole in zip(one_sided.data["board"]["moments"], story.data["board"]["moments"], strict=True):
        assert whole["enemy"] and alone == whole | {"enemy": b""}
    assert one_sided.data["scenes"]["odds"].lines[-1] == story.data["scenes"]["odds"].lines[-1]
    assert [order.player for order in one_sided.text["orders"]] == [0]
    assert one_sided.text["account"].lost(0) == story.text["account"].lost(0) > 0


def test_how_the_rows_are_cut_makes_no_difference(recording, story):
    setup = setup_of(recording, 0)
    timeline = GameTimeline(setup, whole=True)
    for frame, rows in play(recording, setup_of(recording, 0, "full"), step=377):
        timeline.update(frame, rows, [])
    timeline.finish()
    assert board_of(timeline, story.text["account"].battles) == story.data["board"]


def test_a_report_on_sighting_is_shown_and_leaves_the_steps_even(recording, story):
    setup, model = setup_of(recording, 0), load_model()
    reports, timeline = list(advise(recording, setup, model, Options(on_sight=True))), GameTimeline(setup, whole=True)
    timeline.update(recording.header.frames, recording.rows, reports)
    timeline.finish()
    data = tell(summarise(recording), model, Account(timeline, 1)).data
    assert [advice.frame for advice in data["advice"]] == [report.frame for report in reports]
    assert len(reports) > data["reports"] and data["army"] == story.data["army"]


def test_a_hidden_proxy_shows_as_started_and_never_seen():
    text = story_of(read_recording(RUSH), load_model(), 0).text
    gateways = [each for each in text["sightings"] if "gateway" in each.label]
    assert [(each.started, each.seen) for each in gateways] == [(1772, 0), (2114, 0)]
    assert text["orders"][1].opening.id == "P.proxy.gates"


def test_turning_points_are_the_large_swings(recording, story):
    timeline = GameTimeline(setup_of(recording, 0), whole=False)
    chances = [0.5] * 10 + [0.65] + [0.8] * 10 + [0.75] * 10 + [0.3] * 10
    timeline.reports = [
        msgspec.structs.replace(report, win_probability=chance)
        for report, chance in zip(story.text["timeline"].reports, chances, strict=False)
    ]
    turns = [(turn.start // 240, turn.end // 240, turn.before, turn.after) for turn in turning_points(timeline, [])]
    assert turns == [(9, 11, 0.5, 0.8), (30, 31, 0.75, 0.3)]


def test_an_openings_own_typical_build_aligns_with_it_and_a_change_shows(recording):
    model, game = load_model(), summarise(recording)
    opening = build_orders(game, model)[1].opening
    steps = [Step(step.frame, step.type) for step in opening.typical]

    def remarks(build):
        players = game.players[0], dataclasses.replace(game.players[1], build=build)
        nearest = build_orders(dataclasses.replace(game, players=players), model)[1].nearest
        return next([pair.remark for pair in each.pairs] for each in nearest if each.opening is opening)

    usual = ["as usual"] * len(steps)
    assert remarks(steps) == usual
    assert remarks([*steps, Step(8560, type_id("Hydralisk_Den"))]) == [*usual, "extra"]
    assert remarks(steps[:-1]) == [*usual[:-1], "missing"]


@pytest.mark.parametrize(
    ("chances", "led_from", "missed"), [((0.27, 0.25), None, False), ((0.6, 0.2), 0, False), ((0.2, 0.6), None, True)]
)
def test_only_a_clear_lead_is_called_one(story, chances, led_from, missed):
    named = (Chance(id=id_, name=id_, probability=chance) for id_, chance in zip("ab", chances, strict=True))
    openings = sorted(named, key=lambda opening: -opening.probability)
    verdict = verdict_on([msgspec.structs.replace(story.text["timeline"].reports[0], openings=openings)], "a")
    assert (verdict.led_from, verdict.missed) == (led_from, missed)


@pytest.mark.parametrize("elsewhere", [True, False])
def test_a_label_with_no_games_is_never_drawn_against_another_openings_build(recording, elsewhere):
    model, game = copy.deepcopy(load_model()), summarise(recording)
    label = build_orders(game, model)[1].opening
    for side in "ZvP", "ZvZ":
        openings = model.sides[side].catalogue.openings
        openings[:] = [each for each in openings if each.id != label.id] + [copy.copy(label)] * (
            elsewhere and side == "ZvP"
        )
    label.typical, label.games = [], 0
    html = live_parts(story_of(recording, model))["html"]
    assert ("Its typical build, as played in ZvP" in html, "has no typical build" in html) == (elsewhere, not elsewhere)
    assert ('data-key="1-1" open' in html) == elsewhere


def test_the_terminal_and_the_page_give_one_result(real_data, capsys):
    stopped = read_recording(real_data / "recordings" / "299493801c.npz")
    AdviceView("game", setup_of(stopped, 0)).end(outcome_of(stopped), None)
    result = capsys.readouterr().out.splitlines()[-1].removesuffix(".")
    assert result.startswith("No result on record; ") and result in game_page("game", stopped, load_model())


@pytest.mark.parametrize("frames", [0, 1, 241])
def test_a_game_that_ends_at_once_against_an_unseen_random_enemy_has_a_page(frames):
    recording, change = fog_view(read_recording(RUSH), 0), msgspec.structs.replace
    own, enemy = recording.header.players
    players = change(own, left=None), change(enemy, race="Unknown", random=True, start=None, left=None)
    header, (rows,) = change(recording.header, frames=frames, players=players), recording.rows.split([frames])
    page = game_page("short.npz", dataclasses.replace(recording, header=header, rows=rows), load_model())
    assert "<small>Random</small>" in page and "Not clear" in page


def test_a_dendrogram_has_a_join_for_each_merge_and_a_bar_for_each_build():
    catalogue = load_model().sides["ZvT"].catalogue
    scene = tree_scene(catalogue)
    assert len(scene.lines) == len(catalogue.tree)
    assert sorted(area.xs[0] for area in scene.areas if area.tone == "own") == list(range(len(catalogue.tree) + 1))
    with pytest.raises(ComsatError, match="damaged"):
        tree_scene(msgspec.structs.replace(catalogue, tree=np.full_like(catalogue.tree, 1e9)))


def test_real_files_of_each_kind_have_a_page_under_3_mb(real_data):
    twenty_minutes = real_data / "recordings" / "00af9fcdb6.npz"
    others = [min(real_data.glob(pattern)) for pattern in ("bot-games/*.npz", "dumps/*.xz")]
    for path in [twenty_minutes, *others, *sorted(real_data.glob("replays/*.rep"))[::10]]:
        page = game_page(path.name, parse_game(path.read_bytes()), load_model())
        assert "The whole build" in page and len(page.encode()) < 3_000_000
