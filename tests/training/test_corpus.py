import datetime
import shutil

import pytest

from comsat.game.fog import fog_view
from comsat.game.recording import write_recording
from comsat.replays.sources import find_sources
from comsat.training.corpus import DUPLICATE, load_corpus, weigh_by_date
from comsat.training.meta import map_family
from tests.games import SAMPLE_FOLDER, SAMPLES


def load(*paths, **options):
    return load_corpus(find_sources(list(map(str, paths))), jobs=1, **options)


def test_only_new_and_changed_files_are_read(tmp_path):
    for path in SAMPLES[:2]:
        shutil.copy(path, tmp_path)
    assert [load(tmp_path).newly_read, load(tmp_path).newly_read] == [2, 0]
    shutil.copy(SAMPLES[2], tmp_path)
    shutil.copy(SAMPLES[3], tmp_path / SAMPLES[0].name)
    corpus = load(tmp_path)
    assert corpus.newly_read == 2
    assert [game.summary for game in corpus.games] == [game.summary for game in load(*SAMPLES[1:4]).games]


def test_an_interrupted_run_keeps_what_it_finished(tmp_path):
    shutil.copytree(SAMPLE_FOLDER, tmp_path / "games")
    ticks = iter(range(4))
    with pytest.raises(StopIteration):
        load(tmp_path / "games", on_file=lambda: next(ticks))
    assert load(tmp_path / "games").newly_read == len(SAMPLES) - 5


def test_bad_files_and_copies_are_told_and_the_rest_go_on(tmp_path):
    (tmp_path / "cut.npz").write_bytes(SAMPLES[0].read_bytes()[:5000])
    for name in "a.npz", "b.npz":
        shutil.copy(SAMPLES[4], tmp_path / name)
    corpus = load(tmp_path, tmp_path / "missing")
    assert (len(corpus.games), corpus.skipped) == (1, {DUPLICATE: 1})
    assert ["cut short" in corpus.errors[1], "no such file" in corpus.errors[0]] == [True, True]


def test_one_game_in_three_kinds_of_file_counts_once(real_data):
    files = [
        real_data / "recordings/1398e84865.npz",
        *real_data.glob("replays/1398e84865.*"),
        *real_data.rglob("Bisu_vs_Best*"),
    ]
    corpus = load(*files)
    assert ([game.summary.kind for game in corpus.games], corpus.skipped) == (["recording"], {DUPLICATE: 2})


def test_past_the_limit_games_keep_their_builds_but_not_their_states():
    games = load(SAMPLE_FOLDER, most_with_state=5).games
    assert [bool(game.vectors) for game in games] == [False] * 7 + [True] * 5
    assert all(game.armies and game.summary.players[0].build for game in games)


def test_a_one_sided_game_teaches_one_side(sample, tmp_path):
    write_recording(fog_view(sample, 1), tmp_path / "own.npz")
    (game,) = load(tmp_path).games
    assert (list(game.vectors), list(game.armies), game.summary.players[0].build) == ([1], [1], None)


def test_a_game_one_half_life_older_counts_half():
    games = [game for game in load(SAMPLE_FOLDER).games if game.summary.date]
    oldest, *_, newest = sorted(games, key=lambda game: game.summary.date)
    weigh_by_date(games, (newest.summary.date - oldest.summary.date) / datetime.timedelta(1))
    assert (oldest.weight, newest.weight) == (0.5, 1)


def test_the_editions_of_a_map_are_one_map():
    assert {map_family(name) for name in ("Python 1.3", "| iCCup | Python 1.1", "(4)Python", "iCCup python_1.3b")} == {
        "Python"
    }
