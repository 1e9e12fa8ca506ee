"""A plan's folds for one model, with all the encoding that an earlier model left."""

from dataclasses import replace

import numpy as np

from penguin_tui.learn.dataset import Dataset
from penguin_tui.learn.features.categories import CategoryFeature
from penguin_tui.learn.features.numbers import NumberFeature
from penguin_tui.learn.fit import Fold
from penguin_tui.learn.learner import Learner
from penguin_tui.learn.precision import Ruler
from penguin_tui.learn.splits import Plan
from penguin_tui.learn.splitters import Split
from penguin_tui.results.figures import Ints
from penguin_tui.spec.models import BASELINE

_MOST_KEPT = 10
_ROWS_WORTH_SORTING = 100_000


def fold_for(plan: Plan, number: int, learner: Learner) -> Fold:
    """Its words are counted once, and its inputs are kept until a model needs others."""
    data, split = plan.data, plan.first[number]
    if learner.model is BASELINE:
        return Fold(_blank(data), split)
    is_long = bool(data.labels) and len(split.train) >= _ROWS_WORTH_SORTING
    is_sorted = is_long and learner.model.ignores_order(learner.params)
    was_sorted, fold = plan.kept.pop(("fold", number), (None, None))
    if was_sorted != is_sorted:
        fold = Fold(data, split, _by_categories(data, split) if is_sorted else None)
    fold.turn_to(data, learner)
    if len(plan.first) <= (1 if data.is_big else _MOST_KEPT):
        plan.kept["fold", number] = is_sorted, fold
    return fold


def _by_categories(data: Dataset, split: Split) -> Ints | None:
    """With like rows together, a tree's fit takes a fifth less time."""
    keys = np.zeros(len(split.train))
    for feature, column in zip(data.features, data.columns, strict=True):
        if isinstance(feature, CategoryFeature) and keys.max() < 2**32:
            keys = keys * (len(feature.levels) + 1) + np.nan_to_num(column[split.train] + 1)
    return np.argsort(keys) if keys.any() else None


def _blank(data: Dataset) -> Dataset:
    """The baseline looks at no feature, so none is encoded for it."""
    blank = NumberFeature("", False, Ruler(), False)
    return replace(data, features=(blank,), columns=(np.zeros(len(data)),))
