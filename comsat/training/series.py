"""Series of games against one opponent, drawn from games that were played with no memory, so in any order."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from comsat.game.clock import OPENING_FRAMES
from comsat.game.facts.declaration import ITEMS
from comsat.game.facts.verdicts import HIGH, NEVER, Events
from comsat.game.rules import UnitType
from comsat.models.facts.known_builds import slot_events
from comsat.storage import Array
from comsat.training.players import PlayerExamples

Habit = Literal["steady", "by lot", "changed"]
FEWEST_GAMES = 3  # of one build, for a series
LONGEST = 12
_FEWEST_FRAMES = 3600
_BUILD_FRAMES = 5760  # what comes later depends on the other player
_SLACK_FRAMES, _SLACK_SHARE = 200, 0.12
_MOST_UNLIKE = 0.4  # the share of their buildings by which two games of one build may differ


class Series(NamedTuple):
    """The seats all face one opponent. Where the habit is "changed", the last is the first game of another build."""

    habit: Habit
    seats: list[PlayerExamples]


def careers(seats: Sequence[PlayerExamples]) -> list[list[PlayerExamples]]:
    """The seats that face each player as each race, where there are enough."""
    found = defaultdict(list)
    for seat in seats:
        if seat.has_truth and seat.enemy.summary.name and seat.game.summary.frames >= _FEWEST_FRAMES:
            found[seat.enemy.summary.name, seat.enemy.race].append(seat)
    return [career for career in found.values() if len(career) >= FEWEST_GAMES]


def by_build(
    career: Sequence[PlayerExamples], build_of: Callable[[PlayerExamples], Hashable] | None = None
) -> list[list[PlayerExamples]]:
    """The seats that face each of the opponent's builds. Without `build_of`, a build is its early buildings' dates."""
    if build_of:
        groups = defaultdict(list)
        for seat in career:
            groups[build_of(seat)].append(seat)
        return list(groups.values())
    alike, left, builds = _unlikeness(career) <= _MOST_UNLIKE, np.ones(len(career), bool), []
    while left.any():
        members = left & alike[np.where(left, (alike & left).sum(1), -1).argmax()]
        builds.append([career[at] for at in np.flatnonzero(members).tolist()])
        left &= ~members
    return builds


def draw_series(builds: Sequence[list[PlayerExamples]], random: np.random.Generator) -> Iterator[Series]:
    """For one opponent: a series of each build, a change away from it, and as many drawn by lot."""

    def shuffled(seats: Sequence[PlayerExamples]) -> list[PlayerExamples]:
        return [seats[at] for at in random.permutation(len(seats))[:LONGEST].tolist()]

    career = [seat for build in builds for seat in build]
    for build in builds:
        if len(build) >= FEWEST_GAMES:
            steady = shuffled(build)
            yield Series("steady", steady)
            if others := [seat for other in builds if other is not build for seat in other]:
                yield Series("changed", [*steady[: random.integers(FEWEST_GAMES, 7)], shuffled(others)[0]])
    # An opponent with one build among a few strays draws nothing by lot.
    if max(map(len, builds)) < 0.6 * len(career):
        for _ in range(-(-len(career) // (2 * LONGEST))):
            yield Series("by lot", shuffled(career))


def _unlikeness(career: Sequence[PlayerExamples]) -> Array:
    """(seats, seats), from 0 to 1."""
    dated = slot_events(career[0].enemy.race).values()
    events = Events([each for each in dated if isinstance(item := ITEMS[each.items[0]], UnitType) and item.building])
    frames = np.array([events.bounds(seat.game.starts[1 - seat.player], 0)[:, HIGH] for seat in career])
    frames = np.where(frames == NEVER, OPENING_FRAMES, frames)
    sooner, later = (pick(frames[:, None], frames[None]) for pick in (np.minimum, np.maximum))
    lengths = np.array([min(seat.game.summary.frames, _BUILD_FRAMES) for seat in career])
    counted = sooner <= np.minimum(lengths[:, None], lengths)[..., None] - _SLACK_FRAMES
    misses = np.minimum((later - sooner) / (_SLACK_FRAMES + _SLACK_SHARE * sooner), 1) ** 2
    return (misses * counted).sum(2) / np.maximum(counted.sum(2), 1)
