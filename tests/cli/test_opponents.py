"""`comsat opponents learn`."""

import pytest

from comsat.agent.agent import Agent
from comsat.agent.history import Histories
from comsat.game.facts.verdicts import facts_in_hindsight
from comsat.game.fog import fog_view, setup_of
from comsat.game.recording import SAMPLE_GAME, write_recording
from comsat.game.summary import summarise
from tests.commands import comsat, comsat_json


@pytest.fixture(scope="module")
def names(sample):
    return [player.name for player in sample.header.players]


def test_a_game_is_learned_once_and_a_bad_file_costs_nothing(model, sample, names, tmp_path):
    (tmp_path / "cut.rep").write_bytes(b"nonsense")
    learn = "opponents", "learn", tmp_path / "cut.rep", SAMPLE_GAME, SAMPLE_GAME, "--write-dir", tmp_path / "h"
    assert names[1] in comsat(*learn, "--me", "nobody", status=1).stderr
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
