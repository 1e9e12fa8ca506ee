"""Whether the rows cluster more than rows with no clusters do: a form of the gap statistic."""

from collections.abc import Callable

import numpy as np
from sklearn.cluster import KMeans

from penguin_tui.learn.dataset import sample_of
from penguin_tui.results.figures import Floats, Ints

_MOST_ROWS, _REFERENCES, _STARTS = 1000, 8, 2
_ERRORS, _LEAST_GAP = 3.0, 0.03
_SKEWED = 1.0
Cloud = Callable[[Floats, np.random.Generator], Floats]


def has_structure(x: Floats, inputs_by_feature: list[Ints], centres: Floats) -> bool:
    """Whether these centres fit the rows clearly better than any fit single lumps of rows."""
    x, random = x[sample_of(len(x), _MOST_ROWS)], np.random.default_rng(0)
    if not 1 < len(centres) < len(x) or not x.var(axis=0).any():
        return False
    # Features of two values, and categories, are lumpy by nature, so they are only shuffled.
    lumpy = [one for one in inputs_by_feature if len(np.unique(x[:, one])) <= 2]
    numbers = np.setdiff1d(np.arange(x.shape[1]), [at for one in lumpy for at in one])
    own = _left(x, KMeans(len(centres), init=centres, n_init=1))

    def left_of(cloud: Cloud) -> float:
        reference = x.copy()
        for inputs in lumpy:
            reference[:, inputs] = random.permutation(x[:, inputs])
        if len(numbers):
            reference[:, numbers] = cloud(x[:, numbers] - x[:, numbers].mean(axis=0), random)
        return _left(reference, KMeans(len(centres), n_init=_STARTS, random_state=0))

    def beats(cloud: Cloud) -> bool:
        others = [left_of(cloud) for _ in range(_REFERENCES)]
        return bool(np.mean(others) - own > _LEAST_GAP + _ERRORS * np.std(others, ddof=1))

    is_skewed = len(numbers) and np.abs(_skews(x[:, numbers])).max() > _SKEWED
    return beats(_even_cloud) and (not is_skewed or beats(_skewed_cloud))


def _left(x: Floats, k_means: KMeans) -> float:
    """The logarithm of the share of the variance that the clusters leave."""
    return float(np.log(max(k_means.fit(x).inertia_ / (len(x) * x.var(axis=0).sum()), 1e-12)))


def _even_cloud(centred: Floats, random: np.random.Generator) -> Floats:
    """A box with the same covariance. Of all symmetric lumps, it splits best."""
    spreads = np.zeros(centred.shape[1])
    spreads[: min(centred.shape)] = np.linalg.svd(centred, compute_uv=False) / np.sqrt(len(centred))
    return _standardised(random.uniform(size=centred.shape)) * spreads


def _skewed_cloud(centred: Floats, random: np.random.Generator) -> Floats:
    """A lump with the same correlations and skews, since long tails pass for clusters too."""
    _, sizes, axes = np.linalg.svd(_standardised(centred), full_matrices=False)
    bell = _standardised(random.normal(size=(len(centred), len(sizes))) * sizes @ axes)
    skews = _skews(centred)
    gamma = np.sort(random.gamma(4 / np.clip(skews**2, 0.01, 40), size=centred.shape), axis=0)
    signs = np.where(skews < 0, -1, 1)
    tailed = np.take_along_axis(gamma, (bell * signs).argsort(axis=0).argsort(axis=0), axis=0)
    return _standardised(tailed * signs) * centred.std(axis=0)


def _skews(x: Floats) -> Floats:
    return (_standardised(x) ** 3).mean(axis=0)


def _standardised(x: Floats) -> Floats:
    return (x - x.mean(axis=0)) / x.std(axis=0)
