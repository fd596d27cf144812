"""Reports as they come, with only what changed since the last one."""

from comsat.agent.reports import Report
from comsat.game.clock import clock
from comsat.game.header import Setup
from comsat.game.outcome import Outcome
from comsat.game.rules import UNITS
from comsat.models.openings.vocabulary import name_of
from comsat.views.terminal.console import console, plain
from comsat.views.verdicts import result_of

_LABELS = {unit.name: unit.label for unit in UNITS.values()}
_SUMMARY_FRAMES = 1440
_STYLES = {"enemy": "bold", "coming": "yellow", "need": "red", "play": "green", "build": "green", "make": "green"}


class AdviceView:
    def __init__(self, file: str, setup: Setup) -> None:
        self._console = console()
        self._said: dict[str, object] = {}
        self._names = [player.name for player in setup.players]
        own, enemy = (setup.players[at] for at in (setup.player, 1 - setup.player))
        race = "Random" if enemy.race == "Unknown" else enemy.race
        view = "under fog" if setup.view == "fog" else "in the full view, which no player has"
        self._console.print(plain(file), style="dim", soft_wrap=True)
        self._console.print(
            plain(f"Advising {own.name} ({own.race}) against {enemy.name} ({race}) on {setup.map.name}, {view}"),
            style="bold",
        )

    def show(self, report: Report) -> None:
        """A topic is shown when its gist changes. The odds and the army also come once a minute."""
        summary = report.frame % _SUMMARY_FRAMES == 0
        lines = {
            topic: text
            for topic, (gist, text) in _topics(report).items()
            if text and (self._said.get(topic) != gist or (summary and gist is None))
        }
        self._said |= {topic: gist for topic, (gist, _) in _topics(report).items()}
        if lines or summary:
            factors = ", ".join(factor.text for factor in report.win_factors)
            self._console.print(
                f"\n{clock(report.frame):>5}  frame {report.frame}  win {report.win_probability:.0%}"
                + (f"  ({factors})" if factors else ""),
                style="cyan",
            )
            for topic, text in lines.items():
                self._console.print(plain(f"{topic:>13}  {text}"), style=_STYLES.get(topic), soft_wrap=True)

    def end(self, outcome: Outcome, enemy_opening: str | None) -> None:
        result = result_of(self._names, outcome) + "."
        hindsight = f" In hindsight, the enemy's opening was: {name_of(enemy_opening)}." if enemy_opening else ""
        self._console.print("\n" + plain(result + hindsight), style="bold")


def _topics(report: Report) -> dict[str, tuple[object, str]]:
    """For each topic, its gist and its words."""
    frame, response = report.frame, report.response
    likeliest = [opening for opening in report.openings[:3] if opening.probability >= 0.1] or report.openings[:1]
    coming = [
        threat for threat in report.threats if 0.3 <= threat.probability < 1 and threat.earliest_frame is not None
    ]
    needs = {
        need: at
        for need, at in (("detection", report.deadlines.detection), ("anti-air", report.deadlines.anti_air))
        if at is not None
    }
    army = sorted(report.army.items(), key=lambda item: -item[1])
    return {
        "enemy": (
            (likeliest[0].id, round(likeliest[0].probability * 5)),
            " | ".join(f"{opening.name} {opening.probability:.0%}" for opening in likeliest),
        ),
        "because": (report.reason.split("no natural")[0], report.reason),
        "coming": (
            {threat.unit for threat in coming if threat.probability >= 0.5},
            ", ".join(
                f"{_LABELS[threat.unit]} {threat.probability:.0%} ({_when(threat.earliest_frame or 0, frame)})"
                for threat in coming
            ),
        ),
        "need": (
            {need: (at <= frame, at <= frame + 2880) for need, at in needs.items()},
            ", ".join(
                f"{need} " + ("now" if at <= frame else f"by {clock(at)} (frame {at})") for need, at in needs.items()
            ),
        ),
        "their army": (None, ", ".join(f"{count:.0f} {_LABELS[name]}" for name, count in army if count > 0.5)),
        "play": (response.opening, f"{response.name}: {response.reason}"),
        "build": (response.build, f"{response.build}: {response.build_reason}" if response.build else ""),
        "make": (
            None,
            ", ".join(f"{count} {_LABELS[name]}" for name, count in response.army.items()) + f": {response.army_reason}"
            if response.army
            else "",
        ),
    }


def _when(earliest: int, now: int) -> str:
    return "may be out" if earliest <= now else f"from {clock(earliest)}"
