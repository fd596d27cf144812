"""A model of version 1, brought up to date as it is read. It goes on giving the advice that it gave."""

from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np

from comsat.game.rules import RACES
from comsat.game.tech import army_types
from comsat.models.openings.vocabulary import rules_of
from comsat.models.threats.targets import DANGERS
from comsat.storage import Array

_RESEARCH = {
    "Protoss": [],
    "Terran": ["Spider_Mines", "Cloaking_Field", "Personnel_Cloaking"],
    "Zerg": ["Ventral_Sacs"],
}
_BELIEF_UNTIL = 12_000
# The inputs that each item has gained, all at the end. Their weights are 0.
_NEW_BELIEF_INPUTS, _NEW_THREAT_INPUTS = 7, 2
_RENAMED = {"fact_hidden": ("input_hidden", 0), "fact_item": ("input_item", 1), "fact_out": ("input_out", 0)}


def from_version_1(model: dict[str, Any], fetch: Callable[[Any], Array], bundled: dict[str, Any]) -> dict[str, Any]:
    """`model` is its JSON, and `fetch` gives an array by name. `bundled` has the parts that version 1 lacks."""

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
    return model | bundled | {"version": 2, "belief_until": _BELIEF_UNTIL, "rush_leeway": 1.0}
