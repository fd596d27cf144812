"""What a bridge does with each kind of reply, and with its own options."""

import os
import socket

import pytest

from tests.bots.fixtures import PROGRAMS
from tests.bots.processes import ABSENT, PATIENCE, free_address
from tests.bots.script import Script

REPERTOIRE = [{"name": "FD", "opening": "T.factory.expand"}, {"name": "벙커링"}]
READING = {
    "facts": {"early_pool": 0.91, "nine_pool": 0.07, "one_base": 0.6, "proxy": 0.0},
    "fact_reasons": {"early_pool": "pool finished by 1:52"},
    "attack": {"probability": 0.84, "likely_frame": 3400, "value": 150},
    "research": [{"name": "Metabolic_Boost", "probability": 0.2, "earliest_frame": 4900, "likely_frame": None}],
    "needs": {
        "detection": {"probability": 0.01, "likely_frame": None},
        "anti_air": {"probability": 0.5, "likely_frame": 9000},
    },
    "rush": {"probability": 0.93, "alarm": True, "likely_frame": 3400, "reason": "zergling seen at 2:02"},
    "risk": 0.62,
}


@pytest.fixture
def game(tmp_path):
    script = Script(30_000)
    script.add(0, 1, 0, "Marine")
    return script.save(tmp_path / "game.txt")


def error(code):
    return {"type": "error", "code": code, "message": "as the test asked"}


@pytest.mark.parametrize("facts", [{}, {"facts": '# 두 게이트\r\n[rush]\ntext = "a \\"rush\\""\n'}])
def test_options_are_sent(new_bot, tape, game, facts):
    options = {"features": True, "samples": 3, "repertoire": REPERTOIRE, "remember": False} | facts
    bot = new_bot(address=tape.address, **options)
    bot.start(game)
    assert bot.wait()
    assert tape.messages[0]["options"] == options


@pytest.mark.parametrize(
    ("sent", "lines"),
    [
        (
            READING,
            [
                "early_pool 91%: pool finished by 1:52",
                "one_base 60%",
                "RUSH 93%, likely at 2:23: zergling seen at 2:02",
                "Attack within a minute 84%, likely at 2:23, worth 150",
                "Risk to our workers 62%",
            ],
        ),
        ({}, []),
    ],
    ids=["sent", "from an older agent"],
)
def test_facts_the_attack_research_and_needs_arrive(new_bot, tape, game, sent, lines):
    tape.replies[1] = {"reports": [{"frame": 0} | sent]}
    bot = new_bot(address=tape.address)
    bot.start(game)
    bot.play(0, PATIENCE)
    assert {key: bot.reports[0][key] for key in ABSENT} == ABSENT | sent
    if PROGRAMS:
        assert bot.do("draw")[2:-1] == lines


def test_the_environment_gives_the_address_unless_the_bot_does(new_bot, tape, game):
    for setting, given in ((tape.address, {}), (free_address(), {"address": tape.address})):
        bot = new_bot(env=os.environ | {"COMSAT_ADDRESS": setting}, **given)
        bot.start(game)
        assert bot.wait()
    assert len({message["game"] for message in tape.messages}) == 2


@pytest.mark.parametrize("form", ["{} ", "127.0.0.1:{}", "tcp://localhost:{}"])
def test_the_address_may_be_written_as_for_the_server(new_bot, tape, game, form):
    bot = new_bot(env=os.environ | {"COMSAT_ADDRESS": form.format(tape.address.rpartition(":")[2])})
    bot.start(game)
    assert bot.wait()


@pytest.mark.parametrize("code", ["unknown_game", "out_of_step", "busy"])
def test_a_passing_error_has_the_game_told_again(new_bot, tape, game, code):
    tape.replies[3] = error(code)
    bot = new_bot(address=tape.address)
    bot.start(game)
    bot.play(1000, PATIENCE)
    bot.end()
    assert [message["type"] for message in tape.messages].count("start") == 2
    assert tape.rows().economy["frame"].tolist() == [*range(0, 1000, 48)]
    assert bot.problem == ""


