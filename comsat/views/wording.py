"""Times and names as the views say them."""

from collections.abc import Sequence

from comsat.game.clock import clock
from comsat.game.rules import UNITS

THIN_GAMES = 10  # a figure that rests on fewer is shown as thin
_LABELS = {unit.name: unit.label for unit in UNITS.values()}
_LABELS |= {
    "Metabolic_Boost": "zergling speed",
    "Muscular_Augments": "hydralisk speed",
    "Grooved_Spines": "hydralisk range",
    "Ventral_Sacs": "overlord drops",
    "Leg_Enhancements": "zealot speed",
    "Singularity_Charge": "dragoon range",
    "Ion_Thrusters": "vulture speed",
    "U_238_Shells": "marine range",
    "Tank_Siege_Mode": "siege mode",
}
_ORDINALS = {1: "", 2: "second ", 3: "third ", 4: "fourth ", 5: "fifth ", 6: "sixth "}


def when(frame: float) -> str:
    return f"{clock(frame)} (frame {round(frame)})"


def label_of(name: str) -> str:
    """A unit type or a piece of research in a sentence, from BWAPI's name."""
    return _LABELS.get(name) or name.replace("_", " ").lower()


def nth(label: str, copy: int) -> str:
    return _ORDINALS.get(copy, f"{copy}th ") + label


def capital(text: str) -> str:
    """Unlike `str.capitalize`, it leaves "SCV" whole."""
    return text[:1].upper() + text[1:]


def plural(noun: str) -> str:
    if noun.endswith(("templar", "scourge", "barracks", "archives", "ops")):
        return noun
    if noun.endswith("y") and not noun.endswith("ay"):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith("s") else "s")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def fact_name(fact: str) -> str:
    return fact.replace("_", " ")


def distinct_names(names: Sequence[str]) -> list[str]:
    """Players who share a name, as in self-play, are told apart by the number that `--player` takes."""
    folded = [name.casefold() for name in names]
    return [name + f" (player {at})" * (folded.count(folded[at]) > 1) for at, name in enumerate(names)]


def some_of(count: int, of: int) -> str:
    """Of the games that a sentence is about."""
    if count < of:
        return f"{count} of the {of}"
    return {1: "that game", 2: "both"}.get(of, f"all {of}")


def race_name(race: str) -> str:
    return "Random" if race == "Unknown" else race
