"""Akaike's criterion, corrected for small samples, for subsets of a linear model's features."""

import math
from dataclasses import dataclass, replace

import numpy as np

from penguin_tui.errors import SettingError
from penguin_tui.learn import metrics
from penguin_tui.learn.dataset import Dataset
from penguin_tui.learn.encode import Encoder, encode_all
from penguin_tui.learn.learner import Learner
from penguin_tui.learn.metrics import Targets
from penguin_tui.results.figures import Floats
from penguin_tui.spec.models import MODELS

TIE = 2.0
"""The customary difference within which two models are equally well supported."""


@dataclass(frozen=True, eq=False)
class Aicc:
    learner: Learner
    encoder: Encoder
    x: Floats
    y: Targets

    def __call__(self, subset: tuple[int, ...]) -> float:
        x, rows = self.x[:, self.encoder.inputs_of(subset)], len(self.y)
        estimator = self.learner.fit(x, self.y)
        # One-hot columns sum to the intercept, so count the rank and not the columns.
        weights = int(np.linalg.matrix_rank(np.column_stack([np.ones(rows), x])))
        if metrics.is_classes(self.y):
            codes = np.searchsorted(estimator.classes_, self.y)
            deviance = 2 * metrics.log_losses(codes, estimator.predict_proba(x)).sum()
            free = weights * (len(estimator.classes_) - 1)
        else:
            variance = metrics.losses(self.y, estimator.predict(x)).mean()
            variance = max(variance, self.y.var() * 1e-20, 1e-300)  # exact fits tie
            deviance, free = rows * (math.log(2 * math.pi * variance) + 1), weights + 1
        if rows - free - 1 <= 0:
            raise SettingError(f"{rows} rows are too few for AICc; use smaller subsets")
        return float(deviance + 2 * free + 2 * free * (free + 1) / (rows - free - 1))


def aicc_for(data: Dataset, learner: Learner) -> Aicc:
    """The criterion of an unpenalised fit to every row."""
    if learner.model.likelihood is None:
        able = [f"--model {name}" for name, model in MODELS.items() if model.likelihood is not None]
        raise SettingError(f"AICc needs a likelihood; use {' or '.join(able)}")
    plain = replace(learner, params=dict(learner.model.likelihood))
    return Aicc(plain, *encode_all(data, scaled=True), data.y)


def akaike_weights(values: Floats) -> Floats:
    support = np.exp((values.min() - values) / 2)
    return support / support.sum()
