"""The rules, builds and winners, against sources that the product does not read."""

import csv
import json
from dataclasses import replace as with_fields

import pytest
from msgspec.structs import replace

from comsat.game.builds import build_order
from comsat.game.outcome import outcome_of, worth
from comsat.game.recording import read_recording
from comsat.game.rules import RACES, UNITS, type_id
from comsat.game.tech import arrivals_of, tech_tree
from tests.games import Stage


def test_the_table_of_units_agrees_with_bwapi(real_data):
    theirs = {unit["id"]: unit for unit in json.loads((real_data / "rules.json").read_text())["units"]}
    for unit in UNITS.values():
        assert (unit.name, unit.value, unit.hp) == tuple(theirs[unit.id][key] for key in ("name", "value", "hp"))


def test_winners_agree_with_the_corpus(real_data):
    with (real_data / "games.tsv").open(encoding="utf-8") as file:
        games = list(csv.DictReader(file, delimiter="\t"))[::5]
    found = [outcome_of(read_recording(next(real_data.glob(f"*/{game['id']}.npz")))).winner for game in games]
    assert found == [int(game["winner"]) if game["winner"].isdigit() else None for game in games]


@pytest.mark.parametrize(
    ("header", "first", "second", "expected"),
    [
        ({"winner": 0}, {"defeated": 9}, {}, (0, "engine")),
        ({"saver": 1}, {"defeated": 9}, {}, (1, "defeated")),
        ({"saver": 0}, {}, {"left": 9}, (0, "left")),
        ({"saver": 0}, {}, {}, (1, "saver")),
        ({}, {}, {}, (None, None)),
    ],
)
def test_the_first_rule_that_applies_names_the_winner(header, first, second, expected):
    game = Stage("Protoss").recording()
    players = replace(game.header.players[0], **first), replace(game.header.players[1], **second)
    assert outcome_of(with_fields(game, header=replace(game.header, players=players, **header))) == expected


def test_a_clear_lead_decides_last_and_doubts_a_leaver():
    stage = Stage("Protoss")
    game = stage.make("Nexus", 100, stage.natural).recording()
    assert (worth(game, 0), worth(game, 1)) == (600, 1000)
    assert outcome_of(game) == (1, "worth")
    assert not outcome_of(game).independent
    assert outcome_of(with_fields(game, header=replace(game.header, saver=1))).winner is None


def test_a_build_holds_what_was_started_but_not_the_first_units():
    stage = Stage("Protoss")
    game = stage.make("Pylon", 1000, stage.natural).make("Gateway", 4900, stage.natural).recording()
    assert [step[:2] for step in build_order(game, 1)] == [(1000, type_id("Pylon")), (4900, type_id("Gateway"))]
    assert build_order(game, 0) == []


def test_nothing_real_comes_sooner_than_the_tech_tree_allows(samples):
    for game in samples:
        for player in 0, 1:
            race = game.header.players[player].race
            for node, arrival in zip(tech_tree(race).nodes, arrivals_of(game.rows, player, race), strict=True):
                assert arrival <= 60 or arrival >= node.soonest_start + node.frames, node.name
    assert all(need < at for race in RACES for at, node in enumerate(tech_tree(race).nodes) for need in node.needs)
