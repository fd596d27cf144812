"""Tally the metagame of some games, under a model's openings and archetypes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Literal

from comsat.game.rules import RACES
from comsat.models.armies.archetypes import army_in
from comsat.models.meta import Tally
from comsat.models.model import Side, side_name
from comsat.training.examples import GameExamples
from comsat.training.players import PlayerExamples, seats_of

UNDATED, OTHER_MAPS = "undated", "other maps"
_MOST_MAPS = 12
# What sets the editions of one map apart: a count of players, a league's tag, a version.
_EDITION = re.compile(r"^\(\d\)|\|.*?\||\biccup\b|[ _]*v?\d+(\.\d+)*[a-z]?\s*$", re.IGNORECASE)


def map_family(name: str) -> str:
    return " ".join(_EDITION.sub(" ", name).replace("_", " ").split()).title() or name


def tally(games: Sequence[GameExamples], sides: Mapping[str, Side]) -> list[Tally]:
    tallies: list[Tally] = []
    for race, enemy in product(RACES, RACES):
        seats = [seat for seat in seats_of(games, race, enemy) if seat.has_opening]
        side = sides[side_name(race, enemy)]
        openings = [side.catalogue.ids[at] for at in side.catalogue.label([seat.summary for seat in seats])]
        played = list(zip(openings, (list(_archetypes(seat, side)) for seat in seats), strict=True))
        years = [str(date.year) if (date := seat.game.summary.date) else UNDATED for seat in seats]
        maps = [map_family(seat.game.summary.map) for seat in seats]
        common = {name for name, count in Counter(maps).most_common(_MOST_MAPS) if count > 1}
        tallies += _grouped(side_name(race, enemy), "year", years, played)
        tallies += _grouped(
            side_name(race, enemy), "map", [name if name in common else OTHER_MAPS for name in maps], played
        )
    return tallies


def _archetypes(seat: PlayerExamples, side: Side) -> Iterator[str]:
    for phase in side.phases if seat.player in seat.game.armies else ():
        if (army := army_in(seat.game.armies[seat.player], phase.name)) is not None:
            yield phase.archetypes[phase.label(army[None]).item()].id


def _grouped(
    side: str, by: Literal["year", "map"], groups: list[str], played: list[tuple[str, list[str]]]
) -> list[Tally]:
    members = defaultdict(list)
    for group, build in zip(groups, played, strict=True):
        members[group].append(build)
    order = sorted(members, key=lambda group: (group == OTHER_MAPS, -len(members[group]) if by == "map" else 0, group))
    return [
        Tally(
            side,
            by,
            group,
            len(members[group]),
            Counter(opening for opening, _ in members[group]),
            Counter(id_ for _, ids in members[group] for id_ in ids),
        )
        for group in order
    ]
