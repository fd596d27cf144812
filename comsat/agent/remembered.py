"""Earlier games as builds: what each showed, as arrays that can be set beside the game in hand."""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from comsat.agent.history import ARMY_STEP_FRAMES, PastGame
from comsat.features.states import States, joined, states_from_names
from comsat.game.clock import REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES, FAR
from comsat.game.facts.starts import COLUMNS, NOWHERE
from comsat.game.pressure import ATTACK_FRAMES, attack_threshold
from comsat.game.rules import Race
from comsat.game.rush import RUSH_FRAMES
from comsat.models.armies.hidden import unit_index_of
from comsat.models.evidence import Evidence
from comsat.models.facts.forecast import LEAST_CHANCE, RaceFacts
from comsat.models.facts.known_builds import building_columns, dated_starts
from comsat.models.model import Model
from comsat.models.rush import DOUBT_FRAMES
from comsat.storage import Array

UNKNOWN = -1.0
REPORTS = FACT_FRAMES // REPORT_FRAMES + 1
FAINT_ATTACK = 0.4  # of the threshold. What was seen is less than what came, so from here on it partly counts
NEAR_RUSH = 0.5  # what an attack counts that came just too late, or too weak, to be a rush
_STEPS = FACT_FRAMES // ARMY_STEP_FRAMES + 1
_THRESHOLDS = attack_threshold(np.arange(REPORTS) * REPORT_FRAMES)


class Builds(NamedTuple):
    """A row for each game. What a game cannot tell is UNKNOWN."""

    dates: Array
    facts: Array
    pressure: Array  # at each report
    attacks: Array  # likewise, from 0 to 1
    rushed: Array  # from 0 to 1
    rush_frame: Array  # or 0
    distance: Array  # that their army had to walk, or 0 if that is not known or it was made on the way
    finished: Array  # each threat's frame, or 0
    army: Array  # (games, steps, the race's mobile types)
    lost_workers: Array  # ours, by each step
    frames: Array
    other_race: Array  # whether we played another


def evidence_in(model: Model, own: Race, enemy: Race, games: Sequence[PastGame]) -> Evidence:
    """As if each had been played as `own`."""
    return model.evidence(joined([states_from_names(own, enemy, game.evidence) for game in games]))


def facts_in(games: Sequence[PastGame], evidence: Evidence, facts: RaceFacts) -> Array:
    """(games, facts): the chance of each. One that a game did not keep is judged now, from its evidence."""
    chances = np.array([[game.facts.get(name, np.nan) for name in facts.names] for game in games])
    if (lacking := np.isnan(chances).any(1)).any():
        judged = facts.chances(evidence.take(lacking), _seen_starts(evidence.states.take(lacking)))
        chances[lacking] = np.where(np.isnan(chances[lacking]), judged, chances[lacking])
    return chances.clip(LEAST_CHANCE, 1 - LEAST_CHANCE)


def dates_in(states: States) -> Array:
    """(states, dated buildings, 3), as `Remembered` has them."""
    return states.vectors.take(building_columns(states.layout), 1)


def builds_of(model: Model, games: Sequence[PastGame], states: States, facts: Array) -> Builds:
    """`states` has the evidence of each game."""
    race, pressure = cast(Race, states.layout.enemy), np.array([_pressure(game) for game in games])
    attacks = ((pressure / _THRESHOLDS - FAINT_ATTACK) / (1 - FAINT_ATTACK)).clip(0, 1)
    attacks[pressure < 0] = UNKNOWN
    rush_frame = np.array([_rush_frame(game) for game in games], float)
    nearly = NEAR_RUSH * attacks[:, : DOUBT_FRAMES // REPORT_FRAMES + 1].max(1, initial=0)
    can_tell = pressure[:, RUSH_FRAMES // REPORT_FRAMES] >= 0
    from_home = states.column("proxy_production") + states.column("proxy_cannons") == 0
    threats = model.hidden[race].threats.targets.names
    return Builds(
        dates=dates_in(states),
        facts=facts,
        pressure=pressure,
        attacks=attacks,
        rushed=np.where(rush_frame > 0, 1, np.where(can_tell, nearly, UNKNOWN)),
        rush_frame=rush_frame,
        distance=states.column("rush_distance") * from_home,
        finished=np.array([[game.finished_by.get(name, 0) for name in threats] for game in games], float),
        army=np.array([_army(game, race) for game in games]),
        lost_workers=np.array(
            [game.lost_workers + [UNKNOWN] * (_STEPS - len(game.lost_workers)) for game in games], float
        ),
        frames=np.array([game.frames for game in games], float),
        other_race=np.array([game.race != states.layout.own for game in games], float),
    )


def _pressure(game: PastGame) -> Array:
    """An older release kept only the first attack, and none from a replay, whose evidence has nothing of our own."""
    pressure, last = np.full(REPORTS, UNKNOWN), game.frames // REPORT_FRAMES
    if game.pressure is not None:
        pressure[: len(game.pressure)] = game.pressure
    elif game.attack:
        first, peak = game.attack[0] // REPORT_FRAMES, game.attack[1]
        pressure[:first] = 0
        pressure[first : min(first + ATTACK_FRAMES // REPORT_FRAMES, last + 1)] = peak
    elif game.facts and "supply_total" in game.evidence:
        pressure[: last + 1] = 0
    return pressure


def _rush_frame(game: PastGame) -> int:
    if game.pressure is not None:
        return game.rush or 0
    return game.attack[0] if game.attack and game.attack[0] <= RUSH_FRAMES else 0


def _army(game: PastGame, race: Race) -> Array:
    names = unit_index_of(race).names
    army = np.full((_STEPS, len(names)), UNKNOWN)
    army[: max(map(len, game.army.values()), default=0), unit_index_of(race).army] = 0
    for name, counts in game.army.items():
        if name in names and names.index(name) in unit_index_of(race).army:
            army[: len(counts), names.index(name)] = counts
    return army


def _seen_starts(states: States) -> list[Array]:
    """Each state's table, as far as its features tell: the times, but not the places."""
    dated, tables = dated_starts(states.layout, states.layout.enemy), []
    for vector in states.vectors:
        intervals = zip(dated[:, 0].tolist(), *vector[dated[:, 1:].T].tolist(), strict=True)
        rows = [
            (item, 0, after, min(by, FAR), *NOWHERE, *NOWHERE)
            for item, after, by in intervals
            if by >= 1 and 0 <= after <= FACT_FRAMES
        ]
        tables.append(np.array(rows).astype(np.int16).reshape(-1, COLUMNS))
    return tables
