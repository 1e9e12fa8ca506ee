"""Cluster the rows with k-means and report on it."""

import math
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_rand_score, pairwise_distances

from penguin_tui import words
from penguin_tui.errors import SettingError
from penguin_tui.learn import metrics
from penguin_tui.learn.elbow import (
    MOST_SILHOUETTE_ROWS,
    STARTS,
    clustering_of,
    elbow_of,
    silhouettes,
)
from penguin_tui.learn.encode import fit_encoder
from penguin_tui.learn.figures import label_values
from penguin_tui.learn.memory import remembered
from penguin_tui.learn.pipeline import encoding_notes
from penguin_tui.learn.prepare import MOST_CLASSES, Dataset, digest, prepare, sample_of
from penguin_tui.learn.selection import Selection
from penguin_tui.learn.views.clusters import Clusters, cluster_views
from penguin_tui.report import (
    Cell,
    Classes,
    Ints,
    Label,
    OnProgress,
    Outcomes,
    Progress,
    Report,
    Score,
)
from penguin_tui.spec import Experiment
from penguin_tui.table.table import Table

_WEAK_SILHOUETTE, _CLEAR_SILHOUETTE = 0.25, 0.5
_DOMINANT_SHARE = 0.9


def report(selection: Selection, experiment: Experiment, on_progress: OnProgress) -> Report:
    data = prepare(selection, experiment)
    found = find_clusters(selection, data, experiment, on_progress)
    silhouette = found.silhouette
    text = f"k = {found.k}" + ("" if math.isnan(silhouette) else f", silhouette {silhouette:.2f}")
    return Report(
        headline=_headline(found),
        views=cluster_views(selection.table, experiment, found),
        checks=_checks(found, experiment),
        notes=(*data.notes, *encoding_notes(data), *_notes(found, experiment)),
        data=_data(selection.table, found),
        score=Score("silhouette", silhouette, text),
        outcomes=Outcomes(data.positions, {"cluster": found.classes}),
    )


def summary(report: Report) -> dict[str, Cell]:
    data = report.data
    cells = {"rows": data["rows"], "k": data["k"], "elbow": data["suggested_k"]}
    cells["silhouette"] = None if math.isnan(data["silhouette"]) else round(data["silhouette"], 3)
    return cells | {"ARI": data["against"] and round(data["against"]["ari"], 3)}


def find_clusters(
    selection: Selection, data: Dataset, experiment: Experiment, on_progress: OnProgress
) -> Clusters:
    against = None if experiment.against in experiment.by else experiment.against
    known = _known(selection, data, against)
    on_progress(Progress("Clustering"))
    encoder, x = fit_encoder(data, data.x, experiment.scale)
    key = data.names, experiment.scale, digest(data.positions)
    elbow = remembered(selection.source, "elbow", key, lambda: elbow_of(x, on_progress), True)
    k = experiment.k or elbow.suggested_k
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


def _known(selection: Selection, data: Dataset, name: str | None) -> Classes | None:
    if name is None:
        return None
    known = selection.classes(name).take(data.positions)
    if not 0 < len(known.labels) <= MOST_CLASSES:
        raise SettingError(
            f"'{name}' has {len(known.labels):,} values in these rows; "
            "check the clusters against a column with a few classes"
        )
    return known


def _table(known: Classes, codes: Ints, k: int) -> Ints:
    has = known.codes >= 0
    return metrics.cross_table(known.codes[has], codes[has], (len(known.labels), k))


def _order(codes: Ints, k: int, known: Classes | None) -> Ints:
    """Cluster numbers are arbitrary: follow the known classes that they match, and then size."""
    by_size = np.argsort(-np.bincount(codes, minlength=k), kind="stable")
    if known is None:
        return by_size
    matched = linear_sum_assignment(_table(known, codes, k), maximize=True)[1]
    return np.concatenate([matched, by_size[~np.isin(by_size, matched)]])


def _headline(found: Clusters) -> str:
    apart = "distinct" if found.silhouette >= _CLEAR_SILHOUETTE else "overlapping"
    apart = "doubtful" if found.silhouette < _WEAK_SILHOUETTE else apart
    noun = "cluster" if math.isnan(found.silhouette) else f"{apart} cluster"
    first = f"{words.count(found.k, noun)} of {len(found.data):,} rows"
    if not math.isnan(found.silhouette):
        first += f", silhouette {found.silhouette:z.2f}"
    if found.known is not None:
        first += f"; agreement with {found.known.title} {found.ari:.2f} (ARI)"
    second = f"The elbow is at k = {found.elbow.suggested_k}"
    if best := found.elbow.best_silhouette:
        agrees = best.k == found.elbow.suggested_k
        verdict = "agrees" if agrees else f"prefers {best.k} ({best.silhouette:.2f})"
        second += f"; the silhouette {verdict}"
    return f"{first}. {second}."


def _checks(found: Clusters, experiment: Experiment) -> tuple[str, ...]:
    checks = []
    if found.silhouette < _WEAK_SILHOUETTE:
        checks.append("The silhouette is low: these clusters overlap, and may not be real.")
    if experiment.against in found.data.names:
        checks.append(f"{experiment.against} is also a feature, so agreement with it is no test.")
    if not experiment.scale and len(found.data.features) > 1:
        spreads = found.x[found.elbow.sample].var(axis=0)
        if (share := spreads.max() / spreads.sum()) > _DOMINANT_SHARE:
            checks.append(
                f"Unscaled, {found.encoder.names()[spreads.argmax()]} makes up {share:.1%} of the "
                "variance, so it alone decides the clusters."
            )
    return tuple(checks)


def _notes(found: Clusters, experiment: Experiment) -> list[str]:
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
        notes.append(f"The comparison leaves out {rows} with no {experiment.against}.")
    return notes


def _data(table: Table, found: Clusters) -> dict[str, Any]:
    against = None
    if known := found.known:
        against = {
            "column": known.title,
            "labels": label_values(table, known.title, known.labels),
            "table": _table(known, found.classes.codes, found.k).tolist(),
            "ari": found.ari,
        }
    return {
        "rows": len(found.data),
        "row_counts": found.data.row_counts(),
        "features": found.data.names,
        "k": found.k,
        "inertia": found.inertia,
        "silhouette": found.silhouette,
        "silhouettes": found.silhouettes.tolist(),
        "sizes": found.sizes.tolist(),
        "centers": found.own_centres[:, found.in_feature_order].tolist(),
        "center_columns": np.array(found.encoder.names())[found.in_feature_order].tolist(),
        "elbow": [step._asdict() for step in found.elbow.steps],
        "suggested_k": found.elbow.suggested_k,
        "against": against,
    }
