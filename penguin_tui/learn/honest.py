"""The best of many scores flatters. These say by how much, and which others tie with it."""

import math
from collections.abc import Callable

import numpy as np

from penguin_tui.learn import metrics
from penguin_tui.learn.encode import encode
from penguin_tui.learn.evaluate import fit_and_score
from penguin_tui.learn.pipeline import Learner
from penguin_tui.learn.prepare import Dataset, Targets
from penguin_tui.learn.splits import Split
from penguin_tui.report import Floats, Ints, Mask

_RESAMPLES = 300


def ties(losses: Floats, best: int = 0) -> Mask:
    """Which candidates a paired comparison cannot tell from the best; `losses[candidate, row]`."""
    differences = losses - losses[best]
    error = differences.std(axis=1, ddof=1) / math.sqrt(losses.shape[1])
    return np.asarray(differences.mean(axis=1) <= metrics.Z * error)


def optimism(losses: Floats, y: Targets, groups: Floats | None = None) -> float:
    """How much of the winner's accuracy or R² comes from its having been picked.

    Resample the rows (or whole groups), pick the winner in the bag, and score it out of the bag.
    """
    if len(losses) == 1:
        return 0.0
    units = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
    size = int(units.max()) + 1
    draws = np.random.default_rng(0).integers(size, size=(_RESAMPLES, size))
    in_bag = np.array([np.bincount(draw, minlength=size)[units] for draw in draws], dtype=float)
    winners, out_of_bag = (in_bag @ losses.T).argmin(axis=1), in_bag == 0
    # Against the overall winner on the same rows, so that the luck of the resample cancels.
    regret = (losses[winners] - losses[losses.mean(axis=1).argmin()])[out_of_bag].mean()
    return max(0.0, float(np.nan_to_num(regret / (1 if metrics.is_classes(y) else y.var()))))


def nested_score(
    data: Dataset,
    learner: Learner,
    splits: list[Split],
    choose: Callable[[Ints], tuple[int, ...]],
) -> float:
    """The score of choosing features on each split's training rows alone, and then testing."""
    scores = []
    for split in splits:
        fold = encode(data, split, learner.model.scaled)
        columns = fold.encoder.columns_of(choose(split.train))
        fold = fold._replace(x_train=fold.x_train[:, columns], x_test=fold.x_test[:, columns])
        scores.append(fit_and_score(learner, fold)[0].test)
    return metrics.mean_score(scores)
