"""What a game leaves of the enemy for the history: as it was scouted, or as a file tells it in hindsight."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from comsat.agent.history import ARMY_STEP_FRAMES, MOST_VALUE
from comsat.features.states import States
from comsat.game.clock import MAX_FRAMES, REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.facts.starts import BY, HOME_NEAR, ITEM, VISIT
from comsat.game.facts.verdicts import HIGH, NEVER, OPEN, YES, Events
from comsat.game.pressure import ATTACK_FRAMES, attack_threshold
from comsat.game.rules import DEPOTS, IS_BUILDING, TYPE_IDS, UNITS, Race
from comsat.game.tech import army_types
from comsat.maps.atlas import BASE_RADIUS
from comsat.models.armies.hidden import unit_index_of
from comsat.models.facts.forecast import SETTLED, RaceFacts
from comsat.models.facts.known_builds import slot_events
from comsat.models.facts.tallies import ARMY, VISITORS, WORKER_COUNT, counts_of
from comsat.models.openings.belief import LAST_EVIDENCE_FRAME
from comsat.models.rush import is_seen
from comsat.models.threats.targets import Targets
from comsat.storage import Array

Account = dict[str, Any]  # some fields of a `PastGame`
LEAST_COUNT = 0.3  # a type of which there were never more is left out
_STEP_REPORTS = ARMY_STEP_FRAMES // REPORT_FRAMES
_LOOKS = "looked.main", "looked.main_half", "looked.main_most", "looked.natural"


def scouted_account(states: States, last: States, armies: Array, targets: Targets) -> Account:
    """`states` are those of the reports up to `FACT_FRAMES`, and `last` is the game's last.

    `armies` has the expected count of each mobile type at every `ARMY_STEP_FRAMES`.
    """
    evidence = states.named(min(LAST_EVIDENCE_FRAME // REPORT_FRAMES, len(states.frames) - 1))
    started = zip(targets.names, targets.started_by(last)[0].tolist(), targets.frames, strict=True)
    pressure = states.column("army_within.1400").astype(float) * attack_threshold(states.frames)
    lost = states.column("lost_workers")
    # A game that ended between two steps, as a lost one does, gives the next its last count.
    steps = np.minimum(np.arange(0, len(lost) + _STEP_REPORTS - 1, _STEP_REPORTS), len(lost) - 1)
    return {
        "evidence": {name: round(value, 4) for name, value in evidence.items() if value},
        "finished_by": {name: min(int(by + frames), MAX_FRAMES) for name, by, frames in started if by},
        "pressure": _whole(pressure),
        "rush": int(last.column("first_intrusion").item()) if is_seen(last).item() else None,
        "army": _army(targets.race, armies[:, unit_index_of(targets.race).army]),
        "lost_workers": _whole(lost[steps]),
    }


def told_account(race: Race, starts: Array, frames: int, has_visits: bool, facts: RaceFacts) -> Account:
    """From their true table of starts, which any file of their side tells."""
    verdicts = facts.set.verdicts(facts.set.events.true_bounds(starts, frames, has_visits)).tolist()
    return {
        "evidence": _all_seen(race, starts, min(frames, LAST_EVIDENCE_FRAME)),
        "facts": {
            name: SETTLED if verdict == YES else round(1 - SETTLED, 3)
            for name, verdict in zip(facts.names, verdicts, strict=True)
            if verdict != OPEN
        },
    }


def told_attacks(race: Race, pressure: Array, armies: Array, rush: int | None) -> Account:
    """From a recording of both sides: the true pressure, and counts of `army_types`, at each report."""
    attacks = np.flatnonzero(pressure >= attack_threshold(np.arange(len(pressure)) * REPORT_FRAMES)).tolist()
    peaks = (pressure[first : first + ATTACK_FRAMES // REPORT_FRAMES + 1].max() for first in attacks)
    kept = FACT_FRAMES // REPORT_FRAMES + 1
    return {
        "attack": (attacks[0] * REPORT_FRAMES, min(round(next(peaks)), MOST_VALUE)) if attacks else None,
        "pressure": _whole(pressure[:kept]),
        "rush": rush,
        "army": _army(race, armies[:kept:_STEP_REPORTS]),
    }


def _all_seen(race: Race, starts: Array, frame: int) -> dict[str, float]:
    """The features of a scout who saw each thing started."""
    evidence: dict[str, float] = dict.fromkeys(("frame", *_LOOKS), frame) | {"scouted": 1, "main_found": 1}
    starts, (*dated, _) = starts[starts[:, BY] <= frame], slot_events(race)
    *firsts, _ = Events(list(slot_events(race).values())).bounds(starts, 0)[:, HIGH].tolist()
    for name, first in zip(dated, firsts, strict=True):
        if first < NEVER:
            evidence |= {f"started_by.{name}": first, f"started_after.{name}": first - 1, f"first_seen.{name}": first}
    built = starts[(starts[:, VISIT] == 0) & (starts[:, ITEM] < TYPE_IDS)]
    expansions = built[(built[:, ITEM] == DEPOTS[race]) & (built[:, HOME_NEAR] > BASE_RADIUS), BY].tolist()
    evidence |= {"natural_taken": min(expansions)} if expansions else {}
    buildings = np.bincount([DEPOTS[race], *built[IS_BUILDING[built[:, ITEM]], ITEM]]).tolist()
    evidence |= {f"seen.{UNITS[type_].name}": count for type_, count in enumerate(buildings) if count}
    counts = counts_of(race, starts, np.array([len(starts)]))[:, frame // REPORT_FRAMES, 0].tolist()
    peak = round(counts[VISITORS] / float(attack_threshold(frame)), 4)
    return evidence | {"seen_army_value": counts[ARMY], "seen_workers": counts[WORKER_COUNT], "peak_pressure": peak}


def _army(race: Race, counts: Array) -> dict[str, list[float]]:
    by_type = zip(army_types(race), counts.astype(float).clip(0, 1000).T, strict=True)
    return {unit.name: series.round(1).tolist() for unit, series in by_type if series.max(initial=0) >= LEAST_COUNT}


def _whole(values: Array | Sequence[float]) -> list[int]:
    return np.clip(values, 0, MOST_VALUE).round().astype(int).tolist()
