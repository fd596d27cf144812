import json

import numpy as np
import pytest

from comsat.errors import ComsatError
from comsat.game.recording import SAMPLE_GAME
from comsat.models.model import BUNDLED_MODEL, load_model, save_model
from comsat.models.openings.vocabulary import all_ids, name_of
from tests.games import reports_of


def test_a_saved_model_advises_the_same(model, sample, tmp_path):
    save_model(model, tmp_path / "copy")
    assert reports_of(sample, model=load_model(tmp_path / "copy")) == reports_of(sample, model=model)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda header, _: header.update(version=99), "version 99.*upgrade"),
        (lambda header, _: header["sides"].pop("PvT"), "Protoss is missing"),
        (lambda header, _: header["fog_win"]["inputs"]["items"][0].__setitem__(1, "mana"), "unknown feature 'mana'"),
        (lambda header, _: header["facts"].update(proxy="a gatway"), "'gatway' is no unit"),
        (lambda header, _: header["facts"].pop("proxy"), "a fact is not declared"),
        (
            lambda header, _: header["hidden"]["Zerg"]["threats"]["targets"]["names"].append("Wings"),
            "threat is unknown",
        ),
        (lambda header, _: header["hidden"]["Zerg"]["inputs"]["items"].pop(), "wrong inputs"),
        (lambda header, _: header["fog_win"].update(centres=header["fog_win"]["weights"]), "name is wrong"),
        (lambda header, arrays: arrays[header["sides"]["PvT"]["catalogue"]["labels"]].fill(99), "indices outside"),
        (lambda header, arrays: arrays[header["fog_win"]["weights"]].fill(np.nan), "not finite"),
        (lambda header, arrays: arrays.update({header["fog_win"]["weights"]: np.array([print], object)}), "damaged"),
    ],
)
def test_a_damaged_model_is_refused(edit, cause, tmp_path):
    arrays = dict(np.load(BUNDLED_MODEL))
    header = json.loads(arrays.pop("header").tobytes())
    edit(header, arrays)
    np.savez(tmp_path / "bad.npz", header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    with pytest.raises(ComsatError, match=f"bad.npz: .*{cause}"):
        load_model(tmp_path / "bad.npz")


def test_a_recording_is_no_model():
    with pytest.raises(ComsatError, match="not a Comsat model"):
        load_model(SAMPLE_GAME)


def test_the_bundled_model_has_openings_worth_telling_apart(model):
    assert not model.provenance.borrowed
    large = [
        games for side in model.sides.values() if sum(games := [each.games for each in side.catalogue.openings]) >= 100
    ]
    assert len(large) >= 6
    for games in large:
        assert sum(count >= 5 for count in games) >= 4
        assert max(games) <= 0.55 * sum(games)
    for side in model.sides.values():
        assert all(
            opening.id in all_ids() and opening.name == name_of(opening.id) for opening in side.catalogue.openings
        )
