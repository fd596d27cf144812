"""Real builds of one race, and how well each fits what was scouted.

Each dated feature, such as the second gateway, is aligned with the same start in a known build. The build's score is
a log-likelihood: it loses for missing an interval, and for having what a look should have shown.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple, cast

import numpy as np
from msgspec import Struct, field

from comsat.arrays import Stored, require, require_array, require_indices
from comsat.features.layout import Layout
from comsat.features.scouting import RUSHING_WORKERS, WORKER_RUSH_FRAMES
from comsat.features.start_times import dated_names
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES, ITEM_CODES, ITEMS, Event, code_of
from comsat.game.facts.starts import COLUMNS, HOME_NEAR, ITEM, US_FAR
from comsat.game.facts.verdicts import HIGH, LOW, NEVER, ROW, Events
from comsat.game.rules import FIRST_UNITS, RACES, UNITS, WORKERS, Race, UnitType
from comsat.kernels import clip, kernel
from comsat.models.facts.tallies import charge_tallies, tallies_of
from comsat.storage import Array

MAX_KNOWN_BUILDS = 4000
# Where a start of a known build was, and so which look would have shown it.
_MAIN, _NATURAL, _AWAY, _OUR_BASE, _UNIT, _RESEARCH = range(6)
_MAIN_PIXELS, _NATURAL_PIXELS, _OUR_BASE_PIXELS = 640, 1700, 1000
_MINUTE = 1440
UNKNOWN, BOT, HUMAN, SLOWED = range(4)  # a build's origin. The last is a bot's, stretched in time
_ByOrigin = tuple[float, float, float, float]
_ShortAndOver = tuple[float, float]
_LOOKS = "frame", "looked.main", "looked.main_half", "looked.main_most", "looked.natural"


class Costs(NamedTuple):
    """In nats, but for the first two."""

    slack: float = 150.0  # frames by which an interval is missed for 1 nat
    slack_share: float = 0.12  # and this share of its frame
    late: float = 2.3  # the most for a building that is missing or too late
    early: float = 2.5  # the most for one that is too early, since another may have been seen
    unit: float = 0.6  # times those, for a unit or research
    unseen_any: float = 0.1  # for a building in a main of which any, half and most was looked at since
    unseen_half: float = 0.6
    unseen_most: float = 0.8
    unseen_natural: float = 0.4
    unseen_expansion: float = 3.0
    unseen_in_our_base: float = 4.0
    unseen_unit: float = 0.4
    unseen_long: float = 0.3
    other_matchup: float = 2.0
    ended: float = 1.4  # for each minute since its game ended, or short games would fit whatever is not seen
    # Bots meet bots and humans meet humans, so the prior is another for a player who plays by hand.
    other_matchup_by_hand: float = 2.0
    origin: _ByOrigin = (0, 0, 0, 0)
    origin_by_hand: _ByOrigin = (0, 0, 0, 0)
    tallies: tuple[_ShortAndOver, _ShortAndOver, _ShortAndOver] = ((0, 0), (0, 0), (0, 0))
    unseen_in_empty_main: float = 0.0  # more, there and at the natural, while no building at all has been found


class KnownBuilds(Struct, dict=True):
    race: Race
    starts: Stored  # their tables, end to end
    ends: Stored  # (builds, 3): the end of its rows, the last frame of its game, and the other player's race
    weights: Stored
    costs: Costs = Costs()
    origins: Stored = field(default_factory=lambda: np.zeros(0, np.int8))  # if there are none, all are UNKNOWN

    def __post_init__(self) -> None:
        require_array(self.starts, np.int16, None, COLUMNS)
        require_array(self.ends, np.int32, None, 3)
        require_array(self.weights, np.float32, len(self.ends))
        require(0 < len(self.ends) <= MAX_KNOWN_BUILDS and self.weights.min() > 0, "the known builds do not add up")
        require_indices(self.starts[:, ITEM], ITEM_CODES)
        require_indices(np.diff(self.ends[:, 0], prepend=0), 2000)
        if not self.origins.size:
            self.origins = np.full(len(self.ends), UNKNOWN, np.int8)
        require_array(self.origins, np.int8, len(self.ends))
        require_indices(self.origins, SLOWED + 1)
        require(all(np.min(np.array(cost)) >= 0 for cost in self.costs) and self.costs.slack > 0, "a cost is negative")

    def __len__(self) -> int:
        return len(self.ends)

    @cached_property
    def tables(self) -> list[Array]:
        return np.split(self.starts, self.ends[:, 0])[:-1]

    def bounds(self, events: Events) -> Array:
        """(builds, events, 3)"""
        frames = self.ends[:, 1].tolist()
        return np.stack([events.true_bounds(*build) for build in zip(self.tables, frames, strict=True)])

    def prior(self, own: Race) -> Array:
        """The log of each build's weight against that race: a row for a bot, and one for a player by hand."""
        return self._priors[RACES.index(own)]

    def prior_in(self, states: States) -> Array:
        """(states, builds)"""
        return self.prior(states.layout.own)[(states.column("by_hand") > 0).view(np.int8)]

    @cached_property
    def _priors(self) -> Array:
        costs, elsewhere = self.costs, self.ends[:, 2] != np.arange(len(RACES))[:, None, None]
        by_matchup = np.array([[costs.other_matchup], [costs.other_matchup_by_hand]]) * elsewhere
        by_origin = np.array([costs.origin, costs.origin_by_hand])[:, self.origins]
        return np.log(self.weights.astype(float)) - by_matchup - by_origin

    @cached_property
    def tallies(self) -> Array:
        return tallies_of(self.race, self.starts, self.ends[:, 0], self.origins != UNKNOWN)

    @cached_property
    def _cost_arrays(self) -> tuple[Array, Array]:
        of_slots = np.array([*self.costs[: _LONG + 1], self.costs.unseen_in_empty_main])
        return of_slots, np.array(self.costs.tallies, float)

    def scores(self, states: States) -> Array:
        """(states, builds): the log-likelihood of what was scouted."""
        since_end = np.maximum(np.minimum(states.frames[:, None], FACT_FRAMES) - self.ends[:, 1], 0)
        scores = since_end * (-self.costs.ended / _MINUTE)
        slot_costs, tally_costs = self._cost_arrays
        _score(states.vectors, *slot_columns(states.layout, self.race), *self.slots, slot_costs, scores)
        charge_tallies(states, self.tallies, tally_costs, scores)
        return scores

    def finishes(self, names: Sequence[str]) -> Array:
        """(names, builds): the frame at which each build finished its first of each, or infinity."""
        key = tuple(names)
        if key not in self._finishes:
            slots = [list(slot_events(self.race)).index(name) for name in names]
            started = self.slots[0][slots]
            self._finishes[key] = np.where(started > 0, started + self.slots[2][slots, 1:2], np.inf).astype(np.float32)
        return self._finishes[key]

    @cached_property
    def _finishes(self) -> dict[tuple[str, ...], Array]:
        return {}

    @cached_property
    def slots(self) -> tuple[Array, Array, Array]:
        """By dated feature: each build's frame and place; and how it is seen, how long it takes, and if it expands."""
        events = slot_events(self.race)
        bounds = self.bounds(Events(list(events.values())))
        first_rows = self.ends[:, :1] - np.array([len(table) for table in self.tables])[:, None]
        rows = np.pad(self.starts, ((0, 1), (0, 0)))[np.where(bounds[..., ROW] < 0, -1, first_rows + bounds[..., ROW])]
        places = np.digitize(rows[..., HOME_NEAR], [_MAIN_PIXELS, _NATURAL_PIXELS])
        places[rows[..., US_FAR] <= _OUR_BASE_PIXELS] = _OUR_BASE
        items = [ITEMS[event.items[0]] for event in events.values()]
        kinds = [_RESEARCH if not isinstance(item, UnitType) else _MAIN if item.building else _UNIT for item in items]
        traits = [(kind, item.frames, item.id in FIRST_UNITS) for kind, item in zip(kinds, items, strict=True)]
        # The last is the rush of workers, which counts as a building in our base.
        traits[-1], places[:, -1] = (_MAIN, REPORT_FRAMES, False), _OUR_BASE
        bounds[bounds[:, -1, HIGH] > WORKER_RUSH_FRAMES, -1] = NEVER, NEVER, -1
        # What a short game never came to may have come at any time after its end.
        frames = np.where(bounds[..., ROW] < 0, -bounds[..., LOW], bounds[..., HIGH])
        return np.ascontiguousarray(frames.T, np.int32), np.ascontiguousarray(places.T, np.int8), np.array(traits)


