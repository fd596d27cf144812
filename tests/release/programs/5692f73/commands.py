"""Runs the commands and options that are new in this release. Arguments as for `../python_api.py`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

OPTIONS = {
    "replay": "--facts",
    "serve": "--facts --quota",
    "report": "--facts",
    "review": "--facts --jobs --json --me --model --out -o",
    "inspect": "--facts",
    "train": "--base",
    "export": "--facts --model --out --repertoire",
    "opponents": "--me",
    "compile": "--full-view",
}
stored, both_sides, _ = sys.argv[1:]
one_sided, model = f"{stored}/../one-sided.npz", ["--model", f"{stored}/model.npz"]
facts, builds = ["--facts", f"{stored}/facts.toml"], ["--repertoire", f"{stored}/repertoire.txt"]
me = ["--me", "player-b0f4cc"]


def run(*arguments):
    command, env = [sys.executable, "-m", "comsat", *arguments], os.environ | {"COLUMNS": "200", "TERM": "dumb"}
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=env)


def lines(*arguments):
    done = run(*arguments, "--json")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


printed = {
    "options that are gone": [
        f"{command} {option}"
        for command, options in OPTIONS.items()
        for option in set(options.split()) - set(re.findall(r"--?[a-z-]+", run(command, "--help").stdout))
    ],
    "replay": lines("replay", both_sides, *model, *facts, *builds)[12::30],
    "inspect": [[it["facts"] for it in game["players"]] for game in lines("inspect", both_sides, *model, *facts)],
    "opponents": lines("opponents", "--read-dir", f"{stored}/histories", "--write-dir", "none", *model),
    "learn": lines("opponents", "learn", both_sides, *me, "--write-dir", "learned", *model),
    "review": dict.fromkeys(lines("review", one_sided, *me, *model, *facts, "--jobs", "1", "--out", "pages")[0], True),
    "review's page": Path("pages/index.html").exists(),
    "export": [
        [run("export", model[1], *facts, *builds, "--out", name).returncode, Path(name).exists()]
        for name in ("comsat.model", "comsat_model.cpp")
    ],
}

print(json.dumps(printed))
