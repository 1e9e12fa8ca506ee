"""Extra models that look for what the leaderboard misses: a pattern in a few of many columns."""

import math
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC, SVR

from penguin_tui.learn import metrics
from penguin_tui.learn.compare.contenders import Contender
from penguin_tui.learn.dataset import Dataset, sample_of
from penguin_tui.learn.encode import input_count
from penguin_tui.learn.learner import Estimator, Learner
from penguin_tui.learn.metrics import Targets
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.spec.models import BASELINE, MODELS, SCALED

_WIDTHS = {
    "straight": (4, 8),
    "square": (2, 4, 8),
    "cubic": (5,),
    "margin": (8,),
    "smooth": (3, 5),
    "fine": (2, 3),
    "finest": (2,),
    "boxy": (2,),
}
"""Each shape of border, and the numbers of columns that it is tried on."""
_DEGREES = {"straight": 1, "square": 2, "cubic": 3}
_KERNELS: dict[str, dict[str, Any]] = {
    "margin": {"C": 0.3, "kernel": "linear"},
    "smooth": {"C": 3.0, "gamma": "scale"},
    "fine": {"C": 3.0, "gamma": 3.0},
    "finest": {"C": 2.0, "gamma": 15.0},
}
_FOREST = {"n_estimators": 20, "min_samples_leaf": 2, "random_state": 0}
_MOST_ROWS = {"svm": 2000, "forest": 10_000, "logistic": 50_000}
_SCREENED_ROWS = 5000
_PAIRED_COLUMNS = 50
_BINS = 6


def probes_for(data: Dataset) -> list[Contender]:
    probes, inputs = [], input_count(data, SCALED)
    for shape, widths in _WIDTHS.items():
        model, kind, params = _recipe(shape, bool(data.labels))
        learner = Learner(
            replace(MODELS[model], style=SCALED, converged=BASELINE.converged), kind, params
        )
        for width in sorted({min(width, inputs) for width in widths}):
            if shape != "straight" or width < inputs:  # the leaderboard has that one
                name = f"{shape} probe of {width}"
                probes.append(Contender(name, learner, width=width, most_rows=_MOST_ROWS[model]))
    return probes


def _recipe(shape: str, classes: bool) -> tuple[str, Any, dict[str, Any]]:
    """The registry's nearest model, what builds the estimator, and from which settings."""
    if shape in _DEGREES:
        return "logistic", _polynomial, {"degree": _DEGREES[shape], "classes": classes}
    if shape in _KERNELS:
        return "svm", SVC if classes else _scaled_svr, _KERNELS[shape]
    return "forest", RandomForestClassifier if classes else RandomForestRegressor, _FOREST


def _polynomial(degree: int, classes: bool) -> Estimator:
    last = LogisticRegression(C=3.0) if classes else Ridge()
    return make_pipeline(PolynomialFeatures(degree, include_bias=False), last)


def _scaled_svr(**params: Any) -> Estimator:
    return TransformedTargetRegressor(SVR(**params), transformer=StandardScaler())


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
