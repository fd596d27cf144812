"""Uses `comsat_bot.py` as a bot with its own binding does. Arguments as for `python_api.py`."""

import json
import sys

from comsat_bot import BUSY, COMPLETED, DETECTED, HALLUCINATION, LIFTED, LOADED, Bridge, Unit

comsat = Bridge(sys.argv[3], False, 1, [{"name": "FD", "opening": "T.factory.expand"}, {"name": "BBS"}], remember=False)
comsat.start(
    players=[{"name": "MyBot", "race": "Terran", "start": [288, 240]}, {"name": "Rival", "race": "Zerg"}],
    player=0,
    game_map={"name": "Flat", "width": 64, "height": 64, "start_locations": [[288, 240], [1760, 1808]]},
    neutrals=[(176, 64, 240, 1500)],
    is_walkable=lambda x, y: True,
    is_buildable=lambda x, y: True,
    ground_height=lambda x, y: 0,
)
printed = {
    "flags": [COMPLETED, DETECTED, BUSY, LIFTED, LOADED, HALLUCINATION],
    "started": comsat.wait(120),
    "response": comsat.response,
    "builds known": [comsat.set_build("BBS"), comsat.set_build(name="4 pool")],
}
depot = Unit(id=1, mine=True, type=106, x=288, y=240, hp=1500, shields=0)
zergling = Unit(2, False, 37, 400, 300, 35, 0, flags=COMPLETED | DETECTED, queue=0, firing=True, commanded=False)
for frame in range(3121):
    comsat.see(
        frame=frame,
        units=[depot, zergling] if 2900 <= frame < 3000 else [depot],
        economy=(50, 0, 50, 0, 8, 20),
        is_visible=lambda x, y: x < 20 and y < 20,
        deaths=[2] if frame == 3000 else [],
        research={(0, 0): (0, False)},
        enemy_upgrades={},
        latency=0,
    )
printed |= {"answered": comsat.wait(seconds=120), "advice": comsat.advice}
comsat.on_end(won=True, seconds=120)
printed["problem"] = comsat.problem

# The calls for pybrood and cybw never raise, even with no game to read.
comsat.on_start(game=None)
comsat.on_frame()
comsat.on_end()
printed["no game is a problem"] = bool(comsat.problem)

print(json.dumps(printed))
