"""Rushes, recognised by rules: the training games hold too few to learn from, and bots rush all the time."""

from typing import NamedTuple

from comsat.features.states import States
from comsat.game.clock import clock
from comsat.game.rules import UNITS, WORKERS, Race
from comsat.game.rushes import EARLY_POOL_FRAMES, PROXY_PRODUCTION_FRAMES
from comsat.models.openings.vocabulary import EARLY_POOL_ID, PROXY_IDS

_NINE_POOL_FRAMES = 1560  # no 9-pool starts sooner
_PRODUCTION: dict[Race, tuple[str, str, int]] = {
    # The building, its first unit, and the frame before which a build that stays at home does not start it.
    "Protoss": ("Protoss_Gateway", "Protoss_Zealot", 1500),
    "Terran": ("Terran_Barracks", "Terran_Marine", 1350),
}
# How often it is a proxy, in the training games, when half a main shows nothing that could have made a unit.
_OVERLOOKED_CHANCE: dict[Race, float] = {"Protoss": 0.5, "Terran": 0.25}
_EMPTY_MAIN_FRAMES = 2900  # by which any usual build has production, a forge or an expansion


class Rush(NamedTuple):
    opening: str
    chance: float
    reason: str


def rush_in(states: States, index: int, race: Race) -> Rush | None:
    vector, at = states.vectors[index], states.layout.at

    def feature(name: str) -> float:
        return vector.item(at[name])

    if frame := feature("worker_rush"):
        return Rush(
            f"{race[0]}.worker.rush", 0.97, f"several {UNITS[WORKERS[race]].label}s in our base at {clock(frame)}"
        )
    if race == "Zerg":
        after, by = feature("started_after.Zerg_Spawning_Pool"), feature("started_by.Zerg_Spawning_Pool")
        if 0 < by <= _NINE_POOL_FRAMES and after <= EARLY_POOL_FRAMES:
            return Rush(EARLY_POOL_ID, 0.97 if by <= EARLY_POOL_FRAMES else 0.75, "too early for a 9-pool")
        return None
    if feature("proxy_cannons"):
        return Rush("P.forge.cannon_rush", 0.93, "a cannon far from their base") if race == "Protoss" else None
    building, unit, soonest_at_home = _PRODUCTION[race]
    label = building.split("_")[1].lower()
    if feature("proxy_production"):
        return Rush(PROXY_IDS[race], 0.93, f"a {label} far from their base")
    by, unseen = feature(f"started_by.{building}"), not feature(f"first_seen.{building}")
    if 0 < by < soonest_at_home and unseen and feature(f"first_seen.{unit}"):
        return Rush(PROXY_IDS[race], 0.8, f"a {unit.split('_')[1].lower()} too early to have walked from their base")
    if (
        race == "Protoss"
        and feature("proxy_other")
        and feature("started_by.Protoss_Forge")
        and feature("frame") <= 1.5 * PROXY_PRODUCTION_FRAMES
        and not feature("natural_taken")
    ):
        return Rush("P.forge.cannon_rush", 0.3, "a forge, and a pylon far from their base")
    glimpsed, searched = (min(feature(f"looked.main_{part}"), feature("looked.natural")) for part in ("half", "most"))
    if unseen and 0 < by <= min(glimpsed, PROXY_PRODUCTION_FRAMES) and feature(f"first_seen.{unit}"):
        chance = 0.7 if searched >= by else _OVERLOOKED_CHANCE[race]
        return Rush(
            PROXY_IDS[race], chance, f"a {unit.split('_')[1].lower()}, but no {label} seen in their main or natural"
        )
    at_home = not unseen or feature("natural_taken") or (race == "Protoss" and feature("started_by.Protoss_Forge"))
    if searched >= _EMPTY_MAIN_FRAMES and not at_home and feature("frame") <= 1.5 * PROXY_PRODUCTION_FRAMES:
        return Rush(PROXY_IDS[race], 0.6, f"no {label} in their main at {clock(searched)}")
    return None
