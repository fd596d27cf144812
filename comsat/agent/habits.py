"""An opponent's remembered builds, asked what is coming in the game in hand."""

from typing import NamedTuple

import numpy as np

from comsat.agent.history import ARMY_STEP_FRAMES
from comsat.agent.remembered import REPORTS, UNKNOWN, Builds, dates_in
from comsat.features.states import States
from comsat.game.clock import REPORT_FRAMES
from comsat.game.facts.declaration import FACT_FRAMES
from comsat.game.pressure import attack_threshold
from comsat.game.rush import RUSH_FRAMES
from comsat.kernels import clip, kernel
from comsat.models.attack import WAITS, AttackForecast, made_rising
from comsat.models.memory.likeness import Recall, Remembered, likeness_terms, recall_of, steadiness_of
from comsat.models.memory.trust import Asked, MemoryModel, blend
from comsat.models.rush import SETTLED, RushForecast
from comsat.models.threats.curves import HORIZON, mix_in_ramps
from comsat.storage import Array

WALKING_SPEED = 4.5  # pixels a frame, of a first army: a longer way to us delays all that came
JITTER = 0.1, 0.2, 0.4, 0.2, 0.1  # the chance that a repeated attack is so many reports early or late, from -2 to 2
ANSWERED = 0.55  # no sum of those is exactly this, so rounding cannot decide
HALF_WAIT = 12.0  # in reports
OVERDUE_FRAMES = 1000.0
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
        self.builds, self._rates, self._declared = builds, rates, declared
        facts = np.ascontiguousarray(builds.facts[:, :declared])
        self.steadiness = steadiness_of(facts, rates[:declared])
        peaks = np.where(builds.pressure < 0, UNKNOWN, np.maximum.accumulate(builds.pressure, 1))
        self._past = Remembered(builds.dates, facts, peaks, builds.other_race, rates[:declared], self.steadiness)

    def terms(self, states: States, facts: Array) -> Array:
        """How like each game the states are. `facts` has their chances by this game alone."""
        declared, peak = (
            facts[:, : self._declared].copy(),
            states.column("peak_pressure") * attack_threshold(states.frames),
        )
        return likeness_terms(dates_in(states), declared, peak.astype(float), self._reports(states), self._past)

    def recall(self, trust: MemoryModel, states: States, facts: Array) -> Recall:
        return recall_of(self.terms(states, facts), trust.likeness_weights, self.steadiness)

    def facts(self, trust: MemoryModel, states: States, recall: Recall, alone: Array) -> Array:
        return blend(trust.facts, recall, self.ask_facts(states, alone))

    def attack(self, trust: MemoryModel, states: States, recall: Recall, alone: AttackForecast) -> AttackForecast:
        """The size is drawn toward the peaks of the attacks that came in the next two minutes."""
        within, values = (
            blend(trust.attack, recall, self.ask_attack(states, recall, alone.within)),
            np.array(alone.value, float),
        )
        _attack_values(self.builds.pressure, self.builds.attacks, self._reports(states), recall.weights, values)
        return AttackForecast(made_rising(within), values)

    def rush(self, trust: MemoryModel, states: States, recall: Recall, alone: RushForecast) -> RushForecast:
        """The more of the chance is owed to memory, the more of the frame is."""
        chance = np.minimum(blend(trust.rush, recall, self.ask_rush(states, recall, alone.probability))[:, 0], SETTLED)
        came = recall.weights @ (self.builds.rush_frame > 0)
        share = came * (1 - alone.probability) / (came + (1 - came) * alone.probability + 1e-9)
        frame = alone.likely_frame + share * (self.rush_frame(states, recall) - alone.likely_frame)
        return RushForecast(chance, np.maximum(frame, np.minimum(states.frames, RUSH_FRAMES)))

    def mix_threats(
        self, trust: MemoryModel, states: States, recall: Recall, soonest: Array, unseen: Array, curves: Array
    ) -> None:
        """In place, for one state."""
        (came,), (stayed_away,), (first,), (last,) = self.threats(states, recall, soonest)
        added = trust.threat_came * came
        mix_in_ramps(curves, unseen, 1 - added - trust.threat_stayed_away * stayed_away, added, first, last)

    def army(self, trust: MemoryModel, states: States, recall: Recall, alone: Array, floor: Array) -> Array:
        return np.maximum(alone + trust.army * self.army_shift(states, recall, alone), floor)

    def ask_facts(self, states: States, chances: Array) -> Asked:
        answers = np.broadcast_to(self.builds.facts, (len(chances), *self.builds.facts.shape))
        usual = np.broadcast_to(self._rates, chances.shape)
        return Asked(chances, answers, usual, np.zeros((*chances.shape, 2)), states.frames)

    def ask_attack(self, states: States, recall: Recall, within: Array) -> Asked:
        """Whether one comes within each of the waits. The cues are whether one was under way by now, and the wait."""
        answers, cues = np.zeros((*recall.weights.shape, len(WAITS))), np.zeros((*within.shape, 2))
        _attacks_ahead(self.builds.attacks, self._reports(states), recall.weights, answers, cues)
        return Asked(within, answers, within, cues, states.frames)

    def ask_rush(self, states: States, recall: Recall, chance: Array) -> Asked:
        """The cues are how far those rushes are overdue, and how early they are."""
        frame, came = self.rush_frame(states, recall), recall.weights @ (self.builds.rush_frame > 0) > 0
        cues = np.column_stack([np.tanh((states.frames - frame) / OVERDUE_FRAMES), 1 - frame / RUSH_FRAMES])
        answers = np.broadcast_to(self.builds.rushed[:, None], (*recall.weights.shape, 1))
        return Asked(chance[:, None], answers, chance[:, None], (cues * came[:, None])[:, None], states.frames)

    def rush_frame(self, states: States, recall: Recall) -> Array:
        """When those that came would arrive on this map, or 0."""
        weights = recall.weights * (self.builds.rush_frame > 0)
        frames = (self.builds.rush_frame + self._delays(states)).clip(1, RUSH_FRAMES)
        return (weights * frames).sum(1) / (weights.sum(1) + 1e-300)

    def threats(self, states: States, recall: Recall, soonest: Array) -> RememberedThreats:
        """`soonest` has the frame before which no target can be finished."""
        finished, weights = self.builds.finished, recall.weights
        came = weights @ (finished > 0) + 1e-300
        mean = weights @ finished / came
        spread = np.sqrt(np.maximum(weights @ finished**2 / came - mean**2, 0))
        stayed_away = (weights * (self.builds.frames >= states.frames[:, None] + HORIZON)) @ (finished == 0)
        first = np.maximum(mean - spread - THREAT_LEAD_FRAMES, soonest)
        return RememberedThreats(came, stayed_away, first, np.maximum(mean + spread, first) + THREAT_LAG_FRAMES)

    def army_shift(self, states: States, recall: Recall, army: Array) -> Array:
        """(states, types): how far the remembered armies are from `army`, each by its weight."""
        place = np.minimum(states.frames.astype(float), FACT_FRAMES - 1e-3) / ARMY_STEP_FRAMES
        before, after = (self.builds.army[:, place.astype(int) + step].swapaxes(0, 1) for step in (0, 1))
        then = before + (after - before) * (place % 1)[:, None, None]
        return (recall.weights[..., None] * (after >= 0) * (then - army[:, None])).sum(1)

    def _delays(self, states: States) -> Array:
        """(states, games): by how many frames their army arrives later here."""
        way, distance = states.column("rush_distance")[:, None].astype(float), self.builds.distance
        return (way - distance) * ((distance > 0) & (way > 0)) / WALKING_SPEED

    def _reports(self, states: States) -> Array:
        """(states, games): the report of that game at which their army was where it is now."""
        moments = (states.frames[:, None] - self._delays(states)) / REPORT_FRAMES
        return (moments + 0.5).clip(0, REPORTS - 1).astype(np.int64)


@kernel
def _attacks_ahead(attacks: Array, reports: Array, weights: Array, answers: Array, cues: Array) -> None:
    """A wait that outlasts what a game tells has an answer only if an attack came."""
    for state in range(len(reports)):
        under_way = total = 1e-12
        for game in range(len(attacks)):
            now = reports[state, game]
            under_way += weights[state, game] * clip(attacks[game, now], 0.0, 1.0)
            total += weights[state, game]
            for at in range(len(WAITS)):
                answer = 0.0
                for step in range(len(JITTER)):
                    first, most = now + step - len(JITTER) // 2 + 1, 0.0
                    for report in range(clip(first, 0, REPORTS), clip(first + WAITS[at], 0, REPORTS)):
                        most = clip(attacks[game, report], most, 1.0)
                    answer += JITTER[step] * most
                is_told = now + WAITS[at] < REPORTS and attacks[game, now + WAITS[at]] >= 0
                answers[state, game, at] = answer if is_told or answer >= ANSWERED else UNKNOWN
        for at in range(len(WAITS)):
            cues[state, at, 0], cues[state, at, 1] = under_way / total, WAITS[at] / (WAITS[at] + HALF_WAIT)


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
