"""Memory, over series of games against one opponent: each game is read with those before it remembered."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np

from comsat.agent.habits import Habits
from comsat.game.clock import REPORT_FRAMES
from comsat.game.rush import IN_TIME_FRAMES
from comsat.models.armies.hidden import unit_index_of
from comsat.models.attack import MINUTE
from comsat.models.model import Model
from comsat.models.rush import SETTLED, is_seen
from comsat.storage import Array
from comsat.training.army import true_counts
from comsat.training.evaluation.attack import base_rates
from comsat.training.evaluation.facts import CORE_FACTS, FIRST_FRAME, LAST_FRAME
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.risk import scored_reports
from comsat.training.evaluation.rush import alarms, chances_of
from comsat.training.evaluation.scores import Measure, Scores, ratio, skills
from comsat.training.played import Played
from comsat.training.players import PlayerExamples
from comsat.training.risk import outcomes_of
from comsat.training.rush import early_states, has_rush_label, rush_of
from comsat.training.series import Series, by_build, careers, draw_series

PART, BY_GAMES = "series", "games remembered"
NO_MEMORY, RULE = "no memory", "the mean of the earlier games' last reports"
TRUE_FACTS, TRUE_ATTACKS = "the mean of their true facts", "the mean of their true attacks and the model"
_THIRD, _TENTH = 2, 9  # games remembered
_SETTLED_FRAME = 5760
_MOST_SEATS = 72  # of one opponent
_DRAWS = 2


def score_series(fold: Fold, scores: Scores, build_of: Callable[[PlayerExamples], Hashable] | None = None) -> None:
    """`build_of` says which build the enemy of a seat chose. Without it, games are grouped by their early buildings."""
    if not fold.learned(lambda model: model.memory) or not (found := careers(fold.seats())):
        return
    random, attack_rates = np.random.default_rng(0), base_rates(fold)
    for career in (career[:_MOST_SEATS] for career in found):
        played, builds = {seat.key: Played(fold.model, seat) for seat in career}, by_build(career, build_of)
        for series in (series for _ in range(_DRAWS) for series in draw_series(builds, random)):
            games = [played[seat.key] for seat in series.seats]
            for at in range(len(games) - 1 if series.habit == "changed" else 1, len(games)):
                _score_meeting(
                    _Meeting(fold.model, games[at], games[:at]), series, attack_rates(games[at].states), scores
                )


class _Meeting:
    def __init__(self, model: Model, now: Played, earlier: Sequence[Played], told: bool = False) -> None:
        self.model, self.now, self.earlier = model, now, earlier
        self.habits: Habits = now.habits(earlier, told)
        self.recall = self.habits.recall(model.memory, now.states, now.facts)
        remembered = self.habits.facts(model.memory, self.recall, now.facts)
        self.facts = now.race_facts.settle(remembered, now.settled)
        self.attack = self.habits.attack(now.states, self.recall, now.attack)
        self.army = self.habits.army(model.memory, now.states, self.recall, now.army, now.floor)

    def fact_errors(self, baseline: Array, first_frame: int = FIRST_FRAME) -> list[Array]:
        """Of the core facts: ours, the baseline's and the base rate's."""
        now, frames = self.now, self.now.states.frames
        counted = np.isin(now.race_facts.names, CORE_FACTS) & ~np.isnan(now.true_facts)
        guesses = np.broadcast_arrays(self.facts, baseline, now.race_facts.rates)
        scored = np.ix_((frames >= first_frame) & (frames <= LAST_FRAME), counted)
        return [((guess - now.true_facts) ** 2)[scored] for guess in guesses]

    def attack_errors(self, baseline: Array, rates: Array) -> list[Array]:
        truth = self.now.true_attack[:, MINUTE]
        return [((guess - truth) ** 2)[~np.isnan(truth)] for guess in (self.attack.within[:, MINUTE], baseline, rates)]

    def attack_by_rule(self) -> Array:
        """The mean of what truly came in the earlier games and of the model's forecast."""
        answers = np.full((len(self.earlier), len(self.now.reports)), np.nan)
        for row, game in zip(answers, self.earlier, strict=True):
            row[: len(game.reports)] = game.true_attack[: len(row), MINUTE]
        return np.nanmean([*answers, self.now.attack.within[:, MINUTE]], 0)

    def true_facts_by_rule(self) -> Array:
        """Their mean over the earlier games, or the base rate where none of those tells."""
        truths, rates = np.array([game.true_facts for game in self.earlier]), self.now.race_facts.rates
        told = (~np.isnan(truths)).sum(0)
        return np.where(told, np.nansum(truths, 0) / np.maximum(told, 1), rates)

    def risk_errors(self) -> list[Array]:
        now, scored = self.now, scored_reports(self.now.seat)
        ours = self.habits.risk(now.states, self.recall, now.risk(self.army, self.attack))
        died = outcomes_of(now.seat).died[now.reports]
        return [((guess - died) ** 2)[scored] for guess in (ours, now.risk(now.army, now.attack))]

    def army_errors(self) -> list[Array]:
        now, value = self.now, unit_index_of(self.now.seat.enemy.race).army_value
        return [
            np.linalg.norm((guess - true_counts(now.seat)[now.reports]) * value, axis=1)
            for guess in (self.army, now.army)
        ]

    def first_alarms(self) -> list[float]:
        """With memory and without, and with reports on sighting."""
        states, rush = early_states(self.now.seat), self.model.rush
        recall = self.recall[(states.frames // REPORT_FRAMES).astype(int)]
        remembered = self.habits.rush(states, recall, rush.forecast(states)).probability
        alone = chances_of(rush, states)
        each = np.where(is_seen(states), SETTLED, remembered), alone
        return [states.frames[alarms(states, chances, rush.threshold, alone)].min(initial=np.inf) for chances in each]


def _score_meeting(meeting: _Meeting, series: Series, attack_rates: Array, scores: Scores) -> None:
    now, count, game = meeting.now, len(meeting.earlier), meeting.now.seat.game

    def add_skill(name: str, baseline: str, errors: list[Array], part: str = PART) -> None:
        scores.add(Measure(part, name, baseline, skills), game, *errors)

    if series.habit == "changed":
        add_skill("changed build: facts", NO_MEMORY, meeting.fact_errors(now.facts))
        add_skill("changed build: facts from frame 5760", NO_MEMORY, meeting.fact_errors(now.facts, _SETTLED_FRAME))
        return
    habit, facts = "one build" if series.habit == "steady" else "by lot", meeting.fact_errors(now.facts)
    if count <= _TENTH:
        add_skill(f"{habit}: facts, {count} remembered", NO_MEMORY, facts, BY_GAMES)
    if count < _THIRD:
        return
    add_skill(f"{habit}: facts", NO_MEMORY, facts)
    add_skill(f"{habit}: attack", NO_MEMORY, meeting.attack_errors(now.attack.within[:, MINUTE], attack_rates))
    for name, errors in ("risk's", meeting.risk_errors()), ("hidden army's", meeting.army_errors()):
        scores.add(Measure(PART, f"{habit}: {name} error, as a share", NO_MEMORY, ratio), game, *errors)
    if has_rush_label(now.seat):
        arrival, firsts = rush_of(now.seat), np.array(meeting.first_alarms())[:, None]
        name = "alarm false" if arrival is None else "alarm in time"
        raised = np.isfinite(firsts) if arrival is None else firsts <= arrival - IN_TIME_FRAMES
        scores.add(Measure(PART, f"{habit}: {name}", NO_MEMORY), game, *raised)
    if series.habit == "steady":
        rule = np.mean([each.facts[-1] for each in meeting.earlier], 0)
        add_skill("one build: facts, beside a rule", RULE, meeting.fact_errors(rule))
        told = _Meeting(meeting.model, now, meeting.earlier, told=True)
        add_skill("one build, replays learned: facts", TRUE_FACTS, told.fact_errors(told.true_facts_by_rule()))
        attack = told.attack_errors(told.attack_by_rule(), attack_rates)
        add_skill("one build, replays learned: attack", TRUE_ATTACKS, attack)
    elif count >= _TENTH:
        add_skill("by lot: facts from the tenth game", NO_MEMORY, facts)
