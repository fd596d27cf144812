"""Adding games to a model, and payoffs that allow for strength."""

from dataclasses import replace as with_fields

import pytest
from msgspec.structs import replace

from comsat.game.builds import Step
from comsat.game.outcome import Outcome
from comsat.game.recording import SAMPLE_GAME
from comsat.game.rules import type_id
from comsat.game.summary import summarise
from comsat.models.model import load_model, save_model
from comsat.training.examples import GameExamples
from comsat.training.grow import grow_model, unknown_to
from comsat.training.payoffs import Ratings
from tests.commands import comsat
from tests.games import reports_of

ODD_BUILD = {"Pylon": 1100, "Nexus": 2500, "Gateway": 2900, "Cybernetics_Core": 4000, "Stargate": 5200}


def game_of(summary, number, winner=0, basis="engine", **first_player):
    players = with_fields(summary.players[0], **first_player), summary.players[1]
    return GameExamples(with_fields(summary, players=players, outcome=Outcome(winner, basis)), f"{number:08x}")


@pytest.fixture(scope="module")
def odd_games(sample):
    summary = summarise(sample)
    builds = (
        [Step(frame + number, type_id(name), *summary.players[0].start) for name, frame in ODD_BUILD.items()]
        for number in range(40)
    )
    return [game_of(summary, number, build=build) for number, build in enumerate(builds)]


def test_a_model_gains_an_opening_and_loses_none(model, odd_games, sample, tmp_path):
    save_model(grow_model(model, odd_games), tmp_path / "grown.npz")
    grown = load_model(tmp_path / "grown.npz")
    for name, side in model.sides.items():
        assert grown.sides[name].catalogue.ids[: len(side.catalogue.ids)] == side.catalogue.ids
    added = grown.sides["PvT"].catalogue.openings[-1]
    assert (added.id, added.games) == ("P.nexus.stargate", 40)
    assert grown.sides["PvT"].payoffs.games.sum() == model.sides["PvT"].payoffs.games.sum() + 40
    assert sum(grown.provenance.games.values()) == sum(model.provenance.games.values()) + 40
    reports = reports_of(sample, 1, model=grown)
    assert reports[0].openings[0].id == added.id != reports[30].openings[0].id
    assert unknown_to(grown, odd_games) == [] != unknown_to(model, odd_games)


def test_growing_leaves_its_base_alone(model, odd_games):
    before = [replace(side) for side in model.sides.values()]
    grow_model(model, odd_games[:3])
    assert all(old.payoffs is side.payoffs for old, side in zip(before, model.sides.values(), strict=True))


def test_the_command_takes_the_bundled_model_and_no_preset(model, tmp_path):
    arguments = "train", SAMPLE_GAME, "--base", "bundled", "--out", tmp_path / "model.npz"
    assert "neither --preset" in comsat(*arguments, "--preset", "erickson", status=1).stderr
    comsat(*arguments)
    assert load_model(tmp_path / "model.npz").sides["ZvZ"].catalogue.ids == model.sides["ZvZ"].catalogue.ids


def test_a_cell_shows_the_opening_and_not_who_played_it(sample):
    """The strong player mostly opens "a". Each player wins more often with "b". Half of the games were stopped."""
    results = {
        ("strong", "P.a.a"): (160, 40),
        ("strong", "P.b.b"): (19, 1),
        ("weak", "P.a.a"): (2, 18),
        ("weak", "P.b.b"): (70, 130),
    }
    summary, games, labels = summarise(sample), [], {}
    for (name, opening), (wins, losses) in results.items():
        for winner in [0] * wins + [1] * losses:
            games.append(game_of(summary, len(games), winner, ("engine", "worth")[len(games) % 2], name=name))
            labels |= {(games[-1].digest, 0): opening, (games[-1].digest, 1): "T.other"}
    payoffs = Ratings(games, labels).payoffs("Protoss", "Terran", ["P.a.a", "P.b.b"], ["T.other"])
    assert payoffs.games.sum() == len(games)
    assert payoffs.lead()[0, 0] > payoffs.lead()[1, 0]
    assert payoffs.rates[0, 0] < payoffs.rates[1, 0]
