"""The reasons for which a game that can be read is still not one to learn from."""

TEAM_GAME = "team game"
AGAINST_COMPUTER = "game against the computer"
NO_OPPONENT = "game with no opponent"
NOT_PLAYED = "game in which a player built nothing"
LEFT_AT_ONCE = "game that a player left at once"
LEAST_FRAMES = 720  # half a minute: not even a rush of workers has arrived


def unfitness(builds_something: list[bool], ended: int) -> str | None:
    """The reason, if any, given whether each human side built anything, and when the first of them left."""
    if len(builds_something) != 2:
        return TEAM_GAME if len(builds_something) > 2 else NO_OPPONENT
    if not all(builds_something):
        return NOT_PLAYED
    return LEFT_AT_ONCE if ended < LEAST_FRAMES else None
