"""Fit the forecast of a rush, and the threshold of its alarm."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from comsat.arrays import logit, sigmoid
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.pressure import PRESSURE_VALUE
from comsat.game.rules import RACES, Race
from comsat.game.rush import IN_TIME_FRAMES, RUSH_FRAMES
from comsat.game.tech import army_types
from comsat.models.inputs import Input, Inputs
from comsat.models.rush import (
    CHANCE,
    DELAY,
    DELAY_FRAMES,
    DOUBT_FRAMES,
    USUAL_LOG_ODDS,
    RushModel,
    is_seen,
    soonest_arrival,
    wave_inputs,
)
from comsat.storage import Array
from comsat.training.attack import attacks_on
from comsat.training.network import Schedule, fit_network
from comsat.training.players import PlayerExamples

SCHEDULE = Schedule(hidden=24, steps=2400, rate=0.01, dropout=0, state_decay=0.6, item_decay=0.3, decay=0.2)
FALSE_ALARMS = 0.15  # the share of the training games with no rush in which the alarm is raised
_LEAST_THRESHOLD = 0.15
# A rush is one bit of a game, and partly luck. These further outputs help to learn, and are then dropped.
_EARLY_FRAMES = 4000, 5000  # a rush by each
_ARMIES = {3600: 150, 4560: 250, 5280: 400}  # by frame: an army of this value
_LATE_ATTACK_FRAME, _RAID_MULTIPLE = 6720, 0.4
_HELPING_WEIGHT, _DELAY_WEIGHT = 0.5, 1.0

# What plays each part, by race. A Zerg has no second pool, and another race's feature reads as 0.
_PARTS = {
    "production": ("Protoss_Gateway", "Terran_Barracks", "Zerg_Spawning_Pool"),
    "more production": ("Protoss_Gateway.2", "Terran_Barracks.2", "Terran_Barracks.2"),
    "gas": ("Protoss_Assimilator", "Terran_Refinery", "Zerg_Extractor"),
    "tech": ("Protoss_Cybernetics_Core", "Terran_Factory", "Zerg_Lair"),
    "depot": ("Protoss_Nexus", "Terran_Command_Center", "Zerg_Hatchery"),
    "defence": ("Protoss_Forge", "Terran_Bunker", "Zerg_Creep_Colony"),
}


def rush_inputs(enemy: Race) -> Inputs:
    """They are few, and leave the race out: which race rushed in training says little of a stranger."""
    part = {name: units[RACES.index(enemy)] for name, units in _PARTS.items()}
    items = [Input("ramp", "frame", frames) for frames in (2400, 3600, 4560, 5160, RUSH_FRAMES, DOUBT_FRAMES)]
    items += [Input("root", name, 150) for name in ("seen_army_value", "fresh_army_value", "army_near", "army_value")]
    items += [Input("root", name) for name in ("army_advanced", "army_within.1900", "own_army_advanced")]
    items += [Input("root", name) for name in ("forward_buildings", "proxy_production", "proxy_other")]
    items += [Input("ramp", "workers_near", count) for count in (1, 2)]
    items += [Input("linear", "seen_workers", 5), Input("linear", "rush_distance", 1000)]
    items += [Input("known", name) for name in ("natural_taken", "last_intrusion", "army_due", "looked.main_half")]
    items += [Input("linear", name, 1000) for name in ("army_due", "first_army_due")]
    items += [Input("linear", name, 2000) for name in ("looked.main_half", "looked.main_most", "looked.natural")]
    items += [Input("known", f"started_by.{unit}") for unit in part.values()]
    items += [Input("linear", f"started_after.{part['production']}", 1500)]
    items += [Input("early", f"started_by.{part['production']}", frames) for frames in (800, 2000)]
    items += [Input("early", f"started_by.{part['more production']}", 1500)]
    return Inputs(items)


def has_rush_label(seat: PlayerExamples) -> bool:
    """Whether a rush came, or the game lasted long enough to tell that none did."""
    return seat.player in seat.game.rush and (rush_of(seat) is not None or seat.game.summary.frames > RUSH_FRAMES)


def rush_of(seat: PlayerExamples) -> int | None:
    return seat.game.rush[seat.player]


def early_states(seat: PlayerExamples) -> States:
    """Those of the reports while a rush is in doubt, on sighting too, in order of time."""
    regular = seat.states.vectors[: DOUBT_FRAMES // REPORT_FRAMES + 1]
    states = States(seat.states.layout, np.concatenate([regular, seat.game.sighting_vectors[seat.player]]))
    return states.take(states.frames.argsort())


def fit_rush(seats: Sequence[PlayerExamples], schedule: Schedule = SCHEDULE) -> RushModel:
    """`seats` have the label."""
    inputs, all_states = {race: rush_inputs(race) for race in RACES}, [early_states(seat) for seat in seats]
    values, waves, delays = [], [], []
    for seat, states in zip(seats, all_states, strict=True):
        states = states.take(~is_seen(states))
        values.append(inputs[seat.enemy.race].of(states))
        waves.append(wave_inputs(states, soonest := soonest_arrival(states)))
        delays.append((rush_of(seat) or 0) - soonest)
    counts = [len(each) for each in values]
    targets = np.repeat(np.array([_targets(seat) for seat in seats], np.float32), counts, 0)
    targets[:, DELAY] = np.arcsinh(np.concatenate(delays) / DELAY_FRAMES)
    weights = np.full(targets.shape, _HELPING_WEIGHT, np.float32)
    weights[:, CHANCE], weights[:, DELAY] = 1, _DELAY_WEIGHT * targets[:, CHANCE]
    weights *= np.repeat([seat.game.weight for seat in seats], counts)[:, None]
    offsets = logit(targets.mean(0).clip(0.01, 0.99))
    offsets[CHANCE] = USUAL_LOG_ODDS

    def gradient(batch: Array, outputs: Array) -> Array:
        slopes = sigmoid(outputs[:, 0] + offsets) - targets[batch]
        # The loss is nearly the absolute error, whose best guess is the median.
        slopes[:, DELAY] = np.tanh(4 * (outputs[:, 0, DELAY] - targets[batch, DELAY]))
        return (slopes * weights[batch])[:, None]

    network = fit_network(np.concatenate(values), np.concatenate(waves), targets.shape[1], gradient, schedule)
    kept = {name: getattr(network, name)[:, [CHANCE, DELAY]].copy("C") for name in ("hidden_out", "input_out")}
    model = RushModel(inputs, replace(network, **kept), 1.0)
    calm = [states for seat, states in zip(seats, all_states, strict=True) if rush_of(seat) is None]
    return replace(model, threshold=fit_threshold([(each.frames, model.forecast(each).probability) for each in calm]))


def fit_threshold(calm: Sequence[tuple[Array, Array]]) -> float:
    """From the frames and probabilities of each game with no rush."""
    peaks = [chances[frames <= RUSH_FRAMES - IN_TIME_FRAMES].max() for frames, chances in calm]
    return max(float(np.quantile(peaks or [1], 1 - FALSE_ALARMS)), _LEAST_THRESHOLD)


def _targets(seat: PlayerExamples) -> list[float]:
    arrival, multiple = rush_of(seat), attacks_on(seat).multiple
    came = arrival is not None
    values = seat.game.armies[seat.enemy.player] @ PRESSURE_VALUE[[unit.id for unit in army_types(seat.enemy.race)]]
    return [
        came,
        0,  # the delay, which differs from state to state
        *((arrival or np.inf) <= frame for frame in _EARLY_FRAMES),
        *(values[: frame // REPORT_FRAMES + 1][-1] >= value for frame, value in _ARMIES.items()),
        came or multiple[: _LATE_ATTACK_FRAME // REPORT_FRAMES + 1].max() >= 1,
        came or multiple[: RUSH_FRAMES // REPORT_FRAMES + 1].max() >= _RAID_MULTIPLE,
    ]
