"""Whether facts hold, given an interval for when each event came. Hindsight and scouting share this."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from comsat.game.clock import MAX_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES, ITEM_CODES, ITEMS, Event, Fact, code_of, frames_to_make
from comsat.game.facts.starts import AFTER, BY, HOME_FAR, HOME_NEAR, ITEM, US_FAR, US_NEAR, VISIT, true_starts
from comsat.game.rules import UnitType
from comsat.game.summary import GameSummary
from comsat.kernels import helper, kernel
from comsat.storage import Array

NEVER = MAX_FRAMES + 1
NO, OPEN, YES = 0, 1, 2  # so that "and" is the least, "or" the most, and "not" is YES less the verdict
LOW, HIGH, ROW = range(3)  # of an event's bounds; ROW is the row of the table that gave HIGH, or -1
_NTH, _VISIT, _OVER, _WITHIN, _WITHIN_OF_US = range(5)
_FACT, _EVENT, _AFTER, _BY, _FLAGS, _RIVALS = range(6)
_NEGATED, _OR_NEXT = 1, 2


class Events:
    """Events as the arrays that find them in a table of starts."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.all = list(events)
        places = [(each.nth, each.visit, each.over, each.within, each.within_of_us) for each in events]
        self._places = np.array(places, np.int32).reshape(-1, 5)
        self._counted = np.zeros((len(events), ITEM_CODES), bool)
        for counted, event in zip(self._counted, events, strict=True):
            counted[[code_of(ITEMS[name]) for name in event.items]] = True

    def bounds(self, starts: Array, unfound_after: int) -> Array:
        """(events, 3): the frames LOW and HIGH between which each came. One that is not found is after that frame."""
        bounds = np.empty((len(self.all), 3), np.int32)
        _find(starts, self._counted, self._places, unfound_after + 1, np.empty((3, len(starts)), np.int32), bounds)
        return bounds

    def true_bounds(self, starts: Array, frames: int, has_visits: bool = True) -> Array:
        """In hindsight, of a game of that many frames."""
        bounds = self.bounds(starts, MAX_FRAMES if frames >= FACT_FRAMES else frames)
        if not has_visits:
            bounds[self._places[:, _VISIT] > 0, LOW] = 0
        return bounds


class FactSet:
    """Facts as arrays. An event that several name is found once."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self.facts = list(facts)
        self.names = [fact.name for fact in facts]
        self._index: dict[Event, int] = {}
        self._labelled: dict[Event, int] = {}
        clauses = [(at, clause) for at, fact in enumerate(facts) for clause in fact.clauses]
        self.clauses = np.full((len(clauses), _RIVALS + 1 + max([0, *(len(each.before) for _, each in clauses)])), -1)
        for row, (at, clause) in zip(self.clauses, clauses, strict=True):
            flags = _NEGATED * clause.negated + _OR_NEXT * clause.or_next
            cells = at, self.index(clause.event), clause.after or -1, clause.by, flags
            row[: _RIVALS + len(clause.before)] = *cells, *map(self.index, clause.before)
        self.events = Events(list(self._index))

    def index(self, event: Event) -> int:
        if event not in self._labelled:
            self._labelled[event] = self._index.setdefault(replace(event, label=""), len(self._index))
        return self._labelled[event]

    def verdicts(self, bounds: Array) -> Array:
        """NO, OPEN or YES for each fact."""
        verdicts = np.empty(len(self.facts), np.int64)
        _judge(self.clauses, bounds, verdicts)
        return verdicts


def facts_in_hindsight(facts: FactSet, game: GameSummary, player: int) -> dict[str, bool | None]:
    """None where the game ended too soon, or the file cannot tell."""
    own = game.players[player]
    verdicts = np.full(len(facts.names), OPEN)
    if own.build is not None:
        bounds = facts.events.true_bounds(true_starts(game, player), game.frames, own.visits is not None)
        if own.finished is not None and any(event.finished for event in facts.events.all):
            _date_by_finish(facts.events, true_starts(game, player, own.finished), game.frames, bounds)
        verdicts = facts.verdicts(bounds)
    return {
        fact.name: (False, None, True)[verdict] if own.race in (*fact.races, "Unknown") else False
        for fact, verdict in zip(facts.facts, verdicts.tolist(), strict=True)
    }


def _date_by_finish(events: Events, finishes: Array, frames: int, bounds: Array) -> None:
    """A building may be cancelled, killed or left unfinished, which only a recording tells."""
    exact = events.true_bounds(finishes, frames)
    for at, event in enumerate(events.all):
        item = ITEMS[event.items[0]]
        if event.finished and isinstance(item, UnitType) and item.building:
            for side in LOW, HIGH:
                frame = exact[at, side]
                bounds[at, side] = frame if frame == NEVER else max(frame - frames_to_make(item), 1)


@kernel
def _find(starts: Array, counted: Array, places: Array, unfound: int, found: Array, bounds: Array) -> None:
    """LOW is the nth lowest of the rows that may be in the place, and HIGH of those that surely are."""
    for event in range(len(places)):
        over, within, of_us, maybe, sure = (
            places[event, _OVER],
            places[event, _WITHIN],
            places[event, _WITHIN_OF_US],
            0,
            0,
        )
        for row in range(len(starts)):
            if counted[event, starts[row, ITEM]] and starts[row, VISIT] == places[event, _VISIT]:
                near, far = starts[row, HOME_NEAR], starts[row, HOME_FAR]
                found[LOW, maybe], found[HIGH, sure], found[ROW, sure] = starts[row, AFTER], starts[row, BY], row
                maybe += (far > over) & (near <= within) & (starts[row, US_NEAR] <= of_us)
                sure += (near > over) & (far <= within) & (starts[row, US_FAR] <= of_us)
        bounds[event, LOW], bounds[event, HIGH], bounds[event, ROW] = unfound, NEVER, -1
        for side in range(2):
            count = sure if side == HIGH else maybe
            for one in range(count if count >= places[event, _NTH] else 0):
                rank = 1
                for other in range(count):
                    rank += found[side, other] < found[side, one] + (other < one)
                if rank == places[event, _NTH]:
                    bounds[event, side] = found[side, one]
                    bounds[event, ROW] = found[ROW, one] if side == HIGH else -1
                    break


@helper
def judge(clauses: Array, bounds: Array, verdicts: Array) -> None:
    """For kernels: `FactSet.verdicts`."""
    for fact in range(len(verdicts)):
        verdicts[fact] = YES
    either = NO
    for at in range(len(clauses)):
        low, high = bounds[clauses[at, _EVENT], LOW], bounds[clauses[at, _EVENT], HIGH]
        surely = (low > clauses[at, _AFTER]) & (high <= clauses[at, _BY])
        possibly = (high > clauses[at, _AFTER]) & (low <= clauses[at, _BY])
        column = _RIVALS
        while clauses[at, column] >= 0:
            surely &= high < bounds[clauses[at, column], LOW]
            possibly &= low < bounds[clauses[at, column], HIGH]
            column += 1
        verdict = np.int64(possibly) + (possibly & surely)
        verdict = YES - verdict if clauses[at, _FLAGS] & _NEGATED else verdict
        if verdict > either:
            either = verdict
        if not clauses[at, _FLAGS] & _OR_NEXT:
            if either < verdicts[clauses[at, _FACT]]:
                verdicts[clauses[at, _FACT]] = either
            either = NO


@kernel
def _judge(clauses: Array, bounds: Array, verdicts: Array) -> None:
    judge(clauses, bounds, verdicts)
