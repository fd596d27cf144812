"""Build orders, each aligned with the openings that it is most like."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from comsat.game.builds import Step
from comsat.game.clock import FRAME_SECONDS
from comsat.game.rules import RACES, UNITS, Race
from comsat.game.summary import GameSummary, PlayerSummary
from comsat.models.alignment import score_matrix, similarity_matrix
from comsat.models.alignment.path import align
from comsat.models.model import Model, side_name
from comsat.models.ontology import GAP
from comsat.models.openings.catalogue import Catalogue, Opening, TypicalStep
from comsat.models.openings.symbols import alphabet_of
from comsat.models.openings.vocabulary import name_of, other_id
from comsat.review.facts import true_facts
from comsat.views.pages.scene import Lanes, Scene
from comsat.views.wording import capital, when

_NEAREST = 3
_SLACK_SECONDS = 5  # an opening of few games has next to no spread


class Pair(NamedTuple):
    """One column of an alignment. Either side may be missing."""

    label: str
    played: int | None
    typical: TypicalStep | None
    remark: str

    @property
    def matched(self) -> bool:
        return self.played is not None and self.typical is not None

    @property
    def frame(self) -> int:
        return self.played or (self.typical.frame if self.typical else 0)


class Likeness(NamedTuple):
    opening: Opening
    similarity: float
    score: int
    pairs: list[Pair]
    side: str | None = None  # the other matchup whose games these are, if this one has none


class BuildOrder(NamedTuple):
    player: int
    opening: Opening | None  # the model's label
    nearest: list[Likeness]
    steps: list[tuple[int, str]]  # all that was started, research too
    facts: list[str]  # those that are true of it


def build_orders(game: GameSummary, model: Model) -> list[BuildOrder]:
    """Of each player whose build the file holds. Only a 1v1 has openings."""
    orders = []
    for at, player in enumerate(game.players):
        if player.build is None:
            continue
        opening, nearest, facts = None, [], true_facts(game, at, model) if len(game.players) == 2 else []
        if id_ := model.label(game, at):
            catalogue = model.sides[f"{player.race[0]}v{game.players[1 - at].race[0]}"].catalogue
            unlisted = Opening(id_, name_of(id_), games=0, prior=1.0, typical=[], example=[])
            opening = next((each for each in catalogue.openings if each.id == id_), unlisted)
            nearest = _nearest(model, catalogue, opening, player.build, game.frames)
        orders.append(BuildOrder(at, opening, nearest, _steps(player), facts))
    return orders


def production_scene(player: PlayerSummary, end: int) -> Scene:
    """A lane for each type, with a mark for each start."""
    starts = defaultdict(list)
    for step in player.build or []:
        starts[step.type].append(step.frame)
    lanes = Lanes(0, end)
    for type_, frames in starts.items():
        name = capital(UNITS[type_].label)
        lanes.add(name, 9, str(len(frames)))
        for frame in frames:
            building = UNITS[type_].building
            tip = f"{name} at {when(frame)}"
            lanes.mark(frame, "square" if building else "circle", "ink" if building else "own", tip, size=6)
    return lanes.scene


def _steps(player: PlayerSummary) -> list[tuple[int, str]]:
    steps = [(step.frame, UNITS[step.type].label) for step in player.build or []]
    for frame, item in player.research:
        steps.append((frame, item.name.replace("_", " ").lower() + f" {item.level}" * (item.level > 1) + " (research)"))
    return sorted(steps)


def _nearest(model: Model, catalogue: Catalogue, label: Opening, build: list[Step], end: int) -> list[Likeness]:
    """The label first, since a rush is told by where it builds and not by what."""
    race = catalogue.race
    openings: list[tuple[str | None, Opening]] = [(None, each) for each in catalogue.openings if each.typical]
    if not label.typical and (elsewhere := _elsewhere(model, race, label.id)):
        openings.append(elsewhere)
    if not openings:
        return []
    alphabet = alphabet_of(race)
    played = alphabet.steps(build)
    query = [alphabet.encode(played)]
    targets = [alphabet.encode(alphabet.steps(list(_due(opening, end)))) for _, opening in openings]
    similarities, scores = (
        measure(query, targets, alphabet.substitution, GAP, threads=1)[0].tolist()
        for measure in (similarity_matrix, score_matrix)
    )
    found = [
        Likeness(opening, similarity, score, [], side)
        for (side, opening), similarity, score in zip(openings, similarities, scores, strict=True)
    ]
    found.sort(key=lambda each: (each.opening.id != label.id, -each.similarity, -each.score))
    return [each._replace(pairs=_pairs(race, played, _due(each.opening, end))) for each in found[:_NEAREST]]


def _due(opening: Opening, end: int) -> dict[Step, TypicalStep]:
    """What is not due when the game ends is not missing."""
    return {Step(step.frame, step.type): step for step in opening.typical if step.early <= end}


def _elsewhere(model: Model, race: Race, id_: str) -> tuple[str, Opening] | None:
    """The matchup in which the opening was played most."""
    played = [
        (side_name(race, enemy), opening)
        for enemy in RACES
        for opening in model.side(race, enemy).catalogue.openings
        if opening.id == id_ and opening.typical and id_ != other_id(race)
    ]
    return max(played, key=lambda pair: pair[1].games, default=None)


def _pairs(race: Race, played: list[Step], due: dict[Step, TypicalStep]) -> list[Pair]:
    alphabet = alphabet_of(race)
    usual, pairs = alphabet.steps(list(due)), []
    _, columns = align(alphabet.encode(played), alphabet.encode(usual), alphabet.substitution, GAP)
    for i, j in columns:
        step, typical = None if i is None else played[i], None if j is None else due[usual[j]]
        if step and typical and step.type == typical.type:
            pairs.append(Pair(UNITS[step.type].label, step.frame, typical, _timing(step.frame, typical)))
            continue
        if step:
            pairs.append(Pair(UNITS[step.type].label, step.frame, None, "extra"))
        if typical:
            pairs.append(Pair(UNITS[typical.type].label, None, typical, "missing"))
    return _with_swaps_named(_with_gaps_in_order(pairs))


def _with_gaps_in_order(pairs: list[Pair]) -> list[Pair]:
    """Between two matches the alignment is free to list the rest in any order, and that of time reads best."""
    runs = groupby(pairs, lambda pair: pair.matched)
    return [pair for matched, run in runs for pair in (run if matched else sorted(run, key=lambda pair: pair.frame))]


def _with_swaps_named(pairs: list[Pair]) -> list[Pair]:
    """An alignment keeps order, so a building that changed places is both extra and missing."""
    extra, missing = ({pair.label for pair in pairs if pair.remark == remark} for remark in ("extra", "missing"))
    moved = extra & missing
    return [pair._replace(remark="other order") if pair.label in moved and not pair.matched else pair for pair in pairs]


def _timing(frame: int, typical: TypicalStep) -> str:
    seconds = round((frame - typical.frame) * FRAME_SECONDS)
    if typical.early <= frame <= typical.late or abs(seconds) <= _SLACK_SECONDS:
        return "as usual"
    return f"{abs(seconds)} s {'late' if seconds > 0 else 'early'}"
