"""Where to look next: the place whose look is expected to remove the most doubt, in bits of entropy."""

from collections.abc import Mapping, Sequence
from math import exp, log2
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from comsat.agent.reports import Place, Scout, Threat
from comsat.combat.orders import plural
from comsat.features.observer import Observer
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.header import Point
from comsat.game.rules import UNITS, Race
from comsat.maps.atlas import BASE_RADIUS, CELL, Atlas, Start
from comsat.maps.ground import TILE
from comsat.models.facts.questions import STEP_FRAMES, Question

WALK_FRAMES = 480  # until a scout that is sent now is there
STALE_FRAMES = 2880.0  # a look counts less by e for this many frames since
LEAST_BITS = 0.25  # for which a look is advised
LOYALTY = 1.25  # the place advised last counts this much more, so that a scout is not turned round for little
TECH_SHARE = 0.25  # of the doubt over a threat, that a look at the main removes
PROXY_UNTIL = 7200
PROXY_SHARES = 0.45, 0.35, 0.2  # of proxies: in the middle of the map, in front of our natural, and at it
PROXY_BITS, FINDING_BITS = 2.0, 6.0  # whether there is one weighs this many facts; where a sure one is, this many bits
NATURAL_FROM, THIRD_FROM, EXPANDING_FRAMES = 4320, 7200, 7200.0  # the last is the mean wait for another base
THIRD_SHARES = 0.5, 0.3, 0.2, 0.15, 0.1, 0.1  # of new bases, at the free sites from the nearest on
BASE_BITS = 1.5  # a hidden base weighs this many facts
SETTLED = 0.011  # a chance this near to 0 or 1 is as sure as a report gets

WHERE = "is this where they started?"
EXPANDED = "have they taken their natural?"
ANOTHER_BASE = "have they taken another base?"
THREAT_QUESTIONS = {unit.name: f"are they going for {plural(id_)}?" for id_, unit in UNITS.items() if unit.supply}


class Sight(NamedTuple):
    """A place that could be looked at."""

    place: Place
    position: Point
    last: int = 0  # the frame of the last look
    doubts: tuple[tuple[float, str], ...] = ()  # in bits, with the question: those that no chance of a report bears on
    share: float = 0  # of proxies


class _Look(NamedTuple):
    bits: float
    question: str
    sight: Sight


class ScoutAdviser:
    def __init__(self, questions: Mapping[Race, Sequence[Question]]) -> None:
        self._questions = questions
        self._last: Place | None = None

    def advise(
        self,
        frame: int,
        sights: Sequence[Sight],
        races: Sequence[Race],
        facts: Mapping[str, float],
        threats: Sequence[Threat],
    ) -> Scout | None:
        """None if no look would tell much."""
        asked = [each for race in races for each in self._questions[race]] if frame <= FACT_FRAMES else []
        looks = [
            _Look(sum([bits for bits, _ in doubts]), max(doubts, key=itemgetter(0))[1], sight)
            for sight in sights
            if (doubts := [*_doubts(sight, frame, asked, facts, threats), *sight.doubts])
        ]
        best = max(looks, key=lambda look: look.bits * (LOYALTY if look.sight.place == self._last else 1), default=None)
        if best is None or best.bits < LEAST_BITS:
            self._last = None
            return None
        self._last, (x, y) = best.sight.place, best.sight.position
        return Scout(place=best.sight.place, x=x, y=y, question=best.question)


