"""What the runtime is told of Brood War itself: the unit types, the tech trees, and the facts as tables."""

from typing import Any

import numpy as np

from comsat.export.container import lines, ragged
from comsat.features.start_times import COPIES, dated_names
from comsat.game.clock import MAX_FRAMES
from comsat.game.facts.declaration import ITEMS, code_of
from comsat.game.facts.verdicts import FactSet
from comsat.game.rules import DEPOTS, FIRST_UNITS, RACES, TYPE_IDS, UNITS, Race, by_type, is_morphed_building
from comsat.game.tech import tech_tree
from comsat.models.threats.readiness import tree_tables
from comsat.storage import Array

_SHORT_NEVER = 2**15 - 1


def short(frames: Array) -> Array:
    """No fact is about a late frame, so the runtime keeps them in 16 bits, of which the last value is "never"."""
    return np.sign(frames) * np.where(abs(frames) > MAX_FRAMES, _SHORT_NEVER, np.minimum(abs(frames), _SHORT_NEVER - 1))


def copies_of(race: Race, type_: int) -> list[int]:
    """Where the first of a type and its later copies are among the dated features."""
    name, dated = UNITS[type_].name, dated_names(race)
    return [dated.index(each) for each in (name, *(f"{name}.{copy}" for copy in range(2, COPIES + 1))) if each in dated]


def units() -> dict[str, Any]:
    return {
        "name": lines(UNITS[id_].name if id_ in UNITS else "" for id_ in range(TYPE_IDS)),
        "race": by_type(lambda unit: RACES.index(unit.race) + 1, int) - 1,
        "frames": by_type(lambda unit: unit.frames, int),
        "hp": by_type(lambda unit: unit.hp, int),
        "speed": by_type(lambda unit: unit.speed, float),
        "flies": by_type(lambda unit: "flyer" in unit.traits, bool),
        "is_morphed": by_type(is_morphed_building, bool),
        "first_units": by_type(lambda unit: FIRST_UNITS.get(unit.id, 0), int),
    }


def tree(race: Race) -> dict[str, Any]:
    tech = tech_tree(race)
    ancestry, _, built, makers, gates = tree_tables(race)
    return {
        "depot": DEPOTS[race],
        "names": lines(node.name for node in tech.nodes),
        "frames": np.array([node.frames for node in tech.nodes]),
        "soonest": np.array([node.soonest_start for node in tech.nodes]),
        "codes": np.array([code_of(node.item) for node in tech.nodes]),
        "needs": ragged([node.needs for node in tech.nodes]),
        "ancestors": ragged([np.flatnonzero(row) for row in ancestry]),
        "descendants": ragged([np.flatnonzero(column) for column in ancestry.T]),
        "built": built,
        "makers": makers,
        "gates": gates,
        "types": np.array(tech.types),
        "of_type": np.array([tech.of_type.get(id_, -1) for id_ in range(TYPE_IDS)]),
        "of_research": np.array([[tech.of_research.get((kind, id_), -1) for id_ in range(256)] for kind in (0, 1)]),
        "dated": len(dated_names(race)),
        "slots": ragged([copies_of(race, id_) if id_ in tech.types else [] for id_ in range(TYPE_IDS)]),
    }


def fact_set(facts: FactSet) -> dict[str, Any]:
    events = facts.events.all
    places = [(each.nth, each.visit, each.over, each.within, each.within_of_us) for each in events]
    return {
        "count": len(facts.names),
        "events": np.array(places, int).reshape(-1, 5),
        "items": ragged([[code_of(ITEMS[name]) for name in event.items] for event in events]),
        "clauses": short(facts.clauses),
    }
