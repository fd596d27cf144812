"""PKWARE's "implode" compression, which replays used until patch 1.18. No library for it has wheels everywhere."""

import numpy as np

from comsat.kernels import kernel
from comsat.storage import Array

_END = 519  # the length that marks the end of a stream
_LENGTH_BASE = np.array([3, 2, 4, 5, 6, 7, 8, 9, 10, 12, 16, 24, 40, 72, 136, 264])
_LENGTH_EXTRA_BITS = np.array([0] * 8 + list(range(1, 9)))


def _prefix_table(symbols_by_bits: dict[int, int]) -> Array:
    """The symbol that each next byte begins with, and its bits. The code is canonical, but inverted and reversed."""
    table = np.zeros((256, 2), np.int64)
    code = symbol = 0
    for bits in range(1, 9):
        code *= 2
        for _ in range(symbols_by_bits.get(bits, 0)):
            stored = int(f"{code ^ ((1 << bits) - 1):0{bits}b}"[::-1], 2)
            table[stored :: 1 << bits] = symbol, bits
            code, symbol = code + 1, symbol + 1
    return table


_LENGTHS = _prefix_table({2: 1, 3: 3, 4: 3, 5: 4, 6: 3, 7: 2})
_DISTANCES = _prefix_table({2: 1, 4: 2, 5: 4, 6: 15, 7: 26, 8: 16})


@kernel
def explode(packed: Array, out: Array) -> bool:
    """Unpack a stream of the binary mode into `out`. Returns whether it was sound and filled `out` exactly."""
    if len(packed) < 2 or packed[0] != 0 or not 4 <= packed[1] <= 6:
        return False
    window_bits = np.int64(packed[1])
    read, written, bits, held = 2, 0, 0, 0
    while written < len(out):
        while held < 32 and read < len(packed):  # enough for the longest copy, which takes 30
            bits |= packed[read] << held
            read, held = read + 1, held + 8
        if bits & 1 == 0:
            out[written] = (bits >> 1) & 0xFF
            written, used = written + 1, 9
        else:
            symbol = _LENGTHS[(bits >> 1) & 0xFF, 0]
            used = 1 + _LENGTHS[(bits >> 1) & 0xFF, 1]
            length = _LENGTH_BASE[symbol] + ((bits >> used) & ((1 << _LENGTH_EXTRA_BITS[symbol]) - 1))
            used += _LENGTH_EXTRA_BITS[symbol]
            high = _DISTANCES[(bits >> used) & 0xFF, 0]
            used += _DISTANCES[(bits >> used) & 0xFF, 1]
            low_bits = 2 if length == 2 else window_bits
            distance = (high << low_bits) + ((bits >> used) & ((1 << low_bits) - 1)) + 1
            used += low_bits
            if length == _END or distance > written or written + length > len(out):
                return False
            for at in range(written, written + length):  # a copy may overlap itself
                out[at] = out[at - distance]
            written += length
        bits, held = bits >> used, held - used
        if held < 0:
            return False
    return True
