"""Plays one player's attempts in order, keeping rough books of money, supply and queues, and judges each.

The books know nothing of deaths or raids, so they are mostly clues for the trees, and refuse only the impossible.
"""

from typing import Any, NamedTuple

import numpy as np

from comsat.kernels import kernel
from comsat.replays.inference.clues import FAR
from comsat.replays.inference.items import HATCHED, ITEM_IDS, ITEMS, NOTHING, PLACED, TRAINED
from comsat.replays.inference.trees import DEPTH, WALK, Trees
from comsat.storage import Array

FAILED = -1
JUDGE = -2  # in place of a known start: let the trees decide
# The clues that depend on earlier verdicts. What is "spare" would be left after paying for the attempt.
STATE_COLUMNS = [
    *("minerals_spare", "minerals_spare_lately", "minerals_spare_just_now", "minerals_since_refusal", "gas_spare"),
    *("income", "supply_spare", "to_supply", "since_any_started"),
    *("queued", "queue_frames", "since_maker_started", "maker_started_same", "maker_started_way"),
    *("started", "since_started", "since_unlocked", "ground_taken", "unexplained", "unexplained_later"),
]

_QUEUE = 5
_LAST_IN_QUEUE = 254
_TICK = 8  # frames
_MAX_SUPPLY = 400
# Gathered in a frame, as the recordings show: by a worker with its own patch, by any more, and at a refinery.
_FIRST_WORKERS, _FIRST_RATE, _LATER_RATE, _GAS_RATE = 9, 0.047, 0.02, 0.2
# A guess at unspent minerals drifts, so two more are kept that forget a surplus at these rates a tick.
_LATELY, _JUST_NOW = 0.994, 0.97
# In the first minute the books can be trusted this far: no map gives so many times the usual income.
_COUNTED_FRAMES, _RICHEST_MAP = 1440, 2.5

_BOOKS = np.dtype(
    [
        *((name, "<f8") for name in ("minerals", "lately", "just_now", "since_refusal", "at_most", "gas", "income")),
        *((name, "<i8") for name in ("used", "provided", "workers", "depots", "refineries")),
        *((name, "<i8") for name in ("tick", "last_start", "next_supply")),
    ]
)
_ARRIVAL = np.dtype([(name, "<i2") for name in ("provided", "workers", "depots", "refineries")])
_MAKER = np.dtype([("queue", "<i4", _QUEUE), ("queued", "<i4"), ("last", "<i4")])
_TALLY = np.dtype([("started", "<i4"), ("last", "<i4"), ("ready", "<i4")])


class Sheet(NamedTuple):
    """A row for each attempt."""

    attempts: Array
    table: Array  # its clues, as float32. The first columns, `STATE_COLUMNS`, are filled in as the game is played
    seen: Array  # how many of its item are seen at work soon, and how many later
    same_ground: Array  # the last attempt that overlaps its site, or -1


class Verdicts(NamedTuple):
    starts: Array  # the frame on which each attempt started, or FAILED
    cancelled: Array


class _World(NamedTuple):
    books: Array
    arrivals: Array  # what will be finished on each tick
    makers: Array
    tallies: Array  # by item
    ends: Array  # by attempt


