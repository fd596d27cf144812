"""What the commands before and after an attempt say of it. These clues do not depend on how any attempt is judged."""

import numpy as np

from comsat.game.header import Point
from comsat.kernels import kernel
from comsat.replays.inference.items import ITEMS, NOTHING, PLACED
from comsat.replays.rep import commands as kinds
from comsat.storage import Array

FAR = 100_000  # frames or pixels, where there is nothing to measure to

_WORKER_SPEED = 4.9
_BASES = 12  # how many of the first attempts at a new base are taken into account
_NEARBY_SITES = 16  # how many placements before and after one are checked for overlap
_MOVES = np.zeros(256, bool)
_MOVES[[kinds.RIGHT_CLICK, kinds.ORDER, kinds.STOP, kinds.HOLD, kinds.RETURN_CARGO, kinds.BUILD]] = True


class _Timeline:
    """Events filed under keys, for asking which one with the same key came next, or last, around a command."""

    def __init__(self, keys: Array, commands: Array, values: Array | None = None) -> None:
        codes = keys.astype(np.int64) << 32 | commands
        order = np.argsort(codes)
        self._codes = np.concatenate([[-1], codes[order], [1 << 62]])
        self._values = np.concatenate([[-1], (commands if values is None else values)[order], [-1]])

    def after(self, keys: Array, commands: Array, skip: int = 0) -> Array:
        """The value of the next event, or -1."""
        return self._at(keys, self._place(keys, commands + 1) + skip)

    def before(self, keys: Array, commands: Array) -> Array:
        return self._at(keys, self._place(keys, commands) - 1)

    def count(self, keys: Array, first: Array, beyond: Array) -> Array:
        return self._place(keys, beyond) - self._place(keys, first)

    def _place(self, keys: Array, commands: Array) -> Array:
        return np.searchsorted(self._codes, keys.astype(np.int64) << 32 | commands)

    def _at(self, keys: Array, places: Array) -> Array:
        places = np.minimum(places, len(self._codes) - 1)
        return np.where(self._codes[places] >> 32 == keys, self._values[places], -1)


class _Context:
    def __init__(self, commands: Array, attempts: Array) -> None:
        self.commands = commands
        self.kind, self.frames = commands["kind"].copy(), commands["frame"].copy()
        self.frame, self.command, self.item, self.maker, self.rank, self.x, self.y = (
            attempts[name].astype(np.int64) for name in attempts.dtype.names or ()
        )
        self.facts = ITEMS.take(self.item)
        self.index = np.arange(len(attempts))
        self.by_item = _Timeline(self.item, self.command, self.index)
        self.next_of_item = self.by_item.after(self.item, self.command)

    def to_command(self, other: Array) -> Array:
        """Frames between each attempt and another command."""
        return np.where(other < 0, FAR, np.abs(self.frames[other] - self.frame))

    def to_attempt(self, other: Array) -> Array:
        return np.where(other < 0, FAR, np.abs(self.frame[other] - self.frame))

    def apart(self, other: Array) -> Array:
        """Pixels between the sites of two attempts."""
        return np.where(other < 0, FAR, np.hypot(self.x[other] - self.x, self.y[other] - self.y))

    def command_at(self, frames: Array) -> Array:
        return np.searchsorted(self.frames, frames)


def find_clues(commands: Array, attempts: Array, home: Point, frames: int) -> tuple[dict[str, Array], Array]:
    """Named clues for each of one player's attempts, and the last earlier attempt on the same ground, or -1."""
    context = _Context(commands, attempts)
    site_clues, same_ground = _site_clues(context)
    clues = {
        "frame": context.frame,
        "frames_left": frames - context.frame,
        "item": context.item,
        "rank": context.rank,
        "selected": commands["selected"][context.command],
        "from_home": np.where(context.x < 0, -1, np.hypot(context.x - home[0], context.y - home[1])),
        **{name: context.facts[name] for name in ("race", "minerals", "gas", "frames", "supply")},
    }
    return clues | _repeat_clues(context) | _maker_clues(context, home) | _need_clues(context) | site_clues, same_ground


