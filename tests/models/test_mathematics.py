"""Clusters, fuzzy multisets, payoffs and the bandit."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from comsat.models.armies import multisets
from comsat.models.bandit import PastResult, learn_table, optimism, predict_opening
from comsat.models.clustering import LINKAGES, SET_ASIDE, cophenetic_correlation, join_nearest, link, partitions
from comsat.models.payoffs import Payoffs, Table, balance_of

stacks = arrays(float, (3, 4, 5), elements=st.floats(0, 1).map(lambda value: round(value, 2))).map(
    lambda stack: -np.sort(-stack)
)


@pytest.mark.parametrize("linkage", LINKAGES)
def test_two_groups_are_found_and_a_straggler_is_set_aside(linkage):
    places = np.array([0, 0.01, 0.02, 0.3, 0.31, 0.32, 0.95])
    similarity = 1 - abs(places[:, None] - places)
    tree = link(similarity, linkage)
    *_, labels = partitions(tree, 3, 5)
    assert len({*labels[:3]}) == len({*labels[3:6]}) == 1
    assert labels[0] != labels[3]
    assert labels[6] == SET_ASIDE
    assert join_nearest(similarity, labels, 0.1)[6] == labels[3]
    assert join_nearest(similarity, labels, 0.9)[6] == SET_ASIDE
    assert cophenetic_correlation(tree, similarity) > 0.9


@given(stacks)
def test_distances_follow_their_definitions(stack):
    pair = stack[:2]
    size = multisets.union(pair).sum()
    assert multisets.distances(stack, stack)[0, 1] == pytest.approx(
        1 - multisets.intersection(pair).sum() / size if size else 0
    )
    assert multisets.distances(stack, stack, "euclidean")[0, 1] == pytest.approx(np.linalg.norm(pair[0] - pair[1]))


@given(stacks)
def test_the_centroid_lies_between_the_core_and_the_union(stack):
    core, variants = multisets.core_and_variants(stack)
    centroid = multisets.centroid(stack, np.array([1, 2, 3]))
    assert (core - 1e-6 <= centroid).all()
    assert (centroid <= core + variants + 1e-6).all()
    assert (np.diff(centroid) <= 1e-6).all()


def test_samples_hold_each_copy_as_often_as_its_membership():
    centroid = multisets.centroid(multisets.crisp([[2, 0], [1, 3], [1, 0], [1, 1]], 3))
    drawn = multisets.sample(np.tile(centroid, (20_000, 1, 1)), np.random.default_rng(0))
    assert multisets.crisp(drawn, 3).mean(0) == pytest.approx(centroid, abs=0.02)


def test_a_thin_cell_stays_near_the_mean_with_a_wide_interval():
    games = np.array([[2.0, 200.0]])
    payoffs = Payoffs(["a"], ["x", "y"], games, games * [1, 0.8], games, 0.5)
    table = payoffs.table(["a", "unknown"], ["x", "y"])
    low, high = table.interval()
    assert table.mean == pytest.approx(np.array([[7 / 12, 165 / 210], [0.5, 0.5]]))
    assert high[0, 0] - low[0, 0] > 4 * (high[0, 1] - low[0, 1])
    assert payoffs.lead() == pytest.approx(np.array([[1, 0.6]]))


def test_the_equilibrium_of_a_skewed_rock_paper_scissors():
    balance = balance_of(0.5 + np.array([[0, -0.1, 0.2], [0.1, 0, -0.1], [-0.2, 0.1, 0]]))
    assert balance.mix == pytest.approx([0.25, 0.5, 0.25])
    assert balance.value == pytest.approx(0.5)
    assert balance.exploitability == pytest.approx([0.1, 0.1, 0.2])
    assert balance.best_reply.tolist() == [1, 2, 0]


def met(*games):
    return [PastResult(played, np.eye(3)[opening], won) for played, opening, won in games]


def test_an_opponent_is_expected_to_repeat_until_they_change():
    prior, before = np.array([0.6, 0.3, 0.1]), [(0, 2, None)] * 20
    assert predict_opening(prior, []) == pytest.approx(prior)
    assert predict_opening(prior, met(*before))[2] > 0.9
    assert predict_opening(prior, met(*before, *[(0, 1, None)] * 3)).argmax() == 1


def test_an_opponent_who_counters_our_last_build_is_foreseen():
    ours = np.random.default_rng(0).integers(3, size=30).tolist()
    games = [(now, (last + 1) % 3, None) for last, now in zip([0, *ours], ours, strict=False)]
    assert predict_opening(np.full(3, 1 / 3), met(*games))[(ours[-1] + 1) % 3] > 0.8


def test_losses_outweigh_the_matrix_and_recent_ones_most():
    table, belief = Table(np.array([[0.6] * 3, [0.5] * 3]), np.full((2, 3), 50.0), np.zeros((2, 3))), np.eye(3)[0]
    assert optimism(learn_table(table, []), belief).argmax() == 0
    assert optimism(learn_table(table, met(*[(0, 0, False)] * 2)), belief).argmax() == 1
    wins, losses = [(0, 0, True)] * 30, [(0, 0, False)] * 30
    assert learn_table(table, met(*wins, *losses)).mean[0, 0] < 0.5 < learn_table(table, met(*losses, *wins)).mean[0, 0]
