"""Fit the network that corrects the aligner's belief over one race's openings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from comsat.arrays import softmax
from comsat.features.states import States
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.models.network import Network
from comsat.models.openings.belief import LAST_EVIDENCE_FRAME, OpeningReader
from comsat.models.openings.catalogue import Catalogue
from comsat.models.openings.symbols import alphabet_of
from comsat.storage import Array
from comsat.training.known_builds import HeldOutEvidence, meets_stranger
from comsat.training.network import Schedule, fit_network
from comsat.training.players import PlayerExamples, every_nth_report

SCHEDULE = Schedule(hidden=24, steps=500, rate=0.008, dropout=0.5, state_decay=8, item_decay=8, decay=0.6, members=2)
FEWEST_SEATS = 20
_LATE_STRIDE = 10  # of the reports that are kept at all
_ABSENT = -50.0  # the log-odds of an opening that a side lacks


def fit_beliefs(
    sides: Sequence[tuple[Catalogue, Sequence[PlayerExamples]]],
    held_out: HeldOutEvidence,
    schedule: Schedule = SCHEDULE,
) -> list[Network | None]:
    """A network for each catalogue, from the seats that face it and have the truth. With too few there is none.

    Games are few, so one network learns from all of a race's matchups, and each side keeps its own openings' part.
    """
    ids = sorted({id_ for catalogue, _ in sides for id_ in catalogue.ids})
    places = [np.array([ids.index(id_) for id_ in catalogue.ids]) for catalogue, _ in sides]
    parts = []
    for (catalogue, seats), at in zip(sides, places, strict=True):
        for inputs, item_inputs, offset, label in _examples(catalogue, seats, held_out):
            all_inputs = np.zeros((len(inputs), len(ids), item_inputs.shape[2]), np.float32)
            all_offsets = np.full((len(inputs), len(ids)), _ABSENT)
            all_inputs[:, at], all_offsets[:, at] = item_inputs, offset
            parts.append((inputs, all_inputs, all_offsets, np.full(len(inputs), at[label])))
    if len(parts) < FEWEST_SEATS:
        return [None] * len(sides)
    states, item_inputs, offset, truth = map(np.concatenate, zip(*parts, strict=True))

    def gradient(batch: Array, outputs: Array) -> Array:
        return (softmax(offset[batch] + outputs[..., 0]) - np.eye(len(ids))[truth[batch]])[..., None]

    network = fit_network(states, item_inputs, 1, gradient, schedule)
    return [
        replace(
            network,
            item_hidden=network.item_hidden[at],
            hidden_item=network.hidden_item[at],
            state_item=network.state_item.take(at, 1),
            input_item=network.input_item[at],
        )
        for at in places
    ]


def _examples(
    catalogue: Catalogue, seats: Sequence[PlayerExamples], held_out: HeldOutEvidence
) -> Iterator[tuple[Array, Array, Array, int]]:
    """For each seat that scouted anything: the inputs of its states and openings, the aligner's odds, and the label."""
    reader, known = OpeningReader(catalogue, held_out.known, None), defaultdict(list)
    for build, letters in enumerate(catalogue.beginnings.split()):
        known[letters.tobytes()].append(build)
    copies = [known[alphabet_of(catalogue.race).encode(seat.enemy.summary.build or []).tobytes()] for seat in seats]
    by_name: dict[str, list[int]] = defaultdict(list)
    for seat, places in zip(seats, copies, strict=True):
        by_name[seat.enemy.summary.name] += places
    labels = catalogue.label([seat.enemy.summary for seat in seats])
    for seat, label, places, at in zip(seats, labels, copies, every_nth_report(seats, 2 * FACT_FRAMES, 3), strict=True):
        late = seat.states.frames[at] > LAST_EVIDENCE_FRAME
        at = at[(seat.states.column("scouted")[at] > 0) & (~late | (np.arange(len(at)) % _LATE_STRIDE == 0))]
        # As `HeldOutEvidence` does with the known builds.
        left_out = np.isin(
            np.arange(len(catalogue.labels)), by_name[seat.enemy.summary.name] if meets_stranger(seat) else places[:1]
        )
        if len(at):
            evidence = held_out.evidence(seat, at)
            offset, item_inputs, _ = reader.weigh(evidence, left_out & ~left_out.all())
            yield evidence.inputs, item_inputs, offset, label


def last_state(seat: PlayerExamples) -> States:
    """From which a player's last belief of the enemy's opening follows."""
    return seat.states.take(seat.states.frames <= LAST_EVIDENCE_FRAME).take(slice(-1, None))
