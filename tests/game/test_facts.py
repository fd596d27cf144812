import re
from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import hypot, inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comsat.errors import ComsatError
from comsat.game.facts.files import bundled_facts, parse_facts, read_facts_text
from comsat.game.facts.language import parse_fact
from comsat.game.facts.verdicts import FactSet, facts_in_hindsight
from comsat.game.fog import fog_view
from comsat.game.pressure import pressure_on
from comsat.game.recording import read_recording
from comsat.game.rows import COMPLETED, GONE, HALLUCINATION
from comsat.game.rules import UNITS, type_ids
from comsat.game.summary import summarise
from comsat.replays.games import parse_game
from tests.games import Stage, beside

BUNDLED = FactSet(bundled_facts())


def hindsight(stage, facts=BUNDLED):
    return facts_in_hindsight(facts, summarise(stage.recording()), 1)


def by_the_definitions(game, player):
    """The core facts, written out plainly from the raw rows, for a game that lasted."""
    home, other = game.header.players[player].start, game.header.players[1 - player].start
    first = {}
    for frame, unit, owner, type_, x, y, *_ in game.rows.units[game.rows.units["frame"] <= 14400].tolist():
        if owner == player:
            first.setdefault((unit, type_), (frame, hypot(x - home[0], y - home[1]), hypot(x - other[0], y - other[1])))

    def start(names, nth=1, where=lambda away, near: True):
        ids = type_ids(names)
        found = sorted(at for (_, type_), (at, *place) in first.items() if type_ in ids and at > 60 and where(*place))
        return found[nth - 1] if len(found) >= nth else inf

    pool, hatchery = start("Spawning_Pool"), start("Hatchery")
    expansion = start("Nexus Command_Center Hatchery", where=lambda away, _: away > 320)
    limits = {"early_pool": (0, 1500), "nine_pool": (1500, 1720), "overpool": (1720, 2000), "twelve_pool": (2000, inf)}
    return {name: low < pool <= high and pool < hatchery for name, (low, high) in limits.items()} | {
        "hatchery_first": hatchery < pool,
        "two_gateways": start("Gateway", 2) < start("Cybernetics_Core Forge Nexus"),
        "mass_gateways": start("Gateway", 3) <= 8640 and start("Gateway", 3) < expansion,
        "two_barracks": start("Barracks", 2) < start("Factory Command_Center"),
        "fast_expand": expansion <= 5040,
        "one_base": expansion > 8640,
        "proxy": start("Gateway Barracks Factory Photon_Cannon Bunker", where=lambda away, _: away > 1700) <= 5400,
        "turtle": start("Photon_Cannon Sunken_Colony Bunker", 3, lambda away, _: away <= 1700) <= 7200,
        "gas_steal": start("Assimilator Refinery Extractor", where=lambda _, near: near <= 400) <= 5400,
    }


def mismatches(games):
    for game in (game for game in games if game.header.frames > 8640):
        for player in 0, 1:
            ours = facts_in_hindsight(BUNDLED, summarise(game), player)
            yield [name for name, holds in by_the_definitions(game, player).items() if ours[name] != holds]


def test_the_core_facts_are_as_defined(samples):
    found = list(mismatches(samples))
    assert len(found) > 10
    assert not any(found)


def test_the_core_facts_are_as_defined_between_bots(real_data):
    found = list(mismatches(map(read_recording, sorted(real_data.glob("engine-games/*.npz"))[::4])))
    assert len(found) > 60
    assert not any(found)


@pytest.mark.parametrize(
    ("frame", "holds"), [(1500, "early_pool"), (1501, "nine_pool"), (2000, "overpool"), (2001, "twelve_pool")]
)
def test_one_pool_fact_holds_at_each_edge(frame, holds):
    facts = hindsight(Stage("Zerg").make("Spawning_Pool", frame, (400, 400)))
    assert [name for name in facts if facts[name] and name.endswith(("pool", "first"))] == [holds]


def test_what_a_short_game_cannot_tell_is_null():
    stage = Stage("Protoss", 4800)
    facts = hindsight(stage.make("Gateway", 1900, beside(stage.enemy_home)))
    assert [facts[name] for name in ("two_gateways", "fast_expand", "one_base", "proxy_gateways", "early_pool")] == [
        *[None] * 3,
        *[False] * 2,
    ]


def test_a_one_sided_game_tells_nothing_of_the_enemy(sample):
    facts = facts_in_hindsight(BUNDLED, summarise(fog_view(sample, 0)), 1)
    assert facts["fast_expand"] is None
    assert True not in facts.values()


