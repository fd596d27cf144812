"""A game's deaths, gathered by time and place into fights. Each death is in exactly one."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from msgspec import Struct

from comsat.features.losses import IS_DEPOT
from comsat.game.rules import UNITS, VALUE
from comsat.review.deaths import Death, deaths_of
from comsat.review.tracks import Tracks, places_of
from comsat.storage import Array

BATTLE_VALUE = 200  # in minerals and gas; where less dies, it is a skirmish
_VOLLEY_FRAMES = 240
_QUIET_FRAMES = 1080
_LONGEST_FRAMES = 3600  # a siege is cut into fights of two and a half minutes
_REACH_PIXELS = 1100
_BASE_PIXELS = 600
_FRONT_PIXELS = 1400


class Site(Struct, frozen=True):
    """Where on the map something happened. The open field has no `owner`."""

    owner: int | None
    part: Literal["main", "expansion", "front", "field"]


@dataclass(eq=False)
class Fight:
    """`dead` has each player's. It ends with the last death, and starts with the first unless it is `dated`."""

    start: int
    end: int
    place: complex  # the deaths' mean, by value
    dead: tuple[list[Death], list[Death]] = field(default_factory=lambda: ([], []))
    site: Site = field(default=Site(None, "field"))

    @property
    def value(self) -> int:
        return self.lost(0) + self.lost(1)

    def lost(self, player: int) -> int:
        return value_of(self.dead[player])

    def casualties(self, player: int) -> dict[str, int]:
        """How many the player lost of each type, by name, the dearest first."""
        counts = Counter(death.type for death in self.dead[player])
        return {UNITS[type_].name: counts[type_] for type_ in sorted(counts, key=lambda at: -counts[at] * VALUE[at])}

    def killer(self, player: int) -> int | None:
        return killer_of(self.dead[player])


def value_of(deaths: Iterable[Death]) -> int:
    return sum(death.value for death in deaths)


def lost_to(deaths: Iterable[Death]) -> Counter[int]:
    """The value that was lost to each type."""
    values: Counter[int] = Counter()
    for death in deaths:
        for type_, share in death.killers.items():
            values[type_] += round(share * death.value)
    return +values


def killer_of(deaths: Iterable[Death]) -> int | None:
    """The type to which most was lost."""
    return next((type_ for type_, _ in lost_to(deaths).most_common(1)), None)


def fights_of(tracks: tuple[Tracks, Tracks]) -> list[Fight]:
    """In order of their start."""
    deaths = [(death, player) for player in (0, 1) for death in deaths_of(tracks[player], tracks[1 - player])]
    fights: list[Fight] = []
    going: dict[Fight, int] = {}  # with the value that has died in each
    for death, player in sorted(deaths, key=lambda pair: pair[0].frame):
        going = {
            fight: value
            for fight, value in going.items()
            if death.frame <= min(fight.end + _QUIET_FRAMES, fight.start + _LONGEST_FRAMES)
        }
        fight = min(going, key=lambda fight: abs(fight.place - death.place), default=None)
        if fight is None or abs(fight.place - death.place) > _REACH_PIXELS:
            fights.append(fight := Fight(death.frame, death.frame, death.place))
        going[fight] = going.get(fight, 0) + death.value
        fight.end = death.frame
        fight.place += (death.place - fight.place) * death.value / going[fight]
        fight.dead[player].append(death)
    depots = [each.rows.compress(IS_DEPOT[each.rows["type"]]) for each in tracks]
    for fight in fights:
        fight.site = _site_of(fight.place, [places_of(rows[rows["frame"] <= fight.end]) for rows in depots])
    return fights


def dated(fights: Sequence[Fight], decisive: Fight | None, loser: int) -> tuple[list[Fight], Fight | None]:
    """The fights and the decisive one, each from the first loss to its killer of the side that lost more.

    For the decisive one, that side is the game's `loser`. What died before, such as a scout, is a fight of its own.
    """
    found, kept = [], None
    for fight in fights:
        side = loser if fight is decisive else int(fight.lost(1) > fight.lost(0))
        earlier, later = _cut(fight, side)
        found += [later, *(dated([earlier], None, loser)[0] if earlier else ())]
        kept = later if fight is decisive else kept
    return sorted(found, key=lambda fight: fight.start), kept


def _cut(fight: Fight, side: int) -> tuple[Fight | None, Fight]:
    """What that side killed in the opening volley stays with the fight."""
    killer = fight.killer(side)
    start = next(death.frame for death in fight.dead[side] if killer is None or killer in death.killers)
    earlier, later = (Fight(*span, fight.place, site=fight.site) for span in ((fight.start, 0), (start, fight.end)))
    for player, deaths in enumerate(fight.dead):
        for death in deaths:
            part = later if death.frame >= start - _VOLLEY_FRAMES * (player != side) else earlier
            part.dead[player].append(death)
            part.end = max(part.end, death.frame)
    return earlier if any(earlier.dead) else None, later


def _site_of(place: complex, depots: list[Array]) -> Site:
    """`depots` has the places of each player's so far, the first one first."""
    distances = [abs(places - place) if len(places) else np.array([np.inf]) for places in depots]
    owner = int(distances[1].min() < distances[0].min())
    from_main, from_nearest = distances[owner][0], distances[owner].min()
    if from_nearest <= _BASE_PIXELS:
        return Site(owner, "main" if from_main <= _BASE_PIXELS else "expansion")
    return Site(owner, "front") if from_main <= _FRONT_PIXELS else Site(None, "field")
