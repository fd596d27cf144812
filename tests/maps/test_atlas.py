import numpy as np
import pytest

from comsat.game.builds import build_order
from comsat.game.header import NEUTRAL_ROW, GameMap, Terrain, terrain_shapes
from comsat.game.rules import DEPOTS
from comsat.maps.atlas import atlas_of
from tests.games import reports_of, resized

HOME, AWAY, NEAR, FAR = (320, 304), (3776, 3792), (320, 1328), (2304, 304)


def base(centre, gas=(0, -160)):
    """A line of minerals to the left of a depot, and perhaps a geyser."""
    x, y = centre
    minerals = [(176, x - 192, y + 32 * row, 1500) for row in range(-3, 4)]
    return minerals + ([(188, x + gas[0], y + gas[1] + 16, 5000)] if gas else [])


def plain(*bases, observers=(), high=np.s_[:0]):
    """The atlas of open ground with two mains and these other bases."""
    game_map = GameMap("", 128, 128, (*observers, HOME, AWAY))
    grids = {name: np.full(shape, 255, np.uint8) for name, shape in terrain_shapes(game_map).items()}
    grids["ground_height"][:] = 0
    grids["ground_height"][high] = 2
    neutrals = np.array([row for each in (base(HOME), base(AWAY), *bases) for row in each], NEUTRAL_ROW)
    return atlas_of(game_map, Terrain(**grids, neutrals=neutrals))


def natural_is(atlas, place):
    return abs(complex(*atlas.start_at(HOME).natural) - complex(*place)) <= 64


def test_a_geyser_across_from_the_minerals_belongs_to_them():
    atlas = plain(base(NEAR, gas=(224, -16)), base((1600, 304)))
    assert natural_is(atlas, NEAR)
    assert [each.gas for each in atlas.bases] == [True] * 4


def test_a_natural_needs_no_gas_unless_some_is_nearly_as_near():
    assert natural_is(plain(base(NEAR, gas=None), base(FAR)), NEAR)
    assert natural_is(plain(base(NEAR, gas=None), base((1600, 304))), (1600, 304))


@pytest.mark.parametrize("aside", [0, 96, 200])
def test_an_observers_start_does_not_take_the_natural(aside):
    assert natural_is(plain(base(NEAR), base(FAR), observers=[(NEAR[0] + aside, NEAR[1])]), NEAR)


def test_observers_beside_a_base_are_no_players():
    atlas = plain(base(NEAR), observers=[(HOME[0] + 96, HOME[1]), (NEAR[0] + 200, NEAR[1])])
    assert [start.centre for start in atlas.starts if start.playable] == [HOME, AWAY]
    assert atlas.start_at(HOME).centre == HOME


def test_a_map_of_mains_alone_has_no_naturals():
    assert [start.natural for start in plain().starts] == [None, None]


def test_a_depot_stands_on_the_level_of_its_minerals():
    assert natural_is(plain(base((1600, 304), gas=None), high=np.s_[:, :42]), (1600, 304))


def test_the_first_expansion_is_mostly_at_the_natural(samples):
    hits = []
    for game in samples:
        atlas = atlas_of(game.header.map, game.terrain)
        for at, player in enumerate(game.header.players):
            places = [complex(step.x, step.y) for step in build_order(game, at) if step.type == DEPOTS[player.race]]
            if away := [place for place in places if abs(place - complex(*player.start)) > 640]:
                hits.append(abs(away[0] - complex(*atlas.start_at(player.start).natural)) < 96)
    assert len(hits) >= 8
    assert sum(hits) >= 0.8 * len(hits)


def test_walking_is_never_shorter_than_flying_and_the_far_base_is_a_proxy(samples):
    for game in samples:
        atlas = atlas_of(game.header.map, game.terrain)
        home, away = (player.start for player in game.header.players)
        start = atlas.start_at(home)
        assert abs(complex(*home) - complex(*away)) - 64 <= atlas.walk(start, *away) < 12_000
        assert atlas.is_proxy(*away, [start])
        assert not atlas.is_proxy(*start.natural, [start])


@pytest.mark.parametrize("size", [(66, 66), (130, 64), (65, 131), (99, 97)])
def test_a_map_of_any_size_is_advised_on(sample, size):
    reports = reports_of(resized(sample, *size))
    assert reports[-1].frame == 4800
    assert len({report.win_probability for report in reports}) > 1
