"""The belief over the enemy's openings, beside the truth and what was scouted."""

from collections.abc import Sequence
from typing import NamedTuple

from comsat.agent.reports import Chance, Report
from comsat.features.start_times import dated_names
from comsat.game.builds import Step
from comsat.game.clock import OPENING_FRAMES, clock
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.rules import DEPOTS, UNITS
from comsat.models.openings.symbols import alphabet_of
from comsat.review.timeline import GameTimeline
from comsat.views.pages.scene import Lanes, Scene
from comsat.views.wording import capital, nth, when

_MOST_OPENINGS = 6
_LEAST_PEAK = 0.1
_CLEAR_MARGIN, _CLEAR_RATIO = 0.1, 1.5


class Verdict(NamedTuple):
    """How the belief fared against the opening that was really played."""

    name: str
    known: bool  # false for a build that fits no opening
    led_from: int | None  # from when it was clearly the likeliest, for good
    frame: int  # of the last report that is judged
    chance: float
    rival: Chance  # the likeliest other

    @property
    def missed(self) -> bool:
        return clearly_above(self.rival.probability, self.chance)


class Sighting(NamedTuple):
    """One of the enemy's buildings. Frames are 0 for what is not known."""

    label: str
    started: int
    after: int
    by: int
    seen: int


def clearly_above(chance: float, other: float) -> bool:
    return chance >= max(other + _CLEAR_MARGIN, other * _CLEAR_RATIO)


def verdict_on(reports: Sequence[Report], truth: str) -> Verdict:
    reports = [report for report in reports if report.frame <= FACT_FRAMES]
    led_from = None
    for report in reversed(reports):
        first, second, *_ = report.openings
        if first.id != truth or not clearly_above(first.probability, second.probability):
            break
        led_from = report.frame
    last = reports[-1].openings
    # A file may name one race for the enemy and show units of another.
    name, chance = next(((each.name, each.probability) for each in last if each.id == truth), (truth, 0.0))
    return Verdict(
        name,
        not truth.endswith(".other"),
        led_from,
        reports[-1].frame,
        chance,
        next(each for each in last if each.id != truth),
    )


def belief_scene(timeline: GameTimeline, truth: str | None) -> Scene:
    reports = [report for report in timeline.reports if report.frame <= FACT_FRAMES]
    frames = [report.frame for report in reports]
    names = {opening.id: opening.name for opening in reports[0].openings}
    beliefs = [{opening.id: opening.probability for opening in report.openings} for report in reports]
    series = {id_: [belief.get(id_, 0) for belief in beliefs] for id_ in names}
    ranked = sorted(series, key=lambda id_: (id_ != truth, -max(series[id_])))[:_MOST_OPENINGS]
    shown = [id_ for id_ in ranked if id_ == truth or max(series[id_]) >= _LEAST_PEAK]
    lanes = Lanes(0, min(timeline.frame, FACT_FRAMES))
    for id_ in sorted(shown, key=lambda id_: (id_ != truth, -series[id_][-1])):
        played = id_ == truth
        lanes.add(names[id_] + " ◆ played" * played, 30, f"{series[id_][-1]:.0%}", bold=played)
        lanes.fill(frames, series[id_], "enemy" if played else "own")
    rest = [max(1 - sum(belief.get(id_, 0) for id_ in shown), 0) for belief in beliefs]
    lanes.add(f"The {len(names) - len(shown)} others together", 30, f"{rest[-1]:.0%}")
    lanes.fill(frames, rest, "faint")
    return lanes.scene


def sightings_of(timeline: GameTimeline, build: Sequence[Step] | None) -> list[Sighting]:
    """The buildings that tell the opening: those that were really started, if that is known, and those scouted."""
    if (race := timeline.enemy_race) == "Unknown":
        return []
    telling = {UNITS[type_].name: UNITS[type_] for type_ in alphabet_of(race).types}
    found = []
    for dated in dated_names(race):
        name, _, suffix = dated.partition(".")
        if (unit := telling.get(name)) is None:
            continue
        copy, starts = int(suffix or 1), [step.frame for step in build or [] if step.type == unit.id]
        started = starts[copy - 1] if copy <= len(starts) else 0
        after, by, seen = timeline.dates[dated]
        if 0 < (started or by) < OPENING_FRAMES:
            # Everyone begins with a depot, so the first that is built is the second.
            found.append(Sighting(nth(unit.label, copy + (unit.id == DEPOTS[race])), started, after, by, seen))
    return sorted(found, key=lambda sighting: sighting.started or sighting.by)


def scouting_scene(timeline: GameTimeline, sightings: Sequence[Sighting]) -> Scene:
    end = min(timeline.frame, FACT_FRAMES)
    lanes, unseen = Lanes(0, end), "not seen" if timeline.over else "not seen yet"
    for label, started, after, by, seen in sightings:
        note = f"seen {clock(seen)}, frame {seen}" if seen else "inferred, not seen" if by else unseen
        lanes.add(capital(label), 14, note)
        if by:
            # Wide enough to show, where a building's health dates it to the second.
            lanes.bar(after - end / 120, by + end / 120, alpha=0.4)
        if 0 < seen <= end:
            dated = f"between {when(after)} and {when(by)}" if after else f"by {when(by)}"
            lanes.mark(seen, "circle", "ink", f"First seen at {when(seen)}; judged started {dated}", hollow=True)
        if 0 < started <= end:
            lanes.mark(started, "diamond", "enemy", f"{capital(label)} really started at {when(started)}", size=14)
    return lanes.scene
