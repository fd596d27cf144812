import os
import subprocess
import sys

from tests.commands import COMSAT

MODULE = """
from comsat.kernels import helper, kernel
from sizes import SIZE


@helper
def inner():
    return SIZE


@kernel
def outer(times):
    return times * inner()


print(outer(2), sum(outer.stats.cache_hits.values()))
"""
PLAY = """
from comsat.api import *
from numba.core import event

with event.install_recorder("numba:compile") as compiled:
    game = read_recording(SAMPLE_GAME)
    agent = Agent(setup_of(game, 0))
    reports = [report for chunk in play(game, agent.setup) for report in agent.update(*chunk)]
print(len(reports) > 50, len(compiled.buffer))
"""


def run(folder, size, kernels):
    (folder / "sizes.py").write_text(f"SIZE = {size}")
    (folder / "main.py").write_text(MODULE)
    env = os.environ | {"COMSAT_KERNEL_DIR": str(kernels)}
    return subprocess.check_output([sys.executable, "-B", "main.py"], cwd=folder, env=env, text=True).split()


def test_a_changed_constant_or_a_damaged_file_is_compiled_anew(tmp_path):
    kernels = tmp_path / "kernels"
    assert [run(tmp_path, size, kernels) for size in (3, 3, 4)] == [["6", "0"], ["6", "1"], ["8", "0"]]
    for path in kernels.iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    assert run(tmp_path, 4, kernels) == ["8", "0"]


def test_kernels_run_where_nothing_can_be_written(tmp_path):
    assert run(tmp_path, 3, tmp_path / "main.py" / "below a file") == ["6", "0"]


def test_a_compiled_folder_can_be_moved_and_leaves_nothing_to_compile(tmp_path):
    subprocess.run([*COMSAT, "compile", tmp_path / "made"], check=True)
    (tmp_path / "made").rename(tmp_path / "shipped")
    env = os.environ | {"COMSAT_KERNEL_DIR": str(tmp_path / "shipped")}
    assert subprocess.check_output([sys.executable, "-c", PLAY], env=env, text=True).split() == ["True", "0"]
