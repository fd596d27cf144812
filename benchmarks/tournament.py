"""Ways of choosing a build, in a simulated tournament on a real payoff matrix between five bots."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.pages import markdown
from comsat.models.bandit import PastResult, learn_table, optimism, predict_opening
from comsat.models.payoffs import Payoffs, balance_of

GAMES, CELL_GAMES, SWITCH_GAMES, EPSILON = 100, 5, 20, 0.1
MISREAD = 0.3

Past = list[tuple[int, int, bool]]  # our choice, theirs, and whether we won
Chooser = Callable[[Past], int]


def comsat(wins: np.ndarray, random: np.random.Generator, misread: float) -> Chooser:
    """With the chance `misread`, the opponent's strategy is taken for a random one, as poor scouting might."""
    count, played = len(wins), np.full(wins.shape, float(CELL_GAMES))
    names = list(map(str, range(count)))
    table, results = Payoffs(names, names, played, wins, played, 0.5).table(names, names), []

    def choose(past: Past) -> int:
        for ours, theirs, won in past[len(results) :]:
            seen = random.integers(count) if random.random() < misread else theirs
            results.append(PastResult(ours, (1 - misread) * np.eye(count)[seen] + misread / count, won))
        return int(optimism(learn_table(table, results), predict_opening(np.full(count, 1 / count), results)).argmax())

    return choose


def arms(wins: np.ndarray, past: Past) -> tuple[np.ndarray, np.ndarray]:
    """Each build's win rate and count, starting from its row's mean as five games."""
    ours, won = np.array([(game[0], game[2]) for game in past], int).reshape(-1, 2).T
    counts = np.bincount(ours, minlength=len(wins)) + CELL_GAMES
    return (np.bincount(ours, won, len(wins)) + wins.mean(1)) / counts, counts


def ucb1(wins: np.ndarray, past: Past) -> int:
    rates, counts = arms(wins, past)
    return int((rates + np.sqrt(2 * np.log(counts.sum()) / counts)).argmax())


def methods(wins: np.ndarray, random: np.random.Generator) -> dict[str, Chooser]:
    count, mix = len(wins), balance_of(wins / CELL_GAMES).mix
    return {
        "Comsat": comsat(wins, random, 0),
        f"Comsat, {MISREAD:.0%} misread": comsat(wins, random, MISREAD),
        "random": lambda _: int(random.integers(count)),
        "equilibrium": lambda _: int(random.choice(count, p=mix / mix.sum())),
        "epsilon-greedy": lambda past: int(
            random.integers(count) if random.random() < EPSILON else arms(wins, past)[0].argmax()
        ),
        "UCB1": lambda past: ucb1(wins, past),
        "best reply to their last": lambda past: int((wins[:, past[-1][1]] if past else wins.mean(1)).argmax()),
    }


def opponents(names: list[str], truth: np.ndarray, wins: np.ndarray, order: np.ndarray) -> dict[str, Chooser]:
    return {
        **{name: lambda _, at=at: at for at, name in enumerate(names)},
        f"switches every {SWITCH_GAMES}": lambda past: int(order[len(past) // SWITCH_GAMES % len(order)]),
        "best reply to our last": lambda past: int(truth[past[-1][0]].argmin() if past else order[0]),
        "UCB1": lambda past: ucb1(wins, [(theirs, ours, not won) for ours, theirs, won in past]),
    }


def tournament(data: Path, repeats: int = 60) -> str:
    path = data / "bot-payoffs.csv"
    names, truth = path.read_text("utf-8").splitlines()[0].split(","), np.loadtxt(path, delimiter=",", skiprows=1) / 100
    results: dict[str, dict[str, list[float]]] = {}
    for repeat in range(repeats):
        random = np.random.default_rng(repeat)
        upper = np.triu(random.binomial(CELL_GAMES, truth), 1)
        wins = upper + np.tril(CELL_GAMES - upper.T, -1) + np.eye(len(truth)) * CELL_GAMES / 2
        for rival, theirs in opponents(names, truth, wins, random.permutation(len(truth))).items():
            luck = random.random(GAMES)
            for method, ours in methods(wins, random).items():
                past: Past = []
                for roll in luck:
                    pair = ours(past), theirs(past)
                    past.append((*pair, bool(roll < truth[pair])))
                results.setdefault(rival, {}).setdefault(method, []).append(np.mean([won for *_, won in past]))
    rates = {rival: np.array(list(by_method.values())) for rival, by_method in results.items()}
    rates["**all**"] = np.mean(list(rates.values()), 0)
    rows = (
        [rival, *(f"{100 * each.mean():.1f} ± {196 * each.std(ddof=1) / repeats**0.5:.1f}" for each in table)]
        for rival, table in rates.items()
    )
    return markdown([f"against ({repeats} runs)", *results[names[0]]], rows)
