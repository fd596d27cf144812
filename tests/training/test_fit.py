from dataclasses import replace as with_fields

import numpy as np
import pytest
from msgspec.structs import replace

from comsat.arrays import sigmoid
from comsat.game.fog import fog_view
from comsat.models.model import load_model, save_model
from comsat.replays.sources import find_sources
from comsat.training.corpus import load_corpus
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.run import cross_validation, evaluate, score_fold, split
from comsat.training.evaluation.scores import Measure, Scores, skill
from comsat.training.examples import examples_of_recording
from comsat.training.fit import Settings, fit_model
from comsat.training.logistic import fit_logistic
from tests.games import SAMPLE_FOLDER, reports_of


@pytest.fixture(scope="module")
def games():
    return load_corpus(find_sources([str(SAMPLE_FOLDER)]), whole_builds=True, jobs=1).games


@pytest.mark.parametrize("preset", ["default", "erickson"])
def test_a_model_from_a_dozen_games_alone_advises(games, sample, preset, tmp_path):
    save_model(fit_model(games, Settings(preset), None), tmp_path / "model.npz")
    model = load_model(tmp_path / "model.npz")
    assert not model.provenance.borrowed
    assert all(side.catalogue.borrowed for side in model.sides.values())
    assert any("_game." in id_ for id_ in model.sides["PvT"].catalogue.ids) == (preset == "erickson")
    first, second = (reports_of(sample, player, "full", model=model) for player in (0, 1))
    assert first[-1].win_probability + second[-1].win_probability == pytest.approx(1, abs=1e-5)
    assert len({report.win_probability for report in reports_of(sample, model=model)}) > 10
    states, hidden = games[0].states(0), model.hidden[games[0].race(1)]
    phases = model.side(games[0].race(1), games[0].race(0)).phases
    with_archetypes, without = (hidden.army.estimate(states, hidden.inputs.of(states), it)[0] for it in (phases, ()))
    assert phases and np.array_equal(with_archetypes, without)


def test_games_past_the_limit_on_states_are_trained_on_and_scored(model):
    games = load_corpus(find_sources([str(SAMPLE_FOLDER)]), jobs=1, most_with_state=11).games
    assert sum(fit_model(games, Settings(), None).provenance.games.values()) == len(games) == 12
    of_all, of_those_with_states = (
        [(each.name, each.value) for each in score_fold(Fold(model, some, some)).figures() if each.part == "rush"]
        for some in (games, games[1:])
    )
    assert not games[0].vectors and of_all and of_all == of_those_with_states


def test_the_cores_used_do_not_change_the_model(games, tmp_path):
    for jobs in 1, 2:
        save_model(fit_model(games, Settings(jobs=jobs), None), tmp_path / f"{jobs}.npz")
    one, two = (np.load(tmp_path / f"{jobs}.npz") for jobs in (1, 2))
    assert all(np.array_equal(one[name], two[name]) for name in one)


def test_a_bots_own_games_teach_its_openings_payoffs_and_odds(sample, model):
    won = fog_view(with_fields(sample, header=replace(sample.header, winner=0)), 0)
    game = examples_of_recording(won, "")
    trained = fit_model([with_fields(game, digest=f"{number:08x}") for number in range(80)], Settings(), load_model)
    side = trained.sides["PvT"]
    assert max(side.catalogue.openings, key=lambda opening: opening.games).id == model.label(game.summary, 0)
    assert side.payoffs.won.max() == side.payoffs.games.sum() == 80
    assert {"Terran threats and hidden army", "TvP openings", "win probability in the full view"} <= set(
        trained.provenance.borrowed
    )
    assert not {"PvT openings", "PvT payoffs", "win probability under fog"} & set(trained.provenance.borrowed)


def test_each_game_is_tested_once_and_never_trained_on_then(games):
    folds = [[{game.digest for game in part} for part in fold] for fold in split(games, 5)]
    assert sorted(digest for test, _ in folds for digest in test) == [game.digest for game in games]
    assert all(len(test | train) == len(test) + len(train) == len(games) for test, train in folds)


