"""Which earlier game this one repeats, if any: a softmax over the remembered games and "something new"."""

from math import exp, inf, log
from typing import NamedTuple

import numpy as np

from comsat.arrays import softmax
from comsat.kernels import clip, kernel
from comsat.storage import Array

# What is weighed for each remembered game, and then for something new.
_MISSED, _MATCHED, _LACKING, _EXTRA, _CONTRADICTION, _SOONER, _OVERDUE, _OTHER_RACE, _AGE = range(9)
_NEW, _NEW_BY_STEADINESS, _NEW_BY_REPEATS, _NEW_BY_GAMES, TERMS = range(9, 14)
RARE = 0.03  # the ratio of two chances smaller than this is noise
SLACK_FRAMES, SLACK_SHARE = 100.0, 0.05  # by which two dates of one building differ, when a build is repeated
EXACT_FRAMES = 400.0
BUILD_FRAMES = 6000.0  # later buildings depend on the other player
SLIGHT_NATS = 0.5  # by which two chances of one fact may disagree, since each is in doubt
ARRIVAL_SLACK_REPORTS = 2
SMALL_ARMY = 100.0
PRIOR_PAIRS = 0.3
STEADINESS_MEMORY = 0.85  # what is left of a game, one game later


class Regularity(NamedTuple):
    """Each is from -1 to 1, and 0 for games as alike as those of two strangers."""

    steadiness: float  # how alike all the games are
    repeats: float  # how like each is to the likest before it, which is high for a bot with a few builds too


class Remembered(NamedTuple):
    """Earlier games, oldest first."""

    # (games, dated buildings, 3): the frames after and by which each was started, and the last look for it.
    dates: Array
    facts: Array  # (games, the model's own facts)
    peaks: Array  # (games, reports): the highest pressure by then, or below 0 if it is not known
    other_race: Array  # whether we played another
    rates: Array  # of the facts, among all bots
    regularity: Regularity


def regularity_of(dates: Array, facts: Array, rates: Array) -> Regularity:
    one, other, usual = facts[:, None], facts[None], rates.clip(RARE, 1 - RARE)
    agreement = np.log(one * other / usual + (1 - one) * (1 - other) / (1 - usual)).sum(2)
    weights = STEADINESS_MEMORY ** np.arange(len(facts))[::-1]
    pairs = np.triu(np.outer(weights, weights), 1)
    dated = np.zeros((len(dates), len(dates), TERMS))
    _compare_dates(dates, dates, dated)
    alike = agreement + dated[..., _MATCHED] - dated[..., [_MISSED, _LACKING, _EXTRA]].sum(2)
    repeats = [np.tanh(alike[game, :game].max() / 3) for game in range(1, len(facts))]
    return Regularity(
        steadiness=float((pairs * np.tanh(agreement / 3)).sum() / (pairs.sum() + PRIOR_PAIRS)),
        repeats=float(weights[1:] @ repeats / (weights[1:].sum() + PRIOR_PAIRS)),
    )


def likeness_terms(dates: Array, facts: Array, peak: Array, reports: Array, past: Remembered) -> Array:
    """(states, games + 1, TERMS). `reports` has, for each state and game, the moment of that game that is like now."""
    games = len(past.peaks)
    terms = np.zeros((len(peak), games + 1, TERMS))
    terms[:, games, _NEW:] = 1, *past.regularity, log(games)
    _compare_dates(dates, past.dates, terms)
    _compare_courses(facts, peak, reports, past.facts, past.peaks, past.other_race, past.rates, terms)
    return terms


def recall_of(terms: Array, weights: Array) -> Array:
    """(states, games): the chance that this game repeats each. What is left of 1 is for something new."""
    return softmax(terms @ weights)[:, :-1].copy()


@kernel
def _compare_dates(dates: Array, past: Array, terms: Array) -> None:
    """A building that one game has counts against the other only if a look would have shown it."""
    for state in range(len(dates)):
        for game in range(len(past)):
            out = terms[state, game]
            for slot in range(dates.shape[1]):
                after, by, looked = dates[state, slot, 0], dates[state, slot, 1], dates[state, slot, 2]
                its_after, its_by, its_look = past[game, slot, 0], past[game, slot, 1], past[game, slot, 2]
                slack = SLACK_FRAMES + SLACK_SHARE * (by if by > 0 else its_by)
                if by > 0 and its_by > 0:
                    out[_MISSED] += clip((after - its_by) / slack, 0.0, 2.0) + clip((its_after - by) / slack, 0.0, 2.0)
                    if by - after <= EXACT_FRAMES and its_by - its_after <= EXACT_FRAMES:
                        out[_MATCHED] += exp(-2 * abs(by - its_by) / slack)
                elif 0 < its_by <= BUILD_FRAMES:
                    out[_LACKING] += clip((looked - its_by) / slack / 2, 0.0, 1.0)
                elif 0 < by <= BUILD_FRAMES:
                    out[_EXTRA] += clip((its_look - by) / slack / 2, 0.0, 1.0)


@kernel
def _compare_courses(
    facts: Array,
    peak: Array,
    reports: Array,
    past_facts: Array,
    peaks: Array,
    other_race: Array,
    rates: Array,
    terms: Array,
) -> None:
    for state in range(len(peak)):
        for game in range(len(peaks)):
            out = terms[state, game]
            for fact in range(len(rates)):
                chance, its, usual = facts[state, fact], past_facts[game, fact], clip(rates[fact], RARE, 1 - RARE)
                agreement = log(chance * its / usual + (1 - chance) * (1 - its) / (1 - usual))
                out[_CONTRADICTION] += clip(-agreement - SLIGHT_NATS, 0.0, inf)
            last = peaks.shape[1] - 1
            soon = peaks[game, clip(int(reports[state, game]) + ARRIVAL_SLACK_REPORTS, 0, last)]
            lately = peaks[game, clip(int(reports[state, game]) - ARRIVAL_SLACK_REPORTS, 0, last)]
            if soon >= 0:
                out[_SOONER] = clip(log((peak[state] + SMALL_ARMY) / (soon + SMALL_ARMY)), 0.0, 2.0)
            if lately >= 0:
                out[_OVERDUE] = clip(log((lately + SMALL_ARMY) / (peak[state] + SMALL_ARMY)), 0.0, 2.0)
            out[_OTHER_RACE] = other_race[game]
            out[_AGE] = log(len(peaks) - game)
