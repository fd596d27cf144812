"""The two ways to turn builds into sequences and name their clusters: by opening, or by whole game as Erickson does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from comsat.game.rules import RESEARCH, UNITS, Race
from comsat.game.summary import PlayerSummary
from comsat.game.tech import tech_tree
from comsat.models.alignment import similarity_matrix
from comsat.models.clustering import Linkage
from comsat.models.ontology import GAP, Item, substitution_matrix
from comsat.models.openings.symbols import alphabet_of
from comsat.storage import Array

RecipeName = Literal["openings", "whole_game"]
LONGEST_SEQUENCE = 1500


@dataclass(frozen=True)
class Recipe:
    encode: Callable[[PlayerSummary], Array]
    substitution: Array
    linkage: Linkage

    def similarity(self, queries: Sequence[Array], targets: Sequence[Array]) -> Array:
        """Equal sequences, which are many in a large corpus, are aligned once."""
        (rows, row_of), (columns, column_of) = _distinct(queries), _distinct(targets)
        return similarity_matrix(rows, columns, self.substitution, GAP)[np.ix_(row_of, column_of)]


@cache
def recipe_of(name: RecipeName, race: Race) -> Recipe:
    if name == "openings":
        alphabet = alphabet_of(race)
        return Recipe(lambda player: alphabet.encode(player.build or []), alphabet.substitution, "ward")
    items: list[Item] = [UNITS[id_] for id_ in tech_tree(race).types]
    items += [item for item in RESEARCH.values() if item.race == race and item.level == 1]
    letters = {item.name: letter for letter, item in enumerate(items)}

    def encode(player: PlayerSummary) -> Array:
        started = [(step.frame, UNITS[step.type].name) for step in player.build or []]
        started += [(frame, item.name) for frame, item in player.research]
        return np.array([letters[name] for _, name in sorted(started) if name in letters][:LONGEST_SEQUENCE], np.uint8)

    return Recipe(encode, substitution_matrix(items), "average")


def _distinct(sequences: Sequence[Array]) -> tuple[list[Array], Array]:
    places: dict[bytes, int] = {}
    place_of = np.array([places.setdefault(sequence.tobytes(), len(places)) for sequence in sequences], int)
    return [np.frombuffer(letters, np.uint8) for letters in places], place_of
