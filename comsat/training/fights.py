"""Fit what it took to hold an early attack, and how large rushes and first waves were."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from comsat.arrays import logit
from comsat.game.clock import OPENING_FRAMES, REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.pressure import ATTACK_FRAMES, PRESSURE_VALUE, attack_threshold
from comsat.game.rules import RACES, TYPE_IDS, UNITS, Race
from comsat.game.rush import RUSH_FRAMES
from comsat.models.fights import RAIDERS, FightModel, Fronts
from comsat.storage import Array
from comsat.training.attack import attacks_on
from comsat.training.players import PlayerExamples
from comsat.training.purchases import own_counts
from comsat.training.risk import are_regulars, fit_for_regulars, outcomes_of

_HELD_SHARE = 0.75
_STATIC_WORTHS = 1.5, 1.75, 2.0, 2.25, 2.5, 3.0  # to choose from
_MARGINS = 1.2, 2.0  # the least and the most, since few games can say anything
_LULL_REPORTS = 4  # after which an attack is a new one
_NO_ARMY = 50.0  # the strength of the workers alone, so that a ratio is finite


def fit_fights(seats: Sequence[PlayerExamples]) -> FightModel:
    """`seats` have the truth. An attack is held if the risk does not come true as it arrives."""
    sizes = FightModel(
        static_worth=1,
        margin=1,
        rush_sizes={race: _rush_size(seats, race) for race in RACES},
        first_waves={UNITS[id_].name: _first_wave(seats, id_) for id_ in RAIDERS},
    )
    own, value, died, regular = [np.zeros((0, TYPE_IDS))], [], [], []
    for seat, is_regular in zip(seats, are_regulars(seats), strict=True):
        outcomes, reports = outcomes_of(seat), _arrivals(seat, OPENING_FRAMES)
        reports = reports[outcomes.known[reports]]
        own.append(own_counts(seat.states.take(reports)))
        value += _true_army(seat, reports).tolist()
        died += outcomes.died[reports].tolist()
        regular += [is_regular] * len(reports)
    attacks = np.concatenate(own), np.array(value), np.array(died, bool), np.array(regular, bool)
    fits = [_with_margin(replace(sizes, static_worth=worth), *attacks) for worth in _STATIC_WORTHS]
    return min(fits, key=lambda fit: fit[1])[0]


def _with_margin(model: FightModel, own: Array, value: Array, died: Array, regular: Array) -> tuple[FightModel, float]:
    """And the loss with which its strengths tell the attacks that were held from the others."""
    ratios = np.log((Fronts(*model.strengths(own).T).ground + _NO_ARMY) / value)
    (slope,), bias, loss = fit_for_regulars(ratios[:, None], died, regular, penalty=1)
    margin = np.exp(np.clip((logit(1 - _HELD_SHARE) - bias) / min(slope, -0.1), *np.log(_MARGINS)))
    return replace(model, margin=round(float(margin), 2)), loss


def _arrivals(seat: PlayerExamples, until: int) -> Array:
    """The first report of each attack."""
    reports = np.flatnonzero(attacks_on(seat).multiple[: until // REPORT_FRAMES + 1] >= 1)
    return reports[np.diff(reports, prepend=-np.inf) > _LULL_REPORTS]


def _true_army(seat: PlayerExamples, reports: Array) -> Array:
    """The value of all of the enemy's, since the rest follows those that came."""
    return np.maximum(own_counts(seat.enemy.states.take(reports)) @ PRESSURE_VALUE, 1)


def _rush_size(seats: Sequence[PlayerExamples], race: Race) -> float:
    firsts = ((seat, _arrivals(seat, RUSH_FRAMES)[:1]) for seat in seats if seat.enemy.race == race)
    sizes = [size for seat, at in firsts for size in _true_army(seat, at) / attack_threshold(at * REPORT_FRAMES)]
    return round(float(np.median(sizes or [1])), 2)


def _first_wave(seats: Sequence[PlayerExamples], type_: int) -> float:
    waves, unit = [], UNITS[type_]
    for seat in (seat for seat in seats if seat.race == unit.race):
        counts = seat.states.column(f"count.{unit.name}")
        if counts[: FACT_FRAMES // REPORT_FRAMES].any():
            waves.append(counts[np.argmax(counts > 0) :][: ATTACK_FRAMES // REPORT_FRAMES + 1].max())
    return float(np.median(waves or [1]))
