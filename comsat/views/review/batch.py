"""Files in, and each game's result and page out: in parallel, and only what is new."""

import gc
import hashlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import joblib

from comsat.errors import ComsatError, naming
from comsat.game.recording import Recording
from comsat.game.summary import summarise
from comsat.models.model import Model, load_model
from comsat.replays.games import parse_game
from comsat.replays.sources import Source
from comsat.review.account import Account
from comsat.review.cache import ResultCache
from comsat.review.distinct import distinct_games
from comsat.review.facts import with_facts
from comsat.review.results import FileResults, GameResult, result_of, sites_of
from comsat.review.timeline import timeline_of
from comsat.views.review.folder import ReviewFolder
from comsat.views.story.page import builds_only, page_of, tell

_FEWEST_FOR_WORKERS = 12  # starting one costs as much as a few games
_ID_DIGITS = 6
_COPY = "second copy of a game"


@cache
def _model_of(path: str | None, facts: str) -> Model:
    """Once in each process. The collector would else look through all that is loaded again and again."""
    model = with_facts(load_model(path), facts)
    gc.set_threshold(100_000)
    return model


@dataclass
class Batch:
    games: list[GameResult] = field(default_factory=list)  # in the order of their files
    names: Counter[str] = field(default_factory=Counter)  # of all players, with their files
    skipped: Counter[str] = field(default_factory=Counter)
    errors: dict[str, str] = field(default_factory=dict)  # by file
    pages: set[str] = field(default_factory=set)  # second copies have theirs too
    newly_read: int = 0


@dataclass(frozen=True)
class Reviewer:
    """`me` has the bot's names, in `casefold`. With no `folder`, no pages are drawn."""

    me: frozenset[str]
    model: str | None
    facts: str
    cache: ResultCache
    folder: ReviewFolder | None

    def read_all(self, sources: Sequence[Source], jobs: int, on_file: Callable[[], object]) -> Batch:
        batch, files, missing = Batch(), dict[str, FileResults | None](), []
        for source in sources:
            try:
                digest = hashlib.sha256(source.read()).hexdigest()[:32]
            except ComsatError as error:
                batch.errors[source.name] = str(error)
            else:
                if digest in files:
                    batch.skipped[_COPY] += 1
                elif (known := self._known(source, digest)) is not None:
                    files[digest] = known
                else:
                    files[digest] = None
                    missing.append((source, digest))
                    continue
            on_file()
        batch.newly_read = len(missing)
        parallel = joblib.Parallel(jobs if len(missing) >= _FEWEST_FOR_WORKERS else 1, return_as="generator")
        done = parallel(joblib.delayed(self._read)(*each) for each in missing)
        for (source, digest), result in zip(missing, done, strict=True):
            if isinstance(result, str):
                batch.errors[source.name] = result
            else:
                files[digest] = self._named(result, source, digest)
            on_file()
        _gather([each for each in files.values() if each], batch)
        return batch

    def _known(self, source: Source, digest: str) -> FileResults | None:
        if (results := self.cache.get(digest)) is None:
            return None
        pages = [game.page or "" for game in self._named(results, source, digest).games]
        return results if not self.folder or all(map(self.folder.has, pages)) else None

    def _named(self, results: FileResults, source: Source, digest: str) -> FileResults:
        for game in results.games:
            game.file = source.name
            game.id = digest[:_ID_DIGITS] + f"-{game.player}" * (len(results.games) > 1)
            game.page = self.folder.page_name(source.name, digest, game.player) if self.folder else None
        return results

    def _read(self, source: Source, digest: str) -> FileResults | str:
        """Or what is wrong with the file. Each is cached as it is done, so an interruption loses none."""
        try:
            content = source.read()
            with naming(source.name):
                results = self._study(source, digest, content)
        except ComsatError as error:
            return str(error)
        self.cache.put(digest, results)
        return results

    def _study(self, source: Source, digest: str, content: bytes) -> FileResults:
        game, model = parse_game(content), _model_of(self.model, self.facts)
        summary = summarise(game) if isinstance(game, Recording) else game
        results = FileResults([player.name for player in summary.players], identity=summary.identity)
        mine = [at for at, name in enumerate(results.names) if name.casefold() in self.me]
        seats = [at for at in mine if summary.players[at].build is not None]
        if not seats or len(summary.players) != 2:
            results.skipped = "another's game" if not mine else "not a 1v1" if seats else "only the other player's view"
            return results
        for seat in seats:
            account = None
            if isinstance(game, Recording):
                account = Account(timeline_of(game, model, seat), summary.outcome.winner)
            results.games.append(result_of(summary, seat, model, account))
            results.sites.append(sites_of(summary, seat))
            if self.folder:
                story = tell(summary, model, account) if account else builds_only(summary, model, seat)
                page = page_of(Path(source.name).name, story, self.folder.stamp)
                self.folder.write(self.folder.page_name(source.name, digest, seat), page)
        return results


def _gather(files: list[FileResults], batch: Batch) -> None:
    kept = set(map(id, distinct_games(files)))
    for file in files:
        games = [game for game in file.games if id(game) in kept]
        batch.games += games
        batch.pages.update(game.page for game in file.games if game.page)
        batch.names.update(set(file.names))
        if not games:
            batch.skipped[file.skipped or _COPY] += 1
