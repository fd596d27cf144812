"""What the processes share that go through a batch of games."""

import gc
from functools import cache

from comsat.models.model import Model, load_model
from comsat.review.facts import with_facts

FEWEST_FOR_WORKERS = 12  # starting one costs as much as a few games


@cache
def worker_model(path: str | None, facts: str = "") -> Model:
    """Once in each process. The collector would else look through all that is loaded again and again."""
    model = with_facts(load_model(path), facts)
    gc.set_threshold(100_000)
    return model
