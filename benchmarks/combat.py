"""Every figure of docs/combat.md: speed, naming the winner, the bots' skill, and army advice.

Run `python benchmarks/combat.py`. COMSAT_DATA names the folder that holds `recordings` and `bot-games`.
Times are CPU times. The simulator and the advice were tuned on every other human game, in order of file name;
the rest are "held out".
"""

import os
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from comsat.combat.battles import Battle, BattleFinder, battles_of, value_by_player
from comsat.combat.counters import ArmyAdvice, Counters, advise_army
from comsat.combat.duels import fit_counters, line_up
from comsat.combat.kinds import HORIZON, KINDS, RECIPES, buildings_in
from comsat.combat.profiles import OBSTACLE, ROLE, WORKER, levels_of
from comsat.combat.score import replay_battle, score_battle, warm_up
from comsat.combat.simulator import simulate
from comsat.game.clock import OPENING_FRAMES, REPORT_FRAMES, minutes_to_frames
from comsat.game.live_units import LiveUnits
from comsat.game.recording import Recording, read_recording
from comsat.game.rows import COMPLETED, FINISHED, of_player
from comsat.game.rules import CANONICAL, RESEARCH, UNITS, VALUE, type_id
from comsat.storage import Array
from comsat.training.skill import battle_scores, rank_players

