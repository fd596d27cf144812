"""Which features the win models weigh, and as which factor each is explained."""

from typing import NamedTuple

from comsat.game.rules import RACES, UNITS
from comsat.game.tech import tech_tree
from comsat.models.inputs import Input, Transform
from comsat.models.win import Factor


class Term(NamedTuple):
    factor: Factor
    transform: Transform
    feature: str
    scale: float = 1.0

    def input(self, prefix: str = "") -> Input:
        return Input(self.transform, prefix + self.feature, self.scale)


# In the full view each is the player's value less the enemy's, so that a log is a ratio.
FULL = [
    Term("army", "log", "potential", 500),
    Term("army", "linear", "army_value", 4000),
    Term("army", "log", "total_value", 500),
    Term("map", "log", "coverage", 0.005),
    Term("workers", "log", "workers", 5),
    Term("upgrades", "log", "upgrades", 3),
    Term("losses", "log", "lost_lately", 500),
    Term("economy", "linear", "mineral_rate"),
    Term("economy", "log", "mineral_rate", 0.3),
    Term("economy", "linear", "gas_rate"),
    Term("buildings", "linear", "building_value", 4000),
    Term("bases", "linear", "young_bases"),
    Term("momentum", "linear", "value_trend"),
    Term("momentum", "linear", "worker_trend"),
]
_LOSSES = [
    Term("losses", "log", "{}", 1500),
    Term("losses", "ramp", "{}", 66_000),
    Term("workers", "log", "{}_workers", 5),
    Term("workers", "ramp", "{}_workers", 100),
    Term("buildings", "log", "{}_buildings", 400),
    Term("buildings", "ramp", "{}_buildings", 9000),
]
# Under fog nothing cancels what piles up in a long game, so that is a ramp, which ends near humans' 99th percentile.
FOG = [
    *(term for term in FULL if term.feature != "building_value"),
    Term("buildings", "ramp", "building_value", 16_000),
    Term("army", "log", "army_value", 500),
    Term("army", "linear", "supply_used", 200),
    Term("bases", "log", "bases"),
    Term("bank", "log", "unspent", 500),
    Term("bank", "log", "mean_unspent", 200),
    Term("economy", "log", "income", 0.2),
    Term("macro", "log", "idle_production", 2),
    Term("macro", "log", "queued", 2),
    Term("map", "root", "army_reach", 1500),
    Term("losses", "linear", "lost_lately", 1000),
    Term("losses", "log", "killed_lately", 500),
    Term("losses", "linear", "killed_lately", 1000),
    *(term._replace(feature=term.feature.format(fate)) for term in _LOSSES for fate in ("lost", "killed")),
    Term("workers", "log", "seen_workers", 10),
    Term("bases", "log", "seen_bases"),
    Term("workers", "log", "faded_workers", 10),
    Term("army", "log", "faded_army_value", 1000),
    Term("army", "linear", "faded_army_value", 4000),
    Term("army", "root", "fresh_army_value", 2000),
    Term("buildings", "log", "seen_building_value", 1000),
    Term("upgrades", "log", "seen_upgrades", 3),
    Term("scouting", "root", "army_staleness", 3000),
    Term("scouting", "recent", "looked.main", 2880),
    Term("scouting", "recent", "looked.natural", 2880),
    Term("bases", "early", "natural_taken", 6000),
    Term("bases", "linear", "seen_young_bases"),
    Term("map", "linear", "map_watched"),
    Term("map", "linear", "map_in_sight"),
    Term("scouting", "linear", "unchecked_bases"),
    Term("pressure", "root", "intruders", 500),
    Term("pressure", "log", "intruders", 300),
    # Beside a log, the plain value lets the curve bend.
    Term("army", "ramp", "potential", 22_000),
    Term("army", "linear", "supply_total", 200),
    Term("army", "linear", "fresh_army_value", 3000),
    Term("map", "linear", "coverage", 0.02),
    Term("bank", "ramp", "minerals", 7000),
    Term("bank", "ramp", "gas", 4500),
    Term("buildings", "ramp", "seen_building_value", 13_000),
    Term("workers", "linear", "workers"),
    Term("workers", "linear", "faded_workers"),
    Term("workers", "ramp", "seen_workers", 80),
    Term("bases", "linear", "bases"),
    Term("bases", "ramp", "seen_bases", 8),
    Term("upgrades", "linear", "upgrades"),
    Term("upgrades", "linear", "seen_upgrades"),
]

ERICKSON: dict[str, list[Term]] = {
    "economy": [
        Term("bank", "linear", "unspent"),
        Term("bank", "linear", "mean_unspent"),
        Term("economy", "linear", "income"),
    ],
    "unit counts": [
        Term(
            "buildings" if unit.building else "workers" if "worker" in unit.traits else "army",
            "linear",
            f"count.{unit.name}",
        )
        for unit in (UNITS[id_] for race in RACES for id_ in tech_tree(race).types)
    ],
    "map": [Term("map", "linear", "coverage")],
    "macro skill": [Term("macro", "linear", name) for name in ("supply_blocked", "idle_production", "queued")],
    "micro skill": [Term("battles", "linear", "mean_battle_skill")],
}
ERICKSON["all"] = [term for terms in ERICKSON.values() for term in terms]
# What the fog leaves of the enemy's counts stands in for them.
ERICKSON_FOG = [
    *(term for term in ERICKSON["all"] if term.factor != "battles"),
    *(term._replace(feature=term.feature.replace("count.", "seen.")) for term in ERICKSON["unit counts"]),
]
