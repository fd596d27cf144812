import pytest

from comsat.game.outcome import Outcome
from comsat.replays.games import parse_game
from tests.replays import writer as w

WATCHER = w.seat(2, b"Tasteless", w.ZERG, team=2)
COMPUTER = w.seat(255, b"Tiamat Brood", w.ZERG, computer=True)
FOUR = *w.DUEL, w.seat(2, b"Boxer", w.TERRAN), w.seat(3, b"Nada", w.TERRAN)


def game_with(script=(), **fields):
    return parse_game(w.replay([*w.DUEL_SCRIPT, *script], **fields))


@pytest.mark.parametrize("game_type", [w.MELEE, w.USE_MAP_SETTINGS, w.TOP_VS_BOTTOM])
@pytest.mark.parametrize(
    "watching",
    [
        [],
        w.fidget(2),
        [*w.fidget(2), (50, 2, w.train("Probe"))],
        [(3000, 2, w.build("Pylon", 5, 5))],
        [*w.fidget(2), *((3000 + at, 2, w.build("Command_Center", at, 5, how=71)) for at in range(9))],
    ],
)
def test_an_observer_in_a_slot_is_left_out(game_type, watching):
    game = game_with(watching, seats=(WATCHER, *w.DUEL), game_type=game_type)
    assert ([player.name for player in game.players], game.unfit) == (["Flash", "Bisu"], None)


@pytest.mark.parametrize(
    ("script", "fields", "players", "reason"),
    [
        (w.opening(2) + w.opening(3), {"seats": FOUR}, 4, "team game"),
        (w.opening(2), {"seats": FOUR, "game_type": w.TOP_VS_BOTTOM}, 4, "team game"),
        ([], {"game_type": w.TEAM_MELEE}, 2, "team game"),
        ([], {"seats": FOUR, "game_type": w.TEAM_MELEE}, 4, "team game"),
        ([], {"seats": (w.DUEL[0], COMPUTER)}, 2, "game against the computer"),
        ([], {"seats": (*w.DUEL, COMPUTER), "game_type": w.USE_MAP_SETTINGS}, 3, "game against the computer"),
        ([], {"seats": (*w.DUEL, COMPUTER), "game_type": w.USE_MAP_SETTINGS, "map_name": b"AI Hunters"}, 2, None),
        ([], {"seats": w.DUEL[:1]}, 1, "game with no opponent"),
        ([], {"seats": ()}, 0, "game with no opponent"),
        ([], {"seats": (w.DUEL[0], WATCHER)}, 2, "game in which a player built nothing"),
    ],
)
def test_games_not_to_learn_from_are_read_and_say_why(script, fields, players, reason):
    game = game_with(script, **fields)
    assert (len(game.players), game.unfit) == (players, reason)


# The first slot has the player id 1, and the second 0.
@pytest.mark.parametrize(
    ("ending", "outcome"),
    [
        ([(3900, 1, w.leave())], Outcome(1, "left")),
        ([(3900, 0, w.leave()), (3950, 1, w.leave())], Outcome(0, "left")),
        ([(100, 2, w.leave()), (3800, 1, w.chat()), (3900, 0, w.leave(6))], Outcome(0, "left")),
        ([(3900, 0, w.leave(3))], Outcome(1, "defeated")),
        ([(3900, 1, w.chat(sender=1))], Outcome(1, "saver")),
        ([(3900, 128, w.chat())], Outcome()),
        ([(3800, 1, w.chat()), (3900, 0, w.leave()), (3900, 1, w.leave())], Outcome()),
        ([], Outcome()),
    ],
)
def test_the_winner(ending, outcome):
    assert game_with(ending, seats=(*w.DUEL, WATCHER)).outcome == outcome


def test_two_saves_of_a_game_have_one_identity():
    losers = game_with([(30, 0, w.chat())], frames=3900)
    winners = game_with([(34, 1, w.chat()), (3900, 0, w.leave())])
    assert losers.identity == winners.identity
    assert losers.outcome.winner == winners.outcome.winner == 0
    assert game_with(seed=5).identity != winners.identity
    assert game_with([(30, 0, w.right_click(5, 5))]).identity != winners.identity


@pytest.mark.parametrize("game_type", [w.MELEE, w.USE_MAP_SETTINGS, w.TOP_VS_BOTTOM])
@pytest.mark.parametrize(("humans", "computers"), [(1, 1), (1, 2), (2, 1), (2, 3)])
def test_slow_people_who_play_computers_are_players(game_type, humans, computers):
    script = [(1300, player, w.select(101), w.build("Supply_Depot", 12, 12)) for player in (0, 1)]
    game = parse_game(w.replay(script, seats=(*w.DUEL[:humans], *[COMPUTER] * computers), game_type=game_type))
    assert [player.name for player in game.players] == ["Flash", "Bisu"][:humans] + ["Tiamat Brood"] * computers
    assert game.unfit == "game against the computer"


@pytest.mark.parametrize("silence", [240, 2400])
def test_a_saver_who_outlasts_the_other_is_not_called_the_loser(silence):
    ending = [(3000, 1, w.chat(sender=1)), (4000 + silence, 1, w.right_click(3776, 3824))]
    assert game_with(ending, frames=4010 + silence).outcome == Outcome()


@pytest.mark.parametrize(
    ("saver_frame", "place", "winner"), [(3999, (5, 5), None), (3990, (3200, 3200), None), (3990, (2000, 2000), 1)]
)
def test_a_bot_that_gives_orders_until_it_is_eliminated_is_not_the_winner(saver_frame, place, winner):
    ending = [(5, 1, w.chat(sender=1)), (3995, 0, w.build("Pylon", 100, 100)), (saver_frame, 1, w.right_click(*place))]
    assert game_with(ending, frames=4000).outcome.winner == winner


def test_a_player_who_left_at_once_is_skipped_and_spent_only_what_they_had():
    script = [*w.opening(1), (26, 0, w.select(1, 2, 3), w.morph("Drone")), (59, 0, w.leave())]
    game = parse_game(w.replay(script, seats=(w.DUEL[0], w.seat(0, b"July", w.ZERG, team=2))))
    assert (game.unfit, len(game.players[1].build)) == ("game that a player left at once", 1)