@cache
def slot_events(race: Race) -> dict[str, Event]:
    events = {}
    for name in dated_names(race):
        item, _, copy = name.partition(".")
        kind = ITEMS[item]
        if not isinstance(kind, UnitType) or kind.building or kind.id not in FIRST_UNITS:
            events[name] = Event(name, (item,), int(copy or 1))
    return events | {"worker_rush": Event("", (UNITS[WORKERS[race]].name,), RUSHING_WORKERS, visit=True)}


@cache
def dated_starts(layout: Layout, race: Race) -> Array:
    """For each dated feature: what was started, and the columns of the frames after and by which it was."""
    codes = [code_of(ITEMS[event.items[0]]) for event in slot_events(race).values()]
    return np.column_stack([codes, slot_columns(layout, race)[0]])[:-1]


@cache
def building_columns(layout: Layout) -> Array:
    """For each dated building: the columns of the frames after and by which it was started, and of the look for it."""
    items = ((name, ITEMS[event.items[0]]) for name, event in slot_events(cast(Race, layout.enemy)).items())
    return np.array(
        [
            [layout.at[each] for each in (f"started_after.{name}", f"started_by.{name}", look)]
            for name, item in items
            if isinstance(item, UnitType) and item.building
            for look in ["looked.natural" if item.id in FIRST_UNITS else "looked.main_half"]
        ]
    )


