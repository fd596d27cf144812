"""No command replaces a file that is not of the kind that it writes."""

import lzma
import shutil
import zipfile

import pytest
from typer.testing import CliRunner

from comsat.cli.app import app
from comsat.errors import ComsatError
from comsat.game.recording import SAMPLE_GAME
from comsat.models.model import BUNDLED_MODEL
from comsat.storage import check_replaceable
from tests.replays import writer as w

OTHERS = "games.zip", "a.rep", "d.rgd.xz", "game.npz", "builds.txt", "replay.html", "cut.npz"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "a.rep", "replay.html":
        (tmp_path / name).write_bytes(w.replay(w.DUEL_SCRIPT))
    with zipfile.ZipFile("games.zip", "w") as archive:
        archive.write("a.rep")
    (tmp_path / "d.rgd.xz").write_bytes(lzma.compress(w.dump(w.DUMP_EVENTS)))
    (tmp_path / "builds.txt").write_text("BBS")
    (tmp_path / "page.html").write_text("<!doctype html>\n<html>")
    (tmp_path / "cut.npz").write_bytes(SAMPLE_GAME.read_bytes()[:1000])
    shutil.copy(SAMPLE_GAME, "game.npz")
    shutil.copy(BUNDLED_MODEL, "model")
    return tmp_path


@pytest.mark.parametrize(
    ("command", "out"),
    [
        *(("train games.zip", out) for out in (*OTHERS, "page.html")),
        *((command, out) for command in ("report d.rgd.xz", "model report") for out in (*OTHERS, "model")),
    ],
)
def test_a_file_of_another_kind_is_left_alone(folder, command, out):
    before = (folder / out).read_bytes()
    error = CliRunner().invoke(app, [*command.split(), "--out", out]).exception
    assert isinstance(error, ComsatError)
    assert str(error).startswith(f"{out}: ")
    assert (folder / out).read_bytes() == before


@pytest.mark.parametrize(("out", "kind", "other"), [("model", "model", "page"), ("page.html", "page", "model")])
def test_its_own_kind_an_empty_file_and_a_new_name_may_be_written(folder, out, kind, other):
    (folder / "empty").touch()
    for name in out, "empty", "new/name":
        check_replaceable(name, kind)
    with pytest.raises(ComsatError, match=f"it is not a {other}"):
        check_replaceable(out, other)
