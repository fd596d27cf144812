"""A game from a file, as an entry in the opponent's history. What the file tells in hindsight counts as scouted."""

import datetime
import hashlib
from collections import Counter
from collections.abc import Sequence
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
from comsat.game.pressure import ATTACK_FRAMES, attack_threshold, pressure_on
from comsat.game.recording import Recording
from comsat.game.rules import DEPOTS, UNITS, Race, frames_to_finish
from comsat.game.summary import GameSummary, PlayerSummary
from comsat.maps.atlas import BASE_RADIUS
from comsat.models.facts.forecast import SETTLED
from comsat.models.model import Model
from comsat.models.openings.belief import LAST_EVIDENCE_FRAME
from comsat.models.openings.symbols import alphabet_of

_LOOKS = "looked.main", "looked.main_half", "looked.main_most", "looked.natural"
_KINDS = "recording", "rgd", "rep"
_LATE_FRAMES = 480  # one file may go on for a while after a player has left
_STEP_FRAMES, _SAME_STEPS = 120, 0.7


def past_game_of(model: Model, game: GameSummary, recording: Recording | None, player: int, content: bytes) -> PastGame:
    """`player` is the bot. `content` is the file's, which makes the game's id if nothing in it does."""
    own, enemy = game.players[player], game.players[1 - player]
    id_ = f"{game.kind}-{hashlib.sha256(game.identity.encode() if game.identity else content).hexdigest()[:24]}"
    winner, now = game.outcome.winner if game.outcome.independent else None, datetime.datetime.now(datetime.UTC)
    # Games of one day keep the order in which they were read.
    time = min(datetime.datetime.combine(game.date, now.timetz()), now) if game.date else now
    if recording and enemy.build is None:
        agent = Agent(setup_of(recording, player), model)
        agent.update(game.frames, next(recording.rows.split([game.frames])))
        return replace(agent.past_game(id_, winner), time=time)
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
        None,
        [(step.frame, UNITS[step.type].name) for step in steps],
        _evidence(enemy, min(game.frames, LAST_EVIDENCE_FRAME)),
        _finished_by(model, enemy, game.frames),
        {name: SETTLED if true else round(1 - SETTLED, 3) for name, true in facts.items() if true is not None},
        _first_attack(recording, player) if recording and recording.header.view is None else None,
    )


def new_games(known: Sequence[PastGame], found: Sequence[PastGame]) -> list[PastGame]:
    """Those of one opponent that are not known yet, from the same file, another kind of file, or live play."""
    games, ids, matched = list(known), {game.game for game in known}, set()
    for game in sorted(found, key=lambda game: _KINDS.index(_kind(game))):
        if game.game in ids:
            continue
        ids.add(game.game)
        # Bots repeat themselves, so a game stands for only one look-alike, and only one of another kind.
        others = (other for other in games if _kind(other) != _kind(game) and (other.game, _kind(game)) not in matched)
        if twin := next((other for other in others if _alike(game, other)), None):
            matched.add((twin.game, _kind(game)))
        else:
            games.append(game)
    return games[len(known) :]


def _kind(game: PastGame) -> str:
    kind = game.game.partition("-")[0]
    return kind if kind in _KINDS else "live"


def _alike(one: PastGame, other: PastGame) -> bool:
    if abs(one.frames - other.frames) > _LATE_FRAMES or (one.race, one.enemy_race) != (other.race, other.enemy_race):
        return False
    same = sum(
        any(name == its and abs(at - when) <= _STEP_FRAMES for when, its in other.steps) for at, name in one.steps
    )
    return same >= _SAME_STEPS * max(len(one.steps), len(other.steps))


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
