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
        self._hinted: Start | None = None

    @property
    def candidates(self) -> list[Start]:
        return [self._hinted] if self._hinted and self._hinted in self._possible else self._possible

    @property
    def start(self) -> Start | None:
        candidates = self.candidates
        return candidates[0] if len(candidates) == 1 else None

    def see_depot(self, x: int, y: int) -> bool:
        """Take in a depot that is in sight, and say whether it stands on the enemy's start."""
        place = complex(x, y)
        for start in self._possible:
            if abs(place - complex(*start.centre)) <= _SAME_SPOT_PIXELS:
                self._possible = [start]
                return True
        return False

    def see_building(self, x: int, y: int) -> None:
        """A building in a main or at its natural hints at the start, until that is found empty."""
        if self.start is None:
            homes = [start for start in self._possible if self._atlas.walk(start, x, y) <= start.home_radius]
            self._hinted = min(homes, key=lambda start: self._atlas.walk(start, x, y), default=None)

    def rule_out(self, looks: Looks) -> None:
        """Drop the starts that were seen without a depot. The sightings of the same frames must be in already."""
        if len(self._possible) > 1:
            self._possible = [start for start in self._possible if not looks.at(*start.centre)] or self._possible
