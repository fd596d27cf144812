"""A list of units to build, kept within a bot's tech and means as it grows."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache

from comsat.combat.kinds import RECIPES
from comsat.game.rules import UNITS


@cache
def plural(id_: int) -> str:
    label = UNITS[id_].label
    if label.endswith(("templar", "scourge")):
        return label
    return label.removesuffix("y") + "ies" if label.endswith("y") else label + "s"


@dataclass
class Order:
    """A purchase in the making. `budget` is what is left of each resource that a `Recipe` uses."""

    budget: list[float]
    present: set[int]
    research: Collection[str]
    units: dict[int, int] = field(default_factory=dict)
    essential: set[int] = field(default_factory=set)  # the types that a deadline called for
    reasons: list[str] = field(default_factory=list)

    def allows(self, id_: int) -> bool:
        recipe = RECIPES[id_]
        return recipe.needs <= self.present and (not recipe.tech or recipe.tech in self.research)

    def buy(self, id_: int, wanted: float) -> int:
        """Add as many as can be had, up to `wanted`. Returns how many that was."""
        recipe, budget = RECIPES[id_], self.budget
        orders = -(-wanted // recipe.batch)
        for resource, cost in recipe.uses:
            if budget[resource] < orders * cost:
                orders = budget[resource] // cost
        if orders < 1 or not self.allows(id_):
            return 0
        for resource, cost in recipe.uses:
            budget[resource] -= orders * cost
        count = int(orders) * recipe.batch
        self.units[id_] = self.units.get(id_, 0) + count
        return count
