"""The advice on what to build, beside what happened next."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from comsat.agent.defend import economy_of
from comsat.agent.reports import Deadlines
from comsat.combat.counters import advise_army
from comsat.combat.kinds import HORIZON, IN_AIR, PURCHASES, SHOOTS_AIR
from comsat.features.states import States
from comsat.game.clock import OPENING_FRAMES, REPORT_FRAMES
from comsat.game.facts.declaration import ITEMS
from comsat.game.pressure import PRESSURE_VALUE
from comsat.game.rules import TYPE_IDS, VALUE, Race, type_id
from comsat.models.model import Model, expected_army
from comsat.storage import Array
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.scores import Measure, Scores
from comsat.training.players import PlayerExamples, seats_of
from comsat.training.purchases import built_next, can_make, own_counts, research_by, winners_of

_STRIDE = 4  # reports
_PERIOD_FRAMES = 2 * HORIZON  # the usual army is by matchup, and by this stretch of the game
_FIREBAT = type_id("Firebat")


class _Case(NamedTuple):
    states: States
    reports: Array


def _case(seat: PlayerExamples) -> _Case:
    reports = np.arange(OPENING_FRAMES // REPORT_FRAMES + seat.game.number % _STRIDE, len(seat.states.frames), _STRIDE)
    return _Case(seat.states.take(reports), reports)


def score_army_advice(fold: Fold, scores: Scores) -> None:
    """Overlap is the share of value that two mixes have in common. The baselines keep to what the bot can make."""
    usual = _usual(winners_of(seats_of(fold.train or fold.test)))
    for seat in fold.seats():
        if not seat.has_truth or not fold.learned(lambda model, race: model.purchases.get(race), seat.race):
            continue
        (states, reports), game, ids = _case(seat), seat.game, PURCHASES[seat.race]
        if not len(reports):
            continue
        advised = _advised(fold.model, seat, states)
        spoke, theirs = advised.sum(1) > 0, own_counts(seat.enemy.states.take(reports)) * PRESSURE_VALUE
        flies = 2 * theirs @ IN_AIR > theirs.sum(1)
        have = own_counts(states) * PRESSURE_VALUE
        grounded = ((2 * each @ ~SHOOTS_AIR > each.sum(1))[spoke & flies] for each in (advised, have))
        name = "mostly cannot hit air, where most of the enemy flies"
        scores.add(Measure("army advice", name, "more of what you have"), game, *grounded)
        if (seat.race, seat.enemy.race) == ("Terran", "Protoss"):
            name = "names firebats against Protoss"
            scores.add(
                Measure("army advice", name, "more of what you have"),
                game,
                *(each[:, _FIREBAT] > 0 for each in (advised, have)),
            )
        if not winners_of([seat]):
            continue
        built, allowed = built_next(seat, states.frames), can_make(seat, states)
        followed = built.any(1) & (states.frames + HORIZON <= game.summary.frames)
        scores.add(Measure("army advice", "says something to the winner", "always"), game, spoke[followed], 1)
        common = np.array([usual.get(key, np.ones(len(ids))) for key in _periods(seat, states)])
        mixes = {"more of what you have": have[:, ids] * allowed, "the matchup's usual army": common * allowed}
        for baseline, mix in mixes.items():
            overlaps = (
                np.minimum(_shares(each), _shares(built)).sum(1)[spoke & followed] for each in (advised[:, ids], mix)
            )
            scores.add(Measure("army advice", "overlap with what the winner built next", baseline), game, *overlaps)


def _advised(model: Model, seat: PlayerExamples, states: States) -> Array:
    """(states, type ids): the value advised, with no deadlines and with every started building as if finished."""
    enemy, own = expected_army(model.hidden, model.sides, states), own_counts(states)
    shares, values = model.purchases[seat.race].shares(states, enemy), np.zeros((len(own), TYPE_IDS))
    for row, advised in enumerate(values):
        economy = economy_of(states, row)
        advice = advise_army(
            model.counters,
            seat.race,
            shares[row],
            own[row],
            enemy[row],
            economy.mineral_rate,
            economy.gas_rate,
            int(economy.frame),
            Deadlines(detection=None, anti_air=None),
            research=research_by(seat, economy.frame),
            minerals=economy.minerals,
            gas=economy.gas,
        )
        advised[[ITEMS[name].id for name in advice.units]] = list(advice.units.values())
    return values * VALUE


def _periods(seat: PlayerExamples, states: States) -> list[tuple[Race, Race, int]]:
    return [(seat.race, seat.enemy.race, min(period, 5)) for period in (states.frames // _PERIOD_FRAMES).tolist()]


def _usual(winners: Sequence[PlayerExamples]) -> dict[tuple[Race, Race, int], Array]:
    usual: dict[tuple[Race, Race, int], Array] = defaultdict(lambda: np.zeros(1))
    for seat in winners:
        states = _case(seat).states
        for key, shares in zip(_periods(seat, states), _shares(built_next(seat, states.frames)), strict=True):
            usual[key] = usual[key] + shares
    return usual


def _shares(values: Array) -> Array:
    return values / np.maximum(values.sum(1, keepdims=True), 1e-9)
