"""The chances of the facts, over the minutes in which a bot must act on them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from comsat.game.clock import REPORT_FRAMES
from comsat.game.facts.verdicts import OPEN, YES
from comsat.game.rules import RACES, Race
from comsat.models.facts.forecast import RaceFacts
from comsat.models.facts.votes import scouted
from comsat.models.model import Model
from comsat.storage import Array
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.scores import Measure, Scores, skill, skills
from comsat.training.facts import seen_starts, true_facts
from comsat.training.players import PlayerExamples, seats_of

CORE_FACTS = (
    *("early_pool", "nine_pool", "overpool", "twelve_pool", "hatchery_first", "two_gateways", "mass_gateways"),
    *("two_barracks", "fast_expand", "one_base", "proxy", "turtle", "gas_steal"),
)
FIRST_FRAME, LAST_FRAME = 2880, 8640
_RULE_FRAMES = 1440
_PRIOR_REPORTS = 20


class FactCase(NamedTuple):
    """One seat's scored reports."""

    seat: PlayerExamples
    reports: Array
    truth: Array  # (facts,): 1, 0, or NaN where the game cannot tell


def fact_cases(facts: RaceFacts, seats: Sequence[PlayerExamples]) -> Iterator[FactCase]:
    for seat in (seat for seat in seats if seat.has_truth):
        if len(reports := np.flatnonzero((seat.states.frames >= FIRST_FRAME) & (seat.states.frames <= LAST_FRAME))):
            verdicts = true_facts(facts.set, seat.enemy)
            yield FactCase(seat, reports, np.where(verdicts == OPEN, np.nan, verdicts == YES))


def chances_in(fold: Fold, case: FactCase, facts: RaceFacts) -> Array:
    evidence = fold.model.evidence(case.seat.states.take(case.reports))
    return facts.chances(evidence, seen_starts(case.seat, case.reports))


def tabulate(cases: Sequence[FactCase], cell_of: Callable[[FactCase], Array], cells: int, rates: Array) -> Array:
    """(cells, facts): how often each fact held in the reports of each cell, shrunk toward its rate."""
    sums, columns = np.zeros((2, cells, len(rates))), np.arange(len(rates))
    for case in cases:
        known = ~np.isnan(case.truth)
        at = np.broadcast_to(cell_of(case), (len(case.reports), len(rates))), columns
        np.add.at(sums[0], at, np.nan_to_num(case.truth))
        np.add.at(sums[1], at, known)
    return (sums[0] + _PRIOR_REPORTS * rates) / (sums[1] + _PRIOR_REPORTS)


def score_facts(fold: Fold, scores: Scores) -> None:
    for race in RACES:
        if fold.learned(lambda model, race: model.known_builds[race], race) and fold.learned(_network, race):
            _score_race(fold, scores, race)


def _network(model: Model, race: Race) -> object:
    return model.hidden[race].facts or race


def _score_race(fold: Fold, scores: Scores, race: Race) -> None:
    """The baseline is a recogniser at its best: the fact's own rule on what was seen, calibrated minute by minute."""
    facts = fold.model.race_facts(race)
    uncorrected, core = RaceFacts(facts.set.facts, fold.model.known_builds[race]), np.isin(facts.names, CORE_FACTS)

    def rule_cell(case: FactCase) -> Array:
        verdicts = scouted(facts.set, seen_starts(case.seat, case.reports)).presumed
        return 3 * (case.reports * REPORT_FRAMES // _RULE_FRAMES)[:, None] + verdicts

    taught = list(fact_cases(facts, seats_of(fold.train, enemy=race)))
    by_rule = tabulate(taught, rule_cell, 3 * (LAST_FRAME // _RULE_FRAMES + 1), facts.rates)
    rule_name = "calibrated rules" if taught else "the base rate"
    for case in fact_cases(facts, fold.seats(enemy=race)):
        guesses = chances_in(fold, case, facts), np.take_along_axis(by_rule, rule_cell(case), 0), facts.rates
        ours, rule, rate = np.broadcast_arrays(*((guess - case.truth) ** 2 for guess in guesses))
        known, game = ~np.isnan(case.truth), case.seat.game
        for name, chosen in ("the 13 core facts", known & core), ("the other facts", known & ~core):
            measure = Measure("facts", f"Brier skill, {name}", rule_name, skills)
            scores.add(measure, game, ours[:, chosen], rule[:, chosen], rate[:, chosen])
        alone = ((chances_in(fold, case, uncorrected) - case.truth) ** 2)[:, known & core]
        untrained = Measure("facts", "Brier skill of the core facts as a user's own", "the base rate", skill)
        scores.add(untrained, game, alone, rate[:, known & core])
        sure = abs(guesses[0] - 0.5) >= 0.45
        right = ((guesses[0] > 0.5) == case.truth)[sure & known]
        stated = Measure("facts", "stated probability, where it is 0.95 or more either way", "how often it is right")
        scores.add(stated, game, np.maximum(guesses[0], 1 - guesses[0])[sure & known], right)
