"""The runtime gives the Python agent's reports. `python -m benchmarks.runtime` checks the same on many more games."""

import json
import lzma
import subprocess

import pytest

from bridge.tests.driver import differences, python_plays
from comsat.agent.repertoire import Build
from comsat.export.model import exported
from comsat.game.facts.files import bundled_facts, parse_facts
from comsat.game.recording import read_recording, write_recording
from comsat.models.model import load_model
from comsat.replays.sources import find_sources
from comsat.training import fit
from comsat.training.corpus import load_corpus
from tests.bots.fixtures import SAMPLES, program
from tests.bots.processes import ROOT
from tests.games import four_pool, mined_out, resized

REPERTOIRE = [
    {"name": "greedy", "opening": "t.CENTER.factory", "never_against": ["early_pool", "proxy"]},
    {"name": "FD", "opening": "T.factory.expand"},
    {"name": "zealots", "opening": "P.two_gate.gates", "good_against": ["fast_expand"]},
    {"name": "mutas", "opening": "Z.hatch.two_hatch_muta"},
    {"name": "safe", "good_against": ["one_base"]},
]


def unlike(expected, actual):
    return [
        (one["frame"], *found) for one, other in zip(expected, actual, strict=True) for found in differences(one, other)
    ]


def assert_alike(expected, actual):
    """A percentage in a text may be rounded the other way, and no more than that is let pass."""
    found = unlike(expected, actual)
    assert len(found) <= 1, found[:10]
    assert all("%" in str(value) for _, _, value, _ in found), found


def check(runtime, model, export, *game, own_facts="", **settings):
    _, response, reports = python_plays(model, *game, **settings | {"facts": own_facts})
    answer = runtime.play(export, *game, **settings)
    assert answer["problem"] == ""
    assert_alike(
        [{"frame": -1, "response": response}, *reports],
        [{"frame": -1, "response": answer["response"]}, *answer["reports"]],
    )
    return answer["reports"]


@pytest.mark.parametrize("sample", range(min(len(SAMPLES), 6)))
@pytest.mark.parametrize("player", [0, 1])
def test_the_bundled_model(runtime, bundled_export, sample, player):
    check(
        runtime,
        load_model(),
        bundled_export,
        SAMPLES[sample],
        player,
        sample % 3 == 2,
        features=True,
        repertoire=REPERTOIRE * player,
        on_sight=sample % 2 == player,
    )


@pytest.mark.parametrize("is_old", [False, True])
def test_the_regular_reports_are_the_same_on_sight(runtime, bundled_export, tmp_path, is_old):
    """An export of version 1 has no model of the rush, and its facts raise the alarm."""
    export = tmp_path / "old.model" if is_old else bundled_export
    if is_old:
        export.write_bytes(lzma.decompress((ROOT / "tests/release/stored/5692f73/comsat.model.xz").read_bytes()))
    write_recording(four_pool(), tmp_path / "rush.npz")
    for game in *SAMPLES[1:3], tmp_path / "rush.npz":
        plain, on_sight = (runtime.play(export, game, 0, True, on_sight=it)["reports"] for it in (False, True))
        assert [report for report in on_sight if report["frame"] % 240 == 0] == plain != on_sight
    raised = next(report for report in on_sight if report["rush"]["alarm"])
    assert raised["frame"] == 2664
    assert 2900 < raised["rush"]["likely_frame"] < 3800


def test_a_rush(runtime, bundled_export, tmp_path):
    write_recording(four_pool(), tmp_path / "rush.npz")
    reports = check(runtime, load_model(), bundled_export, tmp_path / "rush.npz", on_sight=True)
    assert any(report["rush"]["alarm"] for report in reports)


def test_a_stalemate(runtime, bundled_export, tmp_path):
    write_recording(mined_out(read_recording(SAMPLES[0]), minutes=20), tmp_path / "long.npz")
    reports = check(runtime, load_model(), bundled_export, tmp_path / "long.npz", features=True)
    assert reports[-1]["win_probability"] == pytest.approx(0.5, abs=0.02)


