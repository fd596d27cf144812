"""One file, boiled down to what training needs. The features come from the agent's own code."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import cast

import msgspec
import numpy as np

from comsat.features.battle_skill import BattleSkill
from comsat.features.full_view import join_views
from comsat.features.layout import layout_of
from comsat.features.lookout import Lookout
from comsat.features.observer import Observer
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.facts.starts import true_starts
from comsat.game.fog import setup_of
from comsat.game.live_units import armies_of
from comsat.game.pressure import pressure_on
from comsat.game.recording import Recording
from comsat.game.rows import Rows
from comsat.game.rules import Race
from comsat.game.rush import RUSH_FRAMES, rush_on
from comsat.game.summary import GameSummary, summarise
from comsat.game.tech import army_types, arrivals_of
from comsat.replays.games import Dump, parse_game
from comsat.storage import Array

UNSEEN_ENEMY = "game in which a Random enemy was never seen"


@dataclass
class GameExamples:
    """The dictionaries are by player, and hold what the file can tell. Arrays have a row for each report."""

    summary: GameSummary
    digest: str  # of the file's content
    armies: dict[int, Array] = field(default_factory=dict)  # true counts of `army_types`
    vectors: dict[int, Array] = field(default_factory=dict)  # the fog view's features
    arrivals: dict[int, Array] = field(default_factory=dict)  # when each node of the tech tree was first finished
    starts: dict[int, Array] = field(default_factory=dict)  # the true table of starts, which facts are judged on
    seen_starts: dict[int, list[Array]] = field(default_factory=dict)  # that of the enemy, as scouted by each report
    pressure: dict[int, Array] = field(default_factory=dict)  # the true pressure on the player
    skill: Array | None = None  # player 0's; only a recording of both sides has it
    weight: float = 1.0
    rush: dict[int, int | None] = field(default_factory=dict)  # when one arrived on the player, if both sides tell
    sighting_vectors: dict[int, Array] = field(default_factory=dict)  # the features on sighting, while a rush may come

    def __post_init__(self) -> None:
        players = () if self.starts or self.summary.unfit else self.summary.players
        self.starts |= {at: true_starts(self.summary, at) for at, each in enumerate(players) if each.build is not None}

    def race(self, player: int) -> Race:
        return cast(Race, self.summary.players[player].race)

    @property
    def winner(self) -> int | None:
        """None also where the winner was read off the final state."""
        return self.summary.outcome.winner if self.summary.outcome.independent else None

    @property
    def was_stopped(self) -> bool:
        """Whether it has no end of its own, as when a tournament's time runs out."""
        return self.winner is None

    @property
    def number(self) -> int:
        """As good as random, and the same wherever the file lies."""
        return int(self.digest[:8], 16)

    def without_states(self) -> "GameExamples":
        """What is kept is named, since no truth may stay behind without the states that it is scored on."""
        return GameExamples(self.summary, self.digest, self.armies, starts=self.starts, weight=self.weight)

    def states(self, player: int) -> States:
        return States(layout_of(self.race(player), self.race(1 - player)), self.vectors[player])

    def full_states(self, player: int) -> States:
        assert self.skill is not None
        return join_views(self.states(player), self.states(1 - player), self.skill * (1 - 2 * player))


def extract_examples(content: bytes, with_skill: bool = False) -> GameExamples:
    """Battle skill takes the simulator, and only Erickson's model reads it. Without it, those features are 0."""
    parsed, digest = parse_game(content), hashlib.sha256(content).hexdigest()
    if isinstance(parsed, Recording):
        return examples_of_recording(parsed, digest, with_skill)
    if not isinstance(parsed, Dump):
        return GameExamples(parsed, digest)
    game = GameExamples(
        GameSummary(**{name: getattr(parsed, name) for name in GameSummary.__dataclass_fields__}), digest
    )
    if not parsed.unfit:
        game.armies = {
            player: armies_of(parsed.rows, parsed.in_step_frames, player, game.race(player)) for player in (0, 1)
        }
    return game


def examples_of_recording(recording: Recording, digest: str, with_skill: bool = True) -> GameExamples:
    header = recording.header
    game = GameExamples(summarise(recording), digest)
    if any(player.race == "Unknown" for player in header.players):
        return GameExamples(replace(game.summary, unfit=UNSEEN_ENEMY), digest)
    # The models are each for one race, and a Random enemy's are mixed only in play.
    known = tuple(msgspec.structs.replace(player, random=False) for player in header.players)
    recording = replace(recording, header=msgspec.structs.replace(header, players=known))
    frames = range(0, header.frames + 1, REPORT_FRAMES)
    chunks = list(zip(frames, recording.rows.split(frames), strict=True))

    for player in (0, 1) if header.view is None else (header.view,):
        setup, vectors, on_sight = setup_of(recording, player), [], []
        observer, lookout = Observer(setup), Lookout(setup)
        for chunk in chunks:
            if chunk[0] <= RUSH_FRAMES:
                on_sight += _sighting_vectors(observer, lookout, *chunk)
            observer.update(*chunk)
            vectors.append(observer.vector())
            if chunk[0] <= FACT_FRAMES:
                game.seen_starts.setdefault(player, []).append(observer.seen_starts.table)
        game.vectors[player] = np.stack(vectors)
        game.sighting_vectors[player] = np.array(on_sight, np.float32).reshape(-1, len(vectors[0]))
        columns = [observer.layout.at[f"count.{unit.name}"] for unit in army_types(observer.race)]
        game.armies[player] = game.vectors[player][:, columns].clip(0, 255).astype(np.uint8)
        game.arrivals[player] = arrivals_of(recording.rows, player, observer.race)
    if header.view is None:
        game.pressure = {player: pressure_on(recording, player) for player in (0, 1)}
        game.rush = {player: rush_on(recording, player) for player in (0, 1)}
        game.skill = _skill(chunks) if with_skill else np.zeros((len(chunks), len(BattleSkill.numbers)), np.float32)
    return game


def _sighting_vectors(observer: Observer, lookout: Lookout, end: int, rows: Rows) -> list[Array]:
    frames = sorted(lookout.telling_frames(rows) - {end})
    return [observer.ahead(frame, next(rows.split([frame]))).vector() for frame in frames]


def _skill(chunks: list[tuple[int, Rows]]) -> Array:
    skill, values = BattleSkill(0), []
    for chunk in chunks:
        skill.update(*chunk)
        values.append(skill.number_values())
    return np.array(values, np.float32)
