import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comsat.game.builds import Step
from comsat.game.facts.files import parse_facts
from comsat.game.facts.logic import Claim, conflict
from comsat.game.facts.starts import table_of
from comsat.game.facts.verdicts import NO, OPEN, YES, FactSet
from comsat.game.rules import type_id
from comsat.models.facts.relations import relations_of


def fact(words):
    return parse_facts(f'mine = "{words}"')[0]


@pytest.mark.parametrize(
    ("one", "other", "implies", "excludes"),
    [
        ("second gateway by 2:00", "a gateway by 3:00", True, False),
        ("a gateway by 3:00", "second gateway by 2:00", False, False),
        ("a gateway over 1700 from home by 2:00", "a gateway or cannon by 3:00", True, False),
        ("a mutalisk by 6:00", "a spire by 6:00", True, False),
        ("a zergling by 3:00", "second hatchery by 3:00", False, False),
        ("a forge before any gateway", "a gateway before any forge", False, True),
        ("an expansion by 3:00", "no expansion by 5:00", False, True),
        ("no expansion by 5:00", "no expansion by 3:00", True, False),
        ("a forge by 2:00, or a core by 2:00", "a forge or core by 3:00", True, False),
        ("a forge by 2:00, or a core by 2:00", "no forge by 3:00", False, False),
    ],
)
def test_what_follows_from_two_declarations(one, other, implies, excludes):
    found = [conflict(Claim(fact(one), True), Claim(fact(other), true)) for true in (False, True)]
    assert found == [implies, excludes]


GATES = [
    fact(words)
    for words in (
        "second gateway by 2:00",
        "second gateway after 2:00, by 4:00",
        "second gateway before any nexus",
        "no gateway by 2:30",
        "a gateway by 4:00",
        "a gateway by 1:00, or second nexus by 2:00",
        "second nexus before any gateway",
        "a gateway by 3:00, and no second nexus by 3:00",
    )
]
RELATIONS = relations_of(GATES, np.full((1, len(GATES)), OPEN), 3)


@given(st.lists(st.tuples(st.integers(61, 7000), st.sampled_from(["Gateway", "Nexus"])), max_size=5))
def test_no_build_breaks_a_relation(steps):
    facts = FactSet(GATES)
    table = table_of(Step(frame, type_id(name)) for frame, name in sorted(steps))
    truth = facts.verdicts(facts.events.true_bounds(table, 20_000)) == YES
    assert len(RELATIONS.most) > 5
    assert (RELATIONS.signs @ truth <= RELATIONS.most).all()


@given(st.lists(st.floats(0.003, 0.99), min_size=len(GATES), max_size=len(GATES)))
def test_chances_are_moved_to_within_the_relations_and_a_users_move_no_others(chances):
    chances, settled = np.array([chances]), np.full((1, len(GATES)), OPEN)
    moved = RELATIONS.reconciled(chances, settled)[0]
    assert (RELATIONS.signs @ moved <= RELATIONS.most + 2e-3).all()
    alone = relations_of(GATES[:3], np.full((1, 3), OPEN), 3).reconciled(chances[:, :3], settled[:, :3].copy())
    assert moved[:3] == pytest.approx(alone[0])


def test_a_settled_fact_stays_and_lifts_what_it_implies():
    facts = [fact("second gateway by 2:00"), fact("a gateway by 3:00"), fact("no gateway by 2:30")]
    relations = relations_of(facts, np.full((1, 3), OPEN), 3)
    moved = relations.reconciled(np.array([[0.99, 0.4, 0.01]]), np.array([[YES, OPEN, NO]]))[0]
    assert moved == pytest.approx([0.99, 0.99, 0.01])


def test_a_chain_of_facts_is_bound_link_by_link():
    facts = [fact(f"a gateway by frame {frame}") for frame in (2000, 2000, *range(2100, 5000, 100))]
    relations = relations_of(facts, np.full((1, len(facts)), OPEN), 1)
    chances = np.linspace(0.1, 0.9, len(facts))
    chances[5] = 0.6
    moved = relations.reconciled(chances[None], np.full((1, len(facts)), OPEN))[0]
    assert len(relations.most) < 2 * len(facts)
    assert np.diff(moved).min() > -1e-4 and moved[1] == pytest.approx(moved[0])
