"""What a review keeps of each game."""

import datetime

from msgspec import Struct

from comsat.game.summary import GameSummary
from comsat.ladders.marks import Mark
from comsat.ladders.results import Ending
from comsat.models.model import Model
from comsat.review.account import Account
from comsat.review.facts import believed_facts, true_facts
from comsat.review.post_mortem import PostMortem
from comsat.review.warnings import Alert


class GameResult(Struct, kw_only=True):
    """One game from the side of the bot under review, which is `player`."""

    file: str = ""
    id: str = ""  # from the file's content, so that it stays the same as games are added
    page: str | None = None  # within the review's folder
    kind: str
    player: int
    opponent: str
    enemy_race: str
    map: str
    date: datetime.date | None
    frames: int
    won: bool | None
    ruled: bool  # the game has no result, and `won` goes by what each had left
    opening: str | None
    enemy_facts: list[str]
    one_sided: bool = False  # so the facts are those that Comsat came to believe
    post_mortem: PostMortem | None = None  # of a loss
    main_seen: int | None = None  # the first frame by which half of the enemy's main had been seen
    alerts: list[Alert] = []  # one for each attack, and each kind of unit, that came
    game: str | None = None  # its id, if it was played live
    ending: Ending | None = None  # where a ladder tells, or the bot's recording was never finished
    slow: bool = False  # the bot broke AIIDE's limits for slow frames
    facts_are_true: bool = False  # though it is one-sided, since there is a replay too


class FileResults(Struct):
    """All that one file gave. It has two games if the bot played itself."""

    mark: Mark
    games: list[GameResult] = []
    skipped: str | None = None


def result_of(game: GameSummary, player: int, model: Model, account: Account | None) -> GameResult:
    """There is an `account` only of a recording."""
    enemy, winner = game.players[1 - player], game.outcome.winner
    result = GameResult(
        kind=game.kind,
        player=player,
        opponent=enemy.name,
        enemy_race=enemy.race,
        map=game.map,
        date=game.date,
        frames=game.frames,
        won=None if winner is None else winner == player,
        ruled=winner is not None and not game.outcome.independent,
        opening=model.label(game, player),
        enemy_facts=true_facts(game, 1 - player, model),
    )
    if account:
        timeline = account.timeline
        result.one_sided, result.main_seen, result.alerts = not timeline.whole, timeline.main_seen, account.alerts
        if result.one_sided:
            result.enemy_facts = believed_facts(timeline.reports[-1])
        result.post_mortem = account.post_mortem if result.won is False else None
    return result
