"""Fit what winners build in the next two minutes."""

from collections.abc import Callable, Sequence

import numpy as np

from comsat.arrays import softmax
from comsat.combat.kinds import HORIZON, PURCHASES, RECIPES, buildings_in
from comsat.features.declaration import type_names
from comsat.features.states import States
from comsat.game.clock import OPENING_FRAMES
from comsat.game.rules import TYPE_IDS, UNITS, VALUE, Race, type_id
from comsat.game.tech import tech_tree
from comsat.models.inputs import Input, Inputs
from comsat.models.purchases import PurchaseModel, purchase_inputs
from comsat.storage import Array
from comsat.training.network import Schedule, fit_network
from comsat.training.players import PlayerExamples, every_nth_report

SCHEDULE = Schedule(hidden=32, steps=800, rate=0.01, dropout=0.3, state_decay=2, item_decay=1, decay=0.2)
_LAST_FRAME = 43_200
_STRIDE = 3
# What each morph uses up. It is counted from scratch, as the advice counts it.
_MADE_FROM = {
    type_id(name): (type_id(source), count)
    for name, source, count in (
        ("Lurker", "Hydralisk", 1),
        ("Guardian", "Mutalisk", 1),
        ("Devourer", "Mutalisk", 1),
        ("Archon", "High_Templar", 2),
        ("Dark_Archon", "Dark_Templar", 2),
    )
}


def winners_of(seats: Sequence[PlayerExamples]) -> list[PlayerExamples]:
    """Those who won, or were far ahead when the game was stopped, and played on for two minutes past the opening."""
    return [
        seat
        for seat in seats
        if seat.has_states
        and seat.game.summary.outcome.winner == seat.player
        and seat.game.summary.frames >= OPENING_FRAMES + HORIZON
    ]


def built_next(seat: PlayerExamples, frames: Array) -> Array:
    """(frames, `PURCHASES`): the value of each that was started within `HORIZON` of each frame."""
    steps = np.array([step[:2] for step in seat.summary.build or ()]).reshape(-1, 2)
    counts = np.zeros((len(frames), TYPE_IDS))
    for type_ in PURCHASES[seat.race]:
        before = np.searchsorted(steps[steps[:, 1] == type_, 0], [frames, frames + HORIZON], "right")
        counts[:, type_] = before[1] - before[0]
    for morph, (source, count) in _MADE_FROM.items():
        counts[:, source] = np.maximum(counts[:, source] - count * counts[:, morph], 0)
    return (counts * VALUE)[:, PURCHASES[seat.race]]


def own_counts(states: States) -> Array:
    """(states, type ids)"""
    counts = np.zeros((len(states.vectors), TYPE_IDS))
    counts[:, tech_tree(states.layout.own).types] = states.block("count")
    return counts


def research_by(seat: PlayerExamples, frame: float) -> set[str]:
    return {item.name for started, item in seat.summary.research if started + item.frames <= frame}


def can_make(seat: PlayerExamples, states: States) -> Array:
    """(states, `PURCHASES`), from the buildings that are started and the research that is finished."""
    recipes, allowed = [RECIPES[id_] for id_ in PURCHASES[seat.race]], []
    for counts, frame in zip(own_counts(states), states.frames.tolist(), strict=True):
        present, research = buildings_in(counts), {"", *research_by(seat, frame)}
        allowed.append([recipe.needs <= present and recipe.tech in research for recipe in recipes])
    return np.array(allowed, bool).reshape(-1, len(recipes))


def fit_purchases(
    race: Race, winners: Sequence[PlayerExamples], enemy_army: Callable[[States], Array], schedule: Schedule = SCHEDULE
) -> PurchaseModel:
    """`enemy_army` gives the expected counts by type id. What a player could not make is left out of their choice."""
    items = [Input("ramp", "frame", frames) for frames in (12_000, 16_000, 21_000, 28_800)]
    sizes = {"minerals": 1000, "gas": 500, "mineral_rate": 1.5, "gas_rate": 0.5, "supply_used": 200, "upgrades": 6}
    items += [Input("root", name, size) for name, size in (sizes | {"lost_lately": 1000, "intruders": 1000}).items()]
    inputs, parts = Inputs(items + [Input("log", f"count.{name}", 2) for name in type_names(race)]), []
    for seat, reports in zip(winners, every_nth_report(winners, _LAST_FRAME, _STRIDE, HORIZON // 2), strict=True):
        states = seat.states.take(reports[seat.states.frames[reports] >= OPENING_FRAMES - HORIZON])
        allowed = can_make(seat, states)
        built = built_next(seat, states.frames) * allowed
        targets = built / (built.sum(1, keepdims=True) + UNITS[type_id("Dragoon")].value) * seat.game.weight
        parts.append((*purchase_inputs(inputs, states, enemy_army(states)), allowed, targets))
    values, item_inputs, allowed, targets = map(np.concatenate, zip(*parts, strict=True))

    def gradient(batch: Array, outputs: Array) -> Array:
        shares = softmax(np.where(allowed[batch], outputs[..., 0], -50))
        return (shares * targets[batch].sum(1, keepdims=True) - targets[batch])[..., None]

    return PurchaseModel(race, inputs, fit_network(values, item_inputs, 1, gradient, schedule))
