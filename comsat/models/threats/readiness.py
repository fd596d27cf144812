"""How ready the enemy is to make each thing, worked out from the dated evidence along the tech tree."""

from functools import cache
from math import exp, inf, log1p

import numpy as np

from comsat.features.layout import Layout
from comsat.features.states import States
from comsat.game.rules import Race, UnitType
from comsat.game.tech import tech_tree
from comsat.kernels import clip, kernel
from comsat.storage import Array

READINESS_INPUTS = 18
_UNIT_FRAMES = 2880.0


def readiness(states: States, race: Race, nodes: Array, spare: int) -> Array:
    """Inputs that mean the same for every node: float32, (states, nodes, READINESS_INPUTS), and `spare` zeros."""
    item_inputs = np.zeros((len(states.vectors), len(nodes), READINESS_INPUTS + spare), np.float32)
    tables, work = tree_tables(race), np.empty((len(tech_tree(race).nodes), 4))
    _readiness(states.vectors, _columns(states.layout), nodes, *tables, work, item_inputs)
    return item_inputs


@cache
def _columns(layout: Layout) -> Array:
    blocks = (layout.blocks[name].start for name in ("started_by", "started_after", "first_seen", "seen", "busy"))
    return np.array([*blocks, layout.at["looked.main_half"], layout.at["frame"]])


@cache
def tree_tables(race: Race) -> tuple[Array, Array, Array, Array, Array]:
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
    ancestry: Array,
    timings: Array,
    built: Array,
    makers: Array,
    gates: Array,
    finishes: Array,
    item_inputs: Array,
) -> None:
    """A node's gate is the last thing that it needs. Its finish is reckoned three ways, in `finishes`:

    with all that is unseen begun only now; with all begun at once; and at once, but no building before the last look.
    The fourth column counts what it needs that is not known to be started.
    """
    by_at, after_at, first_at, seen_at, busy_at = columns[0], columns[1], columns[2], columns[3], columns[4]
    for state in range(len(vectors)):
        looked, now = vectors[state, columns[5]], vectors[state, columns[6]]
        for node in range(len(timings)):
            soon = checked = timings[node, 0]
            late, missing = clip(now, soon, inf), 0
            for need in range(node):
                if ancestry[node, need]:
                    missing += vectors[state, by_at + need] == 0
                    late, soon = clip(late, finishes[need, 0], inf), clip(soon, finishes[need, 1], inf)
                    checked = clip(checked, finishes[need, 2], inf)
            if vectors[state, by_at + node] > 0:
                late = vectors[state, by_at + node]
                soon = checked = (clip(clip(soon, vectors[state, after_at + node], inf), -inf, late) + late) / 2
            elif built[node]:
                checked = clip(checked, looked, inf)
            finishes[node, 0], finishes[node, 1] = late + timings[node, 1], soon + timings[node, 1]
            finishes[node, 2], finishes[node, 3] = checked + timings[node, 1], missing

        for item in range(len(nodes)):
            node, out = nodes[item], item_inputs[state, item]
            out[int(clip(finishes[node, 3], 0, 2))] = 1
            for way in range(3):
                out[3 + way] = clip((finishes[node, way] - now) / _UNIT_FRAMES, -2, 3) / 2
            out[6] = vectors[state, by_at + node] > 0
            out[7] = exp((looked - now) / _UNIT_FRAMES) * ((looked > 0) & (finishes[node, 3] > 0))
            out[8] = finishes[node, 2] > now + _UNIT_FRAMES
            if makers[node] >= 0:
                busy = vectors[state, busy_at + makers[node]]
                out[9] = exp((busy - now) / _UNIT_FRAMES) * (busy > 0)
                out[10] = log1p(vectors[state, seen_at + makers[node]])
            gate = gates[node]
            if gate >= 0 and vectors[state, by_at + gate] > 0:
                idle = (now - finishes[gate, 0]) / _UNIT_FRAMES
                out[11] = 1
                out[12] = exp(-abs(idle))
                out[13] = log1p(clip(idle, 0, inf))
                out[14] = vectors[state, first_at + gate] > 0
                out[15] = exp(-vectors[state, by_at + gate] / (3 * _UNIT_FRAMES))
                for other in range(len(timings)):
                    if (other != node) & ancestry[other, gate] & (vectors[state, by_at + other] > 0):
                        out[16 + built[other]] = 1