def fitted_arrays(model, path):
    """All that a model's file holds: each array, and the JSON with every other number."""
    save_model(model, path)
    with np.load(path) as members:
        return {name: members[name].tobytes() for name in members}


def falsified(game):
    """Under the same name, a game with the other winner, and other timings, counts and sightings."""
    summary = game.summary
    players = tuple(
        with_fields(player, build=[step._replace(frame=step.frame + 500) for step in player.build])
        for player in summary.players
    )
    outcome = summary.outcome._replace(winner=1 - summary.outcome.winner)
    doubled = {player: np.hstack([rows[:, :1], 2 * rows[:, 1:]]) for player, rows in game.vectors.items()}
    return with_fields(
        game,
        summary=with_fields(summary, players=players, outcome=outcome),
        vectors=doubled,
        armies={player: counts // 2 for player, counts in game.armies.items()},
        arrivals={player: frames + 500 for player, frames in game.arrivals.items()},
    )


def test_nothing_fitted_depends_on_the_games_that_it_is_scored_on(games, tmp_path):
    def first_fold(false_games):
        corpus = [falsified(game) if game.digest in false_games else game for game in games]
        return fitted_arrays(next(cross_validation(corpus, 4, Settings(jobs=1))).model, tmp_path / "model.npz")

    test, train = next(split(games, 4))
    honest, falsely_tested, falsely_taught = (
        first_fold({game.digest for game in chosen}) for chosen in ([], test, train[:1])
    )
    assert [name for name in honest if honest[name] != falsely_tested.get(name)] == []
    # The comparison can fail: one such game on the other side of the split shows, in arrays as well.
    assert len([name for name in honest if honest[name] != falsely_taught.get(name)]) > 10


def test_a_part_taken_from_the_bundled_model_is_not_scored_whatever_the_model_says_of_it(games):
    # Without the Zerg games, nothing can be learned of Zerg, and the bundled model has seen these very games.
    train = [game for game in games if "Zerg" not in (game.race(0), game.race(1))]
    test = [game for game in games if {game.race(0), game.race(1)} == {"Zerg"}]
    fold = next(cross_validation(train, 2, Settings(jobs=1)))._replace(test=test)
    assert fold.model.provenance.borrowed
    fold.model.provenance.borrowed.clear()
    leaked = {"openings", "threats", "hidden army", "archetypes", "payoffs"}
    assert not leaked & {figure.part for figure in evaluate([fold])}
    assert leaked <= {figure.part for figure in evaluate([fold._replace(donor=None)])}


def test_an_interval_comes_from_games_and_not_from_rows(games):
    scores = Scores()
    for at, game in enumerate(games):
        scores.add(Measure("part", "mean", "half"), game, np.full(1000, at % 2), 0.5)
        scores.add(Measure("part", "skill", "base", skill), game, np.full(3, 0.15), 0.2)
        scores.add_calibration("part", "error", game, np.array([0.75]), bool(at % 2))
    mean, skilled, error = scores.figures()
    assert (mean.value, mean.count, mean.games) == (0.5, 12_000, 12)
    assert mean.high - mean.low > 0.4
    assert (skilled.value, error.value) == pytest.approx((0.25, 0.25))


def test_the_logistic_fit_takes_uncertain_outcomes_and_a_single_one():
    random = np.random.default_rng(0)
    rows, weights, truth = random.normal(size=(300, 4)), random.random(300), [1, -2, 0, 0.5]
    assert fit_logistic(rows, sigmoid(rows @ truth), weights, 1e-4) == pytest.approx(truth, abs=1e-2)
    (always,) = fit_logistic(np.ones((10, 1)), np.ones(10, bool), np.ones(10), 2)
    assert 10 * sigmoid(-always) == pytest.approx(2 * always, abs=1e-3)  # the loss's slope meets the penalty's
