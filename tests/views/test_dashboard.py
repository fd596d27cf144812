"""The dashboard, with real sockets, processes and a browser."""

import http.client
import json
import re
import socket
import subprocess
import threading
import time
from urllib.parse import urlsplit

import msgspec
import psutil
import pytest

from comsat.agent.agent import Agent, advise
from comsat.agent.reports import Rush
from comsat.bridge.client import Client
from comsat.errors import ComsatError
from comsat.game.fog import play, setup_of
from comsat.game.recording import read_recording
from comsat.models.model import load_model
from comsat.views.dashboard.events import Advanced, Ended, Started
from comsat.views.dashboard.feed import MAX_WAITING, Dashboard
from comsat.views.dashboard.games import KEPT_GAMES, SILENT_SECONDS
from comsat.views.dashboard.web import open_site
from tests.bots.processes import COMSAT, free_address, read_line
from tests.views.pages import (
    MARKUP,
    PATIENCE,
    PHONE,
    RUSH,
    drawn_charts,
    fits_its_width,
    picture,
    with_markup_for_names,
)


class Served:
    def __init__(self):
        self.address = free_address()
        command = [*COMSAT, "serve", "--address", self.address, "--dashboard-port", "0", "--no-record", "--no-memory"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url = read_line(self.process).split()[-1]
        assert read_line(self.process).startswith("Listening on")
        self.children = psutil.Process(self.process.pid).children(recursive=True)

    def client(self):
        return Client(self.address, timeout=PATIENCE / 1000)


@pytest.fixture(scope="module")
def served():
    server = Served()
    yield server
    server.process.kill()
    server.process.communicate()
    # Even a server that is killed leaves nothing behind.
    until(lambda: not any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in server.children))


def until(condition):
    deadline = time.monotonic() + PATIENCE / 1000
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def get(url, path, headers=None):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=PATIENCE / 1000)
    try:
        connection.request("GET", path, headers=headers or {})
        response = connection.getresponse()
        return response.status, response.read(), response.headers
    finally:
        connection.close()


def listed(url):
    return json.loads(get(url, "/games")[1])


def test_the_page_follows_games_sent_through_the_socket(served, open_tab):
    page, recording = open_tab(served.url), with_markup_for_names(RUSH)
    page.wait_for_selector("#status:has-text('0 in progress')")
    setup = setup_of(recording, 0, hide_race=True)
    stretches = play(recording, setup, step=100)

    def send(client, last):
        reports = []
        for frame, rows in stretches:
            reports += client.update(frame, rows)
            if frame >= last:
                break
        return reports

    with served.client() as client:
        client.start(setup)
        report = send(client, 500)[-1]
        page.wait_for_selector("#now:has-text('frame 480')")
        assert f"{report.win_probability:.0%} under fog" in page.text_content("#gauges")
        assert "Random" in page.inner_text("h1") and "In progress" in page.inner_text("#state")
        assert page.inner_text("h1").count(MARKUP) == 2 and page.locator("img, #true-map").count() == 0
        early = picture(page, "#seen-map")

        send(client, 3600)
        page.wait_for_selector("#now:has-text('frame 3600')")
        assert "Protoss" in page.inner_text("h1") and picture(page, "#seen-map") != early

        # A reader who has gone back, or unfolded something, is left there.
        page.locator("#slider").fill("2")
        page.click("[data-key='0-all'] summary")
        send(client, recording.header.frames)
        client.end(winner=1)
        page.wait_for_selector("#result:has-text('We lost')")
        assert page.inner_text("#now") == "0:20 frame 480" and picture(page, "#seen-map") == early
        assert page.locator("[data-key='0-all'][open] summary:focus").count() == 1
        assert drawn_charts(page) == {"odds", "attack", "facts", "belief", "scouting", "threats", "army"}

        full = setup_of(recording, 1, "full")
        client.start(full)
        page.locator("#slider").fill("1")
        client.update(2880, next(recording.rows.split([2880])))
        page.wait_for_selector("#onward:has-text('newer game')")
        assert page.inner_text("#now") == "0:10 frame 240"
        page.click("#onward")
        page.wait_for_selector("#true-map")
        assert page.inner_text("#news") == "New game"
        assert "in the full view" in page.inner_text("#gauges") and "under fog" not in page.inner_text("main")
        assert drawn_charts(page) and page.evaluate("Bokeh.documents.length == charts.size")
        assert "is playing" in page.inner_text(".summary") and "Why we" not in page.inner_text("main")
        assert not re.search("missed it|did not come|false alarm|never seen:|never saw", page.text_content("main"))
        client.end()

    page.select_option("#games", index=page.locator("#games option").count() - 2)
    page.wait_for_selector(f"#now:has-text('frame {recording.header.frames}')")
    picked = page.inner_text("#games option:checked")
    assert re.match(rf"\d\d:\d\d · .* · {re.escape(MARKUP)} · lost at 3:05", picked)
    page.reload()
    page.wait_for_selector(f"#now:has-text('frame {recording.header.frames}')")
    assert page.inner_text("#games option:checked") == picked


