"""Folders as the ladders leave them, and one game as each kind of file."""

import json
from dataclasses import replace as with_fields

from msgspec.structs import replace

from comsat.game.builds import build_order
from comsat.game.fog import fog_view
from comsat.game.recording import read_recording
from comsat.game.rules import IS_BUILDING, UNITS
from comsat.replays.inference.items import ITEMS, PLACED
from tests.games import SAMPLE_FOLDER
from tests.replays import writer as w

NAMES = "Bot", "Rival"
RACE_IDS = {"Zerg": w.ZERG, "Terran": w.TERRAN, "Protoss": w.PROTOSS}


def game(name="3ca3eda72e", frames=None, names=NAMES, **fields):
    """A sample between `names`, with no result unless `winner` is given."""
    recording = read_recording(SAMPLE_FOLDER / f"{name}.npz")
    frames = frames or recording.header.frames
    players = [
        replace(each, name=names[at], left=None, defeated=None) for at, each in enumerate(recording.header.players)
    ]
    header = replace(
        recording.header, **{"players": tuple(players), "frames": frames, "saver": None, "winner": None} | fields
    )
    return with_fields(recording, header=header, rows=next(recording.rows.split([frames])))


def saved(recording, player=0, **fields):
    """As the bot would have saved it."""
    own = fog_view(recording, player)
    return with_fields(own, header=replace(own.header, **fields))


def replay_of(recording, ending=(), seed=w.CHRISTMAS_2010):
    """The orders that would have made its workers and its buildings."""
    header, script = recording.header, list(ending)
    for player in 0, 1:
        for at, step in enumerate(build_order(recording, player)):
            unit, item = UNITS[step.type], ITEMS[step.type]
            name = unit.name.partition("_")[2]
            if IS_BUILDING[step.type] and item["way"] == PLACED:
                tile = (step.x - 16 * item["width"]) // 32, (step.y - 16 * item["height"]) // 32
                script.append((step.frame - 30, player, w.select(200 + at), w.build(name, *map(int, tile))))
            elif "worker" in unit.traits:
                order = (w.select(200 + at), w.morph(name)) if unit.race == "Zerg" else (w.select(100), w.train(name))
                script.append((step.frame - 1, player, *order))
        script += w.fidget(player, header.frames)
    seats = [w.seat(at, each.name.encode(), RACE_IDS[each.race]) for at, each in enumerate(header.players)]
    starts = b"".join(w.start_location(at, *each.start) for at, each in enumerate(header.players))
    return w.replay(script, scenario=w.part(b"UNIT", starts), seats=seats, frames=header.frames, seed=seed)


def sc_docker_game(folder, result, scores=(), slow_rows=(0, 0), frames=2400, bots=NAMES):
    """`scores` has each bot's keys, or None if it wrote none."""
    folder.mkdir(parents=True)
    (folder / "result.json").write_text(json.dumps({"bots": bots, "game_time": 1.5, "is_crashed": False} | result))
    for at, each in enumerate(scores):
        (logs := folder / f"logs_{at}").mkdir()
        if each is not None:
            (logs / "scores.json").write_text(json.dumps({"is_winner": False, "is_crashed": False} | each))
        rows = (f"{24 * row},{1200 if row <= slow_rows[at] else 9.5},2.1\r\n" for row in range(1, frames // 24 + 1))
        (logs / "frames.csv").write_text("frame_count,frame_time_max,frame_time_avg\r\n" + "".join(rows))
    return folder


def aiide_reports(number, frames, first, second, bots=NAMES):
    """Today's two lines of a game. `first` and `second` have each bot's keys that are not the usual."""
    usual = {"gameID": number, "map": "(4)Python.scx", "won": False, "score": 0, "crash": False, "finalFrame": frames}
    return "".join(
        json.dumps(usual | {"reportingBot": bots[at], "opponentBot": bots[1 - at]} | keys) + "\r\n"
        for at, keys in enumerate((first, second))
    )
