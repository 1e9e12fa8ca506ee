"""One fitted model that can answer for new rows: what is saved, and what what-if asks."""

from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.pipeline import Pipeline

from penguin_tui.data.roles import resolve
from penguin_tui.data.steps import Steps
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.errors import SettingError
from penguin_tui.jobs.parallel import quiet_fitting
from penguin_tui.learn import stats
from penguin_tui.learn.cluster.clusters import find_clusters
from penguin_tui.learn.cluster.elbow import k_means_for
from penguin_tui.learn.compare.members import with_members
from penguin_tui.learn.dataset import Dataset, prepare, prepare_for
from penguin_tui.learn.encode import column_transformer, pipeline_frame
from penguin_tui.learn.features import FEATURES
from penguin_tui.learn.figures import label_values
from penguin_tui.learn.learner import Estimator, Learner, learner_for, margins_of, probabilities_of
from penguin_tui.learn.metrics import Targets
from penguin_tui.learn.rows import RunRows, rows_for
from penguin_tui.learn.saved.pipelines import fitted_pipeline
from penguin_tui.learn.splits import plan_for
from penguin_tui.results.figures import Floats, Ints, Mask
from penguin_tui.spec.columns import Column
from penguin_tui.spec.model_entry import InputStyle
from penguin_tui.spec.requests import ClusterRequest, Request, SupervisedRequest, WinnerRequest

_CALIBRATION_FOLDS = 3
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class Predictor:
    pipeline: Pipeline
    """It takes `inputs(table)`, and gives a number or an index into `labels`."""
    columns: tuple[Column, ...]
    task: str
    """It is `classification`, `regression` or `clustering`."""
    target: str
    labels: list[Any]
    seen: dict[str, list[Any]]
    """What each feature remembers of its training values."""
    sharpness: float = 1.0
    """For a model with no probabilities of its own, they are `softmax(sharpness * margins)`."""
    steps: Steps = ()
    step_columns: tuple[Column, ...] = ()
    """The columns that a new file needs, before the steps. With none, they are the features."""

    def inputs(self, table: Table) -> pd.DataFrame:
        """The features, and whatever the pipeline may take that is made from them."""
        made = [FEATURES[one.kind].new_cells(table, one.name) for one in self.columns]
        own = {one.name: cells[one.name] for one, cells in zip(self.columns, made, strict=True)}
        return pd.DataFrame(
            {name: values for cells in made for name, values in cells.items()} | own
        )

    def is_new(self, column: Column, inputs: pd.DataFrame) -> Mask:
        """Which rows have a value unlike any in the training rows."""
        cells = inputs[column.name]
        seen = FEATURES[column.kind].is_seen(cells, self.seen[column.name])
        return (cells.notna() & ~seen).to_numpy()

    def answer(self, inputs: pd.DataFrame) -> tuple[Targets, Floats | None]:
        """Each row's prediction and, for classes, its probabilities."""
        predicted, probabilities = [], []
        estimator = self.pipeline[-1]
        with quiet_fitting():
            for start in range(0, len(inputs), _ROWS_AT_ONCE):
                x = self.pipeline[0].transform(inputs.iloc[start : start + _ROWS_AT_ONCE])
                if self.task == "classification":
                    probabilities.append(self._probabilities(estimator, x))
                is_known = probabilities and hasattr(estimator, "predict_proba")
                predicted.append(
                    probabilities[-1].argmax(axis=1) if is_known else estimator.predict(x)
                )
        return np.concatenate(predicted), np.concatenate(probabilities) if probabilities else None

    def _probabilities(self, estimator: Estimator, x: Floats) -> Floats:
        found = probabilities_of(estimator, x, len(self.labels))
        if found is None:
            found, known = np.zeros((x.shape[0], len(self.labels))), estimator.classes_
            margins = margins_of(estimator, x, len(self.labels))[:, known]
            found[:, known] = softmax(margins * self.sharpness, axis=1)
        return found


def predictor_for(subset: Subset, request: Request) -> Predictor:
    """The very model that was scored; where several were, one fitted on all usable rows."""
    if request.by:
        raise SettingError(
            "--by makes a model for each group, and this needs just one; "
            "use a filter (--where) in its place"
        )
    request, _ = resolve(subset.table, request)
    with quiet_fitting():
        run_rows = rows_for(subset, request)
        if isinstance(request, ClusterRequest):
            predictor = _clusterer(run_rows, request)
        else:
            predictor = _supervised(run_rows, cast(SupervisedRequest, request))
    taken, needed = subset.steps_for([one.name for one in predictor.columns], filters=False)
    steps, in_file = tuple(step for step, _ in taken), subset.as_read.columns
    return replace(predictor, steps=steps, step_columns=tuple(in_file[name] for name in needed))


def _supervised(run_rows: RunRows, request: SupervisedRequest) -> Predictor:
    if isinstance(request, WinnerRequest):  # the ranking sampled only to be quick
        request = replace(request, most_rows=None)
    request, _ = with_members(run_rows, request)
    learner, data = learner_for(request), prepare_for(run_rows, request)
    plan = plan_for(data, request)
    rows = np.arange(len(data)) if plan.folds or len(plan.seeds) > 1 else plan.first[0].train
    frame = pipeline_frame(data, rows, [part.model.style for part, _ in learner.parts])
    pipeline, sharpness = fitted_pipeline(data, learner, frame, data.y[rows]), 1.0
    if data.labels and not hasattr(pipeline, "predict_proba"):
        sharpness = _sharpness(learner, pipeline[0].transform(frame), data.y[rows])
    return Predictor(
        pipeline=pipeline,
        columns=tuple(run_rows.subset.table.columns[name] for name in data.names),
        task=request.task or "",
        target=data.target,
        labels=label_values(run_rows.table, data.target, data.labels),
        seen=_seen(data, rows),
        sharpness=sharpness,
    )


def _clusterer(run_rows: RunRows, request: ClusterRequest) -> Predictor:
    data = prepare(run_rows, request)
    found, rows = find_clusters(run_rows, data, request, lambda _: None), np.arange(len(data))
    style = InputStyle(request.scale)
    transformer = column_transformer(data, style).fit(pipeline_frame(data, rows, [style]))
    # Fitted on its own centres, k-means keeps them in the order that the screen shows.
    estimator = k_means_for(found.k, found.centres).fit(found.centres)
    return Predictor(
        pipeline=Pipeline([("prepare", transformer), ("model", estimator)]),
        columns=tuple(run_rows.subset.table.columns[name] for name in data.names),
        task="clustering",
        target="cluster",
        labels=[int(label.name) for label in found.classes.labels],
        seen=_seen(data, rows),
    )


def _seen(data: Dataset, rows: Ints) -> dict[str, list[Any]]:
    pairs = zip(data.features, data.values(rows), strict=True)
    return {feature.name: feature.seen(values) for feature, values in pairs}


def _sharpness(learner: Learner, x: Floats, y: Targets) -> float:
    """Calibrate on the margins of a few folds within the training rows."""
    _, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
    folds = pd.Series(codes).groupby(codes).cumcount().to_numpy() % _CALIBRATION_FOLDS
    folds[counts[codes] == 1] = -1  # every fold must train on every class
    margins = np.zeros((len(x), len(counts)))
    for fold in np.unique(folds[folds >= 0]):
        held = folds == fold
        margins[held] = margins_of(learner.fit(x[~held], codes[~held]), x[held], len(counts))
    return stats.sharpness(margins, codes)
