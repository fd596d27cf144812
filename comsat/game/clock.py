"""Game time, counted in frames of 42 ms (the Fastest speed)."""

FRAME_SECONDS = 0.042
REPORT_FRAMES = 240
SIGHTING_FRAMES = 24  # a report on sighting is for a multiple of this
OPENING_FRAMES = 8571  # six minutes
MAX_FRAMES = 1_000_000  # over eleven hours


def minutes_to_frames(minutes: float) -> int:
    return round(minutes * 60 / FRAME_SECONDS)


def clock(frame: float) -> str:
    """The frame as players say it, such as "2:30"."""
    minutes, seconds = divmod(round(frame * FRAME_SECONDS), 60)
    return f"{minutes}:{seconds:02}"
