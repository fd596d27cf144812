"""The figures of an evaluation."""

from collections.abc import Sequence
from itertools import groupby

from comsat.training.evaluation.paired import Difference
from comsat.training.evaluation.scores import Figure
from comsat.views.terminal.console import console, plain, table

_FEWEST_GAMES = 5  # resampling fewer gives an interval that is far too narrow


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


def show_differences(figures: Sequence[Difference], name: str) -> None:
    out, columns = console(), ["", "this", "other", "difference", "95% interval", "", "games"]
    for part, members in groupby(figures, lambda figure: figure.part):
        rows = (
            [
                figure.name,
                f"{figure.value:.3f}",
                f"{figure.baseline:.3f}",
                f"{figure.difference:+.3f}",
                f"{figure.difference_low:+.3f} to {figure.difference_high:+.3f}",
                _direction(figure),
                figure.games,
            ]
            for figure in members
        )
        out.print(table(part.capitalize(), columns, rows))
    out.print(
        plain(f"This is {name}, and the other {figures[0].baseline_name}. Games that one was trained on flatter it.")
    )


def _direction(figure: Difference) -> str:
    if figure.games < _FEWEST_GAMES:
        return "too few"
    return "higher" if figure.difference_low > 0 else "lower" if figure.difference_high < 0 else ""
