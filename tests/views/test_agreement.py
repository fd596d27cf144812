"""Over every finished game of bots, the parts of a page agree with each other, with the JSON, and with the rows."""

import html
import re
from collections import Counter

import numpy as np
import pytest

from comsat.game.clock import clock
from comsat.game.fog import fog_view
from comsat.game.outcome import outcome_of
from comsat.game.recording import read_recording
from comsat.game.rows import COMPLETED, GONE
from comsat.game.rules import CANONICAL, UNITS
from comsat.game.summary import summarise
from comsat.review.account import Account
from comsat.review.results import result_of
from comsat.review.timeline import GameTimeline, timeline_of
from comsat.views.story.page import live_parts, tell
from comsat.views.verdicts import FORECASTS, VERDICTS
from comsat.views.wording import label_of, plural

TYPES = {unit.name: id_ for id_, unit in UNITS.items()}
TIME = r"(\d+:\d\d)"
NOTICES = {
    "in_time": f"{TIME} ahead",
    "short": f"only {TIME} ahead",
    "late": f"{TIME} late",
    "withdrawn": f"withdrawn at {TIME}",
    "none": "no warning",
}
KNOWN = {
    "7c0b29bae1": ("workers", "Terran_SCV"),
    "ee7b04712c": ("air", "Protoss_Carrier", "11:42"),
    "791054367a": ("rush", "Zerg_Zergling"),
    "4a0f0370ee": ("rush", "Protoss_Zealot", "3:45"),
    "419b5b097f": ("rush", "Terran_Vulture", "4:26"),
    "cf408f72bc": None,
}


def words(markup):
    """As a reader sees them, without the frames."""
    text = re.sub(r"<[^>]+>", "", re.sub(r"\s*<small>(\(frame )?\d+\)?</small>", "", markup))
    return " ".join(html.unescape(text).split())


class Page:
    def __init__(self, markup):
        self._parts = dict(re.findall(r'(?s)data-part="([\w-]+)">(.*?)(?=data-part=|\Z)', markup))

    def text(self, part):
        return words(self._parts[part])

    def entries(self, part):
        return {
            name: words(body) for name, body in re.findall(r"(?s)<dt>(.*?)</dt>\s*<dd>(.*?)</dd>", self._parts[part])
        }

    def rows(self, part, marked=False):
        table = re.split("</table>|</section>", self._parts[part])[0]
        rows = re.findall(r"(?s)<tr([^>]*)>(.*?)</tr>", table)[1:]
        cells = (re.findall(r"(?s)<td[^>]*>(.*?)</td>", row) for about, row in rows if not marked or "marked" in about)
        return [[*map(words, each)] for each in cells]


def seconds(time):
    minutes, rest = time.split(":")
    return int(minutes) * 60 + int(rest)


def notice_in(sentence):
    """What a sentence about one warning comes to, in a table's words, and the time that it is set against."""
    event = re.search(rf"(?:our first loss [^,]*|it came|the first was \w+), at {TIME}", sentence)[1]
    if stood := re.match(rf"Comsat warned of .*? from {TIME}[^,]*, (only )?{TIME} before", sentence):
        assert seconds(stood[1]) + seconds(stood[3]) == seconds(event)
        assert seconds(stood[3]) <= 31 if stood[2] else seconds(stood[3]) >= 30
        return f"{stood[2] or ''}{stood[3]} ahead", event
    if withdrawn := re.search(rf"withdrew that at {TIME}", sentence):
        return f"withdrawn at {withdrawn[1]}", event
    assert sentence.startswith("Comsat did not warn")
    if late := re.search(rf"It warned only at {TIME}", sentence):
        minutes, rest = divmod(seconds(late[1]) - seconds(event), 60)
        return f"{minutes}:{rest:02} late", event
    return "no warning", event


def is_listed(name, notice, summary, titles=VERDICTS):
    (title,) = (titles[verdict] for verdict, pattern in NOTICES.items() if re.fullmatch(pattern, notice))
    return name in re.search(rf"{title}: (.*?)\.( |$)", summary)[1].split(", ")


def check_summary(page, result):
    summary, attacks = page.entries("summary"), page.rows("attack")
    starts = [row[0].split()[0] for row in attacks]
    assert ("Attacks" in summary) == bool(attacks) != ("No attack" in page.text("attack"))
    if len(attacks) == 1:
        start, sentence = re.match(rf"One, from {TIME}\. (.*)", summary["Attacks"]).groups()
        assert (start, notice_in(sentence)[0]) == (starts[0], attacks[0][4])
    elif attacks:
        assert summary["Attacks"].startswith(f"{len(attacks)}, ")
        assert all(is_listed(start, row[4], summary["Attacks"]) for start, row in zip(starts, attacks, strict=True))
    in_time = [alert.in_time for alert in result.alerts if alert.of in ("attack", "worker_rush")]
    assert in_time == [bool(re.fullmatch(f"{TIME} ahead", row[4])) for row in attacks]
    assert all(alert.peak < 0.5 for alert in result.alerts if alert.verdict in ("late", "none"))
    if rush := re.search(f"A rush arrived at {TIME}", summary.get("Rush", "")):
        assert seconds(starts[0]) <= seconds(rush[1]) and "false" not in summary["Rush"]
    for unit, *_, notice in page.rows("threats"):
        assert notice == "\N{EN DASH}" or is_listed(plural(unit.lower()), notice, summary["New units"], FORECASTS)
    spans = [[*map(seconds, re.findall(TIME, row[0]))] for row in attacks]
    for place, ours, _ in page.rows("battles"):
        if " our " in place and ours != "nothing" and int(ours.partition(":")[0].replace(",", "")) >= 200:
            start, end = map(seconds, re.findall(TIME, place))
            assert any(first <= start and end <= last for first, last in spans)


