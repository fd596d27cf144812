import importlib
import re
import subprocess
import sys
import textwrap

import pytest

import comsat.api
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_no_table_is_missing(page):
    text = page.read_text("utf-8")
    assert "-->\n<!-- end" not in text
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_page_is_linked_to():
    linked = {name for page in PAGES for name in re.findall(r"([\w-]+\.md)[#)]", page.read_text("utf-8"))}
    assert [page.name for page in PAGES[1:] if page.name not in linked] == []


@pytest.mark.parametrize("name", ["results", "performance", "replays_unseen"])
def test_the_commands_that_make_the_figures_load(name):
    """They need the real games and many minutes to run, so a renamed function would otherwise go unnoticed."""
    assert importlib.import_module(f"benchmarks.{name}").__doc__


def test_the_example_of_a_new_feature_works():
    example = (ROOT / "docs" / "internals.md").read_text("utf-8").split("```python\n")[1].split("```")[0]
    source = (ROOT / "comsat" / "features" / "own_state.py").read_text("utf-8")
    edited = source.replace("    @feature(", textwrap.indent(example, "    ") + "\n    @feature(", 1)
    program = """
import sys, comsat.features.own_state as module
exec(sys.stdin.read(), vars(module))
from comsat.api import *
game = read_recording(SAMPLE_GAME)
setup = setup_of(game, 0)
print(Agent(setup, options=Options(features=True)).update(*next(iter(play(game, setup))))[0].features["free_supply"])
"""
    printed = subprocess.check_output([sys.executable, "-c", program], input=edited, encoding="utf-8")
    assert float(printed) == 18 - 8  # a nexus and four probes


def test_the_api_page_lists_every_name_and_its_example_runs():
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert [name for name in comsat.api.__all__ if f"`{name}" not in text] == []
    example = text.split("```python")[1].split("```")[0]
    assert "7200 Factory, fast expand" in subprocess.check_output([sys.executable, "-c", example], text=True)
