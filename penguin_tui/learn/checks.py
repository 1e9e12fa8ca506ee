"""Reasons for doubt that lie in the rows, whichever model is fitted to them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.learn import copies, metrics
from penguin_tui.learn.dataset import Dataset, sample_of
from penguin_tui.learn.features.numbers import NumberFeature
from penguin_tui.learn.features.texts import TextFeature
from penguin_tui.learn.formulas import formula_of
from penguin_tui.learn.metrics import Targets
from penguin_tui.learn.splits import Plan
from penguin_tui.results.figures import Floats, Ints, Mask

_SAMPLE = 2000
_FEWEST_ROWS_TO_TELL = 10
_FEWEST_TWINS = 5
_SMOOTH, _IN_STEP = 0.2, 0.9
NOT_CONVERGED = "The fit did not converge; raise max_iter, as in --param max_iter=1000, or lower C."


def giveaways(data: Dataset) -> Iterator[str]:
    """Features along which neighbouring rows nearly always share their target, or its formula."""
    if len(data) < _FEWEST_ROWS_TO_TELL:
        return
    # Shuffled, or a file sorted by its target would make every tie look telling.
    rows = np.random.default_rng(0).permutation(sample_of(len(data), _SAMPLE))
    y = data.y[rows] if data.labels else np.unique(data.y[rows], return_inverse=True)[1] * 1.0
    found = [
        feature.name
        for feature, column in zip(data.features, data.columns, strict=True)
        if not isinstance(feature, TextFeature)
        and _gives_away(
            pd.factorize(column[rows], sort=True, use_na_sentinel=False)[0],
            y,
            isinstance(feature, NumberFeature),
        )
        and not (isinstance(feature, NumberFeature) and _only_trend_together(column, data.y))
    ]
    if found:
        verb = "alone gives" if len(found) == 1 else "each give"
        yield (
            f"{words.listing(found)} {verb} the target away, which is a leak "
            f"unless it is known before {data.target} is."
        )
    elif formula := formula_of(data):
        yield f"{data.target} is {formula}, which is a leak unless they are known before it is."


def _only_trend_together(x: Floats, y: Targets) -> bool:
    """Any two rising series foretell each other. In a leak, their steps match too."""
    steps = pd.DataFrame({"x": x[:_SAMPLE], "y": y[:_SAMPLE]}).diff()
    if metrics.is_classes(y) or steps["y"].var() > _SMOOTH * y[:_SAMPLE].var():
        return False
    return not max(abs(steps.corr(way).iat[0, 1]) for way in ("pearson", "spearman")) >= _IN_STEP


def _gives_away(values: Ints, y: Targets, ordered: bool) -> bool:
    order = np.argsort(values, kind="stable")
    values, y = values[order], y[order]
    differences, tied = metrics.losses(y[1:], y[:-1]), values[1:] == values[:-1]
    if metrics.is_classes(y):
        counts = np.bincount(y)
        by_chance, borders, most = 1 - ((counts / len(y)) ** 2).sum(), (counts > 0).sum() - 1, 0.03
    else:
        by_chance, borders, most = 2 * y.var(), 0, 0.01
    if by_chance * len(y) < 4 * max(borders, 1):  # too few rows differ for agreement to surprise
        return False
    allowed = most * by_chance
    if ordered and differences.sum() - borders <= allowed * len(differences):
        return bool(differences[tied].sum() <= allowed * len(differences))
    # Values that repeat must do so for more than one target, or they vouch for nothing.
    repeats = tied.mean() >= 0.75 and np.ptp(y[1:][tied]) > 0
    return bool(repeats and differences[tied].mean() <= allowed)


def twinned(plan: Plan) -> Mask | None:
    """The test rows that repeat a training row, unless they are few or chance explains them."""
    return plan.kept.once("twins", lambda: _twinned(plan))


def _twinned(plan: Plan) -> Mask | None:
    data, splits = plan.data, plan.first
    sample = sample_of(len(data), copies.SAMPLE)
    if not copies.has_copies(column[sample] for column in data.columns):
        return None
    kinds = copies.row_kinds(data.columns)
    twin = np.concatenate(
        [np.bincount(kinds[train], minlength=len(data))[kinds[test]] > 0 for train, test in splits]
    )
    return twin if twin.sum() >= _FEWEST_TWINS and copies.are_copies(kinds, data.y) else None
