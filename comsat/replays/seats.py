"""Who played in a replay and who only watched, and who won."""

import re

import numpy as np

from comsat.game.clock import FRAME_SECONDS
from comsat.game.header import Point
from comsat.game.outcome import Outcome, first_to_go
from comsat.replays.rep import commands as kinds
from comsat.replays.rep.commands import Commands
from comsat.replays.rep.header import SHARED_CONTROL, USE_MAP_SETTINGS, ReplayHeader, Slot
from comsat.storage import Array

_MELEE = 2
# An observer in a melee slot has a base, and may idly train a few workers or put up a building.
_PLAYERS_BUILDINGS, _PLAYERS_UNITS, _PLAYERS_ACTIONS_A_MINUTE = 5, 8, 25
# These maps draw the teams by triggers, which a computer's slot runs.
_DRAWS_TEAMS = re.compile(r"hunters|\[ai\]|random (team|force)|随机|宏图", re.IGNORECASE)
_VICTORY = 3  # a reason for leaving
_SILENT_FRAMES = 120
_LAST_ORDERS, _ATTACK_PIXELS = 9, 256


def players_of(header: ReplayHeader, commands: Commands) -> list[Slot]:
    """The slots of those who played. Nothing marks an observer in an ordinary slot but that they build nothing."""
    if header.game_type in SHARED_CONTROL:  # one of a team may do all its building
        return list(header.slots)
    rows = commands.rows
    building = (rows["kind"] == kinds.BUILD) & (rows["order"] != kinds.LAND)  # observers fly their command centre about
    buildings = np.bincount(rows["player"][building], minlength=256)
    units = np.bincount(rows["player"][(rows["kind"] == kinds.TRAIN) | (rows["kind"] == kinds.MORPH)], minlength=256)
    minutes = np.maximum(commands.last_action, 1) * FRAME_SECONDS / 60
    lively = (commands.actions / minutes >= _PLAYERS_ACTIONS_A_MINUTE) | (buildings >= _PLAYERS_BUILDINGS)
    active = lively & ((buildings > 0) | (units >= _PLAYERS_UNITS))

    humans = [slot for slot in header.slots if not slot.computer]
    computers = [slot for slot in header.slots if slot.computer]
    playing = [slot for slot in humans if active[slot.player_id]]
    if header.game_type == USE_MAP_SETTINGS and len(playing) > 1 and _DRAWS_TEAMS.search(header.map):
        computers = []
    if computers and header.game_type != USE_MAP_SETTINGS:  # nobody comes to watch these, and beginners are slow
        playing = [slot for slot in humans if buildings[slot.player_id] or units[slot.player_id]] or humans
    elif computers and not playing:
        playing = [slot for slot in humans if buildings[slot.player_id] or units[slot.player_id]]
    sides = len(playing) + len(computers)
    if sides < 2:  # the game ended early, or somebody was away
        busiest = sorted(humans, key=lambda slot: (-buildings[slot.player_id] - units[slot.player_id], slot.team))
        playing = busiest[: 2 - len(computers)]
    elif sides > 2 and header.game_type != USE_MAP_SETTINGS:  # in a team game, even those who leave at once had a part
        slow = playing if computers else []
        playing = [slot for slot in humans if header.game_type != _MELEE or lively[slot.player_id] or slot in slow]
    return [slot for slot in header.slots if slot in playing or slot in computers]


def outcome_of_replay(players: list[Slot], commands: Commands, starts: dict[int, Point]) -> Outcome:
    """The first of two people to leave lost. If neither is seen to, whoever saved the replay may have."""
    if len(players) != 2 or any(slot.computer for slot in players):
        return Outcome()
    rows, ids = commands.rows, [slot.player_id for slot in players]
    leavings = rows[rows["kind"] == kinds.LEAVE][::-1]
    left = {player: (frame, reason) for frame, player, reason in leavings[["frame", "player", "what"]].tolist()}
    leaver = first_to_go([left[id_][0] if id_ in left else None for id_ in ids])
    if leaver is not None:
        return Outcome(leaver, "defeated") if left[ids[leaver]][1] == _VICTORY else Outcome(1 - leaver, "left")
    savers = rows["player"][rows["kind"] == kinds.CHAT]
    if len(savers) and savers[0] in ids and ids.index(savers[0]) in lost_if_saver(players, commands, starts):
        return Outcome(1 - ids.index(savers[0]), "saver")
    return Outcome()


def lost_if_saver(players: list[Slot], commands: Commands, starts: dict[int, Point]) -> tuple[int, ...]:
    """Where nobody is seen to leave, whoever saved the replay ended it by leaving, or by an elimination.

    That leaves no trace, and a bot gives orders to the last. So a saver may have won who gave the last order, or who
    was still attacking the other's buildings.
    """
    rows, ids = commands.rows, [slot.player_id for slot in players]
    if len(players) != 2 or np.isin(rows["player"][rows["kind"] == kinds.LEAVE], ids).any():
        return ()

    def lost(saver: Slot, other: Slot) -> bool:
        silence = commands.last_action[other.player_id] - commands.last_action[saver.player_id]
        return bool(silence > _SILENT_FRAMES or (silence >= 0 and not _ends_attacking(rows, saver, other, starts)))

    return tuple(at for at in (0, 1) if lost(players[at], players[1 - at]))


def _ends_attacking(rows: Array, player: Slot, other: Slot, starts: dict[int, Point]) -> bool:
    """Whether most of a player's last orders point at the other's buildings, in the other's half of the map."""
    if player.slot not in starts or other.slot not in starts:
        return False
    home, away = complex(*starts[player.slot]), complex(*starts[other.slot])
    orders = rows[(rows["player"] == player.player_id) & np.isin(rows["kind"], [kinds.ORDER, kinds.RIGHT_CLICK])]
    targets = (orders["x"] + orders["y"] * 1j)[-_LAST_ORDERS:]
    built = rows[(rows["player"] == other.player_id) & (rows["kind"] == kinds.BUILD)]
    sites = np.unique(built["x"] * 32.0 + built["y"] * 32j)
    sites = np.append(sites[abs(sites - away) < abs(sites - home)], away)
    return bool(2 * (abs(targets[:, None] - sites).min(1) <= _ATTACK_PIXELS).sum() > len(targets))
