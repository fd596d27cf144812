"""Fit the network that corrects the known builds' vote on one race's facts."""

from collections.abc import Sequence

import numpy as np

from comsat.arrays import sigmoid
from comsat.game.facts.declaration import FACT_FRAMES, Fact
from comsat.game.facts.verdicts import OPEN, YES, FactSet
from comsat.models.facts.forecast import FactNetwork, RaceFacts
from comsat.models.facts.votes import scouted
from comsat.storage import Array
from comsat.training.known_builds import HeldOutEvidence
from comsat.training.network import Schedule, fit_network
from comsat.training.players import PlayerExamples, every_nth_report

# Held hard toward the vote, since what it learns of the bots that it has met misleads it on others.
SCHEDULE = Schedule(
    hidden=32, steps=600, rate=0.01, dropout=0.5, state_decay=6, item_decay=10, decay=1.5, input_decay=1.5
)


def true_facts(facts: FactSet, builder: PlayerExamples) -> Array:
    """The verdict on each, in hindsight."""
    game, has_visits = builder.game, builder.summary.visits is not None
    return facts.verdicts(facts.events.true_bounds(game.starts[builder.player], game.summary.frames, has_visits))


def seen_starts(seat: PlayerExamples, reports: Array) -> list[Array]:
    return [seat.game.seen_starts[seat.player][report] for report in reports.tolist()]


def fit_facts(
    facts: Sequence[Fact], seats: Sequence[PlayerExamples], held_out: HeldOutEvidence, schedule: Schedule = SCHEDULE
) -> FactNetwork:
    """`seats` face the known builds' race, and have the truth."""
    voting, parts = RaceFacts(facts, held_out.known), []
    for seat, reports in zip(seats, every_nth_report(seats, FACT_FRAMES, 3), strict=True):
        # Little changes late in an opening, so half of those reports will do.
        reports = reports[(reports < 40) | (reports % 2 == 0)]
        if len(reports):
            evidence, seen = held_out.evidence(seat, reports), scouted(voting.set, seen_starts(seat, reports))
            truth = true_facts(voting.set, seat.enemy)
            counted = (truth != OPEN) & (seen.settled == OPEN)
            parts.append(
                (evidence.inputs, *voting.voted(evidence, seen), np.tile(truth == YES, (len(reports), 1)), counted)
            )
    inputs, offset, item_inputs, held, counted = map(np.concatenate, zip(*parts, strict=True))

    def gradient(batch: Array, outputs: Array) -> Array:
        return ((sigmoid(offset[batch] + outputs[..., 0]) - held[batch]) * counted[batch])[..., None]

    return FactNetwork(voting.names, fit_network(inputs, item_inputs, 1, gradient, schedule))
