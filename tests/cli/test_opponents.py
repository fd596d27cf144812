"""`comsat opponents learn`."""

import json
from dataclasses import replace as with_fields

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from comsat.agent.agent import Agent
from comsat.agent.history import Histories
from comsat.cli.app import app
from comsat.game.facts.verdicts import facts_in_hindsight
from comsat.game.fog import fog_view, setup_of
from comsat.game.recording import SAMPLE_GAME, write_recording
from comsat.game.summary import summarise
from tests.commands import comsat, comsat_json
from tests.ladders.folders import game, replay_of, saved
from tests.replays.writer import leave


@pytest.fixture(scope="module")
def names(sample):
    return [player.name for player in sample.header.players]


def test_a_game_is_learned_once_and_a_bad_file_costs_nothing(model, sample, names, tmp_path):
    (tmp_path / "cut.rep").write_bytes(b"nonsense")
    learn = "opponents", "learn", tmp_path / "cut.rep", SAMPLE_GAME, SAMPLE_GAME, "--write-dir", tmp_path / "h"
    assert (
        names[1] in comsat(*learn, "--me", "nobody", status=1).stderr
    )  # taken as others' game, until the name is right
    for added in 1, 0:
        error, line = comsat_json(*learn, "--me", names[0].upper(), status=1)
        assert "cut.rep" in error["error"]
        assert line == {"opponent": names[1], "added": added, "games": 1}
    (shown,) = comsat_json("opponents", names[1], "--write-dir", tmp_path / "h")
    (matchup,), summary = shown["matchups"], summarise(sample)
    assert matchup["openings"] == [model.label(summary, 1)]
    assert "Terran_Marine" in matchup["soonest"]
    true = [name for name, holds in facts_in_hindsight(model.fact_set(), summary, 1).items() if holds]
    assert true
    assert all(matchup["facts"][name] > 0.35 for name in true)


def test_a_game_that_was_played_live_is_not_learned_again(model, sample, names, tmp_path):
    agent = Agent(setup_of(sample, 0))
    agent.update(sample.header.frames, sample.rows)
    Histories(tmp_path, tmp_path).add(names[1], agent.past_game("3f9c0b", 0))
    write_recording(fog_view(sample, 0), tmp_path / "own.npz")
    assert comsat_json("opponents", "learn", tmp_path, "--me", names[0], "--write-dir", tmp_path)[0]["added"] == 0


def learn(*arguments):
    result = CliRunner().invoke(app, ["opponents", *map(str, arguments)], catch_exceptions=False)
    return result.stdout if "--json" not in arguments else list(map(json.loads, result.stdout.splitlines()))


def test_others_games_teach_both_players_builds_and_no_result(model, tmp_path):
    recording = game("0e634c4f88", 9600, winner=1)
    for seed in range(3):
        (tmp_path / f"{seed}.rep").write_bytes(replay_of(recording, [(9590, 0, leave())], seed))
    for added in 3, 0:
        lines = learn("learn", tmp_path, "--write-dir", tmp_path / "h", "--json")
        assert lines == [{"opponent": name, "added": added, "games": 3} for name in ("Bot", "Rival")]
    (shown,) = learn("Rival", "--write-dir", tmp_path / "h", "--json")
    assert [shown[key] for key in ("won", "lost", "watched")] + [shown["matchups"][0]["played"]] == [0, 0, 3, {}]
    (race,) = shown["races"]
    assert (race["repeats"], [build["id"] for build in race["builds"]]) == (2, [model.label(summarise(recording), 1)])
    assert "steady, repeating its last against that race in 2 of 2" in learn("Rival", "--write-dir", tmp_path / "h")


def test_a_file_of_both_sides_fills_in_what_scouting_missed(model, tmp_path):
    recording, histories = game("0e634c4f88", 9600, winner=1), Histories(tmp_path, tmp_path)
    blind = saved(recording)
    blind = with_fields(blind, rows=blind.rows._replace(sightings=blind.rows.sightings[:0]))
    agent = Agent(setup_of(blind, 0))
    agent.update(blind.header.frames, blind.rows)
    histories.add("Rival", replace(agent.past_game("live", 1), build="mine"))
    truth = facts_in_hindsight(model.fact_set(), summarise(recording), 1)

    def after(file):
        (line,) = learn("learn", file, "--me", "Bot", "--write-dir", tmp_path, "--json")
        (past,) = histories.load("Rival").games
        assert (line["added"], line["filled"], past.game, past.build, past.won) == (0, 1, "live", "mine", False)
        return past

    (tmp_path / "game.rep").write_bytes(replay_of(recording))
    past = after(tmp_path / "game.rep")
    assert {past.facts[name] for name in ("fast_expand", "proxy") if name in past.facts} <= {0.01, 0.99}
    assert (past.facts["fast_expand"] > 0.5, past.attack) == (truth["fast_expand"], None)
    write_recording(recording, tmp_path / "game.npz")
    past = after(tmp_path / "game.npz")
    assert max(past.pressure) >= past.attack[1] > 0
    (build,) = learn("Rival", "--write-dir", tmp_path, "--json")[0]["races"][0]["builds"]
    assert build["attack"]["frame"] <= past.attack[0]
