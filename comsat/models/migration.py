"""An older model, brought up to date as it is read. It takes the parts that it lacks from the bundled one."""

from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np

from comsat.game.rules import RACES
from comsat.game.tech import army_types
from comsat.models.memory.trust import PLAIN_MEMORY
from comsat.models.openings.vocabulary import rules_of
from comsat.models.threats.targets import DANGERS
from comsat.storage import Array

_NEW_IN_VERSION_2 = "facts", "known_builds", "attack", "purchases"
_NEW_IN_VERSION_3 = "fights", "risk", "rush"
_RESEARCH = {
    "Protoss": [],
    "Terran": ["Spider_Mines", "Cloaking_Field", "Personnel_Cloaking"],
    "Zerg": ["Ventral_Sacs"],
}
_BELIEF_UNTIL = 12_000
# The inputs that each item has gained, all at the end. Their weights are 0.
_NEW_BELIEF_INPUTS, _NEW_THREAT_INPUTS = 7, 2
_RENAMED = {"fact_hidden": ("input_hidden", 0), "fact_item": ("input_item", 1), "fact_out": ("input_out", 0)}


def migrated(model: dict[str, Any], fetch: Callable[[Any], Array], bundled: Any) -> dict[str, Any]:
    """`model` is its JSON, and `fetch` gives an array by name."""
    if model["version"] < 2:
        model = _from_version_1(model, fetch) | {name: getattr(bundled, name) for name in _NEW_IN_VERSION_2}
    return (
        model
        | {name: getattr(bundled, name) for name in ("version", *_NEW_IN_VERSION_3)}
        | {"consistent": False, "memory": PLAIN_MEMORY}
    )


def _from_version_1(model: dict[str, Any], fetch: Callable[[Any], Array]) -> dict[str, Any]:
    def widen(network: dict[str, Any] | None, inputs: int) -> None:
        for old, (new, axis) in _RENAMED.items() if network else ():
            assert network
            network[new] = np.pad(fetch(network.pop(old)), [(0, inputs * (at == axis)) for at in (0, 1)])

    for side in model["sides"].values():
        catalogue = side["catalogue"]
        catalogue["rules"] = msgspec.to_builtins(rules_of(catalogue["race"]))
        catalogue["sequences"] = catalogue.pop("spellings")
        widen(side["belief"], _NEW_BELIEF_INPUTS)
    for race in RACES:
        hidden = model["hidden"][race]
        names = [*(unit.name for unit in army_types(race)), *_RESEARCH[race]]
        dangers = [danger for danger in DANGERS[race] if set(danger.parts) <= set(names)]
        hidden["threats"]["targets"] = {
            "race": hidden["threats"].pop("race"),
            "names": names,
            "dangers": msgspec.to_builtins(dangers),
        }
        hidden["facts"] = None
        widen(hidden["threats"]["network"], _NEW_THREAT_INPUTS)
        widen(hidden["army"]["network"], 0)
    return model | {"belief_until": _BELIEF_UNTIL, "rush_leeway": 1.0}
