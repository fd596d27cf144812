"""The hidden army, and the recognition of archetypes."""

from functools import partial

import numpy as np

from comsat.game.clock import REPORT_FRAMES
from comsat.game.rules import RACES
from comsat.models.armies.archetypes import PHASES, Phase, army_in
from comsat.models.armies.hidden import unit_index_of
from comsat.storage import Array
from comsat.training.army import true_counts
from comsat.training.evaluation.baselines import fit_army_baseline, usual_army
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.scores import Measure, Scores, root_share, share
from comsat.training.players import PlayerExamples, seats_of
from comsat.training.threats import has_threat_labels


def score_army(fold: Fold, scores: Scores) -> None:
    for race in RACES:
        seats = [seat for seat in fold.seats(enemy=race) if seat.has_truth]
        if not seats or not fold.learned(lambda model, race: model.hidden[race].army, race):
            continue
        hidden, unit_index = fold.model.hidden[race], unit_index_of(race)
        taught = list(filter(has_threat_labels, seats_of(fold.train, enemy=race)))
        baseline, name = (
            (fit_army_baseline(taught, hidden.army, hidden.inputs), "ridge regression")
            if taught
            else (partial(usual_army, model=hidden.army), "what was seen, plus the usual")
        )
        recognised = {own: fold.learned(lambda model, *side: model.side(*side).phases, race, own) for own in RACES}
        for seat in seats:
            states, phases = seat.states, fold.model.side(race, seat.race).phases
            error = _errors(seat, hidden.army.estimate(states, hidden.inputs.of(states), phases)[0])
            remembered = _errors(seat, states.block("seen")[:, unit_index.columns])
            # As a share of the error of remembering what was seen, and guessing nothing.
            errors = np.stack([error, _errors(seat, baseline(states)), remembered])
            scores.add(Measure("hidden army", "mean error, as a share", name, share), seat.game, *errors)
            squared = Measure("hidden army", "root mean square error, as a share", name, root_share)
            scores.add(squared, seat.game, *errors**2)
            for phase in phases if recognised[seat.race] else ():
                _score_recognition(scores, seat, phase)


def _errors(seat: PlayerExamples, counts: Array) -> Array:
    unit_index = unit_index_of(seat.enemy.race)
    return np.linalg.norm((counts - true_counts(seat)) * unit_index.value * (unit_index.supply > 0), axis=1)


def _score_recognition(scores: Scores, seat: PlayerExamples, phase: Phase) -> None:
    army = army_in(seat.game.armies[1 - seat.player], phase.name)
    if army is not None:
        label = phase.label(army[None]).item()
        right = (
            phase.recognise(
                seat.states.take(slice(*(-(-frame // REPORT_FRAMES) for frame in PHASES[phase.name])))
            ).argmax(1)
            == label
        )
        commonest = np.argmax([archetype.prior for archetype in phase.archetypes]).item()
        scores.add(
            Measure("archetypes", f"accuracy, {phase.name} phase", "the commonest"),
            seat.game,
            right,
            commonest == label,
        )