def test_a_model_that_was_trained_with_a_new_fact(runtime, tmp_path, monkeypatch):
    learned = 'quick_gas = "a gas building by frame 3200, before any expansion"'
    own = 'late_army = "no fourth zealot, marine or zergling by 3:30"'
    monkeypatch.setattr(fit, "bundled_facts", lambda: bundled_facts() + parse_facts(learned))
    model = fit.fit_model(load_corpus(find_sources(list(map(str, SAMPLES))), jobs=1).games, fit.Settings(), load_model)
    (tmp_path / "comsat.model").write_bytes(exported(model, own))
    for sample in SAMPLES[:3]:
        reports = check(runtime, model, tmp_path / "comsat.model", sample, 1, own_facts=own)
        assert {"quick_gas", "late_army"} <= set(reports[-1]["facts"])
        assert len({report["facts"]["quick_gas"] for report in reports}) > 1


def test_facts_with_or_and_a_repertoire_that_names_them(runtime, tmp_path):
    own = """
        Proxy = "gas by 2:00 and an expansion by 4:00, or a pool, gateway or barracks finished by 2:00"
        FastTech = "no (an expansion or forge by 3:00); a lair, core or factory by 3:30"
    """
    builds = [
        {"name": "a", "good_against": ["fasttech"]},
        {"name": "b", "good_against": ["Proxy"], "never_against": ["proxy"]},
    ]
    (tmp_path / "comsat.model").write_bytes(exported(load_model(), own))
    for sample in SAMPLES[:2]:
        reports = check(runtime, load_model(), tmp_path / "comsat.model", sample, 1, own_facts=own, repertoire=builds)
        assert len({report["facts"]["Proxy"] for report in reports}) > 1


@pytest.mark.parametrize("size", [(66, 130), (130, 67)])
def test_a_map_of_odd_size(runtime, bundled_export, size, tmp_path):
    write_recording(resized(read_recording(SAMPLES[0]), *size), tmp_path / "odd.npz")
    assert check(runtime, load_model(), bundled_export, tmp_path / "odd.npz", 0, features=True)


def test_a_model_of_the_first_release_with_a_repertoire_in_it(runtime, tmp_path):
    model, builds = load_model(ROOT / "tests/release/stored/model.npz"), [Build("one"), Build("other")]
    (tmp_path / "comsat.model").write_bytes(exported(model, repertoire=builds))
    _, _, expected = python_plays(model, SAMPLES[1], build="other", repertoire=[{"name": it.name} for it in builds])
    reports = runtime.play(tmp_path / "comsat.model", SAMPLES[1], build="other")["reports"]
    assert_alike(expected, reports)
    assert reports[0]["response"]["build"] == "other"


def test_the_replay_program_prints_what_python_does(bundled_export):
    command = [program("comsat-embedded-replay"), bundled_export, SAMPLES[0], "--player", "1", "--on-sight"]
    lines = list(map(json.loads, subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()))
    _, _, reports = python_plays(load_model(), SAMPLES[0], 1, on_sight=True)
    assert_alike([{"file": str(SAMPLES[0])} | report for report in reports], lines)


def test_the_comparison_finds_what_differs():
    threat = {"unit": "a", "probability": 0.5, "likely_frame": 100}
    report = {"frame": 0, "reason": "x", "facts": {"proxy": 0.5}, "threats": [threat]}
    changes = [{"reason": "y"}, {"facts": {"proxy": 0.52}}, {"facts": {}}, {"threats": []}, {"new": 1}]
    changes += [{"threats": [threat | {"likely_frame": frame}]} for frame in (125, None)]
    assert all(unlike([report], [report | change]) for change in changes)
    assert not unlike([report], [report | {"threats": [threat | {"likely_frame": 124, "probability": 0.509}]}])
