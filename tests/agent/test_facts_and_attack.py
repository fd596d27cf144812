import json
import subprocess

import pytest
from msgspec.structs import replace

from comsat.agent.agent import Agent, Options
from comsat.errors import ComsatError
from comsat.game.fog import play, setup_of
from comsat.game.recording import write_recording
from comsat.game.rules import UNITS
from comsat.game.summary import summarise
from comsat.models.openings.rules import Rush
from tests.commands import COMSAT
from tests.games import Stage, beside, reports_of

OWN_FACTS = 'odd = "three forges by 3:00"\nfast_gates = "second gateway by 1:45, before any core"'


def five_pool(frames=5040):
    stage = Stage("Zerg", frames)
    return stage.make("Spawning_Pool", 1071, beside(stage.enemy_home), seen=1900)


def test_scouting_settles_a_fact_and_gives_the_reason():
    reports = reports_of(five_pool().recording())
    before, after = reports[7], reports[8]
    assert before.facts["five_pool"] < 0.15
    assert not before.fact_reasons
    assert after.facts["five_pool"] == 0.99
    assert after.facts["early_pool"] > 0.9
    assert max(after.facts[name] for name in ("nine_pool", "overpool", "twelve_pool", "hatchery_first")) < 0.05
    assert after.fact_reasons["five_pool"] == "pool started about 0:45"
    assert after.facts["two_gateways"] == 0


def test_an_unseen_random_enemy_has_the_facts_of_every_race():
    facts = reports_of(five_pool().recording(), hide_race=True)[0].facts
    assert all(0.01 < facts[name] < 0.3 for name in ("hatchery_first", "two_gateways", "two_barracks"))


def test_an_empty_natural_tells_against_an_expansion():
    looked, blind = (
        reports_of(stage.recording())[-1].facts for stage in (Stage("Terran").scout(5040), Stage("Terran"))
    )
    assert looked["fast_expand"] < blind["fast_expand"] / 2


def test_a_users_fact_needs_no_training_even_if_no_known_build_has_it():
    stage = Stage("Protoss")
    for frame in 2000, 2400, 2800:
        stage.make("Forge", frame, beside(stage.enemy_home), seen=3000)
    first, *_, last = reports_of(stage.recording(), facts=OWN_FACTS)
    assert first.facts["odd"] < 0.01 < first.facts["fast_gates"] < 0.5
    assert last.facts["odd"] == 0.99
    assert last.fact_reasons["odd"].startswith("three forges started")
    plain = reports_of(stage.recording())[-1].facts
    assert {name: last.facts[name] for name in plain} == plain


def test_a_mistake_in_the_options_is_refused(sample):
    with pytest.raises(ComsatError, match="the facts: line 2: 'gatway'"):
        Agent(setup_of(sample, 0), options=Options(facts='\nx = "a gatway"'))


def test_the_commands_take_a_file_of_facts(tmp_path):
    stage = Stage("Protoss")
    for frame in 1900, 2300:
        stage.make("Gateway", frame, beside(stage.enemy_home), seen=2600)
    write_recording(stage.recording(), tmp_path / "game.npz")
    (tmp_path / "mine.toml").write_text(OWN_FACTS)

    def last_line(command):
        printed = subprocess.check_output(
            [*COMSAT, command, "game.npz", "--facts", "mine.toml", "--json"], cwd=tmp_path
        )
        return json.loads(printed.splitlines()[-1])

    assert last_line("replay")["facts"]["fast_gates"] > 0.8
    assert last_line("inspect")["players"][1]["facts"]["fast_gates"] is True


def after_games(recording, games, options=None):
    history = []
    for _ in range(games):
        agent = Agent(setup_of(recording, 0), history=history)
        for chunk in play(recording, agent.setup):
            agent.update(*chunk)
        history.append(agent.past_game(str(len(history)), 1))
    return lambda game: [
        report
        for agent in [Agent(setup_of(game, 0), options=options, history=history)]
        for chunk in play(game, agent.setup)
        for report in agent.update(*chunk)
    ]


