"""The fight that decided a game, and what kind of loss it was. It rests on the rows alone, and on no model.

A fight's harm is what was lost, less half of what was killed, as a share of the player's workers and army. The deciding
fight is the first with a harm of 40%, or nearly that of the worst, from which the loser never drew level again. One
that began when the loser was already at half the other's strength counts only if there is no other.

Its kind is `workers` if it was lost at home to workers, and `cloak` or `air` if to units that were undetected or fly.
Any other at home is a `rush` in the first six minutes, a `raid` if a force of under half our army killed mostly
workers, and else an `attack`. At their base it is an `assault`, and in the open `field`.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import numpy as np

from comsat.features.losses import ARMY_VALUE, IS_WORKER
from comsat.game.clock import OPENING_FRAMES, REPORT_FRAMES
from comsat.game.rows import DETECTED, SEEN
from comsat.game.rules import CANONICAL, IS_BUILDING, VALUE, type_ids
from comsat.review.deaths import FLIES, Death
from comsat.review.fights import Fight
from comsat.review.tracks import Tracks

Kind = Literal["workers", "cloak", "air", "rush", "raid", "attack", "assault", "field"]

# A worker counts double, for what it would have mined. A building does not fight, so it counts half.
_WEIGHTS = VALUE * np.where(IS_WORKER, 2, np.where(IS_BUILDING, 0.5, 1))
_STRENGTH = np.where(IS_WORKER, _WEIGHTS, ARMY_VALUE)
_LEAST_STRENGTH = 400  # that of the first four workers
_CRIPPLING = 0.4  # of a player's strength
_NEARLY = 0.7
_SLIGHT = 0.15
_LEVEL = 0.9  # of the other player's strength
_HOPELESS = 0.5
_REGROWN = 3
_CLOAKED = type_ids("Dark_Templar Lurker Wraith Ghost")


class Blow(NamedTuple):
    fight: Fight
    harm: float  # what was lost, less half of what was killed, as a share of the player's strength before


def decisive_fight(fights: Sequence[Fight], tracks: tuple[Tracks, Tracks], loser: int, end: int) -> Fight | None:
    """The first crippling blow from which the loser never recovered. None if no fight did real harm.

    The last fight of a game is often the dearest, but by then there is nothing left to decide.
    """
    blows = [blow for blow in _blows(fights, tracks[loser], loser) if blow.harm >= _SLIGHT]
    lasting = [blow for blow in blows if not _recovered(blow.fight, fights, tracks, loser, end)] or blows
    open_game = [blow for blow in lasting if _stands(tracks, loser, blow.fight.start - 1, _HOPELESS)]
    lasting = open_game or lasting
    enough = min(_CRIPPLING, _NEARLY * max((blow.harm for blow in lasting), default=0))
    return next((blow.fight for blow in lasting if blow.harm >= enough), None)


def worst_fight(fights: Sequence[Fight], own: Tracks, player: int) -> Fight | None:
    """For a game that is not known to be lost."""
    worst = max(_blows(fights, own, player), key=lambda blow: blow.harm, default=None)
    return worst.fight if worst and worst.harm >= _SLIGHT else None


def kind_of(fight: Fight, loser: int, own: Tracks, sighted: Tracks) -> Kind:
    """`own` has the loser's units, and `sighted` what the loser saw of the other's."""
    dead, killer = fight.dead[loser], fight.killer(loser)
    at_home = fight.site.owner == loser
    if killer is not None:
        if IS_WORKER[killer] and at_home:
            return "workers"
        if killer in _CLOAKED and _mostly_undetected(dead, killer, sighted):
            return "cloak"
        if FLIES[killer]:
            return "air"
    if not at_home:
        return "field" if fight.site.owner is None else "assault"
    if fight.start < OPENING_FRAMES:
        return "rush"
    attackers = sum(ARMY_VALUE[type_] * count for type_, count in attackers_of(dead).items())
    workers = sum(death.value for death in dead if IS_WORKER[death.type])
    outnumbered = 2 * attackers < own.counts(fight.start) @ ARMY_VALUE
    return "raid" if outnumbered and 2 * workers > fight.lost(loser) else "attack"


def attackers_of(deaths: Iterable[Death]) -> Counter[int]:
    """How many of each type had a part."""
    return Counter({unit: type_ for death in deaths for unit, type_ in death.attackers.items()}.values())


def _blows(fights: Sequence[Fight], own: Tracks, player: int) -> list[Blow]:
    return [
        Blow(
            fight,
            (_weight(fight.dead[player]) - _weight(fight.dead[1 - player]) / 2)
            / max(_strength(own, fight.start - 1), _LEAST_STRENGTH),
        )
        for fight in fights
        if fight.dead[player]
    ]


def _recovered(fight: Fight, fights: Sequence[Fight], tracks: tuple[Tracks, Tracks], loser: int, end: int) -> bool:
    """Whether the loser later stood level with the other. Where that one's strength is hidden, it is guessed."""
    own, enemy = tracks[loser], tracks[1 - loser]
    later = range(fight.end + REPORT_FRAMES, end, 2 * REPORT_FRAMES)
    if not enemy.sighted:
        return any(_stands(tracks, loser, frame, _LEVEL) for frame in later)
    since = [each for each in fights if each.start >= fight.start]
    trades = np.cumsum([_weight(each.dead[1 - loser]) - _weight(each.dead[loser]) for each in since])
    regrown = _REGROWN * max(_strength(own, fight.start - 1), _LEAST_STRENGTH)
    return bool((trades[1:] >= 0).any()) or any(_strength(own, frame) >= regrown for frame in later)


def _mostly_undetected(dead: Sequence[Death], killer: int, sighted: Tracks) -> bool:
    def detected(death: Death) -> bool:
        rows = sighted.at(death.frame - 1)
        flags = rows["flags"][CANONICAL[rows["type"]] == killer]
        return bool((flags & (SEEN | DETECTED) == SEEN | DETECTED).any())

    return bool(np.mean([detected(death) for death in dead if killer in death.killers]) < 0.5)


def _stands(tracks: tuple[Tracks, Tracks], player: int, frame: int, share: float) -> bool:
    return _strength(tracks[player], frame) >= share * _strength(tracks[1 - player], frame)


def _weight(deaths: Iterable[Death]) -> float:
    return float(sum(_WEIGHTS[death.type] for death in deaths))


def _strength(tracks: Tracks, frame: int) -> float:
    return float(tracks.counts(frame) @ _STRENGTH)
