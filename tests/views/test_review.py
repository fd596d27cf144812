"""`comsat review`, from the command to its pages in a browser."""

import json
import re
import shutil
from dataclasses import replace

import msgspec
import pytest
from typer.testing import CliRunner

from comsat.cli.app import app
from comsat.errors import ComsatError
from comsat.game.fog import fog_view
from comsat.game.recording import read_recording, write_recording
from comsat.replays.games import parse_game
from tests.replays import writer
from tests.views.pages import (
    LONGER,
    MARKUP,
    PHONE,
    RUSH,
    SAMPLES,
    cells_without_a_heading,
    drawn_charts,
    fits_its_width,
)


def run(*arguments):
    return CliRunner().invoke(app, ["review", *map(str, arguments)], catch_exceptions=False)


def save(sample, path, player, won, one_sided=True):
    recording, change = read_recording(sample), msgspec.structs.replace
    players = [change(each, name="Bot" if at == player else MARKUP) for at, each in enumerate(recording.header.players)]
    header = change(recording.header, players=tuple(players), winner=player if won else 1 - player)
    recording = replace(recording, header=header)
    write_recording(fog_view(recording, player) if one_sided else recording, path)


@pytest.fixture
def games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COMSAT_CACHE_DIR", str(tmp_path / "cache"))
    save(LONGER, "games/lost #1%.npz", 0, won=False)
    save(RUSH, "games/won.npz", 1, won=True, one_sided=False)
    return tmp_path / "games"


def test_a_review_ranks_the_losses_and_links_to_their_moments(games, open_tab):
    result = run(games, "--me", "bot", "--out", "out")
    assert "Bot, 2 games: won 1, lost 1" in result.stdout and ". Air attack by mutalisks" in result.stdout
    shutil.move("out", "moved")
    page = open_tab((games.parent / "moved" / "index.html").as_uri(), within=games.parent.as_uri(), **PHONE)
    assert "Air attack by mutalisks" in page.inner_text(".priorities") and MARKUP in page.inner_text("#opponent")
    assert page.locator("img, script:not([type])").count() == 0 and fits_its_width(page)
    assert cells_without_a_heading(page) == []
    page.click(".priorities a")
    page.wait_for_selector("#now:has-text('frame')")
    assert "Why we lost" in page.inner_text(".post-mortem")
    start = int(page.url.rpartition("=")[2])
    assert abs(int(page.inner_text("#now").split()[-1]) - start) <= 120 and "odds" in drawn_charts(page)
    page.click("nav a")
    page.wait_for_selector(".priorities")


def test_only_what_is_new_is_read_again(games):
    def newly_read(*more):
        return int(run(games, "--me", "Bot", *more).stderr.split("new to the cache: ")[1].split(".")[0])

    assert (newly_read(), newly_read()) == (2, 0)
    save(SAMPLES / "3ca3eda72e.npz", games / "added.npz", 0, won=False)
    shutil.copy(games / "won.npz", games / "won2.npz")
    assert newly_read() == 1
    next(games.parent.glob("review/games/added*")).unlink()
    assert (newly_read("--json"), newly_read()) == (0, 1)
    assert len([*games.parent.glob("review/games/*.html")]) == 3


def test_games_keep_their_ids_and_the_pages_of_those_that_are_gone_go(games):
    def ids():
        review = json.loads(run(games, "--me", "Bot", "--json", "--out", "review").stdout)
        return {game["file"]: game["id"] for game in review["games"]}

    before, pages = ids(), games.parent / "review" / "games"
    shutil.copy(next(pages.glob("lost*")), pages / "kept.html")
    (games / "lost #1%.npz").unlink()
    save(RUSH, games / "added.npz", 0, won=False)
    assert len(before.items() & ids().items()) == 1
    assert sorted(path.name[:4] for path in pages.glob("*.html")) == ["adde", "kept", "won-"]


def test_a_review_of_replays_has_no_dead_link_and_no_empty_column(games):
    (games / "duel.rep").write_bytes(writer.replay([*writer.opening(0), *writer.opening(1, writer.ZERG)]))
    run(games / "duel.rep", "--me", parse_game((games / "duel.rep").read_bytes()).players[0].name)
    page = (games.parent / "review" / "index.html").read_text("utf-8")
    assert {*re.findall(r'href="#(\w+)"', page)} <= {*re.findall(r'id="(\w+)"', page)} and "What lost it" not in page


def test_json_has_replays_too_and_goes_on_past_a_bad_file(games):
    (games / "duel.rep").write_bytes(writer.replay([*writer.opening(0), *writer.opening(1, writer.ZERG)]))
    (games / "cut.npz").write_bytes(RUSH.read_bytes()[:5000])
    shutil.copy(RUSH, games / "others.npz")
    with pytest.raises(ComsatError, match=r'nobody is named Nobody\. .*"Bot" \(2\)') as refusal:
        run(games, "--me", "Nobody")
    in_replay = next(name for name in str(refusal.value).split('"')[1::2] if name.isalpha() and name != "Bot")
    result = run(games, "--me", "Bot", "--me", in_replay, "--json")
    error, review = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1 and "cut short" in error["error"] and "skipped 1: another's game" in result.stderr
    assert [game["kind"] for game in review["games"]] == ["rep", "recording", "recording"]
    (cause,) = review["groups"]["cause"]
    assert (cause["key"], cause["games"], cause["lost"]["count"]) == ("air:Zerg_Mutalisk", [1], 1)
    assert "mutalisks_first" in review["games"][1]["enemy_facts"] and "proxy" not in review["games"][2]["enemy_facts"]
    assert not (games.parent / "review").exists()


def test_without_a_name_the_names_are_listed(games):
    with pytest.raises(ComsatError, match=r'with --me\. .*"Bot" \(2\)'):
        run(games)


@pytest.mark.parametrize(("out", "message"), [("site", "index.html"), ("games/won.npz", "won.npz")])
def test_nothing_of_anothers_is_written_over(games, out, message):
    (games.parent / "site").mkdir()
    (games.parent / "site" / "index.html").write_text("<p>My own page")
    before = {path: path.read_bytes() for path in games.parent.rglob("*.*")}
    with pytest.raises(ComsatError, match=message):
        run(games, "--me", "Bot", "--out", out)
    assert {path: path.read_bytes() for path in games.parent.rglob("*.*")} == before
