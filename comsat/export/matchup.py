"""What the runtime is told of one matchup: where its features stand, and both sides' openings."""

from collections import Counter
from typing import Any

import numpy as np

from comsat.export.container import lines, ragged
from comsat.export.enemy import network
from comsat.export.game import fact_set
from comsat.features.layout import Layout, layout_of
from comsat.game.facts.declaration import Fact
from comsat.game.rules import IS_BUILDING, RACES, Race
from comsat.models.armies.archetypes import PHASES, Phase
from comsat.models.facts.known_builds import dated_starts, slot_columns, slot_events
from comsat.models.inputs import Inputs
from comsat.models.model import Model
from comsat.models.openings.catalogue import Catalogue


def matchup(model: Model, own: Race, enemy: Race, own_facts: tuple[Fact, ...]) -> dict[str, Any]:
    layout, hidden, ours, theirs = (
        layout_of(own, enemy),
        model.hidden[enemy],
        model.side(own, enemy),
        model.side(enemy, own),
    )
    races, facts = (RACES.index(own), RACES.index(enemy)), model.race_facts(enemy, own_facts)
    table = ours.payoffs.table([*ours.payoffs.rows, None], theirs.catalogue.ids)
    nodes = [layout.at.get(f"started_by.{name}", 0) - layout.blocks["started_by"].start for name in slot_events(enemy)]
    read = hidden.inputs, model.attack.inputs, model.rush.inputs[enemy], model.risk.terms.inputs, model.fog_win.inputs
    return {
        "races": np.array(races),
        "layout": {
            "names": lines(layout.names),
            "read": np.setdiff1d(np.concatenate([each.plan(layout)[0] for each in read]), -1),
            "block_names": lines(layout.blocks),
            "block_starts": np.array([block.start for block in layout.blocks.values()]),
        },
        "inputs": _inputs(hidden.inputs, layout),
        "attack_inputs": _inputs(model.attack.inputs, layout),
        "rush_inputs": _inputs(model.rush.inputs[enemy], layout),
        "risk_inputs": _inputs(model.risk.terms.inputs, layout),
        "win": {
            "inputs": _inputs(model.fog_win.inputs, layout),
            "centres": model.fog_win.centres[races],
            "weights": model.fog_win.weights[races],
        },
        "build_prior": model.known_builds[enemy].prior(own).astype(np.float32),
        "slot_columns": slot_columns(layout, enemy)[0],
        "dated_starts": dated_starts(layout, enemy),
        "slot_nodes": np.array(nodes),
        "fact_prior": facts.prior(own),
        "threat_base": hidden.threats.base[races[0]],
        "threat_density": hidden.threats.density[races[0]],
        "army_base": hidden.army.base[races[0]],
        "phases": [_phase(phase) for phase in theirs.phases],
        "openings": _enemy_openings(model, own, enemy, facts.names),
        "own_rules": _rules(ours.catalogue),
        "own_openings": _own_openings(ours.catalogue),
        "payoffs": table._asdict()
        | {
            "rows": lines(ours.payoffs.rows),
            "facts": lines(ours.payoffs.against),
            "usual": np.array([fact.usual for fact in ours.payoffs.against.values()], float),
            "gains": ours.payoffs.gains([*ours.payoffs.rows, None]),
        },
    }


def _inputs(inputs: Inputs, layout: Layout) -> dict[str, Any]:
    return dict(zip(("columns", "transforms", "scales"), inputs.plan(layout), strict=True))


def _phase(phase: Phase) -> dict[str, Any]:
    return {
        "start": PHASES[phase.name][0],
        "end": PHASES[phase.name][1],
        "ids": lines(each.id for each in phase.archetypes),
        "names": lines(each.name for each in phase.archetypes),
        "columns": phase.columns,
        "log_prior": phase.log_prior,
        "evidence": phase.evidence.reshape(-1, len(phase.archetypes)).astype(np.float32),
        "mean_counts": phase.mean_counts,
    }


def _enemy_openings(model: Model, own: Race, enemy: Race, fact_names: list[str]) -> dict[str, Any]:
    reader = model.opening_reader(enemy, own)
    catalogue, rules = reader.catalogue, reader.catalogue.rules
    members, groups = np.unique(reader.members, axis=0, return_inverse=True)
    return {
        "ids": lines(catalogue.ids),
        "names": lines(each.name for each in catalogue.openings),
        "labels": lines(each.name.lower() for each in catalogue.openings),
        "prior": catalogue.prior,
        "other": catalogue.ids.index(rules.other),
        "placed": np.flatnonzero([id_ in rules.placed_rushes for id_ in catalogue.ids]),
        "rushes": [
            {
                "opening": catalogue.ids.index(rush.opening),
                "fact": fact_names.index(rush.fact) if rush.fact in fact_names else -1,
                "label": rush.fact.replace("_", " "),
            }
            for rush in rules.rushes
            if rush.opening in catalogue.ids
        ],
        "ties": reader.ties._asdict() | {"openings": ragged(map(np.flatnonzero, reader.ties.openings))},
        "rules": _rules(catalogue),
        "slots": reader.presumption.slots,
        "named": ragged([rules.named_events(id_) for id_ in catalogue.ids]),
        "groups": groups.ravel(),
        "members": ragged([np.flatnonzero(row) for row in members]),
        "network": network(reader.network),
    } | _trie(catalogue)


def _trie(catalogue: Catalogue) -> dict[str, Any]:
    """The known builds share their beginnings, which the aligner then works out once."""
    nodes: dict[tuple[int, int], int] = {(0, -1): 0}
    ends: Counter[tuple[int, int]] = Counter()
    known = catalogue.beginnings
    for letters, label in zip(np.split(known.by_letter, known.starts[1:-1]), catalogue.labels.tolist(), strict=True):
        node = 0
        for letter in letters.tolist():
            node = nodes.setdefault((node, letter), len(nodes))
        ends[node, label] += 1
    return {"trie": np.array(list(nodes)), "ends": np.array([(*end, count) for end, count in ends.items()])}


def _rules(catalogue: Catalogue) -> dict[str, Any]:
    rules = catalogue.rules
    words = [word for part in rules.parts for word in part]
    ends = np.cumsum([len(part) for part in rules.parts]).tolist()
    return {
        "by_rule": int(catalogue.recipe == "openings"),
        "letter": rules.race[0],
        "other": rules.other,
        "rushes": lines(rules.rush_ids),
        "set": fact_set(rules.facts),
        "words": lines(word.text for word in words),
        "parts": ragged([range(end - len(part), end) for part, end in zip(rules.parts, ends, strict=True)]),
        "follows": ragged(
            [[at for at, first in enumerate(words[: ends[0]]) if first.text in word.after] for word in words]
        ),
    }


def _own_openings(catalogue: Catalogue) -> list[dict[str, Any]]:
    return [
        {
            "id": opening.id,
            "name": opening.name,
            "label": opening.name.lower(),
            "games": opening.games,
            "example": np.array([step for step in opening.example if IS_BUILDING[step[1]]], int).reshape(-1, 2),
            "named": np.array(catalogue.rules.named[opening.id], int) if opening.id in catalogue.rules.named else None,
        }
        for opening in catalogue.openings
    ]
