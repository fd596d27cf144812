"""What the Java library costs a bot in a frame, in time and in garbage, beside the C++ bridge on the same runtime.

Run `python -m benchmarks.java [--write]` from the repository, on Linux with the packages that .ci/bridge lists.
"""

import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks import bridge
from benchmarks.pages import arguments, markdown, publish
from bridge.java.tests.building import build
from tests.bots.processes import Bot, Server

PAGE = "docs/performance.md"
QUARTER = bridge.FRAMES // 4


def measure(command, options, script, env=None):
    """The milliseconds of each frame and, of Java, the bytes made and the bytes kept by the end of each quarter."""
    costs, made, kept = [], [0], []
    with closing(Bot(command, options | {"remember": False}, env)) as bot:
        bot.start(script)
        assert bot.wait(), bot.problem
        for frame in range(bridge.FRAMES):
            # A frame at a time, so that the bot sleeps and its caches cool between frames, as they do in a game.
            costs.append(bot.play(frame)[0] / 1000)
            if frame % QUARTER == QUARTER - 1:
                made.append(bot.do("allocated"))
                kept.append(bot.do("heap"))
        bot.end()
        assert bot.reports[-1]["frame"] == bridge.FRAMES - 240, bot.problem
    return costs, made, kept


def time_row(label, costs, peer):
    median, p99 = np.percentile(costs, [50, 99])
    return label, f"{median:.3f} ms", f"{p99:.3f} ms", f"{max(costs):.1f} ms", f"{median / np.median(peer):.1f}"


def garbage_cells(made, kept):
    """Bytes allocated in a frame of the last quarter, and how the live heap has grown since the first."""
    return f"{(made[-1] - made[-2]) / QUARTER:,.0f}", f"{(kept[-1] - kept[0]) / 1000:+.0f} kB"


def tables(folder, server):
    cpp = bridge.build(folder / "build", "comsat_c")
    java = build(folder, folder / "build/bin/libcomsat.so")
    script, model = bridge.endless_battle().save(folder / "battle.txt"), folder / "target/bundle/comsat/comsat.model"
    peer, *_ = measure(cpp, {"model": str(model)}, script)
    runs = {
        "Java, in process": measure(java.command(), {}, script),
        "Java, with a server": measure(java.command(), {"address": server.address}, script),
    }
    rows = [[*time_row(label, costs, peer), *garbage_cells(*memory)] for label, (costs, *memory) in runs.items()]
    rows.append([*time_row("C++, in process", peer, peer), "", ""])
    game = f"{bridge.UNITS} units in sight, {bridge.FRAMES:,} frames"
    return markdown([game, "Median", "p99", "Worst", "Median against C++", "Bytes a frame", "Heap's growth"], rows)


def main():
    asked = arguments(__doc__, ["frames"])
    with tempfile.TemporaryDirectory() as name:
        server = Server(Path(name), "--no-record", "--no-memory", stderr=subprocess.DEVNULL).start()
        try:
            publish(PAGE, "java frames", tables(Path(name), server), asked.write)
        finally:
            server.kill()


if __name__ == "__main__":
    main()
