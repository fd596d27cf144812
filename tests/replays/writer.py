"""Writes replays and dumps, so that the tests need no one else's files."""

import struct
import zlib

from comsat.game.rules import type_id

ZERG, TERRAN, PROTOSS = range(3)
MELEE, USE_MAP_SETTINGS, TEAM_MELEE, TOP_VS_BOTTOM = 2, 10, 11, 15
AGES = "1.16", "1.18", "1.21"
CHRISTMAS_2010 = 1_293_278_400

_LENGTH_BITS = [2, 3, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 7, 7]
_LENGTH_BASES = [3, 2, 4, 5, 6, 7, 8, 9, 10, 12, 16, 24, 40, 72, 136, 264]
_DISTANCE_BITS = [2] + [4] * 2 + [5] * 4 + [6] * 15 + [7] * 26 + [8] * 16


def _number(value, width):
    return f"{value:0{width}b}"[::-1] if width else ""


def _code(symbol, widths):
    below = sum(2 ** (widths[symbol] - width) for width in widths[:symbol])
    return f"{2 ** widths[symbol] - 1 - below:0{widths[symbol]}b}"


def _length(length):
    symbol = _LENGTH_BASES.index(max(base for base in _LENGTH_BASES if base <= length))
    return "1" + _code(symbol, _LENGTH_BITS) + _number(length - _LENGTH_BASES[symbol], max(symbol - 7, 0))


