"""What a fact names, such as "second gateway" or "three cannons over 1700 from home", turned into events."""

import difflib
import re
from dataclasses import dataclass, field
from functools import cache

from msgspec.structs import replace

from comsat.errors import ComsatError
from comsat.game.clock import clock
from comsat.game.facts.declaration import FACT_FRAMES, FAR, ITEMS, MOST_COPIES, Event
from comsat.game.rules import FIRST_UNITS, SIEGED_TANK, UNITS, Race, UnitType, type_ids
from comsat.game.tech import is_built_once, tech_tree

PLACE = r"(?:over|within) \d+(?: pixels| tiles)? (?:from|of) (?:home|their start|our start)|in our base"
_EXPANSION_PIXELS = 320
_ARTICLES = "a", "an", "any", "the"
_COUNTS = {
    word: count
    for words in (
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen",
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth",
    )
    for count, word in enumerate(words.split(), 1)
}
# "8 rax" is a barracks at 8 supply, where "4 rax" is four of them. Nobody names static defence by supply.
_LEAST_SUPPLY, _FRAMES_PER_SUPPLY = 7, 230
_DEFENCES = type_ids("Photon_Cannon Bunker Missile_Turret Creep_Colony Sunken_Colony Spore_Colony")
_SAME_IN_PLURAL = "barracks", "rax", "nexus", "gas"
# What players call things, beside BWAPI's names.
_NICKNAMES = {
    "worker": "Probe SCV Drone",
    "base|expansion|expand|expo": "Nexus Command_Center Hatchery",
    "gas|gas building": "Assimilator Refinery Extractor",
    "gate": "Gateway",
    "nexi": "Nexus",
    "core|cyber|cyber core": "Cybernetics_Core",
    "cannon": "Photon_Cannon",
    "citadel": "Citadel_of_Adun",
    "archives": "Templar_Archives",
    "robo|robotics": "Robotics_Facility",
    "support bay": "Robotics_Support_Bay",
    "dt": "Dark_Templar",
    "goon": "Dragoon",
    "sair": "Corsair",
    "cc|command centre": "Command_Center",
    "rax|barrack": "Barracks",
    "fact|fac": "Factory",
    "port": "Starport",
    "comsat": "Comsat_Station",
    "depot": "Supply_Depot",
    "ebay": "Engineering_Bay",
    "turret": "Missile_Turret",
    "tank": "Siege_Tank_Tank_Mode",
    "vessel": "Science_Vessel",
    "pool": "Spawning_Pool",
    "hatch": "Hatchery",
    "den|hydra den": "Hydralisk_Den",
    "evo|evo chamber": "Evolution_Chamber",
    "sunken": "Sunken_Colony",
    "spore": "Spore_Colony",
    "ling": "Zergling",
    "hydra": "Hydralisk",
    "muta": "Mutalisk",
    "siege mode": "Tank_Siege_Mode",
    "mines": "Spider_Mines",
    "stim": "Stim_Packs",
    "storm": "Psionic_Storm",
    "zergling speed|ling speed": "Metabolic_Boost",
    "zealot speed": "Leg_Enhancements",
    "vulture speed": "Ion_Thrusters",
    "hydralisk speed|hydra speed": "Muscular_Augments",
    "dragoon range|goon range": "Singularity_Charge",
    "marine range": "U_238_Shells",
    "hydralisk range|hydra range": "Grooved_Spines",
}
_HINTS = {
    r"^proxy\b": "for a proxy, write `a gateway over 1700 from home`",
    r"\bat\b.*\d": "give a time as `by 3:00`, or as `after 2:30, by 3:00`",
    r"\b(only|exactly)\b": "for an exact count, write `two gateways and no third gateway by 3:00`",
    r"\bthen\b": "for an order, write `forge before any gateway`",
    r"^finished\b": "write `pool finished by 2:00`",
    r"\bnatural\b|\b(in|near|from|of)\b.*\b(main|base|home|us)\b": (
        "write `an expansion`, `over 1700 from home`, `within 1400 of our start` or `in our base`"
    ),
}


