"""With the library and the model of its jar, a Java bot gets what a C++ bot gets from the same runtime."""

import re
import shutil
import subprocess
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest

from bridge.java.tests.building import PLATFORM, PROJECT, QUICK_START, build_one_jar
from comsat import __version__
from comsat.game.recording import read_recording
from tests.bots.fixtures import SAMPLES, leave, program, read_game
from tests.bots.processes import PATIENCE, Bot
from tests.bots.script import Script, live_script

MODEL = "comsat/comsat.model"
REPERTOIRE = [
    {"name": "벙커링", "good_against": ["early_pool"]},
    {"name": "FD", "opening": "T.factory.expand", "never_against": ["proxy"]},
]


@pytest.fixture(scope="module")
def model(java, tmp_path_factory):
    with zipfile.ZipFile(java.jar) as jar:
        return jar.extract(MODEL, tmp_path_factory.mktemp("모형"))


@pytest.fixture(scope="module")
def short_game(tmp_path_factory):
    return live_script(read_game(SAMPLES[0], 500), 0).save(tmp_path_factory.mktemp("game") / "game.txt")


def play(bot, script, frames):
    bot.start(script)
    before = bot.response
    bot.play(frames)
    drawn = bot.do("draw")
    bot.end()
    assert bot.problem == ""
    return before, bot.reports, drawn


@pytest.mark.parametrize(
    ("sample", "player", "hide_race", "options"),
    [
        (0, 0, False, {}),
        (3, 1, False, {"features": True, "on_sight": True}),
        (5, 0, True, {"repertoire": [{"name": "A", "good_against": ["early_pool"]}, {"name": "B"}]}),
    ],
    ids=["plain", "features on sight", "a Random enemy and a repertoire"],
)
def test_a_real_game_gives_the_reports_of_the_cpp_runtime(new_bot, model, tmp_path, sample, player, hide_race, options):
    recording = read_game(SAMPLES[sample])
    script, frames = live_script(recording, player, hide_race).save(tmp_path / "game.txt"), recording.header.frames
    options = options | {"remember": False}
    with closing(Bot([program("scripted_bot")], options | {"model": model})) as cpp:
        expected = play(cpp, script, frames + 3)
    assert sum(report["frame"] % 240 == 0 for report in expected[1]) == frames // 240 + 1
    assert any(report["frame"] % 240 for report in expected[1]) == ("on_sight" in options)
    assert play(new_bot(**options), script, frames + 3) == expected


def fields_of(source, kind, field):
    """The names of the fields of each class, in snake case."""
    parts = re.split(kind, source)[1:]
    return {
        name: [re.sub("([A-Z])", r"_\1", it).lower() for it in re.findall(field, body, re.MULTILINE)]
        for name, body in zip(parts[::2], parts[1::2], strict=True)
    }


def test_the_classes_have_the_fields_of_the_cpp_header():
    header = (PROJECT.parent / "include/comsat.hpp").read_text("utf-8").partition("class Bridge")[0]
    cpp = fields_of(header, r"struct (\w+) {", r"^    \w[\w:<>, ]* (\w+)(?:{}| = [^;]+)?;")
    sources = (PROJECT / f"src/main/java/comsat/{name}.java" for name in ("Advice", "Build", "Options"))
    java = fields_of(
        "".join(it.read_text("utf-8") for it in sources), r"class (\w+) {", r"public [\w<>, ]+? (\w+)(?: =|;)"
    )
    assert set(cpp.pop("Options")) ^ set(java.pop("Options")) == {"model_bytes", "server"}
    assert len(cpp["Advice"]) >= 20
    assert java == cpp


def test_every_part_of_a_response_arrives(new_bot, tape, short_game):
    defend = {"frame": 9, "value": 300, "units": {"Zerg_Zergling": 6}, "strength": 1, "holds": False}
    defend["orders"] = [{"unit": "Terran_Bunker", "have": 1, "start_by": 7}]
    response = {
        "build": "벙커링",
        "defend": defend | {"build": {"Terran_Bunker": 1}, "reason": "a <rush>"},
        "scout": {"place": "main", "x": 1, "y": 2, "question": "is there a pool?"},
    }
    tape.replies[0] = {"response": response}
    bot = new_bot(address=tape.address, repertoire=REPERTOIRE)
    bot.start(short_game)
    assert bot.wait()
    assert {key: bot.response[key] for key in response} == response
    assert tape.messages[0]["options"]["repertoire"] == REPERTOIRE


