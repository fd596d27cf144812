import numpy as np
import pytest

from comsat.models.network import Network
from comsat.training import network
from comsat.training.backpropagation import backward, forward

STATE, ITEMS, INPUTS, HIDDEN, OUTPUTS, BATCH = 4, 3, 5, 6, 2, 7
WEIGHTS = Network.__struct_fields__[2:]


def weights_of(model, dtype):
    return {name: getattr(model, name).astype(dtype) for name in WEIGHTS}


@pytest.fixture
def case():
    """A network with no zero weight, and a batch for it."""
    random = np.random.default_rng(0)
    shapes = [(STATE, HIDDEN), (INPUTS, HIDDEN), (ITEMS, HIDDEN), (HIDDEN, OUTPUTS), (ITEMS, HIDDEN)]
    shapes += [(STATE, ITEMS), (ITEMS, INPUTS), (INPUTS, OUTPUTS), (BATCH, STATE), (BATCH, ITEMS, INPUTS)]
    *weights, states, item_inputs = (random.standard_normal(shape, np.float32) for shape in shapes)
    return Network(np.zeros(STATE, np.float32), np.ones(STATE, np.float32), *weights), states, item_inputs


@pytest.mark.parametrize("name", WEIGHTS)
def test_the_gradient_is_that_of_central_differences(case, name):
    weights, states, item_inputs = weights_of(case[0], float), case[1].astype(float), case[2].astype(float)
    target = np.random.default_rng(1).standard_normal((BATCH, ITEMS, OUTPUTS))
    hidden, outputs = forward(weights, states, item_inputs)
    assert 0.2 < (hidden > 0).mean() < 0.8
    slopes = backward(weights, states, item_inputs, hidden, outputs - target)

    def loss(moved):
        return np.sum((forward(weights | {name: moved}, states, item_inputs)[1] - target) ** 2) / 2

    at = weights[name]
    steps = 1e-6 * np.eye(at.size).reshape(-1, *at.shape)
    numerical = np.reshape([(loss(at + step) - loss(at - step)) / 2e-6 for step in steps], at.shape)
    assert slopes[name] == pytest.approx(numerical, rel=1e-5, abs=1e-5)


def test_what_is_trained_is_what_predicts(case):
    model, states, item_inputs = case
    trained = forward(weights_of(model, np.float32), states, item_inputs)[1]
    assert model.predict(states, item_inputs) == pytest.approx(trained, abs=1e-4)


def test_a_network_learns_what_no_line_can():
    random = np.random.default_rng(0)
    states, facts = (random.standard_normal(shape, np.float32) for shape in ((4000, 3), (4000, 2, 2)))
    truth = abs(states[:, :1] + facts[:, :, 0])[..., None]
    schedule = network.Schedule(rate=0.02, dropout=0, state_decay=0, item_decay=0, decay=0)
    fitted = network.fit_network(states, facts, 1, lambda batch, outputs: outputs - truth[batch], schedule)
    assert np.mean((fitted.predict(states, facts) - truth) ** 2) < 0.05 * truth.var()
