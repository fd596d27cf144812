"""One player's view of a game, folded into a feature vector every 240 frames."""

from copy import deepcopy
from typing import Any, Self

import numpy as np

from comsat.errors import ComsatError
from comsat.features.approach import Approach
from comsat.features.intrusion import Intrusion
from comsat.features.layout import Layout, layout_of
from comsat.features.own_state import OwnState
from comsat.features.scouting import Scouting
from comsat.features.seen_starts import SeenStarts
from comsat.features.states import States
from comsat.game.header import Setup
from comsat.game.rows import Rows
from comsat.game.rules import RACES
from comsat.game.tech import tech_tree
from comsat.maps.atlas import atlas_of
from comsat.storage import Array


class Observer:
    """The fog view. Rows that the player could not know are ignored, so both players' rows may be given."""

    def __init__(self, setup: Setup) -> None:
        own = setup.players[setup.player]
        if own.race == "Unknown":
            raise ComsatError("the advised player's own race cannot be Unknown")
        atlas = atlas_of(setup.map, setup.terrain)
        self.player = setup.player
        self.race = own.race
        self.frame = 0
        self.own_state = OwnState(own.race, setup.player, atlas, own.start)
        self.scouting = Scouting(setup, atlas)
        self.seen_starts = SeenStarts(1 - setup.player, own.start)
        self._approach = Approach(atlas, self.scouting, self.own_state.unit_counts)
        self._intrusion = Intrusion(atlas, self.scouting)
        self._atlas = atlas

    @property
    def layout(self) -> Layout:
        return layout_of(self.race, self.scouting.race)

    def update(self, frame: int, rows: Rows) -> None:
        """Take in the rows since the last call. What is made of them depends on the steps, so these are fixed."""
        self.frame = frame
        self.own_state.update(frame, rows)
        self.scouting.update(frame, rows)
        self.seen_starts.update(frame, rows.sightings, self.scouting.clues.start_times, self.scouting.home)
        self._approach.update(frame)
        self._intrusion.update(frame)

    def ahead(self, frame: int, rows: Rows) -> Self:
        """A copy that has taken in part of the next step, which leaves this one's steps as they are."""
        fixed = *(start.distances for start in self._atlas.starts), *map(tech_tree, RACES)
        copy = deepcopy(self, {id(each): each for each in fixed})
        copy.update(frame, rows)
        return copy

    def vector(self) -> Array:
        numbers = [self.frame, *self.own_state.number_values()]
        parts: tuple[Any, ...] = (
            numbers,
            *self.own_state.block_values(),
            self.scouting.number_values() + self._approach.number_values() + self._intrusion.number_values(),
        )
        known = self.scouting.block_values() if self.scouting.clues.start_times else ()
        return np.concatenate([*parts, *known], dtype=np.float32)

    def states(self) -> States:
        return States(self.layout, self.vector()[None])
