"""One fitted model that can answer for new rows: what is saved, and what what-if asks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax
from sklearn.pipeline import Pipeline

from penguin_tui.errors import SettingError
from penguin_tui.learn.cluster import find_clusters
from penguin_tui.learn.elbow import k_means_for
from penguin_tui.learn.evaluate import probabilities_of
from penguin_tui.learn.figures import label_values
from penguin_tui.learn.parallel import lean
from penguin_tui.learn.pipeline import Estimator, Learner, learner_for, pipeline, preprocessor
from penguin_tui.learn.prepare import Dataset, Targets, prepare, prepare_for
from penguin_tui.learn.selection import Selection, select
from penguin_tui.learn.splits import plan_for
from penguin_tui.report import Floats, Ints
from penguin_tui.spec import Experiment
from penguin_tui.table.roles import resolve
from penguin_tui.table.table import Column, Table

_CALIBRATION_FOLDS = 3
_ROWS_AT_ONCE = 50_000
_LARGEST = float(np.finfo(np.float32).max)  # trees work in 32-bit floats


@dataclass(frozen=True, eq=False)
class Predictor:
    pipeline: Pipeline
    """It takes `inputs(table)`, and gives a number or an index into `labels`."""
    columns: tuple[Column, ...]
    task: str
    """`classification`, `regression` or `clustering`."""
    target: str
    labels: list[Any]
    seen: dict[str, list[Any]]
    """In the training rows: a category's values, or the least and greatest number or day."""
    sharpness: float = 1.0
    """For a model with no probabilities of its own, they are `softmax(sharpness * margins)`."""

    def inputs(self, table: Table) -> pd.DataFrame:
        return pd.DataFrame(
            {
                name: table.amounts(name).clip(-_LARGEST, _LARGEST)
                if table.is_amount(name)
                else table.frame[name].astype(object)
                for name in (column.name for column in self.columns)
            }
        )

    def answer(self, inputs: pd.DataFrame) -> tuple[Targets, Floats | None]:
        """Each row's prediction and, for classes, its probabilities."""
        predicted, probabilities = [], []
        estimator = self.pipeline[-1]
        with lean():
            for start in range(0, len(inputs), _ROWS_AT_ONCE):
                x = self.pipeline[0].transform(inputs.iloc[start : start + _ROWS_AT_ONCE])
                predicted.append(estimator.predict(x))
                if self.task == "classification":
                    probabilities.append(self._probabilities(estimator, x))
        return np.concatenate(predicted), np.concatenate(probabilities) if probabilities else None

    def _probabilities(self, estimator: Estimator, x: Floats) -> Floats:
        found = probabilities_of(estimator, x, len(self.labels))
        if found is None:
            found = np.zeros((len(x), len(self.labels)))
            found[:, estimator.classes_] = softmax(_margins(estimator, x) * self.sharpness, axis=1)
        return found


def predictor_for(table: Table, experiment: Experiment) -> Predictor:
    """The very model that was scored; where several were, one fitted on all usable rows."""
    if experiment.by:
        raise SettingError(
            "--by makes a model for each group, and this needs just one; "
            "use a filter (--where) in its place"
        )
    experiment, _ = resolve(table, experiment)
    fit = _clusterer if experiment.action == "cluster" else _supervised
    with lean():
        return fit(select(table, experiment), experiment)


def _supervised(selection: Selection, experiment: Experiment) -> Predictor:
    learner = learner_for(experiment)
    data = prepare_for(selection, experiment)
    plan = plan_for(data, experiment)
    several = plan.folds or len(plan.seeds) > 1
    rows = np.arange(len(data)) if several else plan.splits(experiment.seed)[0].train
    transformer, y = pipeline(data, experiment)[0], data.y[rows]
    x = transformer.fit_transform(data.frame(rows))
    estimator = learner.fit(x, y)
    uncalibrated = data.labels and not hasattr(estimator, "predict_proba")
    return Predictor(
        pipeline=Pipeline([("prepare", transformer), ("model", estimator)]),
        columns=tuple(selection.source.columns[name] for name in data.names),
        task=experiment.task or "",
        target=data.target,
        labels=label_values(selection.table, data.target, data.labels),
        seen=_seen(data, rows),
        sharpness=_sharpness(learner, x, y) if uncalibrated else 1.0,
    )


def _clusterer(selection: Selection, experiment: Experiment) -> Predictor:
    data = prepare(selection, experiment)
    found, rows = find_clusters(selection, data, experiment, lambda _: None), np.arange(len(data))
    transformer: Estimator = preprocessor(data, experiment.scale, for_frames=True)
    # Fitted on its own centres, k-means keeps them in the order that the screen shows.
    estimator = k_means_for(found.k, found.centres).fit(found.centres)
    return Predictor(
        pipeline=Pipeline([("prepare", transformer.fit(data.frame(rows))), ("model", estimator)]),
        columns=tuple(selection.source.columns[name] for name in data.names),
        task="clustering",
        target="cluster",
        labels=[int(label.name) for label in found.classes.labels],
        seen=_seen(data, rows),
    )


def _seen(data: Dataset, rows: Ints) -> dict[str, list[Any]]:
    seen: dict[str, list[Any]] = {}
    for feature, column in zip(data.features, data.x.T, strict=True):
        values = np.unique(column[rows])
        values = values[~np.isnan(values)]
        if feature.levels is None:
            seen[feature.name] = [*values[:1].tolist(), *values[-1:].tolist()]
        else:
            seen[feature.name] = [feature.levels[int(code)].name for code in values]
    return seen


def _margins(estimator: Estimator, x: Floats) -> Floats:
    """A column for each class, the greatest for the likeliest."""
    margins = estimator.set_params(decision_function_shape="ovr").decision_function(x)
    return margins if margins.ndim == 2 else np.column_stack([np.zeros(len(x)), margins])


def _sharpness(learner: Learner, x: Floats, y: Targets) -> float:
    """Temperature scaling on held-out margins. Unlike a sigmoid, it keeps the classes' order."""
    _, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
    folds = pd.Series(codes).groupby(codes).cumcount().to_numpy() % _CALIBRATION_FOLDS
    folds[counts[codes] == 1] = -1  # every fold must train on every class
    margins = np.zeros((len(x), len(counts)))
    for fold in np.unique(folds[folds >= 0]):
        held = folds == fold
        margins[held] = _margins(learner.fit(x[~held], y[~held]), x[held])
    # Platt's softened targets: a few rows with no mistake are no proof of certainty.
    wanted = np.eye(len(counts))[codes] + 1 / len(x)

    def loss(log_sharpness: float) -> float:
        return -float((wanted * log_softmax(margins * np.exp(log_sharpness), axis=1)).sum())

    return float(np.exp(minimize_scalar(loss, bounds=(-6, 6), method="bounded").x))
