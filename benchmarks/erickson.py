"""Erickson's (2014) tables: the linkages' CPCC, and state evaluation by feature set, interval and way of training."""

from collections.abc import Sequence
from itertools import combinations_with_replacement, product

import numpy as np

from benchmarks.pages import markdown
from comsat.game.rules import RACES
from comsat.models.clustering import LINKAGES
from comsat.models.model import side_name
from comsat.training.erickson import fit_interval
from comsat.training.evaluation.win import hits, log_likelihoods
from comsat.training.examples import GameExamples
from comsat.training.openings import fit_catalogue
from comsat.training.players import seats_of
from comsat.training.win import INTERVALS, design_of, examples_of, with_winner
from comsat.training.win_terms import ERICKSON

FOLDS = 10
PUBLISHED_CPCC = {"PvP": ".62 / .21 / .77 / .56", "PvT": ".68 / .19 / .84 / .62", "TvP": ".77 / .17 / .86 / .54"}
PUBLISHED = {
    "economy": ["54.4 (-.686)", "57.8 (-.672)", "63.0 (-.647)", "64.2 (-.625)"],
    "unit counts": ["52.0 (-.712)", "57.8 (-.682)", "66.7 (-.705)", "66.5 (-.644)"],
    "map": ["51.3 (-.693)", "55.2 (-.685)", "61.5 (-.657)", "71.4 (-.561)"],
    "all": ["53.8 (-.710)", "58.7 (-.681)", "66.4 (-.708)", "72.6 (-.587)"],
}


def cpcc(games: Sequence[GameExamples]) -> str:
    rows = []
    for race, enemy in product(RACES, RACES):
        builds, cells = [seat.summary for seat in seats_of(games, race, enemy)], []
        for recipe in "whole_game", "openings":
            catalogue = fit_catalogue(race, builds, np.ones(len(builds)), recipe)
            counts = [opening.games for opening in catalogue.openings if opening.games]
            values = " / ".join(f"{catalogue.cpcc[linkage]:.2f}".lstrip("0") for linkage in LINKAGES)
            cells += [values, f"{len(counts)}, {max(counts) / len(builds):.0%}"]
        rows.append([side_name(race, enemy), len(builds), PUBLISHED_CPCC.get(side_name(race, enemy), ""), *cells])
    return markdown(
        ["side", "builds", "published", "whole games", "clusters, largest", "openings", "openings, largest"], rows
    )


def state_tables(games: Sequence[GameExamples]) -> str:
    tables = []
    for race, enemy in combinations_with_replacement(RACES, 2):
        chosen = [game for game in games if {game.race(0), game.race(1)} == {race, enemy}]
        seats, rows = with_winner(seats_of(chosen), "full"), []
        # His figures are for PvP. The other matchups show only whether the whole model carries over.
        for name, terms in ERICKSON.items() if race == enemy == "Protoss" else [("all", ERICKSON["all"])]:
            design = design_of(terms, "full")
            examples = examples_of(seats, design, stride=1)
            examples = examples._replace(values=examples.values @ design.ties)
            folds = np.unique(examples.games, return_inverse=True)[1] % FOLDS
            for span in "interval", "onward":
                cells = []
                for start, end in INTERVALS.values():
                    odds, inside = np.zeros(len(folds)), (examples.frames >= start) & (examples.frames < end)
                    for fold in range(FOLDS):
                        odds[folds == fold] = examples.values[folds == fold] @ fit_interval(
                            examples.take(folds != fold), (start, end), span
                        )
                    for_truth = (odds * (2 * examples.won - 1))[inside]
                    cells.append(
                        f"{100 * hits(for_truth).mean():.1f} ({log_likelihoods(for_truth).mean():.3f})".replace(
                            "-0.", "-."
                        )
                        if inside.any()
                        else ""
                    )
                rows.append([name, span, *cells])
            if race == enemy == "Protoss" and name in PUBLISHED:
                rows.append([name, "*published*", *PUBLISHED[name]])
        reached = [sum(seat.game.summary.frames >= start for seat in seats) // 2 for start, _ in INTERVALS.values()]
        header = [
            side_name(race, enemy),
            "trained on",
            *(f"{name} min, {count} games" for name, count in zip(INTERVALS, reached, strict=True)),
        ]
        tables.append(markdown(header, rows))
    return "\n\n".join(tables)