DATA = Path(os.environ.get("COMSAT_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
LARGE_BATTLE = 1000
FIGHTERS = sorted({kind.unit.id for kind in KINDS})
ARMY = [*FIGHTERS, type_id("Medic")]
IDS = {unit.name: unit.id for unit in UNITS.values()}


class NoDeadlines(NamedTuple):
    detection: int | None = None
    anti_air: int | None = None


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[Any, float]:
    """The result, and the mean milliseconds."""
    start = time.process_time()
    results = [work() for _ in range(repeats)]
    return results[-1], (time.process_time() - start) * 1000 / repeats


def mean_by_game(games: list[list[float]]) -> str:
    """The mean of all the numbers, with a 95% interval from resampling whole games."""
    sums, counts = np.array([(sum(game), len(game)) for game in games if game]).T
    draws = np.random.default_rng(0).integers(len(sums), size=(2000, len(sums)))
    low, high = np.quantile(sums[draws].sum(1) / counts[draws].sum(1), [0.025, 0.975])
    return f"{sums.sum() / counts.sum():.3f} ({low:.3f} to {high:.3f})"


def simulator_speed() -> None:
    print("Zealots and dragoons against vultures, goliaths and tanks, to the death")
    for size in (10, 30, 50, 100, 200):
        protoss = {type_id("Zealot"): size // 2, type_id("Dragoon"): size - size // 2}
        terran = {type_id("Vulture"): size // 3, type_id("Goliath"): size // 3}
        units = line_up((protoss, terran | {type_id("Siege_Tank_Tank_Mode"): size - 2 * (size // 3)}))
        played, milliseconds = timed(partial(simulate, units, 0, 14_400), 3000 // size)
        print(f"  {size} v {size}: {milliseconds:.3f} ms for {played['fell'].max():.0f} frames")


def game_speed(games: list[Recording]) -> None:
    finding = scoring = battles = 0.0
    for game in games:
        frames = [*range(0, game.header.frames, REPORT_FRAMES), game.header.frames]
        stretches = list(zip(frames, game.rows.split(frames), strict=True))
        start, finder = time.process_time(), BattleFinder()
        found = [battle for frame, rows in stretches for battle in finder.update(frame, rows)] + finder.finish()
        middle = time.process_time()
        battles += len([score_battle(battle) for battle in found])
        finding, scoring = finding + middle - start, scoring + time.process_time() - middle
    per = minutes_to_frames(20) / sum(game.header.frames for game in games)
    print(f"Per 20 minutes of {len(games)} games: {battles * per:.0f} battles", end=", ")
    print(f"{finding * per * 1000:.1f} ms to find, {scoring * per * 1000:.1f} ms to score")


def verdicts(battle: Battle, by_share: bool) -> Array:
    """1 for player 0, -1 for player 1 and 0 for a tie, from: the real battle, the simulator, all value, army value."""
    units, roles = battle.units, ROLE[battle.units["type"]]
    brought = value_by_player(units, roles >= 0)
    army = value_by_player(units, (roles != WORKER) & (roles != OBSTACLE))
    losses = np.array([battle.lost, value_by_player(units, replay_battle(battle)["hp"] == 0)])
    losses = losses / np.maximum(brought, 1) if by_share else losses
    return np.sign([*(losses[:, 1] - losses[:, 0]), brought[0] - brought[1], army[0] - army[1]])


def winners(title: str, games: list[Recording]) -> None:
    battles = [battles_of(game) for game in games]
    print(f"Naming the winner, {len(games)} {title}; a tied forecast scores half")
    for by_share in (False, True):
        for least in (0, LARGE_BATTLE):
            said = [[verdicts(one, by_share) for one in game if sum(one.lost) >= least] for game in battles]
            marks = [[(1 + row[0] * row[1:]) / 2 for row in game if row[0]] for game in said]
            print(f"  lost less {'of its share' if by_share else 'value'}, {least}+ lost: {sum(map(len, marks))}")
            for at, name in enumerate(("simulator", "all value", "army value")):
                line = f"    {name}: {mean_by_game([[mark[at] for mark in game] for game in marks])}"
                gain = mean_by_game([[mark[0] - mark[at] for mark in game] for game in marks])
                print(f"{line}; the simulator gains {gain}" if at else line)
    scores = np.array([score_battle(battle) for game in battles for battle in game])
    print(f"  V and V_b correlate at {np.corrcoef(scores.T)[0, 1]:.3f} over {len(scores)} battles")


def bot_skill(games: list[Recording]) -> None:
    print("Skill of the bots: player, games, battles, sum, mean, control variate")
    for player in rank_players([battle_scores(game) for game in games]):
        cells = [
            f"{one.value:.1f}" + ("" if one.low is None else f" ({one.low:.1f} to {one.high:.1f})")
            for one in (player.sum, player.mean, player.control_variate)
        ]
        print(f"  | {player.name} | {player.games} | {player.battles} | {' | '.join(cells)} |")


def situations(game: Recording) -> Iterator[list[dict[str, Any]]]:
    """At each report after the opening, both players' arguments to `advise_army`, with the true enemy army."""
    rosters, research = (LiveUnits(), LiveUnits()), (list[str](), list[str]())
    economies = [of_player(game.rows.economy, player) for player in (0, 1)]
    frames = range(0, game.header.frames, REPORT_FRAMES)
    for frame, rows in zip(frames, game.rows.split(frames), strict=True):
        for player, live_units in enumerate(rosters):
            live_units.update(of_player(rows.units, player))
        for _, player, kind, id_, level, state in rows.research.tolist():
            if state == FINISHED and (item := RESEARCH.get((kind, id_, level if kind else 1))):
                research[player].append(item.name)
        if frame < OPENING_FRAMES:
            continue
        both = []
        for player, live_units in enumerate(rosters):
            earlier, now = economies[player][np.searchsorted(economies[player]["frame"], [frame - 1440, frame])]
            done = live_units.rows["type"][live_units.rows["flags"] & COMPLETED != 0]
            both.append(
                {
                    "race": game.header.players[player].race,
                    "own_counts": live_units.counts(),
                    "enemy_army": rosters[1 - player].counts().astype(float),
                    "minerals_per_frame": (now["minerals_gathered"] - earlier["minerals_gathered"]) / 1440,
                    "gas_per_frame": (now["gas_gathered"] - earlier["gas_gathered"]) / 1440,
                    "frame": frame,
                    "deadlines": NoDeadlines(),
                    "finished": np.bincount(CANONICAL[done], minlength=len(VALUE)),
                    "research": tuple(research[player]),
                    "minerals": int(now["minerals"]),
                    "gas": int(now["gas"]),
                }
            )
        yield both


def margin(own: Mapping[str, Any], enemy: Mapping[str, Any], purchase: Array) -> float:
    """The share of its value that the own army keeps, less the enemy's, who is scaled up or down to the same value."""
    mine, theirs = (own["own_counts"] + purchase)[ARMY], enemy["own_counts"][ARMY]
    theirs = rounded(theirs * (own["own_counts"][ARMY] @ VALUE[ARMY] + own["spent"]) / (theirs @ VALUE[ARMY]))
    levels = np.stack([levels_of(own["research"]), levels_of(enemy["research"])])
    units = line_up((dict(zip(ARMY, mine, strict=True)), dict(zip(ARMY, theirs, strict=True))), levels)
    kept = value_by_player(units, simulate(units, 0, 1440, levels)["hp"] > 0)
    brought = value_by_player(units, units["hp"] > 0)
    return kept[0] / max(brought[0], 1) - kept[1] / max(brought[1], 1)


def rounded(counts: Array) -> Array:
    """Whole counts with the same total, so that rounding favours nobody."""
    return np.diff(np.round(np.cumsum(counts)), prepend=0).astype(int)


def baselines(own: Mapping[str, Any], later: Mapping[str, Any]) -> dict[str, Array]:
    """Other mixes of the same value. They need not fit the gas or the production, which favours them."""
    present = buildings_in(own["finished"])
    allowed, in_army = np.zeros(len(VALUE)), np.isin(np.arange(len(VALUE)), ARMY)
    for id_ in FIGHTERS:
        recipe = RECIPES[id_]
        can = UNITS[id_].race == own["race"] and recipe.needs <= present and recipe.tech in ("", *own["research"])
        allowed[id_] = can / VALUE[id_]
    mixes = {
        "more of the same army": own["own_counts"] * in_army,
        "the player's army two minutes later": later["own_counts"] * in_army,
        "equal value of every type allowed": allowed,
    }
    return {name: rounded(mix * own["spent"] / (mix @ VALUE)) for name, mix in mixes.items() if mix.any()}


def counts_of(advice: ArmyAdvice) -> Array:
    counts = np.zeros(len(VALUE), int)
    counts[[IDS[name] for name in advice.units]] = list(advice.units.values())
    return counts


def army_advice(games: list[Recording], counters: Counters) -> None:
    results: dict[str, list[list[float]]] = defaultdict(lambda: [[] for _ in games])
    chosen: dict[str, Counter[str]] = defaultdict(Counter)
    times, ahead = [], HORIZON // REPORT_FRAMES
    for at, game in enumerate(games):
        states = list(situations(game))
        for player in (0, 1):
            previous: ArmyAdvice | None = None
            for step, both in enumerate(states):
                calls = [timed(partial(advise_army, counters, **both[player], previous=previous)) for _ in range(3)]
                advice = calls[0][0]
                times.append((calls[0][1], min(milliseconds for _, milliseconds in calls)))
                purchase = counts_of(advice)
                if previous and previous.units and advice.units:
                    before, now = counts_of(previous) * VALUE, purchase * VALUE
                    results["the chief unit changes"][at].append(float(before.argmax() != now.argmax()))
                    results["share of the mix that moves"][at].append(
                        abs(before / before.sum() - now / now.sum()).sum() / 2
                    )
                previous = advice
                own, enemy = both[player] | {"spent": purchase @ VALUE}, both[1 - player]
                if step % ahead or step + ahead >= len(states) or not own["spent"] * enemy["own_counts"][ARMY].sum():
                    continue
                chosen[f"{own['race'][0]}v{enemy['race'][0]}"].update(
                    {UNITS[IDS[name]].label: count * UNITS[IDS[name]].value for name, count in advice.units.items()}
                )
                advised = margin(own, enemy, purchase)
                for name, other in baselines(own, states[step + ahead][player]).items():
                    gain = advised - margin(own, enemy, other)
                    results[f"does better than {name}"][at].append((1 + np.sign(gain)) / 2)
                    results[f"margin gained over {name}"][at].append(gain)
    print(f"Army advice, {len(games)} held-out games, {len(times)} reports")
    for name, (median, high) in zip(("first call", "best of 3"), np.quantile(times, [0.5, 0.99], 0).T, strict=True):
        print(f"  {name}: median {median:.3f} ms, 99th percentile {high:.3f} ms")
    for name, values in sorted(results.items()):
        print(f"  {name}: {mean_by_game(values)} of {sum(map(len, values))}")
    for matchup, worth in sorted(chosen.items()):
        print(f"  {matchup}: " + ", ".join(f"{name} {part / worth.total():.0%}" for name, part in worth.most_common(5)))


def main() -> None:
    print(f"Compiling, or loading from the cache: {timed(warm_up)[1] / 1000:.1f} s")
    simulator_speed()
    humans, bots = ([*map(read_recording, sorted((DATA / name).glob("*.npz")))] for name in ("recordings", "bot-games"))
    if not humans or not bots:
        raise SystemExit(f"{DATA} lacks recordings or bot-games: set COMSAT_DATA")
    game_speed(humans)
    winners("held-out human games", humans[1::2])
    winners("bot games", bots)
    bot_skill(bots)
    counters, milliseconds = timed(fit_counters)
    print(f"Fitting the counters: {milliseconds / 1000:.2f} s")
    army_advice(humans[1::2], counters)


if __name__ == "__main__":
    main()
