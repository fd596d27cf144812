"""Reports as they come, with only what changed since the last one."""

from collections.abc import Sequence

from comsat.agent.reports import Report
from comsat.game.clock import clock
from comsat.game.header import Setup
from comsat.game.outcome import Outcome
from comsat.models.openings.vocabulary import name_of
from comsat.views.terminal.console import console, plain
from comsat.views.topics import topics_of
from comsat.views.verdicts import result_of
from comsat.views.wording import distinct_names, race_name

_SUMMARY_FRAMES = 1440
_STYLES = {
    "rush": "bold red",
    "risk": "bold red",
    "attack": "bold red",
    "defend": "red",
    "orders": "red",
    "need": "red",
    "facts": "bold",
    "coming": "yellow",
    "research": "yellow",
}
_STYLES |= dict.fromkeys(("play", "build", "make", "scout"), "green")


class AdviceView:
    def __init__(self, file: str, setup: Setup) -> None:
        self._console = console()
        self._said: dict[str, object] = {}
        self._names = [player.name for player in setup.players]
        own, enemy = (setup.players[at] for at in (setup.player, 1 - setup.player))
        race = race_name(enemy.race)
        own_name, enemy_name = (distinct_names(self._names)[at] for at in (setup.player, 1 - setup.player))
        view = "under fog" if setup.view == "fog" else "in the full view, which no player has"
        self._console.print(plain(file), style="dim", soft_wrap=True)
        self._console.print(
            plain(f"Advising {own_name} ({own.race}) against {enemy_name} ({race}) on {setup.map.name}, {view}"),
            style="bold",
        )

    def show(self, report: Report) -> None:
        """A topic is shown when its gist changes. The odds and the army also come once a minute."""
        summary = report.frame % _SUMMARY_FRAMES == 0
        topics = topics_of(report)
        lines = {
            name: text
            for name, (gist, text) in topics.items()
            if text and (summary if gist is None else self._said.get(name) != gist)
        }
        self._said = {name: gist for name, (gist, _) in topics.items()}
        if lines or summary:
            factors = ", ".join(factor.text for factor in report.win_factors)
            self._console.print(
                f"\n{clock(report.frame):>5}  frame {report.frame}  win {report.win_probability:.0%}"
                + (f"  ({factors})" if factors else ""),
                style="cyan",
            )
            for topic, text in lines.items():
                self._console.print(plain(f"{topic:>13}  {text}"), style=_STYLES.get(topic), soft_wrap=True)

    def end(self, outcome: Outcome, enemy_opening: str | None, enemy_facts: Sequence[str] = ()) -> None:
        result = result_of(self._names, outcome) + "."
        hindsight = f" In hindsight, the enemy's opening was: {name_of(enemy_opening)}." if enemy_opening else ""
        self._console.print("\n" + plain(result + hindsight), style="bold")
        if enemy_facts:
            self._console.print(plain(f"Their true facts: {', '.join(enemy_facts)}"), soft_wrap=True)