class Survey:
    """Lists the sights, from what the observer knows of the map."""

    def __init__(self, observer: Observer, atlas: Atlas) -> None:
        self._scouting, self._own, self._atlas = observer.scouting, observer.own_state.unit_counts, atlas
        own = self._scouting.home.own
        self._proxy_ground = _proxy_ground(atlas, own) if own else []
        self._sites: dict[Start, list[int]] = {}

    def sights(self, frame: int) -> list[Sight]:
        start = self._scouting.home.start
        sights = self._at_home(frame, start) if start else self._at_starts()
        if frame <= PROXY_UNTIL and not self._scouting.clues.proxies:
            spots = zip(PROXY_SHARES, self._proxy_ground, strict=False)
            sights += [Sight("proxy", spot, self._scouting.looks.at(*spot), share=share) for share, spot in spots]
        return sights

    def _at_starts(self) -> list[Sight]:
        """The nearest that may be theirs. Every other question waits on it."""
        home = self._scouting.home
        if not home.candidates:
            return []
        nearest = min(home.candidates, key=lambda each: self._atlas.walk(each, *self._own.home))
        return [Sight("start", nearest.centre, doubts=((1 + log2(len(home.candidates)), WHERE),))]

    def _at_home(self, frame: int, start: Start) -> list[Sight]:
        looks, last, position = self._scouting.looks, int(self._scouting.looked_main_half()), start.centre
        if looks.at(*position) > last:
            position = _watched(self._atlas, start.main_cells[looks.frames[start.main_cells].argmin()].item())
        sights = [Sight("main", position, last)]
        if start.natural:
            last = looks.at(*start.natural)
            doubt = _base_bits(frame - max(last, NATURAL_FROM), 1), EXPANDED
            sights.append(Sight("natural", start.natural, last, () if self._scouting.natural_taken() else (doubt,)))
        if frame > THIRD_FROM:
            taken = (self._scouting.unit_counts.held | self._own.held).tolist()
            free = (self._atlas.bases[site].centre for site in self._sites_of(start) if not taken[site])
            thirds = (
                (_base_bits(frame - max(looks.at(*site), THIRD_FROM), share), site)
                for share, site in zip(THIRD_SHARES, free, strict=False)
            )
            if best := max(thirds, key=itemgetter(0), default=None):
                sights.append(Sight("third", best[1], doubts=((best[0], ANOTHER_BASE),)))
        return sights

    def _sites_of(self, start: Start) -> list[int]:
        """The bases beyond their natural, nearest first."""
        if start not in self._sites:
            centres, home = [base.centre for base in self._atlas.bases], [start.centre, start.natural or start.centre]
            beyond = [
                at
                for at, centre in enumerate(centres)
                if all(abs(complex(*centre) - complex(*each)) > BASE_RADIUS for each in home)
            ]
            self._sites[start] = sorted(beyond, key=lambda at: self._atlas.walk(start, *centres[at]))
        return self._sites[start]


def _doubts(
    sight: Sight, frame: int, questions: Sequence[Question], facts: Mapping[str, float], threats: Sequence[Threat]
) -> list[tuple[float, str]]:
    """Those over a report's chances, that a look would remove."""
    asked = [each for each in questions if each.place == sight.place]
    if sight.place == "proxy" and asked:
        # A proxy that is all but sure leaves no doubt that it is there, but is still to be found.
        likeliest = max(asked, key=lambda each: facts[each.fact])
        chance = facts[likeliest.fact]
        doubt = PROXY_BITS * _entropy(chance * sight.share) + FINDING_BITS * chance * chance
        return [(_news(likeliest, frame, sight.last) * doubt, likeliest.text)]
    doubts = [(_entropy(facts[each.fact]) * _news(each, frame, sight.last), each.text) for each in asked]
    if sight.place == "main":
        share = TECH_SHARE * (1 - _freshness(frame, sight.last))
        doubts += [(share * _entropy(threat.probability), THREAT_QUESTIONS[threat.unit]) for threat in threats]
    return doubts


def _news(question: Question, frame: int, last: int) -> float:
    """The share of the answer that a look would show, and that the last one did not."""
    shown = question.shown
    now = shown[min((frame + WALK_FRAMES) // STEP_FRAMES, len(shown) - 1)]
    return now - shown[min(last // STEP_FRAMES, len(shown) - 1)] * _freshness(frame, last)


def _freshness(frame: int, last: int) -> float:
    return exp((last - frame) / STALE_FRAMES)


def _base_bits(unwatched: int, share: float) -> float:
    return BASE_BITS * _entropy(min(share * (1 - exp(-max(unwatched, 0) / EXPANDING_FRAMES)), 0.5))


def _entropy(chance: float) -> float:
    return -chance * log2(chance) - (1 - chance) * log2(1 - chance) if SETTLED < chance < 1 - SETTLED else 0.0


def _watched(atlas: Atlas, cell: int) -> Point:
    """The place whose being in sight counts as a look at a vision cell."""
    row, column = divmod(cell, atlas.vision_shape[1])
    return column * CELL + 5 * TILE // 2, row * CELL + 5 * TILE // 2


def _proxy_ground(atlas: Atlas, own: Start) -> list[Point]:
    """The places of `PROXY_SHARES`."""
    rows, columns = atlas.vision_shape
    watched = np.s_[2 : rows * 4 : 4, 2 : columns * 4 : 4]
    walkable = atlas.open_cells[1 : rows * 2 : 2, 1 : columns * 2 : 2]
    near = own.distances[watched] <= own.home_radius
    if not (walkable & near).any():
        return []
    down, right = np.indices((rows, columns))
    off_centre = (2 * down + 1 - rows) ** 2 + (2 * right + 1 - columns) ** 2
    cells = [np.where(ground, off_centre, np.inf).argmin().item() for ground in (walkable, walkable & near)]
    return [*(_watched(atlas, cell) for cell in cells), *([own.natural] if own.natural else [])]
