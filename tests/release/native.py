"""Runs the released programs that have a runtime inside, on the release's exported model and history."""

import json
import lzma
import os
import subprocess

from comsat.game.recording import read_recording
from tests.bots.script import live_script
from tests.release.comparing import BOTH_SIDES, HERE

STORED = HERE / "stored" / "5692f73"
GAME = HERE / "stored" / "one-sided.npz"


def old_export(folder):
    (folder / "comsat.model").write_bytes(lzma.decompress((STORED / "comsat.model.xz").read_bytes()))
    return folder / "comsat.model"


def output_of(command, env=None):
    done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", timeout=600)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def run_replay(program, folder):
    lines = output_of([program, old_export(folder), GAME, "--player", "0", "--features"]).splitlines()
    return [json.loads(line) for line in lines[8::22]]


def run_c_bot(program, folder):
    model = old_export(folder)
    options = {"model": model, "read_dir": STORED / "histories", "write_dir": folder, "remember": True}
    options |= {"features": False, "samples": 0, "facts": "", "repertoire": [{"name": "BBS", "opening": ""}]}
    return json.loads(output_of([program, json.dumps(options, default=str), model]))


def run_ladder_bot(command_for, folder, env=os.environ):
    """`command_for` is given the script of the game, for the stand-in for BWAPI."""
    game = live_script(read_recording(BOTH_SIDES), 0)
    game.set(0, "player", 1, name=b"Rival")
    script = game.save(folder / "game.txt")
    (folder / "playlist.txt").write_text(f"{script}\n")
    command = [*command_for(script), old_export(folder), STORED / "histories", folder / "write"]
    lines = map(str.split, output_of(command, {**env, "STAND_IN_PLAYLIST": str(folder / "playlist.txt")}).splitlines())
    (history,) = (json.loads(path.read_bytes()) for path in (folder / "write").glob("comsat-*.json"))
    return {
        "reports": [dict(zip(words[::2], map(float, words[1::2]), strict=True)) for words in lines],
        "games": [[game["won"], game["build"]] for game in history["games"]],
    }
