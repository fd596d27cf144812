"""The one list of what the releases printed and was wrong. Add to its end: a later line overrules an earlier one.

A path is a program's name under `printed/`, and then keys and indices, as a failing test shows it. For many values,
give `pinned` a new name, run these tests once with `COMSAT_PIN=NAME`, and read what that writes in `corrected/`.
"""

from comsat.game.rules import UNITS
from tests.release.comparing import Correction

BY_NAME = {unit.name: unit for unit in UNITS.values()}


def is_an_army_to_build(old, new):
    """Wherever there was advice there still is: whole numbers of the bot's own race's fighters."""
    if not old:
        return not new
    (race,) = {BY_NAME[name].race for name in old}
    kinds = [BY_NAME[name] for name in new]
    return (
        bool(new)
        and all(type(count) is int and count > 0 for count in new.values())
        and all(kind.race == race and not kind.building and "worker" not in kind.traits for kind in kinds)
    )


def is_a_defence_of_the_same_danger(old, new):
    """No danger is lost, moved by over a minute or sized twice as wrong, and none that was not held is held now."""
    if not old or not new:
        return not old and not (new and new["holds"])
    return (
        all(type(new[key]) is type(value) for key, value in old.items())
        and abs(new["frame"] - old["frame"]) <= 1440
        and old["value"] / 2 <= new["value"] <= 2 * old["value"]
        and new["units"].keys() == old["units"].keys()
        and new["holds"] <= old["holds"]
    )


CORRECTIONS = [
    Correction(
        " ".join(f"{program}/*/response/army" for program in ("commands", "python_api", "python_bot", "wire")),
        "The simulator alone advised firebats against carriers. An old model now takes the bundled one's winners.",
        check=is_an_army_to_build,
    ),
    Correction(
        "commands/replay python_api/one-sided python_api/features python_api/client's?last",
        "The scout saw the ground beside the enemy's hatchery a few frames before the hatchery, so that start was "
        "ruled out for good: the main was never found, and the first hatchery was dated as a third.",
        pinned="main_found",
    ),
    Correction(
        "python_bot/advice/openings",
        "A rush is as likely as its fact, which is 0.99 once settled. A fixed rule said less.",
        pinned="settled_rush",
    ),
    Correction(
        "python_bot/advice/response",
        "It suggested an expansion against a 4-pool.",
        pinned="no_expansion_into_a_rush",
    ),
    Correction(
        "wire/7/reports/0/response",
        "A past game with two barracks and no academy was counted as the opening that names one.",
        pinned="past_opening",
    ),
    Correction(
        "5692f73/*/response/defend",
        "It held on money that might never be spent, asked for what could not be finished in time, and was silent "
        "before flyers. It now follows the learned risk, the alarm and the needs; an old export takes a stand-in.",
        check=is_a_defence_of_the_same_danger,
    ),
    Correction(
        "wire/*/reports/0/threats wire/*/reports/0/deadlines 5692f73/commands/opponents/*/facts "
        "5692f73/python_api/with?the?history 5692f73/ladder_bot/reports 5692f73/c_bot/response 5692f73/c_bot/observed",
        "With a history, memory only shifted each fact by its mean, and put a floor under threats and the attack, "
        "whether or not this game was like the earlier ones. A mean of the earlier games' last reports did better.",
        pinned="remembered_builds",
    ),
]
