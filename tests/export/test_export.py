"""`comsat export`. What the C++ runtime makes of the file is tested in `bridge/tests`."""

import re

import numpy as np
import pytest

from comsat.errors import ComsatError
from comsat.export.constants import constants
from comsat.export.model import exported, write_export
from comsat.export.project import write_project
from comsat.models.model import load_model
from tests.commands import comsat
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def content():
    return exported(load_model())


def test_the_bundled_model_takes_5_mb_at_most(content):
    assert len(content) <= 5_000_000


def test_every_constant_that_the_runtime_names_is_exported():
    """Some are read only in rare games, so the parity tests could miss one that was renamed."""
    known, checked = constants(), 0
    for path in (ROOT / "bridge/src/runtime").iterdir():
        source = path.read_text("utf-8")
        modules = re.findall(r'constants\("([\w.]+)"\)', source)
        assert set(modules) <= set(known), path
        # A file that names no module is handed one by another.
        names = {name for module in modules or known for name in known[module]}
        for name in re.findall(r'"([A-Z][A-Z_]{2,})"', source):
            checked += 1
            assert name in names or (path.name == "agent.cpp" and any(name in each for each in known.values())), path
    assert checked > 100


def test_no_constant_is_exported_that_the_runtime_does_not_name():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "bridge/src/runtime").iterdir())
    assert [
        name for module, names in constants().items() for name in (module, *names) if f'"{name}"' not in source
    ] == []


def test_the_source_file_holds_the_same_bytes(content, tmp_path):
    write_export(content, tmp_path / "model.CPP")
    source = (tmp_path / "model.CPP").read_text()
    words = np.array([int(word, 16) for word in re.findall(r"0x\w+", source)], "<u8")
    assert words.tobytes()[: int(re.findall(r", (\d+)}", source)[0])] == content


@pytest.mark.parametrize("name", ["comsat.model", "model.cpp"])
def test_only_an_exported_model_is_replaced(content, tmp_path, name):
    for _ in range(2):
        write_export(content, tmp_path / name)
    (tmp_path / name).write_text("int main() {}")
    with pytest.raises(ComsatError, match="would be overwritten"):
        write_export(content, tmp_path / name)
    assert (tmp_path / name).read_text() == "int main() {}"


def test_the_command_takes_facts_and_a_repertoire(tmp_path):
    (tmp_path / "facts.toml").write_text('quick_gates = "second gateway by 1:45"')
    (tmp_path / "builds.txt").write_text("Bunker first, good against: quick_gates")
    out, given = tmp_path / "new" / "comsat.model", ["--repertoire", tmp_path / "builds.txt"]
    assert "quick_gates" in comsat("export", "--out", out, *given, status=1).stderr
    comsat("export", "--out", out, "--facts", tmp_path / "facts.toml", *given)
    assert b'"name":"Bunker first"' in out.read_bytes()
    assert b"\\nquick_gates\\n" in out.read_bytes()


def test_embedding_replaces_comsats_own_files_and_no_others(content, tmp_path):
    for _ in range(2):
        written = write_project(content, tmp_path, compile_in=True)
    assert sorted(tmp_path.iterdir()) == sorted(written)
    assert [path.name for path in written] == ["comsat.hpp", "comsat.cpp", "comsat_model.cpp"]
    (tmp_path / "comsat.cpp").write_text("// my own wrapper")
    with pytest.raises(ComsatError, match="would be overwritten"):
        write_project(content, tmp_path, compile_in=False)
    assert sorted(tmp_path.iterdir()) == sorted(written)
    assert (tmp_path / "comsat.cpp").read_text() == "// my own wrapper"
