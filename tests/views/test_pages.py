"""The pages that are files, in a real browser."""

import re

import msgspec
import pytest

from comsat.game.fog import fog_view
from comsat.game.recording import read_recording
from comsat.models.model import load_model
from comsat.replays.games import parse_game
from comsat.views.model_page import model_page
from comsat.views.outlines import outline_model
from comsat.views.story.page import game_page
from comsat.views.wording import THIN_GAMES
from tests.replays import writer
from tests.views.pages import (
    LONGER,
    MARKUP,
    PHONE,
    RUSH,
    cells_without_a_heading,
    drawn_charts,
    fits_its_width,
    picture,
    with_markup_for_names,
)

GAME_CHARTS = {"odds", "attack", "facts", "belief", "scouting", "threats", "army"}


@pytest.fixture
def show(open_tab, tmp_path):
    def shown(html, **options):
        (tmp_path / "page.html").write_text(html, "utf-8")
        return open_tab((tmp_path / "page.html").as_uri(), **options)

    return shown


def test_the_slider_moves_the_maps_the_advice_the_army_and_the_charts(show):
    page = show(game_page("game.npz", read_recording(LONGER), load_model()))
    assert drawn_charts(page) == GAME_CHARTS
    assert "full view" in page.inner_text("figure:has(#true-map)")

    def state():
        cursors = page.evaluate("[...charts.values()].map((chart) => chart.cursor.location)")
        return (
            picture(page, "#seen-map"),
            picture(page, "#true-map"),
            *map(page.inner_text, ("#advice", "#army")),
            cursors,
        )

    page.locator("#slider").fill("10")
    before = state()
    assert page.inner_text("#now") == "1:41 frame 2400"
    page.locator("#slider").fill("49")
    page.locator("#slider").press("ArrowRight")
    assert page.inner_text("#now") == "8:24 frame 12000"
    assert all(old != new for old, new in zip(before, state(), strict=True))
    assert state()[-1] == [12000] * len(GAME_CHARTS)
    assert picture(page, "#seen-map") != picture(page, "#true-map")

    page.locator("[data-chart=odds]").click(position={"x": 60, "y": 100})
    page.wait_for_selector("#now:not(:has-text('12000'))")
    assert int(page.input_value("#slider")) < 4
    page.click("#play")
    page.wait_for_selector("#now:text-matches('frame [0-9]{4}$')")
    assert page.inner_text("#play") == "Pause"
    page.click("#play")
    assert page.url.endswith(f"#frame={page.inner_text('#now').split()[-1]}")


def test_a_page_opens_with_the_post_mortem_and_a_moment_has_a_link(show):
    page = show(game_page("game.npz", read_recording(LONGER), load_model()))
    assert "Air attack by mutalisks" in page.inner_text("main section >> nth=0")
    decisive = page.locator(".battles .marked a")
    assert abs(int(page.inner_text("#now").split()[-1]) - int(decisive.get_attribute("data-frame"))) <= 120
    opened = page.inner_text("#now")
    page.click(".battles a >> nth=0")
    clicked = page.inner_text("#now")
    page.reload()
    assert page.inner_text("#now") == clicked != opened
    page.goto(page.url.partition("#")[0] + "#frame=2400")
    page.wait_for_selector("#now:has-text('frame 2400')")


def test_pointing_at_the_players_start_names_what_stands_there(show):
    recording = read_recording(RUSH)
    page = show(game_page("game.npz", recording, load_model(), player=1))
    page.locator("#slider").fill("1")
    (x, y), size = recording.header.players[1].start, page.locator("#seen-map").bounding_box()
    across, down = x / 32 / recording.header.map.width, y / 32 / recording.header.map.height
    page.locator("#seen-map").hover(position={"x": across * size["width"], "y": down * size["height"]})
    assert page.inner_text("#pointed") == "The player's nexus"


