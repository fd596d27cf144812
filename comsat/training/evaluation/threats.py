"""The threats, research, needs and deadlines, while the thing is unseen."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from comsat.features.states import States
from comsat.game.clock import minutes_to_frames
from comsat.game.rules import RACES, UNITS, Race, type_ids
from comsat.models.base_rates import STEP_FRAMES
from comsat.models.threats.curves import EARLIEST, GRID, HORIZON, NEVER, danger_curves, quantiles
from comsat.models.threats.readiness import readiness
from comsat.models.threats.targets import NEEDS, Targets
from comsat.storage import Array
from comsat.training.evaluation.baselines import fit_threat_baseline
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.scores import Measure, Scores, skill, skills
from comsat.training.players import PlayerExamples, seats_of
from comsat.training.threats import arrivals_for, has_threat_labels

SCORED = type_ids(
    "Zealot Dark_Templar Reaver Corsair High_Templar Arbiter Carrier "
    "Marine Vulture Siege_Tank_Tank_Mode Wraith Dropship Science_Vessel Zergling Hydralisk Mutalisk Lurker Defiler"
)
_LAST_FRAME = minutes_to_frames(15)
_LATE_FRAME = minutes_to_frames(6)
_BASELINE_STRIDE = 3


class _Case(NamedTuple):
    """One seat's scored reports. The columns are the targets, and then the two needs."""

    states: States
    arrivals: Array
    unseen: Array

    @property
    def came(self) -> Array:
        return (self.arrivals <= self.states.frames[:, None] + HORIZON).astype(float)

    def usual(self, rates: dict[Race, Array]) -> Array:
        return rates[self.states.layout.own][(self.states.frames // STEP_FRAMES).astype(int)]


def score_threats(fold: Fold, scores: Scores) -> None:
    for race in RACES:
        if not fold.learned(lambda model, race: model.hidden[race].threats, race):
            continue
        threats = fold.model.hidden[race].threats
        targets, tested = threats.targets, list(filter(has_threat_labels, fold.seats(enemy=race)))
        taught = list(filter(has_threat_labels, seats_of(fold.train, enemy=race)))
        cases = [_case(seat, targets) for seat in taught or tested]
        rates = _base_rates(cases, targets)
        baseline = _fit_baseline(cases, rates, targets) if taught else None
        name, formula = ("logistic regression", skills) if baseline else ("the rate in these games", skill)
        names = np.array([*targets.names, *NEEDS])
        units = np.isin(names, [UNITS[id_].name for id_ in SCORED])
        parts = {
            ("threats", "Brier skill"): units,
            ("threats", f"Brier skill against {race}"): units,
            ("research", "Brier skill"): ~np.isin(names, [*targets.units, *NEEDS]),
            ("needs", "Brier skill"): np.isin(names, NEEDS),
            **{("needs", f"Brier skill of {need}"): names == need for need in NEEDS},
        }
        for seat in tested:
            case = _case(seat, targets)
            frames, curves = case.states.frames.astype(int), list(threats.curves(fold.model.evidence(case.states)))
            dangers = [danger_curves(each, targets.danger_table) for each in curves]
            soon = (frames + HORIZON) // GRID
            chances = np.array(
                [[*each[:, at], *both[2:, at]] for each, both, at in zip(curves, dangers, soon, strict=True)]
            )
            guesses = [chances, *([baseline(case)] if baseline else []), case.usual(rates)]
            errors = [(guess - case.came) ** 2 for guess in guesses]
            for key, columns in parts.items():
                scores.add(Measure(*key, name, formula), seat.game, *(each[case.unseen & columns] for each in errors))
            earliest = np.array([quantiles(each, EARLIEST) for each in curves])
            _score_earliest(
                scores, seat, "threats", "earliest_frame", earliest, case.arrivals[:-2], (case.unseen & units)[:, :-2]
            )
            _score_deadlines(scores, seat, targets, case, np.array([quantiles(each[:2], EARLIEST) for each in dangers]))


def _score_earliest(
    scores: Scores, seat: PlayerExamples, part: str, key: str, earliest: Array, arrivals: Array, unseen: Array
) -> None:
    early = arrivals < np.where(earliest == NEVER, np.inf, earliest)
    for what, counted in (
        (f"finished before {key}", earliest != NEVER),
        (f"came though {key} was null", earliest == NEVER),
    ):
        scores.add(Measure(part, what, "as stated, at most"), seat.game, early[unseen & counted], EARLIEST)


def _score_deadlines(scores: Scores, seat: PlayerExamples, targets: Targets, case: _Case, deadlines: Array) -> None:
    arrivals, unseen = (_of_dangers(targets, values)[..., :2] for values in (case.arrivals, _seen_at(case)))
    frames = case.states.frames[:, None]
    _score_earliest(scores, seat, "needs", "the deadline", deadlines, arrivals, unseen > frames)
    late = (unseen > frames) & (frames >= _LATE_FRAME)
    past = Measure("needs", "deadline is past, from minute 6 while unseen", "how often the thing is there")
    scores.add(past, seat.game, ((deadlines != NEVER) & (deadlines <= frames))[late], (arrivals <= frames)[late])


def _seen_at(case: _Case) -> Array:
    return np.where(case.unseen, np.inf, 0)


def _of_dangers(targets: Targets, frames: Array) -> Array:
    """The frame of the first danger of each deadline and each need, from those of the targets on the last axis."""
    curve, one, other = targets.danger_table.T
    whole = np.maximum(frames[..., one], frames[..., other])
    return np.stack([whole[..., curve == at].min(-1, initial=np.inf) for at in range(4)], -1)


def _case(seat: PlayerExamples, targets: Targets) -> _Case:
    """Research that is known only from what it led to is no longer unseen."""
    states = seat.states.take(seat.states.frames <= min(_LAST_FRAME, seat.game.summary.frames - HORIZON))
    unseen, arrivals = states.block("first_seen")[:, targets.nodes] == 0, arrivals_for(seat, targets)
    research = np.arange(len(targets.names)) >= len(targets.units)
    unseen &= ~research | (targets.started_by(states) == 0)
    needs_unseen = _of_dangers(targets, np.where(unseen, np.inf, 0))[:, 2:] > 0
    return _Case(states, np.append(arrivals, _of_dangers(targets, arrivals)[2:]), np.hstack([unseen, needs_unseen]))


def _base_rates(cases: Sequence[_Case], targets: Targets) -> dict[Race, Array]:
    """By own race, 720 frames and column."""
    sums = {own: np.zeros((2, _LAST_FRAME // STEP_FRAMES + 1, len(targets.names) + len(NEEDS))) for own in RACES}
    for case in cases:
        for total, addend in zip(sums[case.states.layout.own], (case.came * case.unseen, case.unseen), strict=True):
            np.add.at(total, (case.states.frames // STEP_FRAMES).astype(int), addend)
    return {own: came / np.maximum(count, 1) for own, (came, count) in sums.items()}


def _fit_baseline(cases: Sequence[_Case], rates: dict[Race, Array], targets: Targets) -> Callable[[_Case], Array]:
    """A regression for each column. A target reads its own readiness, and a need that of all that could bring it."""
    reads = [[at] for at in range(len(targets.names))]
    for need in NEEDS:
        parts = {part for danger in targets.dangers if danger.need == need for part in danger.parts}
        reads.append([at for at, name in enumerate(targets.names) if name in parts])

    def tables(case: _Case) -> tuple[Array, Array, Array, Array]:
        return case.usual(rates), readiness(case.states, targets.race, targets.nodes, 0), case.came, case.unseen

    def inputs(ready: Array, column: int) -> Array:
        return np.hstack([ready[:, target] for target in reads[column]])

    sampled = (
        [table[at % _BASELINE_STRIDE :: _BASELINE_STRIDE] for table in tables(case)] for at, case in enumerate(cases)
    )
    usual, ready, came, unseen = map(np.concatenate, zip(*sampled, strict=True))
    regressions = [
        fit_threat_baseline(usual[rows, column], inputs(ready, column)[rows], came[rows, column])
        for column, rows in enumerate(unseen.T)
    ]

    def predict(case: _Case) -> Array:
        usual, ready, *_ = tables(case)
        return np.column_stack([each(usual[:, at], inputs(ready, at)) for at, each in enumerate(regressions)])

    return predict
