"""Comsat for Python bots; docs/bots.md is the guide. Copy this one file: it needs only Python 3.5 and pyzmq."""

import json
import os
import struct
import sys
import time
import uuid
from collections import namedtuple
from functools import wraps

import zmq

__all__ = ["BUSY", "COMPLETED", "DETECTED", "HALLUCINATION", "LIFTED", "LOADED", "Bridge", "Unit"]

# Written by `python -m bridge.write_constants` from comsat/game, which explains them. Do not edit.
COMPLETED = 1
SEEN = 2
DETECTED = 4
FIGHTING = 8
BUSY = 16
LIFTED = 32
LOADED = 64
HALLUCINATION = 128
GONE = 256
_STARTED = 0
_FINISHED = 1
_CANCELLED = 2
_REVEALED = 3
_REPORT_FRAMES = 240
_SIGHTING_FRAMES = 24
_MAX_FRAMES = 1000000
_SAMPLE_FRAMES = 48
_CHECK_FRAMES = 24
_FIGHTING_FRAMES = 48
_MOVE_PIXELS = 192
_WORKER_MOVE_PIXELS = 256
_PLACE_PIXELS = 8
_CELL_TILES = 4
_TECH_IDS = 44
_UPGRADE_IDS = 61
_LIFE_STEP = 1048576
_KEY_LIMIT = 1073741824
_COMMAND_SLACK_FRAMES = 2
_CANCEL_MORPH_FRAMES = 12
_STIM_DAMAGE = 10
_LARVA = 35
_EGG = 36
_CARRIER = 72
_SPIDER_MINE = 13
_SCANNER_SWEEP = 33
_GEYSER = 188
_NONE = 228
_UNKNOWN = 233
_WORKERS = {7, 41, 64}
_BUILDINGS = {*range(106, 173)}
_WITH_ROWS = {*range(0, 33), *range(34, 73), *range(74, 85), *range(86, 101), *range(102, 105), *range(106, 173)}
_BLOCKING_EGGS = {36, 97}
_STIM_USERS = {0, 32}
_EARLY_MORPHS = {*range(35, 41), *range(42, 48), 50, 59, 62, 97, 103, *range(130, 145), 146, 149}
_HATCHERIES = {*range(131, 134)}
_MORPHED_FROM = {36: 35, 97: 38, 59: 43}
_HP_BEFORE_MORPH = {36: 25, 97: 80, 59: 120}
_UNIT_ROW = struct.Struct("<iiBBhhhhBH")
_ECONOMY_ROW = struct.Struct("<iBiiiihh")
_RESEARCH_ROW = struct.Struct("<iBBBBB")
_NEUTRAL_ROW = struct.Struct("<Bhhi")
_Row = namedtuple("_Row", "frame unit player type x y hp shields queue flags")
# End of the written constants

Unit = namedtuple("Unit", "id mine type x y hp shields flags queue firing commanded")
Unit.__new__.__defaults__ = (COMPLETED | DETECTED, 0, False, False)

# BWAPI's ids of orders and of a flag, which C++ takes from its headers.
_ATTACK_ORDER, _ADDON_ORDER, _RESEARCH_ORDERS, _COMPLETE_MAP_INFORMATION = 10, 36, (75, 76), 0
_CONNECT_SECONDS, _MESSAGE_FRAMES = 0.1, 5 * _REPORT_FRAMES


def _reaches(period, after, frame):
    return frame - frame % period > after


