"""k-means for a range of k, with inertia and silhouettes, and the k that the curve suggests."""

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances, silhouette_samples

from penguin_tui.jobs.parallel import map_all
from penguin_tui.learn.cluster.lumps import Lumps, lumps_in
from penguin_tui.learn.dataset import sample_of
from penguin_tui.results.cluster import WEAK_SILHOUETTE, ElbowPoint
from penguin_tui.results.figures import Floats, Ints
from penguin_tui.results.report import OnProgress, Progress

STARTS = 25
LARGEST_K = 10
MOST_SILHOUETTE_ROWS = 2000
_MOST_ROWS, _MOST_CELLS = 10_000, 500_000
_FURTHEST_K = 20
_SHARP_BEND = 3.0
_REAL_FALL = 0.08
_AS_CLEAR = 0.9


class Clustering(NamedTuple):
    centres: Floats
    codes: Ints
    inertia: float


@dataclass(frozen=True, eq=False)
class Elbow:
    sample: Ints
    """The rows that the curve rests on. Its inertia is scaled up to all rows."""
    distinct: int
    """How many of them differ, which is the most clusters that there can be."""
    clusterings: dict[int, Clustering]
    points: list[ElbowPoint]
    lumps: Lumps | None

    @property
    def suggested_k(self) -> int:
        """The last sharp bend, or one column's groups, or the k furthest below the chord."""
        inertia = np.array([point.inertia for point in self.points])
        if len(inertia) < 3:
            return len(inertia)
        falls = -np.diff(np.log(np.maximum(inertia, inertia[0] * 1e-12)))
        later = np.maximum.accumulate(falls[::-1])[::-1][1:]
        sharp = (falls[:-1] > _REAL_FALL) & (falls[:-1] >= _SHARP_BEND * np.maximum(later, 1e-3))
        if sharp.any():
            bends = [self.points[at + 1] for at in np.flatnonzero(sharp)]
            # Long clusters all break in two at once, which bends the curve but blurs the clusters.
            least = _AS_CLEAR * max(point.silhouette for point in bends)
            return max((one.k for one in bends if one.silhouette >= least), default=bends[0].k)
        if self.lumps:
            return self.lumps.groups
        inertia = inertia[:LARGEST_K]
        line = np.linspace(inertia[0], inertia[-1], len(inertia))
        return int((line - inertia)[1:].argmax()) + 2


def elbow_of(x: Floats, on_progress: OnProgress) -> Elbow:
    most = max(MOST_SILHOUETTE_ROWS, min(_MOST_ROWS, _MOST_CELLS // x.shape[1]))
    sample = sample_of(len(x), most)
    sampled = x[sample]
    distinct = len(np.unique(sampled, axis=0))
    judged = sample_of(len(sample), MOST_SILHOUETTE_ROWS)
    ks = range(min(LARGEST_K, distinct), 0, -1)  # costliest first, so that workers end together
    work = partial(_try_k, sampled, judged, pairwise_distances(sampled[judged]))
    results = dict(zip(ks, map_all(work, ks, "Elbow", on_progress), strict=True))
    # A bend shows only from beyond it, so go on while the last clusters still stand well apart.
    while (k := max(results)) < min(_FURTHEST_K, distinct) and _still_gains(results, k):
        on_progress(Progress("Elbow"))
        results[k + 1] = work(k + 1)
    ks = range(k, 0, -1)
    growth = len(x) / len(sample)
    points = [ElbowPoint(k, results[k][0].inertia * growth, results[k][1]) for k in reversed(ks)]
    return Elbow(
        sample, distinct, {k: results[k][0] for k in ks}, points, lumps_in(sampled[judged], k)
    )


def _still_gains(results: dict[int, tuple[Clustering, float]], k: int) -> bool:
    (before, _), (last, silhouette) = results[k - 1], results[k]
    falls = last.inertia < before.inertia * math.exp(-_REAL_FALL)
    return falls and silhouette > WEAK_SILHOUETTE and silhouette >= results[k - 2][1]


def clustering_of(x: Floats, k: int, elbow: Elbow) -> Clustering:
    """The best of the starts. Where they ran on a sample, it is then refined on every row."""
    best = elbow.clusterings.get(k) or _k_means(x[elbow.sample], k)
    return best if len(elbow.sample) == len(x) else _k_means(x, k, best.centres)


def silhouettes(distances: Floats, codes: Ints) -> Floats:
    """Each row's silhouette; NaN with one cluster, or with a cluster for every row."""
    if not 1 < len(np.unique(codes)) < len(codes):
        return np.full(len(codes), np.nan)
    return silhouette_samples(distances, codes, metric="precomputed")


def _try_k(x: Floats, judged: Ints, distances: Floats, k: int) -> tuple[Clustering, float]:
    clustering = _k_means(x, k)
    return clustering, float(silhouettes(distances, clustering.codes[judged]).mean())


def k_means_for(k: int, centres: Floats | None = None) -> KMeans:
    if centres is not None:
        return KMeans(k, init=centres, n_init=1, random_state=0)
    # Every start of one cluster ends at the mean.
    return KMeans(k, n_init=STARTS if k > 1 else 1, random_state=0)


def _k_means(x: Floats, k: int, centres: Floats | None = None) -> Clustering:
    model = k_means_for(k, centres).fit(x)
    return Clustering(model.cluster_centers_, model.labels_, float(model.inertia_))
