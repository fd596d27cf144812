"""Output for programs: JSON, one object a line."""

import json
from typing import Any

import msgspec


def json_line(value: Any) -> str:
    """ASCII, so that it reads the same whatever the console's code page."""
    return json.dumps(msgspec.to_builtins(value), separators=(",", ":"), check_circular=False) + "\n"
