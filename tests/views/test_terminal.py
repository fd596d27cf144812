"""What the terminal shows of a report, a game and an opponent."""

import re

from msgspec.structs import replace

from comsat.agent.agent import Agent
from comsat.agent.history import History
from comsat.agent.reports import Attack, Defend, Need, Needs, Order, ResearchThreat, Rush, Scout
from comsat.game.fog import setup_of
from comsat.game.outcome import outcome_of
from comsat.game.recording import read_recording
from comsat.game.summary import summarise
from comsat.views.outlines import outline_game, outline_opponent
from comsat.views.terminal.advice import AdviceView
from comsat.views.terminal.games import show_game, show_opponent
from tests.games import reports_of
from tests.views.pages import LONGER


def test_facts_the_attack_needs_and_research_are_shown_when_they_change(sample, capsys):
    report = replace(
        reports_of(sample)[0],
        frame=2400,
        facts={"early_pool": 0.91, "proxy": 0.02},
        fact_reasons={"early_pool": "pool started about 0:57"},
        rush=Rush(probability=0.9, alarm=True, likely_frame=3400, reason="zergling seen at 1:38"),
        risk=0.62,
        attack=Attack(probability=0.84, likely_frame=3400, value=150),
        needs=Needs(detection=Need(probability=0.6, likely_frame=4800)),
        research=[ResearchThreat(name="Metabolic_Boost", probability=0.7, earliest_frame=4900, likely_frame=None)],
    )
    defend = Defend(frame=3400, value=150, units={}, strength=50, holds=False, build={}, reason="make a bunker")
    defend.orders = [Order(unit="Terran_Bunker", have=1, start_by=2900)]
    scout = Scout(place="natural", x=10, y=20, question="have they expanded?")
    report.response = replace(report.response, defend=defend, scout=scout)
    view = AdviceView("game", setup_of(sample, 0))
    view.show(report)
    lines = [line.strip() for line in capsys.readouterr().out.splitlines()]
    assert {
        "attack  84% within a minute. Expect an army of 150, around 2:23 (frame 3400)",
        "rush  ALARM: 90%, likely at 2:23 (frame 3400); zergling seen at 1:38",
        "risk  62% of losing a third of our workers within two minutes",
        "orders  have 1 bunker (start by 2:02)",
        "need  detection 60%, likely by 3:22 (frame 4800)",
        "defend  make a bunker",
        "scout  their natural (10, 20): have they expanded?",
        "facts  early_pool 91% (pool started about 0:57)",
        "research  zergling speed 70% (from 3:26)",
    } <= set(lines)
    view.show(replace(report, frame=2640, facts={"early_pool": 0.93, "proxy": 0.03}))
    assert capsys.readouterr().out == ""


def test_a_game_and_an_opponent_show_their_facts(model, capsys):
    recording = read_recording(LONGER)
    show_game(outline_game("game", summarise(recording), model), outcome_of(recording))
    assert "mutalisks_first" in capsys.readouterr().out.splitlines()[-1]
    agent = Agent(setup_of(recording, 0))
    agent.update(recording.header.frames, recording.rows)
    show_opponent(outline_opponent(History(opponent="Bot", games=[agent.past_game("one", 1)]), model))
    printed = capsys.readouterr().out
    assert re.search(r"facts  .*mutalisks_first \d+%", printed) and re.search(r"attacked at  \d+:\d\d with", printed)
