"""The tables behind `risk` and `defend`. They are plain JSON, so that the runtime can hold a stand-in for them."""

from typing import Any

from msgspec.structs import asdict

from comsat.agent.dangers import FIRST_FIGHTERS
from comsat.agent.defenders import DELAYS
from comsat.combat.jobs import JOBS, PROVIDERS
from comsat.combat.kinds import ALSO_SERVES_AS, HATCHERIES
from comsat.game.rules import FINISHING_FRAMES, RACES, UNITS, WORKERS, Race
from comsat.models.fights import CLOAKED_RAIDERS, FLYING_RAIDERS
from comsat.models.model import Model


def defence(model: Model) -> dict[str, Any]:
    risk = asdict(model.risk)
    return {
        "fights": asdict(model.fights) | {"flyers": FLYING_RAIDERS, "cloaked": CLOAKED_RAIDERS},
        "risk": {"kinds": risk.pop("terms").kinds} | risk,
        "delays": DELAYS,
        "hatcheries": HATCHERIES,
        "also_serves_as": ALSO_SERVES_AS,
        "races": {race: _race(race) for race in RACES},
    }


def _race(race: Race) -> dict[str, Any]:
    return {
        "worker": WORKERS[race],
        "first_fighter": FIRST_FIGHTERS[race],
        "provider": PROVIDERS[race],
        "provides": UNITS[PROVIDERS[race]].provides,
        "finishing_frames": FINISHING_FRAMES[race],
        "jobs": list(JOBS[race].values()),
    }
