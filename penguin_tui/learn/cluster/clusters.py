"""Finding the clusters, numbered to match a known column."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, pairwise_distances

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.learn import metrics
from penguin_tui.learn.cluster.elbow import (
    MOST_SILHOUETTE_ROWS,
    Elbow,
    clustering_of,
    elbow_of,
    silhouettes,
)
from penguin_tui.learn.dataset import MOST_CLASSES, Dataset, digest, sample_of
from penguin_tui.learn.encode import Encoder, encode_all
from penguin_tui.learn.memory import remembered
from penguin_tui.learn.rows import RunRows
from penguin_tui.results.figures import Classes, Floats, Ints, Label
from penguin_tui.results.report import OnProgress, Progress
from penguin_tui.spec.requests import ClusterRequest


@dataclass(frozen=True, eq=False)
class Clusters:
    data: Dataset
    encoder: Encoder
    x: Floats
    """The rows as k-means saw them, which is also the space of `centres`."""
    elbow: Elbow
    classes: Classes
    centres: Floats
    inertia: float
    silhouette: float
    silhouettes: Floats
    known: Classes | None
    ari: float

    @property
    def k(self) -> int:
        return len(self.centres)

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.classes.codes, minlength=self.k)

    @cached_property
    def own_centres(self) -> Floats:
        """The centres in the columns' own units."""
        origins, units = np.array([(one.origin, one.unit) for one in self.encoder.inputs]).T
        return origins + units * self.centres

    @property
    def in_feature_order(self) -> Ints:
        return np.concatenate(self.encoder.inputs_by_feature)


def find_clusters(
    run_rows: RunRows, data: Dataset, request: ClusterRequest, on_progress: OnProgress
) -> Clusters:
    against = None if request.against in request.by else request.against
    known = _known(run_rows, data, against)
    on_progress(Progress("Clustering"))
    encoder, x = encode_all(data, request.scale)
    key = data.names, request.scale, digest(data.positions)
    elbow = remembered(run_rows.subset.table, "elbow", key, lambda: elbow_of(x, on_progress))
    k = request.k or elbow.suggested_k
    if k > elbow.distinct:
        rows = words.count(elbow.distinct, "distinct row")
        raise SettingError(f"{rows} cannot make {k} clusters; use -k {elbow.distinct} or fewer")
    on_progress(Progress("Clustering"))
    centres, codes, inertia = clustering_of(x, k, elbow)
    order = _order(codes, k, known)
    codes = np.argsort(order)[codes].astype(np.int32)
    judged = elbow.sample[sample_of(len(elbow.sample), MOST_SILHOUETTE_ROWS)]
    widths = silhouettes(pairwise_distances(x[judged]), codes[judged])
    ari = math.nan
    if known is not None:
        ari = float(adjusted_rand_score(known.codes[known.codes >= 0], codes[known.codes >= 0]))
    return Clusters(
        data=data,
        encoder=encoder,
        x=x,
        elbow=elbow,
        classes=Classes("cluster", tuple(Label(str(at + 1), at) for at in range(k)), codes),
        centres=centres[order],
        inertia=inertia,
        silhouette=float(widths.mean()),
        silhouettes=np.bincount(codes[judged], widths, k) / np.bincount(codes[judged], None, k),
        known=known,
        ari=ari,
    )


def _known(run_rows: RunRows, data: Dataset, name: str | None) -> Classes | None:
    if name is None:
        return None
    known = run_rows.classes(name).take(data.positions)
    if not 0 < len(known.labels) <= MOST_CLASSES:
        raise SettingError(
            f"'{name}' has {len(known.labels):,} values in these rows; "
            "check the clusters against a column with a few classes"
        )
    return known


def known_by_cluster(known: Classes, codes: Ints, k: int) -> Ints:
    has = known.codes >= 0
    return metrics.cross_table(known.codes[has], codes[has], (len(known.labels), k))


def _order(codes: Ints, k: int, known: Classes | None) -> Ints:
    """Cluster numbers are arbitrary: follow the known classes that they match, and then size."""
    by_size = np.argsort(-np.bincount(codes, minlength=k), kind="stable")
    if known is None:
        return by_size
    matched = linear_sum_assignment(known_by_cluster(known, codes, k), maximize=True)[1]
    return np.concatenate([matched, by_size[~np.isin(by_size, matched)]])
