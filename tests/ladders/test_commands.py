"""`review`, `train` and `opponents learn`, on folders as the ladders leave them."""

import datetime
import json
import shutil

import pytest
from msgspec.structs import replace
from typer.testing import CliRunner

from comsat.agent.agent import Agent
from comsat.agent.history import Histories
from comsat.cli.app import app
from comsat.game.fog import setup_of
from comsat.game.recording import write_recording
from comsat.ladders.folder import LadderFolder
from comsat.training.corpus import load_corpus
from tests.ladders.folders import aiide_reports, game, replay_of, saved, sc_docker_game
from tests.replays import writer as w

NOON = datetime.datetime(2026, 1, 1, 12, tzinfo=datetime.UTC)


def comsat(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result


def comsat_json(*arguments):
    return list(map(json.loads, comsat(*arguments, "--json").stdout.splitlines()))


def remember(folder, recording, id_, winner):
    agent = Agent(setup_of(recording, 0))
    agent.update(recording.header.frames, saved(recording).rows)
    Histories(folder, folder).add("Rival", agent.past_game(id_, winner))


def review(*paths):
    return comsat_json("review", *paths, "--me", "bot", "--jobs", 1)[-1]


def causes(found):
    return {group["key"]: group["lost"]["count"] for group in found["groups"]["cause"]}


@pytest.fixture(scope="module")
def docker(tmp_path_factory):
    """A loss that the bot did not know of, a game in which it was killed, and one in which it never started."""
    games = tmp_path_factory.mktemp("games")
    lost, other = game(), game("ec9b286d44", 4800)
    first = sc_docker_game(games / "GAME_A", {"winner": "Rival"})
    for at in 0, 1:
        (first / f"player_{at}.rep").write_bytes(replay_of(lost))
    write_recording(saved(lost, game="a", time=NOON), first / "write_0" / "comsat-game-1.npz")
    (first / "write_0" / "comsat-game-2.npz").touch()
    remember(first / "write_0", lost, "a", None)
    second = sc_docker_game(games / "GAME_B", {"is_crashed": True}, ({"is_winner": True}, None), bots=("Rival", "Bot"))
    (second / "player_0.rep").write_bytes(replay_of(other, seed=5))
    write_recording(saved(game("ec9b286d44", 4320), game="b", ended=False), second / "write_1" / "comsat-game-1.npz")
    sc_docker_game(games / "GAME_C", {"is_crashed": True}, (None, {}), frames=0)
    return games


def test_a_review_has_each_game_once_with_the_ladders_result(docker, tmp_path):
    found = review(docker, "--out", tmp_path)
    told = [(each["kind"], each["won"], each["ending"], each["facts_are_true"]) for each in found["games"]]
    assert told == [
        ("recording", False, "played", True),
        ("recording", False, "crash", True),
        ("result", False, "crash", False),
    ]
    own = tmp_path / "own.npz"
    write_recording(saved(game(winner=1)), own)
    assert causes(found) == {"crash": 2} | causes(review(own))
    assert "The bot crashed" in (tmp_path / "index.html").read_text("utf-8")
    assert "won by a ruling" in (tmp_path / found["games"][1]["page"]).read_text("utf-8")
    assert [each["won"] for each in review(docker / "GAME_A" / "write_0")["games"]] == [False]


def test_training_takes_the_states_from_the_recording_and_the_enemys_build_from_the_replay(docker):
    ladder = LadderFolder([str(docker)])
    corpus = load_corpus(ladder.games, jobs=1, ladder=ladder)
    assert sorted(each.summary.outcome for each in corpus.games) == [(1, "ladder"), (1, "ruling")]
    assert all(list(each.vectors) == [0] and len(each.starts[1]) and not corpus.errors for each in corpus.games)


def test_learning_adds_the_killed_game_and_corrects_and_fills_in_the_other(docker, tmp_path):
    shutil.copytree(docker / "GAME_A" / "write_0", tmp_path, dirs_exist_ok=True)
    learn = "opponents", "learn", docker, "--me", "Bot", "--write-dir", tmp_path
    assert comsat_json(*learn) == [{"opponent": "Rival", "added": 1, "games": 2, "corrected": 1, "filled": 1}]
    assert comsat_json(*learn) == [{"opponent": "Rival", "added": 0, "games": 2}]
    assert {each.game: each.won for each in Histories(tmp_path, tmp_path).load("Rival").games} == {
        "a": False,
        "b": False,
    }


def test_the_managers_results_overrule_a_replay_and_a_history(tmp_path):
    won, unsaved = game(frames=4800), game("ec9b286d44", 3600)
    (replays := tmp_path / "replays" / "BOT").mkdir(parents=True)
    (replays / "00012-BOT_RIVA.REP").write_bytes(replay_of(won, [(4790, 1, w.leave())]))
    remember(read := tmp_path / "bots" / "Bot" / "read", unsaved, "x", 0)
    slow = {"won": True, "timers": [{"frameCount": 320}]}
    lines = [aiide_reports(12, 4750, slow, {}), aiide_reports(13, 3590, {}, {"won": True})]
    lines += [aiide_reports(14, 9000, {"won": True}, {}), aiide_reports(15, 900, {}, {"won": True}, ("A", "B"))]
    (tmp_path / "results.txt").write_text("".join(lines))
    found = review(tmp_path)
    assert ([each["won"] for each in found["games"]], causes(found)) == ([False, False, True], {"slow_frames": 1})
    assert "skipped 2: game that only the results" in comsat("review", replays, "--me", "Bot", "--json").stderr
    (line,) = comsat_json("opponents", "learn", tmp_path / "results.txt", "--me", "Bot", "--write-dir", read)
    assert (line["corrected"], Histories(read, read).load("Rival").games[0].won) == (1, False)


@pytest.mark.parametrize(
    ("name", "won"),
    [("Bot vs Rival Fighting Spirit CTR_1F.rep", False), ("0123-Bot_Riva-TvZ.rep", False), ("game.rep", None)],
)
def test_a_replays_name_says_who_saved_it_and_so_who_lost(name, won, tmp_path):
    (tmp_path / name).write_bytes(replay_of(game(frames=4800), [(4799, 1, w.right_click(5, 5))]))
    assert review(tmp_path)["games"][0]["won"] is won


def test_a_bot_is_found_by_its_name_on_the_ladder(tmp_path):
    folder = sc_docker_game(tmp_path / "GAME_A", {"winner": "Bot"})
    (folder / "player_0.rep").write_bytes(replay_of(game(frames=4800, names=("x1", "x2")), [(4790, 0, w.leave())]))
    (found,) = review(tmp_path)["games"]
    assert [found[key] for key in ("kind", "player", "won", "opponent")] == ["rep", 1, True, "Rival"]


def test_basil_keeps_a_log_only_after_a_crash(tmp_path):
    (logs := tmp_path / "Bot" / "logs").mkdir(parents=True)
    (logs / "CTR_2E_bot.log").touch()
    (logs / "CTR_2E_game.log").touch()
    assert causes(review(tmp_path)) == {"crash": 1}


def test_two_versions_are_compared_on_the_histories_since_losses_are_saved_first(tmp_path):
    remember(tmp_path / "one", game(frames=960), "x", 0)
    (past,) = Histories(tmp_path / "one", tmp_path / "one").load("Rival").games
    games = [replace(past, game=str(at), won=at % 10 == 0 if at < 20 else at % 10 != 0) for at in range(40)]
    for folder, count in (tmp_path / "old", 20), (tmp_path / "new", 40):
        Histories(folder, folder).add("Rival", *games[:count])
    write_recording(saved(game(frames=960, winner=1), game="20"), tmp_path / "new" / "comsat-game-1.npz")
    (change,) = review(tmp_path / "new", "--before", tmp_path / "old")["comparison"]["opponents"]
    assert (change["before"], change["now"]) == ({"won": 2, "games": 20}, {"won": 18, "games": 20})
    shown = comsat("review", tmp_path / "new", "--before", tmp_path / "old", "--me", "Bot", "--out", tmp_path / "out")
    assert "It helped" in shown.stdout and "It helped" in (tmp_path / "out" / "index.html").read_text("utf-8")
