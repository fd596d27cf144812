"""Files in, and each game's result and page out: in parallel, and only what is new."""

import dataclasses
import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import joblib
from msgspec.structs import replace

from comsat.agent.history import PastGame
from comsat.errors import ComsatError, naming
from comsat.game.outcome import Outcome
from comsat.game.recording import Recording
from comsat.game.summary import GameSummary, summarise
from comsat.ladders.folder import LadderFolder
from comsat.ladders.marks import Mark, mark_of
from comsat.replays.games import parse_game
from comsat.replays.sources import Source
from comsat.review.account import Account
from comsat.review.cache import ResultCache
from comsat.review.distinct import Choice, bare_result, choose, name_alike, settled
from comsat.review.learning import remembered_in
from comsat.review.past_games import WATCHED
from comsat.review.results import FileResults, GameResult, result_of
from comsat.review.series import Series, digest_of
from comsat.review.timeline import timeline_of
from comsat.review.workers import FEWEST_FOR_WORKERS, worker_model
from comsat.views.review.folder import ReviewFolder
from comsat.views.story.page import builds_only, page_of, tell

_ID_DIGITS = 6
_COPY = "second copy of a game"
_NO_FILE = "game that only the results above this folder have; give them too, to count it"


@dataclass
class Batch:
    games: list[GameResult] = field(default_factory=list)  # in the order of their files
    unsaved: list[GameResult] = field(default_factory=list)  # that only a history knows of
    names: Counter[str] = field(default_factory=Counter)  # of all players, with their files
    skipped: Counter[str] = field(default_factory=Counter)
    errors: dict[str, str] = field(default_factory=dict)  # by file
    pages: set[str] = field(default_factory=set)  # second copies have theirs too
    newly_read: int = 0


