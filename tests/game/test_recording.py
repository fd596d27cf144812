import contextlib
import io
import json
import tracemalloc
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comsat.errors import ComsatError
from comsat.game.fog import fog_view, setup_of
from comsat.game.recording import SAMPLE_GAME, parse_recording, read_recording, write_recording
from comsat.storage import atomic_write


def same(one, other):
    tables = zip(one.rows, other.rows, strict=True)
    return one.header == other.header and all(sorted(map(bytes, a)) == sorted(map(bytes, b)) for a, b in tables)


def edited(path, header=None, **arrays):
    members = dict(np.load(SAMPLE_GAME)) | arrays
    members["header"] = np.frombuffer(
        json.dumps(json.loads(members["header"].tobytes()) | (header or {})).encode(), np.uint8
    )
    np.savez(path, **{name: array for name, array in members.items() if array is not None})
    return path


@pytest.mark.parametrize("view", [None, 0, 1])
def test_what_is_written_reads_back_the_same(sample, view, tmp_path):
    recording = sample if view is None else fog_view(sample, view)
    write_recording(recording, tmp_path / "game.npz")
    assert same(read_recording(tmp_path / "game.npz"), recording)


def test_unknown_keys_and_members_are_ignored(sample, tmp_path):
    assert same(read_recording(edited(tmp_path / "a.npz", {"later": 1}, later=np.zeros(3))), sample)


@pytest.mark.parametrize(
    ("header", "arrays", "cause"),
    [
        ({"version": 3}, {}, "version 3.*upgrade"),
        ({"format": "comsat-model"}, {}, "not a Comsat recording"),
        ({"frames": 100}, {}, "vision|outside frames"),
        ({"frames": 10**9}, {}, "frames"),
        ({"players": []}, {}, "players"),
        ({}, {"units.x": None}, "lacks units.x"),
        ({}, {"units.x": np.zeros(3, int)}, "units.x should be"),
        ({}, {"units.x": np.array([{}], object)}, "units.x is damaged"),
        ({}, {"walkable": np.zeros((2, 2), np.uint8)}, "walkable"),
    ],
)
def test_a_wrong_file_is_named_with_its_cause(header, arrays, cause, tmp_path):
    with pytest.raises(ComsatError, match=f"a.npz: .*({cause})"):
        read_recording(edited(tmp_path / "a.npz", header, **arrays))


@pytest.mark.parametrize(
    ("member", "size"),
    [("units.frame", 240 << 20), ("units.frame", 8 << 20), ("vision", 99 << 20), ("walkable", 9 << 20)],
)
def test_a_huge_member_is_refused_before_memory_is_spent_on_it(member, size, tmp_path):
    path = edited(tmp_path / "a.npz", **{member: None})
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(f"{member}.npy", "w") as file,
    ):
        np.save(file, np.zeros(size, np.uint8))
    tracemalloc.start()
    try:
        with pytest.raises(ComsatError, match=f"a.npz: {member} has .* limit"):
            read_recording(path)
        assert tracemalloc.get_traced_memory()[1] < 40 << 20
    finally:
        tracemalloc.stop()


def test_a_file_has_only_the_members_of_its_format(sample, tmp_path):
    write_recording(sample, tmp_path / "game.npz")
    with np.load(tmp_path / "game.npz") as written:
        assert {name.partition(".")[0] for name in written} == {"header", *sample.rows._fields, *vars(sample.terrain)}


@given(st.data())
def test_damage_gives_a_clear_error_or_none(data):
    content = bytearray(SAMPLE_GAME.read_bytes())
    at = data.draw(st.integers(0, len(content) - 1))
    with pytest.raises(ComsatError):
        parse_recording(io.BytesIO(content[:at]))
    content[at] ^= data.draw(st.integers(1, 255))
    with contextlib.suppress(ComsatError):
        assert same(parse_recording(io.BytesIO(content)), read_recording(SAMPLE_GAME))


def test_a_write_that_fails_leaves_the_old_file(tmp_path):
    (tmp_path / "kept").write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_write(tmp_path / "kept") as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept", "old")]


def test_a_one_sided_recording_gives_only_its_own_view(sample):
    for player, view in (1, "fog"), (0, "full"):
        with pytest.raises(ComsatError, match="only what player 0"):
            setup_of(fog_view(sample, 0), player, view)
