"""The thresholds, tables and texts of the Python agent that the runtime looks up. `constants.toml` lists them."""

import tomllib
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from comsat.export.container import lines


def constants() -> dict[str, dict[str, Any]]:
    listed = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    parts: dict[str, dict[str, Any]] = {}
    for title, names in listed.items():
        module, _, part = title.partition(" as ")
        parts.setdefault(part or module, {}).update({name: _constant(module, name) for name in names.split()})
    return parts


def _constant(module: str, name: str) -> Any:
    found = import_module(f"comsat.{module}")
    return _plain(getattr(found, f"_{name}" if hasattr(found, f"_{name}") else name))


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(key): _plain(member) for key, member in value.items()}
    if isinstance(value, tuple | list):
        return lines(value) if value and all(isinstance(item, str) for item in value) else np.array(value)
    return value
