"""What a few replays of one bot add to a model that has never met it."""

from comsat.models.model import Model
from comsat.training.evaluation.facts import score_facts
from comsat.training.evaluation.fold import Fold
from comsat.training.evaluation.openings import score_openings
from comsat.training.evaluation.run import score_fold
from comsat.training.examples import GameExamples
from comsat.training.grow import grow_model

MOST_ADDED = 40
SHOWN = {
    ("facts", "Brier skill, the 13 core facts"): "Brier skill of facts",
    ("openings", "accuracy at frame 7200"): "opening named",
}
HEADER = ["bot", "games added", "other games", "openings lost", "openings gained", *SHOWN.values()]


def growth_row(fold: Fold) -> list[object]:
    """`fold` is without that bot. Only the builds of the added games are used, as from replays."""
    count = min(MOST_ADDED, len(fold.test) // 2)
    added, rest = [GameExamples(game.summary, game.digest) for game in fold.test[:count]], fold.test[count:]
    models = fold.model, grow_model(fold.model, added)
    before, after = (
        {
            (each.part, each.name): each.value
            for each in score_fold(fold._replace(model=model, test=rest), [score_facts, score_openings]).figures()
        }
        for model in models
    )
    old, new = map(_openings, models)
    cells = (f"{before[key]:.3f} to {after[key]:.3f}" for key in SHOWN)
    return [fold.opponent, count, len(rest), len(old - new), len(new - old), *cells]


def _openings(model: Model) -> set[tuple[str, str]]:
    return {(name, id_) for name, side in model.sides.items() for id_ in side.catalogue.ids}
