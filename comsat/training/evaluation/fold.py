"""A model, and the games on which it is scored."""

from typing import NamedTuple

from comsat.models.model import Model
from comsat.training.examples import GameExamples


class Fold(NamedTuple):
    model: Model
    test: list[GameExamples]
    train: list[GameExamples]  # empty for a model that was trained elsewhere

    def learned(self, part: str) -> bool:
        """A borrowed part may have seen the test games, so cross-validation leaves it out."""
        return not self.train or part not in self.model.provenance.borrowed
