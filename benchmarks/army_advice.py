"""How the army advice fares in the simulator, beside other ways to spend the same value."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.combat import held_out, mean_by_game
from benchmarks.pages import markdown
from comsat.combat.battles import value_by_player
from comsat.combat.counters import ArmyAdvice, advise_army
from comsat.combat.duels import fit_counters, line_up
from comsat.combat.kinds import HORIZON, KINDS, RECIPES, buildings_in
from comsat.combat.profiles import levels_of
from comsat.combat.simulator import simulate
from comsat.game.clock import OPENING_FRAMES, REPORT_FRAMES
from comsat.game.live_units import LiveUnits
from comsat.game.recording import Recording, read_recording
from comsat.game.rows import COMPLETED, FINISHED, of_player
from comsat.game.rules import CANONICAL, RESEARCH, UNITS, VALUE, type_id
from comsat.storage import Array

FIGHTERS = sorted({kind.unit.id for kind in KINDS})
ARMY = [*FIGHTERS, type_id("Medic")]
IDS = {unit.name: unit.id for unit in UNITS.values()}


class NoDeadlines(NamedTuple):
    detection: int | None = None
    anti_air: int | None = None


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


def army_advice(data: Path) -> str:
    games, counters, ahead = held_out(data)[::3], fit_counters(), HORIZON // REPORT_FRAMES
    results: dict[str, list[list[float]]] = defaultdict(lambda: [[] for _ in games])
    for at, game in enumerate(games):
        states = list(situations(read_recording(game)))
        for player in (0, 1):
            previous: ArmyAdvice | None = None
            for step, both in enumerate(states):
                advice = advise_army(counters, **both[player], previous=previous)
                purchase = counts_of(advice)
                if previous and previous.units and advice.units:
                    changed = (counts_of(previous) * VALUE).argmax() != (purchase * VALUE).argmax()
                    results["the costliest type changes from one report to the next"][at].append(float(changed))
                previous = advice
                own, enemy = both[player] | {"spent": purchase @ VALUE}, both[1 - player]
                if step % ahead or step + ahead >= len(states) or not own["spent"] * enemy["own_counts"][ARMY].sum():
                    continue
                advised = margin(own, enemy, purchase)
                for name, other in baselines(own, states[step + ahead][player]).items():
                    gain = advised - margin(own, enemy, other)
                    results[f"does better than {name}"][at].append((1 + np.sign(gain)) / 2)
                    results[f"margin gained over {name}"][at].append(gain)
    rows = ([name, mean_by_game(values), f"{sum(map(len, values)):,}"] for name, values in sorted(results.items()))
    return markdown([f"The advice, in {len(games)} games", "mean", "count"], rows)
