"""Each game once, though a folder may hold both players' replays of it, and the bot's recording too."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from comsat.review.results import FileResults, GameResult

_RICHEST_FIRST = "recording", "rgd", "rep"
_LATE_FRAMES = 480  # one file may go on for a while after a player has left
_SAME_SITES = 0.7


def distinct_games(files: Iterable[FileResults]) -> Iterator[GameResult]:
    """Of the files that hold one game, the one that tells most."""
    entries = [
        (game, file.identity, set(sites)) for file in files for game, sites in zip(file.games, file.sites, strict=True)
    ]
    entries.sort(key=lambda entry: (_source(entry[0]), entry[0].won is None, -entry[0].frames))
    identities = set()
    # For each opponent, the games so far, and the kinds of file that each has been found in.
    kept: dict[str, list[tuple[GameResult, set[tuple[int, int, int]], set[tuple[int, bool]]]]] = defaultdict(list)
    for game, identity, sites in entries:
        if identity and (identity, game.player) in identities:
            continue
        identities.add((identity, game.player))
        # Bots repeat their builds, so only files of different kinds can be told to be copies by their looks.
        for other, other_sites, sources in kept[game.opponent]:
            alike = len(sites & other_sites) > _SAME_SITES * len(sites | other_sites)
            if alike and _source(game) not in sources and abs(game.frames - other.frames) <= _LATE_FRAMES:
                sources.add(_source(game))
                break
        else:
            kept[game.opponent].append((game, sites, {_source(game)}))
            yield game


def _source(game: GameResult) -> tuple[int, bool]:
    return _RICHEST_FIRST.index(game.kind), game.one_sided
