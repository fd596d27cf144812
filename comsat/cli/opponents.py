from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from comsat.cli.common import Json, ModelPath, ReadDir, WriteDir, each, each_source, names_there, print_json, tell
from comsat.errors import ComsatError

if TYPE_CHECKING:
    from comsat.agent.history import Histories
    from comsat.models.model import Model
    from comsat.replays.sources import Source


def opponents(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME...] | learn PATH...", help="By default, everyone.")
    ] = None,
    me: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="For learn: the bot's name in the games. It may be repeated."),
    ] = None,
    read_dir: ReadDir = None,
    write_dir: WriteDir = None,
    model: ModelPath = None,
    as_json: Json = False,
) -> None:
    """Show what is remembered of each opponent, or learn them from replays and recordings."""
    from comsat.agent.history import Histories, History, merged, read_history
    from comsat.folders import data_folder
    from comsat.models.model import load_model
    from comsat.views.outlines import outline_opponent
    from comsat.views.terminal.games import show_opponent

    loaded, folder = load_model(model), write_dir or read_dir or data_folder()
    histories = Histories(read_dir or folder, folder)
    # An opponent may be called "learn" too.
    if names and names[0] == "learn" and (me or not histories.load("learn").games):
        _learn(names[1:], me or [], histories, loaded, as_json)
        return
    if me:
        raise ComsatError("--me goes with learn: comsat opponents learn PATH... --me NAME")
    found: dict[str, list[History]] = defaultdict(list)

    def read(path: Path) -> None:
        history = read_history(path)
        if not names or history.opponent.casefold() in map(str.casefold, names):
            found[history.opponent].append(history)

    try:
        each(histories.files(), str, read, as_json)
    finally:
        for name in sorted(found):
            (print_json if as_json else show_opponent)(outline_opponent(merged(name, found[name]), loaded))
    folders = " or ".join(map(str, histories.folders))
    if unknown := [name for name in names or () if name.casefold() not in map(str.casefold, found)]:
        raise ComsatError(f"no history of {', '.join(unknown)} in {folders}")
    if not found:
        tell(
            f"No histories in {folders} yet. "
            f"`comsat serve` writes them as a bot plays, and `comsat opponents learn` from replays."
        )


def _learn(paths: list[str], me: list[str], histories: "Histories", model: "Model", as_json: bool) -> None:
    from comsat.agent.history import PastGame, can_be_remembered
    from comsat.game.recording import Recording
    from comsat.game.summary import summarise
    from comsat.replays.games import parse_game
    from comsat.review.past_games import new_games, past_game_of

    if not paths:
        raise ComsatError("give the games: comsat opponents learn PATH... --me NAME")
    found: dict[str, list[PastGame]] = defaultdict(list)
    players, skipped, mine = Counter[str](), Counter[str](), {name.casefold() for name in me}

    def read(source: "Source") -> None:
        content = source.read()
        parsed = parse_game(content)
        game, recording = (summarise(parsed), parsed) if isinstance(parsed, Recording) else (parsed, None)
        players.update({player.name for player in game.players})
        seats = [at for at, player in enumerate(game.players) if player.name.casefold() in mine]
        if game.unfit or len(game.players) != 2:
            skipped[game.unfit or "game that is no 1v1"] += 1
        elif len(seats) != 1:
            skipped["game against itself" if seats else "game that the bot is not in"] += 1
        elif any(player.race == "Unknown" for player in game.players):
            skipped["game in which a Random player was never seen"] += 1
        elif not can_be_remembered(opponent := game.players[1 - seats[0]].name):
            skipped["game against an opponent with no name"] += 1
        else:
            found[opponent].append(past_game_of(model, game, recording, seats[0], content))

    try:
        each_source(paths, read, as_json)
    finally:
        for opponent, games in sorted(found.items()):
            known = histories.load(opponent).games
            if new := new_games(known, games):
                histories.add(opponent, *new)
            if as_json:
                print_json({"opponent": opponent, "added": len(new), "games": len(known) + len(new)})
            else:
                tell(f"{opponent}: {len(new)} added, {len(known) + len(new)} in all")
        if players and not mine & {name.casefold() for name in players}:
            problem = f"nobody is named {' or '.join(me)}" if me else "give the bot's name with --me"
            raise ComsatError(f"{problem}. {names_there(players)}")
        for reason, count in skipped.most_common():
            tell(f"skipped {count}: {reason}", "yellow")
    tell(f"The histories are in {histories.write_dir}.")
