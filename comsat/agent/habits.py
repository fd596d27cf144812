"""An opponent's remembered builds, asked what is coming in the game in hand."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from comsat.agent.history import ARMY_STEP_FRAMES
from comsat.agent.remembered import REPORTS, UNKNOWN, Builds, dates_in
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.pressure import attack_threshold
from comsat.game.risk import RISK_FRAMES, fatal_deaths
from comsat.game.rush import RUSH_FRAMES
from comsat.kernels import clip, helper, kernel
from comsat.models.attack import WAITS, AttackForecast, made_rising
from comsat.models.memory.likeness import Remembered, likeness_terms, recall_of, regularity_of
from comsat.models.memory.trust import MemoryModel, mix, mix_facts
from comsat.models.rush import SETTLED, RushForecast
from comsat.models.threats.curves import HORIZON, mix_in_ramps
from comsat.storage import Array

WALKING_SPEED = 4.5  # pixels a frame, of a first army: a longer way to us delays all that came
JITTER = 0.1, 0.2, 0.4, 0.2, 0.1  # the chance that a repeated attack is so many reports early or late, from -2 to 2
ANSWERED = 0.55  # no sum of those is exactly this, so rounding cannot decide
MODEL_GAMES = 1.0  # what the model's own forecast of an attack counts, beside the remembered ones
LOSSES_SHARE = 0.4  # how far the workers that a game cost us take the place of the model's risk
THREAT_LEAD_FRAMES, THREAT_LAG_FRAMES = 600.0, 240.0  # what was seen by a frame was finished somewhat before it


class RememberedThreats(NamedTuple):
    """Each is (states, targets)."""

    came: Array  # the weight of the games in which it came
    stayed_away: Array  # and of those that went on long enough without it
    first: Array  # the frames between which it came
    last: Array


class Habits:
    """`rates` has those of all the facts, of which the first `declared` are the model's own."""

    def __init__(self, builds: Builds, rates: Array, declared: int) -> None:
        self.builds, self.rates, self._declared = builds, rates, declared
        facts = np.ascontiguousarray(builds.facts[:, :declared])
        regularity = regularity_of(builds.dates, facts, rates[:declared])
        self.steadiness = regularity.steadiness
        peaks = np.where(builds.pressure < 0, UNKNOWN, np.maximum.accumulate(builds.pressure, 1))
        self._past = Remembered(builds.dates, facts, peaks, builds.other_race, rates[:declared], regularity)

    def terms(self, states: States, facts: Array) -> Array:
        """How like each game the states are. `facts` has their chances by this game alone."""
        declared, peak = (
            facts[:, : self._declared].copy(),
            states.column("peak_pressure") * attack_threshold(states.frames),
        )
        return likeness_terms(dates_in(states), declared, peak.astype(float), self._reports(states), self._past)

    def recall(self, trust: MemoryModel, states: States, facts: Array) -> Array:
        """(states, games): the chance that this game repeats each."""
        return recall_of(self.terms(states, facts), trust.likeness_weights)

    def facts(self, trust: MemoryModel, recall: Array, alone: Array) -> Array:
        return mix_facts(recall, alone, self.builds.facts, self.rates, trust.glimpses)

    def attacks_ahead(self, states: States) -> Array:
        """(states, games, WAITS): whether one came within each, or UNKNOWN."""
        answers = np.zeros((len(states.vectors), len(self.builds.attacks), len(WAITS)))
        _attacks_ahead(self.builds.attacks, self._reports(states), answers)
        return answers

    def attack(self, states: States, recall: Array, alone: AttackForecast) -> AttackForecast:
        """The size is drawn toward the peaks of the attacks that came in the next two minutes."""
        # The model counts as one more game, since when an army comes depends on the other player too.
        weights = recall / (1 + MODEL_GAMES * (recall**2).sum(1) / (recall.sum(1) + 1e-300))[:, None]
        values = np.array(alone.value, float)
        _attack_values(self.builds.pressure, self.builds.attacks, self._reports(states), recall, values)
        return AttackForecast(made_rising(mix(weights, alone.within, self.attacks_ahead(states))), values)

    def rush(self, states: States, recall: Array, alone: RushForecast) -> RushForecast:
        """The more of the chance is owed to memory, the more of the frame is."""
        chance = mix(recall, alone.probability[:, None], self.builds.rushed[None, :, None])[:, 0]
        weights = recall * (self.builds.rush_frame > 0)
        came, frames = weights.sum(1), (self.builds.rush_frame + self._delays(states)).clip(1, RUSH_FRAMES)
        share = came * (1 - alone.probability**2) / (came + (1 - came) * alone.probability + 1e-9)
        frame = alone.likely_frame + share * ((weights * frames).sum(1) / (came + 1e-300) - alone.likely_frame)
        return RushForecast(np.minimum(chance, SETTLED), np.maximum(frame, np.minimum(states.frames, RUSH_FRAMES)))

    def risk(self, states: States, recall: Array, alone: Array) -> Array:
        """Drawn toward how many workers each game cost us in the same two minutes."""
        answers = np.empty(recall.shape)
        fatal = fatal_deaths(states.column("workers").astype(float))
        _losses_ahead(self.builds.lost_workers, states.frames.astype(float), fatal, answers)
        return mix(LOSSES_SHARE * recall, alone[:, None], answers[..., None])[:, 0]

    def mixed_threats(
        self, trust: MemoryModel, states: States, recall: Array, soonest: Array, unseen: Array, curves: Iterable[Array]
    ) -> Iterator[Array]:
        """Each state's curves, changed in place."""
        came, stayed_away, first, last = self.threats(states, recall, soonest)
        added = trust.threat_came * came
        kept = 1 - added - trust.threat_stayed_away * stayed_away
        for at, each in enumerate(curves):
            mix_in_ramps(each, unseen[at], kept[at], added[at], first[at], last[at])
            yield each

    def army(self, trust: MemoryModel, states: States, recall: Array, alone: Array, floor: Array) -> Array:
        return np.maximum(alone + trust.army * self.army_shift(states, recall, alone), floor)

    def threats(self, states: States, recall: Array, soonest: Array) -> RememberedThreats:
        """`soonest` has the frame before which no target can be finished."""
        finished, weights = self.builds.finished, recall
        came = weights @ (finished > 0) + 1e-300
        mean = weights @ finished / came
        spread = np.sqrt(np.maximum(weights @ finished**2 / came - mean**2, 0))
        stayed_away = (weights * (self.builds.frames >= states.frames[:, None] + HORIZON)) @ (finished == 0)
        first = np.maximum(mean - spread - THREAT_LEAD_FRAMES, soonest)
        return RememberedThreats(came, stayed_away, first, np.maximum(mean + spread, first) + THREAT_LAG_FRAMES)

    def army_shift(self, states: States, recall: Array, army: Array) -> Array:
        """(states, types): how far the remembered armies are from `army`, each by its weight."""
        place = np.minimum(states.frames.astype(float), FACT_FRAMES - 1e-3) / ARMY_STEP_FRAMES
        before, after = (self.builds.army[:, place.astype(int) + step].swapaxes(0, 1) for step in (0, 1))
        then = before + (after - before) * (place % 1)[:, None, None]
        return (recall[..., None] * (after >= 0) * (then - army[:, None])).sum(1)

    def _delays(self, states: States) -> Array:
        """(states, games): by how many frames their army arrives later here."""
        way, distance = states.column("rush_distance")[:, None].astype(float), self.builds.distance
        return (way - distance) * ((distance > 0) & (way > 0)) / WALKING_SPEED

    def _reports(self, states: States) -> Array:
        """(states, games): the report of that game at which their army was where it is now."""
        moments = (states.frames[:, None] - self._delays(states)) / REPORT_FRAMES
        return (moments + 0.5).clip(0, REPORTS - 1).astype(np.int64)


