"""The time and memory that files built to reach the readers' limits cost, each in a new process. Needs Linux."""

import gzip
import multiprocessing
import time
from collections.abc import Iterator

from benchmarks.pages import markdown
from comsat.errors import ComsatError
from comsat.replays.games import parse_game
from comsat.replays.rep.sections import MAX_SECTION_BYTES
from tests.replays import writer as w

ORDINARY = w.replay(w.DUEL_SCRIPT)


def hostile_files() -> Iterator[tuple[str, bytes]]:
    def replay(seats: list[bytes], script: list[tuple[int | bytes, ...]]) -> bytes:
        header = w.header(seats, frames=999_999, game_type=w.TOP_VS_BOTTOM)
        return w.container(header, w.blocks(script), bytes(MAX_SECTION_BYTES))

    twelve = [w.seat(player, b"Jaedong", w.ZERG) for player in range(12)]
    sites = [w.build("Hatchery", 4 * at, 9) for at in range(25)]
    busy = [w.select(*range(12)), w.train("SCV"), *[b"\x1a\0"] * 59]  # stop, again and again
    yield "an ordinary replay", ORDINARY
    yield "twelve players who only build", replay(twelve, [(60 * at, at % 12, *sites) for at in range(15_900)])
    yield "one player in twelve slots", replay(twelve[:1] * 12, [(30 * at, 0, *busy) for at in range(33_000)])
    yield "too many commands", replay(twelve, [(1, 0, *[b"\x19"] * 120)] * 130_000)
    yield "a dump of morphs", w.dump([f"99,0,Morph,{at % 9},ZergLair,(1,1)" for at in range(540_000)])
    yield "a dump of 16 GB, compressed", gzip.compress(bytes(1 << 24)) * 1000


def cost(content: bytes) -> list[object]:
    import resource  # not on Windows, where the other tables can still be made

    parse_game(ORDINARY)  # loads the compiled code
    start, result = time.process_time(), "read"
    try:
        parse_game(content)
    except ComsatError:
        result = "refused"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    return [result, f"{time.process_time() - start:.1f}", peak]


def replays_limits(_: object) -> str:
    # A fork server starts small, whereas a plain child would inherit this process's peak.
    with multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool:
        rows = [[name, *pool.apply(cost, (content,))] for name, content in hostile_files()]
    return markdown(["file", "", "seconds", "peak MiB"], rows)