def test_a_one_sided_game_on_a_phone_shows_no_truth_and_its_names_stay_text(show):
    page = show(game_page(MARKUP, fog_view(with_markup_for_names(RUSH), 0), load_model()), **PHONE)
    assert drawn_charts(page) == GAME_CHARTS
    assert page.locator("#true-map, img").count() == 0
    assert "really" not in page.inner_text("main")
    assert page.inner_text("h1").count(MARKUP) == 2
    assert MARKUP in page.inner_text(".facts") and MARKUP in page.inner_text("nav") and MARKUP in page.title()
    assert fits_its_width(page) and cells_without_a_heading(page) == []
    assert page.locator(".summary").bounding_box()["y"] < page.locator(".maps").bounding_box()["y"]
    assert page.locator("h1 bdi").all_inner_texts() == [f"{MARKUP} (player {at})" for at in (0, 1)]

    ink = "charts.values().next().value.cursor.line_color"
    dark = page.evaluate(ink)
    page.emulate_media(color_scheme="light")
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert page.evaluate(ink) != dark


def test_a_replay_shows_its_builds_and_says_what_it_lacks(show):
    game = parse_game(writer.replay([*writer.opening(0), *writer.opening(1, writer.ZERG)]))
    page = show(game_page("game.rep", game, load_model()), **PHONE)
    assert drawn_charts(page) == {"production-0", "production-1"}
    assert "need a recording" in page.inner_text(".notice")
    assert "Barracks" in page.locator(".aligned").first.text_content()
    assert page.locator("#slider").count() == 0
    assert fits_its_width(page)


def test_the_models_page_shows_each_side_and_marks_thin_cells(show):
    model = load_model()
    outline = outline_model(model)
    meta = [msgspec.structs.replace(tally, group=MARKUP) if tally.by == "map" else tally for tally in model.meta]
    page = show(model_page("model.npz", msgspec.structs.replace(model, meta=meta)), **PHONE)
    for side in "PvT", "ZvZ":
        page.click(f"#sides [value={side}]")
        panel = page.locator(f"[data-side={side}]")
        panel.wait_for()
        assert drawn_charts(page) == {f"tree-{side}", f"years-{side}", "calibration-fog", "calibration-full"}
        text = panel.inner_text()
        assert all(opening.name in text for opening in model.sides[side].catalogue.openings)
        assert all(each.name in text for phase in model.sides[side].phases for each in phase.archetypes)
        assert MARKUP in panel.text_content()
        assert fits_its_width(page)
        replies = panel.locator("[data-reply]").evaluate_all("(cells) => cells.map((cell) => cell.dataset.reply)")
        assert replies == [row["best_reply"] or "" for row in outline["sides"][side]["payoffs"]["rows"]]
        thin = [each.games < THIN_GAMES for each in model.sides[side].catalogue.openings if each.typical]
        assert panel.locator("section").first.locator("h4 .tag").count() == sum(thin)

    assert cells_without_a_heading(page) == []
    records = re.findall(r"won (?:about )?(\d+) of (\d+) games?", page.text_content("main"))
    assert records and all(2 * int(won) > int(games) >= 3 for won, games in records)

    # The rows' names stay on top of the payoffs that scroll under them.
    name = panel.locator(".heat tr:nth-child(2) th").first
    name.evaluate("(name) => { name.scrollIntoView({block: 'center'}); name.closest('.scroll').scrollLeft = 70 }")
    assert name.evaluate("""(name) => {
        const {left, top, width, height} = name.getBoundingClientRect();
        const at = (down) => document.elementFromPoint(left + width - 20, top + height * down);
        return [0.2, 0.5, 0.8].every((down) => at(down) == name);
    }""")
    cells = page.locator("[data-games]").evaluate_all(
        "(cells) => cells.map((cell) => [Number(cell.dataset.games), getComputedStyle(cell).backgroundImage != 'none'])"
    )
    assert {(games < THIN_GAMES, hatched) for games, hatched in cells} == {(True, True), (False, False)}
    assert page.locator("img").count() == 0
