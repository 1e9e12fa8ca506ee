"""A learner as one plain scikit-learn pipeline, which takes a DataFrame."""

from functools import partial

import pandas as pd
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from penguin_tui.jobs.parallel import map_all
from penguin_tui.learn.dataset import Dataset
from penguin_tui.learn.encode import code_inputs, column_transformer
from penguin_tui.learn.learner import Estimator, Learner
from penguin_tui.learn.metrics import Targets

_WORTH_WORKERS = 20_000


def fitted_pipeline(data: Dataset, learner: Learner, frame: pd.DataFrame, y: Targets) -> Pipeline:
    if not learner.members:
        return _single(data, frame, y, learner)
    singles = [part for part, _ in learner.members]
    work, heavy = partial(_single, data, frame, y), frame.size > _WORTH_WORKERS
    members = map_all(work, singles, "Fitting", lambda _: None, heavy)
    # Frozen, they are not fitted again. Then each is left in the file once, and not three times.
    voting = voting_of(learner, list(map(FrozenEstimator, members))).fit(frame, y)
    voting.estimators = voting_of(learner, list(map(clone, members))).estimators
    voting.estimators_, voting.named_estimators_ = members, {}
    return Pipeline([("prepare", FunctionTransformer()), ("model", voting)])


def voting_of(learner: Learner, members: list[Estimator]) -> Estimator:
    names = [f"{part.model.name}_{at}" for at, (part, _) in enumerate(learner.members, 1)]
    weights = [weight for _, weight in learner.members]
    voting = learner.make(list(zip(names, members, strict=True)), weights=weights)
    return voting.set_params(voting="soft") if hasattr(voting, "voting") else voting


def _single(data: Dataset, frame: pd.DataFrame, y: Targets, learner: Learner) -> Pipeline:
    transformer = column_transformer(data, learner.model.style)
    with learner.explained():
        x = transformer.fit_transform(frame, y)
    estimator = learner.fit(x, y, code_inputs(transformer), data.labels)
    return Pipeline([("prepare", transformer), ("model", estimator)])


def singles_in(pipeline: Pipeline) -> list[Pipeline]:
    """An ensemble's members, or else the pipeline itself."""
    is_blend = isinstance(pipeline[0], FunctionTransformer)
    return list(pipeline[-1].estimators_) if is_blend else [pipeline]
