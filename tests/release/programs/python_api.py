"""Uses all of `comsat.api`. Arguments: the folder of stored files, a recording of both sides, a server's address."""

import json
import sys

from comsat.api import (
    SAMPLE_GAME,
    Agent,
    Build,
    Client,
    ComsatError,
    Options,
    Report,
    load_model,
    play,
    read_recording,
    setup_of,
)

RESPONSE = "opening name win_rate low high games decisive reason army army_reason build build_reason"
REPORT = (
    "player frame view win_probability win_factors openings reason unfamiliar response threats deadlines army "
    "army_samples archetypes"
)
stored, both_sides, address = sys.argv[1:]


def fields(thing, names):
    return {name: getattr(thing, name) for name in names.split()}


def plain(report):
    assert isinstance(report, Report)
    return fields(report, REPORT) | {
        "win_factors": [fields(factor, "name text weight") for factor in report.win_factors],
        "openings": [fields(opening, "id name probability") for opening in report.openings],
        "archetypes": [fields(archetype, "id name probability") for archetype in report.archetypes],
        "threats": [fields(threat, "unit probability earliest_frame likely_frame") for threat in report.threats],
        "deadlines": fields(report.deadlines, "detection anti_air"),
        "response": fields(report.response, RESPONSE),
    }


def follow(adviser, game, setup):
    return [report for frame, rows in play(game, setup) for report in adviser.update(frame, rows, None)]


model, printed = load_model(f"{stored}/model.npz"), {}
options = Options(features=True, samples=2, repertoire=(Build(name="FD", opening="T.factory.expand"),), remember=False)

game = read_recording(f"{stored}/one-sided.npz")
setup = setup_of(game, 0)
agent = Agent(setup, model, options)
printed["before the first frame"] = fields(agent.response, RESPONSE)
reports = follow(agent, game, setup)
printed["one-sided"] = [plain(report) for report in reports[::14]]
printed["features"] = reports[-1].features
printed["made by keyword"] = plain(Report(**fields(reports[1], REPORT)))
printed["made by position"] = plain(Report(*fields(reports[1], REPORT).values()))

with Client(address, timeout=120) as client:
    printed["client's start"] = fields(client.start(setup, options), RESPONSE)
    printed["client's last"] = plain(follow(client, game, setup)[-1])
    client.end(winner=0)

game = read_recording(path=both_sides)
for name, how in {"full view": {"view": "full"}, "Random enemy": {"hide_race": True}}.items():
    setup = setup_of(recording=game, player=1, **how)
    printed[name] = [plain(report) for report in follow(Agent(setup=setup, model=model), game, setup)[3::26]]

game = read_recording(SAMPLE_GAME)
setup = setup_of(game, player=0)
frame, rows = next(iter(play(game, setup)))
agents = Agent(setup), Agent(setup, load_model(), options=Options(repertoire=(Build("BBS"),)))
printed["with the bundled model"] = [agent.update(frame=frame, rows=rows, build=None)[0].frame for agent in agents]

try:
    load_model(path=both_sides)
except ComsatError:
    printed["a recording is no model"] = True

print(json.dumps(printed))
