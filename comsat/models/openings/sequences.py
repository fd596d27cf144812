"""Many sequences in two flat arrays, as a model stores them and the live aligner reads them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from comsat.arrays import Stored, require, require_array
from comsat.storage import Array


class Sequences(Struct, dict=True):
    letters: Stored
    starts: Stored  # sequence `i` is `letters[starts[i]:starts[i + 1]]`

    def __post_init__(self) -> None:
        require_array(self.letters, np.uint8, None)
        require_array(self.starts, np.int64, None)
        rising = len(self.starts) and self.starts[0] == 0 and (self.starts[1:] >= self.starts[:-1]).all()
        require(rising and self.starts[-1] == len(self.letters), "sequences do not add up")

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def by_letter(self) -> Array:
        """`letters`, with each sequence sorted."""
        return self.letters[np.lexsort((self.letters, np.repeat(np.arange(len(self)), np.diff(self.starts))))]

    @cached_property
    def last_scores(self) -> dict[bytes, Array]:
        """Of the query that was last aligned against these."""
        return {}

    def split(self) -> list[Array]:
        return np.split(self.letters, self.starts[1:-1])


def pack(sequences: Sequence[Array]) -> Sequences:
    return Sequences(
        np.concatenate([np.zeros(0, np.uint8), *sequences]), np.cumsum([0, *map(len, sequences)], dtype=np.int64)
    )
