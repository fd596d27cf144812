"""The summary of a `.rep` file. Importing this module imports numba."""

import hashlib
from dataclasses import dataclass

import numpy as np

from comsat.game.clock import MAX_FRAMES
from comsat.game.header import Point
from comsat.game.rows import of_player
from comsat.game.summary import GameSummary, PlayerSummary
from comsat.game.unfit import AGAINST_COMPUTER, TEAM_GAME, unfitness
from comsat.replays.inference.builds import infer_build
from comsat.replays.rep.commands import CHAT, LEAVE, Commands, parse_commands
from comsat.replays.rep.header import SHARED_CONTROL, ReplayHeader, Slot, parse_header
from comsat.replays.rep.scenario import start_locations
from comsat.replays.rep.sections import unpack_sections
from comsat.replays.seats import lost_if_saver, outcome_of_replay, players_of

# Two saves of a game agree until the first saver leaves, but for chat. Its first seconds set it apart from other games.
_IDENTITY_FRAMES = 480


@dataclass(frozen=True)
class Replay:
    """What the file says, before anything is guessed."""

    header: ReplayHeader
    commands: Commands
    starts: dict[int, Point]  # by slot

    @property
    def frames(self) -> int:
        """The length of the game. Many replays of the 2003 World Cyber Games have noise where the header gives it."""
        return self.header.frames if self.header.frames <= MAX_FRAMES else int(self.commands.last_action.max())


def parse_replay(content: bytes) -> Replay:
    sections = unpack_sections(content)
    header = parse_header(sections.header, None if sections.before_remastered else "utf-8")
    commands = parse_commands(sections.commands, min(header.frames, MAX_FRAMES))
    return Replay(header, commands, start_locations(sections.map))


def summarise_replay(replay: Replay) -> GameSummary:
    header = replay.header
    slots = players_of(header, replay.commands)
    players = tuple(_summarise_player(replay, slot, len(slots)) for slot in slots)
    rows = replay.commands.rows
    leavings = rows["frame"][(rows["kind"] == LEAVE) & np.isin(rows["player"], [slot.player_id for slot in slots])]
    ended = int(leavings.min(initial=replay.frames))
    unfit = unfitness([bool(player.build) for player in players], ended)
    if header.game_type in SHARED_CONTROL:
        unfit = TEAM_GAME
    if any(slot.computer for slot in slots):
        unfit = AGAINST_COMPUTER
    outcome = outcome_of_replay(slots, replay.commands, replay.starts)
    losers = lost_if_saver(slots, replay.commands, replay.starts)
    return GameSummary(
        "rep", replay.frames, header.date, header.map, players, outcome, unfit, _identity(replay), ended, losers
    )


def _summarise_player(replay: Replay, slot: Slot, players: int) -> PlayerSummary:
    start = replay.starts.get(slot.slot)
    commands = of_player(replay.commands.rows, slot.player_id)
    return PlayerSummary(slot.name, slot.race, start, *infer_build(commands, start, replay.frames, players))


def _identity(replay: Replay) -> str:
    """The seed alone is not enough: games between bots are often played with a fixed one."""
    header, rows = replay.header, replay.commands.rows
    early = rows[(rows["frame"] < _IDENTITY_FRAMES) & (rows["kind"] != CHAT) & (rows["kind"] != LEAVE)]
    seats = [(slot.slot, slot.race, slot.name) for slot in header.slots]
    return hashlib.sha256(repr((header.seed, seats)).encode() + early.tobytes()).hexdigest()[:32]
