"""What decided a game, against a plain count of its rows."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from comsat.agent.reports import Attack, Defend
from comsat.game.fog import fog_view
from comsat.game.outcome import outcome_of
from comsat.game.recording import read_recording
from comsat.game.rows import COMPLETED, DETECTED, FIGHTING, GONE, SEEN, UNIT_ROW, sorted_by
from comsat.game.rules import CANONICAL, UNITS, type_id
from comsat.review.fights import fights_of
from comsat.review.post_mortem import Hindsight
from comsat.review.timeline import timeline_of
from comsat.review.tracks import tracks_of
from comsat.review.warnings import alert_of, warning_for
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

    def hindsight(self, model, view=None, winner=1):
        recording = self.stage.recording()
        units, sightings = (
            sorted_by(np.concatenate([table, np.array(more, UNIT_ROW)]), "frame")
            for table, more in ((recording.rows.units, self.units), (recording.rows.sightings, self.sightings))
        )
        recording = replace(recording, rows=recording.rows._replace(units=units, sightings=sightings))
        return Hindsight(timeline_of(recording if view is None else fog_view(recording, view), model, 0), winner)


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
    case = game.hindsight(model, view).post_mortem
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
    assert game.hindsight(model).post_mortem.unit == "Protoss_Probe"
    for _ in range(8):
        game.add(0, "SCV", 6000, game.stage.home)
    assert game.hindsight(model).post_mortem.unit == "Protoss_Dragoon"


def test_a_killer_that_was_never_seen_is_not_made_up(model):
    game = Skirmish()
    game.attack("Reaver", 9000, game.workers, sighted=0)
    assert game.hindsight(model).post_mortem.unit == "Protoss_Reaver"
    assert game.hindsight(model, view=0).post_mortem.killers == []


@pytest.mark.parametrize(("seen", "in_time"), [(None, False), (8800, False), (7000, True)])
def test_the_building_behind_the_killer_is_named_with_when_it_was_seen(model, seen, in_time):
    game = Skirmish()
    game.stage.make("Templar_Archives", 6000, beside(game.stage.enemy_home), seen)
    game.attack("Dark_Templar", 9000, game.workers, sighted=SEEN)
    case = game.hindsight(model).post_mortem
    clue = case.foresight.clue
    assert (clue.building, clue.started, clue.seen, clue.in_time) == ("Protoss_Templar_Archives", 6000, seen, in_time)
    assert ("unscouted" in case.faults) != in_time


def test_a_lost_scout_and_a_cancelled_building_decide_nothing(model):
    game = Skirmish()
    game.attack("Zealot", 3000, [game.add(0, "SCV", 0, game.stage.enemy_home)])
    game.kill([game.add(0, "Command_Center", 4000, game.stage.home, flags=0)], 5000)
    hindsight = game.hindsight(model)
    assert hindsight.post_mortem is None and hindsight.lost(0) == 50


@pytest.mark.parametrize(("chance", "holds", "lead"), [(0.6, None, 840), (0.2, False, 840), (0.2, True, None)])
def test_a_likely_attack_or_a_defence_that_fails_is_a_warning(model, chance, holds, lead):
    timeline = Skirmish(frames=3000).hindsight(model).timeline
    defend = Defend(frame=0, value=0, units={}, strength=0, holds=holds, build={}, reason="")
    for report in timeline.reports:
        report.attack = Attack(probability=chance * (report.frame >= 2160))
        report.response.defend = defend if holds is not None and report.frame >= 2160 else None
    assert alert_of(timeline, "attack", 3000).lead == lead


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


def test_each_lost_game_between_bots_names_what_its_rows_show(real_data, model):
    named = {}
    for path in sorted(real_data.glob("bot-games/*.npz")):
        recording = read_recording(path)
        loser = 1 - (winner := outcome_of(recording).winner)
        case = Hindsight(timeline_of(recording, model, loser), winner).post_mortem
        named[path.stem] = case and (case.kind, case.unit)
        if case:
            died = dead_in(recording, loser, case.start, case.end)
            assert (Counter(case.lost) - died).total() <= 1  # a building that died as it morphed
            assert (Counter(case.lost) & died).total() >= 0.75 * died.total()  # the rest died elsewhere
    assert named["7c0b29bae1"] == ("workers", "Terran_SCV") and named["ee7b04712c"] == ("air", "Protoss_Carrier")
    assert named["791054367a"] == ("rush", "Zerg_Zergling") and named["cf408f72bc"] is None


@pytest.mark.parametrize(
    ("chances", "event", "warned"),
    [
        ([0.1, 0.6, 0.7, 0.9], 25, 10),
        ([0.6, 0.1, 0.7, 0.9], 25, 20),
        ([0.6, 0.1, 0.1, 0.9], 25, 30),
        ([0.6, 0.1, 0.1, 0.1], 25, None),
        ([0.1, 0.6, 0.1, 0.1], None, 10),
    ],
)
def test_the_warning_that_counts_is_the_one_that_stood(chances, event, warned):
    assert warning_for([0, 10, 20, 30], chances, event) == warned
