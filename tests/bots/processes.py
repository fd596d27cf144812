"""Bots and servers as real processes on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path

ROOT = Path(__file__).parents[2]
PATIENCE = 120_000  # milliseconds; only a hang uses them up
COMSAT = [sys.executable, "-m", "comsat"]
_NO_CHANCE = {"probability": 0, "likely_frame": None}
# What C++ has where a report has no key.
ABSENT = {
    "features": {},
    "facts": {},
    "fact_reasons": {},
    "attack": _NO_CHANCE | {"value": 0},
    "research": [],
    "needs": {"detection": _NO_CHANCE, "anti_air": _NO_CHANCE},
    "rush": _NO_CHANCE | {"alarm": False, "reason": ""},
    "risk": 0,
}


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as placeholder:
        return f"tcp://127.0.0.1:{placeholder.getsockname()[1]}"


def read_line(process):
    """The next line of its output. A process that hangs is killed, so that its test fails."""
    watchdog = threading.Timer(PATIENCE / 500, process.kill)
    watchdog.start()
    line = process.stdout.readline()
    watchdog.cancel()
    assert line, f"{process.args} ended with {process.wait()}"
    return line


def python_bot_command(folder, binding="pybrood", script=ROOT / "tests/bots/player/scripted_bot.py"):
    """Copies the files to `folder`, as a user would, to be run by COMSAT_BOT_PYTHON or else by this Python."""
    for file in (ROOT / "comsat/bridge/comsat_bot.py", ROOT / "tests/bots/player/binding.py", script):
        shutil.copy(file, folder)
    return [os.environ.get("COMSAT_BOT_PYTHON", sys.executable), str(folder / script.name), binding]


class Bot:
    """Steers a scripted bot, of either language. It reads its options and then a command a line, and answers each."""

    def __init__(self, command, options, env=None):
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8", env=env
        )
        self.reports, self.response, self.problem = [], None, ""
        print(json.dumps(options), file=self.process.stdin, flush=True)

    def do(self, verb, **details):
        print(json.dumps({"do": verb, **details}), file=self.process.stdin, flush=True)
        answer = json.loads(read_line(self.process))
        self.reports += [ABSENT | report for report in answer["reports"]]
        self.response, self.problem = answer["response"], answer["problem"]
        return answer["result"]

    def start(self, script):
        self.reports = []
        self.do("start", script=str(script))

    def play(self, until, lock_step=0, every=1):
        """Play on through frame `until`. Returns the microseconds that the bridge took on each frame."""
        return self.do("play", until=until, milliseconds=lock_step, every=every)

    def wait(self, milliseconds=PATIENCE):
        return self.do("wait", milliseconds=milliseconds)

    def end(self, won=True, milliseconds=PATIENCE):
        self.do("end", won=won, milliseconds=milliseconds)

    def close(self):
        try:
            self.process.communicate(timeout=PATIENCE / 1000)
        finally:
            self.process.kill()
        assert self.process.returncode == 0


class Server:
    """`comsat serve`, on a port and in a folder of its own."""

    def __init__(self, folder, *options, stderr=None):
        self.address, self.folder, self.options, self.process = free_address(), folder, options, None
        self.stderr = stderr

    def start(self):
        folders = ["--read-dir", self.folder / "read", "--write-dir", self.folder / "write"]
        command = [*COMSAT, "serve", "--address", self.address, *folders, *self.options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=self.stderr, encoding="utf-8")
        while not read_line(self.process).startswith("Listening on"):
            pass
        # Left unread, what it prints of each game would fill the pipe and stop it.
        self.reader = threading.Thread(target=self.process.stdout.read)
        self.reader.start()
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
            self.reader.join()
            self.process.stdout.close()
            self.process = None

    def games(self):
        return set((self.folder / "write" / "games").glob("*.npz"))


def replay_reports(path, player, *options):
    """What `comsat replay` says of the game now."""
    command = [*COMSAT, "replay", path, "--player", str(player), "--json", *options]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return [ABSENT | {key: value for key, value in json.loads(line).items() if key != "file"} for line in lines]
