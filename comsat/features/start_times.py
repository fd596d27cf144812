"""Dated evidence: each sighting becomes an interval for when the thing was started, and dates what it needed."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from comsat.game.rows import COMPLETED, DETECTED, LIFTED
from comsat.game.rules import UNITS, Race, frames_to_finish, is_morphed_building, type_ids
from comsat.game.tech import tech_tree

# Openings differ in when the second and third of these come.
REPEATED = type_ids("Nexus Gateway Assimilator Command_Center Barracks Factory Starport Refinery Hatchery Extractor")
COPIES = 3
_FIRST_HEALTH = 0.1  # of a building, as it is started
# How much sooner than its health says a building may have begun. A Terran one halts without its builder.
_HEALTH_SLACK_FRAMES: dict[Race, int] = {"Protoss": 24, "Terran": 96, "Zerg": 24}
_HEALTH_ROUNDING = 2
_FLOWN_TO_SCOUT, _FLOWN_FROM = type_ids("Barracks Factory Engineering_Bay"), 4200
_MOST_CLUES = 24  # of one type


@cache
def dated_names(race: Race) -> tuple[str, ...]:
    """What has a date: the first of each node of the tech tree, in its order, and then later copies."""
    later = [
        f"{UNITS[id_].name}.{copy}" for id_ in REPEATED if UNITS[id_].race == race for copy in range(2, COPIES + 1)
    ]
    return (*(node.name for node in tech_tree(race).nodes), *later)


@cache
def _slots(race: Race, type_: int) -> list[int]:
    """The places of a type's copies among those names."""
    copies = range(1, 1 + (COPIES if type_ in REPEATED else 1))
    return [dated_names(race).index(UNITS[type_].name + (f".{copy}" if copy > 1 else "")) for copy in copies]


@dataclass(slots=True)
class StartInterval:
    """One building was started between the frames `after` and `by`."""

    after: int
    by: int
    x: int
    y: int
    placed: bool  # whether that is where it was started, and not where it may have flown


class StartTimes:
    """What is known of when the enemy started things.

    `by`, `after` and `first_seen` follow `dated_names`, with 0 for no evidence. `by` is a true bound for the
    first such thing. `after` holds for the earliest one that was seen, and an unseen one may be older.
    """

    def __init__(self, race: Race) -> None:
        self.race = race
        self.tree = tech_tree(race)
        self.by, self.after, self.first_seen = np.zeros((3, len(dated_names(race))))
        self.clues: dict[int, dict[int, StartInterval]] = {}  # by type and unit
        self.revision = 0

    def see_building(self, row: tuple[int, ...], last_seen_without: int) -> StartInterval | None:
        """Date a building from a row in which it is in sight. Returns its clue if that is new.

        `last_seen_without` is the last frame at which the place was seen without it, or 0.
        """
        frame, unit, _, type_, x, y, hp, _, _, flags = row
        kind, clues = UNITS[type_], self.clues.setdefault(type_, {})
        known = clues.get(unit)
        if known is None and len(clues) >= _MOST_CLUES:
            return None
        duration = frames_to_finish(kind)
        after, by = (0, frame - duration) if flags & COMPLETED else (frame - duration, frame)
        if not flags & COMPLETED and flags & DETECTED and not is_morphed_building(kind):
            progress = min(max(((hp - _HEALTH_ROUNDING) / kind.hp - _FIRST_HEALTH) / (1 - _FIRST_HEALTH), 0), 1)
            # Damage only makes it look younger, so `by` holds regardless; `after` trusts the first sight alone.
            by = frame - round(progress * kind.frames)
            if known is None and progress < 1:
                after = by - _HEALTH_SLACK_FRAMES[kind.race] - _HEALTH_ROUNDING * kind.frames // kind.hp
        soonest = self.tree.nodes[self.tree.of_type[type_]].soonest_start
        if known is None:
            flown = flags & LIFTED or (flags & COMPLETED and type_ in _FLOWN_TO_SCOUT and frame > _FLOWN_FROM)
            by = max(by, soonest, 1)
            clues[unit] = StartInterval(min(max(after, soonest, last_seen_without), by), by, x, y, not flown)
        else:
            by = max(min(by, known.by), soonest, 1)
            after = min(max(after, known.after), by)
            if (after, by) == (known.after, known.by):
                return None
            known.after, known.by = after, by
        self._rank(type_, frame)
        return None if known else clues[unit]

    def forget(self, type_: int, unit: int) -> None:
        """Take back a depot that turned out to be the one that the enemy began with."""
        del self.clues[type_][unit]
        slots = _slots(self.race, type_)
        first_seen = int(self.first_seen[slots].max())
        self.after[slots] = self.by[slots] = self.first_seen[slots] = 0
        self.revision += 1
        if self.clues[type_]:
            self._rank(type_, first_seen)

    def see_finished(self, node: int, frame: int, frames_ago: int = 0) -> None:
        """A unit or research, seen at `frame`, that was finished at least `frames_ago` before."""
        if not self.first_seen[node]:
            self.first_seen[node] = max(frame, 1)
            self.see_started(node, frame - frames_ago - self.tree.nodes[node].frames)

    def see_started(self, node: int, by: int) -> None:
        by = max(by, self.tree.nodes[node].soonest_start, 1)
        if not 0 < self.by[node] <= by:
            self.by[node] = by
            self.revision += 1
            if self.after[node] > by:
                self.after[node] = 0  # an older one than any that was seen
            for need in self.tree.nodes[node].needs:
                self.see_started(need, by - self.tree.nodes[need].frames)

    def intervals(self, type_: int) -> list[tuple[int, int]]:
        """The (after, by) of each such building that was seen or inferred, earliest first."""
        found = sorted((clue.by, clue.after) for clue in self.clues.get(type_, {}).values())
        if by := int(self.by[self.tree.of_type[type_]]):
            if found and found[0][1] <= by:
                found[0] = by, found[0][1]
            else:
                found.insert(0, (by, self.tree.nodes[self.tree.of_type[type_]].soonest_start))
        return [(after, by) for by, after in found]

    def _rank(self, type_: int, frame: int) -> None:
        self.revision += 1
        earliest = min(clue.by for clue in self.clues[type_].values())
        self.see_started(self.tree.of_type[type_], earliest)
        for slot, (after, by) in zip(_slots(self.race, type_), self.intervals(type_), strict=False):
            self.after[slot], self.by[slot] = after, by
            self.first_seen[slot] = self.first_seen[slot] or max(frame, 1)
