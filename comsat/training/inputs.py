"""Which features the networks read of a state. A model stores its own list, so this one may change."""

from collections.abc import Sequence

from comsat.features.approach import Approach
from comsat.features.declaration import Tracker, type_names
from comsat.features.layout import TRACKERS
from comsat.features.start_times import dated_names
from comsat.game.rules import RACES, UNITS, Race
from comsat.game.tech import mobile_types, tech_tree
from comsat.models.inputs import Input, Inputs

_LOOKS = ("looked.main", "looked.main_half", "looked.main_most", "looked.natural")


def _sizes(trackers: Sequence[type[Tracker]]) -> list[Input]:
    """Each feature that was declared with a typical size."""
    declared = (each for tracker in trackers for each in tracker.numbers)
    return [Input("root", each.name, each.typical) for each in declared if each.typical]


def state_inputs(enemy: Race) -> Inputs:
    """One's own units are among them: the enemy answers what they see of those."""
    items = [Input("ramp", "frame", frames) for frames in (2400, 4800, 7200, 9600, 12000, 16000, 21000, 28800, 43200)]
    items += _sizes([tracker for tracker in TRACKERS if tracker is not Approach])
    items += [Input("known", "gas_steal"), Input("known", "worker_rush"), Input("root", "peak_pressure")]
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


def attack_state_inputs() -> Inputs:
    """For an enemy of any race. One's own units by type are left out: they tell which bots played, and no more."""
    items = [Input("ramp", "frame", frames) for frames in (2400, 3600, 4800, 7200, 9600, 12000, 16000)]
    items += [each for each in _sizes(TRACKERS) if each.feature != "by_hand"]
    items += [Input("linear", name, 2) for name in ("army_closing", "own_army_closing")]
    items += [Input("linear", "rush_distance", 4000), Input("linear", "main_found"), Input("linear", "value_trend")]
    items += [Input("linear", "map_in_sight", 0.2), Input("known", "natural_taken")]
    items += [Input("log", name, 300) for name in ("lost", "killed", "lost_lately", "killed_lately")]
    items += [Input("log", name, 300) for name in ("army_value", "seen_army_value", "fresh_army_value")]
    for name in "last_attack", "last_raid", "looked.main", "looked.natural":
        items += [Input("recent", name, frames) for frames in (720, 3000)]
    # A few seconds in the first building tell a rush from a usual build.
    for name in "Zerg_Spawning_Pool", "Zerg_Zergling", "Protoss_Gateway.2", "Terran_Barracks", "Terran_Barracks.2":
        items += [Input("early", f"started_by.{name}", 1200), Input("recent", f"started_by.{name}", 2400)]
    for race in RACES:
        items += [Input("early", f"started_by.{name}", 6000) for name in dated_names(race)]
        items += [Input("log", f"seen.{name}", 2) for name in type_names(race)]
        items += [Input("log", f"fresh.{unit.name}", 2) for unit in mobile_types(race)]
    return Inputs(items)
