from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from comsat.cli.common import Json, ModelPath, ReadDir, WriteDir, each, names_there, print_json, tell
from comsat.errors import ComsatError

if TYPE_CHECKING:
    from comsat.agent.history import Histories
    from comsat.models.model import Model
    from comsat.review.learning import Lesson


def opponents(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME...] | learn PATH...", help="By default, everyone.")
    ] = None,
    me: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="For learn: the bot's name, if it is in the games. It may be repeated."),
    ] = None,
    read_dir: ReadDir = None,
    write_dir: WriteDir = None,
    model: ModelPath = None,
    as_json: Json = False,
) -> None:
    """Show what is remembered of each opponent, or learn them from anyone's replays and recordings."""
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
    from comsat.ladders.folder import LadderFolder
    from comsat.review.learning import Learner

    if not paths:
        raise ComsatError("give the games: comsat opponents learn PATH... [--me NAME]")
    folder, mine = LadderFolder(paths), {name.casefold() for name in me}
    learner = Learner(model, histories, folder, mine)
    steps = [(source.name, partial(learner.take_game, source)) for source in folder.games]
    steps += [(source.name, partial(learner.take_history, source)) for source in folder.histories]
    steps += [(file, partial(_fail, error)) for file, error in folder.errors.items()]
    try:
        each(steps, lambda step: step[0], lambda step: step[1](), as_json)
    finally:
        if me and learner.players and not mine & {name.casefold() for name in learner.players}:
            tell(f"Nobody is named {' or '.join(me)}, so no result is kept. {names_there(learner.players)}", "yellow")
        elif learner.players and not me:
            tell("With no --me, these are taken as others' games, and no result is kept.", "yellow")
        for opponent, lesson in sorted(learner.lessons().items()):
            if lesson.games:
                histories.add(opponent, *lesson.games)
            _tell_lesson(opponent, lesson, len(histories.load(opponent).games), as_json)
        for remark in *folder.remarks, *(f"skipped {count}: {why}" for why, count in learner.skipped.most_common()):
            tell(remark, "yellow")
    tell(f"The histories are in {histories.write_dir}.")


def _fail(error: str) -> None:
    raise ComsatError(error)


def _tell_lesson(opponent: str, lesson: "Lesson", games: int, as_json: bool) -> None:
    changed = {key: count for key, count in (("corrected", lesson.corrected), ("filled", lesson.filled)) if count}
    if as_json:
        print_json({"opponent": opponent, "added": lesson.added, "games": games} | changed)
    else:
        words = {"corrected": "with the result corrected", "filled": "filled in"}
        changes = "".join(f"{count} {words[key]}, " for key, count in changed.items())
        tell(f"{opponent}: {lesson.added} added, {changes}{games} in all")
