"""One corpus from files of every kind: each game once, whatever could not be used counted by its reason."""

import heapq
import io
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import joblib

from comsat.errors import ComsatError, cause_of
from comsat.game.builds import Step
from comsat.game.clock import OPENING_FRAMES
from comsat.game.pressure import PRESSURE_VALUE
from comsat.game.rules import IS_BUILDING
from comsat.ladders.folder import LadderFolder
from comsat.ladders.marks import Mark, mark_of
from comsat.ladders.pairing import Member, pair
from comsat.replays.sources import Source
from comsat.storage import is_archive_of
from comsat.training.cache import ExampleCache, pack, unpack
from comsat.training.examples import GameExamples, extract_examples

# The models of state learn little more beyond this, and it bounds the memory.
MOST_GAMES_WITH_STATE = 1500
DUPLICATE = "second copy of a game"
MODEL = "model, which is no game"
_FEWEST_FOR_WORKERS = 16  # starting one costs as much as studying a few games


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
    ladder: LadderFolder | None = None,
) -> Corpus:
    """Without `whole_builds`, only the buildings of each opening are kept, which is a twentieth of the memory."""
    corpus = Corpus(errors=list(ladder.errors.values()) if ladder else [])
    games: dict[str, GameExamples] = {}
    marks: dict[str, Mark] = {}
    files: list[tuple[str, str]] = []  # each one's digest and name
    with_state: list[str] = []
    for name, game in _extracted(sources, corpus, jobs, whole_builds):
        on_file()
        if game == MODEL:
            corpus.skipped[MODEL] += 1
        elif isinstance(game, str):
            corpus.errors.append(game)
        elif game.summary.unfit:
            corpus.skipped[game.summary.unfit] += 1
        else:
            files.append((game.digest, name))
            if game.digest in games:
                continue
            marks[game.digest] = mark_of(game.summary)
            games[game.digest] = game if whole_builds else _opening_only(game, is_decided=False)
            if game.vectors:
                heapq.heappush(with_state, game.digest)
            if len(with_state) > most_with_state:
                dropped = games[heapq.heappop(with_state)].without_states()
                games[dropped.digest] = dropped if whole_builds else _opening_only(dropped)
    files.sort()
    pairing = pair([name for _, name in files], [marks[digest] for digest, _ in files], ladder)
    examples = [games[digest] for digest, _ in files]
    distinct = {game.digest: game for game in (_joined(members, examples) for members in pairing.games)}
    corpus.games = [game if whole_builds else _opening_only(game) for _, game in sorted(distinct.items())]
    corpus.skipped += Counter({DUPLICATE: len(files) - len(corpus.games)})
    return corpus


def weigh_by_date(games: Sequence[GameExamples], half_life_days: float) -> None:
    """A game that is one half-life older than the newest counts half. One with no date counts as the median one."""
    days = sorted(game.summary.date.toordinal() for game in games if game.summary.date)
    for game in games if days else ():
        day = game.summary.date.toordinal() if game.summary.date else days[len(days) // 2]
        game.weight = max(0.5 ** ((days[-1] - day) / half_life_days), 1e-6)


def _extracted(
    sources: Sequence[Source], corpus: Corpus, jobs: int, with_skill: bool
) -> Iterator[tuple[str, GameExamples | str]]:
    """Each source's name and game, or what is wrong with it. Each is cached at once, so an interruption loses none."""
    cache, missing = ExampleCache(with_skill), []
    for source in sources:
        try:
            key = cache.key_of(source)
        except ComsatError as error:
            yield source.name, str(error)
            continue
        if game := cache.get(key):
            yield source.name, game
        else:
            missing.append((key, source))
    corpus.newly_read = len(missing)
    parallel = joblib.Parallel(jobs if len(missing) >= _FEWEST_FOR_WORKERS else 1, return_as="generator_unordered")
    for key, name, result in parallel(
        joblib.delayed(_extract_file)(key, source.name, _read(source), with_skill) for key, source in missing
    ):
        if isinstance(result, bytes):
            cache.put(key, result)
        yield name, unpack(result) if isinstance(result, bytes) else result


def _read(source: Source) -> bytes | str:
    """Files are read here and not by the workers, which may be on other machines."""
    try:
        return source.read()
    except ComsatError as error:
        return str(error)


def _extract_file(key: str, name: str, content: bytes | str, with_skill: bool) -> tuple[str, str, bytes | str]:
    try:
        return key, name, content if isinstance(content, str) else pack(extract_examples(content, with_skill))
    except (ComsatError, MemoryError) as error:
        # The shell's "*.npz", or a zip of a folder, takes in the model that the last run wrote.
        is_model = isinstance(content, bytes) and is_archive_of("model", io.BytesIO(content))
        return key, name, MODEL if is_model else f"{name}: {cause_of(error)}"


def _opening_only(game: GameExamples, is_decided: bool = True) -> GameExamples:
    """A game with states also keeps its research, and its winner's army, which the army advice learns from."""

    def kept(step: Step, player: int) -> bool:
        if IS_BUILDING[step.type]:
            return step.frame < OPENING_FRAMES
        may_have_won = player == game.summary.outcome.winner or not is_decided
        return bool(game.vectors and may_have_won and PRESSURE_VALUE[step.type])

    players = tuple(
        replace(
            player,
            build=player.build and [step for step in player.build if kept(step, at)],
            research=player.research if game.vectors else [],
        )
        for at, player in enumerate(game.summary.players)
    )
    return replace(game, summary=replace(game.summary, players=players))


def _joined(members: list[Member], files: list[GameExamples]) -> GameExamples:
    """The file that tells most, with the game's winner, and the enemy's build from a replay if it lacks that."""
    best, game = members[0], files[members[0].at]
    players, starts = list(game.summary.players), dict(game.starts)
    for member in members[1:]:
        for at, player in enumerate(files[member.at].summary.players):
            seat = at ^ member.swapped ^ best.swapped
            if players[seat].build is None and player.build is not None:
                players[seat], starts[seat] = replace(player, name=players[seat].name), files[member.at].starts[at]
    summary = replace(game.summary, players=tuple(players), outcome=best.verdict.outcome)
    return replace(game, summary=summary, starts=starts)