def _repeat_clues(context: _Context) -> dict[str, Array]:
    """Players ask again until it works, and then stop."""
    item, command, maker, following = context.item, context.command, context.maker, context.next_of_item
    previous = context.by_item.before(item, command)
    pair = maker * len(ITEMS) + item
    by_pair = _Timeline(pair, command, context.index)
    again = by_pair.after(pair, command)
    by_maker = _Timeline(maker, command, context.index)
    next_job = by_maker.after(maker, command)
    clues = {
        "to_next_of_item": context.to_attempt(following),
        "to_second_of_item": context.to_attempt(context.by_item.after(item, command, 1)),
        "next_of_item_apart": context.apart(following),
        "since_last_of_item": context.to_attempt(previous),
        "last_of_item_apart": context.apart(previous),
        "to_repeat": context.to_attempt(again),
        "to_second_repeat": context.to_attempt(by_pair.after(pair, command, 1)),
        "repeat_apart": context.apart(again),
        "since_repeat": context.to_attempt(by_pair.before(pair, command)),
        "to_next_job": context.to_attempt(next_job),
        "next_job_cancels": (next_job >= 0) & (item[next_job] == NOTHING),
        "next_job_way": np.where(next_job < 0, -2, context.facts["way"][next_job]),
    }
    for span in 24, 120:  # past the rest of a burst of key presses
        later = by_pair.after(pair, context.command_at(context.frame + span) - 1)
        clues[f"to_repeat_past_{span}"] = context.to_attempt(later)
        clues[f"spare_past_{span}"] = clues[f"to_repeat_past_{span}"] - context.facts["frames"]
        clues[f"repeats_in_last_{span}"] = by_pair.count(pair, context.command_at(context.frame - span), command)
    # What the player goes on to pay for shows how much money there was.
    first = context.to_attempt(by_pair.before(pair, command)) > 24
    asked = np.concatenate([[0], np.cumsum(context.facts["minerals"] * first)])
    for span in 48, 240:
        ahead = np.searchsorted(context.frame, context.frame + span)
        clues[f"asked_in_next_{span}"] = asked[ahead] - asked[context.index + 1]
    return clues


def _maker_clues(context: _Context, home: Point) -> dict[str, Array]:
    """A worker that is sent elsewhere before it arrives builds nothing, and a drone that built obeys no more."""
    commands, command, maker = context.commands, context.command, context.maker
    moves = np.flatnonzero(_MOVES[context.kind] & (commands["queued"] == 0))  # each replaces its units' orders at once
    previous, following, third = _moves_around(commands, moves, command, maker)
    after, before = commands.take(following), commands.take(previous)
    walk = _walks(commands, moves, float(home[0]), float(home[1]))[command]
    # A worker that was never sent anywhere was trained at some base, most likely the nearest.
    walk = np.where(previous < 0, np.minimum(walk, _from_nearest_base(context, home) / _WORKER_SPEED), walk)
    cancels = np.flatnonzero((context.kind == kinds.CANCEL_BUILD) | (context.kind == kinds.CANCEL_MORPH))
    nobody = np.zeros_like(command)
    return {
        "walk": walk,
        "to_next_move": context.to_command(following),
        "to_third_move": context.to_command(third),
        "spare_after_walk": context.to_command(following) - walk,
        "share_of_walk": context.to_command(following) / (walk + 1),
        "next_move_kind": np.where(following < 0, 0, after["kind"]),
        "next_move_group": np.where(following < 0, 0, after["selected"]),
        "next_move_has_target": (following >= 0) & (after["what"] > 0),
        "next_move_apart": np.where(following < 0, FAR, np.hypot(after["x"] - context.x, after["y"] - context.y)),
        "since_last_move": context.to_command(previous),
        "last_move_kind": np.where(previous < 0, 0, before["kind"]),
        "last_move_has_target": (previous >= 0) & (before["what"] > 0),
        "last_move_apart": np.where(previous < 0, FAR, np.hypot(before["x"] - context.x, before["y"] - context.y)),
        "to_any_cancel": context.to_command(_Timeline(cancels * 0, cancels).after(nobody, command)),
    }


def _from_nearest_base(context: _Context, home: Point) -> Array:
    nearest = np.hypot(context.x - home[0], context.y - home[1])
    for base in np.flatnonzero(context.facts["depots"])[:_BASES]:
        later = slice(np.searchsorted(context.frame, context.frame[base] + context.facts["frames"][base]), None)
        away = np.hypot(context.x[later] - context.x[base], context.y[later] - context.y[base])
        nearest[later] = np.minimum(nearest[later], away)
    return nearest


