"""A 90% interval for each prediction, wider where held-out errors were larger.

This is conformal prediction with normalised errors. A small model learns the size of the error from
the features and the prediction, and the errors of rows that it did not see say how many such sizes
reach down to 5% and up to 95%.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from penguin_tui.learn.dataset import Dataset, sample_of
from penguin_tui.learn.encode import pipeline_frame
from penguin_tui.learn.features.numbers import NumberFeature
from penguin_tui.learn.features.texts import TextFeature
from penguin_tui.learn.fit import Fold, cross_validate
from penguin_tui.learn.goal import Goal
from penguin_tui.learn.learner import learner_for
from penguin_tui.learn.precision import Ruler
from penguin_tui.learn.saved.pipelines import fitted_pipeline
from penguin_tui.learn.splitters import Split
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.spec.model_entry import Value
from penguin_tui.spec.requests import TrainRequest

PREDICTION = "(the prediction)"
_TAIL = 0.05
_FEWEST_ROWS, _MOST_ROWS, _PARTS = 60, 20_000, 3
_SIZES: dict[str, Value] = {
    "loss": "gamma",
    "max_iter": 40,
    "learning_rate": 0.12,
    "max_leaf_nodes": 5,
    "early_stopping": False,
}


@dataclass(frozen=True, eq=False)
class Spread:
    sizes: Pipeline | None
    """It is None where the errors are of one size everywhere."""
    low: float
    high: float
    floor: float
    """No interval goes below 0 if no target did."""

    def around(self, inputs: pd.DataFrame, predicted: Floats) -> tuple[Floats, Floats]:
        sizes = self.sizes.predict(inputs.assign(**{PREDICTION: predicted})) if self.sizes else 1.0
        floors = np.where(predicted < self.floor, -math.inf, self.floor)
        return np.maximum(predicted + self.low * sizes, floors), predicted + self.high * sizes


def spread_of(data: Dataset, rows: Ints, predicted: Floats) -> Spread:
    """`predicted` is what a model that never saw these rows said of them."""
    kept = sample_of(len(rows), _MOST_ROWS)
    data, predicted, floor = (
        data.take(rows[kept]),
        predicted[kept],
        0 if data.y.min() >= 0 else -math.inf,
    )
    errors, pipeline, sizes = data.y - predicted, None, np.ones(len(kept))
    if len(errors) >= _FEWEST_ROWS and (usual := np.abs(errors).mean()):
        sized = _as_sizes(data, predicted, np.abs(errors) / usual + 0.02)
        params = _SIZES | {"min_samples_leaf": max(15, len(errors) // 100)}
        learner = learner_for(
            TrainRequest(task="regression", model="boosting", params=tuple(params.items()))
        )
        parts = np.random.default_rng(0).permutation(len(errors)) % _PARTS
        splits = [
            Split(np.flatnonzero(parts != at), np.flatnonzero(parts == at)) for at in range(_PARTS)
        ]
        found = np.empty(len(errors))
        found[np.argsort(parts, kind="stable")] = cross_validate(
            learner, (Fold(sized, one) for one in splits)
        ).answers.predicted
        if np.mean(np.log(found) + sized.y / found) < np.log(sized.y.mean()) + 1:  # it is likelier
            frame = pipeline_frame(sized, np.arange(len(errors)), [learner.model.style])
            pipeline, sizes = fitted_pipeline(sized, learner, frame, sized.y), found
    ordered, beyond = np.sort(errors / sizes), max(math.floor(_TAIL * (len(errors) + 1)), 1)
    return Spread(
        pipeline, min(float(ordered[beyond - 1]), 0), max(float(ordered[-beyond]), 0), floor
    )


def _as_sizes(data: Dataset, predicted: Floats, sizes: Floats) -> Dataset:
    kept = [at for at, feature in enumerate(data.features) if not isinstance(feature, TextFeature)]
    features = *(data.features[at] for at in kept), NumberFeature(PREDICTION, False, Ruler(), True)
    columns = *(data.columns[at] for at in kept), predicted
    return replace(data, features=features, columns=columns, y=sizes, goal=Goal())
