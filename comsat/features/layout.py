"""Where each declared feature stands in the vector."""

from functools import cache

from comsat.features.approach import Approach
from comsat.features.battle_skill import BattleSkill
from comsat.features.declaration import Feature, Tracker
from comsat.features.intrusion import Intrusion
from comsat.features.own_state import OwnState
from comsat.features.scouting import Scouting
from comsat.game.header import KnownRace
from comsat.game.rules import RACES, Race

ENEMY_TRACKERS: tuple[type[Tracker], ...] = Scouting, Approach, Intrusion
TRACKERS: tuple[type[Tracker], ...] = (OwnState, *ENEMY_TRACKERS, BattleSkill)


class Layout:
    """The vector of a player of race `own` against `enemy`. Against an unknown race, it ends early."""

    def __init__(self, own: Race, enemy: KnownRace, full_view: bool) -> None:
        self.own, self.enemy = own, enemy
        self.names: list[str] = ["frame"]
        self.blocks: dict[str, slice] = {}
        self._add("own", "", own, OwnState.numbers + OwnState.blocks)
        self._add("scouting", "", own, [each for tracker in ENEMY_TRACKERS for each in tracker.numbers])
        if enemy != "Unknown":
            self._add("scouted", "", enemy, [each for tracker in ENEMY_TRACKERS for each in tracker.blocks])
            if full_view:
                self._add("enemy", "enemy.", enemy, OwnState.numbers + OwnState.blocks)
                self._add("skill", "", own, BattleSkill.numbers)
        self.at = {name: column for column, name in enumerate(self.names)}

    def _add(self, part: str, prefix: str, race: Race, features: list[Feature]) -> None:
        first = len(self.names)
        for each in features:
            name, start = prefix + each.name, len(self.names)
            self.names += [f"{name}.{member}" for member in each.members(race)] if each.members else [name]
            if each.members:
                self.blocks[name] = slice(start, len(self.names))
        self.blocks[part] = slice(first, len(self.names))


_shared_layout = cache(Layout)


def layout_of(own: Race, enemy: KnownRace, full_view: bool = False) -> Layout:
    return _shared_layout(own, enemy, full_view)


@cache
def all_feature_names() -> frozenset[str]:
    return frozenset(name for race in RACES for name in layout_of(race, race, True).names)
