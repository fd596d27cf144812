"""How a feature is declared: as a method of the class that tracks it, named for it, with its meaning as the docstring.

A released feature never changes its meaning, since models and histories name it.
"""

from collections.abc import Callable, Sequence
from inspect import getdoc
from typing import Any, ClassVar, NamedTuple, TypeVar

from comsat.game.rules import UNITS, Race
from comsat.game.tech import tech_tree
from comsat.storage import Array

_Method = TypeVar("_Method", bound=Callable[..., Any])
Members = Callable[[Race], Sequence[str]]


class Feature(NamedTuple):
    name: str
    meaning: str
    fill: Callable[[Any], Any]
    typical: float | None
    members: Members | None


def feature(
    name: str | None = None, *, typical: float | None = None, members: Members | None = None
) -> Callable[[_Method], _Method]:
    """Declare a method as a feature. With `typical`, a size that it commonly reaches, newly trained networks read it.

    With `members` it is a block: the method returns an array, with a value `NAME.MEMBER` for each.
    """

    def declare(method: _Method) -> _Method:
        meaning = " ".join((getdoc(method) or "").split())
        vars(method)["feature"] = Feature(name or method.__name__, meaning, method, typical, members)
        return method

    return declare


class Tracker:
    """Folds rows into the features that its methods declare."""

    numbers: ClassVar[list[Feature]]
    blocks: ClassVar[list[Feature]]

    def __init_subclass__(cls) -> None:
        declared = [method.feature for method in vars(cls).values() if hasattr(method, "feature")]
        cls.numbers = [each for each in declared if each.members is None]
        cls.blocks = [each for each in declared if each.members is not None]

    def number_values(self) -> list[float]:
        return [each.fill(self) for each in self.numbers]

    def block_values(self) -> list[Array]:
        return [each.fill(self) for each in self.blocks]


def type_names(race: Race) -> list[str]:
    return [UNITS[id_].name for id_ in tech_tree(race).types]
