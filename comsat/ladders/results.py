"""A game's result, as a ladder gives it."""

from typing import Literal, NamedTuple

# "real_time" is a game that was stopped for taking too long by the clock, and "time_limit" one that went to the scores.
Ending = Literal["played", "crash", "slow_frames", "time_limit", "real_time"]

SLOW_FRAMES = {55: 320, 1000: 10, 10_000: 1}  # at AIIDE, so many frames of over so many milliseconds lose a game


class LadderResult(NamedTuple):
    file: str
    game: str  # its number, folder or hash
    bots: tuple[str, str]
    winner: int | None
    ending: Ending
    frames: int | None = None
    map: str = ""
    slow: tuple[bool, ...] = (False, False)  # whether each bot broke a limit of SLOW_FRAMES


def is_slow(counts: list[int]) -> bool:
    return any(count >= most for count, most in zip(counts, SLOW_FRAMES.values(), strict=False))


def only(flags: list[bool]) -> int | None:
    """The bot of which it is true, if that is one of the two."""
    return flags.index(True) if sum(flags) == 1 else None
