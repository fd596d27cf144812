"""Fit a whole model. A part that the games cannot teach is taken from a donor model, and the model says so."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, Literal, TypeVar

import joblib
import numpy as np
from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from comsat.combat.duels import fit_counters
from comsat.errors import ComsatError
from comsat.game.facts.files import bundled_facts
from comsat.game.rules import RACES, Race
from comsat.models.attack import AttackModel
from comsat.models.clustering import Linkage
from comsat.models.facts.known_builds import KnownBuilds
from comsat.models.fights import FightModel
from comsat.models.memory.trust import PLAIN_MEMORY, MemoryModel
from comsat.models.model import EnemyModel, Model, Provenance, Side, army_value, expected_army, side_name
from comsat.models.openings.belief import BELIEF_POWER
from comsat.models.openings.recipes import RecipeName
from comsat.models.purchases import PurchaseModel
from comsat.models.risk import RiskModel
from comsat.models.rush import RushModel
from comsat.models.win import WinModel
from comsat.training import erickson, win
from comsat.training.archetypes import fit_phases
from comsat.training.army import fit_army
from comsat.training.attack import fit_attack
from comsat.training.belief import fit_beliefs
from comsat.training.examples import GameExamples
from comsat.training.facts import fit_facts
from comsat.training.fights import fit_fights
from comsat.training.inputs import state_inputs
from comsat.training.known_builds import HeldOutEvidence, fit_known_builds
from comsat.training.memory import can_teach_memory, fit_memory
from comsat.training.meta import tally
from comsat.training.openings import fit_catalogue
from comsat.training.payoffs import NO_PAYOFFS, Ratings, labels_of, scouted_labels
from comsat.training.players import seats_of
from comsat.training.purchases import fit_purchases, winners_of
from comsat.training.risk import fit_risk
from comsat.training.rush import fit_rush, has_rush_label, rush_of
from comsat.training.threats import fit_threats, has_threat_labels

FEWEST_BUILDS = 20  # for a side to have openings of its own
FEWEST_SEATS = 20  # to fit a part rather than take the donor's
FIT_STEPS = len(RACES) ** 2 + 2 * len(RACES) + 2
_OTHER_MATCHUP_WEIGHT = 0.1
_Part = TypeVar("_Part")


@dataclass(frozen=True)
class Settings:
    preset: Literal["default", "erickson"] = "default"
    linkage: Linkage | None = None
    half_life_days: float | None = None  # for the record; the games carry their weights
    jobs: int = -1
    fit_on_few: bool = False  # fit a part on however few games, and borrow it only if there are none

    @property
    def recipe(self) -> RecipeName:
        return "whole_game" if self.preset == "erickson" else "openings"


def fit_model(
    games: Sequence[GameExamples],
    settings: Settings,
    fallback: Callable[[], Model] | None,
    on_step: Callable[[], object] = lambda: None,
) -> Model:
    """With no `fallback`, each part is fitted on whatever there is, and a part with nothing is a ComsatError."""
    # One thread for each product: they are small, and the result must not depend on the machine's cores.
    with threadpool_limits(1, "blas"):
        return _Fitting(games, settings, fallback, on_step).model()


def provenance_of(games: Sequence[GameExamples], half_life_days: float | None, borrowed: list[str]) -> Provenance:
    dates = [game.summary.date for game in games if game.summary.date]
    kinds = Counter(
        "one-sided recording" if any(player.build is None for player in game.summary.players) else game.summary.kind
        for game in games
    )
    first, last = min(dates, default=None), max(dates, default=None)
    return Provenance(dict(sorted(kinds.items())), first, last, half_life_days, borrowed)


class _Fitting:
    def __init__(
        self,
        games: Sequence[GameExamples],
        settings: Settings,
        fallback: Callable[[], Model] | None,
        on_step: Callable[[], object],
    ) -> None:
        self._games, self._settings, self._fallback, self._on_step = games, settings, fallback, on_step
        self._borrowed: set[str] = set()
        self._truth = {
            race: [seat for seat in seats_of(games, enemy=race) if has_threat_labels(seat)] for race in RACES
        }
        self._inputs = {
            race: state_inputs(race)
            if self._enough(len(self._truth[race]))
            else self._borrow(f"{race} threats and hidden army").hidden[race].inputs
            for race in RACES
        }
        self._builders = {race: [seat for seat in seats_of(games, race) if seat.has_opening] for race in RACES}
        self._held_out = {
            race: HeldOutEvidence(self._inputs[race], self._known(race), self._builders[race]) for race in RACES
        }

    def model(self) -> Model:
        by_race = self._together([partial(self._sides, race) for race in RACES])
        sides = {name: side for each in by_race for name, side in each.items()}
        tasks: list[Callable[[], Any]] = [partial(self._hidden, race) for race in RACES]
        tasks.append(self._win_models)
        *enemies, (fog_win, full_win) = self._together(tasks)
        hidden = dict(zip(RACES, enemies, strict=True))
        tasks = [partial(self._attack_and_defence, hidden, sides), self._rush, fit_counters]
        tasks += [partial(self._purchases, race, hidden, sides) for race in RACES]
        (attack, fights, risk), rush, counters, *purchases = self._together(tasks)
        self._add_payoffs(sides)
        model = Model(
            provenance=provenance_of(self._games, self._settings.half_life_days, sorted(self._borrowed)),
            sides=sides,
            hidden=hidden,
            facts={fact.name: fact.text for fact in bundled_facts()},
            known_builds={race: held_out.known for race, held_out in self._held_out.items()},
            attack=attack,
            fights=fights,
            risk=risk,
            rush=rush,
            memory=PLAIN_MEMORY,
            belief_power=BELIEF_POWER,
            fog_win=fog_win,
            full_win=full_win,
            counters=counters,
            purchases=dict(zip(RACES, purchases, strict=True)),
            meta=tally(self._games, sides),
        )
        memory = self._memory(model)
        return replace(model, memory=memory, provenance=replace(model.provenance, borrowed=sorted(self._borrowed)))

    def _together(self, tasks: Sequence[Callable[[], _Part]]) -> list[_Part]:
        return joblib.Parallel(self._settings.jobs, backend="threading")(joblib.delayed(task)() for task in tasks)

    def _enough(self, seats: int, fewest: int = FEWEST_SEATS) -> bool:
        return seats >= (fewest if self._fallback and not self._settings.fit_on_few else 1)

    def _borrow(self, part: str) -> Model:
        if self._fallback is None:
            raise ComsatError(f"the games cannot teach this part of a model: {part}")
        self._borrowed.add(part)
        return self._fallback()

    def _known(self, race: Race) -> KnownBuilds:
        if self._enough(len(self._builders[race])):
            return fit_known_builds(race, self._builders[race])
        return self._borrow(f"{race} known builds").known_builds[race]

    def _sides(self, race: Race) -> dict[str, Side]:
        sides = {side_name(race, enemy): self._side(race, enemy) for enemy in RACES}
        if self._enough(len(self._builders[race])):
            watchers = (
                [seat for seat in self._truth[race] if seat.race == enemy and seat.enemy.has_opening] for enemy in RACES
            )
            catalogues = (side.catalogue for side in sides.values())
            beliefs = fit_beliefs(list(zip(catalogues, watchers, strict=True)), self._held_out[race])
            sides = {
                name: replace(side, belief=belief) for (name, side), belief in zip(sides.items(), beliefs, strict=True)
            }
        return sides

    def _side(self, race: Race, enemy: Race) -> Side:
        name = side_name(race, enemy)
        everywhere = self._builders[race]
        own = [seat for seat in everywhere if seat.enemy.race == enemy]
        pooled = len(own) < FEWEST_BUILDS
        seats = everywhere if pooled else own
        if self._enough(len(seats)):
            weights = np.array(
                [seat.game.weight * (1 if seat.enemy.race == enemy else _OTHER_MATCHUP_WEIGHT) for seat in seats]
            )
            elsewhere = [] if pooled else [seat.summary for seat in everywhere if seat.enemy.race != enemy]
            catalogue = fit_catalogue(
                race,
                [seat.summary for seat in seats],
                weights,
                self._settings.recipe,
                self._settings.linkage,
                pooled,
                elsewhere=elsewhere,
            )
            belief = None
        else:
            fallback = self._borrow(f"{name} openings")
            catalogue, belief = fallback.sides[name].catalogue, fallback.sides[name].belief
            belief = belief if fallback.hidden[race].inputs == self._inputs[race] else None
        with_armies = [seat for seat in seats if seat.player in seat.game.armies]
        phases = (
            fit_phases(race, with_armies)
            if self._enough(len(with_armies))
            else self._borrow(f"{name} archetypes").sides[name].phases
        )
        self._on_step()
        return Side(catalogue, belief, phases, NO_PAYOFFS)

    def _hidden(self, race: Race) -> EnemyModel:
        seats, inputs = self._truth[race], self._inputs[race]
        if not self._enough(len(seats)):
            return self._borrow(f"{race} threats and hidden army").hidden[race]
        threats = fit_threats(seats, self._held_out[race])
        self._on_step()
        army = fit_army(race, seats, inputs)
        self._on_step()
        return EnemyModel(inputs, threats, army, fit_facts(bundled_facts(), seats, self._held_out[race]))

    def _attack_and_defence(
        self, hidden: dict[Race, EnemyModel], sides: dict[str, Side]
    ) -> tuple[AttackModel, FightModel, RiskModel]:
        seats = [seat for race in RACES for seat in self._truth[race]]
        if not self._enough(len(seats), 4 * FEWEST_SEATS):
            donor = self._borrow("the risk and the defence")
            return self._borrow("the attack").attack, donor.fights, donor.risk
        attack, fights = fit_attack(seats, partial(army_value, hidden, sides)), fit_fights(seats)
        self._on_step()
        return attack, fights, fit_risk(seats, fights, partial(expected_army, hidden, sides), attack)

    def _rush(self) -> RushModel:
        seats = [seat for seat in seats_of(self._games) if has_rush_label(seat)]
        rushes = sum(rush_of(seat) is not None for seat in seats)
        # With no donor, a model that expects no rush is better than none.
        if not self._enough(min(rushes, len(seats) - rushes) if self._fallback else len(seats), 2 * FEWEST_SEATS):
            return self._borrow("the rush").rush
        return fit_rush(seats)

    def _memory(self, model: Model) -> MemoryModel:
        seats = [seat for race in RACES for seat in self._truth[race]]
        if can_teach_memory(seats):
            return fit_memory(model, seats, self._held_out)
        return self._borrow("how far to trust memory").memory if self._fallback else PLAIN_MEMORY

    def _purchases(self, race: Race, hidden: dict[Race, EnemyModel], sides: dict[str, Side]) -> PurchaseModel:
        winners = winners_of(seats_of(self._games, race))
        if not self._enough(len(winners)):
            return self._borrow(f"{race} army advice").purchases[race]
        return fit_purchases(race, winners, partial(expected_army, hidden, sides))

    def _win_models(self) -> tuple[WinModel, WinModel]:
        fogged, seen = (win.with_winner(seats_of(self._games), view) for view in ("fog", "full"))
        preset, fewest = self._settings.preset == "erickson", 4 * FEWEST_SEATS
        if not self._enough(len(seen), fewest):
            full = self._borrow("win probability in the full view").full_win
        else:
            full = erickson.fit_preset(seen, "full") if preset else win.fit_full(seen)
        if not self._enough(len(fogged), fewest):
            fog = self._borrow("win probability under fog").fog_win
        else:
            fog = erickson.fit_preset(fogged, "fog") if preset else win.fit_fog(fogged, full)
        self._on_step()
        return fog, full

    def _add_payoffs(self, sides: dict[str, Side]) -> None:
        labels = labels_of(self._games, sides)
        for race, enemy in product(RACES, RACES):
            side, held_out = sides[side_name(race, enemy)], self._held_out[race]
            labels |= scouted_labels(seats_of(self._games, race, enemy), side, held_out.inputs, held_out.known)
        ratings = Ratings(self._games, labels)
        for race, enemy in product(RACES, RACES):
            name = side_name(race, enemy)
            payoffs = ratings.payoffs(
                race, enemy, sides[name].catalogue.ids, sides[side_name(enemy, race)].catalogue.ids
            )
            if self._fallback and not self._enough(int(payoffs.games.sum())):
                payoffs = self._borrow(f"{name} payoffs").sides[name].payoffs
            sides[name] = replace(sides[name], payoffs=payoffs)
