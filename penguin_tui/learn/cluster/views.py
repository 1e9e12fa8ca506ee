"""The pages of a clustering report."""

import math
from dataclasses import replace

import numpy as np
from sklearn.decomposition import PCA

from penguin_tui.data.table import Table
from penguin_tui.learn.cluster.clusters import Clusters
from penguin_tui.learn.cluster.elbow import Elbow
from penguin_tui.learn.features.dates import DateFeature, TimeFeature
from penguin_tui.learn.features.numbers import NumberFeature
from penguin_tui.learn.figures import class_scatter, count_matrix, or_none, sampled_title, view
from penguin_tui.results.cluster import best_silhouette
from penguin_tui.results.figures import (
    COMPACT,
    Cell,
    Curves,
    Grid,
    Matrix,
    Prose,
    Rows,
    Scatter,
    Series,
)
from penguin_tui.results.report import View
from penguin_tui.spec.requests import ClusterRequest

_MOST_LOADINGS = 12


def cluster_views(
    table: Table, request: ClusterRequest, found: Clusters, descriptions: list[str]
) -> tuple[View, ...]:
    data, scatter, elbow = found.data, _scatter(table, found), _elbow_curve(found.elbow)
    scored = [point for point in found.elbow.points if not math.isnan(point.silhouette)][:5]
    sentences = [data.counts.account(f"{len(data):,} clustered")]
    if scored:
        widths = " ".join(f"{point.silhouette:z.2f}" for point in scored)
        sentences.insert(0, f"Silhouettes, k = {scored[0].k} to {scored[-1].k}: {widths}")
    numbers = _against(found) or _sizes(found)
    views = [
        view(
            "Overview",
            [numbers, elbow, scatter, Prose(tuple(sentences), "quiet")],
            "Inertia always falls as k rises; the elbow is where it stops falling fast. The "
            "silhouette is near 1 for well separated clusters. ARI is 1 when the clusters match "
            "the known classes, and 0 by chance.",
        ),
        view(
            "Clusters",
            [
                _sizes(found),
                scatter,
                Prose(tuple(f"{at}: {text}" for at, text in enumerate(descriptions, 1))),
            ],
            "Each cluster's size and silhouette, and what sets it apart from all the rows, the "
            "strongest first.",
        ),
        view(
            "Centres",
            [_centres(found)],
            "Each cluster's centre, in the columns' own units, with the features that differ most "
            "first. For a category it is the commonest value, and for a text the leading word.",
        ),
        view(
            "Elbow",
            [_by_k(request, found), elbow, _silhouette_curve(found.elbow)],
            "The elbow and the silhouette are two opinions on k, and they often differ. "
            "Neither proves that the clusters are real.",
        ),
        _components(found),
    ]
    return tuple(one for one in views if one is not None)


def _scatter(table: Table, found: Clusters) -> Scatter | None:
    scatter, _ = class_scatter(
        table, found.data, found.classes, "Clusters and centres", np.arange(len(found.data))
    )
    if scatter is None:
        return None
    blocks = dict(zip(found.data.names, found.encoder.inputs_by_feature, strict=True))
    centres = {name: found.own_centres[:, blocks[name][0]] for name in scatter.columns}
    return replace(scatter, centres=centres)


def _against(found: Clusters) -> Matrix | None:
    if found.known is None:
        return None
    has = found.known.codes >= 0
    return count_matrix(
        f"Against {found.known.title}",
        replace(found.known, codes=found.known.codes[has]),
        replace(found.classes, codes=found.classes.codes[has]),
        found.data.positions[has],
        "{} in cluster {}",
    )


def _sizes(found: Clusters) -> Grid:
    labels = found.classes.labels
    rows = tuple(
        (label, int(found.sizes[at]), or_none(found.silhouettes[at]))
        for at, label in enumerate(labels)
    )
    links = tuple(
        Rows(f"cluster {label.name}", found.data.positions, found.classes.codes, cluster)
        for cluster, label in enumerate(labels)
    )
    return Grid("Sizes", ("cluster", "rows", "silhouette"), rows, {"silhouette": "z.2f"}, links)


