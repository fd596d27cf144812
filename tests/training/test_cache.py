"""The caches of games and of kernels, and what else lies among a user's games."""

import os
import shutil

import pytest

from comsat.kernels import kernel
from comsat.models.model import BUNDLED_MODEL
from comsat.training import corpus as corpus_module
from tests.games import SAMPLES
from tests.training.test_corpus import load


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COMSAT_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:100], lambda data: data[:-9] + b"?" + data[-8:]])
def test_a_damaged_cache_is_made_again_without_a_word(cache, damage, capfd, recwarn, caplog):
    (game,) = load(SAMPLES[4]).games
    for path in filter(os.path.isfile, cache.rglob("*")):
        path.write_bytes(damage(path.read_bytes()))
    again = load(SAMPLES[4])
    assert (again.newly_read, again.games[0].summary, load(SAMPLES[4]).newly_read) == (1, game.summary, 0)
    assert (capfd.readouterr().err, caplog.text, list(recwarn)) == ("", "", [])


def test_a_cache_that_cannot_be_written_stops_nothing(cache):
    cache.touch()
    assert len(load(SAMPLES[4]).games) == 1


def test_only_the_unused_caches_of_other_versions_go(cache):
    inside = {"0": "examples", "1": "comsat/training/cache", "2": "photos", "3": "examples"}
    for digit, inner in inside.items():
        (cache / (digit * 16) / inner).mkdir(parents=True)
    for digit in "012":
        os.utime(cache / (digit * 16), (0, 0))
    load(SAMPLES[4])
    assert [digit for digit in inside if (cache / (digit * 16)).exists()] == ["2", "3"]


def test_only_kernels_that_were_long_unused_go(tmp_path, monkeypatch):
    def double(number):
        return 2 * number

    monkeypatch.setenv("COMSAT_KERNEL_DIR", str(tmp_path / "first"))
    kernel(double)(1)
    folder = (tmp_path / "first").rename(tmp_path / "later")
    monkeypatch.setenv("COMSAT_KERNEL_DIR", str(folder))
    (used,), unused, foreign = folder.iterdir(), folder / f"old-{'0' * 24}.kernel", folder / "linux.kernel"
    for path in used, unused, foreign:
        path.touch()
        os.utime(path, (0, 0))
    compiled = kernel(double)
    assert (compiled(1), compiled(1.5)) == (2, 3)
    assert [path.exists() for path in (used, unused, foreign)] == [True, False, True]


def test_a_model_among_the_games_is_no_error(tmp_path):
    paths = shutil.copy(SAMPLES[4], tmp_path), shutil.copy(BUNDLED_MODEL, tmp_path)
    for corpus in load(tmp_path), load(tmp_path / "*.npz"), load(*paths):
        assert (len(corpus.games), corpus.errors) == (1, [])


def test_a_file_that_exhausts_the_memory_does_not_stop_the_batch(cache, monkeypatch):
    extract = corpus_module.extract_examples
    monkeypatch.setattr(
        corpus_module,
        "extract_examples",
        lambda content, _: bytearray(1 << 62) if content == SAMPLES[0].read_bytes() else extract(content),
    )
    corpus = load(SAMPLES[0], SAMPLES[4])
    assert (len(corpus.games), corpus.errors) == (1, [f"{SAMPLES[0]}: there is not enough memory for it"])
