"""What decided a game, against a plain count of its rows."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from comsat.agent.reports import Attack, Defend, Rush
from comsat.game.fog import fog_view
from comsat.game.rows import COMPLETED, DETECTED, FIGHTING, GONE, SEEN, UNIT_ROW, sorted_by
from comsat.game.rules import CANONICAL, UNITS, type_id
from comsat.review.account import Account
from comsat.review.fights import fights_of
from comsat.review.timeline import timeline_of
from comsat.review.tracks import tracks_of
from comsat.review.warnings import Said, alert_of
from tests.games import Stage, beside


class Skirmish:
    """Player 0 has eight more SCVs at home, and the test says what dies and what is firing."""

    def __init__(self, enemy_race="Protoss", frames=12000):
        self.stage, self.units, self.sightings = Stage(enemy_race, frames), [], []
        self.workers = [self.add(0, "SCV", 0, self.stage.home) for _ in range(8)]

    def add(self, player, name, frame, place, flags=COMPLETED, sighted=SEEN | DETECTED):
        self.units.append((frame, 100 + len(self.units), player, type_id(name), *place, 1, 0, 0, flags))
        if player and sighted:
            self.sightings.append((*self.units[-1][:-1], flags | sighted))
        return self.units[-1]

    def kill(self, units, frame):
        self.units += [(frame + 48 * at, *unit[1:-1], unit[-1] | GONE) for at, unit in enumerate(units)]

    def attack(self, name, frame, victims, **how):
        attacker = self.add(1, name, frame - 48, beside(victims[0][4:6]), COMPLETED | FIGHTING, **how)
        self.kill(victims, frame)
        return attacker

    def timeline(self, model, view=None):
        recording = self.stage.recording()
        units, sightings = (
            sorted_by(np.concatenate([table, np.array(more, UNIT_ROW)]), "frame")
            for table, more in ((recording.rows.units, self.units), (recording.rows.sightings, self.sightings))
        )
        recording = replace(recording, rows=recording.rows._replace(units=units, sightings=sightings))
        return timeline_of(recording if view is None else fog_view(recording, view), model, 0)

    def account(self, model, view=None, winner=1):
        return Account(self.timeline(model, view), winner)


@pytest.mark.parametrize("view", [None, 0])
@pytest.mark.parametrize(
    ("name", "frame", "sighted", "kind"),
    [
        ("Probe", 3000, SEEN | DETECTED, "workers"),
        ("Zealot", 4000, SEEN | DETECTED, "rush"),
        ("Zealot", 9000, SEEN | DETECTED, "attack"),
        ("Scout", 9000, SEEN | DETECTED, "air"),
        ("Dark_Templar", 9000, SEEN, "cloak"),
        ("Dark_Templar", 9000, SEEN | DETECTED, "attack"),
    ],
)
def test_each_kind_of_loss_is_told_from_either_view(model, view, name, frame, sighted, kind):
    game = Skirmish()
    game.attack(name, frame, game.workers[:6], sighted=sighted)
    game.add(1, "Corsair", frame - 48, game.stage.home, COMPLETED | FIGHTING)  # it cannot hit the ground
    game.add(1, "Dragoon", frame - 48, game.stage.enemy_home, COMPLETED | FIGHTING)
    case = game.account(model, view).post_mortem
    assert (case.kind, case.start, case.end, case.lost) == (kind, frame, frame + 240, {"Terran_SCV": 6})
    assert [(each.unit, each.count, each.value) for each in case.killers] == [(f"Protoss_{name}", 1, 300)]
    assert (case.site.owner, case.site.part, case.forces.workers) == (0, "main", 12)


def test_the_first_crippling_blow_decides_unless_it_was_made_good(model):
    game = Skirmish()
    for _ in range(8):
        game.add(1, "Probe", 0, game.stage.enemy_home, sighted=0)
    game.kill([game.attack("Probe", 3000, game.workers[:6])], 3400)
    depots = [game.add(0, "Command_Center", 5000, game.stage.home) for _ in range(3)]
    game.attack("Dragoon", 10000, [*game.workers[6:], *depots])
    assert game.account(model).post_mortem.unit == "Protoss_Probe"
    for _ in range(8):
        game.add(0, "SCV", 6000, game.stage.home)
    assert game.account(model).post_mortem.unit == "Protoss_Dragoon"


def test_a_killer_that_was_never_seen_is_not_made_up(model):
    game = Skirmish()
    game.attack("Reaver", 9000, game.workers, sighted=0)
    assert game.account(model).post_mortem.unit == "Protoss_Reaver"
    assert game.account(model, view=0).post_mortem.killers == []


@pytest.mark.parametrize(("seen", "in_time"), [(None, False), (8800, False), (7000, True)])
def test_the_building_behind_the_killer_is_named_with_when_it_was_seen(model, seen, in_time):
    game = Skirmish()
    game.stage.make("Templar_Archives", 6000, beside(game.stage.enemy_home), seen)
    game.attack("Dark_Templar", 9000, game.workers, sighted=SEEN)
    case = game.account(model).post_mortem
    clue = case.foresight.clue
    assert (clue.building, clue.started, clue.seen, clue.in_time) == ("Protoss_Templar_Archives", 6000, seen, in_time)
    assert ("unscouted" in case.faults) != in_time


def test_a_lost_scout_and_a_cancelled_building_decide_nothing(model):
    game = Skirmish()
    game.attack("Zealot", 3000, [game.add(0, "SCV", 0, game.stage.enemy_home)])
    game.kill([game.add(0, "Command_Center", 4000, game.stage.home, flags=0)], 5000)
    account = game.account(model)
    assert account.post_mortem is None and account.lost(0) == 50


def test_a_fight_is_dated_from_our_first_loss_to_its_killer(model):
    game = Skirmish()
    scout = game.attack("Probe", 3000, game.workers[:1])
    game.kill([scout], 3400)
    game.attack("Zealot", 4000, game.workers[1:])
    account = game.account(model)
    case = account.post_mortem
    assert (case.start, case.struck, case.lost, case.killed_value) == (4000, 4000, {"Terran_SCV": 7}, 0)
    assert [(fight.start, fight.value) for fight in account.fights] == [(3000, 100), (4000, 350)]


@pytest.mark.parametrize(("second", "struck"), [("Zealot", [3000]), ("Dragoon", [3000, 4400])])
def test_a_second_wave_is_the_same_attack_unless_it_has_a_new_killer(model, second, struck):
    game = Skirmish()
    game.kill([game.attack("Zealot", 3000, game.workers[:4])], 3200)
    game.attack(second, 4400, game.workers[4:])
    assert [attack.alert.event for attack in game.account(model).attacks] == struck


@pytest.mark.parametrize(
    ("chance", "holds", "alarm", "by"),
    [(0.6, None, False, "chance"), (0.2, False, False, "defend"), (0.2, True, True, "alarm"), (0.2, True, False, None)],
)
def test_a_likely_attack_a_defence_that_fails_and_the_alarm_are_warnings(model, chance, holds, alarm, by):
    game = Skirmish(frames=4000)
    game.attack("Zealot", 3000, game.workers)  # too small an army to count for the chance of an attack
    timeline = game.timeline(model)
    defend = Defend(frame=0, value=0, units={}, strength=0, holds=holds, build={}, reason="")
    for report in timeline.reports:
        said = report.frame >= 2160
        report.attack, report.rush = Attack(probability=chance * said), Rush(alarm=alarm and said)
        report.response.defend = defend if holds is not None and said else None
    account = Account(timeline, 1)
    (attack,) = account.attacks
    assert attack.alert is account.post_mortem.foresight.warning
    assert (attack.alert.by, attack.alert.lead, attack.lost) == (by, by and 840, 400)
    assert account.alarm == ((2160, "", False) if alarm else None)


def dead_in(recording, player, first=0, last=10**6):
    """Of the finished units with a cost."""
    rows = recording.rows.units
    rows = rows[(rows["player"] == player) & (rows["flags"] & (GONE | COMPLETED) == GONE | COMPLETED)]
    types = CANONICAL[rows["type"][(rows["frame"] >= first) & (rows["frame"] <= last)]].tolist()
    return Counter(UNITS[type_].name for type_ in types if UNITS[type_].value)


def test_each_death_is_in_one_fight(samples):
    for recording in samples:
        fights = fights_of(tracks_of(recording.rows, None))
        for player in (at for at in (0, 1) if recording.header.players[at].race == "Terran"):
            assert sum((Counter(fight.casualties(player)) for fight in fights), Counter()) == dead_in(recording, player)


@pytest.mark.parametrize(
    ("chances", "seen", "verdict", "frame"),
    [
        ([0.1, 0.6, 0.7, 0.9], None, "in_time", 500),
        ([0.6, 0.1, 0.7, 0.9], None, "short", 1000),
        ([0.1, 0.1, 0.1, 0.9], None, "late", None),
        ([0.6, 0.1, 0.1, 0.1], None, "withdrawn", None),
        ([0.1, 1.0, 1.0, 1.0], 400, "none", None),
        ([0.6, 1.0, 1.0, 1.0], 400, "in_time", 0),
    ],
)
def test_the_warning_that_counts_is_the_one_that_stood_and_a_sighting_is_none(chances, seen, verdict, frame):
    alert = alert_of("Zerg_Lurker", [*map(Said, [0, 500, 1000, 1500], chances)], 1250, True, seen)
    assert (alert.verdict, alert.frame) == (verdict, frame)
