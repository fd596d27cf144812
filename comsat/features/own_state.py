"""How one player stands, from their own rows: Erickson's (2014) economy, counts, map and macro skill, and more."""

from collections import deque
from math import log
from typing import NamedTuple

import numpy as np

from comsat.features.declaration import Tracker, feature, type_names
from comsat.features.losses import Losses
from comsat.features.unit_counts import Totals, UnitCounts
from comsat.game.header import Point
from comsat.game.rows import FINISHED, SAMPLE_FRAMES, Rows, of_player
from comsat.game.rules import EGG, Race
from comsat.game.tech import tech_tree
from comsat.maps.atlas import Atlas
from comsat.storage import Array

MAX_SUPPLY = 400
_LEAST_UNIT_SUPPLY = 2
_RATE_SAMPLES = 15
_TREND_REPORTS = 12
_POTENTIAL_FRAMES = 2500
_WORKER_VALUE = 50
_HAND_FRAMES = 2400
_QUICKEST_HAND, _SLOWEST_HAND = 7, 30  # in frames


class _Economy(NamedTuple):
    frame: int = 0
    player: int = 0
    minerals: int = 0
    gas: int = 0
    minerals_gathered: int = 0
    gas_gathered: int = 0
    supply_used: int = 0
    supply_total: int = 0


