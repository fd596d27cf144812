"""The tables of docs/internals.md, from the features' own declarations."""

from inspect import getdoc

from benchmarks.pages import markdown
from comsat.features.layout import TRACKERS


def features() -> str:
    sections = []
    for tracker in TRACKERS:
        rows = (
            [f"`{each.name}{'.NAME' if each.members else ''}`", each.meaning]
            for each in tracker.numbers + tracker.blocks
        )
        sections.append(f"### {tracker.__name__}\n\n{getdoc(tracker)}\n\n{markdown(['Feature', 'Meaning'], rows)}")
    return "\n\n".join(sections)
