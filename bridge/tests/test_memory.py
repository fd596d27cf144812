"""The runtime and Python read each other's histories, and draw the same from them."""

import json
import os
import shutil
from datetime import timedelta
from pathlib import Path

import msgspec
import pytest

from bridge.tests.driver import differences, python_plays
from bridge.tests.test_parity import assert_alike
from comsat.agent.history import MAX_HISTORY_BYTES, USUAL_BYTES, Histories, History, file_name, read_history
from comsat.models.model import load_model
from tests.bots.fixtures import SAMPLES
from tests.bots.processes import ROOT

BUILDS = [{"name": "A"}, {"name": "뮤탈"}]


def histories(folder):
    return Histories(folder / "read", folder / "write")


def test_a_game_is_kept_as_python_keeps_it(runtime, bundled_export, tmp_path):
    settings = {"repertoire": BUILDS, "build": "뮤탈", "until": 14400}
    agent, _, _ = python_plays(load_model(), SAMPLES[1], 1, **settings)
    assert runtime.play(bundled_export, SAMPLES[1], 1, folder=tmp_path, winner=1, **settings)["problem"] == ""
    assert [path.name for path in (tmp_path / "write").iterdir()] == [file_name("rival")]
    (game,) = histories(tmp_path).load("rival").games
    expected = agent.past_game(game.game, 1)
    assert abs((game.time - expected.time).total_seconds()) < 600
    actual, expected = (json.loads(msgspec.json.encode(it)) | {"time": None} for it in (game, expected))
    assert (actual.pop("steps"), actual.pop("attack")) == (expected.pop("steps"), expected.pop("attack"))
    for key in "pressure", "lost_workers":
        assert actual.pop(key) == pytest.approx(expected.pop(key), abs=1)
    assert actual.pop("army") == {
        name: pytest.approx(counts, abs=0.11) for name, counts in expected.pop("army").items()
    }
    assert not list(differences(expected, actual))


def test_a_series_that_both_have_played_gives_the_same_advice(runtime, bundled_export, tmp_path):
    model, game = load_model(), (SAMPLES[1], 0)
    for number in range(6):
        settings = {"repertoire": BUILDS, "build": BUILDS[number % 3 % 2]["name"], "until": 4800 + 2400 * number}
        history = histories(tmp_path).load("rival").games
        assert len(history) == number
        agent, response, reports = python_plays(model, *game, number == 4, history=history, **settings)
        # Each plays on a copy, and the two take turns to keep their game.
        shutil.copytree(tmp_path / "write", tmp_path / "read", dirs_exist_ok=True) if number == 3 else None
        folder = tmp_path if number % 2 else shutil.copytree(tmp_path, tmp_path.with_name(f"{tmp_path.name}-{number}"))
        answer = runtime.play(bundled_export, *game, number == 4, folder=folder, winner=number % 3 % 2, **settings)
        assert answer["problem"] == ""
        assert not list(differences({"response": response}, {"response": answer["response"]}))
        assert_alike(reports, answer["reports"])
        if not number % 2:
            histories(tmp_path).add("rival", agent.past_game(f"game-{number}", number % 3 % 2))
    assert "against this opponent" in answer["response"]["build_reason"]


def test_a_history_of_the_first_release_is_read_and_kept_whole(runtime, bundled_export, tmp_path):
    shutil.copytree(ROOT / "tests/release/stored/histories", tmp_path / "read")
    (stored,) = map(read_history, (tmp_path / "read").iterdir())
    before, opponent = stored.games, stored.opponent
    seats = ((sample, player) for sample in SAMPLES for player in (0, 1))
    for seat in seats:
        agent, _, _ = python_plays(load_model(), *seat, until=0)
        if (agent.setup.players[seat[1]].race, agent.setup.players[1 - seat[1]].race) == (
            before[0].race,
            before[0].enemy_race,
        ):
            break
    _, _, reports = python_plays(load_model(), *seat, until=6000, history=before)
    assert reports != python_plays(load_model(), *seat, until=6000)[2]
    assert_alike(
        reports, runtime.play(bundled_export, *seat, until=6000, folder=tmp_path, opponent=opponent)["reports"]
    )
    assert read_history(tmp_path / "write" / file_name(opponent)).games[:-1] == before


def test_names_give_the_files_that_python_looks_for(runtime, bundled_export, tmp_path):
    names = ["../Mr. X\\..", "토끼", "İstanbul \u212a2", "_" + "long name " * 12, "x" * 55, "x" * 56, 'a"b']
    for name in [*names, "?\ufffd?"]:
        runtime.play(bundled_export, SAMPLES[0], until=0, folder=tmp_path, opponent=name)
    assert {path.name for path in (tmp_path / "write").iterdir()} == set(map(file_name, names))
    assert [read_history(tmp_path / "write" / file_name(name)).opponent for name in names] == names