@dataclass
class Thing:
    """A name with its count, and where it is."""

    words: str  # without an article
    article: str
    count: int | None
    name: str
    items: list[str]
    places: list[str] = field(default_factory=list)

    @property
    def is_bare(self) -> bool:
        return not self.article and self.count is None

    @property
    def is_plural(self) -> bool:
        return self.name not in _vocabulary()

    @property
    def races(self) -> set[Race]:
        return {ITEMS[name].race for name in self.items}

    @property
    def is_building(self) -> bool | None:
        """None for research."""
        item = ITEMS[self.items[0]]
        return item.building if isinstance(item, UnitType) else None

    @property
    def comes_once(self) -> bool:
        return all(is_built_once(ITEMS[name]) for name in self.items)

    @property
    def is_base(self) -> bool:
        return self.name.startswith(("base", "exp"))


def thing_of(words: str) -> Thing:
    article, _, rest = words.partition(" ")
    if article not in _ARTICLES or not rest:
        article, rest = "", words
    found = re.fullmatch(r"(at least |more than )?(?:(\d{1,6})(st|nd|rd|th)?|(\w+)) (.*)", rest)
    count = found and (int(found[2]) if found[2] else _COUNTS.get(found[4]))
    if not found or count is None:
        return Thing(rest, article, None, rest, _items(rest))
    thing = Thing(rest, article, count + (found[1] == "more than "), found[5], _items(found[5]))
    is_ordinal = found[3] or (found[4] or "").endswith(("st", "nd", "rd", "th"))
    if not found[1] and not is_ordinal and not thing.is_plural:
        _refuse_supply(thing, count)
    return thing


def counted_together(things: list[Thing], *, in_doubt_apart: bool) -> list[list[Thing]]:
    """Of a list with `or`. A count runs on in "three cannons or sunkens", and in "second gateway or barracks"."""
    groups: list[list[Thing]] = []
    for thing in things:
        first = groups[-1][0] if groups else None
        if first and thing.is_bare and (first.count or 1) > 1:
            plural = thing.is_plural or (first.is_plural and thing.name in _SAME_IN_PLURAL)
            if plural or not any(thing.races & other.races for other in groups[-1]):
                groups[-1].append(thing)
                continue
            if not in_doubt_apart and not thing.comes_once:
                raise ComsatError(
                    f"does the count in '{first.words} or {thing.words}' take in both? Write "
                    f"`{first.words} or a {thing.words}`, or to count them together `{first.count} "
                    f"{_plural(first.name)} or {_plural(thing.name)}`"
                )
        groups.append([thing])
    return groups


def event_of(things: list[Thing]) -> Event:
    """Those that are counted together, by the count of the first."""
    first, *rest = things
    names = [thing.words for thing in things]
    label = " ".join([" or ".join([", ".join(names[:-1]), names[-1]]) if rest else names[0], *first.places])
    event = Event(label[:400], tuple(dict.fromkeys(item for thing in things for item in thing.items))[:32])
    if any(where(thing) != where(first) for thing in rest):
        raise ComsatError(f"{label[:60]!r} counts together what is in different places")
    for place in first.places:
        event = _placed(event, place)
    _check_place(event, things)
    nth = _less_the_first_ones(event, first)
    if first.is_base:
        event = replace(event, over=max(event.over, _EXPANSION_PIXELS))
    if event.over >= event.within:
        raise ComsatError(f"nothing is both over {event.over} from home and within {event.within}")
    return replace(event, nth=nth)


def where(thing: Thing) -> tuple[bool, list[str]]:
    return thing.is_base, thing.places


def _plural(name: str) -> str:
    return name if name.endswith(("s", "x")) else re.sub("ry$", "rie", name) + "s"


