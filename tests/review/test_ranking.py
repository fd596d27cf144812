import pytest
from scipy.stats import binomtest

from comsat.review.distinct import distinct_games
from comsat.review.fights import Site
from comsat.review.post_mortem import Clue, Forces, Foresight, Killer, PostMortem
from comsat.review.ranking import Share, review_of
from comsat.review.results import FileResults, GameResult
from comsat.review.warnings import Alert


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


def test_a_group_costs_its_losses_beyond_the_rate_of_the_others():
    games = [game(at < 2, "Hard", enemy_facts=["proxy"] * (at > 5)) for at in range(10)]
    games += [game(at < 15, "Easy") for at in range(20)] + [game(None, "Hard")]
    review = review_of(["me"], games)
    hard, easy = review.groups["opponent"]
    assert (hard.key, hard.lost.count, hard.lost.of, hard.elsewhere, hard.cost) == ("Hard", 8, 10, 0.25, 5.5)
    assert hard.clear and not easy.clear and hard.games == list(range(2, 10))
    assert (review.lost.count, review.lost.of) == (13, 30) and review.groups["cause"] == []
    # The proxies were all in games against Hard, and every game was on one map.
    assert priorities(games) == [("opponent", "Hard")]


def test_one_loss_is_never_clear():
    (only,) = review_of(["me"], [game(False, "Once"), *[game(True)] * 9]).priorities
    assert only.key == "Once" and not only.clear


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


def test_a_game_counts_once_though_bots_repeat_their_builds():
    def file(kind, identity=None, **more):
        return FileResults([], [game(False, kind=kind, **more)], identity=identity, sites=[[(111, 5, 5), (109, 9, 5)]])

    files = [file("rep", "x"), file("rep", "x"), file("rep", "y"), file("recording"), file("rep", "z", frames=20000)]
    kept = [(each.kind, each.frames) for each in distinct_games(files)]
    assert kept == [("recording", 9000), ("rep", 20000), ("rep", 9000)]
