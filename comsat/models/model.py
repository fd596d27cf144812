"""A whole trained model, and its file: JSON and plain arrays. `docs/training.md` describes it."""

import datetime
from functools import cache
from pathlib import Path
from typing import Any, cast

import msgspec
import numpy as np
from msgspec import Struct

from comsat.arrays import require
from comsat.combat.counters import Counters
from comsat.errors import ComsatError, FilePath, naming
from comsat.game.rules import RACES, Race
from comsat.game.summary import GameSummary
from comsat.models.armies.archetypes import Phase
from comsat.models.armies.hidden import ArmyModel
from comsat.models.inputs import Inputs
from comsat.models.meta import Tally
from comsat.models.network import Network
from comsat.models.openings.belief import BELIEF_INPUTS
from comsat.models.openings.catalogue import Catalogue
from comsat.models.payoffs import Payoffs
from comsat.models.threats.forecast import ThreatModel
from comsat.models.win import WinModel
from comsat.storage import Archive, Array, decode_json, write_archive

MODEL_VERSION = 1
BUNDLED_MODEL = Path(__file__).parent.parent / "data" / "model.npz"


def side_name(race: Race, against: Race) -> str:
    return f"{race[0]}v{against[0]}"


class Side(Struct):
    """What one race plays against another."""

    catalogue: Catalogue
    belief: Network | None
    phases: list[Phase]
    payoffs: Payoffs


class EnemyModel(Struct):
    """What is inferred of an enemy of one race. `inputs` feed its networks, and those of its sides."""

    inputs: Inputs
    threats: ThreatModel
    army: ArmyModel


class Provenance(Struct):
    games: dict[str, int]  # by kind of file
    first_date: datetime.date | None
    last_date: datetime.date | None
    half_life_days: float | None
    borrowed: list[str]  # the parts that the games could not teach, which are the bundled model's


class Model(Struct, kw_only=True):
    format: str = "comsat-model"
    version: int = MODEL_VERSION
    provenance: Provenance
    sides: dict[str, Side]
    hidden: dict[Race, EnemyModel]
    fog_win: WinModel
    full_win: WinModel
    counters: Counters
    meta: list[Tally]

    def __post_init__(self) -> None:
        for race in RACES:
            require(
                race in self.hidden and all(side_name(race, other) in self.sides for other in RACES),
                f"{race} is missing",
            )
            hidden, sides = self.hidden[race], [self.side(race, other) for other in RACES]
            parts = [hidden.threats.race, hidden.army.race, *(side.catalogue.race for side in sides)]
            require(
                {*parts, *(phase.race for side in sides for phase in side.phases)} == {race},
                "a part is of the wrong race",
            )
            for network in hidden.threats.network, hidden.army.network, *(side.belief for side in sides):
                require(
                    network is None or len(network.state_mean) == len(hidden.inputs), "a network has the wrong inputs"
                )
            for side in sides:
                if side.belief:
                    side.belief.require_shape(len(side.catalogue.openings), BELIEF_INPUTS, 1)

    @property
    def needs_whole_builds(self) -> bool:
        return any(side.catalogue.recipe == "whole_game" for side in self.sides.values())

    def side(self, race: Race, against: Race) -> Side:
        return self.sides[side_name(race, against)]

    def label(self, game: GameSummary, player: int) -> str | None:
        """The id of a player's opening in hindsight. None if the game is no 1v1, or does not hold that build."""
        races = [each.race for each in game.players]
        if len(races) != 2 or "Unknown" in races or game.players[player].build is None:
            return None
        catalogue = self.side(cast(Race, races[player]), cast(Race, races[1 - player])).catalogue
        return catalogue.ids[catalogue.label([game.players[player]])[0]]


def load_model(path: FilePath | None = None) -> Model:
    """Read and check a model, by default the bundled one, or raise a ComsatError that names the file and the cause."""
    return _bundled() if path is None else _read(path)


def save_model(model: Model, path: FilePath) -> None:
    """Write it atomically."""
    arrays: dict[str, Array] = {}

    def store(array: Array) -> str:
        name = f"arrays/{len(arrays)}"
        arrays[name] = array
        return name

    write_archive(path, msgspec.json.encode(model, enc_hook=store), arrays)


@cache
def _bundled() -> Model:
    return _read(BUNDLED_MODEL)


def _read(path: FilePath) -> Model:
    with naming(path), Path(path).open("rb") as file:
        archive, used = Archive(file, "model", MODEL_VERSION), set()

        def fetch(_: Any, name: Any) -> Array:
            # One array named again and again would get round the limit on size.
            if not isinstance(name, str) or name in used:
                raise ComsatError("the model is damaged: an array's name is wrong")
            used.add(name)
            return np.asarray(archive.array(name), order="C")

        return decode_json(archive.header, Model, "the model is damaged", fetch)