def _centres(found: Clusters) -> Grid:
    features, encoder = found.data.features, found.encoder

    def centre(at: int, cluster: int) -> Cell:
        block = encoder.inputs_by_feature[at]
        values = found.own_centres[cluster, block]
        if isinstance(features[at], DateFeature):
            return features[at].text(np.floor(values[0]))
        if isinstance(features[at], TimeFeature):
            return features[at].text(np.round(values[0] * 60) / 60)
        if isinstance(features[at], NumberFeature):
            return float(values[0])
        return encoder.inputs[block[values.argmax()]].level

    is_level = [one.level is not None for one in encoder.inputs]  # a rare one must not lead
    spreads = np.where(is_level, 0.25, found.x[found.elbow.sample].var(axis=0))
    apart = found.centres.var(axis=0) / np.maximum(spreads, 1e-300)
    order = np.argsort([-apart[block].max() for block in encoder.inputs_by_feature], kind="stable")
    rows = tuple(
        (features[at].name, *(centre(at, cluster) for cluster in range(found.k))) for at in order
    )
    names = [label.name for label in found.classes.labels]
    return Grid("", ("feature", *names), rows, dict.fromkeys(names, COMPACT))


def _by_k(request: ClusterRequest, found: Clusters) -> Grid:
    points = found.elbow.points
    current = [at for at, point in enumerate(points) if point.k == found.k]
    return Grid(
        "By k",
        ("k", "inertia", "silhouette"),
        tuple((point.k, point.inertia, or_none(point.silhouette)) for point in points),
        {"silhouette": "z.3f"},
        tuple(replace(request, k=point.k) for point in points),
        frozenset(current),
        start=min(current, default=0),
    )


def _elbow_curve(elbow: Elbow) -> Curves:
    ks, inertia, _ = np.array(elbow.points).T
    mark = (f"elbow, k = {elbow.suggested_k}", float(elbow.suggested_k))
    return Curves("Elbow", "k", "inertia", (Series("inertia", ks, inertia),), mark)


def _silhouette_curve(elbow: Elbow) -> Curves | None:
    if (best := best_silhouette(elbow.points)) is None:
        return None
    ks, _, widths = np.array(
        [point for point in elbow.points if not math.isnan(point.silhouette)]
    ).T
    series = (Series("silhouette", ks, widths),)
    return Curves("Silhouette", "k", "silhouette", series, (f"best, k = {best.k}", float(best.k)))


def _components(found: Clusters) -> View | None:
    rows = found.elbow.sample
    if found.x.shape[1] < 2 or found.elbow.distinct < 2:
        return None
    pca = PCA(2, random_state=0).fit(found.x[rows])
    titles = [f"PC{at + 1} ({share:.0%})" for at, share in enumerate(pca.explained_variance_ratio_)]
    colour = replace(found.classes, codes=found.classes.codes[rows])
    scatter = Scatter(
        sampled_title("Principal components", len(rows), len(found.data)),
        dict(zip(titles, pca.transform(found.x[rows]).T, strict=True)),
        titles[0],
        titles[1],
        colour,
        centres=dict(zip(titles, pca.transform(found.centres).T, strict=True)),
    )
    names, loadings = [one.name for one in found.encoder.inputs], pca.components_.T
    order = np.argsort(-np.hypot(*pca.components_), kind="stable")[:_MOST_LOADINGS]
    grid = Grid(
        sampled_title("Loadings", len(order), len(names)),
        ("feature", "PC1", "PC2"),
        tuple((names[at], *loadings[at].tolist()) for at in sorted(order)),
        {"PC1": "z.2f", "PC2": "z.2f"},
    )
    return view(
        "Components",
        [grid, scatter],
        "The flat view of the features that keeps the most of their variance; each axis says how "
        "much. Loadings tell what each axis is made of.",
    )
