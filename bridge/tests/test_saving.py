"""The games that the runtime saves: what they hold, what a kill leaves of them, and which of them stay."""

import json
import random
import shutil
import struct
import subprocess
import zipfile

import numpy as np
import pytest

from bridge.tests.driver import python_plays
from bridge.tests.test_parity import assert_alike
from comsat.errors import ComsatError
from comsat.game.fog import fog_view
from comsat.game.outcome import outcome_of
from comsat.game.recording import read_recording
from comsat.models.model import load_model
from tests.bots.fixtures import SAMPLES, program, read_game
from tests.bots.processes import Bot
from tests.bots.script import live_script
from tests.commands import comsat_json

LIMIT, GAME_LIMIT = 32_000_000, 8_000_000  # as docs/ladders.md states them
RESULTS = {"W": {"winner": 0}, "L": {"winner": 1}, "D": {}, "K": {"abandoned": True}}


def replay(*arguments, status=0):
    done = subprocess.run([program("comsat-embedded-replay"), *arguments], capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    return [json.loads(line) | {"file": None} for line in done.stdout.splitlines()] if status == 0 else done.stderr


def hand_back(folder):
    """As a ladder does after each game."""
    (folder / "read").mkdir(exist_ok=True)
    for path in (folder / "write").iterdir():
        path.replace(folder / "read" / path.name)
    (folder / "write").rmdir()


def kept(folder):
    """The headers, oldest first."""
    paths = [path for path in folder.glob("comsat-game-*.npz") if path.stat().st_size]
    return sorted((read_recording(path).header for path in paths), key=lambda header: header.time)


def letter(header):
    return {0: "W", 1: "L", None: "D"}[header.winner] if header.ended else "K"


@pytest.mark.parametrize("flags", [[], ["--hide-race"]])
def test_a_saved_game_is_the_fog_view_and_replays_to_the_same_reports(bundled_export, tmp_path, flags):
    game, path = SAMPLES[7], tmp_path / "comsat-game-1.npz"
    live = replay(bundled_export, game, "--player", "1", "--write-dir", tmp_path, "--save-games", "3", *flags)
    assert replay(bundled_export, path) == live
    saved, expected = read_recording(path), fog_view(read_recording(game), 1)
    for table, other in zip(saved.rows, expected.rows, strict=True):
        np.testing.assert_array_equal(table, other)
    assert [player.race for player in saved.header.players] == [player.race for player in expected.header.players]
    assert (saved.header.winner, saved.header.players[0].random) == (
        outcome_of(read_recording(game)).winner,
        bool(flags),
    )
    assert_alike(python_plays(load_model(), path, 1)[2], [{k: v for k, v in it.items() if k != "file"} for it in live])
    assert zipfile.ZipFile(path).testzip() is None


def test_a_killed_bot_leaves_its_game_up_to_its_last_seconds(bundled_export, tmp_path):
    options = {"model": str(bundled_export), "write_dir": str(tmp_path), "save_games": 1, "repertoire": [{"name": "A"}]}
    bot = Bot([program("scripted_bot")], options)
    bot.start(live_script(read_game(SAMPLES[3], 3400), 0).save(tmp_path / "game.txt"))
    bot.do("build", name="A")
    bot.play(3359)
    bot.process.kill()
    bot.process.communicate()
    (header,) = kept(tmp_path)
    assert (header.frames, header.ended, header.winner, header.build) == (2880, False, None, "A")
    replayed = replay(bundled_export, tmp_path / "comsat-game-1.npz")
    assert [it["facts"] for it in replayed] == [it["facts"] for it in bot.reports[:-1]]


def test_a_write_that_was_cut_off_costs_only_itself(runtime, bundled_export, tmp_path):
    runtime.play(bundled_export, SAMPLES[0], until=2400, folder=tmp_path, save_games=1, copies=0, winner=0)
    path = tmp_path / "write" / "comsat-game-1.npz"
    content, frames = path.read_bytes(), []
    for size in range(len(content), len(content) - 7000, -97):
        if b"PK\5\6" in content[size - 21 : size]:
            continue  # zipfile gives up at a directory's last record if only a part of it is there
        path.write_bytes(content[:size])
        frames.append(read_recording(path).header.frames)
    assert frames == sorted(frames, reverse=True)
    assert {2400, 1920} <= set(frames)
    path.write_bytes(content.replace(b"\x01\x00\x00", b"\x02\x00\x00"))
    with pytest.raises(ComsatError, match="damaged"):
        read_recording(path)


@pytest.mark.parametrize("on_ladder", [False, True])
@pytest.mark.parametrize(
    ("played", "left"),
    [
        ("WLW", "WLW"),
        ("WLWLWL", "LLL"),
        ("LLLWWWDW", "LLL"),
        ("WWWDLW", "DLW"),
        ("KLLLLL", "KLL"),
        ("LLLK", "LLLK"),
        ("KKKKLLLWW", "KLL"),
    ],
)
def test_crashes_and_losses_outlast_wins(runtime, bundled_export, tmp_path, on_ladder, played, left):
    for result in played:
        runtime.play(bundled_export, SAMPLES[0], until=0, folder=tmp_path, save_games=3, copies=0, **RESULTS[result])
        if on_ladder:
            hand_back(tmp_path)
    found = "".join(map(letter, kept(tmp_path / ("read" if on_ladder else "write"))))
    # Once a crash has taken the spare name on a ladder, that stays in use.
    assert found == left or (
        on_ladder and "K" in played and len(found) == 4 and left in (found[1:], found[0] + found[2:])
    )


def test_a_thousand_games_stay_under_the_limit(runtime, bundled_export, tmp_path):
    chance = random.Random(1)
    for number in range(1000):
        size = {"until": 20_000, "copies": chance.choice([20, 60])} if number % 100 == 0 else {"until": 0, "copies": 0}
        result = RESULTS["L" if size["copies"] else chance.choice("WWLK")]
        runtime.play(bundled_export, SAMPLES[0], folder=tmp_path, save_games=5 if number > 500 else 8, **size, **result)
        hand_back(tmp_path)
        sizes = [path.stat().st_size for path in (tmp_path / "read").iterdir()]
        assert sum(sizes) <= LIMIT and max(sizes) <= GAME_LIMIT and len(sizes) <= 9
    assert len(kept(tmp_path / "read")) <= 6


def test_large_games_push_out_many_and_one_that_is_too_large_is_cut(runtime, bundled_export, tmp_path):
    for copies in 30, 30, 30, 30, 30, 30, 200, 200, 200, 200:
        runtime.play(bundled_export, SAMPLES[0], folder=tmp_path, save_games=50, copies=copies, winner=1)
        hand_back(tmp_path)
        sizes = [path.stat().st_size for path in (tmp_path / "read").iterdir()]
        assert sum(sizes) <= LIMIT and max(sizes) <= GAME_LIMIT
    last = kept(tmp_path / "read")[-1]
    assert 0 in sizes
    assert (last.whole, last.winner) == (False, 1)
    assert 0 < last.frames < read_recording(SAMPLES[0]).header.frames


def test_games_at_once_take_different_names(new_bot, bundled_export, tmp_path):
    script = live_script(read_game(SAMPLES[3], 500), 0).save(tmp_path / "game.txt")
    bots = [new_bot(model=str(bundled_export), write_dir=str(tmp_path), save_games=2) for _ in range(2)]
    for step in (lambda bot: bot.start(script)), (lambda bot: bot.play(500)), (lambda bot: bot.end(won=True)):
        list(map(step, bots))
    assert [(letter(header), header.frames) for header in kept(tmp_path)] == [("W", 500)] * 2


def test_nothing_is_saved_unasked_and_trouble_costs_no_advice(runtime, bundled_export, tmp_path):
    runtime.play(bundled_export, SAMPLES[0], until=480, folder=tmp_path)
    assert not kept(tmp_path / "write")
    shutil.rmtree(tmp_path / "write")
    (tmp_path / "write").write_text("a file")
    answer = runtime.play(bundled_export, SAMPLES[0], until=480, folder=tmp_path, save_games=1, opponent="")
    assert len(answer["reports"]) == 3
    assert answer["problem"].startswith(f"cannot save the game in {tmp_path / 'write'}: ")
    assert "cannot save" in replay(
        bundled_export, SAMPLES[5], f"--write-dir={tmp_path / 'write'}", "--save-games=1", status=1
    )
    for wrong in (
        ["--save-games", "1"],
        ["--write-dir", tmp_path, "--save-games", "x"],
        ["--write-dir", tmp_path, "--save-games"],
    ):
        assert "Usage" in replay(bundled_export, SAMPLES[5], *wrong, status=2)


def test_a_game_that_is_killed_before_its_first_frame_can_be_read(runtime, bundled_export, tmp_path):
    runtime.play(bundled_export, SAMPLES[0], until=-1, folder=tmp_path, save_games=1, abandoned=True)
    (header,) = kept(tmp_path / "write")
    assert (header.frames, header.ended) == (0, False)
    assert len(replay(bundled_export, tmp_path / "write" / "comsat-game-1.npz")) == 1


@pytest.mark.parametrize("sizes", [(5, 0, 0, 0, 0, 0), (0, 0, 0, 0, 7, 0), (2**32 - 1,) * 6, (21, 0, 0, 0, 0, 0)])
def test_rows_that_make_no_sense_are_refused_by_both_readers(runtime, bundled_export, tmp_path, sizes):
    runtime.play(bundled_export, SAMPLES[0], until=0, folder=tmp_path, save_games=1, copies=0)
    with (
        zipfile.ZipFile(tmp_path / "write/comsat-game-1.npz") as good,
        zipfile.ZipFile(tmp_path / "bad.npz", "w") as bad,
    ):
        for name in good.namelist():
            rows = (
                struct.pack("<6I", *sizes)
                + b"\x7f\x7f\x7f\x7f\0\0\0\0\0".ljust(min(sum(sizes), 21), b"\0")[: sum(sizes)]
            )
            bad.writestr(name, rows if name == "rows" else good.read(name))
    with pytest.raises(ComsatError, match=r"bad\.npz: "):
        read_recording(tmp_path / "bad.npz")
    assert "bad.npz: " in replay(bundled_export, tmp_path / "bad.npz", status=1)


def test_with_its_folder_a_game_replays_as_the_bot_remembered_it(runtime, bundled_export, tmp_path):
    settings = {"folder": tmp_path, "save_games": 3, "winner": 1, "until": 4800}
    first, second, _ = (runtime.play(bundled_export, SAMPLES[2], **settings)["reports"] for _ in range(3))
    assert first != second
    lines = comsat_json("replay", tmp_path / "write" / "comsat-game-2.npz", "--read-dir", tmp_path / "write")
    assert_alike([{key: value for key, value in line.items() if key != "file"} for line in lines], second)
