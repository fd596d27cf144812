import pytest
from scipy.stats import binomtest, fisher_exact

from comsat.review.fights import Site
from comsat.review.post_mortem import Clue, Forces, Foresight, Killer, PostMortem
from comsat.review.ranking import Share, fisher_test, review_of
from comsat.review.results import GameResult
from comsat.review.warnings import Alert
from comsat.views.review.findings import Findings


def game(won, opponent="A", kind="rep", frames=9000, **more):
    usual = {"player": 0, "enemy_race": "Zerg", "map": "M", "date": None, "ruled": False, "opening": None}
    return GameResult(**usual | {"enemy_facts": []} | more, won=won, opponent=opponent, kind=kind, frames=frames)


def loss(kind, unit, opponent="A", lead=None, seen=None, unspent=0):
    clue = Clue("Zerg_Spire", 5000, seen, seen is not None)
    known = Foresight(Alert(unit, lead and 8000 - lead, lead, 0.5), None, [], 0, unspent, None, None, clue)
    fight = [Killer(unit, 1, 500)], 8000, 8500, 8000, Site(0, "main"), {}, 500, 0
    return game(False, opponent, "recording", post_mortem=PostMortem(0, kind, *fight, *[Forces(9, 0)] * 2, known))


def priorities(games):
    return [(group.by, group.key) for group in review_of(["me"], games).priorities]


@pytest.mark.parametrize(("count", "of"), [(0, 1), (3, 12), (7, 7), (120, 200)])
def test_the_interval_is_wilsons(count, of):
    share = Share.among(at < count for at in range(of))
    assert (share.low, share.high) == pytest.approx(binomtest(count, of).proportion_ci(0.9, "wilson"), abs=1e-3)


@pytest.mark.parametrize("table", [[[4, 1], [3, 36]], [[0, 5], [2, 1]], [[300, 200], [900, 700]]])
def test_the_gap_is_tested_as_scipy_does(table):
    lost, others = (Share.among([True] * losses + [False] * wins) for losses, wins in table)
    assert fisher_test(lost, others) == pytest.approx(fisher_exact(table, "greater").pvalue)


def test_a_group_costs_its_losses_beyond_the_rate_of_the_others():
    games = [game(at < 2, "Hard", enemy_facts=["proxy"] * (at > 5)) for at in range(10)]
    games += [game(at < 15, "Easy") for at in range(20)] + [game(None, "Hard")]
    review = review_of(["me"], games)
    hard, easy = review.groups["opponent"]
    assert (hard.key, hard.lost.count, hard.lost.of, hard.elsewhere, hard.cost) == ("Hard", 8, 10, 0.25, 5.5)
    assert (hard.sure, easy.sure, hard.others.of) == ("clear", None, 20) and hard.games == list(range(2, 10))
    assert (review.lost.count, review.lost.of) == (13, 30) and review.groups["cause"] == []
    # The proxies were all in games against Hard, and every game was on one map.
    assert priorities(games) == [("opponent", "Hard")]


def test_a_gap_is_only_as_sure_as_the_games_that_it_is_set_against():
    def sureness(other_games):
        games = [game(at < 1, "Hard") for at in range(7)] + [game(True, "Easy")] * other_games
        return review_of(["me"], games).groups["opponent"][0].sure

    assert [*map(sureness, (1, 3, 20))] == ["weak", "likely", "clear"]


def test_what_rests_on_one_game_is_marked_and_nothing_is_said_to_stand_out():
    review = review_of(["me"], [loss("air", "Zerg_Mutalisk", "Once"), *[game(True)] * 9])
    assert [(group.by, group.sure) for group in review.priorities] == [("cause", "weak")]
    assert Findings(review).verdict.startswith("Nothing stands out")


def test_opponents_are_split_by_race_and_come_with_their_whole_record():
    games = [loss("rush", "Zerg_Zergling", "Many") for _ in range(4)] + [game(True, "Many")] * 23
    games += [game(False, "Rare"), game(True, "Rare"), game(True, "Many", enemy_race="Terran")]
    review = review_of(["me"], games)
    found = [(group.key, group.race, group.lost.count) for group in review.groups["opponent"]]
    assert found == [("Many", "Zerg", 4), ("Rare", "Zerg", 1), ("Many", "Terran", 0)]
    assert "Many (Zerg), against whom we won 23 and lost 4" in Findings(review).priorities[0].details[-1]


@pytest.mark.parametrize(("lead", "remedy"), [(960, "in time in all 3, typically 0:40"), (240, "No warning came")])
def test_the_cause_comes_before_a_fact_and_a_warning_is_a_remedy_only_if_it_was_in_time(lead, remedy):
    games = [loss("rush", "Zerg_Zergling", lead=lead, seen=100) for _ in range(3)] + [game(False)]
    for each in games:
        each.enemy_facts = ["few_workers"]
    findings = Findings(review_of(["me"], games + [game(True)] * 20))
    (first,) = findings.priorities
    assert first.title == "Rush by zerglings" and remedy in first.remedy
    assert ("On that warning" in first.remedy) == (lead == 960)


@pytest.mark.parametrize("ruled", [True, False])
def test_only_a_game_that_was_really_lost_is_told_to_look_for_a_crash(ruled):
    (only,) = Findings(review_of(["me"], [game(False, kind="recording", ruled=ruled)])).priorities
    assert ("crash" in only.remedy) != ruled


def test_the_priorities_are_the_dearest_causes_and_one_fault():
    games = [loss("air", "Zerg_Mutalisk", "Air", unspent=900) for _ in range(5)]
    games += [loss("rush", "Zerg_Zergling", seen=100) for _ in range(6)] + [loss("cloak", "Zerg_Lurker", unspent=900)]
    games += [game(True) for _ in range(10)]
    assert priorities(games) == [
        ("cause", "rush:Zerg_Zergling"),
        ("fault", "unscouted"),
        ("cause", "air:Zerg_Mutalisk"),
    ]


def test_late_scouting_and_warnings_are_counted():
    games = [
        loss("air", "Zerg_Mutalisk", lead=lead, seen=seen) for lead, seen in ((None, None), (240, None), (720, 6000))
    ]
    review = review_of(["me"], games)
    (spire,) = review.scouting
    assert (spire.late.count, spire.late.of, spire.never, spire.games) == (2, 3, 2, [0, 1])
    assert (review.warned.count, review.warned.of) == (1, 3)
