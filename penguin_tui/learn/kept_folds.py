"""A plan's folds for one model, with all the encoding that an earlier model left."""

from dataclasses import replace

import numpy as np

from penguin_tui.learn.dataset import Dataset
from penguin_tui.learn.encode import blocks_of
from penguin_tui.learn.features.categories import CategoryFeature, ManyValued
from penguin_tui.learn.features.numbers import NumberFeature
from penguin_tui.learn.features.texts import Words
from penguin_tui.learn.fit import Fold
from penguin_tui.learn.learner import Learner
from penguin_tui.learn.precision import Ruler
from penguin_tui.learn.splits import Plan
from penguin_tui.learn.splitters import Split
from penguin_tui.spec.models import BASELINE

_MOST_KEPT = 10
_ROWS_WORTH_SORTING = 100_000


def fold_for(plan: Plan, number: int, learner: Learner) -> Fold:
    """Its words are counted once, and its inputs are kept until a model needs others."""
    data, split = plan.data, plan.first[number]
    if learner.model is BASELINE:
        return Fold(_blank(data), split)
    is_long = bool(data.labels) and len(split.train) >= _ROWS_WORTH_SORTING
    is_sorted = is_long and _ignores_order(data, learner)
    was_sorted, fold = plan.kept.pop(("fold", number), (None, None))
    if was_sorted != is_sorted:
        fold = Fold(data, _by_categories(data, split) if is_sorted else split)
    fold.turn_to(data, learner)
    if len(plan.first) <= (1 if data.is_big else _MOST_KEPT):
        plan.kept["fold", number] = is_sorted, fold
    return fold


def _ignores_order(data: Dataset, learner: Learner) -> bool:
    """Inputs that are learned from the target, in folds or by sums, depend on the rows' order."""
    parts = (block.parts[0] for block in blocks_of(data, learner.model.style))
    is_learned = any(isinstance(part, ManyValued | Words) for part in parts)
    return learner.model.ignores_order(learner.params) and not is_learned


def _by_categories(data: Dataset, split: Split) -> Split:
    """With like rows together, a tree's fit takes a fifth less time."""
    keys = np.zeros(len(split.train))
    for feature, column in zip(data.features, data.columns, strict=True):
        if isinstance(feature, CategoryFeature) and keys.max() < 2**32:
            keys = keys * (len(feature.levels) + 1) + np.nan_to_num(column[split.train] + 1)
    return split._replace(train=split.train[np.argsort(keys)]) if keys.any() else split


def _blank(data: Dataset) -> Dataset:
    """The baseline looks at no feature, so none is encoded for it."""
    blank = NumberFeature("", False, Ruler(), False)
    return replace(data, features=(blank,), columns=(np.zeros(len(data)),))
