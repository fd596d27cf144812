"""A fact as data: a statement about when the nth of some type is started, where, and before what."""

from typing import Annotated

from msgspec import Meta, Struct

from comsat.arrays import require
from comsat.game.clock import MAX_FRAMES
from comsat.game.header import Frame
from comsat.game.rules import CANONICAL, RESEARCH, TYPE_IDS, UNITS, Race, Research, UnitType, frames_to_finish

FACT_FRAMES = 14_400  # nothing later bears on a fact
MOST_COPIES = 24
FAR = 32_000  # pixels: beyond any map
VISIT_PIXELS = 1200  # a unit this near the other player's start is in their base
MAX_CLAUSES = 32

Pixels = Annotated[int, Meta(ge=0, le=FAR)]


def code_of(item: UnitType | Research) -> int:
    """One number for each type of unit and each piece of research."""
    return int(CANONICAL[item.id]) if isinstance(item, UnitType) else TYPE_IDS + 64 * item.kind + item.id


def frames_to_make(item: UnitType | Research) -> int:
    return frames_to_finish(item) if isinstance(item, UnitType) else item.frames


ITEM_CODES = TYPE_IDS + 128
ITEMS: dict[str, UnitType | Research] = {unit.name: unit for unit in UNITS.values()}
ITEMS |= {item.name: item for item in RESEARCH.values() if item.level == 1}


class Event(Struct, frozen=True, omit_defaults=True):
    """The `nth` start of any of `items`, among those in that place. What a player begins with is not started."""

    label: Annotated[str, Meta(max_length=400)]
    items: Annotated[tuple[str, ...], Meta(min_length=1, max_length=32)]
    nth: Annotated[int, Meta(ge=1, le=MOST_COPIES)] = 1
    over: Annotated[int, Meta(ge=-1, le=FAR)] = -1  # pixels from their own start
    within: Pixels = FAR
    within_of_us: Pixels = FAR
    visit: bool = False  # not its start, but its first coming into our base
    finished: bool = False  # only those that were finished count, where that is known. All take equally long

    def __post_init__(self) -> None:
        require(all(name in ITEMS for name in self.items), "an unknown unit or research")


class Clause(Struct, frozen=True, omit_defaults=True):
    """The event comes after the frame `after`, by the frame `by` and before each of `before`, unless `negated`."""

    event: Event
    after: Frame = 0
    by: Frame = MAX_FRAMES
    before: Annotated[tuple[Event, ...], Meta(max_length=MAX_CLAUSES)] = ()
    negated: bool = False
    or_next: bool = False


class Fact(Struct, frozen=True):
    """True if all of its clauses are; but of a run that is joined by `or_next`, one is enough."""

    name: Annotated[str, Meta(max_length=64)]
    text: Annotated[str, Meta(max_length=2000)]
    clauses: Annotated[tuple[Clause, ...], Meta(max_length=MAX_CLAUSES)]
    races: tuple[Race, ...]  # those of which it can be true
