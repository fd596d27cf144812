"""A stand-in for pybrood and cybw that plays a script. Like them, it runs on Python 3.5 and has BWAPI's names."""

import os
from collections import defaultdict
from types import SimpleNamespace

HIDDEN, LISTED, DEAD = range(3)
UNKNOWN_TYPE, CARRIER, WORKERS = 233, 72, (7, 41, 64)
NOTHING, ATTACK, UPGRADE = 23, 10, 76


class Type(int):
    def getID(self):
        return int(self)

    def getName(self):
        return ["Zerg", "Terran", "Protoss", "Unknown"][self]

    def isBuilding(self):
        return 106 <= self <= 201


class Upgrade(Type):
    users = {}  # noqa: RUF012

    def whatUses(self):
        return [Type(kind) for kind, upgrade in self.users.items() if upgrade == self]


TechTypes = SimpleNamespace(**{"Tech_{}".format(item): Type(item) for item in range(47)})
UpgradeTypes = SimpleNamespace(**{"Upgrade_{}".format(item): Upgrade(item) for item in range(63)})


def Position(x, y):
    return SimpleNamespace(x=x, y=y)


def WalkPosition(pixel):
    return Position(pixel.x // 8, pixel.y // 8)


def TilePosition(pixel):
    return Position(pixel.x // 32, pixel.y // 32)


def takes_cell(method):
    """As two numbers in pybrood, and as one position in cybw."""

    def call(self, *cell):
        if self.flavour == "cybw":
            (position,) = cell
            cell = position.x, position.y
        return method(self, *cell)

    return call


def getter(field, convert=int):
    return lambda self: convert(self.data[field])


class Unit:
    def __init__(self, game, number):
        self.game, self.data = game, defaultdict(int, id=number, detected=1, commanded=-1000)

    getID, getLastCommandFrame, getInitialResources = map(getter, ["id", "commanded", "resources"])
    getInitialType = getter("type", Type)
    isCompleted, isDetected, isTraining = (getter(field, bool) for field in ["completed", "detected", "queue"])
    isLifted, isLoaded, isHallucination = (getter(field, bool) for field in ["lifted", "loaded", "hallucination"])

    def getHitPoints(self):
        return self.data["hp"] * self.isDetected()

    def getShields(self):
        return self.data["shields"] * self.isDetected()

    def getType(self):
        return Type(self.data["type"] if self.data["known"] else UNKNOWN_TYPE)

    def getPlayer(self):
        return self.game.player(self.data["owner"])

    def getPosition(self):
        return self.game.point(self.data["x"], self.data["y"])

    getInitialPosition = getPosition

    def getOrder(self):
        data = self.data
        return Type(ATTACK if data["firing"] else UPGRADE if data["busy"] and not data["queue"] else NOTHING)

    def getGroundWeaponCooldown(self):
        return 10 * (self.data["type"] in WORKERS or (self.data["firing"] and self.data["type"] != CARRIER))

    def getAirWeaponCooldown(self):
        return 0

    def getTrainingQueue(self):
        return [Type(0)] * self.data["queue"]

    def isConstructing(self):
        return not self.data["completed"]

    def isVisible(self):
        return self.data["access"] == LISTED and not self.data["in_fog"]


class Player:
    def __init__(self, game, number):
        self.game, self.data = game, defaultdict(int, id=number)

    getID, minerals, gas, supplyUsed, supplyTotal = map(
        getter, ["id", "minerals", "gas", "supply_used", "supply_total"]
    )
    gatheredMinerals, gatheredGas = getter("minerals_gathered"), getter("gas_gathered")
    leftGame, isDefeated, getRace = getter("left", bool), getter("defeated", bool), getter("race", Type)
    isVictorious = getter("victorious", bool)

    def getName(self):
        return self.game.text(self.data["name"])

    def getStartLocation(self):
        return self.game.point(self.data["start_x"], self.data["start_y"])

    def hasResearched(self, tech):
        return bool(self.data["tech", tech, "level"])

    def isResearching(self, tech):
        return bool(self.data["tech", tech, "underway"])

    def getUpgradeLevel(self, upgrade):
        return self.data["upgrade", upgrade, "level"]

    def isUpgrading(self, upgrade):
        return bool(self.data["upgrade", upgrade, "underway"])


class Game:
    def __init__(self, path, flavour):
        with open(path) as file:  # noqa: PTH123
            self.steps = [line.split() for line in file][::-1]
        self.flavour, self.data, self.players, self.units, self.listed = flavour, defaultdict(int), {}, {}, {}
        self.advance_to(0)

    def advance_to(self, frame):
        self.data["frame"] = frame
        while self.steps and int(self.steps[-1][0]) <= frame:
            _, subject, index, field, value = self.steps.pop()
            self._apply(subject, int(index), field, bytes.fromhex(value[1:]) if value[0] == "#" else int(value))

    def _apply(self, subject, index, field, value):
        if subject == "unit":
            unit = self.units.get(index) or self.units.setdefault(index, Unit(self, index))
            unit.data[field] = value
            if field == "access":
                unit.data["known"] = value == LISTED or (value == DEAD and unit.data["known"])
                self.listed.update({index: unit}) if value == LISTED else self.listed.pop(index, None)
        elif subject == "player":
            self.player(index).data[field] = value
        elif subject in ("tech", "upgrade"):
            self.player(index // 64).data[subject, index % 64, field] = value
        elif subject != "type":
            self.data[field] = value
        elif field == "upgrade":
            Upgrade.users[index] = value

    def player(self, number):
        return self.players.get(number) or self.players.setdefault(number, Player(self, number))

    def point(self, x, y):
        return Position(x, y) if self.flavour == "cybw" else (x, y)

    def _bit(self, grid, width, x, y):
        return bool(self.data[grid][y * -(-width // 8) + x // 8] & 0x80 >> x % 8)

    getFrameCount, mapWidth, mapHeight, getLatency = map(getter, ["frame", "width", "height", "latency"])
    isLatComEnabled = getter("latency", bool)

    def text(self, stored):
        try:
            return stored.decode()
        except UnicodeDecodeError:
            if self.flavour == "cybw":
                raise
        raise TypeError("Unable to convert function return value to a Python type!")  # pybind11's, without the bytes

    def mapName(self):
        return self.text(self.data["name"])

    def isFlagEnabled(self, flag):
        return flag == 0 and bool(self.data["sees_all"])

    def isInGame(self):
        return True

    def getLatencyFrames(self):
        return self.data["latency"] - 2

    def isReplay(self):
        return self.data["self"] < 0

    def self(self):
        return self.players.get(self.data["self"])

    def enemies(self):
        return [player for number, player in self.players.items() if number not in (self.data["self"], 11)]

    def enemy(self):
        return None if self.isReplay() else self.enemies()[0]

    def allies(self):
        return []

    def getAllUnits(self):
        return list(self.listed.values())

    def getStaticNeutralUnits(self):
        return {unit for unit in self.units.values() if unit.data["initial"]}

    def getStartLocations(self):
        return [self.point(x, y) for x, y in zip(self.data["starts"][::2], self.data["starts"][1::2])]

    @takes_cell
    def isWalkable(self, x, y):
        return self._bit("walkable", self.data["width"] * 4, x, y)

    @takes_cell
    def isBuildable(self, x, y):
        return self._bit("buildable", self.data["width"], x, y)

    @takes_cell
    def getGroundHeight(self, x, y):
        return self.data["ground_height"][y * self.data["width"] + x]

    @takes_cell
    def isVisible(self, x, y):
        return x % 4 == y % 4 == 2 and self._bit("vision", -(-self.data["width"] // 4), x // 4, y // 4)


# pybrood's own runner, for the script that STAND_IN_GAME names.
BaseAI = object
game = Game(os.environ["STAND_IN_GAME"], "pybrood") if "STAND_IN_GAME" in os.environ else None


def run(bot_class):
    bot = bot_class()
    bot.prepare()
    for frame in range(game.data["frames"] + 1):
        game.advance_to(frame)
        bot.frame()
    bot.finished()