def _need_clues(context: _Context) -> dict[str, Array]:
    """An order for what needs this item, given before any later attempt could be finished, vouches for this one."""
    item, command, frames = context.item, context.command, context.facts["frames"]
    needer, place = np.nonzero(context.facts["requires"] != NOTHING)
    needs = _Timeline(context.facts["requires"][needer, place], command[needer])
    to_need = context.to_command(needs.after(item, command))
    to_next = context.to_attempt(context.next_of_item)
    # Each new tag that trains or researches is one more building of the type that does so.
    _, debuts = np.unique(context.maker * len(ITEMS) + context.facts["maker"], return_index=True)
    makers = _Timeline(context.facts["maker"][debuts], command[debuts])
    start = np.zeros_like(command)
    return {
        "need_after_finish": to_need - frames,
        "need_after_next_finish": to_need - frames - to_next,
        "seen_before_next_finish": makers.count(item, start, context.command_at(context.frame + to_next + frames)),
        "seen_later": makers.count(item, start, context.command_at(context.frame + frames + 2000)),
    }


def _site_clues(context: _Context) -> tuple[dict[str, Array], Array]:
    """The game refuses a site that is built on, so a later placement there means that this one came to nothing."""
    placed = np.flatnonzero(context.facts["way"] == PLACED)
    following, previous = np.full((2, len(context.index)), -1)
    sites = np.stack([context.x, context.y, context.facts["width"] * 16, context.facts["height"] * 16], axis=1)
    _link_overlaps(placed, sites, following, previous)
    clues = {
        "to_overlap": context.to_attempt(following),
        "overlap_apart": context.apart(following),
        "overlap_same_item": (following >= 0) & (context.item[following] == context.item),
        "overlap_same_maker": (following >= 0) & (context.maker[following] == context.maker),
        "since_overlap": context.to_attempt(previous),
    }
    return clues, previous


@kernel
def _link_overlaps(placed: Array, sites: Array, following: Array, previous: Array) -> None:
    for at in range(len(placed)):
        this = placed[at]
        for later in placed[at + 1 : at + 1 + _NEARBY_SITES]:
            across = abs(sites[this, 0] - sites[later, 0]) < sites[this, 2] + sites[later, 2]
            if across and abs(sites[this, 1] - sites[later, 1]) < sites[this, 3] + sites[later, 3]:
                previous[later] = this
                if following[this] < 0:
                    following[this] = later


@kernel
def _moves_around(commands: Array, moves: Array, command: Array, maker: Array) -> Array:
    """For each attempt: its maker's last move, next move and third move from then, as rows. -1 where there is none."""
    found = np.zeros((3, len(command)), np.int64)
    last, move = np.full(kinds.TAGS, -1, np.int32), 0
    for at in range(len(command)):
        while move < len(moves) and moves[move] < command[at]:
            given = commands[moves[move]]
            for place in range(given["selected"]):
                last[given["tags"][place]] = moves[move]
            move += 1
        found[0, at] = last[maker[at]]
    coming, move = np.full((kinds.TAGS, 3), -1, np.int32), len(moves) - 1
    for at in range(len(command) - 1, -1, -1):
        while move >= 0 and moves[move] > command[at]:
            given = commands[moves[move]]
            for place in range(given["selected"]):
                tag = given["tags"][place]
                coming[tag, 0], coming[tag, 1], coming[tag, 2] = moves[move], coming[tag, 0], coming[tag, 1]
            move -= 1
        found[1, at], found[2, at] = coming[maker[at], 0], coming[maker[at], 2]
    return found


@kernel
def _walks(commands: Array, moves: Array, home_x: float, home_y: float) -> Array:
    """Frames that each move's unit needs to reach its goal, if units set out from home and walk straight."""
    walks = np.zeros(len(commands))
    units = np.zeros((kinds.TAGS, 5), np.float32)  # measured from home
    for move in moves:
        given = commands[move]
        for place in range(given["selected"]):
            unit = units[given["tags"][place]]
            x, y, goal_x, goal_y, since = unit[0], unit[1], unit[2], unit[3], unit[4]
            way = np.sqrt((goal_x - x) ** 2 + (goal_y - y) ** 2)
            share = min(1.0, _WORKER_SPEED * (given["frame"] - since) / (way + 1))
            x, y = x + share * (goal_x - x), y + share * (goal_y - y)
            if given["kind"] == kinds.BUILD:  # to the middle of a building of 3 by 2 tiles
                goal_x, goal_y = given["x"] * 32 + 48 - home_x, given["y"] * 32 + 32 - home_y
            elif given["kind"] in (kinds.RIGHT_CLICK, kinds.ORDER):
                goal_x, goal_y = given["x"] - home_x, given["y"] - home_y
            else:
                goal_x, goal_y = x, y
            unit[0], unit[1], unit[2], unit[3], unit[4] = x, y, goal_x, goal_y, given["frame"]
            walks[move] = np.sqrt((goal_x - x) ** 2 + (goal_y - y) ** 2) / _WORKER_SPEED
    return walks
