"""The vcpkg triplet whose libzmq has neither wepoll nor Unix sockets, either of which can abort StarCraft."""

import re
import subprocess

import pytest

from tests.bots.processes import ROOT

TRIPLET = "x86-windows-comsat"


def run_cmake(script, **variables):
    command = ["cmake", *(f"-D{name}={value}" for name, value in variables.items()), "-P", script]
    return subprocess.run(command, check=True, capture_output=True, text=True).stderr


def test_it_gives_the_options_to_libzmq_alone(tmp_path):
    script = tmp_path / "port.cmake"
    script.write_text(
        f'include("{ROOT.as_posix()}/bridge/triplets/{TRIPLET}.cmake")\n'
        'message("${VCPKG_TARGET_ARCHITECTURE};${VCPKG_LIBRARY_LINKAGE};${VCPKG_CMAKE_CONFIGURE_OPTIONS}")\n'
    )
    settings = set(run_cmake(script, PORT="zeromq").strip().split(";"))
    assert {"x86", "static", "-DPOLLER=select", "-DZMQ_HAVE_IPC=OFF"} <= settings
    assert "POLLER" not in run_cmake(script, PORT="libzip")


@pytest.mark.parametrize(("triplet", "warned"), [("x86-windows-static-md", True), (TRIPLET, False), ("", False)])
def test_another_triplet_is_warned_of(triplet, warned):
    assert ("abort" in run_cmake(ROOT / "bridge/cmake/check_triplet.cmake", VCPKG_TARGET_TRIPLET=triplet)) == warned


def test_the_guide_names_no_other():
    assert set(re.findall(r"x86-windows[\w-]*", (ROOT / "docs/bots.md").read_text("utf-8"))) == {TRIPLET}
