"""The evidence for an opening, in a player's words."""

from functools import cache

import numpy as np

from comsat.features.layout import Layout
from comsat.features.states import States
from comsat.game.clock import OPENING_FRAMES, clock
from comsat.game.rules import DEPOTS, UNITS, Race
from comsat.models.facts.reasons import EXACT_FRAMES, started
from comsat.models.openings.symbols import alphabet_of
from comsat.storage import Array

NOTHING_SCOUTED = "nothing scouted yet"
_NOTHING_TELLING = "nothing seen that tells the opening"
_NO_BUILDINGS, _NO_NATURAL = "no buildings in their main", "no natural at {}"
_DEPOT_IN_OUR_BASE, _GAS_STOLEN = "a {} in our base", "our gas stolen at {}"
_UNFAMILIAR = "unlike any known build"
_MOST_CLUES = 6
_NATURAL_FRAMES = 2400  # before this, an empty natural says nothing
_IDLE_FRAMES = 3600
_ORDINALS = ("", "second ", "third ", "fourth ")


@cache
def clue_labels(race: Race) -> dict[str, str]:
    """The words for each dated feature that tells an opening. The depot that the enemy began with is their first."""
    return {
        UNITS[type_].name + (f".{copy + 1}" if copy else ""): _ORDINALS[copy + (type_ == DEPOTS[race])]
        + UNITS[type_].label
        for type_ in alphabet_of(race).types
        for copy in range(2)
    }


@cache
def _clue_columns(layout: Layout, race: Race) -> tuple[list[str], Array]:
    """Those labels, and the columns of the frames after and by which each was started."""
    labels = {name: label for name, label in clue_labels(race).items() if f"started_by.{name}" in layout.at}
    columns = [[layout.at[f"started_{end}.{name}"] for end in ("after", "by")] for name in labels]
    return list(labels.values()), np.array(columns)


def built_nothing(states: States, race: Race) -> bool:
    """Whether most of their main was searched, late enough for any build to show, and held only the first depot."""
    searched = states.value("looked.main_most") >= _IDLE_FRAMES
    return (
        searched
        and not states.value("killed_buildings")
        and 0 < states.value("seen_building_value") <= UNITS[DEPOTS[race]].value
    )


def reason_for(states: States, race: Race, rush: str | None, unfamiliar: bool) -> str:
    """Of the first state. `rush` is the reason for one."""
    if not states.value("scouted"):
        return NOTHING_SCOUTED
    clues = []
    labels, columns = _clue_columns(states.layout, race)
    for label, (after, by) in zip(labels, states.vectors.take(columns).tolist(), strict=True):
        if by and (after if by - after <= EXACT_FRAMES else by) < OPENING_FRAMES:
            clues.append((by, started(label, after, by)))
    parts = [text for _, text in sorted(clues)[:_MOST_CLUES]]
    looked = states.value("looked.natural")
    if looked >= _NATURAL_FRAMES and not states.value("natural_taken"):
        parts.append(_NO_NATURAL.format(clock(looked)))
    if states.value("depot_in_our_base"):
        parts.append(_DEPOT_IN_OUR_BASE.format(UNITS[DEPOTS[race]].label))
    if frame := states.value("gas_steal"):
        parts.append(_GAS_STOLEN.format(clock(frame)))
    if built_nothing(states, race):
        parts.insert(0, _NO_BUILDINGS)
    parts = parts or [_NOTHING_TELLING]
    return "; ".join([*parts, *([rush] if rush else []), *([_UNFAMILIAR] if unfamiliar else [])])