def _refuse_supply(thing: Thing, count: int) -> None:
    """Supply cannot be scouted, so a fact goes by the time at which a player comes to it."""
    item = ITEMS[thing.items[0]]
    if not isinstance(item, UnitType) or item.id in _DEFENCES or not (item.building or item.provides):
        return
    if count >= (3 if thing.comes_once else _LEAST_SUPPLY):
        subject = f"second {thing.name}" if item.id in FIRST_UNITS else thing.name
        by = clock(min(count * _FRAMES_PER_SUPPLY, FACT_FRAMES - 24))
        counting = "" if thing.comes_once else f", or for that many, `at least {thing.words}`"
        raise ComsatError(
            f"{thing.words!r} goes by supply, which cannot be scouted. Write `{subject} by {by}`{counting}"
        )


def _placed(event: Event, place: str) -> Event:
    if place == "in our base":
        return replace(event, visit=True)
    relation, digits, *_ = place.split()
    pixels = min(int(digits[:9]) * (32 if "tiles" in place else 1), FAR)
    if not place.endswith("our start"):
        if relation == "over":
            return replace(event, over=max(event.over, pixels))
        return replace(event, within=min(event.within, pixels))
    if relation == "over":
        raise ComsatError("of our start, only `within` can be said")
    return replace(event, within_of_us=min(event.within_of_us, pixels))


def _check_place(event: Event, things: list[Thing]) -> None:
    kinds = {thing.is_building for thing in things}
    if event.visit and (kinds != {False} or len(things[0].places) > 1):
        raise ComsatError("`in our base` is said of units alone; for a building, write `within 1200 of our start`")
    if event.visit and any(thing.name in ("scout", "scouts") for thing in things):
        raise ComsatError("for their scout, write `a worker in our base`; for the flyer, `a protoss scout in our base`")
    if things[0].places and not event.visit and kinds != {True}:
        raise ComsatError("only a building has a distance; for a unit, write `in our base`")


def _less_the_first_ones(event: Event, first: Thing) -> int:
    """A "second hatchery" is the first that is started, and a "third base" is the second expansion."""
    if first.count is None:
        return 1
    at_home = event.over < 0 and event.within_of_us == FAR and not event.visit and not first.name.startswith("exp")
    items = [ITEMS[name] for name in event.items]
    had = {FIRST_UNITS.get(item.id, 0) if at_home and isinstance(item, UnitType) else 0 for item in items}
    if len(had) > 1:
        raise ComsatError(f"{event.label[:60]!r} counts what a player begins with together with other things")
    if first.count > 1 and first.is_building is None and len(items) == 1:
        raise ComsatError(f"{event.label[:60]!r}: research has no count, and only its first level is known")
    if not 1 <= first.count - min(had) <= MOST_COPIES:
        hint = "; for one base, write `no expansion by 6:00`" if first.count == 1 and first.is_building else ""
        raise ComsatError(f"{event.label[:60]!r}: the count may be {min(had) + 1} to {min(had) + MOST_COPIES}{hint}")
    return first.count - min(had)


def _items(name: str) -> list[str]:
    known = _vocabulary()
    for singular in name, name.removesuffix("s"), name.removesuffix("es"), name.removesuffix("ies") + "y":
        if singular in known:
            return known[singular]
    hint = next((hint for words, hint in _HINTS.items() if re.search(words, name)), None)
    if hint is None:
        close = difflib.get_close_matches(name[:60], known, 1)
        hint = f"did you mean {close[0]}?" if close else "a fact reads like `second gateway by 1:45, before any core`"
    raise ComsatError(f"{name[:60]!r} is no unit, building or research; {hint}")


@cache
def _vocabulary() -> dict[str, list[str]]:
    startable = {
        name: item
        for name, item in ITEMS.items()
        if not isinstance(item, UnitType) or (item.id in tech_tree(item.race).types and item.id != SIEGED_TANK)
    }
    short = {name.removeprefix(f"{item.race}_"): name for name, item in startable.items()}
    known = {spelled.lower().replace("_", " "): [name] for brief, name in short.items() for spelled in (brief, name)}
    known |= {UNITS[item.id].label.lower(): [name] for name, item in startable.items() if isinstance(item, UnitType)}
    for nicknames, names in _NICKNAMES.items():
        known |= dict.fromkeys(nicknames.split("|"), [short[name] for name in names.split()])  # noqa: RUF024
    return known
