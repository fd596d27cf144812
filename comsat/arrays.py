"""Checks on the arrays of a model, which may come from anyone's file and are indexed without bounds checks."""

from typing import Any

import numpy as np

from comsat.storage import Array

# As a field of a stored structure. msgspec hands it to the model file's hooks.
Stored = np.ndarray[Any, Any]


def require(holds: object, what: str) -> None:
    """Raised inside `__post_init__`, a ValueError is reported with the place in the file."""
    if not holds:
        raise ValueError(what)


def require_array(array: Array, dtype: Any, *shape: int | None) -> None:
    """Its type must be `dtype`, its values finite, and its shape as given, where None is any size."""
    fits = array.ndim == len(shape) and all(
        size in (None, actual) for size, actual in zip(shape, array.shape, strict=True)
    )
    require(fits and array.dtype == dtype, f"an array is {array.dtype} {array.shape}, not {np.dtype(dtype)} {shape}")
    require(np.isfinite(array).all(), "an array has values that are not finite")


def require_indices(array: Array, size: int) -> None:
    require(((array >= 0) & (array < size)).all(), f"an array has indices outside 0 to {size - 1}")


def softmax(scores: Array) -> Array:
    raised = np.exp(scores - scores.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)


def sigmoid(log_odds: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def logit(chance: Any) -> Any:
    return np.log(chance / (1 - chance))
