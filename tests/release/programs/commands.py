"""Runs each command in the current folder, and reads its JSON. Arguments as for `python_api.py`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

OPTIONS = {
    "replay": "--connect --features --hide-race --json --model --player --repertoire --samples --speed --view",
    "serve": "--address --dashboard --dashboard-port --model --no-memory --no-record --read-dir --repertoire "
    "--write-dir",
    "inspect": "--json --model",
    "report": "--model --out -o --player",
    "train": "--half-life --jobs --linkage --out -o --preset --scheduler",
    "model show": "--json --matchup --model --side",
    "model report": "--model --out -o",
    "evaluate": "--bundled --folds --jobs --json --model --preset",
    "meta": "--by --jobs --json --matchup --model --side",
    "skill": "--json --min-games",
    "opponents": "--json --model --read-dir --write-dir",
}
stored, both_sides, address = sys.argv[1:]
one_sided, model = f"{stored}/one-sided.npz", ["--model", f"{stored}/model.npz"]


def run(*arguments):
    command, env = [sys.executable, "-m", "comsat", *arguments], os.environ | {"COLUMNS": "200", "TERM": "dumb"}
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=env)


def lines(*arguments):
    done = run(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def keys(line):
    """For figures that may change from one release to the next."""
    return dict.fromkeys(line, True)


missing = run("inspect", "no such file", "--json")
printed = {
    "options that are gone": [
        f"{command} {option}"
        for command, options in OPTIONS.items()
        for option in set(options.split()) - set(re.findall(r"--?[a-z-]+", run(*command.split(), "--help").stdout))
    ],
    "statuses": [missing.returncode, run("replay", "--no-such-option").returncode],
    "an unread file": keys(json.loads(missing.stdout)),
    "replay": lines("replay", one_sided, *model, "--repertoire", f"{stored}/repertoire.txt", "--samples", "1")[5::25],
    "replay through a server": lines("replay", both_sides, "--player", "1", "--connect", address)[30],
    "inspect": lines("inspect", one_sided, both_sides, *model),
    "opponents": lines("opponents", "--read-dir", f"{stored}/histories", "--write-dir", ".", *model),
    "meta": lines("meta", both_sides, *model, "--jobs", "1"),
    "evaluate": keys(lines("evaluate", both_sides, *model, "--jobs", "1")[0]),
    "skill": {name: keys(it) if isinstance(it, dict) else True for name, it in lines("skill", both_sides)[0].items()},
    "model show": keys(lines("model", "show", f"{stored}/model.npz")[0]),
    "written": [
        [run(*arguments, "--out", name).returncode, Path(name).exists()]
        for name, arguments in {
            "new.npz": ["train", one_sided, "--jobs", "1"],
            "game.html": ["report", one_sided, *model],
            "model.html": ["model", "report", *model],
        }.items()
    ],
}

print(json.dumps(printed))
