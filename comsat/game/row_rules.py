"""The ids and numbers that decide which rows a game gives, as docs/formats.md defines them.

The bridges cannot import this, so `python -m bridge.write_constants` writes it into them.
"""

from comsat.game.other_types import DISRUPTION_WEB, MAP_REVEALER, SCANNER_SWEEP
from comsat.game.rules import COCOON, EGG, LARVA, LURKER_EGG, UNITS, WORKERS, type_id, type_ids

CHECK_FRAMES = 24  # between looks for the changes that are not due at once
FIGHTING_FRAMES = 48  # for which a shot counts
MOVE_PIXELS = 192
WORKER_MOVE_PIXELS = 256
PLACE_PIXELS = 8  # places are rounded down to a multiple of this
CELL_TILES = 4  # the side of a cell of vision
TECH_IDS = 44
UPGRADE_IDS = 61

# A first life's key is BWAPI's id, and each later one is a step more. No game makes so many units.
LIFE_STEP = 1 << 20
KEY_LIMIT = 1 << 30

# Ranges, so that heroes and campaign buildings are among them. Later ids are resources, scenery and spells.
BUILDINGS = frozenset(range(type_id("Command_Center"), type_id("Shield_Battery") + 1))
_WITHOUT_ROWS = {SCANNER_SWEEP, MAP_REVEALER, *type_ids("Interceptor Scarab")}  # and BWAPI never lists turrets
WITH_ROWS = BUILDINGS | frozenset(range(DISRUPTION_WEB)) - _WITHOUT_ROWS
BLOCKING_EGGS = frozenset((EGG, LURKER_EGG))  # the neutrals that block a path, besides buildings and resources

# What latency compensation can show before the engine has obeyed.
COMMAND_SLACK_FRAMES = 2  # BWAPI 4.2 and 4.4 both run over their latency by up to this
CANCEL_MORPH_FRAMES = 12  # and 4.2 shows a cancelled morph as undone for this much longer
STIM_DAMAGE = 10
STIM_USERS = frozenset(type_ids("Marine Firebat"))
EARLY_MORPHS = frozenset(unit.id for unit in UNITS.values() if unit.race == "Zerg") - {WORKERS["Zerg"]}
HATCHERIES = frozenset(type_ids("Hatchery Lair Hive"))
# The engine raises a unit's hit points as it becomes an egg or a cocoon. Latency compensation changes only its type.
MORPHED_FROM = {EGG: LARVA, LURKER_EGG: type_id("Hydralisk"), COCOON: type_id("Mutalisk")}
HP_BEFORE_MORPH = {egg: UNITS[parent].hp for egg, parent in MORPHED_FROM.items()}
