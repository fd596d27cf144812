"""An opponent's games, sorted into builds: how steady they are, and when they strike."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from msgspec import Struct

from comsat.agent.history import PastGame
from comsat.agent.remembered import evidence_in, facts_in
from comsat.game.facts.declaration import ITEMS
from comsat.game.rules import RACES, Race, UnitType
from comsat.models.facts.reasons import EXACT_FRAMES
from comsat.models.model import Model

RECENT_GAMES = 100
_MOST_STEPS = 5


class Timing(Struct):
    """In how many games something came, and the median, first and last frame of it."""

    games: int
    frame: int
    earliest: int
    latest: int


class KnownBuild(Struct):
    id: str
    name: str
    games: int
    last_played: int  # so many games ago; 1 is the last
    steps: dict[str, Timing]  # its first buildings, where they were dated; "Zerg_Hatchery.2" is the second to be built
    attack: Timing | None  # the first
    attack_value: int | None
    rushes: int


class RaceBuilds(Struct):
    race: Race
    games: int
    unclear: int  # too little was seen to name the build
    followers: int  # the clear games that follow another against the same race, since a bot has builds for each
    repeats: int  # those of them with that other's build
    builds: list[KnownBuild]  # the commonest first


def builds_of(history: Sequence[PastGame], model: Model) -> list[RaceBuilds]:
    """For each race that they played, whichever we did."""
    by_race = {
        race: [game for game in history if game.enemy_race == race and not game.is_thinned][-RECENT_GAMES:]
        for race in RACES
    }
    return [_race_builds(race, games, model) for race, games in by_race.items() if games]


def _race_builds(race: Race, games: list[PastGame], model: Model) -> RaceBuilds:
    labels = _labels(race, games, model)
    members: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at in sorted(labels):
        members[labels[at]].append(at)
    builds = [_build(*label, [games[at] for at in ats], len(games) - ats[-1]) for label, ats in members.items()]
    by_race = ([labels[at] for at in sorted(labels) if games[at].race == own] for own in RACES)
    repeats = [one == other for series in by_race for one, other in pairwise(series)]
    ranked = sorted(builds, key=lambda build: (-build.games, build.last_played))
    return RaceBuilds(race, len(games), len(games) - len(labels), len(repeats), sum(repeats), ranked)


def _labels(race: Race, games: list[PastGame], model: Model) -> dict[int, tuple[str, str]]:
    """The id and name of each game's opening, where one is more likely than not."""
    labels = {}
    for own in RACES:
        if ats := [at for at, game in enumerate(games) if game.race == own and game.evidence]:
            played = [games[at] for at in ats]
            evidence = evidence_in(model, own, race, played)
            facts = facts_in(played, evidence, model.race_facts(race))
            beliefs = model.opening_reader(race, own).believe(evidence, facts=facts).chances
            for at, belief in zip(ats, beliefs, strict=True):
                opening = model.side(race, own).catalogue.openings[belief.argmax()]
                if belief.max() > 0.5:
                    labels[at] = opening.id, opening.name
    return labels


def _build(id_: str, name: str, games: list[PastGame], last_played: int) -> KnownBuild:
    starts: dict[str, list[int]] = defaultdict(list)
    for game in games:
        for building, frame in _dated_buildings(game).items():
            starts[building].append(frame)
    usual = {building: _timing(frames) for building, frames in starts.items() if 2 * len(frames) >= len(games)}
    steps = dict(sorted(usual.items(), key=lambda entry: entry[1].frame)[:_MOST_STEPS])
    strikes = [
        min(frames) for game in games if (frames := [*filter(None, [game.rush, game.attack and game.attack[0]])])
    ]
    values = [game.attack[1] for game in games if game.attack]
    attack, value = _timing(strikes) if strikes else None, median_low(values) if values else None
    return KnownBuild(id_, name, len(games), last_played, steps, attack, value, sum(bool(game.rush) for game in games))


def _dated_buildings(game: PastGame) -> dict[str, int]:
    """Those that tell a build, which leaves out supply."""
    dated = {}
    for feature, by in game.evidence.items():
        block, _, name = feature.partition(".")
        item, after = ITEMS.get(name.partition(".")[0]), game.evidence.get(f"started_after.{name}", 0)
        is_telling = isinstance(item, UnitType) and item.building and (item.minerals > 100 or not item.provides)
        if block == "started_by" and is_telling and by - after <= EXACT_FRAMES:
            dated[name] = round((after + by) / 2)
    return dated


def _timing(frames: Sequence[int]) -> Timing:
    return Timing(len(frames), median_low(frames), min(frames), max(frames))