class _Task(NamedTuple):
    """A file to study; and if its own account does not stand, the game's outcome and the bot's seat."""

    source: Source
    digest: str
    histories: dict[int, list[PastGame]]  # what the bot remembers, by its seat
    memory: str  # their digest
    ruling: tuple[Outcome, int] | None = None

    @property
    def key(self) -> str:
        if not (self.ruling or self.memory):
            return self.digest
        return hashlib.sha256(f"{self.digest}{self.ruling}{self.memory}".encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Reviewer:
    """`me` has the bot's names, in `casefold`. With no `folder`, no pages are drawn."""

    me: frozenset[str]
    model: str | None
    facts: str
    cache: ResultCache
    folder: ReviewFolder | None

    def seats(self, game: GameSummary) -> list[int]:
        return [at for at, player in enumerate(game.players) if player.name.casefold() in self.me]

    def read_all(
        self, ladder: LadderFolder, jobs: int, on_file: Callable[[], object], series: Series | None = None
    ) -> Batch:
        batch, tasks = Batch(errors=dict(ladder.errors)), []
        for source in ladder.games:
            histories = series.histories(source) if series else {}
            try:
                digest = hashlib.sha256(source.read()).hexdigest()[:32]
                tasks.append(_Task(source, digest, histories, digest_of(histories)))
            except ComsatError as error:
                batch.errors[source.name] = str(error)
                on_file()
        studied = self._study_all(tasks, batch, jobs, on_file)
        tasks = [task for task in tasks if task.key in studied]
        files = [(task.source.name, studied[task.key].mark) for task in tasks] + self._remembered(ladder, batch)
        choices = choose([name for name, _ in files], [mark for _, mark in files], ladder, self.me)
        chosen = {choice: _task_for(choice, tasks, studied) for choice in choices.games if choice.is_told}
        studied |= self._study_all([task for task in chosen.values() if task.ruling], batch, jobs, lambda: None)

        def result(choice: Choice) -> GameResult:
            name, mark = files[choice.at]
            game = bare_result(
                f"{name}#{mark.identity}" if mark.is_remembered else name, mark, choice.seat, choice.verdict
            )
            if (task := chosen.get(choice)) and (told := _game_in(studied.get(task.key), choice.seat)):
                whole = choice.whole and _game_in(studied[tasks[choice.whole[0]].key], choice.whole[1])
                game = settled(replace(told, file=name), choice.verdict, whole)
            return replace(game, game=mark.identity if mark.maker == "live" else None)

        batch.games = [*map(result, choices.games), *choices.results]
        batch.unsaved = [*map(result, choices.unsaved)]
        name_alike(batch.games)
        used = {choice.at for choice in choices.games}
        batch.skipped.update(studied[task.key].skipped or _COPY for at, task in enumerate(tasks) if at not in used)
        batch.skipped += Counter({_NO_FILE: choices.passed_over})
        batch.pages = {game.page for results in studied.values() for game in results.games if game.page}
        batch.names.update(
            name for _, mark in files[: len(tasks)] for name in {seat.name for seat in mark.seats} if name
        )
        batch.names |= Counter(bot for each in ladder.results.values() for bot in set(each.bots) if bot)
        return batch

    def _remembered(self, ladder: LadderFolder, batch: Batch) -> list[tuple[str, Mark]]:
        found = []
        for source in ladder.histories:
            try:
                found += [
                    (source.name, mark)
                    for game, mark in remembered_in(source, ladder, self.me)
                    if game.build != WATCHED
                ]
            except ComsatError as error:
                batch.errors[source.name] = str(error)
        return found

    def _study_all(
        self, tasks: list[_Task], batch: Batch, jobs: int, on_file: Callable[[], object]
    ) -> dict[str, FileResults]:
        studied, missing = {}, dict[str, _Task]()
        for task in tasks:
            if task.key not in studied and task.key not in missing:
                if (known := self._known(task)) is None:
                    missing[task.key] = task
                    continue
                studied[task.key] = known
            on_file()
        batch.newly_read += sum(not task.ruling for task in missing.values())
        parallel = joblib.Parallel(jobs if len(missing) >= FEWEST_FOR_WORKERS else 1, return_as="generator")
        for task, result in zip(
            missing.values(), parallel(map(joblib.delayed(self._read), missing.values())), strict=True
        ):
            if isinstance(result, str):
                batch.errors[task.source.name] = result
            else:
                studied[task.key] = self._named(result, task)
            on_file()
        return studied

    def _known(self, task: _Task) -> FileResults | None:
        if (results := self.cache.get(task.key)) is None:
            return None
        pages = [game.page or "" for game in self._named(results, task).games]
        return results if not self.folder or all(map(self.folder.has, pages)) else None

    def _named(self, results: FileResults, task: _Task) -> FileResults:
        for game in results.games:
            is_mirror = (
                all(seat.name.casefold() in self.me for seat in results.mark.seats) and results.mark.view is None
            )
            game.id = task.digest[:_ID_DIGITS] + f"-{game.player}" * is_mirror
            game.page = self.folder.page_name(task.source.name, task.key, game.player) if self.folder else None
        return results

    def _read(self, task: _Task) -> FileResults | str:
        """Or what is wrong with the file. Each is cached as it is done, so an interruption loses none."""
        try:
            content = task.source.read()
            with naming(task.source.name):
                results = self._study(task, content)
        except ComsatError as error:
            return str(error)
        self.cache.put(task.key, results)
        return results

    def _study(self, task: _Task, content: bytes) -> FileResults:
        game, model = parse_game(content), worker_model(self.model, self.facts)
        summary = summarise(game) if isinstance(game, Recording) else game
        results = FileResults(mark_of(summary))
        mine = self.seats(summary)
        if task.ruling:
            summary, mine = dataclasses.replace(summary, outcome=task.ruling[0]), [task.ruling[1]]
        seats = [at for at in mine if summary.players[at].build is not None]
        if not seats or len(summary.players) != 2:
            results.skipped = "another's game" if not mine else "not a 1v1" if seats else "only the other player's view"
            return results
        # No fight decided a game that a ladder ruled on.
        winner = None if summary.outcome.basis == "ruling" else summary.outcome.winner
        for seat in seats:
            history = task.histories.get(seat, ())
            account = Account(timeline_of(game, model, seat, history), winner) if isinstance(game, Recording) else None
            results.games.append(result_of(summary, seat, model, account))
            if self.folder:
                story = tell(summary, model, account) if account else builds_only(summary, model, seat)
                page = page_of(Path(task.source.name).name, story, self.folder.stamp)
                self.folder.write(self.folder.page_name(task.source.name, task.key, seat), page)
        return results


def _task_for(choice: Choice, tasks: list[_Task], studied: dict[str, FileResults]) -> _Task:
    """A file is studied again if another file or the ladder overrules it, or knows the bot by another name."""
    task = tasks[choice.at]
    own, outcome = studied[task.key].mark.outcome, choice.verdict.outcome
    stands = own == outcome or (own.independent and outcome.independent and own.winner == outcome.winner)
    return task if stands and _game_in(studied[task.key], choice.seat) else task._replace(ruling=(outcome, choice.seat))


def _game_in(results: FileResults | None, seat: int) -> GameResult | None:
    return next((game for game in results.games if game.player == seat), None) if results else None