def test_a_replay_and_a_dump_tell_what_the_recording_does(real_data):
    recording = summarise(read_recording(real_data / "recordings" / "1398e84865.npz"))
    for path in real_data / "replays" / "1398e84865.rep", *real_data.glob("dumps/Bisu_vs_Best*"):
        game = parse_game(path.read_bytes())
        for player, each in enumerate(game.players):
            same = [other.race for other in recording.players].index(each.race)
            told, true = facts_in_hindsight(BUNDLED, game, player), facts_in_hindsight(BUNDLED, recording, same)
            assert told.pop("worker_rush") is None
            assert told == {name: true[name] for name in told}


@pytest.mark.parametrize(
    ("words", "holds"),
    [
        ("second gateway by 1:45, before any core", True),
        ("Second Gateway by 1:39", False),
        ("2 gates before 1:45 and before the Cybernetics_Core.", True),
        ("second gateway after frame 2,400", False),
        ("a core before second gateway", False),
        ("no forge or stargate by 3:00; a core after 2:00", True),
        ("second nexus by frame 4000", True),
        ("an expansion by frame 4000", False),
        ("a gateway over 1700 from home by 3:00", False),
        ("gateway, forge and core by 6:00", False),
        ("gateway, forge or core by 6:00", True),
        ("gateway and core by 2:00", False),
        ("core and gateway by 2:00", False),
        ("core, and gateway by 2:00", True),
        ("an expansion or core by 3:00", True),
        ("no expansion or core by 3:00", False),
        ("neither expansion nor forge by 3:00", True),
        ("two gateways without a core by 2:00", True),
        ("second gateway before forge and core", True),
        ("second gateway or a forge by 1:30", False),
        ("second gateway or barracks by 1:30", False),
        ("forge by 2:00 or core by 2:10", True),
        ("forge by 2:00 or core by 2:00", False),
        ("a forge and a gateway by 2:00, or second nexus by 3:00", True),
        ("(forge by 2:00 or gateway by 2:00) and (core by 1:00 or stargate by 5:00)", False),
        ("gateway or core after 2:00", True),
        ("core after second gateway", True),
        ("gateway after the core", False),
        ("second base by 3:00", False),
        ("3+ gates by 5 minutes", False),
        ("fewer than 3 gates by 5:00", True),
        ("core between 2:00 and 2:10", True),
        ("second nexus before the pool", True),
        ("a hatchery or nexus before the pool", False),
        ("10/12 gates", True),
        ("9/9 gates or 12 nexus", False),
    ],
)
def test_words_mean_what_a_player_would_expect(words, holds):
    stage = Stage("Protoss", 9000)
    for name, frame in ("Gateway", 1900), ("Gateway", 2400), ("Cybernetics_Core", 3000), ("Nexus", 3900):
        stage.make(name, frame, beside(stage.enemy_home))
    assert hindsight(stage, FactSet([parse_fact("it", words)])) == {"it": holds}


@pytest.mark.parametrize(
    ("words", "pool", "hatchery"),
    [
        ("4-pool", 850, 5000),
        ("a 9 pool", 1619, 3000),
        ("overpool", 1809, 3000),
        ("12pool", 2184, 3000),
        ("10 hatch", 2500, 2143),
        ("12 hatch", 2826, 2380),
    ],
)
def test_a_build_is_known_by_its_supply(words, pool, hatchery):
    names = "4-pool", "a 9 pool", "overpool", "12pool", "10 hatch", "12 hatch"
    stage = Stage("Zerg")
    for frame, name in sorted([(pool, "Spawning_Pool"), (hatchery, "Hatchery")]):
        stage.make(name, frame, beside(stage.enemy_home))
    assert hindsight(stage, FactSet([parse_fact(name, name) for name in names])) == {
        name: name == words for name in names
    }


@pytest.mark.parametrize(
    "words",
    [
        "11 hatch",
        "8 rax",
        "7 pool",
        "gateway, forge by 6:00",
        "no gateway and forge by 3:00",
        "second gateway or forge by 3:00",
        "pool and lair or den by 4:00",
        "pool by 1:00 without gas",
        "forge and cannon over 1700 from home by 4:00",
        "no drone after 2:00",
        "a scout in our base",
        "one base by 6:00",
        "pool finished before second hatchery",
        "proxy gate",
        "only one gateway",
    ],
)
def test_doubtful_words_are_refused_with_some_that_would_do(words):
    with pytest.raises(ComsatError) as refusal:
        parse_fact("it", words)
    offered = [each for each in re.findall("`(.*?)`", str(refusal.value)) if " " in each]
    assert parse_fact("it", offered[0]).clauses


