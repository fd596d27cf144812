"""Where the enemy lives, narrowed down by what is found at each start and by what is not."""

from comsat.game.header import Point
from comsat.maps.atlas import Atlas, Start
from comsat.maps.looks import Looks

_SAME_SPOT_PIXELS = 64


class EnemyHome:
    def __init__(self, atlas: Atlas, own_start: Point | None, enemy_start: Point | None) -> None:
        self._atlas = atlas
        self.own = atlas.start_at(own_start)
        told = atlas.start_at(enemy_start)
        self._possible = (
            [told] if told else [start for start in atlas.starts if start.playable and start is not self.own]
        )
        self._all, self._found = self._possible, False
        self._hinted: Start | None = None

    @property
    def candidates(self) -> list[Start]:
        return [self._hinted] if self._hinted and self._hinted in self._possible else self._possible

    @property
    def start(self) -> Start | None:
        candidates = self.candidates
        return candidates[0] if len(candidates) == 1 else None

    def see_depot(self, x: int, y: int, looks: Looks) -> bool:
        """Take in a depot that is in sight, and say whether it stands on the enemy's start."""
        place = complex(x, y)
        for start in self._possible if self._found else self._all:
            # A glimpse of the ground beside a depot may have ruled its start out.
            if abs(place - complex(*start.centre)) <= _SAME_SPOT_PIXELS and (
                start in self._possible or not looks.all_around(*start.centre)
            ):
                self._possible, self._found = [start], True
                return True
        return False

    def see_building(self, x: int, y: int) -> None:
        """A building in a main or at its natural hints at the start, until that is found empty."""
        if self.start is None:
            homes = [start for start in self._possible if self._atlas.walk(start, x, y) <= start.home_radius]
            self._hinted = min(homes, key=lambda start: self._atlas.walk(start, x, y), default=None)

    def is_ours(self, x: int, y: int) -> bool:
        """Whether a place is in our own main or natural."""
        if self.own is None or (walk := self._atlas.walk(self.own, x, y)) > self.own.home_radius:
            return False
        return all(walk < self._atlas.walk(start, x, y) for start in self.candidates)

    def see_moved_depot(self, x: int, y: int) -> None:
        """The first command center flies slowly, so it is still near the start that it left."""
        if start := self._home_of(x, y):
            self._possible = [start]

    def has_left(self, x: int, y: int, looks: Looks) -> bool:
        """Whether a finished command center seems to have flown here from a start that was found empty."""
        start = self._home_of(x, y) or (self._all[0] if len(self._all) == 1 else None)
        return start is not None and self._hinted in (None, start) and looks.all_around(*start.centre) > 0

    def rule_out(self, looks: Looks) -> None:
        """Drop the starts that were seen without a depot. The sightings of the same frames must be in already."""
        if len(self._possible) > 1:
            self._possible = [start for start in self._possible if not looks.at(*start.centre)] or self._possible

    def _home_of(self, x: int, y: int) -> Start | None:
        homes = [start for start in self._all if self._atlas.walk(start, x, y) <= start.home_radius]
        return min(homes, key=lambda start: self._atlas.walk(start, x, y), default=None)
