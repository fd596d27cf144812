"""The threats' probabilities and earliest frames, while the unit is unseen."""

from collections import defaultdict

import numpy as np

from comsat.arrays import sigmoid
from comsat.features.states import States
from comsat.game.clock import minutes_to_frames
from comsat.game.rules import RACES, UNITS, Race, type_ids
from comsat.models.base_rates import STEP_FRAMES, look_up
from comsat.models.threats.curves import EARLIEST, EDGES, GRID, HORIZON, NEVER, quantiles
from comsat.models.threats.targets import targets_of
from comsat.storage import Array
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.scores import Measure, Scores, skill
from comsat.training.players import PlayerExamples, seats_of
from comsat.training.threats import arrivals_for, has_threat_labels

SCORED = type_ids(
    "Zealot Dark_Templar Reaver Corsair High_Templar Arbiter Carrier "
    "Marine Vulture Siege_Tank_Tank_Mode Wraith Dropship Science_Vessel Zergling Hydralisk Mutalisk Lurker Defiler"
)
_LAST_FRAME = minutes_to_frames(15)


def score_threats(fold: Fold, scores: Scores) -> None:
    for race in RACES:
        if not fold.learned(lambda model, race: model.hidden[race].threats, race):
            continue
        hidden, rates = fold.model.hidden[race], _base_rates(fold, race)
        scored = np.isin(targets_of(race).names, [UNITS[id_].name for id_ in SCORED])
        for seat in filter(has_threat_labels, seats_of(fold.test, enemy=race)):
            states, unseen, came = _cases(seat)
            unseen &= scored
            curves = list(hidden.threats.curves(states, hidden.inputs.of(states)))
            chances = np.array(
                [each[:, (int(frame) + HORIZON) // GRID] for each, frame in zip(curves, states.frames, strict=True)]
            )
            if fold.train:
                base, name = rates[seat.race][(states.frames // STEP_FRAMES).astype(int)], "the base rate"
            else:
                base, name = (
                    1 - sigmoid(-look_up(hidden.threats.base, states)[..., EDGES <= HORIZON]).prod(2),
                    "the model's own base rate",
                )
            for what in "Brier skill", f"Brier skill against {race}":
                scores.add(
                    Measure("threats", what, name, skill),
                    seat.game,
                    (chances - came)[unseen] ** 2,
                    (base - came)[unseen] ** 2,
                )
            earliest = np.array([quantiles(each, EARLIEST) for each in curves])
            early = arrivals_for(seat) < np.where(earliest == NEVER, np.inf, earliest)
            for what, counted in (
                ("finished before earliest_frame", unseen & (earliest != NEVER)),
                ("came though earliest_frame was null", unseen & (earliest == NEVER)),
            ):
                scores.add(Measure("threats", what, "as stated, at most"), seat.game, early[counted], EARLIEST)


def _cases(seat: PlayerExamples) -> tuple[States, Array, Array]:
    """The scored reports; and by target, whether it is unseen, and whether it is finished within the horizon."""
    states = seat.states.take(seat.states.frames <= min(_LAST_FRAME, seat.game.summary.frames - HORIZON))
    unseen = states.block("first_seen")[:, targets_of(seat.enemy.race).nodes] == 0
    return states, unseen, (arrivals_for(seat) <= states.frames[:, None] + HORIZON).astype(float)


def _base_rates(fold: Fold, race: Race) -> dict[Race, Array]:
    """By own race, 720 frames and target."""
    sums: dict[Race, Array] = defaultdict(
        lambda: np.zeros((2, _LAST_FRAME // STEP_FRAMES + 1, len(targets_of(race).names)))
    )
    for seat in filter(has_threat_labels, seats_of(fold.train, enemy=race)):
        states, unseen, came = _cases(seat)
        for total, addend in zip(sums[seat.race], (came * unseen, unseen), strict=True):
            np.add.at(total, (states.frames // STEP_FRAMES).astype(int), addend)
    return {own: sums[own][0] / np.maximum(sums[own][1], 1) for own in RACES}