class Site:
    """The dashboard's web server in this process, so that a test can say how long ago a bot was heard."""

    def __init__(self, port=0):
        self.server = open_site(port, load_model())
        self.url = f"http://127.0.0.1:{self.server.server_address[1]}/"
        threading.Thread(target=self.server.serve_forever, args=(0.05,), daemon=True).start()

    def start(self, game, frames, **said):
        recording = read_recording(RUSH)
        setup, (rows,) = setup_of(recording, 0), recording.rows.split([frames])
        reports = msgspec.json.encode(
            [msgspec.structs.replace(each, **said) for each in Agent(setup).update(frames, rows)]
        )
        self.server.games.take(Started(game, setup))
        self.server.games.take(Advanced(game, frames, [table.tobytes() for table in rows], reports))
        return [*self.server.games.shown().values()][-1]

    def close(self):
        self.server.shutdown()
        self.server.server_close()


def test_the_page_tells_the_truth_about_each_games_state(browser):
    site, page = Site(), browser.new_page()
    page.set_default_timeout(PATIENCE)
    first = site.start("first", 240)
    page.goto(site.url)
    page.wait_for_selector("#result:has-text('In progress')")
    first.heard -= SILENT_SECONDS
    page.wait_for_selector("#result:has-text('No word from the bot')")

    site.start("second", 480)
    page.wait_for_selector("#now:has-text('frame 480')")
    site.start("third", 720)
    page.wait_for_selector("#status:has-text('2 in progress, 1 silent')")
    site.server.games.take(Ended("second", 0))
    page.wait_for_selector("#result:has-text('won')")
    assert "frame 480" in page.inner_text("#now") and "won at 0:20" in page.inner_text("#ended")
    page.evaluate("shown.heldUntil = 0")
    page.wait_for_selector("#now:has-text('frame 720')")

    site.close()
    page.wait_for_selector("#result:has-text('does not answer')")
    site = Site(urlsplit(site.url).port)
    page.wait_for_selector("#result:has-text('no longer has this game')")
    site.start("third", 960)
    page.wait_for_selector("#now:has-text('frame 960')")
    assert page.inner_text("#result") == "In progress"
    site.close()
    page.context.close()


def test_the_advice_and_the_state_stay_in_sight_and_a_reload_keeps_only_a_moment_in_the_past(browser):
    site, page = Site(), browser.new_page(**PHONE)
    page.set_default_timeout(PATIENCE)
    site.start("first", 720, rush=Rush(probability=0.9, alarm=True, reason="gateway seen"), risk=0.7)
    page.goto(site.url)
    page.wait_for_selector("#now:has-text('frame 720')")
    urgent = page.locator("#gauges .urgent")
    assert urgent.locator("b").all_inner_texts() == ["ALARM", "70%"] and "gateway seen" in page.inner_text("#advice")
    assert urgent.first.bounding_box()["y"] < PHONE["viewport"]["height"] / 2 and fits_its_width(page)

    page.locator("#slider").fill("1")
    page.reload()
    page.wait_for_selector("#now:has-text('frame 240')")
    page.click("#onward")
    assert "frame 720" in page.inner_text("#now") and "frame" not in page.url

    page.evaluate("scrollTo(0, 900)")
    site.server.games.take(Ended("first", 1))
    site.start("second", 480)
    page.wait_for_selector("#result:has-text('We lost')")
    page.evaluate("shown.heldUntil = touched = 0")
    page.wait_for_selector("#onward:has-text('newer game')")
    assert 0 <= page.locator("#result").bounding_box()["y"] < 100 and "frame 720" in page.inner_text("#now")
    page.evaluate("scrollTo(0, 0)")
    page.wait_for_selector("#now:has-text('frame 480')")

    with site.server.games._lock:  # so it takes requests, and answers none
        page.wait_for_selector("#result:has-text('does not answer')")
    page.wait_for_selector("#result:has-text('In progress')")
    page.context.close()
    site.close()


