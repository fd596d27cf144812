"""A game in outline, players' skill, and what is remembered of opponents."""

from collections.abc import Sequence
from typing import Any

from comsat.game.clock import OPENING_FRAMES, clock
from comsat.game.outcome import Outcome
from comsat.game.rules import UNITS
from comsat.views.terminal.console import console, plain, table
from comsat.views.verdicts import result_of
from comsat.views.wording import label_of

_STEADY, _FAIRLY_STEADY = 0.8, 0.5  # of games that repeat the build of the one before
_LEAST_CHANCE = 0.3
_BUILDINGS = {unit.name: unit.label for unit in UNITS.values() if unit.building}


def show_game(game: dict[str, Any], outcome: Outcome) -> None:
    """`game` is as `comsat inspect --json` prints it."""
    out, players = console(), game["players"]
    winner = result_of([player["name"] for player in players], outcome)
    out.print(plain(game["file"]), style="bold", soft_wrap=True)
    about = [
        game["map"],
        f"{clock(game['frames'])} ({game['frames']} frames)",
        game["date"],
        winner,
        game["skipped"] and f"not for training: {game['skipped']}",
    ]
    out.print(plain("  " + ", ".join(str(part) for part in about if part)))
    for at, player in enumerate(players):
        out.print(
            plain(
                f"  {at}: {player['name']} ({player['race']})" + (f"  {player['opening']}" if player["opening"] else "")
            ),
            style="cyan",
        )
        steps = [
            f"{clock(step['frame'])} {_BUILDINGS[step['type']]}"
            for step in player["build"]
            if step["frame"] < OPENING_FRAMES and step["type"] in _BUILDINGS
        ]
        out.print("     " + (", ".join(steps) or "no buildings on record"), soft_wrap=True)
        if facts := [name for name, truth in player["facts"].items() if truth]:
            out.print(plain("     facts: " + ", ".join(facts)), style="bold", soft_wrap=True)


def show_skill(players: Sequence[Any]) -> None:
    def cell(estimate: Any) -> str:
        return f"{estimate.value:.1f}" + (
            "" if estimate.low is None else f" ({estimate.low:.1f} to {estimate.high:.1f})"
        )

    rows = (
        [player.name, player.games, player.battles, *map(cell, (player.control_variate, player.mean, player.sum))]
        for player in players
    )
    caption = "LTD2 gained over a scripted baseline, with 95% intervals from three games on. Higher is better."
    console().print(
        table(
            "Skill in battle", ["player", "games", "battles", "control variate", "mean", "sum"], rows, caption=caption
        )
    )


def show_opponent(opponent: dict[str, Any]) -> None:
    """`opponent` is as `comsat opponents --json` prints it."""
    out, watched = console(), f"; {opponent['watched']} against others" * bool(opponent["watched"])
    record = f"{opponent['games']} games, won {opponent['won']}, lost {opponent['lost']}{watched}"
    out.print(plain(f"{opponent['opponent']}: {record}"), style="bold")
    for race in opponent["races"]:
        out.print(f"  Its {race['race']} builds: {_steadiness(race)}", style="cyan", soft_wrap=True)
        for build in race["builds"]:
            ago = "played in the latest" if build["last_played"] == 1 else f"played {build['last_played']} games ago"
            out.print(plain(f"    {build['name']}: {build['games']} of {race['games']}, last {ago}"), soft_wrap=True)
            for line in _timings(build):
                out.print(plain(f"      {line}"), soft_wrap=True)
    for matchup in opponent["matchups"]:
        out.print(f"  As {matchup['race']} against {matchup['enemy_race']}", style="cyan")
        lines = {
            "expect": [f"{opening['name']} {opening['probability']:.0%}" for opening in matchup["next_opening"][:3]],
            "facts": [
                f"{name} {chance:.0%}"
                for name, chance in sorted(matchup["facts"].items(), key=lambda item: -item[1])
                if chance >= _LEAST_CHANCE
            ],
            "attacked at": [f"{clock(each['frame'])} with {each['value']:,}" for each in matchup["attacks"][-5:]],
            "lately": matchup["openings"][-5:],
            "soonest": [f"{label_of(name)} {clock(frame)}" for name, frame in matchup["soonest"].items()],
            "we played": [
                f"{name} (won {record['won']} of {record['games']})" for name, record in matchup["played"].items()
            ],
        }
        for topic, parts in lines.items():
            if parts:
                out.print(plain(f"{topic:>13}  {', '.join(parts)}"), soft_wrap=True)


def _steadiness(race: dict[str, Any]) -> str:
    followers = race["followers"]
    unclear = f"; {race['unclear']} of {race['games']} unclear" * bool(race["unclear"])
    if followers < 1:
        return f"too few games to say how steady{unclear}"
    share = race["repeats"] / followers
    word = "steady" if share >= _STEADY else "fairly steady" if share >= _FAIRLY_STEADY else "varied"
    return f"{word}, repeating its last against that race in {race['repeats']} of {followers}{unclear}"


def _timings(build: dict[str, Any]) -> list[str]:
    def when(timing: dict[str, int]) -> str:
        first, last = clock(timing["earliest"]), clock(timing["latest"])
        return clock(timing["frame"]) + f" ({first} to {last})" * (first != last)

    steps = [f"{label_of(name.partition('.')[0])} {when(timing)}" for name, timing in build["steps"].items()]
    lines = [", ".join(steps)] if steps else []
    if attack := build["attack"]:
        size = f" with {build['attack_value']:,}" if build["attack_value"] else ""
        rushes = f", as a rush in {build['rushes']}" * bool(build["rushes"])
        lines.append(f"strikes at {when(attack)}{size}: seen in {attack['games']} of {build['games']}{rushes}")
    return lines
