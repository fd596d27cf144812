"""Each kind of enemy unit, and each need for detection or anti-air, beside what Comsat had said of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from comsat.game.rules import CANONICAL, UNITS
from comsat.game.tech import arrivals_of, tech_tree
from comsat.models.threats.curves import HORIZON, LIKELY
from comsat.models.threats.targets import DANGERS, NEEDS
from comsat.review.deaths import Death
from comsat.review.timeline import GameTimeline
from comsat.review.warnings import Alert, Said, alert_of

_LEAST_PEAK = 0.25
_IDS = {unit.name: int(CANONICAL[unit.id]) for unit in UNITS.values()}


class Course(NamedTuple):
    """One kind of unit. `arrived` is when the first was finished, and None also where the truth is not known."""

    unit: str
    chances: list[float]  # at each report
    arrived: int | None
    seen: int | None
    alert: Alert | None  # None unless it is known to have come
    warned: int | None  # the start of the alert's warning, or of the first one if it has none
    false_alarm: bool


class Need(NamedTuple):
    """Detection or anti-air, from when the first attacker that calls for it was finished."""

    frame: int
    unit: str
    alert: Alert


class Threats:
    """`losses` are the advised player's deaths, in order of time."""

    def __init__(self, timeline: GameTimeline, losses: Sequence[Death]) -> None:
        self._timeline, self._losses = timeline, losses
        self._arrivals = _arrivals(timeline)
        said = [{threat.unit: threat.probability for threat in report.threats} for report in timeline.reports]
        self._chances = {unit: [each.get(unit, 0) for each in said] for unit in said[-1]}

    def courses(self) -> list[Course]:
        """The units that came or were feared, earliest first."""
        found = [self._course(unit, chances) for unit, chances in self._chances.items()]
        found = [course for course in found if course.alert or max(course.chances) >= _LEAST_PEAK]
        never = self._timeline.frame + 2
        return sorted(found, key=lambda course: course.arrived or course.seen or never - max(course.chances))

    def needs(self) -> list[Need]:
        """Of those that the enemy really called for."""
        if (race := self._timeline.enemy_race) == "Unknown":
            return []
        needs = []
        for need in NEEDS:
            dangers = [danger.parts for danger in DANGERS[race] if danger.need == need and danger.attacker]
            came = {max(map(self._arrivals.__getitem__, parts)): parts for parts in dangers if self._came(parts)}
            if came:
                needs.append(self._need(need, min(came), came[min(came)]))
        return needs

    def _course(self, unit: str, chances: list[float]) -> Course:
        timeline = self._timeline
        said = [Said(report.frame, chance) for report, chance in zip(timeline.reports, chances, strict=True)]
        arrived, seen = self._arrivals.get(unit), timeline.first_seen(unit)
        if came := arrived or seen:
            loss = self._first_loss(unit)
            alert = alert_of(unit, said, loss or came, loss is not None, seen)
            return Course(
                unit, chances, arrived, seen, alert, alert.late if alert.frame is None else alert.frame, False
            )
        warned = next((each.frame for each in said if each.signal), None)
        waited = timeline.whole and timeline.over and warned is not None and warned + HORIZON <= timeline.frame
        return Course(unit, chances, None, None, None, warned, waited)

    def _need(self, need: str, frame: int, parts: tuple[str, ...]) -> Need:
        """A warning of the unit is one of the need too, unless it calls for that only with some research."""
        timeline, (unit, *research) = self._timeline, parts
        said = [
            Said(report.frame, getattr(report.needs, need).probability, "chance" if foretold else None)
            for report, chance in zip(timeline.reports, self._chances.get(unit, ()), strict=False)
            for foretold in [chance >= LIKELY and not research]
        ]
        sightings = [at for part in parts if (at := timeline.first_seen(part))]
        loss, seen = self._first_loss(unit, frame), max(sightings) if len(sightings) == len(parts) else None
        return Need(frame, unit, alert_of(need, said, loss or frame, loss is not None, seen))

    def _came(self, parts: tuple[str, ...]) -> bool:
        return all(part in self._arrivals for part in parts)

    def _first_loss(self, unit: str, since: int = 0) -> int | None:
        return next((each.frame for each in self._losses if _IDS[unit] in each.killers and each.frame >= since), None)


def _arrivals(timeline: GameTimeline) -> dict[str, int]:
    """When the enemy first finished each thing, by name. Empty if the truth is not known."""
    if not timeline.whole or (race := timeline.enemy_race) == "Unknown":
        return {}
    frames = arrivals_of(timeline.rows, 1 - timeline.setup.player, race)
    return {name: int(frames[node]) for name, node in tech_tree(race).index.items() if np.isfinite(frames[node])}
