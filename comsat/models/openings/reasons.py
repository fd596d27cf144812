"""The evidence for an opening, in a player's words."""

from functools import cache

from comsat.features.states import States
from comsat.game.clock import OPENING_FRAMES, clock
from comsat.game.rules import DEPOTS, UNITS, Race
from comsat.models.facts.reasons import EXACT_FRAMES, started
from comsat.models.openings.symbols import alphabet_of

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


def built_nothing(states: States, race: Race) -> bool:
    """Whether most of their main was searched, late enough for any build to show, and held only the first depot."""
    searched = states.column("looked.main_most").item() >= _IDLE_FRAMES
    return (
        searched
        and not states.column("killed_buildings").item()
        and 0 < states.column("seen_building_value").item() <= UNITS[DEPOTS[race]].value
    )


def reason_for(states: States, race: Race, rush: str | None, unfamiliar: bool) -> str:
    """Of the first state. `rush` is the reason for one."""
    vector, at = states.vectors[0].tolist(), states.layout.at
    if not vector[at["scouted"]]:
        return NOTHING_SCOUTED
    clues = []
    for name, label in clue_labels(race).items():
        if f"started_by.{name}" in at and (by := vector[at[f"started_by.{name}"]]):
            after = vector[at[f"started_after.{name}"]]
            if (after if by - after <= EXACT_FRAMES else by) < OPENING_FRAMES:
                clues.append((by, started(label, after, by)))
    parts = [text for _, text in sorted(clues)[:_MOST_CLUES]]
    looked = vector[at["looked.natural"]]
    if looked >= _NATURAL_FRAMES and not vector[at["natural_taken"]]:
        parts.append(_NO_NATURAL.format(clock(looked)))
    if vector[at["depot_in_our_base"]]:
        parts.append(_DEPOT_IN_OUR_BASE.format(UNITS[DEPOTS[race]].label))
    if frame := vector[at["gas_steal"]]:
        parts.append(_GAS_STOLEN.format(clock(frame)))
    if built_nothing(states, race):
        parts.insert(0, _NO_BUILDINGS)
    parts = parts or [_NOTHING_TELLING]
    return "; ".join([*parts, *([rush] if rush else []), *([_UNFAMILIAR] if unfamiliar else [])])
