"""Fit the forecast of one race's threats."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from comsat.arrays import logit, sigmoid
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.rules import RACES
from comsat.models.base_rates import look_up
from comsat.models.threats.curves import EDGES, GRID, HORIZON
from comsat.models.threats.forecast import ThreatModel, threat_inputs
from comsat.models.threats.targets import Targets, targets_of
from comsat.storage import Array
from comsat.training.base_rates import smoothed_means
from comsat.training.known_builds import HeldOutEvidence
from comsat.training.network import Schedule, fit_network
from comsat.training.players import PlayerExamples, every_nth_report

LAST_FRAME = 28_800
SCHEDULE = Schedule(
    hidden=48, steps=1200, rate=0.01, dropout=0.5, state_decay=1.5, item_decay=4, decay=0.4, input_decay=0.1
)
_DENSITY_POINTS = 360
_SPAN_WEIGHTS = np.where(EDGES <= HORIZON, 1, 0.2).astype(np.float32)


def arrivals_for(seat: PlayerExamples, targets: Targets) -> Array:
    """When the enemy first finished each target."""
    return seat.game.arrivals[1 - seat.player][targets.nodes]


def has_threat_labels(seat: PlayerExamples) -> bool:
    return seat.has_truth and seat.game.summary.frames > HORIZON + REPORT_FRAMES


def fit_threats(
    seats: Sequence[PlayerExamples], held_out: HeldOutEvidence, schedule: Schedule = SCHEDULE
) -> ThreatModel:
    """`seats` face the known builds' race, and have the truth."""
    targets, reports = targets_of(held_out.known.race), every_nth_report(seats, LAST_FRAME, 2, HORIZON)
    examples = [_example(seat, targets, seat.states.take(at)) for seat, at in zip(seats, reports, strict=True)]
    base = logit(smoothed_means(examples, LAST_FRAME, borrowed=8, start=0.02, width=0.8).clip(5e-4, 0.995))
    offsets = [look_up(base, states) for states, _, _ in examples]
    parts = []
    for seat, at, offset in zip(seats, reports, offsets, strict=True):
        evidence = held_out.evidence(seat, at)
        parts.append((evidence.inputs, threat_inputs(evidence, targets, offset)))
    inputs, item_inputs = map(np.concatenate, zip(*parts, strict=True))
    offset, came, at_risk = (
        np.concatenate(offsets),
        *(np.concatenate([example[part] for example in examples]) for part in (1, 2)),
    )

    def gradient(batch: Array, outputs: Array) -> Array:
        return (sigmoid(offset[batch] + outputs) - came[batch]) * at_risk[batch] * _SPAN_WEIGHTS

    network = fit_network(inputs, item_inputs, len(EDGES), gradient, schedule)
    return ThreatModel(targets, base, _density(seats, targets), network)


def _example(seat: PlayerExamples, targets: Targets, states: States) -> tuple[States, Array, Array]:
    """For each state, target and span: whether it came then, and whether it still could.

    What had not come by the end of a game never came, unless the game was stopped: then later spans are not known.
    """
    ends = states.frames[:, None, None] + EDGES
    arrivals = arrivals_for(seat, targets)[:, None]
    came = arrivals <= ends
    came[..., -1] = np.isfinite(arrivals[:, 0])
    at_risk = np.ones_like(came)
    at_risk[..., 1:] = ~came[..., :-1]
    at_risk &= (targets.started_by(states)[..., None] == 0) & (ends > targets.soonest[:, None])
    if seat.game.was_stopped:
        at_risk &= ends <= seat.game.summary.frames
    return states, came, at_risk


def _density(seats: Sequence[PlayerExamples], targets: Targets) -> Array:
    points = np.array([arrivals_for(seat, targets) for seat in seats]) / GRID
    counts = np.zeros((len(RACES), points.shape[1], _DENSITY_POINTS))
    seat_at, target_at = np.nonzero(points < _DENSITY_POINTS - 1)
    own = np.array([RACES.index(seat.race) for seat in seats])
    np.add.at(counts, (own[seat_at], target_at, np.ceil(points[seat_at, target_at]).astype(int)), 1)
    counts += 0.1 * counts.sum(0)
    density = gaussian_filter1d(counts, 2.0) + 0.1 * gaussian_filter1d(counts, 12.0)
    # Once a thing has come in any game, it may come at any later time.
    return (density + 0.02 * np.maximum.accumulate(density, 2) + 1e-5).astype(np.float32)
