"""The rules that give a build its id, as facts. A model carries those that it was trained with."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from comsat.game.builds import Step
from comsat.game.clock import MAX_FRAMES, OPENING_FRAMES
from comsat.game.facts.declaration import Fact
from comsat.game.facts.language import stored_fact
from comsat.game.facts.starts import BY, table_of
from comsat.game.facts.verdicts import HIGH, NEVER, YES, FactSet
from comsat.game.rules import IS_BUILDING, Race
from comsat.game.summary import PlayerSummary
from comsat.storage import Array


class Word(Struct, frozen=True, omit_defaults=True):
    """A piece of an id, such as ".two_gate", for a build of which the fact `when` is true."""

    text: str
    name: str
    when: str
    after: tuple[str, ...] = ()  # the starts that it may follow; any, if there are none


class Rush(Struct, frozen=True):
    """An opening that goes before all others. It is as likely as the fact of that name, which says `when`."""

    opening: str
    fact: str
    when: str


class OpeningRules(Struct, dict=True):
    """An id is the race's letter and, from each of `parts`, the first word that is true. Else it is `other`."""

    race: Race
    parts: Annotated[list[Annotated[list[Word], Meta(max_length=64)]], Meta(min_length=1, max_length=4)]
    rushes: Annotated[list[Rush], Meta(max_length=32)]

    def __post_init__(self) -> None:
        self._facts  # noqa: B018 - a rule that does not parse is refused as the model is read

    @property
    def other(self) -> str:
        return f"{self.race[0]}.other"

    @cached_property
    def rush_ids(self) -> list[str]:
        return [rush.opening for rush in self.rushes]

    @cached_property
    def placed_rushes(self) -> list[str]:
        """Those that are a matter of where, and not of what or when."""
        events = (fact.clauses[0].event for fact in self._facts)
        return [
            rush.opening for rush, event in zip(self.rushes, events, strict=False) if event.visit or event.over >= 0
        ]

    @cached_property
    def facts(self) -> FactSet:
        """The rushes', then the words' of each part in turn."""
        return FactSet(self._facts)

    def bounds(self, starts: Array) -> Array:
        """When each of the rules' events came in the opening."""
        return self.facts.events.bounds(starts[starts[:, BY] < OPENING_FRAMES], MAX_FRAMES)

    def bounds_of(self, player: PlayerSummary) -> Array:
        return self.bounds(table_of(_buildings(player.build or []), player.start, visits=player.visits or []))

    def describe(self, build: Sequence[Step]) -> str:
        """The id that says what a build does, leaving rushes aside."""
        return self.usual_id(self.bounds(table_of(_buildings(build))))

    def opening_id(self, bounds: Array) -> str:
        verdicts = self.facts.verdicts(bounds).tolist()
        rush = next((rush for rush, verdict in zip(self.rushes, verdicts, strict=False) if verdict == YES), None)
        return rush.opening if rush else self.usual_id(bounds)

    def usual_id(self, bounds: Array) -> str:
        texts = self.words(bounds)
        return self.race[0] + "".join(texts) if len(texts) == len(self.parts) else self.other

    def words(self, bounds: Array) -> list[str]:
        """One from each part, up to the first part that has none that is true."""
        verdicts, texts = self.facts.verdicts(bounds).tolist(), list[str]()
        for part in self._numbered:
            true = (word for at, word in part if verdicts[at] == YES and (not word.after or texts[0] in word.after))
            if (word := next(true, None)) is None:
                break
            texts.append(word.text)
        return texts

    def named_events(self, opening: str) -> Array:
        """The buildings that an id names, as indices of the rules' events. A rush and `other` name none."""
        return np.array(self.named.get(opening, []), np.int64)

    def has_all_named(self, opening: str, bounds: Array) -> Any:
        """Whether a build, or each of several, has every building that an id names. False if that names none."""
        events = self.named_events(opening)
        return (bounds[..., events, HIGH] < NEVER).all(-1) & (len(events) > 0)

    @cached_property
    def _facts(self) -> list[Fact]:
        rules: list[Rush | Word] = [*self.rushes, *(word for part in self.parts for word in part)]
        return [stored_fact("", rule.when) for rule in rules]

    @cached_property
    def _numbered(self) -> list[list[tuple[int, Word]]]:
        firsts = np.cumsum([len(self.rushes), *map(len, self.parts)]).tolist()
        return [list(enumerate(part, first)) for part, first in zip(self.parts, firsts, strict=False)]

    @cached_property
    def named(self) -> dict[str, list[int]]:
        ids: dict[tuple[str, ...], list[int]] = {(): []}
        for part in self._numbered:
            longer: dict[tuple[str, ...], list[int]] = {}
            for texts, events in ids.items():
                for at, word in part:
                    if not word.after or (texts and texts[0] in word.after):
                        named = [self.facts.index(each.event) for each in self._facts[at].clauses if not each.negated]
                        longer.setdefault((*texts, word.text), events + named)
            ids = dict(list(longer.items())[:4096])
        return {self.race[0] + "".join(texts): events for texts, events in ids.items()}


def built_nothing(player: PlayerSummary) -> bool:
    """Or nothing is known of their build. A rush of workers needs no building."""
    return player.build is None or not (any(IS_BUILDING[step.type] for step in player.build) or player.visits)


def _buildings(build: Sequence[Step]) -> list[Step]:
    return [step for step in build if step.frame < OPENING_FRAMES and IS_BUILDING[step.type]]
