"""Fitting the one model that stands for a run."""

from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from penguin_tui.data.roles import resolve
from penguin_tui.data.subset import Subset
from penguin_tui.errors import SettingError
from penguin_tui.jobs.parallel import quiet_fitting
from penguin_tui.learn import stats, why
from penguin_tui.learn.cluster.clusters import find_clusters
from penguin_tui.learn.cluster.elbow import k_means_for
from penguin_tui.learn.compare.members import with_members
from penguin_tui.learn.dataset import Dataset, prepare, prepare_for, sample_of
from penguin_tui.learn.encode import Inputs, column_transformer, input_owners, pipeline_frame
from penguin_tui.learn.figures import label_values
from penguin_tui.learn.learner import Labels, Learner, learner_for, margins_of
from penguin_tui.learn.memory import recalled
from penguin_tui.learn.metrics import Targets
from penguin_tui.learn.rows import RunRows, rows_for
from penguin_tui.learn.saved.pipelines import fitted_pipeline, singles_in
from penguin_tui.learn.saved.predictor import Ordinary, Predictor
from penguin_tui.learn.saved.spread import spread_of
from penguin_tui.learn.splits import DEFAULT_FOLDS, Plan, plan_for
from penguin_tui.learn.train.evaluate import evaluation_of
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.spec.model_entry import InputStyle
from penguin_tui.spec.requests import ClusterRequest, Request, SupervisedRequest, WinnerRequest

_CALIBRATION_FOLDS = 3
_ENOUGH_ERRORS = 3000
_AVERAGED_ROWS = 5000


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
    styles = [part.model.style for part, _ in learner.parts]
    frame, y = pipeline_frame(data, rows, styles), data.y[rows]
    pipeline, sharpness = fitted_pipeline(data, learner, frame, y), 1.0
    if data.labels and not hasattr(pipeline, "predict_proba"):
        sharpness = _sharpness(learner, pipeline[0].transform(frame), y, data.labels)
    predictor = Predictor(
        pipeline=pipeline,
        columns=tuple(run_rows.subset.table.columns[name] for name in data.names),
        task=request.task or "",
        target=data.target,
        labels=label_values(run_rows.table, data.target, data.labels),
        seen=_seen(data, rows),
        sharpness=sharpness,
        positive=data.goal.positive,
        threshold=data.goal.threshold,
        spread=None if data.labels else spread_of(data, *_held_out(run_rows, request, plan)),
    )

    def stand_ins(size: int) -> dict[str, list[Any]]:
        columns = tuple(why.stand_ins(data, rows, size))
        return pipeline_frame(replace(data, columns=columns), np.arange(size), styles).to_dict(
            "list"
        )

    average = predictor.answer(frame.iloc[sample_of(len(frame), _AVERAGED_ROWS)]).forecast.mean(
        axis=0
    )
    owners = [
        input_owners(data, part.model.style, single[0])
        for (part, _), single in zip(learner.parts, singles_in(pipeline), strict=True)
    ]
    ordinary = Ordinary(average, owners, stand_ins(why.STAND_INS), stand_ins(why.FEW_STAND_INS))
    return replace(predictor, ordinary=ordinary)


def _held_out(run_rows: RunRows, request: SupervisedRequest, plan: Plan) -> tuple[Ints, Floats]:
    """Rows of the dataset, and what was predicted of them by models that had not seen them."""
    data, training = plan.data, request.for_training()
    if known := recalled(run_rows.subset.table, "winner", (training, run_rows.identity)):
        return np.searchsorted(data.positions, known[0]), known[1]
    if (
        plan.scheme == "holdout"
        and len(data) >= DEFAULT_FOLDS
        and len(plan.tested) < _ENOUGH_ERRORS
    ):
        training = replace(training, cv=DEFAULT_FOLDS)  # a few rows would give a shaky interval
    evaluation = evaluation_of(run_rows, replace(training, repeats=None), lambda _: None)
    kept = np.isin(evaluation.linked, data.positions)
    return np.searchsorted(data.positions, evaluation.linked[kept]), evaluation.predicted[kept]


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


def _sharpness(learner: Learner, x: Inputs, y: Targets, labels: Labels) -> float:
    """Calibrate on the margins of a few folds within the training rows."""
    _, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
    folds = pd.Series(codes).groupby(codes).cumcount().to_numpy() % _CALIBRATION_FOLDS
    folds[counts[codes] == 1] = -1  # every fold must train on every class
    present = tuple(labels[code] for code in np.unique(y))
    margins = np.zeros((len(x), len(counts)))
    for fold in np.unique(folds[folds >= 0]):
        held = folds == fold
        margins[held] = margins_of(
            learner.fit(x[~held], codes[~held], labels=present), x[held], len(counts)
        )
    return stats.sharpness(margins, codes)
