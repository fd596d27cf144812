"""One player's view of a game, folded into a feature vector every 240 frames."""

import numpy as np

from comsat.errors import ComsatError
from comsat.features.layout import Layout, layout_of
from comsat.features.own_state import OwnState
from comsat.features.scouting import Scouting
from comsat.features.states import States
from comsat.game.header import Setup
from comsat.game.rows import Rows, of_player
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
        self.own_state = OwnState(own.race, atlas, own.start)
        self.scouting = Scouting(setup, atlas)

    @property
    def layout(self) -> Layout:
        return layout_of(self.race, self.scouting.race)

    def update(self, frame: int, rows: Rows) -> None:
        """Take in the rows since the last call. What is made of them depends on the steps, so these are fixed."""
        self.frame = frame
        own, enemy = self.player, 1 - self.player
        self.own_state.update(frame, *(of_player(table, own) for table in (rows.units, rows.economy, rows.research)))
        self.scouting.update(
            frame, of_player(rows.sightings, enemy), of_player(rows.research, enemy), of_player(rows.vision, own)
        )

    def vector(self) -> Array:
        return np.concatenate([[self.frame], self.own_state.features(), *self.scouting.features()], dtype=np.float32)

    def states(self) -> States:
        return States(self.layout, self.vector()[None])
