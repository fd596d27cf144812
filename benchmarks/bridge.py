"""What the bridges cost a bot: time in a frame, memory over many games, and lag behind an unthrottled game.

Run `python -m benchmarks.bridge [--only PART] [--write]` from the repository, on Linux. It builds the C++ half first.
"""

import re
import subprocess
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.pages import arguments, markdown, publish
from comsat.game.recording import SAMPLE_GAME, read_recording
from tests.bots.processes import PATIENCE, ROOT, Bot, Server, free_address, python_bot_command
from tests.bots.script import DEAD, HIDDEN, LISTED, Script, live_script

UNITS, FRAMES, PYTHON_FRAMES, GAMES = 400, 14_400, 2_400, 30
UNTHROTTLED_FPS = 5_000
PAGE = "docs/performance.md"


def build(folder, *more_targets):
    configure = ["-S", ROOT / "bridge", "-B", folder, "-DCMAKE_BUILD_TYPE=Release"]
    for step in configure, ["--build", folder, "--target", "scripted_bot", *more_targets]:
        subprocess.run(["cmake", *step], check=True, stdout=subprocess.DEVNULL)
    return [folder / "bin" / "scripted_bot"]


def endless_battle():
    """400 units in sight, half of them the bot's. All move, fire and are hurt; some die, are replaced or slip away."""
    script, random = Script(FRAMES, width=128, height=128), np.random.default_rng(0)
    script.set(0, "map", 0, vision=b"\xff" * 128)
    kinds = [
        ["Hatchery", "Drone", "Zergling", "Hydralisk", "Mutalisk"],
        ["Barracks", "SCV", "Marine", "Vulture", "Goliath"],
    ]
    units = list(range(UNITS))
    for slot in range(UNITS):
        script.add(0, slot, slot % 2, kinds[slot % 2][slot % 5], firing=1, queue=2 * (slot % 10 == 0))
    for frame in range(1, FRAMES):
        for slot in range(frame % 24, UNITS, 24):
            x, y, hp = random.integers((0, 0, 1), (4096, 4096, 35)).tolist()
            script.unit(frame, units[slot], x=x, y=y, hp=hp, commanded=frame - 1)
        slot = int(random.integers(UNITS))
        if frame % 10 == 0:
            script.unit(frame, units[slot], access=DEAD)
            units[slot] = UNITS + frame // 10
            script.add(frame, units[slot], slot % 2, kinds[slot % 2][slot % 5], firing=1)
        elif slot % 2:
            script.unit(frame, units[slot], access=HIDDEN)
            script.unit(frame + 1, units[slot], access=LISTED)
    return script


def frame_costs(label, command, address, script, frames, agent_is_up):
    with closing(Bot(command, {"address": address, "remember": False})) as bot:
        bot.start(script)
        assert bot.wait(PATIENCE if agent_is_up else 0) == agent_is_up, bot.problem
        # A frame at a time, so that the bridge sleeps and its caches cool between frames, as they do in a game.
        costs = [bot.play(frame)[0] / 1000 for frame in range(frames)]
        bot.end()
        assert bool(bot.reports) == agent_is_up, bot.problem
    median, p99 = np.percentile(costs, [50, 99])
    return label, f"{frames:,}", f"{median:.3f} ms", f"{p99:.3f} ms", f"{max(costs):.1f} ms"


def resident_megabytes(process):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]) / 1024


def memory(label, command, address, script, frames):
    sizes = []
    with closing(Bot(command, {"address": address, "remember": False})) as bot:
        for _ in range(GAMES):
            bot.start(script)
            bot.play(frames)
            bot.end()
            sizes.append(resident_megabytes(bot.process))
    shown = ", ".join(f"{sizes[game - 1]:.1f}" for game in (1, 10, GAMES))
    return f"the bot's memory after games 1, 10 and {GAMES}, {label}", f"{shown} MB"


def lag(command, address, script, frames):
    with closing(Bot(command, {"address": address, "remember": False})) as bot:
        bot.start(script)
        bot.play(0, PATIENCE)
        began, ages = time.perf_counter(), []
        for frame in range(12, frames, 12):
            time.sleep(max(0, began + frame / UNTHROTTLED_FPS - time.perf_counter()))
            bot.play(frame)
            ages.append(frame - bot.reports[-1]["frame"])
        bot.end()
    halves = " and ".join(str(max(half)) for half in np.array_split(ages, 2))
    return f"the oldest advice in each half of the game, at {UNTHROTTLED_FPS:,} frames a second", f"{halves} frames"


def catch_up(command, server, script, frames):
    server.kill()
    with closing(Bot(command, {"address": server.address, "remember": False})) as bot:
        bot.start(script)
        bot.play(frames)
        server.start()
        began = time.perf_counter()
        assert bot.wait(), bot.problem
        seconds = time.perf_counter() - began
        bot.end()
    return "the time that a late agent takes to catch up on all of it", f"{seconds:.2f} s"


def frames_table(cpp, python, addresses, script):
    rows = [
        frame_costs(f"{language}, agent {state}", command, address, script, frames, state == "up")
        for language, command, frames in (("C++", cpp, FRAMES), ("Python", python, PYTHON_FRAMES))
        for state, address in addresses.items()
    ]
    return markdown([f"{UNITS} units in sight", "Frames", "Median", "p99", "Worst"], rows)


def games_table(cpp, server, addresses, folder):
    recording = read_recording(SAMPLE_GAME)
    script, frames = live_script(recording, 0).save(folder / "real.txt"), recording.header.frames
    rows = [memory(f"agent {state}", cpp, address, script, frames) for state, address in addresses.items()]
    rows += [lag(cpp, server.address, script, frames), catch_up(cpp, server, script, frames)]
    return markdown([f"A game of {frames:,} frames", "Result"], rows)


def main():
    asked = arguments(__doc__, ["frames", "games"])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cpp, python = build(folder / "build"), python_bot_command(folder)
        server = Server(folder, "--no-record", "--no-memory", stderr=subprocess.DEVNULL).start()
        addresses = {"up": server.address, "down": free_address()}
        try:
            if "frames" in asked.only:
                battle = endless_battle().save(folder / "battle.txt")
                publish(PAGE, "bridge frames", frames_table(cpp, python, addresses, battle), asked.write)
            if "games" in asked.only:
                publish(PAGE, "bridge games", games_table(cpp, server, addresses, folder), asked.write)
        finally:
            server.kill()


if __name__ == "__main__":
    main()
