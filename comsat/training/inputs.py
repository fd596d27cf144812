"""Which features the networks read of a state. A model stores its own list, so this one may change."""

from comsat.features.layout import dated_names
from comsat.game.rules import RACES, UNITS, Race
from comsat.game.tech import tech_tree
from comsat.models.inputs import Input, Inputs

# Each with a size that it commonly reaches.
_TOTALS = {
    **{
        "income": 2,
        "mineral_rate": 1.5,
        "gas_rate": 0.5,
        "supply_used": 200,
        "coverage": 0.03,
        "workers": 40,
        "bases": 3,
    },
    **{
        "army_value": 4000,
        "building_value": 4000,
        "upgrades": 6,
        "army_reach": 1500,
        "lost": 8000,
        "lost_lately": 1000,
        "lost_workers": 15,
    },
    **{"seen_workers": 20, "seen_bases": 2, "seen_army_value": 3000, "seen_building_value": 2500, "seen_upgrades": 3},
    **{"killed": 8000, "killed_lately": 1000, "killed_workers": 15, "killed_buildings": 1000, "fresh_army_value": 2000},
    **{"seen_young_bases": 1, "map_watched": 0.3, "unchecked_bases": 6},
    **{"army_staleness": 3000, "intruders": 500, "proxy_production": 1, "proxy_cannons": 1, "proxy_other": 1},
}
_LOOKS = ("looked.main", "looked.main_half", "looked.main_most", "looked.natural")


def state_inputs(enemy: Race) -> Inputs:
    """One's own units are among them: the enemy answers what they see of those."""
    items = [Input("ramp", "frame", frames) for frames in (2400, 4800, 7200, 9600, 12000, 16000, 21000, 28800, 43200)]
    items += [Input("root", name, size) for name, size in _TOTALS.items()]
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
