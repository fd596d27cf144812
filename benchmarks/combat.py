"""Battles: how often the simulator names the winner, and the bots' skill."""

from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.pages import markdown
from comsat.combat.battles import Battle, battles_of, value_by_player
from comsat.combat.profiles import OBSTACLE, ROLE, WORKER
from comsat.combat.score import replay_battle
from comsat.game.recording import read_recording
from comsat.storage import Array
from comsat.training.skill import battle_scores, rank_players

LARGE_BATTLE = 1000


def held_out(data: Path) -> list[Path]:
    """The simulator and the army advice were tuned on the other half of the human games."""
    return sorted(data.glob("recordings/*.npz"))[1::2]


def mean_by_game(games: list[list[float]]) -> str:
    """The mean of all the numbers, with a 95% interval from resampling whole games."""
    sums, counts = np.array([(sum(game), len(game)) for game in games if game]).T
    draws = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = np.quantile(sums[draws].sum(1) / counts[draws].sum(1), [0.025, 0.975])
    return f"{sums.sum() / counts.sum():.3f} ({low:.3f} to {high:.3f})"


def verdicts(battle: Battle) -> Array:
    """1 for player 0, -1 for player 1 and 0 for a tie, from: the real battle, the simulator, all value, army value.

    The first row goes by the value lost, and the second by the share lost.
    """
    units, roles = battle.units, ROLE[battle.units["type"]]
    brought = value_by_player(units, roles >= 0)
    army = value_by_player(units, (roles != WORKER) & (roles != OBSTACLE))
    losses = np.array([battle.lost, value_by_player(units, replay_battle(battle)["hp"] == 0)])
    counts = brought[0] - brought[1], army[0] - army[1]
    return np.sign([[*(lost[:, 1] - lost[:, 0]), *counts] for lost in (losses, losses / np.maximum(brought, 1))])


def battles(data: Path) -> str:
    rows = []
    for title, paths in ("humans", held_out(data)), ("bots", sorted(data.glob("bot-games/*.npz"))):
        games = [[(sum(one.lost), verdicts(one)) for one in battles_of(read_recording(path))] for path in paths]
        for (measure, name), least in product(enumerate(("value", "share")), (0, LARGE_BATTLE)):
            said = [[row[measure] for lost, row in game if lost >= least and row[measure, 0]] for game in games]
            cells = (mean_by_game([[(1 + row[0] * row[at]) / 2 for row in game] for game in said]) for at in (1, 2, 3))
            rows.append([title + ", large" * bool(least), name, f"{sum(map(len, said)):,}", *cells])
    return markdown(["battles of", "winner by", "count", "simulator", "all value", "army value"], rows)


def skill(data: Path) -> str:
    """Of the bots that played enough games to have intervals."""
    players = rank_players([battle_scores(read_recording(path)) for path in sorted(data.glob("bot-games/*.npz"))])
    rows = (
        [player.name, player.games, player.battles]
        + [
            f"{it.value:.1f} ({it.low:.1f} to {it.high:.1f})"
            for it in (player.sum, player.mean, player.control_variate)
        ]
        for player in players
        if player.sum.low is not None
    )
    return markdown(["bot, by its pseudonym", "games", "battles", "sum", "mean", "control variate"], rows)
