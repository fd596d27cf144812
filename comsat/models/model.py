"""A whole trained model, and its file: JSON and plain arrays. `docs/formats.md` describes it."""

import datetime
from collections.abc import Callable, Mapping
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast

import msgspec
import numpy as np
from msgspec import Meta, Struct

from comsat.arrays import require
from comsat.combat.counters import Counters
from comsat.errors import ComsatError, FilePath, naming
from comsat.features.states import States
from comsat.game.clock import MAX_FRAMES
from comsat.game.facts.declaration import Fact
from comsat.game.facts.files import MAX_FACTS
from comsat.game.facts.language import stored_fact
from comsat.game.facts.verdicts import FactSet
from comsat.game.header import Frame
from comsat.game.pressure import PRESSURE_VALUE
from comsat.game.rules import RACES, TYPE_IDS, Race
from comsat.game.summary import GameSummary
from comsat.models.armies.archetypes import Phase
from comsat.models.armies.hidden import ArmyModel, unit_index_of
from comsat.models.attack import AttackModel
from comsat.models.evidence import Evidence, evidence_of
from comsat.models.facts.forecast import FactNetwork, RaceFacts
from comsat.models.facts.known_builds import KnownBuilds
from comsat.models.facts.questions import Question, questions_of
from comsat.models.fights import FightModel
from comsat.models.inputs import Inputs
from comsat.models.memory.trust import MemoryModel
from comsat.models.meta import Tally
from comsat.models.migration import migrated
from comsat.models.network import Network
from comsat.models.openings.belief import BELIEF_INPUTS, RUSH_LEEWAY, OpeningReader
from comsat.models.openings.catalogue import Catalogue
from comsat.models.openings.rules import built_nothing
from comsat.models.payoffs import Payoffs
from comsat.models.purchases import PurchaseModel
from comsat.models.risk import RiskModel
from comsat.models.rush import RushModel
from comsat.models.threats.forecast import ThreatModel
from comsat.models.threats.implied import NO_IMPLIED_THREATS, ImpliedThreats, implied_threats
from comsat.models.win import WinModel
from comsat.storage import Archive, Array, decode_json, write_archive

MODEL_VERSION = 3
BUNDLED_MODEL = Path(__file__).parent.parent / "data" / "model.npz"


_MOST_KEPT = 64
_DAMAGED = "the model is damaged"
_Part = TypeVar("_Part")


class _Version(Struct):
    version: int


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
    facts: FactNetwork | None


class Provenance(Struct):
    games: dict[str, int]  # by kind of file
    first_date: datetime.date | None
    last_date: datetime.date | None
    half_life_days: float | None
    borrowed: list[str]  # the parts that the games could not teach, which are the bundled model's


