"""A training game as the agent would have read it with no memory, and what it would have left in the history."""

import datetime
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from comsat.agent.account import scouted_account, told_account, told_attacks
from comsat.agent.habits import Habits
from comsat.agent.history import ARMY_STEP_FRAMES, PastGame
from comsat.agent.remembered import REPORTS, Builds, builds_of, evidence_in, facts_in
from comsat.game.clock import REPORT_FRAMES
from comsat.game.facts.verdicts import OPEN, YES
from comsat.game.pressure import PRESSURE_VALUE
from comsat.game.rules import Race
from comsat.models.armies.hidden import unit_index_of
from comsat.models.attack import MINUTE, WAITS, AttackForecast
from comsat.models.evidence import Evidence
from comsat.models.facts.votes import scouted
from comsat.models.model import Model, expected_army
from comsat.storage import Array
from comsat.training.attack import attacks_on
from comsat.training.facts import seen_starts, true_facts
from comsat.training.known_builds import LEFT_OUT
from comsat.training.players import PlayerExamples
from comsat.training.purchases import own_counts

_SOME_DAY = datetime.datetime(2000, 1, 1, tzinfo=datetime.UTC)


class Played:
    """Arrays have a row for each report of the opening. `left_out` marks the known builds that must not be used."""

    def __init__(self, model: Model, seat: PlayerExamples, left_out: Array | None = None) -> None:
        self.seat, self._model, self._left_out = seat, model, left_out
        self.states, self.race_facts = seat.states.take(slice(REPORTS)), model.race_facts(seat.enemy.race)
        self.reports = np.arange(len(self.states.frames))
        self.evidence = self._held_out(model.evidence(self.states))
        seen = scouted(self.race_facts.set, seen_starts(seat, self.reports))
        self.settled, self.facts = seen.settled, self.race_facts.given(self.evidence, seen)
        verdicts = true_facts(self.race_facts.set, seat.enemy)
        self.true_facts = np.where(verdicts == OPEN, np.nan, verdicts == YES)
        self._army = expected_army(model.hidden, model.sides, self.states)
        self.army = self._army[:, unit_index_of(seat.enemy.race).ids]
        self.floor = self.states.block("in_sight")[:, unit_index_of(seat.enemy.race).columns]
        self._builds: dict[tuple[Race, bool], Builds] = {}

    @cached_property
    def attack(self) -> AttackForecast:
        return self._model.attack.forecast(self.states, self._army @ PRESSURE_VALUE)

    def risk(self, army: Array, attack: AttackForecast) -> Array:
        """Given that estimate of their mobile types, and that forecast."""
        counts, strengths = np.zeros_like(self._army), self._model.fights.strengths(own_counts(self.states))
        counts[:, unit_index_of(self.seat.enemy.race).ids] = army
        return self._model.risk.chances(self.states, strengths, counts, attack.within[:, MINUTE])

    @cached_property
    def true_attack(self) -> Array:
        """Whether one came within each wait, or NaN if one is under way or the game ended too soon to tell."""
        attacks = attacks_on(self.seat)
        left = len(attacks.wait) - 1 - self.reports[:, None]
        is_told = (attacks.multiple[self.reports, None] < 1) & (left >= np.minimum(WAITS, 12))
        came = attacks.wait[self.reports, None] <= WAITS
        return np.where(is_told & (came | (left >= WAITS)), came, np.nan)

    def past_game(self, told: bool) -> PastGame:
        """With `told`, as if its recording of both sides had been learned."""
        seat, game, enemy = self.seat, self.seat.game, self.seat.enemy
        armies = self.army[:: ARMY_STEP_FRAMES // REPORT_FRAMES]
        targets = self._model.hidden[enemy.race].threats.targets
        account: dict[str, Any] = scouted_account(self.states, seat.states.take(slice(-1, None)), armies, targets)
        account["facts"] = dict(zip(self.race_facts.names, self.facts[-1].round(3).tolist(), strict=True))
        if told:
            truth = told_account(enemy.race, game.starts[enemy.player], game.summary.frames, True, self.race_facts)
            account |= {name: account[name] | known for name, known in truth.items()}
            account |= told_attacks(
                enemy.race, game.pressure[seat.player], game.armies[enemy.player], game.rush[seat.player]
            )
            arrivals = zip(targets.names, game.arrivals[enemy.player][targets.nodes].tolist(), strict=True)
            account["finished_by"] = {name: int(frame) for name, frame in arrivals if frame < np.inf}
        return PastGame(
            game.digest, _SOME_DAY, "", game.summary.frames, seat.race, enemy.race, None, None, [], **account
        )

    def habits(self, earlier: Sequence["Played"], told: bool) -> Habits:
        builds = Builds(*map(np.concatenate, zip(*(each.build(self.seat.race, told) for each in earlier), strict=True)))
        return Habits(builds, self.race_facts.prior(self.seat.race), self.race_facts.declared)

    def build(self, own: Race, told: bool) -> Builds:
        """As a player of that race would remember it."""
        if (own, told) not in self._builds:
            games = [self.past_game(told)]
            evidence = self._held_out(evidence_in(self._model, own, self.seat.enemy.race, games))
            facts = facts_in(games, evidence, self.race_facts)
            self._builds[own, told] = builds_of(self._model, games, evidence.states, facts)
        return self._builds[own, told]

    def _held_out(self, evidence: Evidence) -> Evidence:
        if self._left_out is not None:
            evidence.scores[:, self._left_out] = LEFT_OUT
        return evidence
