"""Uses what `comsat_bot.py` gained, and so the new keys on the wire. Arguments as for `../python_api.py`."""

import json
import sys

from comsat_bot import Bridge, Unit

builds = [{"name": "FD", "never_against": ["lings"]}, {"name": "Bunker", "good_against": ["lings", "early_pool"]}]
comsat = Bridge(sys.argv[3], False, 0, builds, False, 'lings = "a zergling by 2:30"')
comsat.start(
    players=[{"name": "MyBot", "race": "Terran", "start": [288, 240]}, {"name": "Rival", "race": "Zerg"}],
    player=0,
    game_map={"name": "Flat", "width": 64, "height": 64, "start_locations": [[288, 240], [1760, 1808]]},
    neutrals=[(176, 64, 240, 1500)],
    is_walkable=lambda x, y: True,
    is_buildable=lambda x, y: True,
    ground_height=lambda x, y: 0,
)
depot, zergling = Unit(1, True, 106, 288, 240, 1500, 0), Unit(2, False, 37, 400, 300, 35, 0)
for frame in range(3121):
    comsat.see(frame, [depot, zergling] if frame >= 2900 else [depot], (50, 0, 50, 0, 8, 20), lambda x, y: x + y < 40)
printed = {"answered": comsat.wait(120), "advice": comsat.advice}
comsat.resign()
comsat.on_end(seconds=120)

print(json.dumps(printed | {"problem": comsat.problem}))
