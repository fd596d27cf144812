"""Games for the stand-ins of BWAPI, pybrood and cybw to play.

A script says what BWAPI shows. Each line is `FRAME SUBJECT INDEX FIELD VALUE`, and holds until that field's next line.
A value is a whole number, or `#` and bytes in hex. `bridge/tests/stand_in/script.hpp` lists the fields.
"""

from collections import defaultdict

import numpy as np

from comsat.game import rows as flag
from comsat.game.other_types import GEYSER
from comsat.game.rules import UNITS, type_id

HIDDEN, LISTED, DEAD = range(3)
NEUTRAL, FIRST_NEUTRAL_ID = 11, 900_000
RACES = ["Zerg", "Terran", "Protoss", "Unknown"]
LATENCY = 5
FLAG_FIELDS = {
    "completed": flag.COMPLETED,
    "busy": flag.BUSY,
    "lifted": flag.LIFTED,
    "loaded": flag.LOADED,
    "hallucination": flag.HALLUCINATION,
}


class Script:
    """An empty, flat map, on which player `me` is the bot; or a replay, if `me` is -1."""

    def __init__(self, frames, me=0, width=64, height=64):
        self.steps = []
        self.set(0, "game", 0, frames=frames, self=me, width=width, height=height, latency=LATENCY)
        self.set(0, "map", 0, name=b"Flat", file=b"flat.rep", starts=bytes([4, 4, 50, 50]))
        self.set(0, "map", 0, walkable=b"\xff" * (height * 4 * -(-width // 2)), ground_height=bytes(width * height))
        self.set(
            0, "map", 0, buildable=b"\xff" * (height * -(-width // 8)), vision=bytes(height // 4 * -(-width // 32))
        )
        for player, corner in enumerate((4, 50)):
            self.set(0, "player", player, name=b"player %d" % player, race=player, start_x=corner, start_y=corner)
        for unit in UNITS.values():
            traits = {trait: int(trait in unit.traits) for trait in ("detector", "flyer")}
            self.set(0, "type", unit.id, sight=unit.sight, **traits)

    def set(self, frame, subject, index, /, **fields):
        self.steps += [(frame, subject, index, field, value) for field, value in fields.items()]

    def unit(self, frame, unit, **fields):
        self.set(frame, "unit", unit, **fields)

    def add(self, frame, unit, owner, name, **fields):
        """A finished, healthy unit that BWAPI lists."""
        kind = UNITS[type_id(name)]
        usual = {"access": LISTED, "type": kind.id, "x": 400, "y": 400, "hp": kind.hp, "completed": 1}
        self.unit(frame, unit, owner=owner, **usual | fields)

    def research(self, frame, player, kind, item, **fields):
        self.set(frame, ("tech", "upgrade")[kind], player * 64 + item, **fields)

    def save(self, path):
        shown, lines = {}, []
        for frame, subject, index, field, value in sorted(self.steps, key=lambda step: step[0]):
            if shown.get((subject, index, field)) != value:
                shown[subject, index, field] = value
                lines.append(
                    f"{frame} {subject} {index} {field} {'#' + value.hex() if isinstance(value, bytes) else value}\n"
                )
        path.write_text("".join(lines))
        return path


def live_script(recording, player, hide_race=False):
    """What `player`'s bot would have been shown, failed commands and a leaver's neutral units included."""
    header, rows = recording.header, recording.rows
    script = _script_of_map(recording, player)
    script.set(0, "player", 1 - player, start_x=-1, start_y=-1)
    own, seen = flag.of_player(rows.units, player), flag.of_player(rows.sightings, 1 - player)
    if hide_race:
        script.set(0, "player", 1 - player, race=RACES.index("Unknown"))
        script.set(int(seen["frame"][0]), "player", 1 - player, race=RACES.index(header.players[1 - player].race))
    _play_units(script, own, lambda flags: True)
    _play_units(script, seen, lambda flags: flags & flag.SEEN)
    for frame, unit, flags in seen[["frame", "unit", "flags"]].tolist():
        script.unit(frame, unit, detected=int(bool(flags & flag.DETECTED)))
    _play_player(script, rows, player)
    for frame, _, cells in flag.of_player(rows.vision, player):
        script.set(int(frame), "map", 0, vision=cells.tobytes())

    revealed = flag.of_player(rows.research, 1 - player)
    revealed = revealed[revealed["state"] == flag.REVEALED].tolist()
    # An enemy's level reads 0 again whenever no unit that uses it is in sight.
    for delay, visible in ((1, False), (2, True), (3, False), (0, True)):
        for frame, owner, kind, item, level, _ in revealed:
            script.research(frame + delay, owner, kind, item, level=level * visible)
    _add_failed_commands(script, rows, own, player)
    _leave(script, header.frames + 1, 1 - player, seen)
    return script


def replay_script(recording):
    """The game as BWAPI shows a replay. Units stand where their owner's last row has them."""
    header, rows = recording.header, recording.rows
    script = _script_of_map(recording, -1)
    _play_units(script, rows.units, lambda flags: True)
    for frame, unit, owner, flags in rows.sightings[["frame", "unit", "player", "flags"]].tolist():
        script.unit(frame, unit, seen_by=bool(flags & flag.SEEN) << 1 - owner)
    for player in (0, 1):
        _play_player(script, rows, player)
    for first, second in rows.vision.reshape(-1, 2):
        script.set(int(first["frame"]), "map", 0, vision=(first["cells"] | second["cells"]).tobytes())
    _leave(script, header.frames + 1, 1, flag.of_player(rows.units, 1))
    return script


def _tile(centre):
    return (centre[0] - 64) // 32, (centre[1] - 48) // 32


def _script_of_map(recording, me):
    header, terrain = recording.header, recording.terrain
    script = Script(header.frames + 3, me, header.map.width, header.map.height)
    grids = {name: getattr(terrain, name).tobytes() for name in ("walkable", "buildable", "ground_height")}
    starts = bytes(part for start in header.map.start_locations for part in _tile(start))
    script.set(0, "map", 0, name=header.map.name.encode(), starts=starts, **grids)
    for index, player in enumerate(header.players):
        x, y = _tile(player.start)
        script.set(0, "player", index, name=player.name.encode(), race=RACES.index(player.race), start_x=x, start_y=y)
    for unit, (kind, x, y, amount) in enumerate(terrain.neutrals.tolist(), FIRST_NEUTRAL_ID):
        script.unit(0, unit, access=LISTED, owner=NEUTRAL, type=kind, x=x, y=y, resources=amount, initial=1)
        script.unit(1, unit, access=HIDDEN)
    return script


def _play_units(script, table, is_listed):
    histories = defaultdict(list)
    for frame, unit, owner, kind, x, y, hp, shields, queue, flags in table.tolist():
        refinery = kind in UNITS and "refinery" in UNITS[kind].traits
        if refinery and unit not in histories and frame:
            script.unit(frame - 1, unit, access=LISTED, owner=NEUTRAL, type=GEYSER)
        if flags & flag.GONE:
            script.unit(frame, unit, **({"owner": NEUTRAL, "type": GEYSER} if refinery else {"access": DEAD}))
            continue
        histories[unit].append((frame, is_listed(flags), flags & flag.FIGHTING))
        script.unit(frame, unit, access=LISTED if is_listed(flags) else HIDDEN, owner=owner, type=kind, queue=queue)
        # Off the grid of 8, so that rounding has something to do.
        script.unit(frame, unit, x=x + frame % 8, y=y + unit % 8, hp=hp, shields=shields)
        script.unit(frame, unit, **{field: int(bool(flags & bit)) for field, bit in FLAG_FIELDS.items()})
    for unit, history in histories.items():
        _play_shots(script, unit, history)


def _play_shots(script, unit, history):
    """Fire on every frame that the rows' FIGHTING flags allow. A flag is also known to stand on each 24th frame."""
    calm_until, fighting = history[0][0] - 1, False
    for (frame, listed, fights), (before, was_listed, _) in zip(history, [history[0], *history], strict=False):
        if was_listed and not fighting and frame > before:
            calm_until = max(before, (frame - 1) // 24 * 24)
        if listed and bool(fights) != fighting:
            fighting = bool(fights)
            script.unit(calm_until + 1 if fighting else frame - 47, unit, firing=int(fighting))


def _play_player(script, rows, player):
    economy = flag.of_player(rows.economy, player)
    for frame, _, *values in economy.tolist():
        script.set(max(0, frame - 47), "player", player, **dict(zip(economy.dtype.names[2:], values, strict=True)))
    for frame, _, kind, item, level, state in flag.of_player(rows.research, player).tolist():
        if state != flag.REVEALED:
            done = level - (state != flag.FINISHED)
            script.research(frame, player, kind, item, level=done, underway=int(state == flag.STARTED))


def _add_failed_commands(script, rows, own, player):
    """Before each sample of the economy, let latency compensation show a morph or research that never comes."""
    larva, egg, unused_tech = type_id("Larva"), type_id("Egg"), 43
    latest, upcoming = {}, own.tolist()[::-1]
    for frame, _, minerals, *_ in flag.of_player(rows.economy, player).tolist()[1:]:
        while upcoming and upcoming[-1][0] <= frame:
            row = upcoming.pop()
            latest[row[1]] = row
        if (abs(rows.research["frame"] - frame) < 24).any():
            continue
        changing = set(own["unit"][np.abs(own["frame"] - frame) <= 24].tolist())
        for _, unit, _, kind, *_, flags in latest.values():
            if unit in changing or flags != flag.COMPLETED or not (kind == larva or UNITS[kind].building):
                continue
            shown = frame - LATENCY + 1
            script.unit(
                shown, unit, commanded=shown - 1, **({"type": egg, "completed": 0} if kind == larva else {"busy": 1})
            )
            script.unit(frame + 1, unit, type=kind, completed=1, busy=0)
            script.set(shown, "player", player, minerals=minerals - 50)
            script.research(shown, player, 0, unused_tech, underway=int(kind != larva))
            script.research(frame + 1, player, 0, unused_tech, underway=0)
            break


def _leave(script, frame, player, table):
    script.set(frame, "player", player, left=1)
    script.set(frame, "game", 0, won=1)
    for unit in set(table["unit"].tolist()):
        script.unit(frame, unit, owner=NEUTRAL)