@kernel
def _attacks_ahead(attacks: Array, reports: Array, answers: Array) -> None:
    """A wait that outlasts what a game tells has an answer only if an attack came."""
    for state in range(len(reports)):
        for game in range(len(attacks)):
            now = reports[state, game]
            for at in range(len(WAITS)):
                answer = 0.0
                for step in range(len(JITTER)):
                    first, most = now + step - len(JITTER) // 2 + 1, 0.0
                    for report in range(clip(first, 0, REPORTS), clip(first + WAITS[at], 0, REPORTS)):
                        most = clip(attacks[game, report], most, 1.0)
                    answer += JITTER[step] * most
                is_told = now + WAITS[at] < REPORTS and attacks[game, now + WAITS[at]] >= 0
                answers[state, game, at] = answer if is_told or answer >= ANSWERED else UNKNOWN


@kernel
def _losses_ahead(lost: Array, frames: Array, fatal: Array, answers: Array) -> None:
    """The square of the share of `fatal` that died. Of a game that ended too soon, only a whole share tells."""
    for game in range(len(lost)):
        last = -1
        while last + 1 < lost.shape[1] and lost[game, last + 1] >= 0:
            last += 1
        for state in range(len(frames)):
            start, end = frames[state] / ARMY_STEP_FRAMES, (frames[state] + RISK_FRAMES) / ARMY_STEP_FRAMES
            answers[state, game] = UNKNOWN
            if start < last:
                deaths = _between(lost, game, clip(end, 0, last), last) - _between(lost, game, start, last)
                share = clip(deaths / fatal[state], 0.0, 1.0)
                answers[state, game] = share * share if end <= last or share == 1 else UNKNOWN


@helper
def _between(lost: Array, game: int, place: float, last: int) -> float:
    step = clip(int(place), 0, last - 1)
    return lost[game, step] + (place - step) * (lost[game, step + 1] - lost[game, step])


@kernel
def _attack_values(pressure: Array, attacks: Array, reports: Array, weights: Array, values: Array) -> None:
    for state in range(len(reports)):
        factor = 1.0
        for game in range(len(attacks)):
            peak = 0.0
            for report in range(
                reports[state, game], clip(reports[state, game] + HORIZON // REPORT_FRAMES, 0, REPORTS)
            ):
                peak = clip(pressure[game, report] * (attacks[game, report] >= 1), peak, 1e9)
            if peak > 0:
                factor *= (peak / values[state]) ** weights[state, game]
        values[state] *= factor
