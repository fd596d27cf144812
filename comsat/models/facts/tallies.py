"""How many came, and when: the army and workers that were seen, beside what each known build had by then.

A count bounds the economy behind it, so this tells something even of an enemy whose base was never scouted.
"""

from functools import cache
from math import inf, log1p

import numpy as np

from comsat.features.layout import Layout
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES, ITEM_CODES, MOST_COPIES
from comsat.game.facts.starts import BY, ITEM, VISIT
from comsat.game.pressure import PRESSURE_VALUE, attack_threshold
from comsat.game.rules import FIRST_UNITS, TYPE_IDS, WORKERS, Race, by_type
from comsat.kernels import clip, kernel
from comsat.storage import Array

ARMY, WORKER_COUNT, VISITORS = range(3)
UNTOLD = -1
# A tally is kept as a level, which is this many times the log of 1 plus its count in these units.
LEVELS_PER_NAT = 24.0
TALLY_UNITS = 100.0, 2.0, 100.0
MOST_NATS = 2.0  # by which a tally can miss
MOST_WORKERS = FIRST_UNITS[WORKERS["Zerg"]] + MOST_COPIES
WORKER_VALUE = 50.0
_REPORTS = FACT_FRAMES // REPORT_FRAMES + 1
_VALUE = np.pad(PRESSURE_VALUE, (0, ITEM_CODES - TYPE_IDS))
_FRAMES = np.pad(by_type(lambda unit: unit.frames, int), (0, ITEM_CODES - TYPE_IDS))
TALLY_FEATURES = (
    *("frame", "looked.main_half", "seen_army_value", "killed", "killed_buildings"),
    *("seen_workers", "killed_workers", "peak_pressure"),
)


def counts_of(race: Race, starts: Array, ends: Array) -> Array:
    """(tallies, reports, builds). `starts` has the builds' tables, which end at `ends`."""
    builds, items = np.repeat(np.arange(len(ends)), np.diff(ends, prepend=0)), starts[:, ITEM]
    visit, is_worker = starts[:, VISIT] > 0, items == WORKERS[race]
    frames = starts[:, BY] + _FRAMES[items] * ~visit
    counts = np.zeros((len(TALLY_UNITS), _REPORTS + 1, len(ends)))
    tally = np.where(visit, VISITORS, np.where(is_worker, WORKER_COUNT, ARMY))
    report = (-(-frames // REPORT_FRAMES)).clip(0, _REPORTS)
    np.add.at(counts, (tally, report, builds), _VALUE[items] + (is_worker & ~visit))
    counts[WORKER_COUNT, 0] += FIRST_UNITS[WORKERS[race]]
    return counts[:, :-1].cumsum(1)


def tallies_of(race: Race, starts: Array, ends: Array, has_visits: Array) -> Array:
    """Those counts, as levels."""
    levels = LEVELS_PER_NAT * np.log1p(counts_of(race, starts, ends) / np.array(TALLY_UNITS)[:, None, None])
    levels[VISITORS, :, ~has_visits] = UNTOLD
    return levels.round().clip(UNTOLD, 127).astype(np.int8)


def charge_tallies(states: States, tallies: Array, costs: Array, scores: Array) -> None:
    """`costs` has a row for each tally: what a nat costs by which a build falls short, and by which it is over."""
    _charge(states.vectors, _columns(states.layout), attack_threshold(states.frames), tallies, costs, scores)


@cache
def _columns(layout: Layout) -> Array:
    return np.array([layout.at[name] for name in TALLY_FEATURES])


_FRAME, _LOOKED, _SEEN_ARMY, _KILLED, _KILLED_BUILDINGS, _SEEN_WORKERS, _KILLED_WORKERS, _PEAK = range(8)


@kernel
def _charge(vectors: Array, columns: Array, thresholds: Array, tallies: Array, costs: Array, scores: Array) -> None:
    """A build is short of what was seen by now. It is over if it had more at the last look, or more came to us."""
    for state in range(len(vectors)):
        vector = vectors[state]
        now = clip(int(vector[columns[_FRAME]]) // REPORT_FRAMES, 0, _REPORTS - 1)
        looked = clip(int(vector[columns[_LOOKED]]) // REPORT_FRAMES, 0, _REPORTS - 1)
        killed_workers = vector[columns[_KILLED_WORKERS]]
        killed_army = vector[columns[_KILLED]] - vector[columns[_KILLED_BUILDINGS]] - WORKER_VALUE * killed_workers
        counts = (
            clip(vector[columns[_SEEN_ARMY]] + killed_army, 0, inf),
            clip(vector[columns[_SEEN_WORKERS]] + killed_workers, 0, MOST_WORKERS),
            clip(vector[columns[_PEAK]] * thresholds[state], 0, inf),
        )
        for tally in range(len(counts)):
            level = LEVELS_PER_NAT * log1p(counts[tally] / TALLY_UNITS[tally])
            then = now if tally == VISITORS else looked * (counts[WORKER_COUNT] > 0)
            short, over = costs[tally, 0] / LEVELS_PER_NAT, costs[tally, 1] / LEVELS_PER_NAT * (then > 0)
            for build in range(tallies.shape[2]):
                cost = short * clip(level - tallies[tally, now, build], 0.0, MOST_NATS * LEVELS_PER_NAT)
                cost += over * clip(tallies[tally, then, build] - level, 0.0, MOST_NATS * LEVELS_PER_NAT)
                scores[state, build] -= cost * (tallies[tally, now, build] != UNTOLD)
