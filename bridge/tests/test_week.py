"""A ladder author's week: the bot plays on the runtime, and its `read` folder comes home to be learned from."""

import shutil

import pytest

from bridge.tests.test_saving import hand_back
from comsat.agent.history import Histories
from comsat.api import Client, play, setup_of
from comsat.game.outcome import outcome_of
from comsat.game.recording import read_recording, write_recording
from comsat.models.model import load_model
from tests.bots.fixtures import agent, program
from tests.bots.processes import Bot
from tests.bots.script import live_script
from tests.commands import comsat, comsat_json
from tests.games import SAMPLES
from tests.ladders.folders import game

__all__ = ["agent"]

GAMES, KILLED, KILLED_AT = 20, 7, 2700
RIVALS = "Alpha", "Beta", "Gamma"


def schedule():
    """Each game as a recording with its winner, and the bot's seat: that of each sample's loser, and then winners'."""
    for number in range(GAMES):
        sample, rival = SAMPLES[number % len(SAMPLES)], RIVALS[number % 3]
        winner = outcome_of(read_recording(sample)).winner or 0
        player = 1 - winner if number < len(SAMPLES) else winner
        yield game(sample.stem, names=(rival, "MyBot") if player else ("MyBot", rival), winner=winner), player


def play_until_killed(recording, player, model, folder):
    folders = {"read_dir": str(folder / "read"), "write_dir": str(folder / "write")}
    bot = Bot([program("scripted_bot")], {"model": str(model), "save_games": GAMES} | folders)
    bot.start(live_script(recording, player).save(folder / "game.txt"))
    bot.play(KILLED_AT)
    bot.process.kill()
    bot.process.communicate()


def tell(address, recording, player, killed):
    setup = setup_of(recording, player)
    with Client(address, timeout=120) as client:
        client.start(setup)
        for frame, rows in play(recording, setup, 2400):
            if frame <= KILLED_AT or not killed:
                client.update(frame, rows)
        if not killed:
            client.end(recording.header.winner)


def causes(folder):
    (review,) = comsat_json("review", folder, "--me", "MyBot", "--jobs", 1)
    assert len(review["games"]) == GAMES
    losses = (each for each in review["games"] if each["won"] is False)
    return {(each["map"], each["opponent"], each["player"]): (each["ending"], each["post_mortem"]) for each in losses}


@pytest.fixture
def week(runtime, bundled_export, agent, tmp_path):
    """The ladder's `read` folder. The server has been told the same games."""
    ladder = tmp_path / "bwapi-data"
    agent.start()
    for number, (recording, player) in enumerate(schedule()):
        if number == KILLED:
            play_until_killed(recording, player, bundled_export, ladder)
        else:
            write_recording(recording, path := tmp_path / f"{number}.npz")
            settings = {"opponent": RIVALS[number % 3], "winner": recording.header.winner, "save_games": GAMES}
            assert runtime.play(bundled_export, path, player, folder=ladder, reports=False, **settings)["problem"] == ""
        hand_back(ladder)
        tell(agent.address, recording, player, number == KILLED)
    agent.process.terminate()  # which saves the game that fell silent
    agent.process.wait()
    return shutil.copytree(ladder / "read", tmp_path / "downloaded")


def test_the_games_come_back_and_are_learned_from(week, agent, runtime, tmp_path):
    found = causes(week)
    assert found == causes(agent.folder / "write" / "games")
    assert len(found) == len(SAMPLES)
    assert [ending for ending, _ in found.values()].count("crash") == 1
    assert len({post_mortem["kind"] for _, post_mortem in found.values() if post_mortem}) > 1

    learned = comsat_json("opponents", "learn", week, "--me", "MyBot", "--write-dir", week)
    assert {line["opponent"]: line["added"] for line in learned} == {"Alpha": 0, "Beta": 1, "Gamma": 0}
    assert sum(len(Histories(week, week).load(rival).games) for rival in RIVALS) == GAMES

    comsat("train", week, "--base", "bundled", "--jobs", 1, "--out", tmp_path / "mine.npz")
    games_in = [sum(load_model(path).provenance.games.values()) for path in (None, tmp_path / "mine.npz")]
    assert games_in[1] > games_in[0]
    comsat("export", tmp_path / "mine.npz", "--out", tmp_path / "mine.model")
    shutil.copytree(week, tmp_path / "next" / "read")
    answer = runtime.play(tmp_path / "mine.model", tmp_path / "1.npz", folder=tmp_path / "next", opponent="Beta")
    assert answer["problem"] == ""
    assert answer["reports"][0] != runtime.play(tmp_path / "mine.model", tmp_path / "1.npz", until=0)["reports"][0]