def test_the_build_that_beats_an_opponent_is_remembered(new_bot, short_game, tmp_path):
    folders = {"read_dir": str(tmp_path / "read"), "write_dir": str(tmp_path / "쓰기")}
    bot = new_bot(repertoire=[{"name": "A"}, {"name": "뮤탈"}], **folders)
    bot.start(short_game)
    loser = bot.response["build"]
    (winner,) = {"A", "뮤탈"} - {loser}
    for build in [loser, winner] * 3:
        bot.start(short_game)
        assert bot.do("build", name=build)
        bot.play(500)
        if build == loser:
            bot.do("resign")
        bot.end(won=build == winner)
    bot.start(short_game)
    assert (bot.response["build"], bot.problem) == (winner, "")
    assert list((tmp_path / "쓰기").rglob("*.json"))


def without(java, folder, part):
    """The same Java, less one entry of its class path or the files of the jar that start with `part`."""
    if part in java.others:
        return replace(java, others={name: path for name, path in java.others.items() if name != part})
    with zipfile.ZipFile(java.jar) as whole, zipfile.ZipFile(folder / "less.jar", "w") as less:
        for name in (name for name in whole.namelist() if not name.startswith(part)):
            less.writestr(name, whole.read(name))
    return replace(java, jar=folder / "less.jar")


def assert_plays_on_without_advice(bot, game, words):
    for _ in range(2):
        bot.start(game)
        bot.play(300)
        assert not bot.wait()
        assert not bot.do("build", name="FD")
        assert bot.do("draw") == [f"Comsat: {bot.problem}"[:110]]
        bot.end()
        assert (bot.reports, bot.response) == ([], None)
        assert words in bot.problem


@pytest.mark.parametrize(
    ("part", "options", "words"),
    [
        (PLATFORM, {}, f"cannot load the native library for {PLATFORM}"),
        (MODEL, {}, "the jar holds no comsat/comsat.model"),
        ("jna", {}, "needs JNA"),
        ("jeromq", {"address": "1"}, "JeroMQ for a server"),
    ],
    ids=["the native library", "the model", "JNA", "JeroMQ"],
)
def test_what_is_missing_is_a_problem(new_bot, java, short_game, tmp_path, part, options, words):
    assert_plays_on_without_advice(new_bot(on=without(java, tmp_path, part), **options), short_game, words)


@pytest.mark.parametrize("content", [None, b"", b"PK\3\4 and no more"], ids=["absent", "empty", "something else"])
def test_a_bad_model_is_a_problem(new_bot, short_game, tmp_path, content):
    if content is not None:
        (tmp_path / "my.model").write_bytes(content)
    assert_plays_on_without_advice(new_bot(model=str(tmp_path / "my.model")), short_game, "my.model")


def test_a_bad_option_is_a_problem(new_bot, short_game):
    assert_plays_on_without_advice(new_bot(repertoire=[{"name": "FD", "opening": "T.nope"}]), short_game, "T.nope")


def test_a_named_model_needs_neither_the_jars_nor_jeromq(new_bot, java, model, short_game, tmp_path):
    bare = without(without(java, tmp_path, MODEL), tmp_path, "jeromq")
    named = new_bot(on=bare, model=model, remember=False)
    assert play(named, short_game, 500) == play(new_bot(remember=False), short_game, 500)


def test_null_throws_nothing(new_bot, tape, tmp_path):
    for options in {"remember": False}, {"address": tape.address}:
        bot = new_bot(**options)
        bot.start(Script(10).save(tmp_path / "game.txt"))
        assert bot.do("misuse")[1] == "onStart was called before JBWAPI had a game"


def test_the_example_bot_is_one_jar_that_plays_as_on_a_ladder(java, short_game, tmp_path):
    (jar,) = shutil.copytree(build_one_jar(java), tmp_path / "bwapi-data" / "AI").iterdir()
    command = ["java", *QUICK_START, f"-Dstand_in.script={short_game}", "-jar", jar]
    done = subprocess.run(command, cwd=tmp_path, env=java.env, capture_output=True, text=True, timeout=PATIENCE / 1000)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.fullmatch(r"Playing (standard|rush)\nFrame 0: .+\nFrame 240: .+\nFrame 480: .+\n", done.stdout)
    assert sorted(path.suffix for path in tmp_path.glob("bwapi-data/write/*")) == [".json", ".npz"]
    assert sorted(path.name for path in tmp_path.glob("*/*")) == ["AI", "write"]


def test_the_jar_has_the_version_of_comsat(java):
    assert java.jar.name == f"comsat-{__version__}.jar"


@pytest.mark.parametrize("overrun", [False, True])
def test_the_game_is_saved_and_leaving_is_a_loss_only_when_clearly_behind(new_bot, tmp_path, overrun):
    leave(new_bot(write_dir=str(tmp_path), save_games=1), overrun, tmp_path)
    assert read_recording(tmp_path / "comsat-game-1.npz").header.winner == (0 if overrun else None)
