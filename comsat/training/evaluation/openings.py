"""The belief over openings, what the aligner adds to it, and what memory adds before the game."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np

from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.rules import RACES, Race
from comsat.models.bandit import PastResult, predict_opening
from comsat.models.inputs import Inputs
from comsat.models.model import Model
from comsat.models.openings.belief import OpeningReader
from comsat.models.openings.catalogue import Catalogue
from comsat.storage import Array
from comsat.training.belief import last_state
from comsat.training.evaluation.baselines import Predictor, fit_opening_baseline
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.scores import Measure, Scores
from comsat.training.players import PlayerExamples, seats_of

_FRAMES = (3600, 7200, 12000)
_MAIN_FRAME = 7200


def score_openings(fold: Fold, scores: Scores) -> None:
    for own, enemy in product(RACES, RACES):
        side, inputs = fold.model.side(enemy, own), fold.model.hidden[enemy].inputs
        catalogue, known = side.catalogue, fold.model.known_builds[enemy]
        seats = [seat for seat in fold.seats(own, enemy) if seat.has_truth and seat.enemy.has_opening]
        if not seats or not fold.learned(_catalogue, enemy, own):
            continue
        watchers = seats_of(fold.train, None if catalogue.borrowed else own, enemy)
        baselines = _baselines(
            catalogue, [seat for seat in watchers if seat.has_truth and seat.enemy.has_opening], inputs
        )
        reader, uncorrected = fold.model.opening_reader(enemy, own), OpeningReader(catalogue, known, None)
        facts = fold.model.race_facts(enemy)
        for seat, label in zip(seats, catalogue.label([seat.enemy.summary for seat in seats]), strict=True):
            for frame in _FRAMES:
                if not len((states := _state_at(seat, frame)).vectors):
                    continue
                evidence, table = (
                    fold.model.evidence(states),
                    seat.game.seen_starts[seat.player][frame // REPORT_FRAMES],
                )
                chances = reader.believe(evidence, facts=facts.chances(evidence, [table])).chances
                simple = baselines[frame](states) if frame in baselines else catalogue.prior[None]
                simple_name = "rules and logistic regression" if fold.train else "the matchup's prior"
                _score(scores, "openings", f"at frame {frame}", seat, label, chances, simple, simple_name)
                if frame == _MAIN_FRAME:
                    stated = Measure("openings", f"stated probability at frame {frame}", "how often it is right")
                    scores.add(stated, seat.game, chances.max(1), chances.argmax(1) == label)
                    alone, when = uncorrected.believe(evidence).chances, f"of openings at frame {frame}"
                    _score(scores, "what each part adds", when, seat, label, chances, alone, "the aligner alone")


def _catalogue(model: Model, race: Race, enemy: Race) -> Catalogue:
    return model.side(race, enemy).catalogue


def _state_at(seat: PlayerExamples, frame: int) -> States:
    """One state, or none if the game ended sooner."""
    return seat.states.take(slice(frame // REPORT_FRAMES, frame // REPORT_FRAMES + 1))


def _baselines(catalogue: Catalogue, watchers: Sequence[PlayerExamples], inputs: Inputs) -> dict[int, Predictor]:
    """For each scored frame that some training game reached."""
    labels, baselines = catalogue.label([seat.enemy.summary for seat in watchers]), {}
    for frame in _FRAMES:
        if reached := [at for at, seat in enumerate(watchers) if seat.game.summary.frames >= frame]:
            examples, truth = [_state_at(watchers[at], frame) for at in reached], [labels[at] for at in reached]
            baselines[frame] = fit_opening_baseline(examples, truth, catalogue.prior, inputs, catalogue.race)
    return baselines


def score_memory(fold: Fold, scores: Scores) -> None:
    """A player's next opening, from what their opponents scouted in that player's earlier games of the matchup."""
    tested = {game.digest for game in fold.test}
    careers = defaultdict(list)
    for seat in seats_of([*fold.train, *fold.test]):
        if seat.summary.name and seat.has_opening and seat.game.summary.date:
            careers[seat.summary.name, seat.race, seat.enemy.race].append(seat)
    for (_, race, enemy), seats in careers.items():
        if len(seats) < 2 or not fold.learned(_catalogue, race, enemy):
            continue
        seats.sort(key=lambda seat: (seat.game.summary.date, seat.key))
        catalogue = fold.model.side(race, enemy).catalogue
        labels = catalogue.label([seat.summary for seat in seats])
        results = _past_results(fold.model, seats, labels)
        for at, (seat, label) in enumerate(zip(seats, labels, strict=True)):
            if at and seat.game.digest in tested:
                predicted = predict_opening(catalogue.prior, results[max(at - 100, 0) : at])[None]
                repeated = (catalogue.prior + results[at - 1].opening)[None] / 2
                for name in ["after a game or more", *(["after 5 games or more"] if at >= 5 else [])]:
                    _score(scores, "memory", name, seat, label, predicted, repeated, "half their last, half the prior")


def _past_results(model: Model, seats: Sequence[PlayerExamples], labels: list[int]) -> list[PastResult]:
    """Where a file does not tell what was scouted, the true opening stands in."""
    reader = model.opening_reader(seats[0].race, seats[0].enemy.race)
    certain = np.eye(len(reader.catalogue.ids))

    def believed(watcher: PlayerExamples) -> Array:
        return reader.believe(model.evidence(last_state(watcher))).chances[0]

    return [
        PastResult(None, believed(seat.enemy) if seat.enemy.has_states else certain[label], None)
        for seat, label in zip(seats, labels, strict=True)
    ]


def _score(
    scores: Scores,
    part: str,
    when: str,
    seat: PlayerExamples,
    label: int,
    chances: Array,
    baseline: Array,
    baseline_name: str,
) -> None:
    scores.add(
        Measure(part, f"accuracy {when}", baseline_name),
        seat.game,
        chances.argmax(1) == label,
        baseline.argmax(1) == label,
    )
    scores.add(
        Measure(part, f"log-likelihood {when}", baseline_name),
        seat.game,
        np.log(chances[:, label] + 1e-9),
        np.log(baseline[:, label] + 1e-9),
    )
