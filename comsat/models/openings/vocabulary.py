"""The words that opening ids are made of, `RACE.START.PLAN`, and what each says of the first six minutes.

Bots and stored files rely on an id, so a word never changes its meaning, and words are only added.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import product
from math import inf

from comsat.game.builds import Step
from comsat.game.clock import minutes_to_frames
from comsat.game.facts.files import bundled_facts
from comsat.game.rules import RACES, UNITS, WORKERS, Race, UnitType
from comsat.game.tech import mobile_types
from comsat.models.openings.rules import OpeningRules, Rush, Word

_ONE_BASE = ".core", ".two_gate"
_PROTOSS_TECH = "before any citadel, robo or stargate"
_INFANTRY = ".center", ".barracks", ".two_barracks"
_EXPANDED = "second command center before any academy or factory"
_WORDS: dict[Race, list[list[Word]]] = {
    "Protoss": [
        [
            Word(".nexus", "Nexus first", "second nexus before any forge or gateway"),
            Word(".cannon", "Cannons first", "forge before any gateway, and a cannon before second nexus"),
            Word(".forge", "Forge expand", "forge before any gateway, and second nexus"),
            Word(".gate", "Gateway expand", "a gateway, and second nexus before second gateway or core"),
            Word(".two_gate", "Two-gate", "second gateway before any core"),
            Word(".core", "One-gate core", "a core"),
        ],
        [
            Word(".fast_expand", "fast expand", f"second nexus before frame 5850, {_PROTOSS_TECH}", _ONE_BASE),
            Word(".expand", "expand", f"second nexus {_PROTOSS_TECH}", _ONE_BASE),
            Word(".dark_templar", "dark templar", "citadel before any robo or stargate, and templar archives"),
            Word(".citadel", "citadel", "citadel before any robo or stargate"),
            Word(".reaver", "reaver", "robo before any stargate, and support bay before any observatory"),
            Word(".observer", "robotics", "robo before any stargate"),
            Word(".stargate", "stargate", "a stargate"),
            Word(".gates", "gateway units", "a gateway"),
        ],
    ],
    "Terran": [
        [
            Word(".center", "Command center first", "second command center before any barracks"),
            Word(".two_barracks", "Two-barracks", "second barracks before second command center, academy or factory"),
            Word(".factory", "Factory", "factory before second command center or academy"),
            Word(".barracks", "One-barracks", "a barracks"),
        ],
        [
            Word(
                ".fast_expand",
                "fast expand",
                "second command center before frame 5850, before second factory or starport",
                (".factory",),
            ),
            Word(".expand", "expand", "second command center before second factory or starport", (".factory",)),
            Word(".two_factory", "second factory", "second factory before any starport", (".factory",)),
            Word(".starport", "starport", "a starport", (".factory",)),
            Word(
                ".expand_academy", "expand into academy", f"{_EXPANDED}, and academy before any factory", (".barracks",)
            ),
            Word(".expand_factory", "expand into factory", f"{_EXPANDED}, and a factory", (".barracks",)),
            Word(".expand", "expand", _EXPANDED, (".barracks", ".two_barracks")),
            Word(".academy", "academy", "academy before any factory", _INFANTRY),
            Word(".factory", "factory", "a factory"),
            Word(".marines", "marines", "a barracks", _INFANTRY),
        ],
    ],
    "Zerg": [
        [
            Word(".pool", "Pool first", "pool before second hatchery"),
            Word(".hatch", "Hatchery first", "second hatchery"),
        ],
        [
            Word(".three_hatch", "three-hatch", "third hatchery before any lair or den"),
            Word(".two_hatch", "two-hatch", "second hatchery before any lair or den"),
            Word(".one_hatch", "one-hatch", "a pool"),
        ],
        [
            Word("_muta", "muta", "lair before any den, and spire before any den"),
            Word("_lurker", "lurker", "lair before any den, and a den"),
            Word("_lair", "lair", "lair before any den"),
            Word("_hydra", "hydra", "a den"),
            Word("_ling", "zerglings", "a pool"),
        ],
    ],
}
# Each rush's name, and the bundled fact that makes a build that rush. The first that is true holds.
RUSHES = {
    "P.worker.rush": ("Probe rush", "worker_rush"),
    "P.proxy.gates": ("Proxy gateways", "proxy_gateways"),
    "P.forge.cannon_rush": ("Cannon rush", "cannon_rush"),
    "T.worker.rush": ("SCV rush", "worker_rush"),
    "T.proxy.barracks": ("Proxy barracks", "proxy_barracks"),
    "Z.worker.rush": ("Drone rush", "worker_rush"),
    "Z.early_pool.rush": ("4- or 5-pool", "five_pool"),
}
# Erickson's whole-game clusters are named by the frame before which the game ends, and by its main unit.
LENGTHS = {"short_game": minutes_to_frames(10), "medium_game": minutes_to_frames(20), "long_game": inf}


@cache
def rules_of(race: Race) -> OpeningRules:
    """Today's rules, for a new model."""
    texts = {fact.name: fact.text for fact in bundled_facts()}
    rushes = [Rush(id_, fact, texts[fact]) for id_, (_, fact) in RUSHES.items() if id_[0] == race[0]]
    return OpeningRules(race, _WORDS[race], rushes)


def other_id(race: Race) -> str:
    return rules_of(race).other


def start_of(opening: str) -> str:
    return opening.split(".")[1]


def name_of(opening: str) -> str:
    """The name for display. An id that is not made of today's words is its own name."""
    return _names().get(opening, opening)


@cache
def all_ids() -> tuple[str, ...]:
    """Every id that the words can make, whether or not a model has that opening."""
    return tuple(_names())


def describe_whole_game(race: Race, build: Sequence[Step]) -> str:
    spent: Counter[int] = Counter()
    for step in build:
        if UNITS[step.type].supply and step.type != WORKERS[race]:
            spent[step.type] += UNITS[step.type].value
    main_unit = UNITS[max(spent, key=lambda type_: spent[type_], default=WORKERS[race])]
    length = next(word for word, frames in LENGTHS.items() if not build or build[-1].frame < frames)
    return _whole_game_id(race, length, main_unit)


@cache
def _names() -> dict[str, str]:
    names = {}
    for race in RACES:
        for start, *rest in product(*_WORDS[race]):
            plan = " ".join(word.name for word in rest)
            joint = ", " if race == "Zerg" or "expand" in plan else " into "
            name = f"One {plan}" if start.text == rest[0].text else start.name + joint + plan
            names[race[0] + start.text + "".join(word.text for word in rest)] = name
    names |= {id_: name for id_, (name, _) in RUSHES.items()} | {other_id(race): "Something else" for race in RACES}
    for race, length in product(RACES, LENGTHS):
        for unit in mobile_types(race):
            name = f"{length.capitalize().replace('_', ' ')}, mostly {unit.label.lower()}"
            names[_whole_game_id(race, length, unit)] = name
    return names


def _whole_game_id(race: Race, length: str, main_unit: UnitType) -> str:
    return f"{race[0]}.{length}.{main_unit.label.lower().replace(' ', '_')}"
