"""Players ranked by how their battles went, beside how a script would have fought them (Erickson 2014)."""

from collections import defaultdict
from collections.abc import Iterable

import msgspec
import numpy as np

from comsat.combat.battles import battles_of
from comsat.combat.score import score_battle
from comsat.errors import ComsatError
from comsat.game.recording import Recording
from comsat.storage import Array

RESAMPLES = 2000
CONFIDENCE = 0.95
FEWEST_GAMES_FOR_INTERVAL = 3  # resampling two games gives only three different answers


class GameScores(msgspec.Struct, frozen=True):
    """V and V_b of each battle of one game, from the side of the first of `players`."""

    players: tuple[str, str]
    real: list[float]
    baseline: list[float]


class Estimate(msgspec.Struct, frozen=True):
    """A figure with its 95% interval, which is None for a player with too few games."""

    value: float
    low: float | None
    high: float | None


class PlayerSkill(msgspec.Struct, frozen=True):
    """`games` counts those with a battle. The figures are in LTD2, and higher is better."""

    name: str
    games: int
    battles: int
    sum: Estimate  # of V - V_b
    mean: Estimate  # of V - V_b
    control_variate: Estimate  # the mean of V - c * V_b, with c = Cov(V, V_b) / Var(V_b) over the player's battles


def battle_scores(recording: Recording) -> GameScores:
    if recording.header.view is not None:
        raise ComsatError(f"it holds only what player {recording.header.view} could know, and skill needs both sides")
    scores = [score_battle(battle) for battle in battles_of(recording)]
    first, second = (player.name for player in recording.header.players)
    return GameScores((first, second), [score.real for score in scores], [score.baseline for score in scores])


def rank_players(games: Iterable[GameScores]) -> list[PlayerSkill]:
    """Everyone who fought a battle, best control variate first.

    Intervals come from resampling each player's games, since the battles of one game are not independent.
    The result does not depend on the order of `games`.
    """
    moments = defaultdict(list)
    for game in games:
        real, baseline = np.array(game.real), np.array(game.baseline)
        for name, sign in zip(game.players, (1, -1), strict=True):
            if len(real):
                sums = sign * real.sum(), sign * baseline.sum(), real @ baseline, baseline @ baseline
                moments[name].append((len(real), *sums))
    players = [_skill(name, np.array(sorted(rows))) for name, rows in moments.items()]
    return sorted(players, key=lambda player: (-player.control_variate.value, player.name))


def _skill(name: str, moments: Array) -> PlayerSkill:
    games = len(moments)
    values = _measures(moments.sum(axis=0)).tolist()
    bounds = [(None, None)] * len(values)
    if games >= FEWEST_GAMES_FOR_INTERVAL:
        draws = np.random.default_rng(0).multinomial(games, np.full(games, 1 / games), RESAMPLES)
        tails = (1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2
        bounds = np.quantile(_measures((draws @ moments).T), tails, axis=1).T.tolist()
    total, mean, controlled = (Estimate(value, *bound) for value, bound in zip(values, bounds, strict=True))
    return PlayerSkill(name, games, int(moments[:, 0].sum()), total, mean, controlled)


def _measures(moments: Array) -> Array:
    """The sum, mean and control variate, from the count and the sums of V, V_b, V * V_b and V_b ** 2."""
    count, real, baseline, products, squares = moments
    spread = squares - baseline**2 / count
    # Where V_b does not vary, as with one battle, c is undefined, and the plain difference stands.
    varies = spread > 1e-9 * squares
    slope = np.where(varies, (products - real * baseline / count) / np.where(varies, spread, 1), 1)
    return np.array([real - baseline, (real - baseline) / count, (real - slope * baseline) / count])
