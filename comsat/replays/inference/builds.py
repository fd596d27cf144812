"""One player's true build order, worked out from their commands."""

import numpy as np

from comsat.game.builds import Step
from comsat.game.header import Point
from comsat.game.rules import DEPOTS, LARVA, RACES, RESEARCH, Research
from comsat.replays.inference.attempts import list_attempts
from comsat.replays.inference.clues import find_clues
from comsat.replays.inference.items import FIRST_TECH, HATCHED, ITEMS, NOTHING, RESEARCH_IDS
from comsat.replays.inference.playback import FAILED, JUDGE, STATE_COLUMNS, Sheet, Verdicts, play_back
from comsat.replays.inference.trees import Trees, bundled_trees
from comsat.storage import Array

_MAP_CENTRE = 2048, 2048


class ClueTable:
    """A player's attempts, with a row of clues for each. There must be at least one command."""

    def __init__(self, commands: Array, home: Point | None, frames: int, players: int = 2) -> None:
        self.frames = frames
        self.attempts = list_attempts(commands, players)
        clues, same_ground = find_clues(commands, self.attempts, home or _MAP_CENTRE, frames)
        self.columns = [*STATE_COLUMNS, *clues]
        self.table = np.zeros((len(self.attempts), len(self.columns)), np.float32)
        for column, values in enumerate(clues.values(), len(STATE_COLUMNS)):
            self.table[:, column] = values
        seen = np.stack([clues["seen_before_next_finish"], clues["seen_later"]], axis=1)
        self._sheet = Sheet(self.attempts, self.table, seen, same_ground)
        items = self.attempts["item"]
        self.race = RACES[np.bincount(ITEMS["race"][items[items != NOTHING]], minlength=1).argmax()]

    def judge(self, trees: Trees, known: Array | None = None) -> Verdicts:
        known = np.full(len(self.attempts), JUDGE) if known is None else known
        return play_back(self._sheet, DEPOTS[self.race], trees, known)

    def build(self, starts: Array, cancelled: Array) -> list[Step]:
        items = self.attempts["item"]
        # As in a recording, where no row says what a cancelled egg held.
        never_hatched = cancelled & (ITEMS["way"][items] == HATCHED) & (ITEMS["maker"][items] == LARVA)
        started = (starts != FAILED) & (starts <= self.frames) & (items < FIRST_TECH) & ~never_hatched
        index = np.repeat(np.arange(len(items)), started * ITEMS["copies"][items])
        columns = starts, items, self.attempts["x"], self.attempts["y"]
        return sorted(map(Step, *(column[index].tolist() for column in columns)))

    def research(self, starts: Array, cancelled: Array) -> list[tuple[int, Research]]:
        order, levels = [], dict[int, int]()
        for at in np.flatnonzero((starts != FAILED) & (self.attempts["item"] >= FIRST_TECH)):
            item = int(self.attempts["item"][at])
            level = levels.get(item, 1)
            if research := RESEARCH.get((*divmod(item - FIRST_TECH, RESEARCH_IDS), level)):
                order.append((min(int(starts[at]), self.frames), research))
                levels[item] = level + (not cancelled[at])
        return order


def infer_build(
    commands: Array, home: Point | None, frames: int, players: int
) -> tuple[list[Step], list[tuple[int, Research]]]:
    """What one player's commands really started by `frames`: units and buildings, and research."""
    if not len(commands):
        return [], []
    clues = ClueTable(commands, home, frames, players)
    trees, columns = bundled_trees()
    if columns != clues.columns:
        raise RuntimeError("the bundled trees were fitted on other clues: run comsat.training.replay_trees")
    verdicts = clues.judge(trees)
    return clues.build(*verdicts), clues.research(*verdicts)
