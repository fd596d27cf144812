import pytest
from msgspec.structs import replace

from comsat.game.recording import read_recording, write_recording
from comsat.game.summary import summarise
from comsat.ladders import sameness
from comsat.ladders.marks import mark_of
from comsat.ladders.sameness import same_games
from comsat.replays.games import parse_game
from tests.ladders.folders import game, replay_of, saved


def mark(recording):
    return mark_of(summarise(recording))


def groups(marks, keys=None):
    return sorted(sorted(account.at for account in each.accounts) for each in same_games(marks, keys))


@pytest.fixture(scope="module")
def full():
    return game(winner=1)


def test_every_kind_of_file_of_one_game_is_one_game(full, tmp_path):
    write_recording(full, tmp_path / "again.npz")
    replay = mark_of(parse_game(replay_of(full)))
    marks = [mark(full), mark(read_recording(tmp_path / "again.npz")), replay, mark(saved(full)), mark(saved(full, 1))]
    assert groups(marks) == [[0, 1, 2, 3, 4]]
    assert groups(marks[2:]) == [[0, 1, 2]]
    assert groups([mark(full), mark(saved(game("479bce3508")))]) == [[0], [1]]


def test_the_players_may_be_in_the_other_order_and_have_other_names(full):
    ours = mark(full)
    theirs = replace(
        ours, maker="rep", identity="x", seats=[replace(seat, name=seat.race) for seat in ours.seats[::-1]]
    )
    assert [account.swapped for account in same_games([ours, theirs])[0].accounts] == [False, True]


def test_only_a_recording_that_was_cut_short_may_be_shorter(full):
    cut = game(frames=full.header.frames - 1400)
    assert groups([mark(full), mark(saved(cut, ended=False))]) == [[0, 1]]
    assert groups([mark(full), mark(saved(cut, winner=1))]) == [[0], [1]]


def test_games_that_only_look_alike_all_count(full):
    replays = [mark_of(parse_game(replay_of(full, seed=seed))) for seed in range(3)]
    assert len(groups([mark(saved(full)), *replays])) == 3
    assert len(groups([mark(saved(full, game=id_)) for id_ in "aab"])) == 2
    assert groups([replays[0]] * 3, ["one", "other", None]) in ([[0], [1, 2]], [[0, 2], [1]])


def test_the_work_grows_with_the_count_though_all_games_look_alike(full, monkeypatch):
    compared, likeness = [], sameness._likeness
    monkeypatch.setattr(sameness, "_likeness", lambda *pair: compared.append(1) or likeness(*pair))
    kinds = mark(full), mark(saved(full))
    marks = [replace(each, identity=f"{each.maker}{at}") for each in kinds for at in range(400)]
    assert len(same_games(marks)) == 400
    assert len(compared) <= 24 * 400


def test_real_replays_find_their_recordings_and_no_other(real_data):
    paths = sorted(real_data.glob("replays/[0-2]*.rep"))
    paths = [path for path in paths if (real_data / "recordings" / f"{path.stem}.npz").exists()]
    marks = [mark_of(parse_game(path.read_bytes())) for path in paths]
    marks += [mark(saved(read_recording(real_data / "recordings" / f"{path.stem}.npz"))) for path in paths]
    assert len(paths) > 10
    assert groups(marks) == [[at, at + len(paths)] for at in range(len(paths))]