def test_the_usual_port_is_taken_again_after_a_restart_and_a_second_server_finds_another(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        monkeypatch.setattr("comsat.views.dashboard.web.USUAL_PORT", usual := free.getsockname()[1])
    for _ in range(2):
        with open_site(None, load_model()) as first, open_site(None, load_model()) as second:
            assert first.server_address[1] == usual != second.server_address[1]


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/games", {}, 200),
        ("/games", {"Host": "localhost:9", "Origin": "http://localhost:9", "Sec-Fetch-Site": "same-origin"}, 200),
        ("/", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ("/", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ("/", {"Host": "rebound.example"}, 403),
        ("/games", {"Host": "localhost.rebound.example"}, 403),
        ("/games", {"Origin": "http://other.example"}, 403),
        ("/games", {"Origin": "null"}, 403),
        ("/games", {"Sec-Fetch-Site": "same-site"}, 403),
        ("/games/unknown", {}, 404),
    ],
)
def test_it_answers_only_its_own_page(served, path, headers, status):
    assert urlsplit(served.url).hostname == "127.0.0.1"
    answered, _, answer = get(served.url, path, headers)
    assert answered == status
    assert "Access-Control-Allow-Origin" not in answer and answer["Cross-Origin-Resource-Policy"] == "same-origin"


def test_a_page_from_elsewhere_cannot_read_it(served, browser, tmp_path):
    (tmp_path / "other.html").write_text("<p>Another site")
    page = browser.new_page()
    page.goto((tmp_path / "other.html").as_uri())
    read = "(url) => fetch(url).then((response) => response.text(), () => 'refused')"
    assert page.evaluate(read, served.url + "games") == "refused"
    page.context.close()


def test_advice_goes_on_while_a_browser_stalls_and_the_dashboard_is_frozen(served):
    recording = read_recording(RUSH)
    setup, address = setup_of(recording, 0), urlsplit(served.url)
    with socket.create_connection((address.hostname, address.port)) as stalled, served.client() as client:
        stalled.sendall(f"GET / HTTP/1.0\r\nHost: {address.netloc}\r\n\r\n".encode())
        assert get(served.url, "/games")[0] == 200
        for child in served.children:
            child.suspend()
        try:
            for _ in range(5):  # more than a pipe holds
                client.start(setup)
                reports = [report for frame, rows in play(recording, setup) for report in client.update(frame, rows)]
                client.end()
        finally:
            for child in served.children:
                child.resume()
    assert reports == list(advise(recording, setup, load_model()))


def test_a_thousand_games_and_a_dashboard_that_falls_behind_leave_only_the_last_few():
    recording = read_recording(RUSH)
    setup = setup_of(recording, 0)
    (frame, rows), report = next(play(recording, setup)), next(advise(recording, setup, load_model()))

    def watch(game, end=True):
        dashboard.started(game, setup)
        dashboard.advanced(game, frame, rows, [report])
        if end:
            dashboard.ended(game, 0)

    with Dashboard(0) as dashboard:
        watch("cut off", end=False)
        until(lambda: listed(dashboard.url))
        process = psutil.Process(dashboard.process.pid)
        process.suspend()
        for game in range(1000):
            watch(str(game))
        dashboard.ended("cut off", None)
        assert dashboard._waiting.qsize() <= MAX_WAITING + 2 and not dashboard._unsent
        process.resume()
        until(dashboard._waiting.empty)
        watch("last")
        until(lambda: [game["state"] for game in listed(dashboard.url)] == ["over"] * KEPT_GAMES)
        assert "won" in json.loads(get(dashboard.url, f"/games/{listed(dashboard.url)[0]['key']}")[1])["html"]
    assert not dashboard.process.is_alive()


def test_a_port_that_is_taken_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(ComsatError, match=f"cannot listen on port {port}"):
            Dashboard(port)