class Model(Struct, kw_only=True, dict=True):
    format: str = "comsat-model"
    version: int = MODEL_VERSION
    provenance: Provenance
    sides: dict[str, Side]
    hidden: dict[Race, EnemyModel]
    facts: Annotated[dict[str, str], Meta(max_length=MAX_FACTS)]  # each one's words, by name
    known_builds: dict[Race, KnownBuilds]
    attack: AttackModel
    fights: FightModel
    risk: RiskModel
    rush: RushModel
    memory: MemoryModel
    # Whether the facts are made to agree with each other, and the openings and threats with them.
    consistent: bool = True
    belief_until: Frame = MAX_FRAMES  # the belief over openings was not trained on later states
    belief_power: Annotated[float, Meta(gt=0, le=1)] = 1.0
    rush_leeway: Annotated[float, Meta(gt=0, le=1)] = RUSH_LEEWAY  # 1 if the facts are another model's
    fog_win: WinModel
    full_win: WinModel
    counters: Counters
    purchases: dict[Race, PurchaseModel] = {}
    meta: list[Tally]

    def __post_init__(self) -> None:
        for race in RACES:
            require(
                race in self.hidden
                and race in self.known_builds
                and all(side_name(race, other) in self.sides for other in RACES),
                f"{race} is missing",
            )
            hidden, sides = self.hidden[race], [self.side(race, other) for other in RACES]
            parts = [
                hidden.threats.targets.race,
                self.known_builds[race].race,
                hidden.army.race,
                self.purchases[race].race if race in self.purchases else race,
                *(side.catalogue.race for side in sides),
            ]
            require(
                {*parts, *(phase.race for side in sides for phase in side.phases)} == {race},
                "a part is of the wrong race",
            )
            possible = {fact.name for fact in self.declared_facts if race in fact.races}
            require(
                not hidden.facts or sorted(hidden.facts.names) == sorted(possible & {*hidden.facts.names}),
                "a fact is not declared",
            )
            networks = hidden.threats.network, hidden.army.network, hidden.facts.network if hidden.facts else None
            for network in *networks, *(side.belief for side in sides):
                require(
                    network is None or len(network.state_mean) == len(hidden.inputs), "a network has the wrong inputs"
                )
            for side in sides:
                if side.belief:
                    side.belief.require_shape(len(side.catalogue.openings), BELIEF_INPUTS, 1)

    @property
    def needs_whole_builds(self) -> bool:
        return any(side.catalogue.recipe == "whole_game" for side in self.sides.values())

    @cached_property
    def declared_facts(self) -> tuple[Fact, ...]:
        return tuple(stored_fact(name, text) for name, text in self.facts.items())

    def evidence(self, states: States) -> Evidence:
        race = cast(Race, states.layout.enemy)
        return evidence_of(states, self.hidden[race].inputs, self.known_builds[race])

    def opening_reader(self, race: Race, against: Race) -> OpeningReader:
        side = self.side(race, against)
        return self._kept(
            (race, against),
            lambda: OpeningReader(side.catalogue, self.known_builds[race], side.belief, self.belief_power).tie(
                self.race_facts(race), self.rush_leeway, self.consistent
            ),
        )

    def fact_set(self, own: tuple[Fact, ...] = ()) -> FactSet:
        """Those of all races, with a user's `own` after the model's."""
        return self._kept(own, lambda: FactSet([*{fact.name: fact for fact in (*self.declared_facts, *own)}.values()]))

    def race_facts(self, race: Race, own: tuple[Fact, ...] = ()) -> RaceFacts:
        """With a user's `own` facts after the model's."""
        known, network = self.known_builds[race], self.hidden[race].facts
        return self._kept((race, own), lambda: RaceFacts(self.declared_facts, known, network, own, self.consistent))

    def implied_threats(self, race: Race) -> ImpliedThreats:
        if not self.consistent:
            return NO_IMPLIED_THREATS
        given = self.race_facts(race), self.known_builds[race], self.hidden[race].threats.targets
        return self._kept((race, ImpliedThreats), lambda: implied_threats(*given))

    def questions(self, race: Race) -> list[Question]:
        return self._kept(race, lambda: questions_of(self.declared_facts, self.known_builds[race]))

    def _kept(self, key: object, make: Callable[[], _Part]) -> _Part:
        """These take a moment to make, and a server plays many games."""
        if len(self._made) > _MOST_KEPT:
            self._made.clear()
        return self._made[key] if key in self._made else self._made.setdefault(key, make())

    @cached_property
    def _made(self) -> dict[object, Any]:
        return {}

    def side(self, race: Race, against: Race) -> Side:
        return self.sides[side_name(race, against)]

    def label(self, game: GameSummary, player: int) -> str | None:
        """The id of a player's opening in hindsight. None if the game is no 1v1, or it holds no such build."""
        races = [each.race for each in game.players]
        if len(races) != 2 or "Unknown" in races or built_nothing(game.players[player]):
            return None
        catalogue = self.side(cast(Race, races[player]), cast(Race, races[1 - player])).catalogue
        nearest = catalogue.ids[catalogue.label([game.players[player]])[0]]
        return catalogue.truthful(nearest, game.players[player]) if self.consistent else nearest


def army_value(hidden: Mapping[Race, EnemyModel], sides: Mapping[str, Side], states: States) -> Array:
    """The value of the enemy's whole expected army in each state."""
    return expected_army(hidden, sides, states) @ PRESSURE_VALUE


def expected_army(hidden: Mapping[Race, EnemyModel], sides: Mapping[str, Side], states: States) -> Array:
    """(states, type ids)"""
    race = cast(Race, states.layout.enemy)
    phases = sides[side_name(race, states.layout.own)].phases
    counts, _ = hidden[race].army.estimate(states, hidden[race].inputs.of(states), phases)
    by_type = np.zeros((len(counts), TYPE_IDS))
    by_type[:, unit_index_of(race).ids] = counts
    return by_type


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
            if isinstance(name, np.ndarray):
                return name
            # One array named again and again would get round the limit on size.
            if not isinstance(name, str) or name in used:
                raise ComsatError("the model is damaged: an array's name is wrong")
            used.add(name)
            return np.asarray(archive.array(name), order="C")

        if decode_json(archive.header, _Version, _DAMAGED).version == MODEL_VERSION:
            return decode_json(archive.header, Model, _DAMAGED, fetch)
        if path == BUNDLED_MODEL:
            raise ComsatError("the bundled model must be trained anew")
        try:
            stored = decode_json(archive.header, dict[str, Any], _DAMAGED)
            return msgspec.convert(migrated(stored, partial(fetch, None), _bundled()), Model, dec_hook=fetch)
        except (msgspec.ValidationError, LookupError, TypeError, ValueError, AttributeError) as error:
            raise ComsatError(f"{_DAMAGED}: {error}") from error
