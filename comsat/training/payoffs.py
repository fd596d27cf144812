"""How each opening fares against each other, and against facts, between players of equal strength.

It is a Bradley-Terry model. The log-odds of a win are the difference of two sums, one for each player: their
strength, their opening, and how it meets the other's opening and facts. Each term has a normal prior about 0.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from comsat.arrays import sigmoid
from comsat.game.facts.files import bundled_facts
from comsat.game.facts.verdicts import OPEN, YES, FactSet
from comsat.game.rules import RACES, Race
from comsat.models.evidence import evidence_of
from comsat.models.facts.known_builds import KnownBuilds
from comsat.models.inputs import Inputs
from comsat.models.model import Side, side_name
from comsat.models.openings.belief import OpeningReader
from comsat.models.openings.vocabulary import start_of
from comsat.models.payoffs import SHRINK_GAMES, FactPayoff, Payoffs
from comsat.training.belief import last_state
from comsat.training.examples import GameExamples
from comsat.training.players import PlayerExamples, seats_of

# The standard deviation of each kind of term, in log-odds. Strength's is the widest, so that an opening which only
# one player uses is not credited with their wins.
SPREADS = {
    "player": 0.8,
    "player as race": 0.6,
    "side": 0.2,
    "start": 0.15,
    "opening": 0.2,
    "cell": 0.15,
    "start against fact": 0.4,
    "opening against fact": 0.2,
}
STRENGTH = "player", "player as race", "side"
RULED_WEIGHT = 0.7  # of a game that was stopped, whose winner is the one with far more left
# Later facts tell more of who was winning than of what was chosen.
_FACTS = (
    "early_pool nine_pool overpool twelve_pool hatchery_first two_gateways two_barracks fast_expand proxy worker_rush"
)
_SURE_ENOUGH = 0.7  # of an opening that was only scouted, to count it
NO_PAYOFFS = Payoffs([], [], np.zeros((0, 0)), np.zeros((0, 0)), np.zeros((0, 0)), 0.5)

Labels = Mapping[tuple[str, int], str]  # the id of an opening, by `PlayerExamples.key`
_Terms = dict[tuple[str, ...], float]


class _Result(NamedTuple):
    seat: PlayerExamples
    weight: float
    won: bool


class Ratings:
    """The fitted terms, of the `kinds` in `SPREADS`. A game counts if it has a winner and both openings."""

    def __init__(self, games: Sequence[GameExamples], labels: Labels, kinds: Sequence[str] = tuple(SPREADS)) -> None:
        self._labels, self._kinds = labels, kinds
        self._fact_set = FactSet([fact for fact in bundled_facts() if fact.name in _FACTS.split()])
        self._races = [fact.races for fact in self._fact_set.facts]
        self._results = [
            _Result(seat, game.weight * (RULED_WEIGHT if game.was_stopped else 1), winner == seat.player)
            for game in games
            for seat in seats_of([game])
            if (winner := game.summary.outcome.winner) is not None and seat.key in labels and seat.enemy.key in labels
        ]
        found = defaultdict(list)
        for seat, _, _ in self._results:
            for name, true in self._facts_of(seat.enemy).items():
                found[side_name(seat.race, seat.enemy.race), name].append(true)
        self._usual = {key: float(np.mean(truths)) for key, truths in found.items()}
        self._fitted: _Terms = defaultdict(float)
        rows = [
            {repr(term): SPREADS[term[0]] * value for term, value in self._difference(seat).items()}
            for seat, _, _ in self._results
        ]
        if any(rows):
            # Each game is there from both sides, so that there are wins and losses however few the games.
            table = DictVectorizer()
            fit = LogisticRegression(fit_intercept=False, tol=1e-7, max_iter=1000).fit(
                table.fit_transform(rows),
                [result.won for result in self._results],
                [result.weight / 2 for result in self._results],
            )
            for term in {term for seat, _, _ in self._results for term in self._terms(seat)}:
                self._fitted[term] = SPREADS[term[0]] * fit.coef_[0, table.vocabulary_[repr(term)]].item()

    def chance(self, seat: PlayerExamples) -> float:
        """That this player wins."""
        return float(sigmoid(self._sum(self._difference(seat))))

    def payoffs(self, race: Race, enemy: Race, rows: list[str], columns: list[str]) -> Payoffs:
        side, other = side_name(race, enemy), side_name(enemy, race)
        games, won, played, worth = np.zeros((4, len(rows), len(columns)))
        for seat, weight, has_won in self._results:
            if (seat.race, seat.enemy.race) == (race, enemy):
                cell = rows.index(self._labels[seat.key]), columns.index(self._labels[seat.enemy.key])
                games[cell] += 1
                played[cell] += weight
                won[cell] += weight * has_won
                # A game that the stronger player was bound to win tells little.
                worth[cell] += weight * 4 * self.chance(seat) * (1 - self.chance(seat))
        log_odds = np.zeros(games.shape)
        for (row, ours), (column, theirs) in product(enumerate(rows), enumerate(columns)):
            log_odds[row, column] = self._sum(_cell(side, ours, theirs)) - self._sum(_cell(other, theirs, ours))
        against = {
            name: FactPayoff(usual, [round(sigmoid(self._sum(_against(id_, name, 1))) - 0.5, 4).item() for id_ in rows])
            for (key, name), usual in self._usual.items()
            if key == side
        }
        mean = float(sigmoid(self._fitted["side", side] - self._fitted["side", other]))
        return Payoffs(rows, columns, games, won, played, mean, sigmoid(log_odds), worth + SHRINK_GAMES, against)

    def _sum(self, terms: _Terms) -> float:
        return sum(self._fitted[term] * value for term, value in terms.items())

    def _difference(self, seat: PlayerExamples) -> _Terms:
        terms = self._terms(seat)
        for term, value in self._terms(seat.enemy).items():
            terms[term] = terms.get(term, 0) - value
        return terms

    def _terms(self, seat: PlayerExamples) -> _Terms:
        side, opening = side_name(seat.race, seat.enemy.race), self._labels[seat.key]
        terms = _cell(side, opening, self._labels[seat.enemy.key])
        if name := seat.summary.name:
            terms |= {("player", name): 1, ("player as race", name, seat.race): 1}
        for fact, true in self._facts_of(seat.enemy).items():
            terms |= _against(opening, fact, true - self._usual.get((side, fact), true))
        return {term: value for term, value in terms.items() if term[0] in self._kinds}

    def _facts_of(self, seat: PlayerExamples) -> dict[str, bool]:
        """Those that the game settled."""
        if seat.player not in seat.game.starts:
            return {}
        facts, frames = self._fact_set, seat.game.summary.frames
        bounds = facts.events.true_bounds(seat.game.starts[seat.player], frames, seat.summary.visits is not None)
        return {
            name: verdict == YES
            for name, races, verdict in zip(facts.names, self._races, facts.verdicts(bounds).tolist(), strict=True)
            if verdict != OPEN and seat.race in races
        }


def _cell(side: str, ours: str, theirs: str) -> _Terms:
    return {
        ("side", side): 1,
        ("start", side, start_of(ours)): 1,
        ("opening", side, ours): 1,
        ("cell", ours, theirs): 1,
    }


def _against(opening: str, fact: str, value: float) -> _Terms:
    start = opening[0] + start_of(opening)
    return {("start against fact", start, fact): value, ("opening against fact", opening, fact): value}


def labels_of(games: Sequence[GameExamples], sides: Mapping[str, Side]) -> dict[tuple[str, int], str]:
    """The opening of each player whose build is known."""
    labels: dict[tuple[str, int], str] = {}
    for race, enemy in product(RACES, RACES):
        catalogue = sides[side_name(race, enemy)].catalogue
        built = [seat for seat in seats_of(games, race, enemy) if seat.has_opening]
        found = catalogue.label([seat.summary for seat in built])
        labels |= {seat.key: catalogue.ids[at] for seat, at in zip(built, found, strict=True)}
    return labels


def scouted_labels(seats: Sequence[PlayerExamples], side: Side, inputs: Inputs, known: KnownBuilds) -> Labels:
    """Of the enemies in one-sided recordings, where what was scouted leaves little doubt. `seats` are of that side."""
    watched = [seat for seat in seats if seat.summary.build is None and seat.enemy.has_states]
    labels, reader = {}, OpeningReader(side.catalogue, known, side.belief) if watched else None
    for seat in watched:
        assert reader
        chances = reader.believe(evidence_of(last_state(seat.enemy), inputs, known)).chances[0]
        if chances.max() >= _SURE_ENOUGH:
            labels[seat.key] = side.catalogue.ids[chances.argmax()]
    return labels
