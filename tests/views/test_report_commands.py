import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from comsat.cli.app import app
from comsat.errors import ComsatError
from comsat.game.fog import fog_view
from comsat.game.recording import read_recording, write_recording
from comsat.models.model import BUNDLED_MODEL
from tests.replays import writer
from tests.views.pages import RUSH, SAMPLES


def run(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(RUSH, "game")
    write_recording(fog_view(read_recording(RUSH), 1), "side.npz")
    (tmp_path / "duel.rep").write_bytes(writer.replay(writer.opening(0)))
    (tmp_path / "cut.npz").write_bytes(RUSH.read_bytes()[:5000])
    return tmp_path


@pytest.mark.parametrize(("arguments", "player"), [(["game"], 0), (["game", "--player", 1], 1), (["side.npz"], 1)])
def test_a_report_takes_the_side_that_was_asked_for_or_that_the_file_holds(folder, arguments, player):
    assert run("report", *arguments, "--model", BUNDLED_MODEL, "--out", "new/page.html").exit_code == 0
    name = read_recording(RUSH).header.players[player].name
    assert f"“we” are <bdi>{name}</bdi>" in (folder / "new/page.html").read_text("utf-8")


def test_a_models_page_is_written(folder):
    assert run("model", "report", BUNDLED_MODEL).output == "Wrote model.html\n"
    assert "Protoss openings against Terran" in (folder / "model.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["report", "missing.npz"], "missing.npz: no such file"),
        (["report", "cut.npz"], "cut.npz: the file is cut short"),
        (["report", SAMPLES], "a report is of one game"),
        (["report", "side.npz", "--player", 0], "side.npz: it holds only what player 1 could know"),
        (["report", "game", "--player", 2], "game: there is no player 2"),
        (["report", "duel.rep", "--player", 2], "duel.rep: there is no player 2"),
        (["report", "game", "--model", "side.npz"], "side.npz: not a Comsat model"),
        (["report", "game", "--out", "./game"], "it is an input"),
        (["report", "game", "--out", "side.npz"], "the name of a game or a model"),
        (["report", "game", "--out", "."], "it is a folder"),
        (["report", "duel.rep", "--out", "game/page.html"], "game/page.html: "),
        (["model", "report", "game"], "game: not a Comsat model"),
        (["model", "report", "game", "--out", "game"], "it is an input"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(folder, arguments, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(ComsatError, match=message):
        run(*arguments)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_the_commands_load_no_page_until_one_is_asked_for():
    code = "import sys, comsat.cli.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout.split()
    assert "comsat.cli.report" in loaded
    assert not [name for name in loaded if name.startswith(("comsat.views", "jinja2", "bokeh"))]
