"""A fact in words, such as "second gateway by 1:45, before any core", turned into its declaration."""

from functools import lru_cache
from itertools import product
from math import prod

from msgspec.structs import replace

from comsat.errors import ComsatError
from comsat.game.clock import MAX_FRAMES, clock
from comsat.game.facts.declaration import ITEMS, MAX_CLAUSES, Clause, Event, Fact, frames_to_make
from comsat.game.facts.sentence import Part, Statement, Window, parse_sentence
from comsat.game.facts.things import Thing, counted_together, event_of, where
from comsat.game.rules import RACES, WORKERS, Race, UnitType

MAX_TEXT = 1000

_AllOfAny = list[list[Clause]]  # conjunctive normal form: true if each list has a clause that is


def parse_fact(name: str, text: str) -> Fact:
    """Raises a ComsatError that says which words are wrong."""
    if len(text) > MAX_TEXT:
        raise ComsatError(f"a fact may have {MAX_TEXT:,} characters")
    sentence = parse_sentence(text)
    clauses = (
        replace(clause, or_next=at + 1 < len(either))
        for either in _logic(sentence, False)
        for at, clause in enumerate(either)
    )
    races, _ = _races(sentence)
    if not races:
        raise ComsatError("no one race builds all of that; for any of them, write `or`")
    return Fact(name, " ".join(text.split()), tuple(clauses), tuple(race for race in RACES if race in races))


@lru_cache(maxsize=1024)
def stored_fact(name: str, text: str) -> Fact:
    """For a fact that a model carries. A ValueError is reported with its place in the file."""
    try:
        return parse_fact(name, text)
    except ComsatError as error:
        raise ValueError(str(error)) from error


def _races(part: Part) -> tuple[set[Race], bool]:
    """Those of which it can be true, and whether it needs something built. A `no` is said of those that have it."""
    if isinstance(part, Statement):
        races = _races_of(part.things)
        for rivals in [thing for each in part.before for thing in each], *part.after:
            races = races & _races_of(rivals) or races  # "gas before the pool" is about Zerg
        return races, not part.negated
    inner = [_races(each) for each in part.parts]
    everyone, needed = [races for races, _ in inner], [races for races, is_needed in inner if is_needed]
    if part.any_of:
        return set.union(*everyone), len(needed) == len(inner) and not part.negated
    if needed:
        return set.intersection(*needed), not part.negated
    return set.intersection(*everyone) or set.union(*everyone), False


def _races_of(things: list[Thing]) -> set[Race]:
    return {race for thing in things for race in thing.races}


def _logic(part: Part, negated: bool) -> _AllOfAny:
    negated ^= part.negated
    if isinstance(part, Statement):
        ways = [_joined(list(_demands(part, things, negated)), negated) for things in _alternatives(part)]
        return _joined(ways, not negated)
    return _joined([_logic(each, negated) for each in part.parts], part.any_of != negated)


def _joined(parts: list[_AllOfAny], any_of: bool) -> _AllOfAny:
    if any_of and prod(map(len, parts)) > MAX_CLAUSES:
        raise _too_long()
    if any_of:
        joined = [[clause for either in choice for clause in either] for choice in product(*parts)]
    else:
        joined = [either for part in parts for either in part]
    if sum(map(len, joined)) > MAX_CLAUSES:
        raise _too_long()
    return joined


def _too_long() -> ComsatError:
    return ComsatError(f"a fact may have {MAX_CLAUSES} parts, once each `or` is multiplied out: make two facts of it")


def _alternatives(statement: Statement) -> list[list[Thing]]:
    """The first of any of several things is one event, unless it matters which of them came first."""
    groups = counted_together(statement.things, in_doubt_apart=False)
    if statement.started.after or statement.after or statement.finished:
        return groups
    pooled: list[list[Thing]] = []
    for group in groups:
        if (
            pooled
            and pooled[-1][0].count is None
            and group[0].count is None
            and where(pooled[-1][0]) == where(group[0])
        ):
            pooled[-1] += group
        else:
            pooled.append(group)
    return pooled


def _demands(statement: Statement, things: list[Thing], negated: bool) -> list[_AllOfAny]:
    """All that a statement says of one event."""
    event = event_of(things)
    if statement.started.after or statement.after:
        _check_first_is_meant(statement, things[0])
    before = tuple(rival for each in statement.before for rival in _rivals(each, event))
    if len(before) > MAX_CLAUSES:
        raise ComsatError(f"`before` may name {MAX_CLAUSES} things")
    window = _checked(statement.started)
    demands = [[Clause(event, window.after, window.by, before)]]
    if statement.finished:
        demands = [*(demands if before or window != Window() else []), _finished(event, _checked(statement.finished))]
    demands += [[Clause(earlier, before=(event,)) for earlier in _rivals(each, event)] for each in statement.after]
    return [_joined([[[replace(each, negated=negated)]] for each in either], not negated) for either in demands]


def _rivals(things: list[Thing], event: Event) -> list[Event]:
    rivals = [event_of(group) for group in counted_together(things, in_doubt_apart=True)]
    if any(replace(rival, label=event.label) == event for rival in rivals):
        raise ComsatError(f"{event.label[:60]!r} cannot come before or after itself")
    return rivals


def _checked(window: Window) -> Window:
    if window.after >= window.by:
        raise ComsatError(f"nothing is both after {clock(window.after)} and by {clock(max(window.by, 0))}")
    return window


def _check_first_is_meant(statement: Statement, thing: Thing) -> None:
    """ "No drone after 2:00" is about them all, and a fact can only be about the nth."""
    item = ITEMS[thing.items[0]]
    is_worker = isinstance(item, UnitType) and item.id in WORKERS.values() and not thing.places
    if thing.count is None and not thing.comes_once and (statement.negated or thing.article == "any" or is_worker):
        example = f"no 13th {thing.name} by 3:00" if is_worker else f"no third {thing.name} by 5:00"
        raise ComsatError(f"`after` goes by when the first {thing.name} came. Say which one, as in `{example}`")


def _finished(event: Event, window: Window) -> list[Clause]:
    """Any of these. To be finished by a frame is to be started a build time before it, and not given up."""
    if window == Window() or event.visit:
        raise ComsatError("`finished` is said with a time, as in `pool finished by 2:00`, and not with `in our base`")
    by_time: dict[int, list[str]] = {}
    for name in event.items:
        by_time.setdefault(frames_to_make(ITEMS[name]), []).append(name)
    races = [race for names in by_time.values() for race in {ITEMS[name].race for name in names}]
    if event.nth > 1 and len(races) > len(set(races)):
        raise ComsatError(f"{event.label[:60]!r} take different times to finish: count when they are started instead")
    if window.by <= min(by_time):
        raise ComsatError(f"{event.label[:60]!r} cannot be finished by {clock(window.by)}: it takes longer than that")
    return [
        Clause(
            replace(event, items=tuple(names), finished=True),
            max(window.after - frames, 0),
            window.by if window.by == MAX_FRAMES else window.by - frames,
        )
        for frames, names in by_time.items()
        if frames < window.by
    ]
