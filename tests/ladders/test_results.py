import json
import shutil
from collections import Counter

import pytest

from comsat.ladders.aiide import read_aiide_results
from comsat.ladders.folder import LadderFolder
from tests.ladders.folders import aiide_reports, sc_docker_game

SLOW = {"timers": [{"timeInMS": 55, "frameCount": 320}, {"timeInMS": 1000, "frameCount": 0}]}
HUNG = {"crash": True, "gameEndType": "GAME_STATE_NOT_UPDATED_60S"}
DETAILED = {"gameID": 7, "bots": ["Bot", "Rival"], "winner": 1, "crash": -1, "timeout": -1, "duration": "00:05:00"}


def columns(flags, frames=9000, scores="10 20", timers="0 0 0 0 0 0"):
    return "".join(
        f"  7  0  Bot  Rival  (2)Benzene.scx  {flags}  {scores}  {frames}  {times}  {timers}{more}\n"
        for times, more in (("5 0", ""), ("5 6", " /192.0.2.1 /192.0.2.2 20160518_191032 unknown"))
    )


@pytest.mark.parametrize(
    ("text", "winner", "ending"),
    [
        (aiide_reports(7, 9000, {}, {"won": True}), "Rival", "played"),
        (aiide_reports(7, 9000, {"crash": True}, {"crash": True}), "Rival", "crash"),
        (aiide_reports(7, 9000, {"won": True} | SLOW, {}), "Rival", "slow_frames"),
        (aiide_reports(7, 86401, {"score": 9}, {"won": True, "score": 8}), "Bot", "time_limit"),
        (aiide_reports(7, 9000, HUNG, HUNG), None, "crash"),
        (aiide_reports(7, 9000, {}, {"won": True}) + aiide_reports(7, 500, {"won": True}, {}), "Bot", "played"),
        (columns("true false false false"), "Bot", "played"),
        (columns("true true false false"), "Rival", "crash"),
        (columns("false false false false", timers="0 0 0 3 10 0"), "Bot", "slow_frames"),
        (columns("true false false true", 85716), "Rival", "time_limit"),
        (
            "Game ID Round Winner\n 7 1 Rival Bot - Bot (4)Python.scx 9000 5 4 0 0 0 321 0 0 /a /b 1_2 3_4",
            "Rival",
            "slow_frames",
        ),
        (
            " 7 1 Bot Rival Rival - (2)Heartbreak Ridge.scx 9000 STARCRAFT_CRASH 5 4 0 0 0 0 0 0 a b 1_2 3_4",
            "Bot",
            "crash",
        ),
        (" 7 1 Bot Rival Rival - (4)Python.scx -1 NO_REPORT 5 4 0 0 0 0 0 0 a b 1_2 3_4", None, "crash"),
        (f"var detailedResults = [\n{json.dumps(DETAILED)},\n];", "Rival", "played"),
    ],
)
def test_the_managers_results_of_every_year(text, winner, ending):
    (result,), unread = read_aiide_results("results.txt", text)
    assert (None if result.winner is None else result.bots[result.winner], result.ending, unread) == (
        winner,
        ending,
        [],
    )


@pytest.mark.parametrize(
    ("result", "scores", "winner", "ending"),
    [
        ({"winner": "Rival", "loser": "Bot"}, (), 1, "played"),
        ({"is_crashed": True}, (None, {"is_winner": True}), 1, "crash"),
        ({"is_crashed": True}, ({}, {"is_crashed": True, "kill_score": 82592760}), 0, "crash"),
        ({"is_crashed": True}, (), None, "crash"),
        ({"is_gametime_outed": True}, ({"kill_score": 5, "razing_score": 5}, {"kill_score": 9}), 0, "time_limit"),
        ({"is_realtime_outed": True, "is_crashed": None}, (None, None), None, "real_time"),
    ],
)
def test_sc_dockers_results_in_a_folder_and_in_a_zip(result, scores, winner, ending, tmp_path):
    sc_docker_game(tmp_path / "games" / "GAME_1", result, scores, slow_rows=(11, 1))
    for path in tmp_path / "games", shutil.make_archive(tmp_path / "all", "zip", tmp_path / "games"):
        (found,) = LadderFolder([str(path)]).results.values()
        assert (found.winner, found.ending, found.slow) == (winner, ending, (bool(scores), False))


def test_what_cannot_be_read_is_told_and_a_bots_own_results_are_not(tmp_path):
    (tmp_path / "results.txt").write_text(aiide_reports(1, 900, {"won": True}, {}) + '{"gameID": 2, "reportingB')
    (tmp_path / "results_Rival.txt").write_text("4pool 3 1\n")
    (sc_docker_game(tmp_path / "GAME_1", {}) / "result.json").write_text('{"bots": ["Bo')
    folder = LadderFolder([str(tmp_path)])
    assert (len(folder.results), len(folder.remarks), len(folder.errors)) == (1, 1, 1)
    assert "the first being 3" in folder.remarks[0] and "result.json: it is no result" in str(folder.errors)
    assert "holds no results" in str(LadderFolder([str(tmp_path / "results_Rival.txt")]).errors)


@pytest.mark.parametrize(
    ("name", "endings"),
    [
        ("aiide-manager-2014-results.txt", {"played": 179, "crash": 71, "slow_frames": 16, "time_limit": 9}),
        ("aiide-manager-2016-detailed-results.txt", {"played": 164, "crash": 18, "slow_frames": 8, "time_limit": 10}),
        ("sc-docker-result-crashed.json", {"crash": 1}),
    ],
)
def test_real_results(real_data, name, endings):
    folder = LadderFolder([str(real_data / "results" / name)])
    assert (Counter(result.ending for result in folder.results.values()), folder.remarks) == (endings, [])
