"""What the runtime is told of an enemy of one race, whoever plays against it."""

from typing import Any

import numpy as np
from msgspec.structs import asdict

from comsat.export.advice import questions
from comsat.export.container import lines, ragged
from comsat.export.game import copies_of, fact_set, short, tree
from comsat.features.start_times import dated_names
from comsat.game.facts.declaration import Fact
from comsat.game.facts.verdicts import HIGH, LOW
from comsat.game.rules import DEPOTS, UNITS, Race
from comsat.models.armies.hidden import unit_index_of
from comsat.models.facts.forecast import RaceFacts
from comsat.models.facts.reasons import events_of
from comsat.models.facts.votes import comes_once
from comsat.models.model import EnemyModel, Model
from comsat.models.network import CLIP, Network
from comsat.models.openings.reasons import clue_labels
from comsat.models.openings.symbols import alphabet_of


def network(fitted: Network | None) -> dict[str, Any] | None:
    return asdict(fitted) | {"clip": CLIP} if fitted else None


def enemy(model: Model, race: Race, own_facts: tuple[Fact, ...]) -> dict[str, Any]:
    hidden, known, types = model.hidden[race], model.known_builds[race], alphabet_of(race).types
    frames, places, traits = known.slots
    labels = {
        dated_names(race).index(name): label for name, label in clue_labels(race).items() if name in dated_names(race)
    }
    return {
        "tree": tree(race),
        "known": {
            "frames": short(frames),
            "places": places,
            "traits": traits,
            "last_frames": known.ends[:, 1],
            "costs": {name: cost for name, cost in known.costs._asdict().items() if not isinstance(cost, tuple)},
            "tallies": known.tallies.reshape(-1, len(known)) if np.any(known.costs.tallies) else None,
            "tally_costs": np.array(known.costs.tallies, float),
        },
        "facts": _facts(model.race_facts(race, own_facts), hidden),
        "alphabet": {
            "types": np.array(types),
            "kinds": len(types),
            "depot": types.index(DEPOTS[race]),
            "dated": np.array([(kind, at) for kind, type_ in enumerate(types) for at in copies_of(race, type_)]),
        },
        "clues": {
            "dated": np.array(list(labels)),
            "labels": lines(labels.values()),
            "depot": UNITS[DEPOTS[race]].label,
            "depot_value": UNITS[DEPOTS[race]].value,
        },
        "threats": _threats(hidden) | {"implied": model.implied_threats(race).table},
        "army": _army(hidden, race),
        "questions": questions(model, race),
    }


def _facts(facts: RaceFacts, hidden: EnemyModel) -> dict[str, Any]:
    events = [events_of(facts.set, fact) for fact in facts.set.facts]
    return {
        "names": lines(facts.names),
        "set": fact_set(facts.set),
        "network": network(hidden.facts.network if hidden.facts else None),
        "once": np.array([comes_once(event) for event in facts.set.events.all], bool),
        "visits": np.array([event.visit for event in facts.set.events.all], bool),
        "events": ragged(events),
        "labels": [[event.label for event in each.values()] for each in events],
        "rates": facts.rates,
        "declared": facts.declared,
        "relations": facts.relations._asdict() | {"signs": facts.relations.signs.astype(int)},
        "subjects": np.stack(facts.subjects, 1).astype(int),
        "low": short(facts.bounds[..., LOW].T),
        "high": short(facts.bounds[..., HIGH].T),
    }


def _threats(hidden: EnemyModel) -> dict[str, Any]:
    targets = hidden.threats.targets
    return {
        "names": lines(targets.names),
        "units": len(targets.units),
        "nodes": targets.nodes,
        "frames": targets.frames.astype(int),
        "soonest": targets.soonest.astype(int),
        "dangers": targets.danger_table,
        "network": network(hidden.threats.network),
    }


def _army(hidden: EnemyModel, race: Race) -> dict[str, Any]:
    index = unit_index_of(race)
    arrays = "ids", "nodes", "columns", "in_army", "morphs", "soonest", "army_value"
    return {name: getattr(index, name) for name in arrays} | {
        "names": lines(index.names),
        "network": network(hidden.army.network),
    }
