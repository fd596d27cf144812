"""The figures of an evaluation."""

from collections.abc import Sequence
from itertools import groupby

from comsat.training.evaluation.scores import Figure
from comsat.views.terminal.console import console, table


def show_figures(figures: Sequence[Figure], remark: str) -> None:
    out = console()
    for part, members in groupby(figures, lambda figure: figure.part):
        rows = (
            [
                figure.name,
                f"{figure.value:.3f}",
                f"{figure.low:.3f} to {figure.high:.3f}",
                f"{figure.baseline:.3f}",
                figure.baseline_name,
                figure.count,
                figure.games,
            ]
            for figure in members
        )
        out.print(
            table(part.capitalize(), ["", "Comsat", "95% interval", "baseline", "which is", "count", "games"], rows)
        )
    out.print(remark)
