"""All that the models of one enemy race read of some states."""

from dataclasses import dataclass
from functools import cached_property

from comsat.arrays import softmax
from comsat.features.states import States
from comsat.models.facts.known_builds import KnownBuilds
from comsat.models.inputs import Inputs
from comsat.storage import Array

_TEMPERATURE = 1.5


@dataclass
class Evidence:
    states: States
    inputs: Array  # of the networks
    known: KnownBuilds
    scores: Array  # (states, known builds): the log of each one's prior times its likelihood

    @cached_property
    def weights(self) -> Array:
        """The posterior over the known builds, a little flattened, since the cues of one build are not independent."""
        return softmax(self.scores / _TEMPERATURE)

    def take(self, which: Array | slice) -> "Evidence":
        return Evidence(self.states.take(which), self.inputs[which], self.known, self.scores[which])


def evidence_of(states: States, inputs: Inputs, known: KnownBuilds) -> Evidence:
    return Evidence(states, inputs.of(states), known, known.scores(states) + known.prior_in(states))
