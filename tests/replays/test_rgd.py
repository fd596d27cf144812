import bz2
import gzip
import lzma

import pytest

from comsat.errors import ComsatError
from comsat.game.live_units import LiveUnits
from comsat.game.outcome import Outcome
from comsat.game.rows import COMPLETED, of_player
from comsat.game.rules import UNITS
from comsat.replays.games import Dump, parse_game
from tests.replays import writer as w

PLAIN = w.dump(w.DUMP_EVENTS)


def dump_with(*events, **fields):
    return parse_game(w.dump([*w.DUMP_EVENTS, *events], **fields))


def labels(player):
    return [(step.frame, UNITS[step.type].label) for step in player.build]


def counts(game, player):
    live_units = LiveUnits()
    live_units.update(of_player(game.rows.units, player))
    return {UNITS[type_].label: count for type_, count in enumerate(live_units.counts()) if count}


def test_builds_counts_economy_and_research():
    game = parse_game(PLAIN)
    terran, zerg = game.players
    assert isinstance(game, Dump)
    assert (game.kind, game.map, game.frames, game.date, game.unfit) == ("rgd", "Carthage 2.0", 3200, None, None)
    assert (terran.name, terran.race, terran.start) == ("Flash", "Terran", (320, 272))
    assert labels(terran) == [(9, "SCV"), (1000, "refinery")]
    assert labels(zerg) == [(900, "spawning pool"), (2200, "zergling"), (2200, "zergling")]
    assert [item.name for player in game.players for _, item in player.research] == ["Stim_Packs", "Metabolic_Boost"]
    assert counts(game, 0) == {"command center": 1, "SCV": 1, "refinery": 1}
    assert counts(game, 1) == {"hatchery": 1, "spawning pool": 1, "zergling": 2}
    assert game.rows.economy[-1].tolist() == (3200, 0, 120, 16, 900, 16, 2, 20)
    game.rows.check(-1, game.frames)


def test_things_are_finished_when_the_rules_say():
    units = parse_game(PLAIN).rows.units
    assert units[units["unit"] == 6][["frame", "flags"]].tolist() == [(9, 0), (309, COMPLETED)]


@pytest.mark.parametrize(
    "saved",
    [
        gzip.compress(PLAIN),
        bz2.compress(PLAIN),
        lzma.compress(PLAIN),
        b"\xef\xbb\xbf" + PLAIN,
        b"\n" + PLAIN.replace(b"\r\n", b" \n\n"),
        PLAIN.replace(b"\r\n", b"\r"),
        PLAIN.rstrip(),
        PLAIN.replace(b"Zerg ", b"Zerg_"),
        w.dump(w.DUMP_EVENTS[-3:] + w.DUMP_EVENTS[:-3]),
    ],
    ids=["gz", "bz2", "xz", "bom", "blanks", "cr", "no-newline", "underscores", "out-of-order"],
)
def test_however_it_is_saved_it_is_the_same_game(saved):
    game, plain = parse_game(saved), parse_game(PLAIN)
    assert (game.map, game.players, game.identity) == (plain.map, plain.players, plain.identity)
    assert game.rows.units.tolist() == plain.rows.units.tolist()


def test_the_game_ends_before_the_leavers_units_turn_neutral():
    game = dump_with("3300,0,PlayerLeftGame", "3300,-1,ChangedOwnership,1", "3300,-1,ChangedOwnership,0")
    assert (game.outcome, game.frames, counts(game, 0)["command center"]) == (Outcome(1, "left"), 3299, 1)


def test_an_unknown_place_is_no_damage():
    assert "SCV" not in counts(dump_with("3300,0,Destroyed,6,Terran SCV,(32000,32064)"), 0)


def test_losing_every_building_is_a_defeat():
    game = dump_with("3300,1,Destroyed,3,Zerg Hatchery,(1,1)", "3400,1,Destroyed,5,Zerg Spawning Pool,(1,1)")
    assert game.outcome == Outcome(0, "defeated")


def test_cancelled_morphs_sieging_illusions_and_captures_start_nothing_more():
    game = dump_with(
        "3300,1,Morph,3,Zerg Lair,(3776,3824)",
        "3310,1,Morph,3,Zerg Hatchery,(3776,3824)",
        "3320,0,Created,20,Terran Siege Tank Tank Mode,(320,272),1,1",
        "4500,0,Morph,20,Terran Siege Tank Siege Mode,(500,500)",
        "4600,-1,Morph,0,Resource Vespene Geyser,(320,100)",
        "4700,0,FinishResearch,Hallucination",
        "4800,0,Created,21,Protoss Archon,(900,900),1,1",
        "4900,0,ChangedOwnership,7",
    )
    assert [labels(game.players[0])[2:], labels(game.players[1])[3:]] == [[(3320, "siege tank")], [(3300, "lair")]]
    assert counts(game, 0) == {"command center": 1, "SCV": 1, "siege tank": 1, "zergling": 1}
    assert counts(game, 1) == {"hatchery": 1, "spawning pool": 1, "zergling": 1}


def test_an_observer_is_left_out_and_a_third_builder_makes_a_team_game():
    players = "0, 이영호, Terran, 0", "1, a, b, Zerg, 1", "2, obs, Terran, 2"
    base = "0,2,Created,30,Terran Command Center,(2000,2000),1,1"
    game = dump_with(base, "50,2,PlayerLeftGame", "50,2,R,1,1,1,1,1,1", players=players)
    assert ([player.name for player in game.players], game.frames, game.unfit) == (["이영호", "a, b"], 3200, None)
    game.rows.check(-1, game.frames)
    depots = [f"{at}00,{at % 3},Created,{at + 40},Terran Supply Depot,(9,9),1,1" for at in range(1, 7)]
    assert dump_with(base, *depots, players=players).unfit == "team game"


@pytest.mark.parametrize(("minerals", "in_step"), [(100, 20_000), (3000, 6080)])
def test_players_who_sit_on_their_money_show_a_replay_out_of_step(minerals, in_step):
    economy = [
        f"{frame},{player},R,{minerals if frame > 10_000 else 50},0,0,0,60,100"
        for frame in range(4000, 20_001, 25)
        for player in (0, 1)
    ]
    assert dump_with(*economy).in_step_frames == in_step


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN[:-40], "cut short"),
        (PLAIN + PLAIN, "comes after"),
        (PLAIN.replace(b"Begin", b"Start"), "no 'Begin replay data:'"),
        (w.dump(w.DUMP_EVENTS, players=()), "lists 0 players"),
        (w.dump(["1,0,R,5,5"]), "line 9 of the dump is damaged"),
        (w.dump(["1,0,Created,x"]), "line 9 of the dump is damaged"),
        (w.dump(["999999999,0,PlayerLeftGame"]), "over the limit"),
    ],
    ids=range(7),
)
def test_a_bad_dump_says_what_is_wrong(content, message):
    with pytest.raises(ComsatError, match=message):
        parse_game(content)
