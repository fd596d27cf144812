"""Fit how far to trust memory, by playing series of training games."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import lsq_linear, minimize

from comsat.agent.habits import Habits
from comsat.arrays import logit, sigmoid, softmax
from comsat.features.states import States
from comsat.game.facts.verdicts import OPEN
from comsat.game.rules import Race
from comsat.models.armies.hidden import unit_index_of
from comsat.models.attack import MINUTE
from comsat.models.facts.forecast import LEAST_CHANCE
from comsat.models.memory.likeness import recall_of
from comsat.models.memory.trust import NEWS_SHARE, PLAIN_MEMORY, MemoryModel, mix_facts
from comsat.models.model import Model
from comsat.models.threats.curves import GRID, HORIZON
from comsat.storage import Array
from comsat.training.army import true_counts
from comsat.training.known_builds import HeldOutEvidence
from comsat.training.played import Played
from comsat.training.players import PlayerExamples
from comsat.training.series import LONGEST, Habit, Series, by_build, careers, draw_series
from comsat.training.threats import arrivals_for

FEWEST_SEATS = 100  # against opponents who were met a dozen times
# Ladder bots mostly keep to one build, or to a few.
_MEETINGS: dict[Habit, int] = {"steady": 550, "by lot": 550, "changed": 80}
_MOST_SEATS = 60  # of one opponent
_GLIMPSES = 0.0, 0.15, 0.3, 0.5, 0.8
_TOLD_SHARE = 0.25
_STRIDE = 5
_LIKENESS_PENALTY = 0.0006
_ATTACK_WEIGHT = 3.0  # in facts


class _Meeting(NamedTuple):
    """Some reports of a game, with the games before it."""

    played: Played
    habits: Habits
    reports: Array
    states: States
    terms: Array


def can_teach_memory(seats: Sequence[PlayerExamples]) -> bool:
    return sum(min(len(career), _MOST_SEATS) for career in careers(seats) if len(career) >= LONGEST) >= FEWEST_SEATS


def fit_memory(model: Model, seats: Sequence[PlayerExamples], held_out: dict[Race, HeldOutEvidence]) -> MemoryModel:
    """`model` is whole but for its memory. Each opponent's own builds are hidden from it, as a stranger's would be."""
    meetings = list(_meetings(model, seats, held_out))
    likeness = _fit_likeness(meetings)
    recalled = [(each, recall_of(each.terms, likeness)) for each in meetings]
    came, stayed_away = _fit_shares([_threat_rows(model, *pair) for pair in recalled[::3]])
    (army,) = _fit_shares([_army_rows(*pair) for pair in recalled])
    glimpses = min(_GLIMPSES, key=lambda each: sum(_facts_error(*pair, each) for pair in recalled))
    return MemoryModel(likeness.tolist(), glimpses, came, stayed_away, army)


def _meetings(
    model: Model, seats: Sequence[PlayerExamples], held_out: dict[Race, HeldOutEvidence]
) -> Iterator[_Meeting]:
    """Each opponent counts by the root of its games, so that the one with most does not decide."""
    random, played = np.random.default_rng(0), dict[tuple[str, int], Played]()
    places: dict[Habit, list[tuple[Series, int, float]]] = {habit: [] for habit in _MEETINGS}
    for career in (career[:_MOST_SEATS] for career in careers(seats)):
        builds = by_build(career)
        for series in (series for _ in range(8) for series in draw_series(builds, random)):
            first = len(series.seats) - 1 if series.habit == "changed" else 1
            places[series.habit] += [(series, at, len(career) ** -0.5) for at in range(first, len(series.seats))]

    def play(seat: PlayerExamples) -> Played:
        if seat.key not in played:
            played[seat.key] = Played(model, seat, held_out[seat.enemy.race].all_by(seat.enemy))
        return played[seat.key]

    for habit, found in places.items():
        weights = np.array([weight for _, _, weight in found])
        for index in random.choice(len(found), _MEETINGS[habit], p=weights / weights.sum()) if found else ():
            series, at, _ = found[index]
            now = play(series.seats[at])
            habits = now.habits([play(seat) for seat in series.seats[:at]], random.random() < _TOLD_SHARE)
            reports = now.reports[random.integers(_STRIDE) : 50 : _STRIDE]
            states = now.states.take(reports)
            yield _Meeting(now, habits, reports, states, habits.terms(states, now.facts[reports]))


def _true_facts(meeting: _Meeting) -> Array:
    """NaN where the game cannot tell, or scouting has settled it."""
    return np.where(meeting.played.settled[meeting.reports] == OPEN, meeting.played.true_facts, np.nan)


def _facts_error(meeting: _Meeting, recall: Array, glimpses: float) -> float:
    habits, alone = meeting.habits, meeting.played.facts[meeting.reports]
    return np.nansum(
        (mix_facts(recall, alone, habits.builds.facts, habits.rates, glimpses) - _true_facts(meeting)) ** 2
    )


def _fit_likeness(meetings: Sequence[_Meeting]) -> Array:
    """The weights under which the mixture of the remembered games and the model has the least squared error.

    They are held toward the plain ones.
    """
    parts = [_likeness_rows(meeting) for meeting in meetings]
    terms, absent = (np.concatenate([part[at] for part in parts]) for at in (0, 1))
    most = max(part[2].shape[2] for part in parts)
    errors = np.concatenate([np.pad(part[2], ((0, 0), (0, 0), (0, most - part[2].shape[2]))) for part in parts])

    def loss(weights: Array) -> tuple[float, Array]:
        shares = softmax(terms @ weights + absent)
        missed = np.einsum("sg,sgq->sq", shares, errors)
        slopes = 2 * np.einsum("sq,sgq->sg", missed, errors)
        slopes = shares * (slopes - (shares * slopes).sum(1, keepdims=True))
        away = weights - PLAIN_MEMORY.likeness_weights
        total = (missed**2).sum() / len(terms) + _LIKENESS_PENALTY * away @ away
        return total, np.einsum("sg,sgt->t", slopes, terms) / len(terms) + 2 * _LIKENESS_PENALTY * away

    return minimize(loss, PLAIN_MEMORY.likeness_weights, jac=True, method="L-BFGS-B", options={"maxiter": 30}).x


def _likeness_rows(meeting: _Meeting) -> tuple[Array, Array, Array]:
    """The terms, what shuts out the places that hold no game, and each game's errors. They are filled up to LONGEST."""
    played, habits, reports, states, terms = meeting
    alone, attack = played.facts[reports], played.attack.within[reports, MINUTE, None]
    news = NEWS_SHARE * (logit(alone.clip(LEAST_CHANCE)) - logit(habits.rates.clip(LEAST_CHANCE)))
    facts = np.concatenate([sigmoid(logit(habits.builds.facts) + news[:, None]), alone[:, None]], 1)
    came = habits.attacks_ahead(states)[..., MINUTE]
    attacks = np.hstack([np.where(came < 0, attack, came), attack]) - played.true_attack[reports, MINUTE, None]
    error = np.nan_to_num(np.dstack([_ATTACK_WEIGHT**0.5 * attacks, facts - _true_facts(meeting)[:, None]]))
    spare = LONGEST - terms.shape[1]
    return (
        np.pad(meeting.terms, ((0, 0), (spare, 0), (0, 0))),
        np.pad(np.zeros(meeting.terms.shape[:2]), ((0, 0), (spare, 0)), constant_values=-1e3),
        np.pad(error, ((0, 0), (spare, 0), (0, 0))),
    )


