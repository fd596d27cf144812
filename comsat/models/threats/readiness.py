"""How ready the enemy is to make each thing, worked out from the dated evidence along the tech tree."""

from functools import cache
from math import exp, log1p

import numpy as np

from comsat.features.layout import Layout
from comsat.features.states import States
from comsat.game.rules import Race, UnitType
from comsat.game.tech import tech_tree
from comsat.kernels import kernel
from comsat.storage import Array

READINESS_INPUTS = 18
_UNIT_FRAMES = 2880.0


def readiness(states: States, race: Race, nodes: Array, spare: int) -> Array:
    """Facts that mean the same for every node: float32, (states, nodes, READINESS_FACTS), and `spare` more of zeros."""
    return _readiness(states.vectors, _columns(states.layout), nodes, spare, *_tables(race))


@cache
def _columns(layout: Layout) -> Array:
    blocks = (layout.blocks[name].start for name in ("started_by", "started_after", "first_seen", "seen", "busy"))
    return np.array([*blocks, layout.at["looked.main_half"]])


@cache
def _tables(race: Race) -> tuple[Array, ...]:
    tree = tech_tree(race)
    ancestry = np.zeros((len(tree.nodes), len(tree.nodes)), bool)
    makers, gates = np.full((2, len(tree.nodes)), -1)
    for at, node in enumerate(tree.nodes):
        ancestry[at, tree.ancestors(at)] = True
        maker = node.item.made_by if isinstance(node.item, UnitType) else node.item.researched_at
        makers[at] = tree.types.index(maker) if maker in tree.types else -1
        gates[at] = max(
            node.needs, key=lambda need: tree.nodes[need].soonest_start + tree.nodes[need].frames, default=-1
        )
    timings = np.array([(node.soonest_start, node.frames) for node in tree.nodes], np.float64)
    built = np.array([isinstance(node.item, UnitType) and node.item.building for node in tree.nodes])
    return ancestry, timings, built, makers, gates


@kernel
def _readiness(
    vectors: Array,
    columns: Array,
    nodes: Array,
    spare: int,
    ancestry: Array,
    timings: Array,
    built: Array,
    makers: Array,
    gates: Array,
) -> Array:
    """A node's gate is the last thing that it needs. Its finish is reckoned three ways, in `finishes`:

    with all that is unseen begun only now; with all begun at once; and at once, but no building before the last look.
    """
    item_inputs = np.zeros((len(vectors), len(nodes), READINESS_INPUTS + spare), np.float32)
    finishes = np.zeros((len(timings), 3))
    missing = np.zeros(len(timings))
    by_at, after_at, first_at, seen_at, busy_at, looked_at = columns
    for state in range(len(vectors)):
        vector = vectors[state]
        now, looked = vector[0], vector[looked_at]
        for node in range(len(timings)):
            late, soon, checked = max(now, timings[node, 0]), timings[node, 0], timings[node, 0]
            missing[node] = 0
            for need in range(node):
                if ancestry[node, need]:
                    missing[node] += vector[by_at + need] == 0
                    late, soon, checked = (
                        max(late, finishes[need, 0]),
                        max(soon, finishes[need, 1]),
                        max(checked, finishes[need, 2]),
                    )
            if vector[by_at + node] > 0:
                late = vector[by_at + node]
                soon = checked = (min(max(soon, vector[after_at + node]), late) + late) / 2
            elif built[node]:
                checked = max(checked, looked)
            finishes[node, 0], finishes[node, 1], finishes[node, 2] = (
                late + timings[node, 1],
                soon + timings[node, 1],
                checked + timings[node, 1],
            )

        for item in range(len(nodes)):
            node, out = nodes[item], item_inputs[state, item]
            out[int(min(missing[node], 2))] = 1
            for way in range(3):
                out[3 + way] = min(max((finishes[node, way] - now) / _UNIT_FRAMES, -2.0), 3.0) / 2
            out[6] = vector[by_at + node] > 0
            out[7] = exp((looked - now) / _UNIT_FRAMES) if looked > 0 and missing[node] > 0 else 0
            out[8] = finishes[node, 2] > now + _UNIT_FRAMES
            if makers[node] >= 0:
                busy = vector[busy_at + makers[node]]
                out[9] = exp((busy - now) / _UNIT_FRAMES) if busy > 0 else 0
                out[10] = log1p(vector[seen_at + makers[node]])
            gate = gates[node]
            if gate >= 0 and vector[by_at + gate] > 0:
                idle = (now - finishes[gate, 0]) / _UNIT_FRAMES
                out[11] = 1
                out[12] = exp(-abs(idle))
                out[13] = log1p(max(idle, 0.0))
                out[14] = vector[first_at + gate] > 0
                out[15] = exp(-vector[by_at + gate] / (3 * _UNIT_FRAMES))
                for other in range(len(timings)):
                    if other != node and ancestry[other, gate] and vector[by_at + other] > 0:
                        out[16 + built[other]] = 1
    return item_inputs
