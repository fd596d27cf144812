"""Bad models and histories. In CI the runtime is built with the sanitizers, so that any fault ends it.

COMSAT_FUZZ=SEED:TIMES runs other cases, and that many times as many.
"""

import json
import os
import random
import struct

import pytest

from comsat.agent.history import file_name
from comsat.export.container import EXPORT_VERSION, seal
from comsat.game.recording import read_recording
from comsat.models.model import BUNDLED_MODEL
from comsat.storage import EXPORT_MAGIC
from tests.bots.fixtures import SAMPLES

SEED, TIMES = map(int, os.environ.get("COMSAT_FUZZ", "0:1").split(":"))
ODD_VALUES = [None, True, "", "x\n", "{", [], {}, -1, 0, 1, 0.5, 255, 32767, 2**24, -(2**24), 2**31 - 1, 1e300]
HEAD = len(EXPORT_MAGIC) + 16


def parts_of(content):
    (size,) = struct.unpack_from("<I", content, HEAD - 8)
    return content[HEAD : HEAD + size], content[HEAD + size :]


def with_a_new_feature(content):
    text, arrays = parts_of(content)
    return seal(text.replace(b"seen_workers", b"seen_probes"), arrays)


def places_in(value):
    """Each container in a JSON value, with each of its keys."""
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from places_in(value[key])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda content: None, "no such file"),
        (lambda content: b"", "cut short"),
        (lambda content: content[:20], "cut short"),
        (lambda content: content[:-1], "cut short"),
        (lambda content: content[:-9] + bytes([content[-9] ^ 1]) + content[-8:], "damaged"),
        (lambda content: content.replace(b"\r\n", b"\n"), "not a model"),
        (lambda content: seal(*parts_of(content), EXPORT_VERSION + 1), "newer"),
        (lambda content: seal(b"[" * 100_000, b""), "too large or deep"),
        (with_a_new_feature, "the feature seen_probes"),
        (lambda content: BUNDLED_MODEL.read_bytes(), "comsat export"),
    ],
    ids=[
        "missing",
        "empty",
        "cut early",
        "cut late",
        "garbled",
        "line ends",
        "newer",
        "deep",
        "new feature",
        "not exported",
    ],
)
def test_a_bad_model_gives_a_problem_and_no_advice(runtime, bundled_export, tmp_path, change, cause):
    path = tmp_path / "모델.model"
    if (content := change(bundled_export.read_bytes())) is not None:
        path.write_bytes(content)
    answer = runtime.play(path, SAMPLES[0])
    assert answer["problem"].startswith(f"{path}: ")
    assert cause in answer["problem"]
    assert answer["reports"] == []


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"facts": 'mine = "a gateway"'}, "comsat export --facts"),
        ({"repertoire": [{"name": "a"}, {"name": "a"}]}, "named twice"),
        ({"repertoire": [{"name": "a", "opening": "T.nothing"}]}, "no opening's id"),
        ({"repertoire": [{"name": "a", "good_against": ["nothing"]}]}, "no fact"),
    ],
)
def test_options_that_the_model_cannot_meet_are_explained(runtime, bundled_export, settings, cause):
    assert cause in runtime.play(bundled_export, SAMPLES[0], **settings)["problem"]


def test_models_that_are_garbled_under_a_true_checksum(runtime, bundled_export, tmp_path):
    text, arrays = parts_of(bundled_export.read_bytes())
    own, enemy = (player.race for player in read_recording(SAMPLES[0]).header.players)
    chance, outcomes = random.Random(SEED), set()
    runtime.play(bundled_export, SAMPLES[0], folder=tmp_path, winner=0)
    for _ in range(40 * TIMES):
        tree, garbled = json.loads(text), bytearray(arrays)
        # Only what this game reads, so that no case is wasted.
        tree["races"] = {race: tree["races"][race] for race in (own, enemy)}
        tree["matchups"] = {own: {enemy: tree["matchups"][own][enemy]}}
        places = list(places_in(tree))
        stored = [
            it[key]
            for it, key in places
            if isinstance(it[key], list) and it[key][:1] in (["i1"], ["i2"], ["f4"], ["f8"])
        ]
        for kind, rows, columns, offset in chance.sample(stored, 3):
            for _ in range(chance.choice([1, 8]) * bool(rows * columns)):
                garbled[offset + chance.randrange(rows * columns * int(kind[1]))] = chance.choice(
                    [0, 1, 0x4F, 0x7F, 0x80, 0xFF]
                )
        for container, key in chance.sample(places, 3):
            container[key] = chance.choice(
                [it for it in ODD_VALUES if type(it) is type(container[key])] * 4 + ODD_VALUES
            )
        (tmp_path / "bad.model").write_bytes(seal(json.dumps(tree).encode(), bytes(garbled)))
        answer = runtime.play(
            tmp_path / "bad.model", SAMPLES[0], until=7680, folder=tmp_path, reports=False, repertoire=[{"name": "a"}]
        )
        outcomes.add(bool(answer["problem"]))
        for game in sorted((tmp_path / "write").iterdir())[1:]:
            game.unlink()
    assert outcomes == {False, True}


def test_garbled_histories(runtime, bundled_export, tmp_path):
    for winner in 0, 1:
        runtime.play(bundled_export, SAMPLES[0], folder=tmp_path, winner=winner)
    path = tmp_path / "write" / file_name("rival")
    text, chance, outcomes = path.read_bytes(), random.Random(SEED), set()
    for round_ in range(4 * TIMES):
        # Many files in one game, since it is loading the model that takes the time.
        for number in range(100):
            tree = json.loads(text)
            tree["games"][0]["game"] = f"{round_}-{number}"
            places = list(places_in(tree))
            for container, key in chance.sample(places, 1) + chance.sample(
                [it for it in places if it[0] is tree["games"][0]], number % 2
            ):
                container[key] = chance.choice(ODD_VALUES)
            garbled = bytearray(json.dumps(tree).encode())
            for _ in range(chance.choice([0, 0, 1, 4])):
                at = chance.randrange(chance.choice([200, len(garbled)]))
                garbled[at : at + chance.randrange(3)] = chance.choice(
                    [b"", b"\\u", b"\\ud800", b"\xf0", b'"', b"e999", b"9", b"[", b"-"]
                )
            path.with_suffix(f".{number}.json").write_bytes(
                garbled[: chance.choice([None] * 9 + [chance.randrange(len(garbled))])]
            )
        answer = runtime.play(bundled_export, SAMPLES[0], until=2400, folder=tmp_path)
        assert len(answer["reports"]) == 11, answer["problem"]
        assert all(0 <= opening["probability"] <= 1 for opening in answer["reports"][-1]["openings"])
        outcomes.add(bool(answer["problem"]))
    assert outcomes == {True}
    assert len(json.loads(path.read_bytes())["games"]) > 20