def _threat_rows(model: Model, meeting: _Meeting, recall: Array) -> tuple[Array, Array]:
    """How each share would move the chance of each unseen threat, and how far that chance is from the truth."""
    played, habits, reports, states, _ = meeting
    threats, ends = model.hidden[played.seat.enemy.race].threats, states.frames[:, None] + HORIZON
    curves = threats.curves(played.evidence.take(reports))
    chances = np.array([each[:, int(end) // GRID] for each, end in zip(curves, ends[:, 0], strict=True)])
    came, stayed_away, first, last = habits.threats(states, recall, threats.targets.soonest)
    moves = np.stack([came * (((ends - first) / (last - first)).clip(0, 1) - chances), -stayed_away * chances], -1)
    counted = (threats.targets.started_by(states) == 0) & (ends <= played.seat.game.summary.frames)
    return moves[counted], ((arrivals_for(played.seat, threats.targets) <= ends) - chances)[counted]


def _army_rows(meeting: _Meeting, recall: Array) -> tuple[Array, Array]:
    played, habits, reports, states, _ = meeting
    value = unit_index_of(played.seat.enemy.race).army_value
    moves = habits.army_shift(states, recall, played.army[reports]) * value
    return moves.reshape(-1, 1), ((true_counts(played.seat)[reports] - played.army[reports]) * value).ravel()


def _fit_shares(parts: Sequence[tuple[Array, Array]]) -> list[float]:
    moves, misses = map(np.concatenate, zip(*parts, strict=True))
    return lsq_linear(moves, misses, (0, 1)).x.clip(0, 1).tolist()
