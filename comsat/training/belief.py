"""Fit the network that corrects the aligner's belief over one side's openings."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from comsat.arrays import softmax
from comsat.features.states import States
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.models.network import Network
from comsat.models.openings.belief import LAST_EVIDENCE_FRAME, OpeningReader
from comsat.models.openings.catalogue import Catalogue
from comsat.models.openings.symbols import alphabet_of
from comsat.storage import Array
from comsat.training.known_builds import Teacher, meets_stranger
from comsat.training.network import Schedule, fit_network
from comsat.training.players import PlayerExamples, every_nth_report

SCHEDULE = Schedule(hidden=24, steps=250, rate=0.006, dropout=0.5, state_decay=10, item_decay=10, decay=1, members=2)
FEWEST_SEATS = 20
_LATE_STRIDE = 10  # of the reports that are kept at all


def fit_belief(
    catalogue: Catalogue,
    seats: Sequence[PlayerExamples],
    teacher: Teacher,
    schedule: Schedule = SCHEDULE,
) -> Network | None:
    """`seats` face the catalogue's side, and have the truth. With too few, the aligner stands alone."""
    if len(seats) < FEWEST_SEATS:
        return None
    reader, known = OpeningReader(catalogue, teacher.known, None), defaultdict(list)
    for build, letters in enumerate(catalogue.beginnings.split()):
        known[letters.tobytes()].append(build)
    copies = [known[alphabet_of(catalogue.race).encode(seat.enemy.summary.build or []).tobytes()] for seat in seats]
    by_name: dict[str, list[int]] = defaultdict(list)
    for seat, places in zip(seats, copies, strict=True):
        by_name[seat.enemy.summary.name] += places
    labels = catalogue.label([seat.enemy.summary for seat in seats])
    parts = []
    for seat, label, places, at in zip(seats, labels, copies, every_nth_report(seats, 2 * FACT_FRAMES, 3), strict=True):
        late = seat.states.frames[at] > LAST_EVIDENCE_FRAME
        at = at[(seat.states.column("scouted")[at] > 0) & (~late | (np.arange(len(at)) % _LATE_STRIDE == 0))]
        # As `Teacher` does with the known builds.
        left_out = np.isin(
            np.arange(len(catalogue.labels)), by_name[seat.enemy.summary.name] if meets_stranger(seat) else places[:1]
        )
        evidence = teacher.evidence(seat, at)
        offset, item_inputs, _ = reader.weigh(evidence, left_out & ~left_out.all())
        parts.append((evidence.inputs, item_inputs, offset, np.full(len(at), label)))
    states_in, item_inputs, offset, truth = map(np.concatenate, zip(*parts, strict=True))

    def gradient(batch: Array, outputs: Array) -> Array:
        return (softmax(offset[batch] + outputs[..., 0]) - np.eye(offset.shape[1])[truth[batch]])[..., None]

    return fit_network(states_in, item_inputs, 1, gradient, schedule) if len(truth) else None


def last_state(seat: PlayerExamples) -> States:
    """From which a player's last belief of the enemy's opening follows."""
    return seat.states.take(seat.states.frames <= LAST_EVIDENCE_FRAME).take(slice(-1, None))
