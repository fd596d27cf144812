"""Whether the enemy will rush, and when it would arrive."""

from typing import Annotated, Any, NamedTuple, cast

import numpy as np
from msgspec import Meta, Struct

from comsat.arrays import require, sigmoid
from comsat.features.states import States
from comsat.game.pressure import PRESSURE_PIXELS, attack_threshold
from comsat.game.rules import RACES, UNITS, Race, type_ids
from comsat.game.rush import IN_TIME_FRAMES, RUSH_FRAMES
from comsat.models.inputs import Inputs
from comsat.models.network import Network
from comsat.storage import Array

# The outputs: the log-odds of a rush, and its delay after `soonest_arrival`, as the arcsinh in DELAY_FRAMES.
CHANCE, DELAY = range(2)
USUAL_LOG_ODDS, DELAY_FRAMES = -1.8, 240
RUSH_INPUTS, _IS_ATTACK = 3, 2
_FIRST_WAVE_FRAMES = 3600  # until then, the first six zerglings are an attack by themselves
_UNSCOUTED_ARRIVAL = 4400
# Many rushes trickle in, but a bot must be ready for the army that walks straight here.
_MOST_DELAY = {"attack": 240, "army": 600, "nothing": RUSH_FRAMES}  # by what has been seen
DOUBT_FRAMES = RUSH_FRAMES + 480  # by then, what arrived at the last moment has come into sight
SETTLED = 0.99
LATE_THRESHOLD = 0.8


class FirstWave(NamedTuple):
    """A race's first fighters."""

    feature: str  # the start of the building that they need
    frames: int  # from then until they are out
    speed: float


def _first_wave(names: str) -> FirstWave:
    building, fighter = (UNITS[id_] for id_ in type_ids(names))
    return FirstWave(f"started_by.{building.name}", building.frames + fighter.frames, fighter.speed)


FIRST_WAVES: dict[Race, FirstWave] = {
    "Protoss": _first_wave("Gateway Zealot"),
    "Terran": _first_wave("Barracks Marine"),
    "Zerg": _first_wave("Spawning_Pool Zergling"),
}


class RushForecast(NamedTuple):
    probability: Array
    likely_frame: Array  # if there is a rush


class RushModel(Struct):
    """Rushes are few, so the races share one network. Each gives it the same things, such as a pool for a gateway."""

    inputs: dict[Race, Inputs]  # by the enemy's race
    network: Network
    threshold: Annotated[float, Meta(gt=0, le=1)]  # the probability from which the alarm is raised

    def __post_init__(self) -> None:
        self.network.require_shape(1, RUSH_INPUTS, 2)
        sizes = [len(self.inputs.get(race, ())) for race in RACES]
        require(set(sizes) == {len(self.network.state_mean)}, "a network has the wrong inputs")

    def forecast(self, states: States) -> RushForecast:
        inputs, soonest = self.inputs[cast(Race, states.layout.enemy)].of(states), soonest_arrival(states)
        wave = wave_inputs(states, soonest)
        outputs = self.network.predict(inputs, wave)[:, 0].astype(float)
        chance = np.minimum(sigmoid(USUAL_LOG_ODDS + outputs[:, CHANCE]), SETTLED)
        most = np.where(states.column("army_due") > 0, _MOST_DELAY["army"], _MOST_DELAY["nothing"])
        most[(wave[:, 0, _IS_ATTACK] > 0) | (soonest <= _FIRST_WAVE_FRAMES)] = _MOST_DELAY["attack"]
        frame = soonest + np.minimum(DELAY_FRAMES * np.sinh(outputs[:, DELAY]), most)
        return RushForecast(chance, np.minimum(np.maximum(frame, states.frames), RUSH_FRAMES))


def soonest_arrival(states: States) -> Array:
    """By walking here: from where their army was seen, or else from their home as soon as they can have one."""
    wave, seen = FIRST_WAVES[cast(Race, states.layout.enemy)], states.column("army_due")
    started, way = states.column(wave.feature), np.maximum(states.column("rush_distance") - PRESSURE_PIXELS, 0)
    made = np.where(started > 0, started + wave.frames + way / wave.speed, _UNSCOUTED_ARRIVAL)
    return np.maximum(np.where(seen > 0, seen, made), states.frames)


def wave_inputs(states: States, soonest: Array) -> Array:
    """A constant; how nearly the army that was seen would be an attack when it could be here; and whether it would."""
    multiple = states.column("seen_army_value") / attack_threshold(soonest)
    return np.array([np.ones(len(multiple)), np.minimum(multiple, 1), multiple >= 1], np.float32).T[:, None].copy()


def is_seen(states: States) -> Array:
    """Whether a rush was seen to arrive, which was then by the frame `first_intrusion`."""
    return is_rush_arrival(states.column("first_intrusion"))


def is_rush_arrival(first_intrusion: Any) -> Any:
    return (first_intrusion > 0) & (first_intrusion <= RUSH_FRAMES)


def raises_alarm(probability: float, frame: float, threshold: float) -> bool:
    """Once no warning could be in time, it takes more."""
    if frame > RUSH_FRAMES - IN_TIME_FRAMES:
        threshold = max(threshold, LATE_THRESHOLD)
    return frame <= RUSH_FRAMES and probability >= threshold
