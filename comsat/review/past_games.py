"""A game from a file, as an entry in the opponent's history. What the file tells in hindsight counts as scouted."""

import datetime
from typing import cast

from msgspec.structs import replace

from comsat.agent.account import told_account, told_attacks
from comsat.agent.agent import Agent
from comsat.agent.history import PastGame
from comsat.game.builds import Step
from comsat.game.clock import MAX_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.facts.starts import true_starts
from comsat.game.fog import setup_of
from comsat.game.live_units import armies_of
from comsat.game.outcome import Outcome
from comsat.game.pressure import pressure_on
from comsat.game.recording import Recording
from comsat.game.rules import UNITS, Race, frames_to_finish
from comsat.game.rush import rush_on
from comsat.game.summary import GameSummary, PlayerSummary
from comsat.ladders.marks import Maker, Mark, Seat, seat_of
from comsat.models.model import Model
from comsat.models.openings.symbols import alphabet_of

# In place of our build, for a game that we were not in. It has no result, so it teaches nothing of our own builds.
WATCHED = "(another player)"
_DATES = "started_by.", "started_after."
_FILE_MAKERS = "full", "rgd", "rep", "own"
_TYPES = {unit.name: unit.id for unit in UNITS.values()}


def past_game_of(model: Model, game: GameSummary, recording: Recording | None, player: int, id_: str) -> PastGame:
    """As `player` would have remembered it, with no result, and with all that the file tells of the enemy."""
    own, enemy, now = game.players[player], game.players[1 - player], datetime.datetime.now(datetime.UTC)
    # Games of one day keep the order in which they were read.
    time = game.began or (min(datetime.datetime.combine(game.date, now.timetz()), now) if game.date else now)
    if recording and own.build is not None:
        agent = Agent(setup_of(recording, player), model)
        last = game.frames if enemy.build is None else min(game.frames, FACT_FRAMES)
        agent.update(last, next(recording.rows.split([last])))
        past = replace(agent.past_game(id_, None), time=time, frames=game.frames, build=recording.header.build)
    else:
        race = cast(Race, own.race)
        steps = [(step.frame, UNITS[step.type].name) for step in alphabet_of(race).steps(own.build or [])]
        past = PastGame(id_, time, game.map, game.frames, race, enemy.race, None, None, steps, {}, {})
    return past if enemy.build is None else filled_in(past, model, game, recording, player)


def filled_in(past: PastGame, model: Model, game: GameSummary, recording: Recording | None, player: int) -> PastGame:
    """With what scouting missed, from a file that has the enemy's side. Only a recording of both has their attacks."""
    enemy = game.players[1 - player]
    race = cast(Race, enemy.race)
    has_visits = enemy.visits is not None
    told = told_account(race, true_starts(game, 1 - player), game.frames, has_visits, model.race_facts(race))
    # What was dated by a glimpse gives way to the truth, even where the truth has no such thing.
    seen = {name: value for name, value in past.evidence.items() if not name.startswith(_DATES)}
    past = replace(
        past,
        enemy_race=race,
        evidence=seen | told["evidence"],
        facts=past.facts | told["facts"],
        finished_by=past.finished_by | _finished_by(model, enemy, game.frames),
    )
    if recording is None or recording.header.view is not None:
        return past
    armies = armies_of(recording.rows, min(game.frames, FACT_FRAMES), 1 - player, race)
    return replace(past, **told_attacks(race, pressure_on(recording, player), armies, rush_on(recording, player)))


def mark_of_past_game(game: PastGame, opponent: str, own_name: str) -> Mark:
    """The bot has the first seat. An id that was made from a file begins with that file's maker."""
    maker = game.game.partition("-")[0]
    build = [Step(frame, _TYPES[name]) for frame, name in game.steps if name in _TYPES]
    return Mark(
        cast(Maker, maker) if maker in _FILE_MAKERS else "live",
        game.game,
        [seat_of("" if game.build == WATCHED else own_name, game.race, None, build), Seat(opponent, game.enemy_race)],
        game.frames,
        game.map,
        Outcome() if game.won is None else Outcome(int(not game.won), "engine"),
        game.time.toordinal(),
        time=game.time.timestamp(),
        is_remembered=True,
    )


def _finished_by(model: Model, enemy: PlayerSummary, last_frame: int) -> dict[str, int]:
    finishes = [(step.frame + frames_to_finish(UNITS[step.type]), UNITS[step.type].name) for step in enemy.build or ()]
    finishes += [(frame + item.frames, item.name) for frame, item in enemy.research]
    threats = model.hidden[cast(Race, enemy.race)].threats.targets.names
    latest_first = sorted(finishes, reverse=True)
    return {name: frame for frame, name in latest_first if name in threats and frame <= min(last_frame, MAX_FRAMES)}
