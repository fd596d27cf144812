"""The names of the features and their places in the vector. `docs/features.md` says what each means."""

from functools import cache

from comsat.game.header import KnownRace
from comsat.game.rules import UNITS, Race, type_ids
from comsat.game.tech import tech_tree

STANDING = (
    *(
        "income",
        "unspent",
        "mean_unspent",
        "minerals",
        "gas",
        "mineral_rate",
        "gas_rate",
        "supply_used",
        "supply_total",
    ),
    *("coverage", "supply_blocked", "idle_production", "queued"),
    *("workers", "bases", "army_value", "building_value", "upgrades", "army_reach"),
    *("lost", "lost_lately", "lost_workers", "lost_buildings"),
    *("total_value", "potential", "value_trend", "worker_trend", "young_bases"),
)
SCOUTING = (
    *("scouted", "seen_workers", "seen_bases", "seen_army_value", "seen_building_value", "seen_upgrades"),
    *("killed", "killed_lately", "killed_workers", "killed_buildings"),
    *("fresh_army_value", "army_staleness", "intruders", "intruding_workers", "worker_rush"),
    *("main_found", "looked.main", "looked.main_half", "looked.main_most", "looked.natural", "natural_taken"),
    *("proxy_production", "proxy_cannons", "proxy_other", "rush_distance"),
    *("seen_young_bases", "map_watched", "map_in_sight", "unchecked_bases"),
)
SKILL = ("battle_skill", "mean_battle_skill")
TYPE_BLOCKS = ("seen", "in_sight", "fresh", "killed", "busy")
DATE_BLOCKS = ("started_by", "started_after")
# Openings differ in when the second and third of these come.
REPEATED = type_ids("Nexus Gateway Assimilator Command_Center Barracks Factory Starport Refinery Hatchery Extractor")
COPIES = 3


class Layout:
    """The vector of a player of race `own` against `enemy`. A block holds one feature for each type or node."""

    def __init__(self, own: Race, enemy: KnownRace, full_view: bool) -> None:
        self.own, self.enemy = own, enemy
        self.names: list[str] = ["frame"]
        self.blocks: dict[str, slice] = {}
        self._add_standing("", own)
        self._add("scouting", list(SCOUTING))
        if enemy != "Unknown":
            for block in TYPE_BLOCKS:
                self._add(block, [f"{block}.{UNITS[id_].name}" for id_ in tech_tree(enemy).types])
            for block in (*DATE_BLOCKS, "first_seen"):
                self._add(block, [f"{block}.{name}" for name in dated_names(enemy)])
            if full_view:
                self._add_standing("enemy.", enemy)
                self._add("skill", list(SKILL))
        self.at = {name: column for column, name in enumerate(self.names)}

    def _add_standing(self, prefix: str, race: Race) -> None:
        self._add(f"{prefix}standing", [prefix + name for name in STANDING])
        self._add(f"{prefix}count", [f"{prefix}count.{UNITS[id_].name}" for id_ in tech_tree(race).types])

    def _add(self, block: str, names: list[str]) -> None:
        self.blocks[block] = slice(len(self.names), len(self.names) + len(names))
        self.names += names


_shared_layout = cache(Layout)


def layout_of(own: Race, enemy: KnownRace, full_view: bool = False) -> Layout:
    return _shared_layout(own, enemy, full_view)


@cache
def dated_names(race: Race) -> tuple[str, ...]:
    """What has a date: the first of each node of the tech tree, in its order, and then later copies."""
    later = [
        f"{UNITS[id_].name}.{copy}" for id_ in REPEATED if UNITS[id_].race == race for copy in range(2, COPIES + 1)
    ]
    return (*(node.name for node in tech_tree(race).nodes), *later)
