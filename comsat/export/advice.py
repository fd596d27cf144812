"""The tables behind `scout`."""

from typing import Any

import numpy as np

from comsat.export.container import lines
from comsat.game.rules import Race
from comsat.models.model import Model


def questions(model: Model, race: Race) -> dict[str, Any]:
    """Of an enemy of that race."""
    asked = model.questions(race)
    return {name: lines(getattr(each, name) for each in asked) for name in ("fact", "place", "text")} | {
        "shown": np.array([each.shown for each in asked], float)
    }