def _pack_bits(width, height, is_set):
    lines = ("".join("1" if is_set(x, y) else "0" for x in range(width)) + "0" * (-width % 8) for y in range(height))
    return b"".join(int(line, 2).to_bytes(len(line) // 8, "big") for line in lines)


def _plain_name(name):
    if name is None:
        return "?"
    if isinstance(name, bytes):
        try:
            name = name.decode()
        except UnicodeDecodeError:
            name = name.decode("cp949", "replace")
    name = name.encode(errors="replace").decode().partition("\0")[0]
    return "".join(letter for letter in name[:256] if letter >= " " and letter != "\x7f").strip(" ")


class _UnitTable:
    """Decides which rows of `units` or `sightings` are due, as docs/formats.md defines them."""

    def __init__(self, player, own):
        self.player, self.own, self.last, self.fighting_until, self.present = player, own, {}, {}, set()

    def take(self, after, frame, units, ended):
        checked, reported, rows = _reaches(_CHECK_FRAMES, after, frame), _reaches(_REPORT_FRAMES, after, frame), []
        for key, (_, _, kind, x, y, hp, shields, flags, queue, firing, _) in units.items():
            if firing:
                self.fighting_until[key] = frame + _FIGHTING_FRAMES
            flags |= FIGHTING * (frame < self.fighting_until.get(key, 0))
            flags = flags & ~DETECTED if self.own else (flags | SEEN) & ~(LOADED | HALLUCINATION)
            if not self.own and not flags & DETECTED:
                hp, shields, flags = 0, 0, flags & ~BUSY
            last = self.last.get(key)
            due = last is None or last.type != kind or (last.flags ^ flags) & ~(FIGHTING | BUSY)
            if due or checked:
                queue = queue if self.own and kind in _BUILDINGS else 0
                x, y = x - x % _PLACE_PIXELS, y - y % _PLACE_PIXELS
                row = _Row(frame, key, self.player, kind, x, y, hp, shields, queue, flags)
                if due or self._changed(last, row, reported):
                    rows.append(row)
        for key in self.present.difference(units):
            row = self.last[key]._replace(frame=frame)
            gone = row._replace(hp=0, shields=0, queue=0, flags=row.flags | GONE)
            rows.append(gone if self.own or key in ended else row._replace(flags=row.flags & ~(SEEN | DETECTED)))
        self.present = set(units)
        self.last.update((row.unit, row) for row in rows)
        return b"".join(_UNIT_ROW.pack(*row) for row in sorted(rows))

    @staticmethod
    def _changed(last, row, reported):
        health = (row.hp, row.shields) != (last.hp, last.shields)
        health = health and (reported or row.hp + row.shields < last.hp + last.shields)
        reach = _WORKER_MOVE_PIXELS if row.type in _WORKERS else _MOVE_PIXELS
        moved = (row.x - last.x) ** 2 + (row.y - last.y) ** 2 >= reach**2
        return health or moved or row.flags != last.flags or row.queue != last.queue


def _may_be_larva(unit):
    return unit.type == _LARVA or (unit.type == _EGG and unit.hp <= _HP_BEFORE_MORPH[_EGG])


def _with_production(unit, believed):
    flags = unit.flags & ~(COMPLETED | BUSY) | believed.flags & (COMPLETED | BUSY)
    return unit._replace(type=believed.type, queue=believed.queue, flags=flags)


class _FogView:
    """Turns snapshots into rows, holding back what latency compensation may have faked until it has outlasted that."""

    def __init__(self, player, width, height):
        self.player, self.width, self.height, self.frame = player, width, height, -1
        self.tables = _UnitTable(player, True), _UnitTable(1 - player, False)
        self.lives, self.believed, self.claims, self.research, self.idle_at, self.revealed = {}, {}, {}, {}, {}, {}
        self.sure_economy = None

    def take(self, frame, units, economy, is_visible, deaths=(), research=None, enemy_upgrades=None, latency=0):
        own, enemy, ended = self._assign_keys(units, deaths)
        # BWAPI's client library dates a larva's command at the hatchery that it was given through.
        if any(unit.commanded and unit.type in _HATCHERIES for unit in own.values()):
            own.update({key: it._replace(commanded=True) for key, it in own.items() if _may_be_larva(it)})
        own = {key: unit for key, unit in own.items() if unit.type != _NONE or key in self.believed}
        in_doubt = [key for key in own if self._hold_back(frame, latency, key, own)]
        if not in_doubt:
            self.sure_economy = frame, economy
        elif self.sure_economy and frame - self.sure_economy[0] <= _SAMPLE_FRAMES:
            minerals, gas, _, _, supply_used, _ = self.sure_economy[1]
            economy = minerals, gas, economy[2], economy[3], supply_used, economy[5]
        commanded = any(unit.commanded and unit.type in _BUILDINGS for unit in own.values())
        changes = list(self._research_changes(frame, research or {}, latency if commanded else 0))
        for upgrade, level in sorted((enemy_upgrades or {}).items()):
            if level > self.revealed.get(upgrade, 0):
                self.revealed[upgrade] = level
                changes.append((1 - self.player, 1, upgrade, level, _REVEALED))

        parts = [table.take(self.frame, frame, seen, ended) for table, seen in zip(self.tables, (own, enemy))]
        parts += [b"", b"".join(_RESEARCH_ROW.pack(frame, *change) for change in changes), b""]
        if _reaches(_SAMPLE_FRAMES, self.frame, frame):
            sampled = frame - frame % _SAMPLE_FRAMES
            parts[2] = _ECONOMY_ROW.pack(sampled, self.player, *economy)
            parts[4] = struct.pack("<iB", sampled, self.player) + self._pack_vision(is_visible)
        self.frame = frame
        return parts

    def _pack_vision(self, is_visible):
        def is_cell_visible(*cell):
            x, y = (place * _CELL_TILES + _CELL_TILES // 2 for place in cell)
            return x < self.width and is_visible(x, y)

        return _pack_bits(-(-self.width // _CELL_TILES), self.height // _CELL_TILES, is_cell_visible)

    def _assign_keys(self, units, deaths):
        """A key for each life of a unit: BWAPI keeps one id through mind control, and for each refinery on a geyser."""
        own, enemy, ended = {}, {}, {self.lives[unit][0] for unit in deaths if unit in self.lives}
        self.lives.update((unit, (self.lives[unit][0], None)) for unit in deaths if unit in self.lives)
        for unit in (unit for unit in units if unit.type in _WITH_ROWS or (unit.type == _NONE and unit.mine)):
            key, mine = self.lives.get(unit.id, (unit.id, unit.mine))
            if mine != unit.mine:
                ended.add(key)
                key = (key + _LIFE_STEP) % _KEY_LIMIT
            self.lives[unit.id] = key, unit.mine
            (own if unit.mine else enemy)[key] = unit
        for key in self.tables[0].present.difference(own):  # vanished without a word
            if self.lives[self.believed[key].id][0] == key:
                self.lives[self.believed[key].id] = key, None
        return own, enemy, ended

    def _hold_back(self, frame, latency, key, own):
        """Puts believed values in place of doubtful ones in `own`, and returns whether money is in doubt too."""
        unit = own[key]
        # The engine raises a unit's hit points as it becomes an egg. Latency compensation changes only its type.
        weak_egg = latency and unit.hp <= _HP_BEFORE_MORPH.get(unit.type, -1)
        if weak_egg and unit.commanded and key not in self.believed:  # commanded before the bridge first saw it
            self.believed[key] = unit._replace(type=_MORPHED_FROM[unit.type], flags=unit.flags | COMPLETED)
        believed = self.believed.get(key, unit)
        if unit.type == _NONE:  # BWAPI 4.4 shows this when a morph finishes while its cancelling is on the way
            own[key] = _with_production(unit, believed)
            return True
        self.believed[key], claim = unit, self.claims.pop(key, None)
        unproven_egg = weak_egg and believed.type != unit.type
        if not (unit.commanded and latency) and not claim and not unproven_egg:
            return False

        shown, before = ((it.queue, it.flags & BUSY, it.type, it.flags & COMPLETED) for it in (unit, believed))
        production = unproven_egg or shown[:2] != before[:2] or (believed.type in _EARLY_MORPHS and shown != before)
        stimmed = unit.type in _STIM_USERS and unit.hp == believed.hp - _STIM_DAMAGE
        attacks = (unit.type in _WORKERS or unit.type == _CARRIER) and unit.firing and not believed.firing
        cancelled = production and not believed.flags & COMPLETED
        refundable = unit.commanded and not believed.flags & COMPLETED and believed.type in _BUILDINGS
        since = claim[0] if claim and claim[1] == shown else frame
        doubtful = unproven_egg or cancelled or (unit.commanded and (production or stimmed or attacks))
        outlasted = frame - since >= latency + _CANCEL_MORPH_FRAMES * cancelled
        # One failed command after another can show an egg for any length of time.
        if not doubtful or (outlasted and not (unproven_egg and unit.commanded)):
            return refundable
        self.believed[key], self.claims[key] = believed, (since, shown)
        held = _with_production(unit, believed)
        own[key] = held if production else held._replace(hp=believed.hp, firing=believed.firing)
        return production or refundable

    def _research_changes(self, frame, research, patience):
        for item, (level, underway) in sorted(research.items()):
            known_level, known_underway = self.research.get(item, (level, False))
            if not underway:
                self.idle_at[item] = frame
            underway = bool(underway) and (known_underway or frame - self.idle_at.get(item, -1000) > patience)
            if level > known_level:
                known_underway = False
                yield self.player, item[0], item[1], level, _FINISHED
            if underway != known_underway:
                yield self.player, item[0], item[1], level + 1, _STARTED if underway else _CANCELLED
            self.research[item] = level, underway


def _choose_address(given):
    """Takes PORT and HOST:PORT too, as `comsat serve` does, so that one setting serves both."""
    address = str(given or os.environ.get("COMSAT_ADDRESS", "")).strip() or "21998"
    address = "127.0.0.1:" + address if address.isdigit() else address
    return address if "://" in address else "tcp://" + address


class _Link:
    """One game's talk with the agent. It keeps every message, and after any trouble sends them all again."""

    def __init__(self, address, start, parts, bridge):
        self.address, self.bridge, self.game = address, bridge, uuid.uuid4().hex
        self.journal, self.open, self.size = [(dict(start, type="start"), parts)], [], 0
        self.due = self.frame = -1
        self.step = _SIGHTING_FRAMES if start["options"].get("on_sight") else _REPORT_FRAMES
        self.build = self.playing = self.dealer = self.monitor = None
        self.sent = self.unanswered = self.waited = self.opened_at = self.reopen_at = 0
        self.context = zmq.Context()

    def append(self, frame, parts):
        self.size += sum(map(len, parts))
        if frame > _MAX_FRAMES or self.size > 128 << 20:
            raise OverflowError("the game is too long to follow")
        while frame - self.due > _MESSAGE_FRAMES:  # frames were skipped, and this one's sample may be dated earlier
            self.seal(self.due + _MESSAGE_FRAMES - _SAMPLE_FRAMES)
        self.frame = frame
        self.open.append(parts)
        if _reaches(_REPORT_FRAMES, self.due, frame):
            self.waited = 0
        if _reaches(self.step, self.due, frame) or self.build is not None:
            self.seal(frame)
        self.exchange()

    def seal(self, frame):
        fields = {"type": "rows", "after": self.due, "frame": frame}
        fields.update({} if self.build is None else {"build": self.build})
        self.journal.append((fields, [b"".join(parts[table] for parts in self.open) for table in range(5)]))
        self.open, self.due, self.build = [], frame, None

    def end(self, winner, left, seconds):
        if self.open or self.build is not None:
            self.seal(max(self.frame, self.due + 1))
        self.journal.append(({"type": "end", "winner": winner, "left": left}, []))
        return self.wait(seconds, ending=True)

    def answered(self):
        return self.sent == len(self.journal) and not self.unanswered

    def exchange(self, window=4):
        if self.answered() or (not self.dealer and time.monotonic() < self.reopen_at):
            return
        if not self.dealer:
            self._open()
        while self.unanswered and self.dealer.poll(0):
            self.unanswered -= 1
            self._handle(json.loads(self.dealer.recv_multipart()[0].decode()))
        if self.dealer and not self.answered() and self.monitor.poll(0):
            self._start_over("lost the agent at " + self.address, _CONNECT_SECONDS)
        while self.dealer and self.sent < len(self.journal) and self.unanswered < window:
            fields, parts = self.journal[self.sent]
            try:
                text = json.dumps(dict(fields, protocol=1, game=self.game)).encode()
                self.dealer.send_multipart([text, *parts], zmq.NOBLOCK)
            except zmq.Again:
                return
            self.sent, self.unanswered = self.sent + 1, self.unanswered + 1

    def wait(self, seconds, ending=False):
        began = time.monotonic()
        self.exchange(64 if ending else 4)
        while not self.answered() and time.monotonic() - began < seconds - (0 if ending else self.waited):
            if ending and self.dealer and not self.sent and time.monotonic() > self.opened_at + _CONNECT_SECONDS:
                break  # nobody is there
            self.dealer.poll(10) if self.unanswered else time.sleep(0.002)
            self.exchange(64 if ending else 4)
        self.waited += time.monotonic() - began
        return self.answered()

    def close(self, linger=0):
        if self.dealer:
            self.dealer.disable_monitor()
            self.dealer.close(int(linger * 1000))
            self.monitor.close(0)
        self.dealer = self.monitor = None

    def _open(self):
        self.monitor, self.dealer = self.context.socket(zmq.PAIR), self.context.socket(zmq.DEALER)
        self.dealer.linger, self.dealer.immediate, self.dealer.maxmsgsize = 0, 1, 32 << 20
        self.monitor.rcvhwm = 0  # a full monitor would stop ZeroMQ's thread
        events, self.opened_at = "inproc://" + uuid.uuid4().hex, time.monotonic()
        self.dealer.monitor(events, zmq.EVENT_DISCONNECTED)
        self.monitor.connect(events)
        self.dealer.connect(self.address)

    def _handle(self, reply):
        bridge = self.bridge
        if reply["type"] not in ("started", "reports", "ended"):
            problem = "the agent said {code}: {message}".format(**reply)
            if reply["code"] not in ("busy", "unknown_game", "out_of_step"):
                raise RuntimeError(problem)
            self._start_over(problem, 1 if reply["code"] == "busy" else _CONNECT_SECONDS)
            return
        for report in reply.get("reports", ()):
            if report["frame"] > (bridge.advice["frame"] if bridge.advice else -1):  # catching up repeats old advice
                bridge.advice = report
        bridge.problem, bridge.response = "", (bridge.advice or reply).get("response", bridge.response)

    def _start_over(self, problem, pause):
        self.bridge.problem = problem
        self.close()
        self.sent, self.unanswered, self.reopen_at = 0, 0, self.opened_at + pause


def _xy(point):
    return (point.x, point.y) if hasattr(point, "x") else tuple(point)  # cybw has objects, and pybrood tuples


def _depot_centre(tile):
    return [_xy(tile)[0] * 32 + 64, _xy(tile)[1] * 32 + 48]


def _read_name(getter):
    try:
        return getter()
    except (UnicodeDecodeError, TypeError) as error:  # the binding expected UTF-8; pybrood's error has lost the bytes
        return getattr(error, "object", None)


def _by_id(constants, count):
    named = (getattr(constants, name) for name in dir(constants) if name[0].isupper())
    return {it.getID(): it for it in named if it.getID() < count}


class _Adapter:
    """Reads a pybrood or cybw game."""

    def __init__(self, game):
        self.game, self.me, self.enemy, self.listed = game, game.self(), game.enemy(), {}
        self.has_buildings, self.won, self.enemy_out = True, None, False
        if game.isReplay() or not self.enemy or len(game.enemies()) > 1 or len(game.allies()):
            raise ValueError("Comsat advises only a player of a one-on-one game")
        self.binding = sys.modules.get("pybrood") or sys.modules["cybw"]
        self.techs = _by_id(self.binding.TechTypes, _TECH_IDS)
        self.upgrades = _by_id(self.binding.UpgradeTypes, _UPGRADE_IDS)
        self.is_visible = self._grid(game.isVisible)

    def _grid(self, read, cell="TilePosition", pixels=32):
        """pybrood takes a cell as two numbers, and cybw as a position of the cell's own kind."""
        if "pybrood" in sys.modules:
            return read
        to_cell, position = getattr(self.binding, cell), self.binding.Position
        return lambda x, y: read(to_cell(position(x * pixels, y * pixels)))

    def setup(self):
        game = self.game
        players = [{"name": _read_name(it.getName), "race": it.getRace().getName()} for it in (self.me, self.enemy)]
        players[0]["start"] = _depot_centre(self.me.getStartLocation())
        if game.isFlagEnabled(_COMPLETE_MAP_INFORMATION):
            # BWAPI gives a Random enemy's race away, and nothing tells that they chose Random.
            players[1]["race"] = "Unknown"
        player = int(self.enemy.getID() < self.me.getID())
        game_map = {"name": _read_name(game.mapName), "width": game.mapWidth(), "height": game.mapHeight()}
        game_map["start_locations"] = [_depot_centre(tile) for tile in game.getStartLocations()]
        neutrals = [
            (unit.getInitialType().getID(), *_xy(unit.getInitialPosition()), unit.getInitialResources())
            for unit in sorted(game.getStaticNeutralUnits(), key=lambda unit: unit.getID())
            if unit.getInitialType().isBuilding() or unit.getInitialType().getID() in _BLOCKING_EGGS
        ]
        is_walkable = self._grid(game.isWalkable, "WalkPosition", 8)
        grids = is_walkable, self._grid(game.isBuildable), self._grid(game.getGroundHeight)
        return (players[::-1] if player else players, player, game_map, neutrals, *grids)

    def snapshot(self, frame):
        game, me, sides = self.game, self.me, {self.me.getID(): True, self.enemy.getID(): False}
        latency = (
            max(game.getLatency(), game.getLatencyFrames()) + _COMMAND_SLACK_FRAMES if game.isLatComEnabled() else 0
        )
        before, self.listed, units = self.listed, {unit.getID(): unit for unit in game.getAllUnits()}, []
        # pybrood has no events. A unit that leaves sight loses its type, but one that dies keeps it.
        deaths = [key for key in before.keys() - self.listed.keys() if before[key].getType().getID() != _UNKNOWN]
        for key, unit in self.listed.items():
            kind, mine = unit.getType().getID(), sides.get(unit.getPlayer().getID())
            if kind == _GEYSER:
                deaths.append(key)  # a refinery dies by turning back into it
            elif mine or (mine is False and unit.isVisible()):
                commanded = mine and frame - unit.getLastCommandFrame() <= latency and latency > 0
                units.append(Unit(key, mine, kind, *self._read_unit(unit, kind), commanded=commanded))
        economy = me.minerals(), me.gas(), me.gatheredMinerals(), me.gatheredGas(), me.supplyUsed(), me.supplyTotal()
        research = {(0, key): (int(me.hasResearched(it)), me.isResearching(it)) for key, it in self.techs.items()}
        research.update({(1, key): (me.getUpgradeLevel(it), me.isUpgrading(it)) for key, it in self.upgrades.items()})
        enemy_upgrades = {key: self.enemy.getUpgradeLevel(it) for key, it in self.upgrades.items()}
        if game.isFlagEnabled(_COMPLETE_MAP_INFORMATION):
            enemy_upgrades = self._seen_upgrades(enemy_upgrades, units)
        self.has_buildings = any(unit.mine and unit.type in _BUILDINGS for unit in units)
        return units, economy, self.is_visible, deaths, research, enemy_upgrades, latency

    def _seen_upgrades(self, levels, units):
        """Those that BWAPI shows without complete map information: the levels of finished units in sight."""
        in_sight = {unit.type for unit in units if not unit.mine and unit.flags & COMPLETED}
        users = {key: {kind.getID() for kind in self.upgrades[key].whatUses()} for key in levels if levels[key]}
        return {key: levels[key] for key in users if users[key] & in_sight}

    def read_result(self):
        """A game that the bot leaves is for the agent to judge, though BWAPI may call a leaver defeated."""
        me, enemy = self.me, self.enemy
        lost = enemy.isVictorious() or (me.isDefeated() and not self.has_buildings and not enemy.isDefeated())
        self.won = True if me.isVictorious() else False if lost else None
        self.enemy_out = enemy.leftGame() or enemy.isDefeated()

    @staticmethod
    def _read_unit(unit, kind):
        completed, order = unit.isCompleted(), unit.getOrder().getID()
        flags = COMPLETED * completed | DETECTED * unit.isDetected() | HALLUCINATION * unit.isHallucination()
        training = completed and unit.isTraining()
        if kind in _BUILDINGS:
            busy = training or unit.isConstructing() or order in _RESEARCH_ORDERS
            lifted = unit.isLifted()
            flags |= LIFTED * lifted | BUSY * (completed and (busy or (order == _ADDON_ORDER and not lifted)))
        elif kind != _SPIDER_MINE and unit.isLoaded():
            flags |= LOADED
        firing = kind == _CARRIER or unit.getGroundWeaponCooldown() > 0 or unit.getAirWeaponCooldown() > 0
        firing = firing and (order == _ATTACK_ORDER or (kind != _CARRIER and kind not in _WORKERS))
        queue = len(unit.getTrainingQueue()) if training else 0
        return (*_xy(unit.getPosition()), unit.getHitPoints(), unit.getShields(), flags, queue, firing)


def _guarded(method):
    """A call that fails ends the advice for this game, and nothing else."""

    @wraps(method)
    def call(self, *args, **named):
        try:
            return method(self, *args, **named)
        except Exception as error:
            self.problem = "{}: {}".format(type(error).__name__, error)
            self._drop()
            return False

    return call


class Bridge:
    """Tells `comsat serve` what the bot sees, and keeps its latest `advice`, its `response` and any `problem`.

    The arguments after `address` are the protocol's options, in docs/formats.md. `advice` is a report as a dict, or
    None. No call raises: one that fails ends the advice for that game, and `problem` says why.
    """

    def __init__(self, address=None, features=False, samples=0, repertoire=(), remember=True, facts="", on_sight=False):
        self._address, self.advice, self.response, self.problem = address, None, None, ""
        self._options = {"features": features, "samples": samples, "repertoire": repertoire, "remember": remember}
        self._options.update({"facts": facts} if facts else {})
        self._options.update({"on_sight": True} if on_sight else {})
        self._link = self._view = self._adapter = None
        self._resigned = False

    @_guarded
    def on_start(self, game):
        """Begin to follow a pybrood or cybw game."""
        self.advice = self.response = None
        adapter = _Adapter(game)
        self.start(*adapter.setup())
        self._adapter = adapter if self._link else None

    @_guarded
    def on_frame(self):
        """Call it on every frame of that game, before the bot gives any command."""
        if self._adapter:
            adapter, frame = self._adapter, self._adapter.game.getFrameCount()
            adapter.read_result()  # pybrood says that the game is over only once its players are gone
            # A beaten player's units turn neutral, which is no part of the game.
            if not any(player.leftGame() or player.isDefeated() for player in (adapter.me, adapter.enemy)):
                self.see(frame, *adapter.snapshot(frame))

    @_guarded
    def start(self, players, player, game_map, neutrals, is_walkable, is_buildable, ground_height):
        """Begin a game from any other binding. Ids are BWAPI's, and places are pixels.

        players: two such as {"name": "MyBot", "race": "Terran", "start": [288, 240]}, of which `player` is the bot's
            index. A start is its depot's centre. The enemy has none, and if Random has the race "Unknown".
        game_map: such as {"name": "Flat", "width": 64, "height": 64, "start_locations": [[288, 240], [1760, 1808]]}.
        neutrals: (type, x, y, amount) of each mineral field, geyser and obstacle.
        is_walkable(x, y) goes by cells of 8 pixels; is_buildable(x, y) and ground_height(x, y) go by tiles.
        """
        self._drop()
        self.advice = self.response = None
        address, self._resigned = _choose_address(self._address), False
        # Opponents whose names could not be read would all share one history.
        options = dict(self._options, remember=False) if players[1 - player]["name"] is None else self._options
        players = [dict(it, name=_plain_name(it["name"]), random=it["race"] == "Unknown") for it in players]
        game_map = dict(game_map, name=_plain_name(game_map["name"]))
        width, height = game_map["width"], game_map["height"]
        parts = [b"".join(_NEUTRAL_ROW.pack(*neutral) for neutral in neutrals)]
        parts += [_pack_bits(width * 4, height * 4, is_walkable), _pack_bits(width, height, is_buildable)]
        parts.append(bytes(ground_height(x, y) for y in range(height) for x in range(width)))
        start = {"player": player, "players": players, "map": game_map, "options": options}
        self._view, self.problem = _FogView(player, width, height), "no answer yet from " + address
        self._link = _Link(address, start, parts, self)
        self._link.exchange()

    @_guarded
    def see(self, frame, units, economy, is_visible, deaths=(), research=None, enemy_upgrades=None, latency=0):
        """Here is all that the bot sees now. Call it on every frame; the bridge finds what has changed.

        units: a Unit for each of the bot's own, and each of the enemy's in sight. Its `flags` are of COMPLETED,
            DETECTED, BUSY, LIFTED, LOADED and HALLUCINATION, and `queue` is the length of its training queue. It is
            `firing` while its weapon cools down; a worker must also have an attack order, and a carrier needs only
            that. It is `commanded` if the bot commanded it within the last `latency` frames.
        economy: minerals, gas, minerals gathered, gas gathered, supply used and supply total. Supply is doubled.
        is_visible(x, y): by tiles.
        deaths: the ids seen to die since the last call. Any other enemy that vanishes has gone into the fog.
        research: {(kind, id): (level, underway)} of all that the bot may research. A tech's kind is 0, an upgrade's 1.
        enemy_upgrades: {id: level} of those that a finished enemy unit in sight uses.
        latency: for how many frames the binding may show a command's effect before the engine has obeyed.
        """
        if self._link and frame > self._view.frame:
            rows = self._view.take(frame, units, economy, is_visible, list(deaths), research, enemy_upgrades, latency)
            self._link.append(frame, rows)

    @_guarded
    def wait(self, seconds):
        """Whether the agent answered all that is due in time. The calls between two reports share the limit."""
        return bool(self._link) and self._link.wait(seconds)

    @_guarded
    def set_build(self, name):
        """Say which build the bot plays. False if there is no game, or no such build in the repertoire."""
        known = bool(self._link) and any(build["name"] == name for build in self._options["repertoire"])
        if known and name != self._link.playing:
            self._link.build = self._link.playing = name
        return known

    def resign(self):
        """Say that the bot gives this game up, so that leaving counts as a loss however the game stands."""
        self._resigned = True

    @_guarded
    def on_end(self, won=None, seconds=0.5):
        """Give a connected agent `seconds` to take the rest of the game. After on_start, `won` may be left out."""
        if self._adapter and not won:  # BWAPI says "not the winner" of more than a loss
            if self._adapter.game.isInGame():
                self._adapter.read_result()
            won = self._adapter.won
        won = False if self._resigned and not won else won
        left = won is None and bool(self._adapter) and not self._adapter.enemy_out
        if self._link and not self._link.end(None if won is None else self._view.player ^ (not won), left, seconds):
            self.problem = self.problem or "the agent did not confirm the game's end in time"
        self._drop(_CONNECT_SECONDS)

    def _drop(self, linger=0):
        link, self._link, self._view, self._adapter = self._link, None, None, None
        if link:
            link.close(linger)
            link.context.term()
