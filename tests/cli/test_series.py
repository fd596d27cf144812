"""`--remember` and `--read-dir`: a game is advised with what the bot knew of its opponent by then."""

import dataclasses
import datetime
import shutil

import pytest
from msgspec.structs import replace

from comsat.agent.history import Histories
from comsat.cli.replay import replay
from comsat.cli.review import review
from comsat.errors import ComsatError
from comsat.game.recording import write_recording
from comsat.replays.sources import find_sources
from comsat.review.series import Series
from tests.commands import comsat, comsat_json
from tests.games import four_pool


@pytest.fixture
def games(tmp_path):
    """Me meets Rival in games 8, 9 and 11, and Other in game 10."""
    (folder := tmp_path / "games").mkdir()
    for number in range(8, 12):
        game = four_pool(3000 + 250 * number)
        names = "Me", "Other" if number == 10 else "Rival"
        players = tuple(replace(each, name=name) for each, name in zip(game.header.players, names, strict=True))
        write_recording(
            dataclasses.replace(game, header=replace(game.header, players=players)), folder / f"{number}.npz"
        )
    return folder


def remembered(model, folder, read_dir=None):
    series = Series(find_sources([str(folder)]), lambda _: [0], model, read_dir)
    return series, [len(series.histories(source).get(0, ())) for source in series.sources]


def test_each_game_remembers_those_before_it_once(model, games):
    shutil.copy(games / "9.npz", games / "9 again.npz")
    (games / "0.npz").write_text("damaged")
    assert remembered(model, games)[1] == [0, 1, 1, 0, 2, 0]


def test_a_history_counts_only_up_to_the_game_itself(model, games, tmp_path):
    series, _ = remembered(model, games)
    first, second = series.histories(series.sources[-1])[0]
    Histories(tmp_path, tmp_path).add("Rival", first, replace(second, time=first.time + datetime.timedelta(hours=1)))
    assert remembered(model, games, str(tmp_path))[1] == [0, 1, 0, 2]


def test_replay_plays_a_folder_in_order(games):
    lines = comsat_json("replay", games, "--remember", "--me", "ME")
    facts = [line["facts"] for line in lines if line["frame"] == 0]
    assert [line["file"] for line in lines if line["frame"] == 0] == [str(games / f"{at}.npz") for at in range(8, 12)]
    assert facts[0] == facts[2]
    assert facts[0]["early_pool"] < facts[1]["early_pool"] < facts[3]["early_pool"]


def test_what_cannot_be_remembered_is_explained(games):
    wrong = {
        "nobody is named I": {"me": "I"},
        "it holds no histories": {"read_dir": str(games)},
        "no such folder": {"read_dir": str(games / "read")},
        "not both": {"read_dir": str(games), "remember": True},
    }
    for message, options in wrong.items():
        with pytest.raises(ComsatError, match=message):
            replay([str(games)], **options)


def test_a_report_remembers_the_games_beside_it(games, tmp_path):
    said = comsat("report", "11.npz", "--remember", "--out", tmp_path / "game.html", cwd=games).stderr
    assert "Remembering 2 earlier games against Rival" in said


def test_a_review_studies_again_the_games_that_have_a_memory(games, capsys):
    for remember, studied in (False, 4), (True, 2), (True, 0):
        review([str(games)], ["me"], remember=remember, jobs=1, as_json=True)
        assert f"new to the cache: {studied}" in capsys.readouterr().err