def test_a_history_sharpens_the_facts_from_frame_0_until_scouting_says_otherwise():
    reports_for = after_games(five_pool().recording(), 5, Options(facts='fast = "pool by 0:55"'))
    stage = Stage("Zerg")
    first, *_, last = reports_for(stage.make("Spawning_Pool", 2200, beside(stage.enemy_home), seen=2600).recording())
    assert first.facts["early_pool"] > 0.6
    assert first.facts["fast"] > 0.4  # judged from the evidence that was kept, since those games did not know it
    assert max(last.facts["early_pool"], last.facts["worker_rush"]) < 0.05


def test_an_army_at_our_door_is_an_attack_and_is_expected_next_time():
    stage = five_pool()
    for _ in range(8):
        stage.make("Zergling", 2300, beside(stage.home, 300), seen=3360)
    game = stage.recording()
    reports = reports_of(game)
    assert reports[0].attack.probability < 0.02
    assert reports[14].attack.probability > 0.5
    assert 3360 < reports[14].attack.likely_frame <= 4800
    assert 150 <= reports[14].attack.value < 1000
    assert after_games(game, 6)(game)[10].attack.probability > 0.7


def test_research_follows_what_it_needs():
    calm = Stage("Protoss", 7200).scout(6960)
    teching = Stage("Protoss", 7200)
    teching.make("Cybernetics_Core", 3000, beside(teching.enemy_home), seen=3400)
    ranges = [
        {each.name: each.probability for each in reports_of(stage.recording())[-1].research}
        for stage in (calm, teching)
    ]
    assert {"Singularity_Charge", "Leg_Enhancements", "Psionic_Storm"} <= set(ranges[0])
    assert ranges[1]["Singularity_Charge"] > max(0.5, 1.5 * ranges[0]["Singularity_Charge"])


def test_a_mine_sets_the_deadline_but_is_no_need():
    stage = Stage("Terran", 7200)
    for name in "Vulture", "Vulture_Spider_Mine":
        stage.make(name, 6000, stage.natural, seen=6900)
    report = reports_of(stage.recording())[-1]
    assert report.deadlines.detection <= 6900
    assert report.needs.detection.probability < 0.3


def test_a_player_who_built_nothing_has_no_opening(model):
    stage = Stage("Protoss", 8640).scout(8400)
    assert model.label(summarise(stage.recording()), 1) is None
    assert "no buildings" in reports_of(stage.recording())[-1].reason


def test_a_label_names_no_building_that_was_never_built(model, samples):
    barracks = Stage("Terran", 8640)
    for frame in 2100, 2900:
        barracks.make("Barracks", frame, beside(barracks.enemy_home))
    assert model.label(summarise(barracks.recording()), 1) in ("T.two_barracks.marines", "T.other")
    needs = {"academy": "Academy", "muta": "Spire", "lurker": "Den", "stargate": "Stargate", "dark_templar": "Archives"}
    named = 0
    for game in map(summarise, samples):
        for player, each in enumerate(game.players):
            built = {step.type for step in each.build if step.frame < 8571}
            for word in (word for word in needs if model.label(game, player).endswith(word)):
                named += 1
                assert any(UNITS[type_].name.endswith(needs[word]) for type_ in built)
    assert named >= 4


def test_the_belief_goes_on_after_the_opening():
    stage = Stage("Protoss", 17280).make("Gateway", 1900, (400, 400))
    stage.make("Stargate", 5000, beside(stage.enemy_home), seen=15000)
    reports = reports_of(stage.recording())
    assert reports[-1].openings != reports[60].openings


def test_a_model_keeps_to_the_rushes_that_it_was_trained_with(model):
    """As an older model is to today's code: it lacks a rush, and a newer one has one more."""
    catalogue, game = model.side("Zerg", "Terran").catalogue, summarise(five_pool().recording())
    older = replace(catalogue, rules=replace(catalogue.rules, rushes=[]))
    newer = replace(catalogue, rules=replace(catalogue.rules, rushes=[Rush("Z.worker.rush", "x", "pool by 0:50")]))
    labels = [each.ids[each.label([game.players[1]])[0]] for each in (older, catalogue, newer)]
    assert labels[0] not in labels[1:]
    assert labels[1:] == ["Z.early_pool.rush", "Z.worker.rush"]
