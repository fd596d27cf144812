import numpy as np
import pytest

from comsat.features.battle_skill import BattleSkill
from comsat.features.layout import TRACKERS
from comsat.features.own_state import OwnState
from comsat.game.builds import build_order
from comsat.game.rules import UNITS
from comsat.training.examples import examples_of_recording
from tests.games import Stage, beside, reports_of


def features_at_end(stage):
    return reports_of(stage.recording(), features=True)[-1].features


def test_an_unfinished_building_is_dated_by_its_health():
    stage = Stage("Zerg")
    features = features_at_end(stage.make("Spawning_Pool", 1619, beside(stage.enemy_home), seen=2400))
    after, by = (features[f"started_{bound}.Zerg_Spawning_Pool"] for bound in ("after", "by"))
    assert after <= 1619 <= by < after + 60


def test_a_finished_building_is_bounded_by_the_last_look_at_its_place():
    stage = Stage("Protoss")
    features = features_at_end(stage.scout(2400).make("Gateway", 2600, beside(stage.enemy_home), seen=4800))
    assert (features["started_after.Protoss_Gateway"], features["started_by.Protoss_Gateway"]) == (2400, 4800 - 972)


def test_a_unit_dates_all_that_it_needed():
    stage = Stage("Protoss", 9600)
    features = features_at_end(stage.make("Dark_Templar", 8000, stage.enemy_home, seen=9000))
    chain = [
        features[f"started_by.Protoss_{name}"]
        for name in ("Gateway", "Cybernetics_Core", "Citadel_of_Adun", "Templar_Archives", "Dark_Templar")
    ]
    assert np.diff(chain).tolist() == [972] * 4
    assert chain[-1] == 9000 - 750
    assert features["started_by.Protoss_Stargate"] == 0


def test_in_real_games_things_were_started_by_when_the_evidence_says(samples):
    holds = []
    for game in samples:
        features, first = reports_of(game, features=True)[-1].features, {}
        for step in build_order(game, 1):
            first.setdefault(UNITS[step.type].name, step.frame)
        holds += [
            frame <= by + 24
            for name, frame in first.items()
            if (by := features.get(f"started_by.{name}")) and by > 1000
        ]
    assert len(holds) > 80
    assert np.mean(holds) > 0.97


def test_training_reads_the_features_that_the_agent_does(sample):
    game = examples_of_recording(sample, "0" * 8)
    assert [report.features for report in reports_of(sample, 1, features=True)] == [
        game.states(1).named(at) for at in range(len(game.vectors[1]))
    ]
    live, offline = reports_of(sample, 1, "full", features=True)[-1].features, game.full_states(1).named(-1)
    own = [each.name for each in OwnState.numbers + BattleSkill.numbers]
    shared = [name for name in live if name in own or name.startswith(("enemy.", "count."))]
    assert [live[name] for name in shared] == pytest.approx([offline[name] for name in shared])
    assert live["battle_skill"]


def test_every_feature_says_what_it_means():
    assert [each.name for tracker in TRACKERS for each in tracker.numbers + tracker.blocks if not each.meaning] == []


def test_a_morph_takes_nothing_from_the_army():
    stages = [Stage("Zerg").make(name, 5000, (400, 400)) for name in ("Mutalisk", "Cocoon", "Hydralisk", "Lurker_Egg")]
    values = [reports_of(stage.recording(), 1, features=True)[-1].features["army_value"] for stage in stages]
    assert values == [200, 350, 100, 250]