def play_back(sheet: Sheet, depot: int, trees: Trees, known: Array) -> Verdicts:
    """Judge the attempts of a player who starts with a `depot`. `known` holds JUDGE, or in fitting, the true starts."""
    attempts, count = sheet.attempts.copy(), len(sheet.attempts)
    tags, attempts["maker"] = np.unique(attempts["maker"], return_inverse=True)
    world = _World(
        np.zeros(1, _BOOKS),
        np.zeros(attempts["frame"].max(initial=0) // _TICK + 2, _ARRIVAL),
        np.zeros(len(tags), _MAKER),
        np.zeros(ITEM_IDS, _TALLY),
        np.zeros(count, np.int64),
    )
    world.books[["minerals", "lately", "just_now", "used", "workers", "depots"]] = 50, 50, 50, 8, 4, 1
    world.books["at_most"] = 50
    world.books["provided"] = max(ITEMS["provides"][depot], 18)  # a hatchery comes with an overlord
    world.makers["last"] = -1
    world.tallies["last"], world.tallies["ready"] = -FAR, 100 * FAR
    world.tallies["ready"][[depot, NOTHING]] = -FAR
    row = {"names": STATE_COLUMNS, "formats": ["<f4"] * len(STATE_COLUMNS), "itemsize": 4 * sheet.table.shape[1]}
    states = np.frombuffer(sheet.table, np.dtype(row))  # type: ignore[call-overload]
    verdicts = Verdicts(np.full(count, FAILED), np.zeros(count, bool))
    _play(sheet._replace(attempts=attempts), states, ITEMS, trees, known, world, verdicts)
    return verdicts


@kernel
def _play(
    sheet: Sheet, states: Array, items: Array, trees: Trees, known: Array, world: _World, verdicts: Verdicts
) -> None:
    attempts, books, starts, ends = sheet.attempts, world.books[0], verdicts.starts, world.ends
    for at in range(len(attempts)):
        attempt = attempts[at]
        frame, item = attempt.frame, items[attempt.item]
        maker, tally = world.makers[attempt.maker], world.tallies[attempt.item]
        _gather(books, world.arrivals, frame)
        while maker.queued and ends[maker.queue[0]] <= frame:
            _leave_queue(maker, 0)

        if attempt.item == NOTHING:
            place = maker.queued - 1 if attempt.rank == _LAST_IN_QUEUE else attempt.rank
            if 0 <= place < maker.queued:
                dropped = maker.queue[place]
                _account(books, world.arrivals, items[attempts[dropped].item], ends[dropped], -1)
                world.tallies[attempts[dropped].item].started -= 1
                _cancel(maker, place, frame, starts, ends, verdicts.cancelled)
            continue

        state, free_from = states[at], ends[maker.queue[maker.queued - 1]] if maker.queued else frame
        _note_books(state, books, item, frame)
        state.queued, state.queue_frames = maker.queued, free_from - frame
        state.since_maker_started, state.maker_started_same, state.maker_started_way = FAR, -1, -1
        if maker.last >= 0:
            last = attempts[maker.last]
            state.since_maker_started = frame - last.frame
            state.maker_started_same, state.maker_started_way = last.item == attempt.item, items[last.item].way
        state.started, state.since_started, state.since_unlocked = tally.started - item.levels, frame - tally.last, FAR
        for needed in item.requires:
            state.since_unlocked = max(-FAR, min(state.since_unlocked, frame - world.tallies[needed].ready))
        state.ground_taken = starts[sheet.same_ground[at]] != FAILED if sheet.same_ground[at] >= 0 else -1
        state.unexplained = sheet.seen[at, 0] - tally.started
        state.unexplained_later = sheet.seen[at, 1] - tally.started

        fails = _score(trees, item.way, sheet.table[at]) < 0 if known[at] == JUDGE else known[at] == FAILED
        fails |= known[at] == JUDGE and frame < _COUNTED_FRAMES and item.minerals > books.at_most
        if fails or (item.way == TRAINED and maker.queued == _QUEUE):
            if item.minerals:
                books.since_refusal = item.minerals  # there was less than this, if money was the reason
            continue

        starts[at] = (free_from if item.way == TRAINED else frame) + 1
        if item.way == PLACED:
            starts[at] = frame + np.exp(_score(trees, WALK, sheet.table[at])) if known[at] == JUDGE else known[at]
        ends[at] = starts[at] + item.frames
        if item.way != PLACED or item.workers:  # a drone is busy as its building; a probe or an SCV is not followed
            place = maker.queued if item.way == TRAINED else 0
            maker.queue[place], maker.queued = at, place + 1
        maker.last, books.last_start = at, frame
        tally.started, tally.last, tally.ready = tally.started + 1, frame, min(tally.ready, ends[at])
        _account(books, world.arrivals, item, ends[at], 1)


@kernel
def _note_books(state: Any, books: Any, item: Any, frame: int) -> None:
    state.minerals_spare = books.minerals - item.minerals
    state.minerals_spare_lately = books.lately - item.minerals
    state.minerals_spare_just_now = books.just_now - item.minerals
    state.minerals_since_refusal = books.since_refusal - item.minerals
    state.gas_spare = books.gas - item.gas if item.gas else FAR
    state.income = books.income
    state.supply_spare = min(books.provided, _MAX_SUPPLY) - books.used - item.supply if item.supply > 0 else FAR
    state.to_supply = books.next_supply - frame
    state.since_any_started = frame - books.last_start


@kernel
def _gather(books: Any, arrivals: Array, frame: int) -> None:
    while books.tick < frame // _TICK:
        books.tick += 1
        arrived = arrivals[books.tick]
        books.provided += arrived.provided
        books.workers += arrived.workers
        books.depots += arrived.depots
        books.refineries += arrived.refineries
        miners = max(books.workers - 3 * books.refineries, books.workers / 2, 0.0)
        first = min(miners, _FIRST_WORKERS * books.depots)
        books.income = first * _FIRST_RATE + (miners - first) * _LATER_RATE
        gathered = books.income * _TICK if books.tick * _TICK > 120 else 0.0  # the first load is some way off
        books.since_refusal += gathered
        books.minerals += gathered
        books.at_most += _RICHEST_MAP * gathered
        books.lately = books.lately * _LATELY + gathered
        books.just_now = books.just_now * _JUST_NOW + gathered
        books.gas += books.refineries * _GAS_RATE * _TICK


@kernel
def _account(books: Any, arrivals: Array, item: Any, end: int, sign: int) -> None:
    """Pay for an item and expect it at `end`, or with a `sign` of -1 undo that. What was paid must have been there."""
    books.since_refusal -= sign * item.minerals
    books.at_most -= sign * item.minerals
    books.minerals = max(0.0, books.minerals - sign * item.minerals)
    books.lately = max(0.0, books.lately - sign * item.minerals)
    books.just_now = max(0.0, books.just_now - sign * item.minerals)
    books.gas = max(0.0, books.gas - sign * item.gas)
    books.used += sign * item.supply
    if item.supply > 0 and item.way == HATCHED:
        books.used = min(books.used, books.provided)
    if item.provides > 2 and sign > 0 and books.next_supply < books.tick * _TICK:
        books.next_supply = end
    arrival = arrivals[min(end // _TICK + 1, len(arrivals) - 1)]
    arrival.provided += sign * item.provides
    arrival.depots += sign * item.depots
    arrival.refineries += sign * item.refineries
    if item.workers > 0:
        arrival.workers += sign
    else:
        books.workers += sign * item.workers


@kernel
def _cancel(maker: Any, place: int, frame: int, starts: Array, ends: Array, cancelled: Array) -> None:
    dropped = maker.queue[place]
    saved = ends[dropped] - max(starts[dropped], frame)
    cancelled[dropped] = True
    if place > 0:
        starts[dropped] = FAILED
    starts[dropped] = min(starts[dropped], frame)
    _leave_queue(maker, place)
    for later in range(place, maker.queued):
        starts[maker.queue[later]] -= saved
        ends[maker.queue[later]] -= saved


@kernel
def _leave_queue(maker: Any, place: int) -> None:
    maker.queued -= 1
    for later in range(place, maker.queued):
        maker.queue[later] = maker.queue[later + 1]


@kernel
def _score(trees: Trees, forest: int, row: Array) -> float:
    features, thresholds, leaves, bounds = trees
    score = 0.0
    for tree in range(bounds[forest], bounds[forest + 1]):
        node = 0
        for _ in range(DEPTH):
            node = 2 * node + 1 + (row[features[tree, node]] > thresholds[tree, node])
        score += leaves[tree, node + 1 - (1 << DEPTH)]
    return score
