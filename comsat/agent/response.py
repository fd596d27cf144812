"""Which opening to play, and which of the bot's own builds."""

from collections.abc import Mapping, Sequence
from math import sqrt

import numpy as np
from msgspec.structs import replace

from comsat.agent.memory import Memory
from comsat.agent.own_build import OwnBuild
from comsat.agent.repertoire import Build
from comsat.agent.reports import Response
from comsat.game.clock import OPENING_FRAMES
from comsat.game.rules import Race
from comsat.models.bandit import learn_table, optimism
from comsat.models.model import Model
from comsat.models.payoffs import FactPayoff, Table
from comsat.storage import Array

SWITCH_GAIN = 0.02  # in win rate, for which the suggested opening changes
BUILD_SWITCH_GAIN = 0.05
_FEWEST_GAMES = 3  # an opening that hardly anyone plays in a matchup is not suggested
_NINETY_PERCENT = 1.645  # standard deviations to each side

LIKELY = 0.5  # from which a fact rules out the openings that die to it
_GREEDIEST = ".nexus.", ".center."
_EXPANDING = (*_GREEDIEST, "Z.hatch.", "P.forge.", "P.gate.", "expand", "three_hatch")
_SLOW = (*_EXPANDING, "starport", "stargate", "dark_templar")
# Parts of the ids of the openings that die to each fact. Few games show it, since few players try.
DIES_TO = {
    "proxy": _SLOW,
    "early_pool": _SLOW,
    "worker_rush": _SLOW,
    "nine_pool": (*_GREEDIEST, "Z.hatch."),
    "nine_nine_gateways": (*_GREEDIEST, "three_hatch"),
    "two_barracks": _GREEDIEST,
}
# In win rate: what a repertoire's word is worth where the fact is sure, and the games after which it is worth half.
GOOD_GAIN, NEVER_LOSS, WORD_GAMES = 0.25, 0.4, 4.0
OTHER_BUILDS_GAMES = 0.25  # what a game with another build counts towards those

WINS = "wins about {}% against what they may be playing"
LIKELIEST = " (likeliest: {}, {}%)"
SURVIVES = "; {} is likely ({}%), and kills a greedier opening"
ONLY_FIT = "; no other known opening fits what is built"
LEFT_KNOWN = "; what is built has left the known openings"
CLEARLY_BETTER = "; clearly better than {} ({}%)"
NO_BETTER = "; the games cannot tell it from {} ({}%)"
RECORD = "; won {} of {} against this opponent"
UNTRIED = "; tried too little to rule out"
NO_GAMES = "no games tell this build from the others yet"
OVER = "the opening is over"
MEANT_FOR = "good against {} ({}%)"
AVOIDS = "{} is never to be played against {} ({}%)"


class _Choices:
    """Rows of the payoff matrix, with this opponent's games in them, against each possible race's openings."""

    def __init__(
        self,
        model: Model,
        own: Race,
        memories: Mapping[Race, Memory],
        names: list[str],
        openings: Sequence[str | None],
        by_build: bool,
    ) -> None:
        tables = []
        self._gains: dict[Race, tuple[dict[str, FactPayoff], Array]] = {}
        self.met = np.zeros((2, len(names)), int)  # games against this opponent with a result, and wins
        for enemy, memory in memories.items():
            payoffs = model.side(own, enemy).payoffs
            table = payoffs.table(openings, model.side(enemy, own).catalogue.ids)
            self._gains[enemy] = payoffs.against, payoffs.gains(openings)
            results = memory.results(names, by_build)
            tables.append(learn_table(table, results) if results else table)
            for row, _, won in results:
                if row is not None and won is not None:
                    self.met[:, row] += 1, won
        self.table = Table(*map(np.hstack, zip(*tables, strict=True)))
        self.current: int | None = None
        # How much of what is said of a row beforehand is left, after the games against this opponent.
        games = self.met[0]
        self.trust = WORD_GAMES / (WORD_GAMES + games + OTHER_BUILDS_GAMES * (games.sum() - games))

    def shifts(self, facts: Mapping[str, float], races: Sequence[Race]) -> Array:
        """What the enemy's facts add to each row's win rate, once their race is known."""
        against, gains = self._gains[races[0]]
        surprises = [facts.get(name, fact.usual) - fact.usual for name, fact in against.items()]
        return self.trust * (gains @ np.array(surprises)) * (len(races) == 1)

    def choose(self, belief: Array, shifts: Array, allowed: list[int], least_gain: float) -> int:
        """Untried rows get the benefit of the doubt only where there is a series of games to learn in."""
        scores = (shifts + (optimism(self.table, belief) if self.met.any() else self.table.mean @ belief)).tolist()
        best = max(allowed, key=scores.__getitem__)
        if self.current not in allowed or scores[best] > scores[self.current] + least_gain:
            self.current = best
        return self.current

    def record(self, row: int) -> str:
        games, wins = self.met[:, row].tolist()
        return RECORD.format(wins, games) if games else ""


