"""The openings of one side of a matchup, and which of them a finished game was."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct

from comsat.arrays import Stored, require, require_array, require_indices
from comsat.game.rules import UNITS, Race
from comsat.game.summary import PlayerSummary
from comsat.models.clustering import Linkage
from comsat.models.openings.recipes import LONGEST_SEQUENCE, RecipeName, recipe_of
from comsat.models.openings.rules import OpeningRules
from comsat.models.openings.sequences import Sequences
from comsat.models.openings.symbols import alphabet_of
from comsat.models.openings.vocabulary import describe_whole_game, start_of
from comsat.storage import Array

LEAST_SIMILARITY = 0.1  # to any opening, below which a build is `other`
_NEIGHBOURS = 5


class TypicalStep(Struct):
    """The `copy`th such building: the share of the opening's games that have it, and when those start it."""

    type: int
    copy: int
    share: float
    early: int  # the 10% quantile
    frame: int
    late: int  # the 90% quantile

    def __post_init__(self) -> None:
        require(self.type in UNITS, "an unknown unit type")


class Opening(Struct):
    id: Annotated[str, Meta(pattern=r"^[PTZ](\.[a-z_]{1,40}){1,4}\Z")]
    name: str
    games: Annotated[int, Meta(ge=0)]
    prior: Annotated[float, Meta(gt=0, le=1)]
    typical: list[TypicalStep]
    example: list[tuple[int, int]]  # the frame and type of each step of one real build that does what the id says

    def __post_init__(self) -> None:
        require(all(type_ in UNITS for _, type_ in self.example), "an unknown unit type")


class Catalogue(Struct, dict=True):
    """`sequences`, `beginnings` and `labels` hold the known builds: all, or a sample of a large corpus."""

    race: Race
    recipe: RecipeName
    rules: OpeningRules
    borrowed: bool  # the matchup had too few games, so these are the race's openings in all matchups
    openings: list[Opening]
    sequences: Sequences  # as the recipe encodes them
    beginnings: Sequences  # in the opening's alphabet
    labels: Stored  # indices of `openings`
    cpcc: dict[Linkage, float | None]
    tree: Stored  # SciPy's linkage matrix over the first known builds, which are the side's own and no rush

    def __post_init__(self) -> None:
        require(self.rules.race == self.race and self.rules.other in self.ids, "`other` must be an opening")
        require_array(self.labels, np.int64, len(self.sequences))
        require_array(self.tree, np.float64, None, 4)
        require(len(self.beginnings) == len(self.labels) > len(self.tree), "the known builds do not add up")
        require(np.diff(self.sequences.starts).max() <= LONGEST_SEQUENCE, "a known build is too long")
        require_indices(self.labels, len(self.openings))
        require_indices(self.sequences.letters, len(recipe_of(self.recipe, self.race).substitution))
        require_indices(self.beginnings.letters, len(alphabet_of(self.race).substitution))

    @cached_property
    def ids(self) -> list[str]:
        return [opening.id for opening in self.openings]

    @cached_property
    def prior(self) -> Array:
        prior = np.array([opening.prior for opening in self.openings])
        return prior / prior.sum()

    def label(self, players: Sequence[PlayerSummary]) -> list[int]:
        """Each build's opening in hindsight: the one that the rules name, else the nearest that says nothing untrue."""
        recipe, ids = recipe_of(self.recipe, self.race), self.ids
        bounds = [self.rules.bounds_of(player) for player in players]
        said = [describe(self.rules, self.recipe, *pair) for pair in zip(players, bounds, strict=True)]
        unnamed = [at for at, id_ in enumerate(said) if id_ not in ids]
        similarity = (
            recipe.similarity([recipe.encode(players[at]) for at in unnamed], self.sequences.split()) if unnamed else ()
        )
        nearest = {at: self._nearest(row, said[at], bounds[at]) for at, row in zip(unnamed, similarity, strict=True)}
        return [nearest[at] if at in nearest else ids.index(id_) for at, id_ in enumerate(said)]

    def truthful(self, label: str, player: PlayerSummary) -> str:
        """`label`, unless one of its words says that they lack what they built. Then it is the rules' own id."""
        said = describe(self.rules, self.recipe, player)
        # Each part's last word is for a build that has none of the others.
        denies = any(part[-1].text in label and part[-1].text not in said for part in self.rules.parts[1:])
        return said if denies and self.recipe == "openings" and said != self.rules.other else label

    def plain_label(self, starts: Array) -> str:
        """Without the aligner, for a live game: the rules' id, else the most played opening that could stand for it."""
        bounds = self.rules.bounds(starts)
        said = self.rules.opening_id(bounds)
        fitting = [
            each
            for each in self.openings
            if start_of(each.id) == start_of(said) and self.rules.has_all_named(each.id, bounds)
        ]
        return said if said in self.ids or not fitting else max(fitting, key=lambda opening: opening.games).id

    def _nearest(self, similarity: Array, said: str, bounds: Array) -> int:
        """Only of the openings that start the same way, and name no building that it lacks."""
        fits = [
            start_of(id_) == start_of(said) and (self.recipe != "openings" or self.rules.has_all_named(id_, bounds))
            for id_ in self.ids
        ]
        kin = np.array(fits)[self.labels]
        alike = similarity * kin
        if alike.max() < LEAST_SIMILARITY:
            return self.ids.index(self.rules.other)
        neighbours = np.argsort(-alike, kind="stable")[:_NEIGHBOURS]
        return int(np.bincount(self.labels[neighbours], kin[neighbours] / (1 + 1e-6 - alike[neighbours])).argmax())


def describe(rules: OpeningRules, recipe: RecipeName, player: PlayerSummary, bounds: Array | None = None) -> str:
    """The id that says what one build does. A cluster takes the commonest among its members."""
    id_ = rules.opening_id(rules.bounds_of(player) if bounds is None else bounds)
    return id_ if recipe == "openings" or id_ in rules.rush_ids else describe_whole_game(rules.race, player.build or [])
