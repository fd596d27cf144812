"""One corpus from files of every kind: each game once, whatever could not be used counted by its reason."""

import heapq
import io
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import joblib

from comsat.errors import ComsatError, cause_of
from comsat.game.builds import Step
from comsat.game.clock import OPENING_FRAMES
from comsat.game.pressure import PRESSURE_VALUE
from comsat.game.rules import IS_BUILDING
from comsat.replays.sources import Source
from comsat.storage import is_archive_of
from comsat.training.cache import ExampleCache, pack, unpack
from comsat.training.examples import GameExamples, extract_examples

# The models of state learn little more beyond this, and it bounds the memory.
MOST_GAMES_WITH_STATE = 1500
DUPLICATE = "second copy of a game"
MODEL = "model, which is no game"
_FEWEST_FOR_WORKERS = 16  # starting one costs as much as studying a few games
_RICHEST_FIRST = ("recording", "rgd", "rep")


@dataclass
class Corpus:
    games: list[GameExamples] = field(default_factory=list)  # in an order that their names and places do not affect
    skipped: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    newly_read: int = 0


def load_corpus(
    sources: Sequence[Source],
    whole_builds: bool = False,
    jobs: int = -1,
    on_file: Callable[[], object] = lambda: None,
    most_with_state: int = MOST_GAMES_WITH_STATE,
) -> Corpus:
    """Without `whole_builds`, only the buildings of each opening are kept, which is a twentieth of the memory."""
    corpus = Corpus()
    games: dict[str, GameExamples] = {}
    with_state: list[str] = []
    for game in _extracted(sources, corpus, jobs, whole_builds):
        on_file()
        if game == MODEL:
            corpus.skipped[MODEL] += 1
        elif isinstance(game, str):
            corpus.errors.append(game)
        elif game.summary.unfit or game.digest in games:
            corpus.skipped[game.summary.unfit or DUPLICATE] += 1
        else:
            games[game.digest] = game if whole_builds else _opening_only(game)
            if game.vectors:
                heapq.heappush(with_state, game.digest)
            if len(with_state) > most_with_state:
                dropped = games[heapq.heappop(with_state)]
                dropped.vectors, dropped.arrivals, dropped.skill = {}, {}, None
                dropped.seen_starts, dropped.pressure = {}, {}
                games[dropped.digest] = dropped if whole_builds else _opening_only(dropped)
    corpus.games = sorted(_distinct(list(games.values())), key=lambda game: game.digest)
    corpus.skipped += Counter({DUPLICATE: len(games) - len(corpus.games)})
    return corpus


def weigh_by_date(games: Sequence[GameExamples], half_life_days: float) -> None:
    """A game that is one half-life older than the newest counts half. One with no date counts as the median one."""
    days = sorted(game.summary.date.toordinal() for game in games if game.summary.date)
    for game in games if days else ():
        day = game.summary.date.toordinal() if game.summary.date else days[len(days) // 2]
        game.weight = max(0.5 ** ((days[-1] - day) / half_life_days), 1e-6)


def _extracted(sources: Sequence[Source], corpus: Corpus, jobs: int, with_skill: bool) -> Iterator[GameExamples | str]:
    """Each source's game, or what is wrong with it. Each is cached as it is done, so an interruption loses none."""
    cache, missing = ExampleCache(with_skill), []
    for source in sources:
        try:
            key = cache.key_of(source)
        except ComsatError as error:
            yield str(error)
            continue
        if game := cache.get(key):
            yield game
        else:
            missing.append((key, source))
    corpus.newly_read = len(missing)
    parallel = joblib.Parallel(jobs if len(missing) >= _FEWEST_FOR_WORKERS else 1, return_as="generator_unordered")
    for key, result in parallel(
        joblib.delayed(_extract_file)(key, source.name, _read(source), with_skill) for key, source in missing
    ):
        if isinstance(result, bytes):
            cache.put(key, result)
        yield unpack(result) if isinstance(result, bytes) else result


def _read(source: Source) -> bytes | str:
    """Files are read here and not by the workers, which may be on other machines."""
    try:
        return source.read()
    except ComsatError as error:
        return str(error)


def _extract_file(key: str, name: str, content: bytes | str, with_skill: bool) -> tuple[str, bytes | str]:
    try:
        return key, content if isinstance(content, str) else pack(extract_examples(content, with_skill))
    except (ComsatError, MemoryError) as error:
        # The shell's "*.npz", or a zip of a folder, takes in the model that the last run wrote.
        is_model = isinstance(content, bytes) and is_archive_of("model", io.BytesIO(content))
        return key, MODEL if is_model else f"{name}: {cause_of(error)}"


def _opening_only(game: GameExamples) -> GameExamples:
    """A game with states also keeps its research, and its winner's army, which the army advice learns from."""

    def kept(step: Step, player: int) -> bool:
        if IS_BUILDING[step.type]:
            return step.frame < OPENING_FRAMES
        return bool(game.vectors and player == game.summary.outcome.winner and PRESSURE_VALUE[step.type])

    players = tuple(
        replace(
            player,
            build=player.build and [step for step in player.build if kept(step, at)],
            research=player.research if game.vectors else [],
        )
        for at, player in enumerate(game.summary.players)
    )
    return replace(game, summary=replace(game.summary, players=players))


def _distinct(games: list[GameExamples]) -> Iterator[GameExamples]:
    """Of the files that hold one game, the one that tells most."""
    identities: set[str] = set()
    alike: dict[Hashable, list[GameExamples]] = defaultdict(list)
    for game in sorted(
        games,
        key=lambda game: (
            _RICHEST_FIRST.index(game.summary.kind),
            game.winner is None,
            -game.summary.frames,
            game.digest,
        ),
    ):
        summary = game.summary
        others = alike[frozenset((player.race, player.start) for player in summary.players)]
        if summary.identity not in identities and not any(_same_in_another_kind(game, other) for other in others):
            yield game
            if summary.kind != _RICHEST_FIRST[-1]:
                others.append(game)
        if summary.identity:
            identities.add(summary.identity)


def _same_in_another_kind(game: GameExamples, other: GameExamples) -> bool:
    """Kinds of file share no id, but two games hardly ever last as long and put most buildings in the same places."""
    if game.summary.kind == other.summary.kind or abs(game.summary.frames - other.summary.frames) > 1440:
        return False
    ours, theirs = (
        {
            (step.type, step.x // 32, step.y // 32)
            for player in each.summary.players
            for step in player.build or []
            if step.frame < OPENING_FRAMES and IS_BUILDING[step.type]
        }
        for each in (game, other)
    )
    return len(ours & theirs) > 0.7 * len(ours | theirs)
