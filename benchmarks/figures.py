"""Figures as tables and charts that can be read: each rounded to what its interval supports."""

from collections.abc import Mapping, Sequence
from math import floor, log10

from benchmarks.pages import markdown
from comsat.training.evaluation.scores import Figure


def digits_of(figure: Figure) -> int:
    """Enough for the first digit of the interval's half width: 2 or 3 for a share, and none for a count of frames."""
    needed = -floor(log10(max(figure.high - figure.low, 1e-9) / 2))
    return 0 if needed <= 0 and abs(figure.value) > 10 else min(max(needed, 2), 3)


def cells(figure: Figure | None) -> list[str]:
    """Comsat's figure, the baseline's, and the count of games."""
    if figure is None:
        return ["", "", ""]
    digits, margin = digits_of(figure), (figure.high - figure.low) / 2
    return [
        f"**{figure.value:z.{digits}f}** ± {margin:.{digits}f}",
        f"{figure.baseline:z.{digits}f}",
        str(figure.games),
    ]


def side_by_side(groups: Mapping[str, Sequence[Figure]]) -> str:
    """Three columns for each group."""
    found = [{(each.name, each.baseline_name): each for each in figures} for figures in groups.values()]
    keys = dict.fromkeys(key for figures in found for key in figures)
    rows = ([key[0], *(cell for figures in found for cell in cells(figures.get(key))), key[1]] for key in keys)
    return markdown(["", *(title for name in groups for title in (name, "baseline", "games")), "the baseline"], rows)


def chart(title: str, axis: str, points: Mapping[object, Figure]) -> str:
    """Comsat as a line over the baseline's bars, in Mermaid, which GitHub draws."""
    values, baselines = ([round(getattr(each, name), 2) for each in points.values()] for name in ("value", "baseline"))
    lines = [f'title "{title}"', f'x-axis "{axis}" [{", ".join(map(str, points))}]', "y-axis 0 --> 1"]
    bars = [f"bar {baselines}"] if any(baselines) else []
    return "\n".join(["```mermaid", "xychart-beta", *lines, *bars, f"line {values}", "```"])
