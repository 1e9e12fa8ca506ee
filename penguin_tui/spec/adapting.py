"""Settings that depend on the training rows' inputs and target."""

import math
from collections import Counter
from typing import Any

AUTO = "auto"
"""The value of a setting that the model adapts to the rows."""

_MOST_TREES, _USUAL_ROUNDS, _FEWEST_ROUNDS = 1000, 100, 50
_PATIENCE, _FEW_ROWS = 20, 1500
_FEWEST_ROWS_TO_STOP = 50
_MOST_ROWS_TO_STOP_ON = 5000


def stopping(params: dict[str, Any], x: Any, y: Any) -> dict[str, Any]:
    """Boosting stops once it no longer gains on a part of its own training rows.

    That part must hold some of each class, and a class of one has no parts.
    """
    counts = Counter(y.tolist()) if y.dtype.kind == "i" else {0: len(y)}
    held = min(math.ceil(0.12 * len(y)), _MOST_ROWS_TO_STOP_ON)
    can_stop = min(counts.values()) > 1 and held >= len(counts) and len(y) >= _FEWEST_ROWS_TO_STOP
    if params.get("max_iter") != AUTO:
        return params if can_stop or len(y) <= 10_000 else {"early_stopping": False} | params
    if not can_stop:
        return {"early_stopping": False} | params | {"max_iter": _USUAL_ROUNDS}
    share = 0.12 if held < _MOST_ROWS_TO_STOP_ON else float(f"{held / len(y):.1g}")
    stops = {"early_stopping": True, "validation_fraction": share, "n_iter_no_change": _PATIENCE}
    if y.dtype.kind == "i":  # or classes that lie apart would gain a little for ever
        stops["tol"] = 1e-4
    elif len(y) < _FEW_ROWS:  # a few errors are too unsteady to stop on soon
        stops["n_iter_no_change"] = 3 * _PATIENCE
    return stops | params | {"max_iter": most_rounds(len(counts))}


def most_rounds(classes: int) -> int:
    """Of three classes or more, each gets a tree in every round."""
    return max(_MOST_TREES // (classes if classes > 2 else 1), _FEWEST_ROUNDS)


def smoothing(params: dict[str, Any], x: Any, y: Any) -> dict[str, Any]:
    """A 0-or-1 input that is constant within a class would outvote every other."""
    if params.get("var_smoothing", AUTO) != AUTO:
        return params
    has_flags = ((x == 0) | (x == 1)).all(axis=0).any()
    return params | {"var_smoothing": 0.01 if has_flags else 1e-9}


def converging(params: dict[str, Any], x: Any, y: Any) -> dict[str, Any]:
    """Splines and words are many inputs, which take a logistic fit more than its usual steps."""
    return {"max_iter": 300} | params if y.dtype.kind == "i" else params
