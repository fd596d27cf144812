"""Programs and files of release 0.1.0, on today's code. See the README here."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.commands import COMSAT

HERE = Path(__file__).parent
STORED = HERE / "stored"
BOTH_SIDES = HERE.parent / "samples" / "2be834f91e.npz"
BOT_FILE = HERE.parents[1] / "comsat" / "bridge" / "comsat_bot.py"
FREE_TEXTS = {"reason", "army_reason", "build_reason", "text", "message", "file"}
LISTED_BY = {"openings": "id", "archetypes": "id", "threats": "unit", "win_factors": "name"}


def differences(old, new, path="", key=""):
    """Where `new` does not hold what `old` did."""
    if key in LISTED_BY and isinstance(old, list) and old and isinstance(old[0], dict):
        old, new = ({item[LISTED_BY[key]]: item for item in items} for items in (old, new))
    if key == "army_samples":  # they are drawn at random
        old, new = len(old), len(new)
    if path.endswith("/response/army"):  # 0.1.0's was wrong, and today's comes from the bundled model's winners
        old, new = ({type(count) for count in army.values()} | {int} for army in (old, new))
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            is_title = name == "name" and ("id" in old or "opening" in old)
            if name not in new:
                yield f"{path}/{name} is gone"
            else:
                yield from differences(value, new[name], f"{path}/{name}", "text" if is_title else name)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{path}/{at}")
    elif key in FREE_TEXTS and isinstance(old, str) and isinstance(new, str):
        return
    elif key.endswith("_frame") and isinstance(old, int) and isinstance(new, int) and abs(old - new) <= 1:
        return  # a quantile is cut to a whole frame, so the last bit of a sum may move it
    elif new != (pytest.approx(old, rel=1e-4, abs=2e-4) if isinstance(old, float) else old):
        yield f"{path} was {old!r}, and is {new!r}"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """Of a server with the old model and the old history."""
    folders = ["--read-dir", STORED / "histories", "--write-dir", tmp_path_factory.mktemp("write")]
    command = [*COMSAT, "serve", "--address", "tcp://127.0.0.1:*", "--model", STORED / "model.npz", *folders]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            line = server.stdout.readline()
            assert line.startswith("Listening on ")
            yield line.split()[-1]
        finally:
            server.kill()


@pytest.mark.parametrize("name", ["python_api", "aligner", "wire", "python_bot", "commands"])
def test_an_old_program_prints_what_it_did(name, address, tmp_path):
    for file in HERE / "programs" / f"{name}.py", BOT_FILE:
        shutil.copy(file, tmp_path)
    env = os.environ | {"COMSAT_CACHE_DIR": str(tmp_path / "cache")}
    command = [sys.executable, f"{name}.py", STORED, BOTH_SIDES, address]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    old = json.loads((HERE / "printed" / f"{name}.json").read_bytes())
    assert list(differences(old, json.loads(done.stdout))) == []


def test_only_additions_and_rewording_pass():
    old = {"frame": 240, "reason": "a", "openings": [{"id": "Z.pool", "name": "Pool", "probability": 0.5}]}
    pool = {"id": "Z.pool", "name": "Pool first", "probability": 0.5, "new": 1}
    assert not list(differences(old, old | {"reason": "b", "openings": [{"id": "Z.new"}, pool], "facts": {}}))
    for change in {"frame": 241}, {"reason": None}, {"openings": []}, {"openings": [pool | {"probability": 0.501}]}:
        assert len(list(differences(old, old | change))) == 1
