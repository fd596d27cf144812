"""A game from a file, as an entry in the opponent's history. What the file tells in hindsight counts as scouted."""

import datetime
from collections import Counter
from typing import cast

import numpy as np
from msgspec.structs import replace

from comsat.agent.agent import Agent
from comsat.agent.history import PastGame
from comsat.features.start_times import dated_names
from comsat.game.builds import Step
from comsat.game.clock import MAX_FRAMES, REPORT_FRAMES
from comsat.game.facts.verdicts import facts_in_hindsight
from comsat.game.fog import setup_of
from comsat.game.outcome import Outcome
from comsat.game.pressure import ATTACK_FRAMES, attack_threshold, pressure_on
from comsat.game.recording import Recording
from comsat.game.rules import DEPOTS, UNITS, Race, frames_to_finish
from comsat.game.summary import GameSummary, PlayerSummary
from comsat.ladders.marks import Maker, Mark, Seat, seat_of
from comsat.maps.atlas import BASE_RADIUS
from comsat.models.facts.forecast import SETTLED
from comsat.models.model import Model
from comsat.models.openings.belief import LAST_EVIDENCE_FRAME
from comsat.models.openings.symbols import alphabet_of

_LOOKS = "looked.main", "looked.main_half", "looked.main_most", "looked.natural"
_FILE_MAKERS = "full", "rgd", "rep", "own"
_TYPES = {unit.name: unit.id for unit in UNITS.values()}


def past_game_of(model: Model, game: GameSummary, recording: Recording | None, player: int, id_: str) -> PastGame:
    """`player` is the bot."""
    own, enemy = game.players[player], game.players[1 - player]
    winner, now = game.outcome.winner if game.outcome.independent else None, datetime.datetime.now(datetime.UTC)
    # Games of one day keep the order in which they were read.
    time = game.began or (min(datetime.datetime.combine(game.date, now.timetz()), now) if game.date else now)
    if recording and enemy.build is None:
        agent = Agent(setup_of(recording, player), model)
        agent.update(game.frames, next(recording.rows.split([game.frames])))
        return replace(agent.past_game(id_, winner), time=time, build=recording.header.build)
    facts = facts_in_hindsight(model.race_facts(cast(Race, enemy.race)).set, game, 1 - player)
    steps = alphabet_of(cast(Race, own.race)).steps(own.build or [])
    return PastGame(
        id_,
        time,
        game.map,
        game.frames,
        cast(Race, own.race),
        enemy.race,
        None if winner is None else winner == player,
        recording.header.build if recording else None,
        [(step.frame, UNITS[step.type].name) for step in steps],
        _evidence(enemy, min(game.frames, LAST_EVIDENCE_FRAME)),
        _finished_by(model, enemy, game.frames),
        {name: SETTLED if true else round(1 - SETTLED, 3) for name, true in facts.items() if true is not None},
        _first_attack(recording, player) if recording and recording.header.view is None else None,
    )


def filled_in(known: PastGame, told: PastGame) -> PastGame:
    """A game that was played under fog, with what a file of both sides tells of the enemy."""
    return replace(
        known,
        enemy_race=told.enemy_race,
        evidence=known.evidence | told.evidence,
        finished_by=known.finished_by | told.finished_by,
        facts=known.facts | told.facts,
        attack=told.attack or known.attack,
    )


def mark_of_past_game(game: PastGame, opponent: str, own_name: str) -> Mark:
    """The bot has the first seat. An id that was made from a file begins with that file's maker."""
    maker = game.game.partition("-")[0]
    build = [Step(frame, _TYPES[name]) for frame, name in game.steps if name in _TYPES]
    return Mark(
        cast(Maker, maker) if maker in _FILE_MAKERS else "live",
        game.game,
        [seat_of(own_name, game.race, None, build), Seat(opponent, game.enemy_race)],
        game.frames,
        game.map,
        Outcome() if game.won is None else Outcome(int(not game.won), "engine"),
        game.time.toordinal(),
        time=game.time.timestamp(),
        is_remembered=True,
    )


def _evidence(enemy: PlayerSummary, frame: int) -> dict[str, float]:
    """The features of a scout who saw each building started."""
    race, copies = cast(Race, enemy.race), Counter[str]()
    evidence: dict[str, float] = dict.fromkeys(("frame", *_LOOKS), frame) | {"scouted": 1, "main_found": 1}
    for step in enemy.build or ():
        if step.frame <= frame and UNITS[step.type].building:
            name = UNITS[step.type].name
            copies[name] += 1
            if (dated := name if copies[name] == 1 else f"{name}.{copies[name]}") in dated_names(race):
                evidence |= {f"{block}.{dated}": step.frame for block in ("started_by", "first_seen")}
                evidence[f"started_after.{dated}"] = step.frame - 1
            if step.type == DEPOTS[race] and _is_away(step, enemy):
                evidence.setdefault("natural_taken", step.frame)
    copies[UNITS[DEPOTS[race]].name] += 1
    return evidence | {f"seen.{name}": count for name, count in copies.items()}


def _is_away(step: Step, player: PlayerSummary) -> bool:
    return not player.start or abs(complex(step.x, step.y) - complex(*player.start)) > BASE_RADIUS


def _finished_by(model: Model, enemy: PlayerSummary, last_frame: int) -> dict[str, int]:
    finishes = [(step.frame + frames_to_finish(UNITS[step.type]), UNITS[step.type].name) for step in enemy.build or ()]
    finishes += [(frame + item.frames, item.name) for frame, item in enemy.research]
    threats = model.hidden[cast(Race, enemy.race)].threats.targets.names
    latest_first = sorted(finishes, reverse=True)
    return {name: frame for frame, name in latest_first if name in threats and frame <= min(last_frame, MAX_FRAMES)}


def _first_attack(recording: Recording, player: int) -> tuple[int, int] | None:
    pressure = pressure_on(recording, player)
    attacks = np.flatnonzero(pressure >= attack_threshold(np.arange(len(pressure)) * REPORT_FRAMES)).tolist()
    if not attacks:
        return None
    peak = pressure[attacks[0] : attacks[0] + ATTACK_FRAMES // REPORT_FRAMES + 1].max()
    return attacks[0] * REPORT_FRAMES, min(round(peak), 1_000_000)