def test_a_waiting_game_is_taken_in_and_an_unknown_key_is_kept(runtime, bundled_export, tmp_path):
    runtime.play(bundled_export, SAMPLES[0], until=0, folder=tmp_path)
    path = tmp_path / "write" / file_name("rival")
    stored = json.loads(path.read_text("utf-8"))
    stored["games"][0] |= {"game": "waiting", "time": "2001-02-03T04:05:06.7+01:30", "later": [1]}
    path.with_suffix(".0123456789ab.json").write_text(json.dumps(stored, indent=2))
    runtime.play(bundled_export, SAMPLES[0], until=0, folder=tmp_path)
    assert list(path.parent.iterdir()) == [path]
    games = json.loads(path.read_text("utf-8"))["games"]
    assert (len(games), games[0]) == (3, stored["games"][0])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:-40], "cut short"),
        (lambda text: text.replace('"version":1', '"version":2'), "newer"),
        (lambda text: text.replace('"frames":0', '"frames":-1'), "a damaged game"),
    ],
    ids=["cut", "newer", "one game"],
)
def test_a_bad_history_is_named_and_passed_over_but_not_lost(runtime, bundled_export, tmp_path, change, cause):
    fresh = runtime.play(bundled_export, SAMPLES[0], until=0, folder=tmp_path, winner=0)
    path = tmp_path / "write" / file_name("rival")
    path.write_text(bad := change(path.read_text("utf-8")), "utf-8")
    answer = runtime.play(bundled_export, SAMPLES[0], until=0, folder=tmp_path)
    assert path.name in answer["problem"]
    assert cause in answer["problem"]
    assert answer["reports"] == fresh["reports"]
    assert [kept.read_text("utf-8") for kept in path.parent.glob("*.unread")] == [bad]
    assert len(read_history(path).games) == 1


def test_a_folder_that_cannot_be_written_is_a_problem_at_the_end(runtime, bundled_export, tmp_path):
    (tmp_path / "write").write_text("a file")
    answer = runtime.play(bundled_export, SAMPLES[0], until=480, folder=tmp_path)
    assert len(answer["reports"]) == 3
    assert "cannot write the history" in answer["problem"]


@pytest.mark.parametrize("step", ["open", "replace"])
def test_a_game_that_ends_while_python_rewrites_is_not_lost(runtime, bundled_export, tmp_path, monkeypatch, step):
    runtime.play(bundled_export, SAMPLES[0], until=0, folder=tmp_path)
    (first,), usual = histories(tmp_path).load("rival").games, getattr(Path, step)

    def interrupted(path, *arguments):
        if path.suffix == ".partial":
            monkeypatch.undo()
            assert runtime.play(bundled_export, SAMPLES[0], until=240, folder=tmp_path)["problem"] == ""
        return usual(path, *arguments)

    monkeypatch.setattr(Path, step, interrupted)
    histories(tmp_path).add("rival", msgspec.structs.replace(first, game="python's", frames=480))
    assert sorted(game.frames for game in histories(tmp_path).load("rival").games) == [0, 240, 480]


def test_what_a_killed_process_left_is_removed_once_it_is_old(runtime, bundled_export, tmp_path):
    folder = tmp_path / "write"
    (turn := folder / Path(file_name("rival")).with_suffix(".lock")).mkdir(parents=True)
    abandoned, in_use, foreign = (folder / f".{name}.partial" for name in ("a" * 32, "b" * 32, "download"))
    for path in abandoned, in_use, foreign:
        path.touch()
    for path in abandoned, foreign, turn:
        os.utime(path, (0, 0))
    runtime.play(bundled_export, SAMPLES[0], until=0, folder=tmp_path)
    assert set(folder.iterdir()) == {in_use, foreign, folder / file_name("rival")}


def test_a_full_history_in_the_read_folder_is_set_aside_once(runtime, bundled_export, tmp_path):
    runtime.play(bundled_export, SAMPLES[0], until=0, folder=tmp_path)
    path = (tmp_path / "write").rename(tmp_path / "read") / file_name("rival")
    stored = json.loads(path.read_text("utf-8"))
    game = stored["games"][0] | {"enemy_race": "Unknown", "race": "Zerg"}
    stored["games"] = [game | {"game": str(year), "time": f"{year}-01-01T00:00:00Z"} for year in (2001, 2002, 2003)]
    # Spaces are quick to read, and a game is copied with them.
    text = json.dumps(stored)
    path.write_text(text.replace('"frames":', '"frames":' + " " * ((MAX_HISTORY_BYTES - len(text)) // 3)))
    for _ in range(2):
        assert runtime.play(bundled_export, SAMPLES[0], until=0, folder=tmp_path)["problem"] == ""
    assert len(list(tmp_path.glob("write/*.full"))) == 1
    assert [game.game for game in read_history(tmp_path / "write" / path.name).games[:-2]] == ["2003"]


@pytest.mark.parametrize("count", [100, 300])
@pytest.mark.parametrize("writer", ["python", "runtime"])
def test_a_long_history_is_thinned_to_its_usual_size(runtime, bundled_export, writer, count, tmp_path):
    game = python_plays(load_model(), SAMPLES[1], until=14400)[0].past_game("new", 0)
    games = [msgspec.structs.replace(game, game=str(at), time=game.time - timedelta(count - at)) for at in range(count)]
    games[0].pressure = None  # as a release wrote it
    (tmp_path / "read").mkdir()
    (tmp_path / "read" / file_name("rival")).write_bytes(msgspec.json.encode(History(opponent="rival", games=games)))
    if writer == "python":
        histories(tmp_path).add("rival", game)
    else:
        assert runtime.play(bundled_export, SAMPLES[1], folder=tmp_path, winner=0, until=14400)["problem"] == ""
    assert (tmp_path / "write" / file_name("rival")).stat().st_size <= USUAL_BYTES
    kept = histories(tmp_path).load("rival").games
    assert [each.won for each in kept] == [True] * (count + 1)
    assert kept[1].is_thinned and [kept[0], *kept[-10:-1]] == [games[0], *games[-9:]]
