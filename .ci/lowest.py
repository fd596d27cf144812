"""Do the main job on the lowest versions that pyproject.toml allows: train, serve, advise and report."""

import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def install(folder: Path) -> Path:
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    if unbounded := [each for each in dependencies if ">=" not in each]:
        sys.exit(f"no lowest version is given for {unbounded}")
    venv.create(folder)
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    lowest = [re.sub(r">=([^,;]+)[^;]*", r"==\1", each) for each in dependencies]
    subprocess.check_call([sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-compile", *lowest])
    return python


def main_job(python: Path, scratch: Path) -> None:
    for name in "CACHE", "DATA", "KERNEL":
        os.environ[f"COMSAT_{name}_DIR"] = str(scratch / name)
    command, model = [python, "-m", "comsat"], scratch / "model.npz"

    def comsat(*arguments: object) -> bytes:
        return subprocess.check_output([*command, *map(str, arguments)], cwd=ROOT, timeout=600)

    comsat("train", "tests/samples", "--out", model, "--jobs", 1)
    serve = [*command, "serve", "--model", model, "--address", "tcp://127.0.0.1:*"]
    with subprocess.Popen(serve, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            reports = comsat("replay", "--json", "--connect", server.stdout.readline().split()[-1]).splitlines()
        finally:
            server.terminate()
    assert json.loads(reports[-1])["openings"], "there is no advice"
    # Another process loads the kernels that the server compiled, which leans on numba's internals.
    assert comsat("replay", "--json", "--model", model).splitlines() == reports, "the server's advice differs"
    (game,) = (scratch / "DATA" / "games").iterdir()
    with zipfile.ZipFile(game) as archive:
        assert "allow_pickle.npy" not in archive.namelist(), "the recording has a stray member"
    comsat("report", game, "--out", scratch / "game.html")


with tempfile.TemporaryDirectory() as temporary:
    main_job(install(Path(temporary) / "lowest"), Path(temporary))
print("The main job passes on the lowest versions.")
