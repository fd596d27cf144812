"""Fit the network that corrects the aligner's belief over one side's openings."""

from collections.abc import Sequence

import numpy as np

from comsat.arrays import softmax
from comsat.models.inputs import Inputs
from comsat.models.model import Side
from comsat.models.network import Network
from comsat.models.openings.belief import LAST_EVIDENCE_FRAME, believe, weigh
from comsat.models.openings.catalogue import Catalogue
from comsat.models.openings.evidence import alignment_scores
from comsat.models.openings.symbols import alphabet_of
from comsat.storage import Array
from comsat.training.network import Schedule, fit_network
from comsat.training.players import PlayerExamples, every_nth_report

SCHEDULE = Schedule(hidden=24, steps=250, rate=0.004, dropout=0.5, state_decay=10, item_decay=10, decay=1, members=2)
FEWEST_SEATS = 20


def fit_belief(
    catalogue: Catalogue,
    seats: Sequence[PlayerExamples],
    inputs: Inputs,
    aligner: bool = True,
    schedule: Schedule = SCHEDULE,
) -> Network | None:
    """`seats` face the catalogue's side, and have the truth. With too few, the aligner stands alone."""
    if len(seats) < FEWEST_SEATS:
        return None
    known = {letters.tobytes(): at for at, letters in enumerate(catalogue.beginnings.split())}
    labels = catalogue.label([seat.enemy.summary for seat in seats])
    parts = []
    for seat, label, at in zip(seats, labels, every_nth_report(seats, LAST_EVIDENCE_FRAME, 2), strict=True):
        states = seat.states.take(at[seat.states.column("scouted")[at] > 0])
        scores = np.zeros((len(states.vectors), len(catalogue.labels)))
        if aligner:
            scores = alignment_scores(states, catalogue.race, catalogue.beginnings)
        # The game's own build would fit too well, and the network would learn to trust the aligner too much.
        own = known.get(alphabet_of(catalogue.race).encode(seat.enemy.summary.build or []).tobytes())
        evidence = weigh(catalogue, scores, np.arange(scores.shape[1]) == own if aligner else None)
        parts.append((inputs.of(states), evidence.item_inputs, evidence.log_odds, np.full(len(scores), label)))
    states_in, item_inputs, offset, truth = map(np.concatenate, zip(*parts, strict=True))

    def gradient(batch: Array, outputs: Array) -> Array:
        return (softmax(offset[batch] + outputs[..., 0]) - np.eye(offset.shape[1])[truth[batch]])[..., None]

    return fit_network(states_in, item_inputs, 1, gradient, schedule) if len(truth) else None


def last_belief(side: Side, inputs: Inputs, seat: PlayerExamples) -> Array:
    """What a player came to believe of the enemy's opening."""
    states = seat.states.take(seat.states.frames <= LAST_EVIDENCE_FRAME).take(slice(-1, None))
    return believe(side.catalogue, side.belief, states, inputs.of(states)).chances[0]