@cache
def slot_columns(layout: Layout, race: Race) -> tuple[Array, Array]:
    *dated, rush = slot_events(race)
    slots = [(layout.at[f"started_after.{name}"], layout.at[f"started_by.{name}"]) for name in dated]
    slots.append((layout.at[rush], layout.at[rush]))
    return np.array(slots), np.array([layout.at[name] for name in _LOOKS])


_SLACK, _SLACK_SHARE, _LATE, _EARLY, _UNIT_SHARE, _ANY, _HALF, _MOST, _AT_NATURAL, _EXPANSION, _AT_US, _UNITS, _LONG = (
    range(13)
)
_EMPTY_MAIN = _LONG + 1


@kernel
def _score(
    vectors: Array,
    columns: Array,
    looks: Array,
    frames: Array,
    places: Array,
    kinds: Array,
    costs: Array,
    scores: Array,
) -> None:
    for state in range(len(vectors)):
        now, any_main, half, most, natural = (
            vectors[state, looks[0]],
            vectors[state, looks[1]],
            vectors[state, looks[2]],
            vectors[state, looks[3]],
            vectors[state, looks[4]],
        )
        is_empty = True
        for slot in range(len(columns)):
            is_empty &= (kinds[slot, 0] != _MAIN) | (vectors[state, columns[slot, 1]] == 0)
        for slot in range(len(columns)):
            after, by, kind = vectors[state, columns[slot, 0]], vectors[state, columns[slot, 1]], kinds[slot, 0]
            # Without branches, so that the builds go through the processor's vectors.
            if 0 < by <= FACT_FRAMES:
                slope = 1 / (costs[_SLACK] + costs[_SLACK_SHARE] * by)
                weight, most_late, most_early = (
                    1.0 if kind == _MAIN else costs[_UNIT_SHARE],
                    costs[_LATE],
                    costs[_EARLY],
                )
                for build in range(frames.shape[1]):
                    frame = frames[slot, build]
                    late = clip((abs(frame) - by) * slope, 0.0, most_late)
                    early = clip((after - frame) * slope, 0.0, most_early) * (frame > 0)
                    scores[state, build] -= weight * (late + early)
            elif by == 0 and kind != _RESEARCH:
                takes, is_building, long = kinds[slot, 1], kind == _MAIN, costs[_LONG]
                glimpse, look, search = costs[_ANY], costs[_HALF], costs[_MOST] + is_empty * costs[_EMPTY_MAIN]
                at_natural = costs[_EXPANSION if kinds[slot, 2] else _AT_NATURAL] + is_empty * costs[_EMPTY_MAIN]
                at_us = costs[_AT_US]
                of_unit = costs[_UNITS] * (kind == _UNIT)
                for build in range(frames.shape[1]):
                    frame, place = frames[slot, build], places[slot, build]
                    cost = (glimpse * (any_main > frame) + look * (half > frame) + search * (most > frame)) * (
                        place == _MAIN
                    )
                    cost += at_natural * ((place == _NATURAL) & (natural > frame))
                    cost += at_us * ((place == _OUR_BASE) & (now > frame + takes))
                    cost = (
                        cost * is_building
                        + of_unit * (half > frame + takes)
                        + long * clip((now - frame) * (1 / 3000), 0.0, 2.0)
                    )
                    scores[state, build] -= cost * ((frame > 0) & (frame < now))
