"""Cluster the rows with k-means and report on it."""

import numpy as np

from penguin_tui import words
from penguin_tui.learn.cluster.clusters import Clusters, find_clusters, known_by_cluster
from penguin_tui.learn.cluster.descriptions import descriptions
from penguin_tui.learn.cluster.elbow import (
    MOST_SILHOUETTE_ROWS,
    STARTS,
)
from penguin_tui.learn.cluster.structure import has_structure
from penguin_tui.learn.cluster.views import cluster_views
from penguin_tui.learn.dataset import digest, prepare
from penguin_tui.learn.encode import dataset_notes
from penguin_tui.learn.figures import label_values
from penguin_tui.learn.memory import remembered
from penguin_tui.learn.rows import RunRows
from penguin_tui.results.cluster import WEAK_SILHOUETTE, Agreement, ClusterReport, best_silhouette
from penguin_tui.results.report import OnProgress, Outcomes
from penguin_tui.spec.display import Display
from penguin_tui.spec.requests import ClusterRequest

_DOMINANT_SHARE = 0.9


def report(
    run_rows: RunRows, request: ClusterRequest, display: Display, on_progress: OnProgress
) -> ClusterReport:
    data = prepare(run_rows, request)
    found, against = find_clusters(run_rows, data, request, on_progress), None
    if known := found.known:
        labels = label_values(run_rows.table, known.title, known.labels)
        counts = known_by_cluster(known, found.classes.codes, found.k).tolist()
        against = Agreement(known.title, labels, counts, found.ari)
    structure = _structure(run_rows, request, found)
    return ClusterReport(
        views=cluster_views(run_rows.table, request, found, said := descriptions(found)),
        descriptions=said,
        checks=_checks(found, request, structure),
        notes=(*dataset_notes(data), *_notes(found, request)),
        outcomes=Outcomes(data.positions, {"cluster": found.classes}),
        features=data.names,
        rows=data.counts,
        inertia=found.inertia,
        silhouette=found.silhouette,
        silhouettes=found.silhouettes.tolist(),
        sizes=found.sizes.tolist(),
        centres=found.own_centres[:, found.in_feature_order],
        centre_columns=[found.encoder.inputs[at].name for at in found.in_feature_order],
        elbow=found.elbow.points,
        suggested_k=found.elbow.suggested_k,
        structure=structure or found.elbow.lumps is not None,
        against=against,
    )


def _structure(run_rows: RunRows, request: ClusterRequest, found: Clusters) -> bool:
    """It is judged at the k that the elbow or the silhouette prefers, whichever k is on show."""
    elbow, data = found.elbow, found.data
    ks = dict.fromkeys([elbow.suggested_k, (best_silhouette(elbow.points) or elbow.points[0]).k])

    def judge() -> bool:
        inputs = found.encoder.inputs_by_feature
        return any(has_structure(found.x, inputs, elbow.clusterings[k].centres) for k in ks)

    key = data.names, request.scale, digest(data.positions)
    return remembered(run_rows.subset.table, "structure", key, judge)


def _checks(found: Clusters, request: ClusterRequest, structure: bool) -> tuple[str, ...]:
    checks = []
    if (lumps := found.elbow.lumps) and not structure and len(found.data.features) > 1:
        name = found.encoder.inputs[lumps.input].name
        checks.append(
            f"Only {name} falls into {lumps.groups} clear groups, which the other columns blur; "
            "try it alone."
        )
    if structure and found.silhouette < WEAK_SILHOUETTE:
        checks.append("The silhouette is low: these clusters overlap, and may not be real.")
    if request.against in found.data.names:
        checks.append(f"{request.against} is also a feature, so agreement with it is no test.")
    if not request.scale and len(found.data.features) > 1:
        spreads = found.x[found.elbow.sample].var(axis=0)
        if (share := spreads.max() / spreads.sum()) > _DOMINANT_SHARE:
            name = found.encoder.inputs[spreads.argmax()].name
            checks.append(
                f"Unscaled, {name} makes up {share:.1%} of the "
                "variance, so it alone decides the clusters."
            )
    return tuple(checks)


def _notes(found: Clusters, request: ClusterRequest) -> list[str]:
    notes, sampled = [], len(found.elbow.sample)
    if sampled < len(found.data):
        notes.append(
            f"The elbow and the {STARTS} starts use a random sample of {sampled:,} rows; "
            "the best start is then refined on every row."
        )
    if len(found.data) > MOST_SILHOUETTE_ROWS:
        notes.append(f"Silhouettes use a random sample of {MOST_SILHOUETTE_ROWS:,} rows.")
    if found.known is not None and (gaps := np.count_nonzero(found.known.codes < 0)):
        rows = words.count(int(gaps), "row")
        notes.append(f"The comparison leaves out {rows} with no {request.against}.")
    return notes
