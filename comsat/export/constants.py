"""The thresholds, tables and texts of the Python agent, which the runtime looks up by module and name."""

import re
from importlib import import_module
from math import isfinite
from typing import Any

import numpy as np

from comsat.export.container import lines

_MODULES = {
    "game": "clock rules pressure facts.declaration",
    "maps": "ground bases atlas",
    "features": "losses unit_counts own_state start_times home scouting approach seen_starts",
    "models": "attack bandit base_rates evidence armies.hidden facts.forecast facts.known_builds facts.reasons "
    "facts.votes openings.belief openings.reasons openings.scouted_order threats.curves threats.forecast "
    "threats.readiness",
    "agent": "agent defend enemy memory opening own_build repertoire response scout win",
}
_CONSTANT = re.compile(r"_?([A-Z][A-Z0-9_]+)")


def constants() -> dict[str, dict[str, Any]]:
    """Every constant of those modules that is plain data, under its name less any first underscore."""
    found = {}
    for room, names in _MODULES.items():
        for name in names.split():
            named = (
                (_CONSTANT.fullmatch(key), value) for key, value in vars(import_module(f"comsat.{room}.{name}")).items()
            )
            plain = ((match[1], _plain(value)) for match, value in named if match)
            found[f"{room}.{name}"] = {key: value for key, value in plain if value is not None}
    return found


def _plain(value: Any) -> Any:
    """None for what is not."""
    if isinstance(value, dict):
        members = {str(key): _plain(member) for key, member in value.items()}
        return None if any(member is None for member in members.values()) else members
    if isinstance(value, tuple | list) and value and all(isinstance(item, str) for item in value):
        return lines(value)
    if isinstance(value, tuple | list) and all(isinstance(item, int | float) for item in value):
        value = np.array(value)
    if isinstance(value, np.ndarray):
        return value if value.dtype.kind in "biuf" else None
    return value if isinstance(value, str) or (isinstance(value, int | float) and isfinite(value)) else None
