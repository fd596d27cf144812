"""The heaviest common subsequence of every pair: what a global alignment comes to once gaps cost nothing.

One query meets a block of targets at once, a target to a lane. The table is walked in strips of eight
columns, which stay in registers, so that a cell costs one addition and two maxima.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from comsat.kernels import kernel
from comsat.models.alignment.lanes import VECTOR_BYTES, add, larger, load, store, zeros
from comsat.storage import Array

_STRIP = 8
_LANE_TYPES = (np.uint16, np.int32, np.int64)
_CELLS_WORTH_A_THREAD = 20_000_000


def heaviest_matchings(queries: Sequence[Array], targets: Sequence[Array], weights: Array, threads: int) -> Array:
    """For each query and target, the largest sum of `weights[a, b]` over pairs of symbols taken in order.

    `weights` is int64 and not negative. Symbols must index it: the kernel does not check.
    """
    totals = np.zeros((len(queries), len(targets)), np.int64)
    if not totals.size:
        return totals
    query_symbols, query_starts = _flatten(queries)
    target_symbols, target_starts = _flatten(targets)
    lengths = np.diff(target_starts)
    longest_query = int(np.diff(query_starts).max())
    heaviest = int(weights.max(initial=0))

    # Targets of like length share a block, so that little is padding, and only blocks that need it are widened.
    waiting = np.argsort(-lengths, kind="stable")
    blocks = []
    while len(waiting):
        lane_type = _narrowest(heaviest * min(longest_query, int(lengths[waiting[0]])))
        block, waiting = np.split(waiting, [VECTOR_BYTES // lane_type.itemsize])
        blocks.append((block, lane_type))
    typed_weights = {lane_type: weights.astype(lane_type, order="C") for lane_type in {kind for _, kind in blocks}}

    def align(job: tuple[Array, np.dtype[np.integer]]) -> None:
        block, lane_type = job
        shape = (-(-lengths[block[0]] // _STRIP), len(weights), _STRIP, VECTOR_BYTES // lane_type.itemsize)
        profile, edge = _aligned_zeros(shape, lane_type), _aligned_zeros((longest_query + 1, shape[-1]), lane_type)
        _fill_profile(profile, typed_weights[lane_type], target_symbols, target_starts, block)
        _align_block(query_symbols, query_starts, profile, edge, block, totals)

    if threads == 1 or len(query_symbols) * len(target_symbols) < _CELLS_WORTH_A_THREAD:
        list(map(align, blocks))
    else:
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(align, blocks))
    return totals


def warm_up() -> None:
    """Compile the kernel for each width of lane."""
    for lane_type in _LANE_TYPES:
        heaviest_matchings(
            [np.zeros(1, np.uint8)], [np.zeros(1, np.uint8)], np.array([[np.iinfo(lane_type).max]], np.int64), 1
        )


def _flatten(sequences: Sequence[Array]) -> tuple[Array, Array]:
    return np.concatenate(sequences), np.cumsum([0, *map(len, sequences)], dtype=np.int64)


def _narrowest(bound: int) -> np.dtype[np.integer]:
    for lane_type in _LANE_TYPES:
        if bound <= np.iinfo(lane_type).max:
            return np.dtype(lane_type)
    raise ValueError("the scores of sequences this long could overflow 64 bits")


def _aligned_zeros(shape: tuple[int, ...], lane_type: np.dtype[np.integer]) -> Array:
    """Zeros in which no vector straddles two cache lines."""
    size = int(np.prod(shape)) * lane_type.itemsize
    memory = np.zeros(size + VECTOR_BYTES, np.uint8)
    offset = -memory.ctypes.data % VECTOR_BYTES
    return memory[offset : offset + size].view(lane_type).reshape(shape)


@kernel
def _fill_profile(profile: Array, weights: Array, symbols: Array, starts: Array, block: Array) -> None:
    """What each letter gains against each target's each position. Padding gains 0, and so changes no total."""
    for lane in range(len(block)):
        start = starts[block[lane]]
        for column in range(starts[block[lane] + 1] - start):
            for letter in range(len(weights)):
                profile[column // _STRIP, letter, column % _STRIP, lane] = weights[letter, symbols[start + column]]


@kernel
def _align_block(symbols: Array, starts: Array, profile: Array, edge: Array, block: Array, totals: Array) -> None:
    """`edge` carries the last column of one strip to the next."""
    for query in range(len(starts) - 1):
        start = np.uint64(starts[query])
        length = starts[query + 1] - starts[query]
        for row in range(length + 1):
            store(edge, row, zeros(edge))
        for strip in range(profile.shape[0]):
            corner = h0 = h1 = h2 = h3 = h4 = h5 = h6 = h7 = zeros(edge)
            for row in range(length):
                at = (strip * profile.shape[1] + np.int64(symbols[start + np.uint64(row)])) * _STRIP
                # Right to left, each cell still finds the row above in its left neighbour.
                h7 = larger(h7, add(h6, load(profile, at + 7)))
                h6 = larger(h6, add(h5, load(profile, at + 6)))
                h5 = larger(h5, add(h4, load(profile, at + 5)))
                h4 = larger(h4, add(h3, load(profile, at + 4)))
                h3 = larger(h3, add(h2, load(profile, at + 3)))
                h2 = larger(h2, add(h1, load(profile, at + 2)))
                h1 = larger(h1, add(h0, load(profile, at + 1)))
                h0 = larger(h0, add(corner, load(profile, at)))
                corner = load(edge, row + 1)
                h0 = larger(h0, corner)
                h1 = larger(h1, h0)
                h2 = larger(h2, h1)
                h3 = larger(h3, h2)
                h4 = larger(h4, h3)
                h5 = larger(h5, h4)
                h6 = larger(h6, h5)
                h7 = larger(h7, h6)
                store(edge, row + 1, h7)
        for lane in range(len(block)):
            totals[query, block[lane]] = edge[length, lane]
