"""A model's page: for each side its openings, tree, payoffs, armies and metagame; then calibration."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from scipy.cluster import hierarchy

from comsat.errors import ComsatError
from comsat.game.clock import OPENING_FRAMES
from comsat.game.rules import RACES
from comsat.models.armies.archetypes import PHASES
from comsat.models.meta import Tally
from comsat.models.model import Model, Side, side_name
from comsat.models.openings.catalogue import Catalogue
from comsat.models.win import WinModel
from comsat.views.outlines import FEWEST_REPLY_GAMES, outline_model
from comsat.views.pages.render import render_page
from comsat.views.pages.scene import PERCENT_TICKS, Lanes, Line, Mark, Scene, Text, Tone
from comsat.views.wording import THIN_GAMES

_TREE_PIXELS = 190
_MOST_YEAR_TICKS = 6


class Shares(NamedTuple):
    """How often each of some openings or archetypes was played in each year, or on each map."""

    groups: list[tuple[str, int]]  # each with its builds
    rows: list[tuple[str, list[int]]]


def model_page(name: str, model: Model) -> str:
    outline = outline_model(model)
    sides: dict[str, dict[str, Any]] = {}
    scenes: dict[str, Scene | None] = {
        "calibration-fog": calibration_scene(model.fog_win, "own"),
        "calibration-full": calibration_scene(model.full_win, "ink"),
    }
    for race in RACES:
        for enemy in RACES:
            key, side = side_name(race, enemy), model.side(race, enemy)
            tallies = [tally for tally in model.meta if tally.side == key]
            tables = _metagame(side, tallies)
            payoffs = outline["sides"][key]["payoffs"]
            sides[key] = outline["sides"][key] | {
                "thin_cells": sum(cell["games"] < THIN_GAMES for row in payoffs["rows"] for cell in row["cells"]),
                "race": race,
                "enemy": enemy,
                "names": _names(side.catalogue) | _names(model.side(enemy, race).catalogue),
                "metagame": tables,
            }
            scenes[f"tree-{key}"] = tree_scene(side.catalogue)
            scenes[f"years-{key}"] = years_scene(tables["Openings by year"]) if "Openings by year" in tables else None
    commonest = max(
        sides, key=lambda key: sum(each["games"] for each in sides[key]["openings"]) * (not sides[key]["pooled"])
    )
    return render_page(
        "model.html",
        ["model.js"],
        {"scenes": scenes, "first": commonest},
        name=name,
        model=model,
        sides=sides,
        phases=PHASES,
        fewest_games=FEWEST_REPLY_GAMES,
        opening_frames=OPENING_FRAMES,
    )


def tree_scene(catalogue: Catalogue) -> Scene | None:
    """The dendrogram, and under it a lane for each opening that shows which leaves are its builds."""
    tree = catalogue.tree
    if not len(tree):
        return None
    if not hierarchy.is_valid_linkage(tree):
        raise ComsatError("the model is damaged: a tree of openings is no linkage matrix")
    leaves = hierarchy.leaves_list(tree).tolist()
    lanes = Lanes(0, len(leaves), x_ticks=[])
    lanes.add("Dendrogram", _TREE_PIXELS, f"{len(leaves)} builds", bold=True)
    tallest = float(tree[:, 2].max()) or 1
    tops = {leaf: (place + 0.5, lanes.y(0)) for place, leaf in enumerate(leaves)}
    for node, (left, right, distance, _) in enumerate(tree.tolist(), len(leaves)):
        (left_x, left_y), (right_x, right_y), y = tops[int(left)], tops[int(right)], lanes.y(distance / tallest)
        tops[node] = round((left_x + right_x) / 2, 2), y
        lanes.scene.lines.append(Line([left_x, left_x, right_x, right_x], [left_y, y, y, right_y], "ink", width=1))
    labels = catalogue.labels[leaves].tolist()
    places = {label: [place for place, each in enumerate(labels) if each == label] for label in set(labels)}
    for label, members in sorted(places.items(), key=lambda item: item[1][len(item[1]) // 2]):
        lanes.add(catalogue.openings[label].name, 8, str(len(members)))
        for place in members:
            lanes.bar(place, place + 1, alpha=1)
    return lanes.scene


def years_scene(shares: Shares) -> Scene | None:
    """On a true axis of time, so that years with no games show as gaps."""
    dated = [(at, int(group), games) for at, (group, games) in enumerate(shares.groups) if group.isdecimal()]
    if not dated:
        return None
    first, last = min(year for _, year, _ in dated), max(year for _, year, _ in dated)
    years = range(first, last + 1, (last - first) // _MOST_YEAR_TICKS + 1)
    lanes = Lanes(first - 1, last + 1, [(year, str(year)) for year in years])
    most = max(games for *_, games in dated)
    lanes.add("Builds on record", 26, f"up to {most} a year", bold=True)
    for _, year, games in dated:
        lanes.bar(year - 0.4, year + 0.4, games / most, "faint", 1)
    for name, counts in shares.rows:
        lanes.add(name, 30)
        for at, year, games in dated:
            lanes.bar(year - 0.4, year + 0.4, counts[at] / games, alpha=0.25 if games < THIN_GAMES else 1)
    return lanes.scene


def calibration_scene(win: WinModel, tone: Tone) -> Scene | None:
    if not (bins := [each for each in win.calibration if each.count > 0]):
        return None
    most = max(each.count for each in bins)
    marks = [
        Mark(
            each.stated,
            each.won,
            "circle",
            tone,
            f"Said {each.stated:.0%} and won {each.won:.0%}, in {each.count:,} reports",
            round(6 + 14 * (each.count / most) ** 0.5, 1),
        )
        for each in bins
    ]
    return Scene(
        height=320,
        x=(-0.03, 1.03),
        y=(-0.03, 1.05),
        x_ticks=PERCENT_TICKS,
        y_ticks=PERCENT_TICKS,
        lines=[Line([0, 1], [0, 1], "faint", "dashed", 1), Line([m.x for m in marks], [m.y for m in marks], tone)],
        marks=marks,
        texts=[Text(0.01, 0.94, "↑ really won", "faint"), Text(0.99, 0.05, "stated chance →", "faint", "right")],
    )


def _names(catalogue: Catalogue) -> dict[str, str]:
    return {opening.id: opening.name for opening in catalogue.openings}


def _metagame(side: Side, tallies: Sequence[Tally]) -> dict[str, Shares]:
    tables = {}
    for by in "year", "map":
        groups = [tally for tally in tallies if tally.by == by]
        tables[f"Openings by {by}"] = _shares({tally.group: tally.openings for tally in groups}, _names(side.catalogue))
        for phase in side.phases:
            names = {archetype.id: archetype.name for archetype in phase.archetypes}
            counts = {tally.group: tally.archetypes for tally in groups}
            tables[f"{phase.name.capitalize()} armies by {by}"] = _shares(counts, names)
    return {title: shares for title, shares in tables.items() if shares.rows}


def _shares(counts: Mapping[str, Mapping[str, int]], names: Mapping[str, str]) -> Shares:
    """Of the ids in `names`, commonest first."""
    known = {group: +Counter({id_: played.get(id_, 0) for id_ in names}) for group, played in counts.items()}
    known = {group: played for group, played in known.items() if played}
    totals = sum(known.values(), Counter[str]())
    return Shares(
        [(group, played.total()) for group, played in known.items()],
        [(names[id_], [played[id_] for played in known.values()]) for id_, _ in totals.most_common()],
    )
