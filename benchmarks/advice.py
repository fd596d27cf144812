"""What the agent says over whole real games: how steady its response is, and which openings it finds among bots."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile
from pathlib import Path

import numpy as np

from benchmarks.pages import markdown
from comsat.agent.agent import advise
from comsat.agent.reports import Report
from comsat.game.clock import OPENING_FRAMES
from comsat.game.fog import setup_of
from comsat.game.recording import Recording, read_recording
from comsat.game.summary import summarise
from comsat.models.model import load_model


def opening_reports(game: Recording, player: int) -> Iterator[Report]:
    return takewhile(lambda report: report.frame < OPENING_FRAMES, advise(game, setup_of(game, player)))


def responses(data: Path) -> str:
    """Every fourth game is played twice: as it was, and with nothing ever scouted."""
    sides = defaultdict(list)
    for path in sorted(data.glob("recordings/*.npz"))[::4]:
        game = read_recording(path)
        blind = Recording(game.header, game.terrain, game.rows._replace(sightings=game.rows.sightings[:0]))
        for player in 0, 1:
            seeing, unseeing = ([report.response for report in opening_reports(each, player)] for each in (game, blind))
            changes = sum(one.opening != other.opening for one, other in pairwise(seeing))
            differs = any(one.opening != other.opening for one, other in zip(seeing, unseeing, strict=True))
            side = "v".join(game.header.players[at].race[0] for at in (player, 1 - player))
            for name in side, "**all**":
                sides[name].append((changes, differs, np.mean([response.decisive for response in seeing])))
    rows = (
        [name, len(games), *map(format, np.mean(games, 0), (".2f", ".0%", ".0%"))]
        for name, games in sorted(sides.items(), key=lambda side: side[0].strip("*"))
    )
    return markdown(
        ["side", "games", "changes a game", "games in which scouting changed it", "reports that are decisive"], rows
    )


def bot_openings(data: Path) -> str:
    model, played, named = load_model(), Counter(), Counter()
    for path in sorted(data.glob("bot-games/*.npz")):
        game = read_recording(path)
        for player in 0, 1:
            opening = model.label(summarise(game), 1 - player)
            *_, last = opening_reports(game, player)
            played[opening] += 1
            named[opening] += last.openings[0].id == opening
    rows = [[f"`{opening}`", count, named[opening]] for opening, count in played.most_common()]
    return markdown(
        ["opening, model-labelled in hindsight", "builds", "likeliest under fog by minute 6"],
        [*rows, ["**all**", played.total(), named.total()]],
    )
