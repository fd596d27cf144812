"""A fact in words, such as "second gateway by 1:45, before any core", turned into its declaration."""

import difflib
import re
from functools import cache, lru_cache

from msgspec.structs import replace

from comsat.errors import ComsatError
from comsat.game.clock import FRAME_SECONDS, clock
from comsat.game.facts.declaration import FACT_FRAMES, FAR, ITEMS, MAX_CLAUSES, MOST_COPIES, Clause, Event, Fact
from comsat.game.rules import FIRST_UNITS, SIEGED_TANK, UNITS, UnitType
from comsat.game.tech import tech_tree

MAX_TEXT = 1000
_EXPANSION_PIXELS = 320
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_ARTICLES = "a", "an", "any", "the"
_NUMBERS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905
# What players call things, beside BWAPI's names.
_NICKNAMES = {
    "worker": "Probe SCV Drone",
    "base|expansion": "Nexus Command_Center Hatchery",
    "gas|gas building": "Assimilator Refinery Extractor",
    "gate": "Gateway",
    "core|cyber core": "Cybernetics_Core",
    "cannon": "Photon_Cannon",
    "citadel": "Citadel_of_Adun",
    "archives": "Templar_Archives",
    "robo|robotics": "Robotics_Facility",
    "support bay": "Robotics_Support_Bay",
    "dt": "Dark_Templar",
    "cc|command centre": "Command_Center",
    "rax": "Barracks",
    "depot": "Supply_Depot",
    "ebay": "Engineering_Bay",
    "turret": "Missile_Turret",
    "tank": "Siege_Tank_Tank_Mode",
    "vessel": "Science_Vessel",
    "pool": "Spawning_Pool",
    "hatch": "Hatchery",
    "den": "Hydralisk_Den",
    "sunken": "Sunken_Colony",
    "spore": "Spore_Colony",
    "ling": "Zergling",
    "hydra": "Hydralisk",
    "muta": "Mutalisk",
    "siege mode": "Tank_Siege_Mode",
    "mines": "Spider_Mines",
    "stim": "Stim_Packs",
    "storm": "Psionic_Storm",
    "zergling speed": "Metabolic_Boost",
    "zealot speed": "Leg_Enhancements",
    "vulture speed": "Ion_Thrusters",
    "hydralisk speed": "Muscular_Augments",
    "dragoon range": "Singularity_Charge",
    "marine range": "U_238_Shells",
    "hydralisk range": "Grooved_Spines",
}
_PLACE = re.compile(
    r"\b(?:(over|within) (\d+)(?: pixels)? (?:from|of) (home|their start|our start)|(in our base))(?: |$)"
)
_LIST = re.compile(r" ?, ?(?:or )?| or ")


def parse_fact(name: str, text: str) -> Fact:
    """Raises a ComsatError that says which words are wrong."""
    if len(text) > MAX_TEXT:
        raise ComsatError(f"a fact may have {MAX_TEXT:,} characters")
    words = " ".join(re.sub(r"(?<=\d),(?=\d{3}\b)", "", text.lower()).replace("_", " ").split()).strip(" .")
    parts = re.split(r",? and (?!(?:by|before|after|over|within) )|; ?", words)
    if len(parts) > MAX_CLAUSES:
        raise ComsatError(f"a fact may have {MAX_CLAUSES} parts")
    fact = Fact(name, " ".join(text.split()), tuple(_clause(part.replace(" and ", " ")) for part in parts))
    if not fact.races:
        raise ComsatError("no one race builds all of that")
    return fact


@lru_cache(maxsize=1024)
def stored_fact(name: str, text: str) -> Fact:
    """For a fact that a model carries. A ValueError is reported with its place in the file."""
    try:
        return parse_fact(name, text)
    except ComsatError as error:
        raise ValueError(str(error)) from error


def _clause(words: str) -> Clause:
    subject, *rest = (part.strip(" ,") for part in re.split(r"\b(by|before|after)\b", words))
    clause = Clause(_event(subject.removeprefix("no ")), negated=subject.startswith("no "))
    for keyword, part in zip(rest[::2], rest[1::2], strict=True):
        if keyword == "after":
            clause = replace(clause, after=max(clause.after, _frame(part)))
        elif keyword == "by" or re.match(r"frame\b|\d+[:.]|\d+$", part):
            clause = replace(clause, by=min(clause.by, _frame(part) - (keyword == "before")))
        else:
            clause = replace(clause, before=(*clause.before, *map(_event, _LIST.split(part))))
    if len(clause.before) > MAX_CLAUSES:
        raise ComsatError(f"`before` may name {MAX_CLAUSES} things")
    if clause.after >= clause.by:
        raise ComsatError(f"nothing is both after {clock(clause.after)} and by {clock(max(clause.by, 0))}")
    return clause


