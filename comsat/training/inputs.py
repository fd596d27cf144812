"""Which features the networks read of a state. A model stores its own list, so this one may change."""

from comsat.features.layout import TRACKERS
from comsat.features.start_times import dated_names
from comsat.game.rules import RACES, UNITS, Race
from comsat.game.tech import tech_tree
from comsat.models.inputs import Input, Inputs

_LOOKS = ("looked.main", "looked.main_half", "looked.main_most", "looked.natural")


def typical_sizes() -> dict[str, float]:
    return {each.name: each.typical for tracker in TRACKERS for each in tracker.numbers if each.typical}


def state_inputs(enemy: Race) -> Inputs:
    """One's own units are among them: the enemy answers what they see of those."""
    items = [Input("ramp", "frame", frames) for frames in (2400, 4800, 7200, 9600, 12000, 16000, 21000, 28800, 43200)]
    items += [Input("root", name, size) for name, size in typical_sizes().items()]
    items += [Input(transform, name, 2880) for name in _LOOKS for transform in ("known", "recent")]
    for name in ("natural_taken", *(f"started_by.{name}" for name in dated_names(enemy))):
        items += [Input("known", name), Input("recent", name, 2880), Input("early", name, 6000)]
    for unit in (UNITS[id_] for id_ in tech_tree(enemy).types):
        items += [Input("log", f"seen.{unit.name}", 2)]
        items += [
            Input("recent", f"busy.{unit.name}", 2880) if unit.building else Input("log", f"fresh.{unit.name}", 2)
        ]
    items += [Input("log", f"count.{UNITS[id_].name}", 2) for race in RACES for id_ in tech_tree(race).types]
    return Inputs(items)
