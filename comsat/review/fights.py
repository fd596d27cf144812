"""A game's deaths, gathered by time and place into fights. Each death is in exactly one."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from msgspec import Struct

from comsat.features.losses import IS_DEPOT
from comsat.game.rules import UNITS, VALUE
from comsat.review.deaths import Death, deaths_of
from comsat.review.tracks import Tracks, places_of
from comsat.storage import Array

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
    """From its first death to its last. `dead` has each player's."""

    start: int
    end: int
    place: complex  # the deaths' mean, by value
    dead: tuple[list[Death], list[Death]] = field(default_factory=lambda: ([], []))
    site: Site = field(init=False)

    def lost(self, player: int) -> int:
        return value_of(self.dead[player])

    def casualties(self, player: int) -> dict[str, int]:
        """How many the player lost of each type, by name, the dearest first."""
        counts = Counter(death.type for death in self.dead[player])
        return {UNITS[type_].name: counts[type_] for type_ in sorted(counts, key=lambda at: -counts[at] * VALUE[at])}

    def killer(self, player: int) -> int | None:
        """The type to which the player lost most."""
        return next((type_ for type_, _ in self.killers(player).most_common(1)), None)

    def killers(self, player: int) -> Counter[int]:
        """The value that the player lost to each type."""
        lost_to: Counter[int] = Counter()
        for death in self.dead[player]:
            lost_to.update({type_: round(share * death.value) for type_, share in death.killers.items()})
        return +lost_to


def value_of(deaths: Iterable[Death]) -> int:
    return sum(death.value for death in deaths)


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


def _site_of(place: complex, depots: list[Array]) -> Site:
    """`depots` has the places of each player's so far, the first one first."""
    distances = [abs(places - place) if len(places) else np.array([np.inf]) for places in depots]
    owner = int(distances[1].min() < distances[0].min())
    from_main, from_nearest = distances[owner][0], distances[owner].min()
    if from_nearest <= _BASE_PIXELS:
        return Site(owner, "main" if from_main <= _BASE_PIXELS else "expansion")
    return Site(owner, "front") if from_main <= _FRONT_PIXELS else Site(None, "field")
