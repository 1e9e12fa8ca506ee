"""Extra models that look for what the leaderboard misses: a pattern in a few of many columns."""

import math
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC, SVR

from penguin_tui.learn import metrics
from penguin_tui.learn.compare.contenders import Contender
from penguin_tui.learn.pipeline import Estimator, Learner
from penguin_tui.learn.prepare import Dataset, Targets, sample_of
from penguin_tui.registry import MODELS
from penguin_tui.report import Floats, Ints

_SHAPES = (
    ("straight", 4), ("straight", 8),
    ("curved", 2), ("curved", 4), ("curved", 8),
    ("smooth", 3), ("smooth", 5),
    ("fine", 2), ("fine", 3), ("finest", 2),
)  # fmt: skip
_KERNELS: dict[str, dict[str, Any]] = {
    "smooth": {"C": 3.0, "gamma": "scale"},
    "fine": {"C": 3.0, "gamma": 3.0},
    "finest": {"C": 2.0, "gamma": 15.0},
}
_KERNEL_ROWS = 2000
_SCREENED_ROWS = 5000
_PAIRED_COLUMNS = 50
_BINS = 6


def probes_for(data: Dataset, inputs: int) -> list[Contender]:
    probes = []
    for shape, width in dict.fromkeys((shape, min(width, inputs)) for shape, width in _SHAPES):
        if shape == "straight" and width == inputs:
            continue  # the leaderboard has it
        kernel = shape in _KERNELS
        model = replace(MODELS["svm" if kernel else "logistic"], scaled=True)
        builder: Any = _probe
        learner = Learner(model, builder, {"shape": shape, "classes": bool(data.labels)})
        most_rows = _KERNEL_ROWS if kernel else None
        probes.append(
            Contender(f"{shape} probe of {width}", learner, None, False, width, most_rows)
        )
    return probes


def _probe(shape: str, classes: bool) -> Estimator:
    if shape in _KERNELS:
        if classes:
            return SVC(**_KERNELS[shape])
        return TransformedTargetRegressor(SVR(**_KERNELS[shape]), transformer=StandardScaler())
    last = LogisticRegression(C=3.0) if classes else Ridge()
    if shape == "straight":
        return last
    return make_pipeline(PolynomialFeatures(include_bias=False), last)


def telling_order(x: Floats, y: Targets) -> Ints:
    """Columns by what they say of the target: as a slope, in bins, or in bins with a partner.

    Each is a chi-squared statistic less what chance would give it.
    """
    rows = sample_of(len(x), _SCREENED_ROWS)
    x, y = x[rows], y[rows]
    outcomes = np.equal.outer(y, np.unique(y)) * 1.0 if metrics.is_classes(y) else y[:, None]
    outcomes = outcomes - outcomes.mean(axis=0)
    free = max(outcomes.shape[1] - 1, 1)
    outcomes = outcomes * math.sqrt(free * len(y) / ((outcomes**2).sum() or 1))

    def explained(cells: Ints) -> Floats:
        """The statistic and its degrees of freedom."""
        counts = np.bincount(cells)
        squares = sum(np.bincount(cells, one) ** 2 for one in outcomes.T)
        filled = counts > 0
        return np.array([(squares / np.maximum(counts, 1)).sum(), (filled.sum() - 1) * free])

    def beyond_chance(found: Floats, deviations: float) -> float:
        return found[0] - found[1] - deviations * math.sqrt(2 * found[1])

    centred = x - x.mean(axis=0)
    slopes = ((centred.T @ outcomes) ** 2).sum(axis=1) / np.maximum((centred**2).sum(axis=0), 1e-12)
    cuts = np.quantile(x, np.arange(1, _BINS) / _BINS, axis=0)
    bins = [np.searchsorted(cut, column) for cut, column in zip(cuts.T, x.T, strict=True)]
    alone = [explained(cells) for cells in bins]
    merit = np.maximum(slopes - free, [beyond_chance(one, 2) for one in alone])
    for pair in combinations(np.argsort(-merit, kind="stable")[:_PAIRED_COLUMNS], 2):
        together = explained(bins[pair[0]] * _BINS + bins[pair[1]])
        for column, partner in (pair, pair[::-1]):
            merit[column] = max(merit[column], beyond_chance(together - alone[partner], 4))
    return np.argsort(-merit, kind="stable")
