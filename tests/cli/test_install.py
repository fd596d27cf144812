import json
import os
import subprocess
import sys

import pytest

from bridge import amalgamate
from comsat.storage import EXPORT_MAGIC
from tests.conftest import ROOT
from tests.needs import require

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_install_outside_the_checkout_advises(kind, tmp_path):
    if kind == "git":
        require((ROOT / ".git").exists(), "a git checkout")
        source = f"git+{ROOT.as_uri()}"
    else:
        subprocess.run([*PIP, "wheel", *OFFLINE, "--wheel-dir", tmp_path, ROOT], check=True)
        (source,) = tmp_path.glob("*.whl")
    subprocess.run([*PIP, "install", *OFFLINE, "--target", tmp_path / "site", source], check=True)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output(
        [sys.executable, "-m", "comsat", "replay", "--json"], cwd=tmp_path, env=environment
    )
    report = json.loads(output.splitlines()[30])
    assert report["file"].startswith(str(tmp_path / "site"))
    assert report["openings"][0]["id"] == "T.factory.fast_expand"

    subprocess.run([sys.executable, "-m", "comsat", "embed", "mine"], cwd=tmp_path, env=environment, check=True)
    assert (tmp_path / "mine" / "comsat.model").read_bytes().startswith(EXPORT_MAGIC)
    written = {name: (tmp_path / "mine" / name).read_text("utf-8") for name in amalgamate.files()}
    assert kind == "git" or written == amalgamate.files()  # git has only what is committed
