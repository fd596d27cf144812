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
from comsat.models.payoffs import Table
from comsat.storage import Array

SWITCH_GAIN = 0.02  # in win rate, for which the suggested opening changes
BUILD_SWITCH_GAIN = 0.05
_FEWEST_GAMES = 3  # an opening that hardly anyone plays in a matchup is not suggested
_NINETY_PERCENT = 1.645  # standard deviations to each side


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
        self.met = np.zeros((2, len(names)), int)  # games against this opponent with a result, and wins
        for enemy, memory in memories.items():
            table = model.side(own, enemy).payoffs.table(openings, model.side(enemy, own).catalogue.ids)
            results = memory.results(names, by_build)
            tables.append(learn_table(table, results) if results else table)
            for row, _, won in results:
                if row is not None and won is not None:
                    self.met[:, row] += 1, won
        self.table = Table(*map(np.hstack, zip(*tables, strict=True)))
        self.current: int | None = None

    def choose(self, belief: Array, allowed: list[int], least_gain: float) -> int:
        """Untried rows get the benefit of the doubt only where there is a series of games to learn in."""
        scores = (optimism(self.table, belief) if self.met.any() else self.table.mean @ belief).tolist()
        best = max(allowed, key=scores.__getitem__)
        if self.current not in allowed or scores[best] > scores[self.current] + least_gain:
            self.current = best
        return self.current

    def record(self, row: int) -> str:
        games, wins = self.met[:, row].tolist()
        return f"; won {wins} of {games} against this opponent" if games else ""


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

    def respond(self, frame: int, belief: Array, own_build: OwnBuild, races: Sequence[Race]) -> Response:
        if self._response and frame >= OPENING_FRAMES:
            return self._with_build(self._response, "the opening is over") if self._builds else self._response
        catalogues = [self._catalogues[race] for race in races]
        usual = [id_ for id_ in self._open if any(id_ in catalogue.ids for catalogue in catalogues)]
        by_rule = catalogues[0].recipe == "openings"
        reachable = [id_ for id_ in usual if not by_rule or own_build.can_reach(self._openings[id_], frame)]
        if reachable:
            self._open = reachable
        elif self._response:
            self._open = [self._response.opening]
        self._response = self._explain(belief, [self._ids.index(id_) for id_ in self._open], bool(reachable))
        if not self._builds:
            return self._response
        self._response = self._with_build(self._response, self._choose_build(frame, belief, own_build))
        return self._response

    def _explain(self, belief: Array, allowed: list[int], reachable: bool) -> Response:
        row, table = self._choices.choose(belief, allowed, SWITCH_GAIN), self._choices.table
        rates, variances = (table.mean @ belief).tolist(), (table.variance @ belief**2).tolist()
        rival = max((other for other in allowed if other != row), key=rates.__getitem__, default=None)
        decisive = rival is not None and rates[row] - rates[rival] > _NINETY_PERCENT * sqrt(
            variances[row] + variances[rival]
        )
        likeliest = int(belief.argmax())
        expected = f"{self._enemy_names[likeliest].lower()}, {belief[likeliest]:.0%}"
        reason = f"wins about {rates[row]:.0%} against what they may be playing (likeliest: {expected})"
        if rival is None:
            reason += (
                "; no other known opening fits what is built"
                if reachable
                else "; what is built has left the known openings"
            )
        else:
            other = f"{self._openings[self._ids[rival]].name.lower()} ({rates[rival]:.0%})"
            reason += f"; clearly better than {other}" if decisive else f"; the games cannot tell it from {other}"
        opening, spread = self._openings[self._ids[row]], _NINETY_PERCENT * sqrt(variances[row])
        rate, low, high = (round(min(max(rates[row] + side * spread, 0.0), 1.0), 4) for side in (0, -1, 1))
        games = int(table.games[row] @ (belief > 0))
        return Response(
            opening=opening.id,
            name=opening.name,
            win_rate=rate,
            low=low,
            high=high,
            games=games,
            decisive=decisive,
            reason=reason + self._choices.record(row),
        )

    def _choose_build(self, frame: int, belief: Array, own_build: OwnBuild) -> str:
        choices = self._build_choices
        allowed = [
            row
            for row, build in enumerate(self._builds)
            if choices.current in (None, row)
            or (
                frame > 0
                and build.opening in self._openings
                and own_build.can_reach(self._openings[build.opening], frame)
            )
        ]
        row = choices.choose(belief, allowed, BUILD_SWITCH_GAIN)
        rates = choices.table.mean @ belief
        reason = f"wins about {rates[row]:.0%} against what they may be playing{choices.record(row)}"
        if choices.met.any() and choices.met[0, row] < 3 and rates[row] < rates[allowed].max():
            return f"{reason}; tried too little to rule out"
        return (
            reason
            if choices.met.any() or choices.table.games[row].any()
            else "no games tell this build from the others yet"
        )

    def _with_build(self, response: Response, reason: str) -> Response:
        return replace(response, build=self._builds[self._build_choices.current or 0].name, build_reason=reason)
