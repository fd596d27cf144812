import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from filelock import FileLock
from msgspec.structs import replace

from comsat.agent import history as history_module
from comsat.agent.agent import Agent, Options
from comsat.agent.history import Histories, file_name, read_history
from comsat.agent.repertoire import Build
from comsat.errors import ComsatError
from comsat.game.fog import setup_of
from tests.games import Stage, beside

BUILDS = Options(repertoire=(Build("Bio", "T.barracks.marines"), Build("Bunker"), Build("Gates", "P.core.gates")))
VERSION_1 = """{"format": "comsat-history", "version": 1, "opponent": "Rival", "games": [
 {"game": "a", "time": "2026-01-02T03:04:05Z", "map": "Python", "frames": 9000, "race": "Terran", "enemy_race": "Zerg",
  "won": false, "build": "FE", "steps": [[2100, "Terran_Barracks"]], "finished_by": {"Zerg_Zergling": 2750},
  "evidence": {"frame": 8880, "scouted": 1,
   "started_by.Zerg_Spawning_Pool": 1100, "started_after.Zerg_Spawning_Pool": 1050}}]}"""


@pytest.fixture(scope="module")
def five_pool():
    stage = Stage("Zerg", 3600)
    return (
        stage.make("Spawning_Pool", 1071, beside(stage.enemy_home), seen=2000)
        .make("Zergling", 2290, stage.enemy_home, seen=2750)
        .recording()
    )


def meet(game, history=(), id_="a", winner=1, build=None):
    agent = Agent(setup_of(game, 0), options=BUILDS, history=history)
    first = agent.response
    reports = agent.update(game.header.frames, game.rows, build or first.build)
    return first, reports[0], agent.past_game(id_, winner)


@pytest.fixture(scope="module")
def past_game(five_pool):
    return meet(five_pool)[2]


def test_memory_sharpens_the_prior_and_brings_threats_forward(five_pool, past_game):
    stranger, known = meet(five_pool)[1], meet(five_pool, [past_game] * 3)[1]
    assert stranger.openings[0].id != known.openings[0].id == "Z.early_pool.rush"
    before, after = ({threat.unit: threat.earliest_frame for threat in report.threats} for report in (stranger, known))
    assert after["Zerg_Zergling"] < before["Zerg_Zergling"] - 200
    assert after["Zerg_Mutalisk"] >= before["Zerg_Mutalisk"]


def test_the_bandit_settles_on_the_build_that_wins_and_leaves_it_when_it_loses(five_pool):
    history, chosen = [], []
    for number in range(24):
        build = meet(five_pool, history)[0].build
        won = build == ("Bunker" if number < 8 else "Bio")
        history.append(meet(five_pool, history, str(number), 0 if won else 1, build)[2])
        chosen.append(build)
    assert chosen[3:8] == ["Bunker"] * 5
    assert chosen[-3:] == ["Bio"] * 3
    assert "Gates" not in chosen


def test_a_history_of_version_1_opens_and_teaches(five_pool, tmp_path):
    (tmp_path / file_name("Rival")).write_text(VERSION_1)
    games = Histories(tmp_path, tmp_path).load("Rival").games
    rush = [
        next(each for each in meet(five_pool, history)[1].openings if each.id == "Z.early_pool.rush")
        for history in ([], games)
    ]
    assert rush[1].probability > 5 * rush[0].probability


def test_both_folders_are_read_and_only_one_is_written(past_game, tmp_path):
    Histories(tmp_path / "read", tmp_path / "read").add("Rival", past_game)
    before = (tmp_path / "read" / file_name("Rival")).read_bytes()
    Histories(tmp_path / "read", tmp_path / "write").add("Rival", replace(past_game, game="b"))
    assert [game.game for game in read_history(tmp_path / "write" / file_name("Rival")).games] == ["a", "b"]
    assert (tmp_path / "read" / file_name("Rival")).read_bytes() == before


def test_odd_names_get_files_of_their_own_inside_the_folder(past_game, tmp_path):
    names = ["../x", "..\\x", "CON", "con", "nul.txt", "이영호", "이제동", "a" * 256, "C:", "", " ", "a\nb"]
    histories = Histories(tmp_path / "write", tmp_path / "write")
    for name in names:
        histories.add(name, past_game)
    files = list(tmp_path.rglob("*.json"))
    assert {path.parent for path in files} == {tmp_path / "write"}
    assert len({path.name.lower() for path in files}) == len(names)
    assert sorted(read_history(path).opponent for path in files) == sorted(names)


def test_games_at_once_are_all_kept(past_game, tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(
            pool.map(
                lambda number: Histories(tmp_path, tmp_path).add("Rival", replace(past_game, game=str(number))),
                range(24),
            )
        )
    assert len(Histories(tmp_path, tmp_path).load("Rival").games) == 24


def test_a_kill_in_mid_write_loses_nothing(past_game, tmp_path):
    histories = Histories(tmp_path, tmp_path)
    histories.add("Rival", past_game)
    dying = (
        "import os, sys; from comsat.agent.history import *; os.fsync = lambda _: os._exit(9); "
        "histories = Histories(sys.argv[1], sys.argv[1]); histories.add('Rival', histories.load('Rival').games[0])"
    )
    assert subprocess.run([sys.executable, "-c", dying, tmp_path]).returncode == 9
    histories.add("Rival", replace(past_game, game="b"))
    assert len(histories.load("Rival").games) == 2


@pytest.mark.parametrize("content", ["", VERSION_1[:200], json.dumps(json.loads(VERSION_1) | {"version": 2})])
@pytest.mark.parametrize("folder", ["read", "write"])
def test_a_history_that_cannot_be_read_is_kept_aside(past_game, content, folder, tmp_path):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / file_name("Rival")).write_text(content)
    histories = Histories(tmp_path / "read", tmp_path / "write")
    with pytest.raises(ComsatError, match="comsat-rival"):
        read_history(histories.files()[0])
    assert histories.load("Rival").games == []
    histories.add("Rival", past_game)
    assert histories.load("Rival").games == [past_game]
    assert [path.read_text() for path in (tmp_path / "write").glob("*.unread")] == [content]


