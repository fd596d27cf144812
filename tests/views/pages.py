"""What the tests of pages share."""

from dataclasses import replace
from pathlib import Path

import msgspec

from comsat.game.recording import read_recording

SAMPLES = Path(__file__).parents[1] / "samples"
RUSH = SAMPLES / "ec9b286d44.npz"  # player 1 builds gateways mid-map, which player 0 never finds
LONGER = SAMPLES / "0e634c4f88.npz"  # Terran against mutalisks
PATIENCE = 120_000  # milliseconds; only a hang uses them up
PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
MARKUP = '</script><img src=x onerror="alert(1)">{{ 7*7 }}$$x$$<!--'


def with_markup_for_names(path):
    recording = read_recording(path)
    header, change = recording.header, msgspec.structs.replace
    players = tuple(change(player, name=MARKUP) for player in header.players)
    return replace(recording, header=change(header, players=players, map=change(header.map, name=MARKUP)))


class Tab:
    def __init__(self, browser, url, within=None, **options):
        self.page, self.problems = browser.new_page(**options), []
        self.page.set_default_timeout(PATIENCE)
        self.page.on("console", lambda line: line.type in ("error", "warning") and self.problems.append(line.text))
        self.page.on("pageerror", lambda error: self.problems.append(error.stack))
        self.page.on(
            "request",
            lambda asked: asked.url.startswith(within or url.partition("#")[0]) or self.problems.append(asked.url),
        )
        self.page.goto(url)


def drawn_charts(page):
    """The names of the charts on show, once each has paint on its canvas."""
    page.evaluate("Promise.all([...charts.values()].map(async (chart) => (await chart.shown).ready))")
    painted = """(element) => charts.get(element).shown.then(({canvas_view: {primary: {ctx: {canvas}}}}) => {
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        return copy.getImageData(0, 0, canvas.width, canvas.height).data.some((byte) => byte);
    })"""
    shown = page.locator("[data-chart]:visible").all()
    return {chart.get_attribute("data-chart") for chart in shown if chart.evaluate(painted)}


def picture(page, canvas):
    return page.locator(canvas).evaluate("(canvas) => canvas.toDataURL()")


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def cells_without_a_heading(page):
    """On a phone, a wide table's rows become cards. Each cell but the first, which names the row, needs its own."""
    return page.evaluate("""[...document.querySelectorAll("table:has(th)")]
        .filter((table) => getComputedStyle(table.querySelector("tr")).display == "none")
        .flatMap((table) => [...table.querySelectorAll("td:not(:first-child, :empty)")])
        .filter((cell) => getComputedStyle(cell, "::before").content == "none")
        .map((cell) => cell.outerHTML)""")