def test_finished_goes_by_the_recording_and_else_by_the_build_time(samples):
    summary = summarise(next(game for game in samples if game.header.players[1].race == "Protoss"))
    own = summary.players[1]
    frame = next(step.frame for step in own.finished if UNITS[step.type].label == "gateway")
    facts = FactSet([parse_fact(str(by), f"gateway finished by frame {frame + by}") for by in (-9, 9)])

    def told(finished):
        players = summary.players[0], replace(own, finished=finished)
        return list(facts_in_hindsight(facts, replace(summary, players=players), 1).values())

    assert told(own.finished) == told(None) == [False, True]
    assert told([]) == [False, False]  # as if it had been cancelled


def test_and_or_and_no_are_logic(samples):
    one, two, three = "gas by 2:00", "an expansion by 2:40", "11 workers by 1:50"
    texts = one, two, three, f"{one} and {two}, or {three}", f"no ({one} or {two}); {three}"
    facts, seen = FactSet([parse_fact(text, text) for text in texts]), set()
    for summary, player in product(map(summarise, samples), (0, 1)):
        a, b, c, *joined = facts_in_hindsight(facts, summary, player).values()
        if None not in (a, b, c):
            assert joined == [(a and b) or c, not (a or b) and c]
            seen.add(tuple(joined))
    assert len(seen) == 3


def test_the_named_builds_are_the_bundled_facts():
    bundled = {fact.name: fact.clauses for fact in bundled_facts()}
    for words, name in ("9 pool", "nine_pool"), ("12 pool", "twelve_pool"), ("9/9 gates", "nine_nine_gateways"):
        assert parse_fact("", words).clauses == bundled[name]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('x = "second gatway by 1:45"', "line 3: 'gatway' .* did you mean gateway"),
        ('x = "a core by 1.45"', "line 3: '1.45' is no time"),
        ('x = "a core by 30:00"', "line 3: 30:00 is too late"),
        ('x = "first nexus by 1:00"', "line 3: .* the count may be 2 to 25"),
        ('x = "a core, and a lair"', "line 3: no one race"),
        ('x = "a zealot over 100 from home"', "line 3: only a building"),
        ('x = "a core after 2:00 by 1:00"', "line 3: nothing is both"),
        ('proxy = "a core"', "line 3: there is a fact named proxy"),
        ("x = 3", "line 3: a fact is a name and words"),
        ("x = a core", "at line 3"),
        ('"a b" = "a core"', "line 3: a fact's name"),
    ],
)
def test_a_mistake_names_its_file_and_line(line, cause, tmp_path):
    (tmp_path / "mine.toml").write_text(f'# mine\nfine = "a pool"\n{line}\n')
    with pytest.raises(ComsatError, match=f"mine.toml: .*{cause}"):
        read_facts_text(tmp_path / "mine.toml", bundled_facts())


def test_a_file_reads_the_same_however_it_was_saved(tmp_path):
    (tmp_path / "f.toml").write_bytes(
        "\ufeff[Facts]\r\n\r\nrush\xa0= \u201cA Pool by 1:00\u201d  # 4 or 5\r\n".encode()
    )
    assert parse_facts(read_facts_text(tmp_path / "f.toml"))[0].clauses == parse_fact("", "pool by 1:00").clauses


WORDS = (
    "no a any second 99999 0 gateway pool worker expansion mines by before after and or , ; ( ) finished 1:45 frame 7"
)


@given(
    st.lists(
        st.sampled_from([*WORDS.split(), "over 9 from home", "in our base", "within 9 of our start", "²"]), max_size=9
    )
)
def test_any_words_are_a_fact_or_a_clear_error(words):
    with suppress(ComsatError):
        assert FactSet([parse_fact("x", " ".join(words))]).facts[0].races


def test_pressure_is_the_finished_army_near_the_start(sample):
    pressure, (x, y) = pressure_on(sample, 0), sample.header.players[0].start
    expected, latest, rows = [], {}, iter(sample.rows.split(range(0, sample.header.frames + 1, 240)))
    for chunk in rows:
        latest |= {row[1]: row for row in chunk.units.tolist() if row[2] == 1}
        present = [row for row in latest.values() if row[9] & (COMPLETED | GONE | HALLUCINATION) == COMPLETED]
        near = [UNITS[row[3]] for row in present if hypot(row[4] - x, row[5] - y) <= 1400]
        expected.append(sum(unit.value for unit in near if unit.supply and "worker" not in unit.traits))
    assert len(set(expected)) > 1
    assert np.array_equal(pressure, expected)