def _frame(words: str) -> int:
    if found := re.fullmatch(r"(\d{1,3}):([0-5]\d)", words):
        frame = round((60 * int(found[1]) + int(found[2])) / FRAME_SECONDS)
    elif found := re.fullmatch(r"frame (\d{1,9})", words):
        frame = int(found[1])
    else:
        raise ComsatError(f"{words[:60]!r} is no time: write it as 1:45, or as frame 2500")
    if frame > FACT_FRAMES:
        raise ComsatError(f"{words} is too late: a fact is about the game up to frame {FACT_FRAMES}")
    return frame


def _event(words: str) -> Event:
    places = _PLACE.findall(words)
    count, _, things = (bare := _PLACE.sub("", words).strip(" ,")).partition(" ")
    if (nth := _count(count)) is None:
        nth, things = 1, bare
    names = _LIST.split(things)
    items = tuple(dict.fromkeys(item for name in names for item in _items(name)))
    event = Event(words.partition(" ")[2] if count in _ARTICLES else words, items[:32])
    for relation, digits, origin, visit in places:
        pixels = min(int(digits[:9] or 0), FAR)
        if visit:
            event = replace(event, visit=True)
        elif origin != "our start":
            event = replace(event, **{relation: pixels})
        elif relation == "within":
            event = replace(event, within_of_us=pixels)
        else:
            raise ComsatError("of our start, only `within` can be said")
    if any(name.startswith("expansion") for name in names):
        event = replace(event, over=max(event.over, _EXPANSION_PIXELS))
    _check_place(event, bool(places))
    return replace(
        event, nth=_less_the_first_ones(event, nth, counted=_count(count) is not None and count not in _ARTICLES)
    )


def _count(word: str) -> int | None:
    if word in _ARTICLES:
        return 1
    if word in _ORDINALS + _NUMBERS:
        return (_ORDINALS + _NUMBERS).index(word) % 10 + 1
    return int(found[1]) if (found := re.fullmatch(r"(\d{1,6})(st|nd|rd|th)?", word)) else None


def _check_place(event: Event, has_place: bool) -> None:
    kinds = {item.building if isinstance(item := ITEMS[name], UnitType) else None for name in event.items}
    if event.visit and (kinds != {False} or event != Event(event.label, event.items, visit=True)):
        raise ComsatError("`in our base` is said of units alone; for a building, write `within 1200 of our start`")
    if has_place and not event.visit and kinds != {True}:
        raise ComsatError("only a building has a distance; for a unit, write `in our base`")
    if event.over >= event.within:
        raise ComsatError(f"nothing is both over {event.over} from home and within {event.within}")


def _less_the_first_ones(event: Event, nth: int, counted: bool) -> int:
    """A "second hatchery" is the first that is started."""
    had = set()
    for item in (ITEMS[name] for name in event.items):
        at_home = counted and event.over < 0 and event.within_of_us == FAR and not event.visit
        had.add(FIRST_UNITS.get(item.id, 0) if at_home and isinstance(item, UnitType) else 0)
    if len(had) > 1:
        raise ComsatError(f"{event.label[:60]!r} counts what a player begins with together with other things")
    if not 1 <= nth - min(had) <= MOST_COPIES:
        raise ComsatError(f"{event.label[:60]!r}: the count may be {min(had) + 1} to {min(had) + MOST_COPIES}")
    return nth - min(had)


def _items(name: str) -> list[str]:
    known = _vocabulary()
    for singular in name, name.removesuffix("s"), name.removesuffix("es"), name.removesuffix("ies") + "y":
        if singular in known:
            return known[singular]
    close = difflib.get_close_matches(name[:60], known, 1)
    hint = f"; did you mean {close[0]}?" if close else ""
    raise ComsatError(f"{name[:60]!r} is no unit, building or research{hint}" if name else "a name is missing")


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
