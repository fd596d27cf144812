"""The features of an onlooker, from whom nothing is hidden."""

from typing import Any

import numpy as np

from comsat.errors import ComsatError
from comsat.features.battle_skill import BattleSkill
from comsat.features.layout import Layout, layout_of
from comsat.features.observer import Observer
from comsat.features.own_state import OwnState
from comsat.features.states import States
from comsat.game.header import Setup
from comsat.game.rows import DETECTED, FINISHED, REVEALED, SEEN, Rows, of_player
from comsat.maps.atlas import atlas_of
from comsat.storage import Array


class FullObserver(Observer):
    """Scouting works as under fog, but with the whole map and every enemy unit always in sight."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        enemy = setup.players[1 - setup.player]
        if enemy.race == "Unknown":
            raise ComsatError("in the full view, neither race can be Unknown")
        self._enemy = OwnState(enemy.race, 1 - setup.player, atlas_of(setup.map, setup.terrain), enemy.start)
        self._skill = BattleSkill(setup.player)

    @property
    def layout(self) -> Layout:
        return layout_of(self.race, self.scouting.race, True)

    def update(self, frame: int, rows: Rows) -> None:
        self._skill.update(frame, rows)
        self._enemy.update(frame, rows)
        units, research = (of_player(table, 1 - self.player) for table in (rows.units, rows.research))
        sightings, revealed = units.copy(), research.compress(research["state"] == FINISHED)
        sightings["flags"] |= SEEN | DETECTED
        revealed["state"] = REVEALED
        vision = np.zeros(1, rows.vision.dtype)
        vision["frame"], vision["player"], vision["cells"] = frame, self.player, 0xFF
        known = np.concatenate([of_player(rows.research, self.player), revealed])
        super().update(frame, rows._replace(sightings=sightings, research=known, vision=vision))

    def vector(self) -> Array:
        parts: tuple[Any, ...] = self._enemy.number_values(), *self._enemy.block_values(), self._skill.number_values()
        return np.concatenate([super().vector(), *parts], dtype=np.float32)


def join_views(own: States, enemy: States, skill: Array) -> States:
    """Both players' fog states as one's full states. Scouting stays the fog's, which spares training a pass."""
    parts = own.vectors, enemy.block("own"), skill
    return States(layout_of(own.layout.own, enemy.layout.own, True), np.concatenate(parts, 1, dtype=np.float32))