def check_post_mortem(page, case):
    told, summary = page.entries("post-mortem"), page.entries("summary")
    ((place, ours, _),) = page.rows("battles", marked=True)
    start, end = re.findall(TIME, place)
    assert start == clock(case.start) and f" at {start} The fight From {start} to {end} " in page.text("post-mortem")
    assert f"worth {ours.partition(':')[0]}," in told["The fight"]
    said = [notice_in(each) for each in re.findall(r"Comsat (?:warned|did not warn) .*?(?=Comsat|$)", told["Warning"])]
    if " our " in place:
        (attack,) = page.rows("attack", marked=True)
        assert said[-1] == (attack[4], attack[3].split()[0]) and said[-1][1] == clock(case.struck)
    if case.kind in ("air", "cloak"):
        (unit,) = (row for row in page.rows("threats") if row[0].lower() == label_of(case.unit))
        assert said[0] == (unit[-1], unit[-2])
        assert f"was seen at {unit[-3]}" in told["Scouting"] or case.foresight.killer_seen is None
    warning = case.foresight.warning
    assert bool(warning) == bool(said)
    assert not said or warning.in_time == bool(re.fullmatch(f"{TIME} ahead", said[0][0]))

    never = re.search(r"never seen: (.*)\.", summary["Scouting"])
    if (clue := case.foresight.clue) and never and label_of(clue.building) in never[1].split(", "):
        assert "was never seen" in told["Scouting"]
    looked = re.search(f"main by {TIME}", summary["Scouting"])
    if unseen := re.search(f"not seen half of their main by {TIME}", told["Scouting"]):
        assert not looked or seconds(looked[1]) > seconds(unseen[1])
    else:
        assert looked


def check_rows(recording, case):
    rows = recording.rows.units
    finished = rows[rows["flags"] & COMPLETED != 0]
    dead = finished[(finished["player"] == case.loser) & (finished["flags"] & GONE != 0)]
    types = CANONICAL[dead["type"][(dead["frame"] >= case.start) & (dead["frame"] <= case.end)]].tolist()
    died = Counter(UNITS[type_].name for type_ in types if UNITS[type_].value)
    assert all(name.startswith("Zerg") for name in Counter(case.lost) - died)  # which may die as they morph
    gone = rows["frame"][(rows["player"] == case.loser) & (rows["flags"] & GONE != 0)]
    assert np.isin([case.start, case.struck], gone).all() and case.struck <= case.start
    theirs = finished[(finished["player"] != case.loser) & (CANONICAL[finished["type"]] == TYPES[case.unit])]
    assert theirs["frame"][0] <= case.struck + 24


def check(recording, timeline, model):
    game = summarise(recording)
    account = Account(timeline, game.outcome.winner)
    page = Page(live_parts(tell(game, model, account))["html"])
    result = result_of(game, timeline.setup.player, model, account)
    check_summary(page, result)
    if result.post_mortem:
        check_post_mortem(page, result.post_mortem)
    return result.post_mortem


@pytest.mark.parametrize("first", range(4))
def test_no_two_parts_of_a_page_disagree(real_data, model, first):
    """Of each loser, and in one game of eight also of the loser's own recording and of the winner."""
    paths = sorted([*real_data.glob("bot-games/*.npz"), *real_data.glob("engine-games/*.npz")])[first::4]
    finished = [(path, game) for path in paths if outcome_of(game := read_recording(path)).independent]
    assert len(finished) > 20
    for number, (path, recording) in enumerate(finished):
        print(path.name)
        winner = outcome_of(recording).winner
        timeline = timeline_of(recording, model, 1 - winner)
        if case := check(recording, timeline, model):
            check_rows(recording, case)
        if known := KNOWN.get(path.stem):
            assert (case.kind, case.unit, clock(case.start))[: len(known)] == known
        assert (case is None) == (known is None) or path.stem not in KNOWN
        if number % 8 == 0:
            check(recording, timeline_of(recording, model, winner), model)
            alone, seen = fog_view(recording, 1 - winner), GameTimeline(timeline.setup, whole=False)
            seen.update(timeline.frame, alone.rows, timeline.reports)
            seen.finish()
            check(alone, seen, model)