def implode(data, window_bits=6):
    bits, at = [], 0
    while at < len(data):
        start = data.rfind(data[at : at + 2], max(at - (64 << window_bits), 0), at + 1)
        length = 0
        while 0 <= start < at and length < min(518, len(data) - at) and data[start + length] == data[at + length]:
            length += 1
        low_bits = 2 if length == 2 else window_bits
        high, low = divmod(at - start - 1, 1 << low_bits)
        if length >= 2 and high < 64:
            bits.append(_length(length) + _code(high, _DISTANCE_BITS) + _number(low, low_bits))
            at += length
        else:
            bits.append("0" + _number(data[at], 8))
            at += 1
    stream = "".join(bits) + _length(519)
    return bytes([0, window_bits]) + int(stream[::-1], 2).to_bytes(-(-len(stream) // 8), "little")


def section(data, pack=zlib.compress):
    plain = [data[at : at + 8192] for at in range(0, len(data), 8192)]
    chunks = [min(chunk, pack(chunk), key=len) for chunk in plain]
    body = b"".join(struct.pack("<I", len(chunk)) + chunk for chunk in chunks)
    return struct.pack("<II", zlib.crc32(data) ^ 0xFFFFFFFF, len(chunks)) + body if data else b""


def container(header, commands, scenario, age="1.21", pack=None):
    pack = pack or (implode if age == "1.16" else zlib.compress)
    start = section(b"seRS") + bytes(4) if age == "1.21" else section(b"reRS")
    sized = [section(struct.pack("<I", len(data))) + section(data, pack) for data in (commands, scenario)]
    return start + section(header, pack) + b"".join(sized)


def seat(player_id, name, race, team=1, computer=False):
    return struct.pack("<B3xBBB25s", player_id, 1 if computer else 2, race, team, name)


DUEL = seat(1, b"Flash", TERRAN), seat(0, b"Bisu", PROTOSS)


def header(seats=DUEL, frames=4000, seed=CHRISTMAS_2010, game_type=MELEE, map_name=b"\x03Python \x041.3"):
    data = bytearray(633)
    struct.pack_into("<BI3xI", data, 0, 1, frames, seed)
    struct.pack_into("<H", data, 0x3C, game_type)
    struct.pack_into("32s", data, 0x61, map_name)
    for slot, taken in enumerate(seats):
        struct.pack_into("<I32s", data, 0xA1 + 36 * slot, slot, taken)
    return bytes(data)


def part(name, data, size=None):
    return name + struct.pack("<i", len(data) if size is None else size) + data


def start_location(slot, x, y):
    return struct.pack("<4xHHH6xB19x", x, y, 214, slot)


SCENARIO = part(b"VER ", b"\xcd\0") + part(b"UNIT", start_location(0, 320, 272) + start_location(1, 3776, 3824))


def blocks(script):
    """Each line of the script is a frame, a player id and that player's commands."""
    bodies = [(line[0], b"".join(bytes([line[1]]) + command for command in line[2:])) for line in script]
    return b"".join(struct.pack("<IB", frame, len(body)) + body for frame, body in sorted(bodies, key=lambda b: b[0]))


def replay(script=(), age="1.21", scenario=SCENARIO, **fields):
    return container(header(**fields), blocks(script), scenario, age)


def select(*tags, kind=0x09):
    return struct.pack(f"<BB{len(tags)}{'I' if kind >= 0x63 else 'H'}", kind, len(tags), *tags)


def hotkey(action, group):
    return bytes([0x13, ["assign", "recall", "add"].index(action), group])


def order(kind, name):
    return struct.pack("<BH", kind, type_id(name))


def train(name):
    return order(0x1F, name)


def morph(name):
    return order(0x23, name)


def build(name, x, y, how=30):
    return struct.pack("<BBHHH", 0x0C, how, x, y, type_id(name))


def right_click(x, y, target=0):
    return struct.pack("<BHHHHB", 0x14, x, y, target, 228, 0)


def leave(reason=1):
    return bytes([0x57, reason])


def chat(sender=0):
    return struct.pack("<BB80s", 0x5C, sender, b"gg")


def fidget(player, frames=4000):
    """The reselecting with which people keep their hands warm."""
    return [(frame, player, select(1)) for frame in range(21, frames, 40)]


def opening(player, race=TERRAN):
    """Five workers, a depot or pylon, and a barracks or gateway, each when the money is there."""
    worker, supply, production = (
        ("SCV", "Supply_Depot", "Barracks") if race == TERRAN else ("Probe", "Pylon", "Gateway")
    )
    x, y = (12, 12) if race == TERRAN else (114, 114)
    script = [(frame, player, select(100), train(worker)) for frame in (10, 390, 700, 1010, 1500)]
    script += [
        (1300, player, select(101), build(supply, x, y)),
        (2100, player, select(102), build(production, x, y + 3)),
    ]
    return script + fidget(player)


DUEL_SCRIPT = opening(1) + opening(0, PROTOSS)


def dump(events, players=("0, Flash, Terran, 0", "1, Jaedong, Zerg, 1"), map_name="\x07Carthage \x052.0"):
    lines = ["[Replay Start]", "RepPath: a.rep", f"MapName: {map_name}", "NumStartPositions: 2"]
    lines += ["The following players are in this replay:", *players, "Begin replay data:", *events, "[EndGame]", ""]
    return "\r\n".join(lines).encode("cp949")


DUMP_EVENTS = [
    "0,-1,Created,0,Resource Vespene Geyser,(320,100),1,1",
    "0,0,Created,1,Terran Command Center,(320,272),1,1",
    "0,0,Created,2,Terran SCV,(300,330),1,1",
    "0,1,Created,3,Zerg Hatchery,(3776,3824),2,2",
    "0,1,Created,4,Zerg Larva,(3776,3860),2,2",
    "0,1,Created,5,Zerg Drone,(3750,3860),2,2",
    "0,0,R,50,0,50,0,8,20",
    "0,1,R,50,0,50,0,8,18",
    "9,0,Created,6,Terran SCV,(320,272),1,1",
    "900,1,Morph,5,Zerg Spawning Pool,(3600,3800)",
    "1000,0,Morph,0,Terran Refinery,(320,100)",
    "1000,0,ChangedOwnership,0",
    "2200,1,Morph,4,Zerg Egg,(3776,3860)",
    "2300,1,StartUpgrade,Metabolic Boost,1",
    "2400,0,StartResearch,Stim Packs",
    "2638,1,Morph,4,Zerg Zergling,(3776,3860)",
    "2650,1,Created,7,Zerg Zergling,(3780,3860),2,2",
    "3000,0,Discovered,7,Zerg Zergling",
    "3100,0,Destroyed,2,Terran SCV,(400,400)",
    "3050,0,IsAttacked,(GroundAttack),(400,400),{0:{Terran SCV:1},1:{Zerg Zergling:2}}",
    "3200,0,R,120,16,900,16,2,20",
]
