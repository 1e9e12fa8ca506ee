"""A script's lines from the filtered rows in `df` to a printed result."""

import numpy as np
from sklearn.metrics import adjusted_rand_score, r2_score
from sklearn.pipeline import Pipeline, make_pipeline

from penguin_tui.export.script.code import Code
from penguin_tui.export.script.goals import is_plain, scoring_lines, threshold_lines
from penguin_tui.export.script.rows import sample_code, usable_lines
from penguin_tui.learn import metrics
from penguin_tui.learn.cluster.clusters import find_clusters
from penguin_tui.learn.cluster.elbow import k_means_for
from penguin_tui.learn.compare.members import with_members
from penguin_tui.learn.dataset import Dataset, prepare, prepare_for
from penguin_tui.learn.encode import column_transformer, pipeline_frame
from penguin_tui.learn.features.dates import hours_code
from penguin_tui.learn.fit import Fold
from penguin_tui.learn.learner import Learner, learner_for
from penguin_tui.learn.rows import RunRows
from penguin_tui.learn.saved.pipelines import voting_of
from penguin_tui.learn.splits import Plan, plan_for
from penguin_tui.learn.splitters import Split
from penguin_tui.spec.model_entry import InputStyle
from penguin_tui.spec.parsing import are_typed_weights
from penguin_tui.spec.requests import ClusterRequest, SupervisedRequest


def training_lines(code: Code, run_rows: RunRows, request: SupervisedRequest) -> list[str]:
    request, _ = with_members(run_rows, request)
    data, learner = prepare_for(run_rows, request), learner_for(request)
    plan = plan_for(data, request)
    several, fold = plan.folds or len(plan.seeds) > 1, Fold(data, _hardest_split(plan))
    singles = [_pipeline(fold, part) for part, _ in learner.parts]
    model = code.assigned("model", voting_of(learner, singles) if learner.members else singles[0])
    wanted = _columns_for(data, [part.model.style for part, _ in learner.parts])
    taken = code.list_of("features" if set(wanted) == set(data.names) else "columns", wanted)
    lines = [*usable_lines(code, data, request, wanted), *plan.splitter.ordering_code(data)]
    if run_rows.table.columns[data.target].kind == "time":
        lines.append(hours_code(data.target))
    lines.append(f"X, y = df[{taken}], df[target]")
    if _has_fractions_for_classes(run_rows, data):
        lines.append("y = y.rank(method='dense') - 1  # scikit-learn's classes cannot be fractions")
    elif any(are_typed_weights(part.params.get("class_weight")) for part, _ in learner.parts):
        lines.append(
            "y = pd.Series(pd.factorize(y, sort=True)[0], y.index)  # as the weights name them"
        )
    scoring = _score_over_splits if several else _single_score
    return [
        *lines,
        *plan.splitter.code(data, plan.seeds),
        "",
        *model,
        *threshold_lines(code, plan),
        *(scoring if is_plain(data.goal) else scoring_lines)(code, plan),
    ]


def _pipeline(fold: Fold, learner: Learner) -> Pipeline:
    encoded = fold.encoded(learner)
    estimator = learner.build(encoded.x_train, fold.y_train, encoded.codes, fold.data.labels)
    return make_pipeline(column_transformer(fold.data, learner.model.style), estimator)


def _columns_for(data: Dataset, styles: list[InputStyle]) -> list[str]:
    return list(pipeline_frame(data, np.arange(0), styles))


def _hardest_split(plan: Plan) -> Split:
    """One model serves every split in a script, so it must suit the rarest class, or a zero."""
    y = plan.data.y
    if not plan.data.labels:
        return min(plan.first, key=lambda split: y[split.train].min())
    return min(plan.first, key=lambda split: np.unique(y[split.train], return_counts=True)[1].min())


def _has_fractions_for_classes(run_rows: RunRows, data: Dataset) -> bool:
    numeric = run_rows.table.is_amount(data.target)
    return numeric and not all(label.name.lstrip("-").isdigit() for label in data.labels)


def _single_score(code: Code, plan: Plan) -> list[str]:
    lines = ["model.fit(X_train, y_train)", "", "score = model.score(X_test, y_test)"]
    if plan.data.labels:
        return [
            *lines,
            "right = (model.predict(X_test) == y_test).sum()",
            "print(f'{right:,} of {len(y_test):,} right, {score:.1%}')",
        ]
    return [
        *lines,
        "error = (model.predict(X_test) - y_test).abs().mean()",
        "print(f'R² {score:z.3f} on {len(y_test):,} rows, off by {error:.3g} on average')",
    ]


def _score_over_splits(code: Code, plan: Plan) -> list[str]:
    over = "over {len(splits):,} " + ("folds" if plan.folds else "splits")
    if not plan.data.labels:
        return [
            "actual, predicted = [], []",
            "for train, test in splits:",
            "    model.fit(X.iloc[train], y.iloc[train])",
            "    actual.extend(y.iloc[test])",
            "    predicted.extend(model.predict(X.iloc[test]))",
            "",
            f"score = {code.name(r2_score)}(actual, predicted)",
            f"print(f'R² {{score:z.3f}} {over}')",
        ]
    seeds = plan.seeds if plan.scheme == "groups" else plan.seeds[:1]  # only groups vary in size
    sizes = [len(split.test) for seed in seeds for split in plan.splits(seed)]
    even = metrics.is_mean_of_folds(plan.data.y, sizes)
    mean, count = f"{{score:.1%}} {over}", "{right:,} of {sum(sizes):,}"
    first, result = "splits", f"{count} right, {mean}"
    if len(plan.seeds) > 1:
        first, result = f"splits[:{plan.folds or 1}]", f"{mean}; the first gets {count}"
    weighed = "np.average(scores, weights=[len(test) for _, test in splits])"
    return [
        "scores = cross_val_score(model, X, y, cv=splits, error_score='raise')",
        "",
        f"score = {'scores.mean()' if even else weighed}",
        f"sizes = [len(test) for _, test in {first}]",
        "right = sum(round(one * size) for one, size in zip(scores, sizes))",
        f"print(f'{result}')",
    ]


def clustering_lines(code: Code, run_rows: RunRows, request: ClusterRequest) -> list[str]:
    data = prepare(run_rows, request)
    found = find_clusters(run_rows, data, request, lambda _: None)
    style = InputStyle(request.scale)
    transformer = code.assigned("prepare", column_transformer(data, style))
    taken = code.list_of("columns", wanted := _columns_for(data, [style]))
    k_means = k_means_for(found.k)
    lines = [
        *usable_lines(code, data, request, wanted),
        "",
        *transformer,
        f"X = prepare.fit_transform(df[{taken}])",
        *code.assigned("model", k_means),
    ]
    if (sampled := len(found.elbow.sample)) < len(data):
        lines += [
            "# The starts run on a sample, and the best is then refined on every row.",
            f"model.fit(X[{sample_code('len(X)', sampled)}])",
            "model.set_params(init=model.cluster_centers_, n_init=1)",
        ]
    lines += [
        "clusters = pd.Series(model.fit_predict(X), index=df.index)",
        "",
        "print(f'{model.n_clusters} clusters of {len(X):,} rows, inertia {model.inertia_:.6g}')",
        "print('sizes, largest first:', clusters.value_counts().tolist())",
    ]
    if found.known is not None:
        ari = code.name(adjusted_rand_score)
        lines += [
            f"known = df[{request.against!r}].dropna()",
            f"agreement = {ari}(known.factorize()[0], clusters[known.index])",
            "print(f'agreement with {known.name} {agreement:.2f} (ARI)')",
        ]
    return lines
