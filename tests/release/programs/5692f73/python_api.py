"""Uses what `comsat.api` gained in this release. Arguments as for `../python_api.py`."""

import json
import sys
from pathlib import Path

from comsat.api import Agent, Build, Client, Options, Report, load_model, play, read_recording, setup_of

FIRST = (
    "player frame view win_probability win_factors openings reason unfamiliar response threats deadlines army "
    "army_samples archetypes features"
)
NEW = "facts fact_reasons attack research needs"
NEEDS = "detection", "anti_air"
stored, both_sides, address = sys.argv[1:]


def fields(thing, names):
    return thing and {name: getattr(thing, name) for name in names.split()}


def plain(report):
    response = report.response
    return fields(report, "frame win_probability facts fact_reasons") | {
        "attack": fields(report.attack, "probability likely_frame value"),
        "research": [fields(it, "name probability earliest_frame likely_frame") for it in report.research],
        "needs": {name: fields(getattr(report.needs, name), "probability likely_frame") for name in NEEDS},
        "response": fields(response, "opening decisive army build")
        | {
            "defend": fields(response.defend, "frame value units strength holds build reason"),
            "scout": fields(response.scout, "place x y question"),
        },
    }


def follow(adviser, game, setup):
    return [report for frame, rows in play(game, setup) for report in adviser.update(frame, rows)]


builds = (
    Build(name="BBS", good_against=("hatchery_first",), never_against=("early_pool",)),
    Build("Bunker up", good_against=("greedy",)),
)
options = Options(repertoire=builds, facts=Path(stored, "facts.toml").read_text())
game, model = read_recording(f"{stored}/../one-sided.npz"), load_model(f"{stored}/model.npz")
setup = setup_of(game, 0)
reports = follow(Agent(setup, model, options), game, setup)
printed = {"one-sided": [plain(report) for report in reports[2::14]]}
printed["made by position"] = plain(Report(*fields(reports[9], f"{FIRST} {NEW}").values()))["attack"]

with Client(address, timeout=120) as client:
    printed["with the history"] = {"start": fields(client.start(setup, options), "opening build")}
    printed["with the history"]["reports"] = [plain(report) for report in follow(client, game, setup)[:30:20]]

print(json.dumps(printed))
