"""On the real games of bots: the facts never contradict each other, and memory is fitted and scored by series."""

import numpy as np
import pytest
from msgspec.structs import replace

from comsat.errors import ComsatError
from comsat.game.rules import RACES
from comsat.models.facts.known_builds import BOT
from comsat.replays.sources import find_sources
from comsat.training.corpus import load_corpus
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.run import authors_of, score_fold
from comsat.training.evaluation.series import score_series
from comsat.training.facts import seen_starts
from comsat.training.known_builds import HeldOutEvidence, origin_of
from comsat.training.memory import fit_memory
from comsat.training.players import seats_of

OPENERS = "early_pool", "nine_pool", "overpool", "twelve_pool", "hatchery_first"
IMPLIES = {
    "five_pool": "early_pool",
    "proxy_gateways": "proxy",
    "proxy_barracks": "proxy",
    "cannon_rush": "proxy",
    "bunker_rush": "proxy",
    "nine_nine_gateways": "two_gateways",
    "ten_twelve_gateways": "two_gateways",
}
EXCLUSIVE = [
    OPENERS,
    ("fast_expand", "one_base"),
    ("siege_expand", "one_base"),
    ("bio", "mech"),
    ("lurkers_first", "mutalisks_first"),
    ("nine_nine_gateways", "ten_twelve_gateways"),
]


@pytest.fixture(scope="module")
def games(real_data):
    return load_corpus(find_sources([str(real_data / name) for name in ("engine-games", "bot-games")]), jobs=1).games


def test_no_report_of_a_bots_game_has_facts_that_contradict_each_other(games, model):
    for race in RACES:
        facts, chances = model.race_facts(race), []
        for seat in seats_of(games, enemy=race):
            reports = np.arange(len(seat.game.seen_starts[seat.player]))
            chances.append(facts.chances(model.evidence(seat.states.take(reports)), seen_starts(seat, reports)))
        named = dict(zip(facts.names, np.concatenate(chances).T, strict=True))
        assert len(named["one_base"]) > 5000
        for one, other in IMPLIES.items():
            assert (named.get(one, 0) <= named.get(other, 1) + np.zeros(1) + 1e-4).all(), one
        for names in EXCLUSIVE:
            assert np.max(sum(named.get(name, 0) for name in names)) <= 1 + 1e-4, names
        assert race != "Zerg" or sum(named[name] for name in OPENERS).min() > 0.95


def test_no_bot_is_taken_for_a_human(games):
    assert {origin_of(game) for game in games} == {BOT}


def test_bots_are_grouped_by_author(games):
    authors = authors_of(games, [["Locutus", "Stardust"]])
    assert ["Locutus", "Stardust"] in authors and ["Iron"] in authors and ["Locutus"] not in authors
    with pytest.raises(ComsatError, match="nobody in these games is called 'Locust'"):
        authors_of(games, [["Locust", "Stardust"]])


def test_memory_that_was_fitted_on_others_knows_a_bot_by_the_third_game(games, model):
    theirs = [game for game in games if any(player.name == "ZZZKBot" for player in game.summary.players)]
    others = [game for game in games if all(game is not each for each in theirs)]
    held_out = {
        race: HeldOutEvidence(model.hidden[race].inputs, model.known_builds[race], seats_of(others, race))
        for race in RACES
    }
    fitted = replace(model, memory=fit_memory(model, seats_of(others), held_out))
    scores = score_fold(Fold(fitted, theirs, others, opponent="ZZZKBot"), [score_series])
    found = {figure.name: figure for figure in scores.figures()}
    for name in "facts", "attack", "alarm in time":
        assert found[f"one build: {name}"].value > found[f"one build: {name}"].baseline + 0.03, name