class OwnState(Tracker):
    """What the player has. In the full view, each also comes for the other player, after `enemy.`."""

    def __init__(self, race: Race, player: int, atlas: Atlas, start: Point | None) -> None:
        self.unit_counts = UnitCounts(player, atlas, start)
        self.research: dict[tuple[int, int], int] = {}  # the finished level of each (kind, id)
        self._player, self._open_cells = player, atlas.open_count
        self._types = np.array(tech_tree(race).types)
        self._losses = Losses(player)
        self._frame = 0
        self._past: deque[Totals] = deque(maxlen=_TREND_REPORTS + 1)
        self._economy = deque([_Economy()], _RATE_SAMPLES + 1)
        self._rates = 0.0, 0.0
        self._economy_samples = self._unspent_sum = self._blocked_frames = 0
        self._by_hand = self._has_morphed = False

    def update(self, frame: int, rows: Rows) -> None:
        """Take in this player's part of the rows up to `frame`."""
        self.unit_counts.update(frame, rows.units)
        self._past.append(self.unit_counts.totals)
        self._losses.update(rows.units, frame - self._frame)
        self._frame = frame
        if frame <= _HAND_FRAMES and not self._by_hand:
            self._check_hand(of_player(rows.units, self._player))
        for row in [_Economy._make(row) for row in rows.economy.tolist() if row[1] == self._player]:
            self._economy.append(row)
            self._economy_samples += 1
            self._unspent_sum += row.minerals + row.gas
            if row.supply_used and row.supply_total < min(MAX_SUPPLY, row.supply_used + _LEAST_UNIT_SUPPLY):
                self._blocked_frames += SAMPLE_FRAMES
        now, then = self._economy[-1], self._economy[min(1, len(self._economy) - 1)]
        span = max(now.frame - then.frame, 1)
        self._rates = (
            (now.minerals_gathered - then.minerals_gathered) / span,
            (now.gas_gathered - then.gas_gathered) / span,
        )
        for _, player, kind, id_, level, state in rows.research.tolist():
            if player == self._player and state == FINISHED:
                self.research[kind, id_] = max(level, 1)

    @feature(typical=2)
    def income(self) -> float:
        """All that was gathered, for each frame so far."""
        now = self._economy[-1]
        return (now.minerals_gathered + now.gas_gathered) / now.frame if now.frame else 0.0

    @feature()
    def unspent(self) -> float:
        """Minerals and gas in the bank."""
        return self.minerals() + self.gas()

    @feature()
    def mean_unspent(self) -> float:
        """The mean of `unspent` so far."""
        return self._unspent_sum / max(self._economy_samples, 1)

    @feature()
    def minerals(self) -> float:
        """In the bank."""
        return self._economy[-1].minerals

    @feature()
    def gas(self) -> float:
        """In the bank."""
        return self._economy[-1].gas

    @feature(typical=1.5)
    def mineral_rate(self) -> float:
        """Gathered for each frame, over the last 720."""
        return self._rates[0]

    @feature(typical=0.5)
    def gas_rate(self) -> float:
        """Gathered for each frame, over the last 720."""
        return self._rates[1]

    @feature(typical=200)
    def supply_used(self) -> float:
        """Doubled, as BWAPI gives it."""
        return self._economy[-1].supply_used

    @feature()
    def supply_total(self) -> float:
        """Doubled, as BWAPI gives it."""
        return self._economy[-1].supply_total

    @feature(typical=0.03)
    def coverage(self) -> float:
        """The share of the walkable cells of 2 by 2 tiles that hold one of the player's units."""
        return self.unit_counts.totals.cells / self._open_cells

    @feature()
    def supply_blocked(self) -> float:
        """Frames so far with no room for a unit. A maxed army does not count."""
        return self._blocked_frames

    @feature()
    def idle_production(self) -> float:
        """Finished, landed production buildings that do nothing; for Zerg, waiting larvae."""
        return self.unit_counts.totals.idle_production

    @feature()
    def queued(self) -> float:
        """Units waiting behind the one in training."""
        return self.unit_counts.totals.queued

    @feature(typical=1)
    def by_hand(self) -> float:
        """1 if the player seems human: a unit was queued by frame 2,400, or the first egg came in frames 7 to 30."""
        return self._by_hand

    @feature(typical=40)
    def workers(self) -> float:
        """A count."""
        return self.unit_counts.totals.workers

    @feature(typical=3)
    def bases(self) -> float:
        """Depots, with those that stand together counted once."""
        return self.unit_counts.totals.bases

    @feature(typical=4000)
    def army_value(self) -> float:
        """Unfinished units, cocoons and lurker eggs included."""
        return self.unit_counts.totals.army_value

    @feature(typical=4000)
    def building_value(self) -> float:
        """Unfinished buildings included."""
        return self.unit_counts.totals.building_value

    @feature(typical=6)
    def upgrades(self) -> float:
        """Finished levels of upgrades, and techs."""
        return sum(self.research.values())

    @feature(typical=1500)
    def army_reach(self) -> float:
        """The army's mean distance from home in pixels, by value."""
        return self.unit_counts.totals.army_pixels / max(self.army_value(), 1)

    @feature(typical=8000)
    def lost(self) -> float:
        """The value lost so far."""
        return self._losses.value

    @feature(typical=1000)
    def lost_lately(self) -> float:
        """The same, halving every 1,440 frames."""
        return self._losses.value_lately

    @feature(typical=15)
    def lost_workers(self) -> float:
        """A count."""
        return self._losses.workers

    @feature()
    def lost_buildings(self) -> float:
        """Their value."""
        return self._losses.building_value

    @feature()
    def frames_since_loss(self) -> float:
        """Since the last report by which something was lost, or else since the start."""
        return self._losses.frames_since

    @feature()
    def total_value(self) -> float:
        """Of the army, buildings and workers."""
        return _value_of(self._past[-1])

    @feature()
    def potential(self) -> float:
        """The army's value, half the bank, and 2,500 frames of mining."""
        return self.army_value() + self.unspent() / 2 + _POTENTIAL_FRAMES * sum(self._rates)

    @feature()
    def value_trend(self) -> float:
        """The log ratio of `total_value` to that of 2,880 frames ago, each with 1,000 added."""
        return log((self.total_value() + 1000) / (_value_of(self._past[0]) + 1000))

    @feature()
    def worker_trend(self) -> float:
        """The same of `workers`, each with 10 added."""
        return log((self.workers() + 10) / (self._past[0].workers + 10))

    @feature()
    def young_bases(self) -> float:
        """The bases held, each falling from 1 to 0 over the 20,000 frames that it takes to mine out."""
        return self.unit_counts.totals.young_bases

    @feature(members=type_names)
    def count(self) -> Array:
        """Each type of unit and building, without ammunition, larvae and eggs."""
        return self.unit_counts.alive.take(self._types)

    def _check_hand(self, units: Array) -> None:
        """A bot gives its first order at once, and has no need to queue."""
        self._by_hand = bool(np.count_nonzero(units["queue"] > 1))
        if not self._has_morphed and len(morphed := units["frame"].compress(units["type"] == EGG)):
            self._has_morphed = True
            self._by_hand |= _QUICKEST_HAND <= morphed.item(0) <= _SLOWEST_HAND


def _value_of(totals: Totals) -> float:
    return _WORKER_VALUE * totals.workers + totals.army_value + totals.building_value
