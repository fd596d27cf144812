"""Programs and files of the releases, on today's code. See the README here."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, nullcontext

import pytest

from tests.commands import COMSAT
from tests.release.comparing import BOTH_SIDES, HERE, Correction, assert_holds, by_name, differences, printed_by
from tests.release.corrections import CORRECTIONS, is_an_army_to_build

BOT_FILE = HERE.parents[1] / "comsat" / "bridge" / "comsat_bot.py"
SERVERLESS = "aligner", "5692f73/commands"


@contextmanager
def serving(stored, write_dir):
    """The address of a server with a release's model and history."""
    folders = ["--read-dir", stored / "histories", "--write-dir", write_dir]
    command = [*COMSAT, "serve", "--address", "tcp://127.0.0.1:*", "--model", stored / "model.npz", *folders]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            line = server.stdout.readline()
            assert line.startswith("Listening on ")
            yield line.split()[-1]
        finally:
            server.kill()


def run(program, folder):
    """Each has a server of its own, since it adds to the history."""
    source = HERE / "programs" / f"{program}.py"
    stored = (HERE / "stored" / program).parent
    for file in source, BOT_FILE:
        shutil.copy(file, folder)
    env = os.environ | {"COMSAT_CACHE_DIR": str(folder / "cache")}
    with nullcontext("") if program in SERVERLESS else serving(stored, folder / "served") as address:
        command = [sys.executable, source.name, stored, BOTH_SIDES, address]
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


PROGRAMS = [path.relative_to(HERE / "programs").with_suffix("").as_posix() for path in HERE.glob("programs/**/*.py")]


@pytest.mark.parametrize("program", sorted(PROGRAMS))
def test_an_old_program_prints_what_it_did(program, tmp_path):
    assert_holds(program, run(program, tmp_path), CORRECTIONS)


def paths_in(value, path):
    yield path
    value = by_name(path, value)
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value if type(value) is list else ()):
        yield from paths_in(inner, f"{path}/{key}")


def test_each_correction_corrects_something_that_was_printed():
    programs = [
        path.relative_to(HERE / "printed").with_suffix("").as_posix() for path in HERE.glob("printed/**/*.json")
    ]
    paths = [path for program in programs for path in paths_in(printed_by(program), program)]
    for correction in CORRECTIONS:
        assert correction.why and any(map(correction.matches, paths)), correction.where
        assert correction.values or not correction.pinned, correction.where
    assert set(HERE.glob("corrected/*")) == {correction.file for correction in CORRECTIONS if correction.pinned}


def test_only_additions_and_rewording_pass():
    old = {"frame": 240, "reason": "a", "openings": [{"id": "Z.pool", "name": "Pool", "probability": 0.5}]}
    pool = {"id": "Z.pool", "name": "Pool first", "probability": 0.5, "new": 1}
    assert not list(differences(old, old | {"reason": "b", "openings": [{"id": "Z.new"}, pool], "facts": {}}))
    changes = {"frame": 241}, {"reason": None}, {"reason": ""}, {"openings": []}
    for change in *changes, {"openings": [pool | {"probability": 0.501}]}:
        assert len(list(differences(old, old | change))) == 1


def test_a_corrected_result_is_still_checked():
    old, corrections = {"a": {"b": 1}}, [Correction("p/a/b", "", value=2), Correction("p/?", "", value={"b": 3})]
    assert [not list(differences(old, {"a": {"b": b}}, "p", corrections[:1])) for b in (1, 2)] == [False, True]
    assert [not list(differences(old, {"a": {"b": b}}, "p", corrections)) for b in (2, 3)] == [False, True]


@pytest.mark.parametrize("army", [{}, {"Terran_Marine": 0}, {"Terran_SCV": 2}, {"Zerg_Zergling": 2}])
def test_empty_or_senseless_advice_is_no_army(army):
    assert not is_an_army_to_build({"Terran_Firebat": 3}, army)
