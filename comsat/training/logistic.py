"""Logistic regression, with outcomes that may be uncertain."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from comsat.storage import Array


def fit_logistic(rows: Array, targets: Array, weights: Array, penalty: float) -> Array:
    """The ridge-penalised coefficients, with no intercept. A target between 0 and 1 is two weighted rows."""
    # A row of zeros changes nothing, but has both outcomes, which scikit-learn asks for.
    rows, targets = np.vstack([rows, np.zeros(rows.shape[1], rows.dtype)]), np.append(targets, 0.5)
    shares = np.append(weights, 1) * np.stack([1 - targets, targets])
    outcomes, at = np.nonzero(shares)
    regression = LogisticRegression(C=1 / penalty, fit_intercept=False, solver="newton-cholesky")
    return regression.fit(rows[at], outcomes, shares[outcomes, at]).coef_[0]
