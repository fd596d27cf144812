"""Replays beside their recordings, which tell what each command really started."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from comsat.game.recording import read_recording
from comsat.game.rows import of_player
from comsat.game.summary import GameSummary, summarise
from comsat.replays.inference.builds import ClueTable
from comsat.replays.replay import parse_replay
from comsat.replays.seats import players_of


@dataclass(frozen=True)
class Pair:
    path: Path
    truth: GameSummary
    clues: list[ClueTable]  # for each player


def load_pairs(data: Path, recordings: str = "recordings", replays: Iterable[Path] | None = None) -> list[Pair]:
    """Those of the replays, by default the data folder's, that have a recording."""
    pairs = []
    for path in sorted(data.glob("replays/*.rep")) if replays is None else replays:
        if (recorded := data / recordings / f"{game_id(path)}.npz").exists():
            replay = parse_replay(path.read_bytes())
            clues = [
                ClueTable(of_player(replay.commands.rows, slot.player_id), replay.starts.get(slot.slot), replay.frames)
                for slot in players_of(replay.header, replay.commands)
            ]
            pairs.append(Pair(path, summarise(read_recording(recorded)), clues))
    return pairs


def game_id(replay: Path) -> str:
    """The name of a replay's recording."""
    return hashlib.sha1(replay.read_bytes()).hexdigest()[:10]