def test_an_absurd_number_is_remembered_and_does_no_harm(five_pool, past_game, tmp_path):
    histories = Histories(tmp_path, tmp_path)
    histories.add("Rival", replace(past_game, evidence={"minerals": 2.0**31 - 1, "gas": float("nan"), "frame": 1}))
    assert json.loads((tmp_path / file_name("Rival")).read_text())["games"][0]["evidence"] == {
        "minerals": 1e9,
        "frame": 1,
    }
    assert 0 < meet(five_pool, histories.load("Rival").games)[1].openings[0].probability <= 1


def test_the_absurd_number_that_the_first_release_wrote_is_read(tmp_path):
    (tmp_path / "h.json").write_text(VERSION_1.replace('"scouted": 1', '"minerals": 2147483647.0'))
    assert read_history(tmp_path / "h.json").games[0].evidence["minerals"] == 1e9


def test_one_bad_game_costs_no_other(past_game, tmp_path):
    stored = json.loads(VERSION_1)
    stored["games"].insert(0, stored["games"][0] | {"game": "bad", "frames": -1})
    (tmp_path / file_name("Rival")).write_text(json.dumps(stored))
    histories = Histories(tmp_path, tmp_path)
    with pytest.raises(ComsatError, match="would not read back"):
        histories.add("Rival", replace(past_game, game="worse", frames=-1))
    histories.add("Rival", replace(past_game, game="b"))
    assert [game.game for game in histories.load("Rival").games] == ["a", "b"]
    assert [json.loads(path.read_text()) for path in tmp_path.glob("*.unread")] == [stored]


def test_a_full_history_sets_its_older_games_aside(past_game, tmp_path, monkeypatch):
    histories = Histories(tmp_path, tmp_path)
    for game in "abc":
        histories.add("Rival", replace(past_game, game=game))
    with monkeypatch.context() as patch:
        patch.setattr(history_module, "MAX_HISTORY_BYTES", (tmp_path / file_name("Rival")).stat().st_size)
        histories.add("Rival", replace(past_game, game="d"))
        assert [game.game for game in histories.load("Rival").games] == ["c", "d"]
    assert [len(read_history(path).games) for path in tmp_path.glob("*.full")] == [4]


def test_a_held_lock_loses_no_game(past_game, tmp_path):
    histories = Histories(tmp_path, tmp_path)
    histories.add("Rival", past_game)
    with FileLock(tmp_path / "comsat.lock"):
        histories.add("Rival", replace(past_game, game="b"))
        assert len(histories.load("Rival").games) == 2
    histories.add("Rival", replace(past_game, game="c"))
    assert [len(read_history(path).games) for path in histories.files()] == [3]


def test_only_our_own_abandoned_partial_files_are_removed(past_game, tmp_path):
    abandoned, in_use, foreign = (tmp_path / f".{name}.partial" for name in ("a" * 32, "b" * 32, "download"))
    for path in abandoned, in_use, foreign:
        path.touch()
    for path in abandoned, foreign:
        os.utime(path, (0, 0))
    Histories(tmp_path, tmp_path).add("Rival", past_game)
    assert set(tmp_path.glob(".*.partial")) == {in_use, foreign}


def test_what_a_build_is_for_steers_from_the_first_game_until_results_outweigh_it(five_pool):
    builds = Build("Greedy", never_against=("early_pool",)), Build("Safe", good_against=("early_pool",))
    history, chosen = [], []
    for number in range(20):
        agent = Agent(setup_of(five_pool, 0), options=Options(repertoire=builds), history=history)
        response = agent.update(3600, five_pool.rows)[-1].response
        chosen.append((response.build, response.build_reason))
        past = agent.past_game(str(number), int(response.build == "Safe"))
        history.append(replace(past, build=response.build))
    assert chosen[0] == ("Safe", "good against early pool (99%)")
    assert [build for build, _ in chosen[-3:]] == ["Greedy"] * 3


def test_a_full_history_in_the_read_folder_is_set_aside_once(past_game, tmp_path, monkeypatch):
    games = [replace(past_game, game=id_, time=past_game.time + timedelta(at)) for at, id_ in enumerate("abcdefgh")]
    Histories(tmp_path / "read", tmp_path / "read").add("Rival", *games[:6])
    monkeypatch.setattr(history_module, "MAX_HISTORY_BYTES", (tmp_path / "read" / file_name("Rival")).stat().st_size)
    for game in games[6:]:
        Histories(tmp_path / "read", tmp_path / "write").add("Rival", game)
    assert [game.game for game in read_history(tmp_path / "write" / file_name("Rival")).games] == list("efgh")
    assert len(list(tmp_path.glob("write/*.full"))) == 1


def test_keys_of_a_later_release_outlast_a_rewrite_and_a_corrected_result(past_game, tmp_path):
    stored, histories = json.loads(VERSION_1), Histories(tmp_path, tmp_path)
    stored["games"][0]["later"] = {"rush": [1, None]}
    (tmp_path / file_name("Rival")).write_text(json.dumps(stored))
    histories.add("Rival", replace(past_game, game="b"), replace(histories.load("Rival").games[0], won=True))
    old, new = json.loads((tmp_path / file_name("Rival")).read_text())["games"]
    assert (old["later"], old["won"], "later" in new) == ({"rush": [1, None]}, True, False)