@pytest.mark.parametrize(
    "reply",
    [
        *map(error, ["failed", "bad_message", "too_large", "unsupported_protocol"]),
        *(b"", b"\xff\xfe", b"[]", b"{}", b"[" * 100_000),
        {"type": "greeting"},
        {"reports": 3},
        {"reports": [7]},
    ],
    ids=lambda reply: str(reply)[:40],
)
def test_a_hopeless_reply_ends_the_advice_but_not_the_game_or_the_next(new_bot, tape, game, reply):
    tape.replies[2] = reply
    bot = new_bot(address=tape.address)
    bot.start(game)
    bot.play(1000, PATIENCE)
    bot.end()
    assert len(tape.messages) == 3
    assert bot.problem
    assert not isinstance(reply, dict) or reply.get("code", "") in bot.problem

    bot.start(game)
    assert bot.wait()
    assert bot.problem == ""


def test_catching_up_never_turns_the_advice_back(new_bot, tape, game):
    def report(frame):
        return {"reports": [{"frame": frame, "response": {"name": f"at {frame}"}, "a key of the future": 1}]}

    started = {"response": {"name": "before"}}
    tape.replies = {0: started, 1: report(0), 2: report(240), 3: error("unknown_game"), 4: started, 5: report(0)}
    bot = new_bot(address=tape.address)
    bot.start(game)
    assert bot.wait()
    assert (bot.reports, bot.response["name"]) == ([], "before")
    bot.play(480, PATIENCE)
    assert [report["frame"] for report in bot.reports] == [0, 240]
    assert bot.response["name"] == "at 240"

    tape.replies[len(tape.messages)] = None
    bot.start(game)
    assert (bot.reports, bot.response) == ([], None)


def test_a_build_keeps_its_frame_when_the_game_is_told_again(new_bot, tape, game):
    bot = new_bot(address=tape.address, repertoire=REPERTOIRE)
    assert not bot.do("build", name="FD")
    bot.start(game)
    for frame, name in ((-1, "FD"), (100, "FD"), (300, "벙커링"), (720, "FD")):
        bot.play(frame, PATIENCE) if frame >= 0 else None
        assert bot.do("build", name=name)
        assert not bot.do("build", name="unheard of")
    tape.replies[len(tape.messages)] = error("unknown_game")
    bot.end()
    assert tape.last_telling()[0] is not tape.messages[0]
    assert [(it["frame"], it["build"]) for it in tape.last_telling() if "build" in it] == [
        (0, "FD"),
        (301, "벙커링"),
        (721, "FD"),
    ]


def test_nothing_piles_up_behind_a_silent_agent(new_bot, tape, game):
    tape.replies = dict.fromkeys(range(1, 200))
    bot = new_bot(address=tape.address)
    bot.start(game)
    assert bot.wait()
    bot.play(30_000, every=24)
    assert not bot.wait(50)
    assert 2 <= len(tape.messages) <= 5
    bot.end(milliseconds=50)
    assert "did not confirm" in bot.problem


def test_lock_step_spends_its_limit_once_for_each_report(new_bot, game):
    bot = new_bot(address=free_address())
    bot.start(game)
    bot.play(479, lock_step=600)  # at 0.6 seconds a frame, the watchdog would end it
    assert "no answer" in bot.problem
    bot.end(milliseconds=10 * PATIENCE)  # nor is an absent agent waited for at the end


def test_a_bad_address_is_a_problem_and_no_more(new_bot, game):
    bot = new_bot(address="127.0.0.1 port 5")
    bot.start(game)
    bot.play(300, PATIENCE)
    bot.end()
    assert "Invalid argument" in bot.problem


def test_a_port_that_is_not_comsat(new_bot, game):
    with socket.create_server(("127.0.0.1", 0)) as other:
        other.settimeout(PATIENCE / 1000)
        bot = new_bot(address=f"tcp://127.0.0.1:{other.getsockname()[1]}")
        bot.start(game)
        with other.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
        bot.play(1000, lock_step=20)
        bot.end(milliseconds=50)
    assert bot.problem
    assert not bot.reports
