"""The tables behind `defend` and `scout`, for a player of one race."""

from typing import Any

import numpy as np

from comsat.agent.defend import DEFENDERS, FIRST_FIGHTERS, PREREQUISITES
from comsat.export.container import lines, ragged
from comsat.game.rules import Race
from comsat.models.model import Model

_NUMBERS = "type", "minerals", "gas", "supply", "batch", "frames", "producer_frames", "most"


def defence(race: Race) -> dict[str, Any]:
    defenders = DEFENDERS[race]
    return {name: np.array([getattr(each, name) for each in defenders]) for name in _NUMBERS} | {
        "producers": ragged([each.producers for each in defenders]),
        "needs": ragged([each.needs for each in defenders]),
        "prerequisites": np.array([(id_, *each) for id_, each in PREREQUISITES.items()]),
        "first_fighter": FIRST_FIGHTERS[race],
    }


def questions(model: Model, race: Race) -> dict[str, Any]:
    """Of an enemy of that race."""
    asked = model.questions(race)
    return {name: lines(getattr(each, name) for each in asked) for name in ("fact", "place", "text")} | {
        "shown": np.array([each.shown for each in asked], float)
    }
