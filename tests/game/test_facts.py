from contextlib import suppress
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
    ],
)
def test_words_mean_what_a_player_would_expect(words, holds):
    stage = Stage("Protoss")
    for name, frame in ("Gateway", 1900), ("Gateway", 2400), ("Cybernetics_Core", 3000), ("Nexus", 3900):
        stage.make(name, frame, beside(stage.enemy_home))
    assert hindsight(stage, FactSet([parse_fact("it", words)])) == {"it": holds}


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
    (tmp_path / "f.toml").write_bytes("\ufeff[Facts]\r\n\r\nrush = 'A Pool by 1:00'  # 4 or 5\r\n".encode())
    assert parse_facts(read_facts_text(tmp_path / "f.toml"))[0].clauses == parse_fact("", "pool by 1:00").clauses


WORDS = "no a any second 99999 0 gateway pool worker expansion mines by before after and or , ; 1:45 frame 7"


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