class Adviser:
    """A belief is over the openings of each race of `memories`, one race after another."""

    def __init__(self, model: Model, own: Race, memories: Mapping[Race, Memory], repertoire: Sequence[Build]) -> None:
        self._catalogues = {enemy: model.side(own, enemy).catalogue for enemy in memories}
        known = (opening for catalogue in self._catalogues.values() for opening in catalogue.openings)
        self._openings = {opening.id: opening for opening in sorted(known, key=lambda opening: opening.games)}
        self._ids = list(self._openings)
        self._enemy_names = [
            opening.name for enemy in memories for opening in model.side(enemy, own).catalogue.openings
        ]
        self._choices = _Choices(model, own, memories, self._ids, self._ids, by_build=False)
        # The few rushes in the games are mostly those that the game outlived, so their payoffs say little.
        rules = next(iter(self._catalogues.values())).rules
        usual = [id_ for id_ in self._ids if id_ not in (*rules.rush_ids, rules.other)] or self._ids
        self._open = [id_ for id_ in usual if self._openings[id_].games >= _FEWEST_GAMES] or usual
        self._usual = self._open
        self._builds = [build for build in repertoire if not build.opening or build.opening[0] == own[0]]
        self._build_choices = _Choices(
            model,
            own,
            memories,
            [build.name for build in self._builds],
            [build.opening for build in self._builds],
            by_build=True,
        )
        self._response: Response | None = None

    def played(self, name: str | None) -> None:
        names = [build.name for build in self._builds]
        if name is not None and name in names:
            self._build_choices.current = names.index(name)

    def respond(
        self, frame: int, belief: Array, facts: Mapping[str, float], own_build: OwnBuild, races: Sequence[Race]
    ) -> Response:
        dangers = [name for name in DIES_TO if facts.get(name, 0) > LIKELY]
        if dangers and own_build.has_expanded:
            dangers = []
        if self._response and frame >= OPENING_FRAMES and not _killer(self._response.opening, dangers):
            return self._with_build(self._response, OVER) if self._builds else self._response
        catalogues = [self._catalogues[race] for race in races]
        by_rule = catalogues[0].recipe == "openings"

        def known(ids: list[str]) -> list[str]:
            return [id_ for id_ in ids if any(id_ in catalogue.ids for catalogue in catalogues)]

        def reachable(ids: list[str]) -> list[str]:
            return [id_ for id_ in ids if not by_rule or own_build.can_reach(self._openings[id_], frame)]

        fitting = reachable(known(self._open))
        if fitting:
            self._open = fitting
        elif self._response:
            self._open = [self._response.opening]
        allowed = [id_ for id_ in self._open if not _killer(id_, dangers)]
        killers = [_killer(id_, dangers) for id_ in self._usual]
        if not allowed:
            # It is better to change course than to go on with what dies.
            safe = known([id_ for id_, killer in zip(self._usual, killers, strict=True) if not killer])
            allowed = reachable(safe) or safe or [catalogues[0].rules.other]
        killer = next(filter(None, killers), "")
        why = SURVIVES.format(_words(killer), _percent(facts[killer])) if killer else ""
        rows = [self._ids.index(id_) for id_ in allowed]
        self._response = self._explain(belief, self._choices.shifts(facts, races), rows, bool(fitting), why)
        if self._builds:
            reason = self._choose_build(frame, belief, facts, own_build, races, dangers)
            self._response = self._with_build(self._response, reason)
        return self._response

    def _explain(self, belief: Array, shifts: Array, allowed: list[int], reachable: bool, forced: str) -> Response:
        """`forced` says why other openings are ruled out, if any are."""
        row, table = self._choices.choose(belief, shifts, allowed, SWITCH_GAIN), self._choices.table
        rates, variances = (table.mean @ belief + shifts).clip(0, 1).tolist(), (table.variance @ belief**2).tolist()
        rival = max((other for other in allowed if other != row), key=rates.__getitem__, default=None)
        decisive = rival is not None and rates[row] - rates[rival] > _NINETY_PERCENT * sqrt(
            variances[row] + variances[rival]
        )
        likeliest = int(belief.argmax())
        reason = WINS.format(_percent(rates[row]))
        reason += LIKELIEST.format(self._enemy_names[likeliest].lower(), _percent(belief[likeliest]))
        if forced:
            reason += forced
        elif rival is None:
            reason += ONLY_FIT if reachable else LEFT_KNOWN
        else:
            other = self._openings[self._ids[rival]].name.lower()
            reason += (CLEARLY_BETTER if decisive else NO_BETTER).format(other, _percent(rates[rival]))
        opening, spread = self._openings[self._ids[row]], _NINETY_PERCENT * sqrt(variances[row])
        rate, low, high = (round(min(max(rates[row] + side * spread, 0.0), 1.0), 4) for side in (0, -1, 1))
        return Response(
            opening=opening.id,
            name=opening.name,
            win_rate=rate,
            low=low,
            high=high,
            games=int(table.games[row] @ (belief > 0)),
            decisive=decisive or bool(forced),
            reason=reason + self._choices.record(row),
        )

    def _choose_build(
        self,
        frame: int,
        belief: Array,
        facts: Mapping[str, float],
        own_build: OwnBuild,
        races: Sequence[Race],
        dangers: list[str],
    ) -> str:
        choices, builds = self._build_choices, self._builds
        good = [_likeliest(build.good_against, facts) for build in builds]
        never = [_likeliest(build.never_against, facts) for build in builds]
        dies = [
            bool(_killer(build.opening or "", [name for name in dangers if name not in build.good_against]))
            for build in builds
        ]
        must_leave = choices.current is not None and (dies[choices.current] or never[choices.current][0] > LIKELY)

        def can_play(row: int) -> bool:
            if choices.current in (None, row):
                return True
            if frame > 0 and (opening := self._openings.get(builds[row].opening or "")):
                return own_build.can_reach(opening, frame)
            return frame > 0 and (must_leave or good[row][0] > LIKELY)

        playable, safe = list(filter(can_play, range(len(builds)))), [row for row, dead in enumerate(dies) if not dead]
        allowed = [row for row in playable if not dies[row]] or safe or playable
        shifts = choices.shifts(facts, races)
        said = [GOOD_GAIN * gain - NEVER_LOSS * loss for (gain, _), (loss, _) in zip(good, never, strict=True)]
        row = choices.choose(belief, shifts + choices.trust * said, allowed, BUILD_SWITCH_GAIN)
        shunned = max(range(len(builds)), key=lambda other: never[other][0])
        if good[row][0] > LIKELY:
            return MEANT_FOR.format(_words(good[row][1]), _percent(good[row][0])) + choices.record(row)
        if never[shunned][0] > LIKELY >= never[row][0]:
            chance, fact = never[shunned]
            return AVOIDS.format(builds[shunned].name, _words(fact), _percent(chance)) + choices.record(row)
        rates = (choices.table.mean @ belief + shifts).clip(0, 1)
        reason = WINS.format(_percent(rates[row])) + choices.record(row)
        if choices.met.any() and choices.met[0, row] < 3 and rates[row] < rates[allowed].max():
            return reason + UNTRIED
        if choices.met.any() or choices.table.games[row].any():
            return reason
        return MEANT_FOR.format(_words(good[row][1]), _percent(good[row][0])) if good[row][0] else NO_GAMES

    def _with_build(self, response: Response, reason: str) -> Response:
        return replace(response, build=self._builds[self._build_choices.current or 0].name, build_reason=reason)


def _killer(opening: str, dangers: Sequence[str]) -> str:
    """The first of these facts that the opening dies to, if any."""
    return next((name for name in dangers if any(part in opening for part in DIES_TO[name])), "")


def _likeliest(names: Sequence[str], facts: Mapping[str, float]) -> tuple[float, str]:
    return max(((facts[name], name) for name in names), key=lambda pair: pair[0], default=(0.0, ""))


def _words(fact: str) -> str:
    return fact.replace("_", " ")


def _percent(share: float) -> int:
    return round(100 * share)
