"""The parts of a fitted pipeline that go into a file as plain data."""

import json
from collections.abc import Iterator
from typing import Any

from scipy.interpolate import BSpline
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import SplineTransformer

from penguin_tui.learn.learner import core_of
from penguin_tui.learn.saved.pipelines import singles_in
from penguin_tui.learn.sklearn_hooks import mark_flat_splines, share_empty_sets


def pack(pipeline: Pipeline) -> None:
    for single in singles_in(pipeline):
        share_empty_sets(core_of(single[-1]).estimator)
    for counter in _transformers(pipeline, TfidfVectorizer):  # or each word would be a node
        counter.vocabulary_ = json.dumps(counter.vocabulary_, default=int)
    for bend in _transformers(pipeline, SplineTransformer):  # SciPy's own layout keeps changing
        bend.bsplines_ = [(one.t, one.c, one.k, one.extrapolate) for one in bend.bsplines_]


def unpack(pipeline: Pipeline) -> None:
    for counter in _transformers(pipeline, TfidfVectorizer):
        counter.vocabulary_ = json.loads(counter.vocabulary_)
    for bend in _transformers(pipeline, SplineTransformer):
        bend.bsplines_ = [BSpline(*parts) for parts in bend.bsplines_]
        mark_flat_splines(bend)


def _transformers(pipeline: Pipeline, kind: type) -> Iterator[Any]:
    for single in singles_in(pipeline):
        for _, block, _ in single[0].transformers_:
            yield from (step for _, step in getattr(block, "steps", ()) if isinstance(step, kind))
