import numpy as np
import pytest

from comsat.review.comparison import compare
from comsat.review.results import GameResult

USUAL = {"kind": "rep", "player": 0, "enemy_race": "Zerg", "map": "", "date": None, "frames": 1, "ruled": False}


def games(**records):
    return [
        GameResult(**USUAL, opponent=name, won=at < won, opening=None, enemy_facts=[])
        for name, (won, played) in records.items()
        for at in range(played)
    ]


def test_the_interval_is_newcombes():
    change = compare(games(a=(48, 80)), games(a=(56, 70))).overall  # his paper's first example
    assert (change.low, change.high) == pytest.approx((0.052, 0.334), abs=0.001)
    assert (change.verdict, change.more_games) == ("better", 0)


def test_meeting_weaker_opponents_is_no_improvement():
    found = compare(games(hard=(10, 100), easy=(9, 10)), games(hard=(1, 10), easy=(90, 100), new=(5, 5)))
    assert (found.overall.difference, found.overall.verdict) == (0, "unsettled")
    assert [each.difference for each in found.opponents] == [0, 0, None]


def test_the_games_that_are_asked_for_settle_it_about_four_times_in_five():
    change, rng = compare(games(a=(8, 20)), games(a=(12, 20))).overall, np.random.default_rng(0)
    old, new = 20 + change.more_before, 20 + change.more_games - change.more_before
    draws = zip(rng.binomial(old, 0.4, 200), rng.binomial(new, 0.6, 200), strict=True)
    verdicts = [compare(games(a=(before, old)), games(a=(now, new))).overall.verdict for before, now in draws]
    assert 0.7 < verdicts.count("better") / 200 < 0.92


def test_no_change_is_seldom_called_one():
    rng, rates = np.random.default_rng(0), {f"bot{at}": 0.1 + at / 10 for at in range(8)}

    def version():
        return games(**{name: (rng.binomial(4, rate), 4) for name, rate in rates.items()})

    assert sum(compare(version(), version()).overall.verdict != "unsettled" for _ in range(300)) <= 18
