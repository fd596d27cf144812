"""The facts beside the bots' own hand-written recognisers, from the same seats of the engine games.

Each recogniser gets its best case: a call stands for how often each fact held with it in the training games.
"""

import csv
import hashlib
from collections import defaultdict
from pathlib import Path

import numpy as np

from comsat.game.clock import REPORT_FRAMES
from comsat.game.rules import RACES
from comsat.storage import Array
from comsat.training.evaluation.facts import CORE_FACTS, FactCase, chances_in, fact_cases, tabulate
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.scores import Measure, Scores, ratio
from comsat.training.players import seats_of


class Recognisers:
    def __init__(self, data: Path) -> None:
        digests = {path.stem: hashlib.sha256(path.read_bytes()).hexdigest() for path in data.glob("engine-games/*.npz")}
        self._calls: dict[tuple[str, int], list[tuple[int, str]]] = defaultdict(list)
        with (data / "engine-calls.tsv").open(encoding="utf-8") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                self._calls[digests[row["id"]], int(row["player"])].append((int(row["frame"]), row["call"]))
        self._cells: dict[tuple[str, str], int] = {}

    def score(self, fold: Fold, scores: Scores) -> None:
        for race in RACES:
            facts = fold.model.race_facts(race)
            taught, tested = (
                [case for case in fact_cases(facts, seats) if case.seat.key in self._calls]
                for seats in (seats_of(fold.train, enemy=race), fold.seats(enemy=race))
            )
            tested = [case for case in tested if case.seat.summary.name in {each.seat.summary.name for each in taught}]
            cells = [self._cell_of(case) for case in tested]
            table = tabulate(taught, self._cell_of, 1000, facts.rates)
            for case, cell in zip(tested, cells, strict=True):
                chosen = ~np.isnan(case.truth) & np.isin(facts.names, CORE_FACTS)
                errors = (
                    (guess - case.truth)[:, chosen] ** 2 for guess in (chances_in(fold, case, facts), table[cell[:, 0]])
                )
                measure = Measure("facts", "Brier error, as a share", "the bots' own recognisers", ratio)
                scores.add(measure, case.seat.game, *errors)

    def _cell_of(self, case: FactCase) -> Array:
        calls = sorted(self._calls[case.seat.key], key=lambda call: call[0])
        latest = np.searchsorted([frame for frame, _ in calls], case.reports * REPORT_FRAMES, "right")
        said = [(case.seat.summary.name, calls[at - 1][1] if at else "") for at in latest]
        return np.array([self._cells.setdefault(each, len(self._cells)) for each in said])[:, None]
