"""The C++ runtime and the Python agent, given the same game, and how their reports differ."""

import json
import subprocess
from collections import Counter

import msgspec

from comsat.agent.agent import Agent, Options
from comsat.agent.repertoire import Build
from comsat.game.clock import MAX_FRAMES
from comsat.game.fog import play, setup_of
from comsat.game.recording import read_recording
from tests.bots.processes import read_line

# What the runtime leaves empty. docs/guide.md lists them for users.
NOT_GIVEN = {"army_samples", "response.army", "response.army_reason"}
CHANCE, FRAMES = 0.01, 24
_NAMES = "id", "unit", "name"


class Runtime:
    """`runtime_driver`, which plays one game for each command."""

    def __init__(self, program):
        self.process = subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def play(self, model, recording, player=0, hide_race=False, **settings):
        """With a `folder`, which holds `read` and `write`, the game is remembered. Times are in microseconds."""
        usual = {
            "until": MAX_FRAMES,
            "features": False,
            "facts": "",
            "repertoire": [],
            "reports": True,
            "opponent": "rival",
        }
        command = usual | settings | {"model": model, "game": [recording, player, hide_race]}
        print(json.dumps(command, default=str), file=self.process.stdin, flush=True)
        return json.loads(read_line(self.process))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()
        assert self.process.returncode == 0


def python_plays(
    model, recording, player=0, hide_race=False, *, until=MAX_FRAMES, history=(), build=None, repertoire=(), **options
):
    """The agent after the game, its response before the first frame, and its reports."""
    game = read_recording(recording)
    setup = setup_of(game, player, hide_race=hide_race)
    agent = Agent(setup, model, Options(repertoire=msgspec.convert(repertoire, tuple[Build, ...]), **options), history)
    response = msgspec.to_builtins(agent.response)
    reports = []
    for frame, rows in play(game, setup):
        if frame <= until:
            reports += agent.update(frame, rows, build if frame == 0 else None)
    return agent, response, msgspec.to_builtins(reports)


def differences(expected, actual, key=""):
    """Each place in a report at which the runtime is beyond the tolerance, with both values."""
    if key in NOT_GIVEN:
        return
    if isinstance(expected, dict) and isinstance(actual, dict):
        absent = 0 if key == "army" else "absent"
        for name in expected | actual:
            yield from differences(expected.get(name, absent), actual.get(name, absent), f"{key}.{name}".lstrip("."))
    elif isinstance(expected, list) and isinstance(actual, list) and key.endswith("defend.orders"):
        yield from differences(*(dict(enumerate(each)) for each in (expected, actual)), key)
    elif isinstance(expected, list) and isinstance(actual, list) and key != "steps":
        # Neighbours that are all but equal may change places.
        yield from differences(_by_name(expected), _by_name(actual), key)
        for one, other in zip(expected, actual, strict=False):
            yield from differences(_rank(one), _rank(other), f"{key} order")
    elif _is_number(expected) and _is_number(actual):
        if abs(expected - actual) > _tolerance(key, expected):
            yield key, expected, actual
    elif expected != actual:
        yield key, expected, actual


def differing_keys(expected, actual):
    """In how many of two lists of reports each key differs. "any" counts the reports."""
    counts = Counter()
    for one, other in zip(expected, actual, strict=True):
        keys = {key.split(".")[0] for key, _, _ in differences(one, other)}
        counts.update(keys | {"any"} if keys else ())
    return counts


def _by_name(items):
    return {next(item[name] for name in _NAMES if name in item): item for item in items}


def _rank(item):
    return abs(item.get("probability", item.get("weight")))


def _is_number(value):
    return isinstance(value, int | float) and not isinstance(value, bool)


def _tolerance(key, expected):
    if key.startswith(("features.", "evidence.")):
        return 2e-4 + 1e-5 * abs(expected)
    if key.endswith(("_frame", "defend.frame", ".start_by")) or key.startswith("deadlines."):
        return FRAMES
    return 1 if key.endswith((".value", ".strength")) else CHANCE
