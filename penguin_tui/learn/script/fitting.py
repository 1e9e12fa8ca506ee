"""A script's lines from the filtered rows in `df` to a printed result."""

from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import cross_val_score

from penguin_tui.learn.cluster import find_clusters
from penguin_tui.learn.elbow import k_means_for
from penguin_tui.learn.pipeline import Estimator, pipeline, preprocessor
from penguin_tui.learn.prepare import Dataset, prepare, prepare_for
from penguin_tui.learn.script.code import Code
from penguin_tui.learn.script.rows import features_in, key_of, sample_code, usable_lines
from penguin_tui.learn.script.splitting import is_single, split_lines
from penguin_tui.learn.selection import Selection
from penguin_tui.learn.splits import Plan, plan_for
from penguin_tui.spec import Experiment


def training_lines(code: Code, selection: Selection, experiment: Experiment) -> list[str]:
    data = prepare_for(selection, experiment)
    plan, model = plan_for(data, experiment), pipeline(data, experiment)
    lines = usable_lines(code, data, experiment, model[0])
    if plan.scheme == "time":
        lines.append(f"df = df.sort_values({experiment.time!r}, kind='stable')")
    lines.append(f"X, y = df[{features_in(model[0])}], df[target]")
    if _has_fractions_for_classes(selection, data):
        lines.append("y = y.rank(method='dense')  # scikit-learn's classes cannot be fractions")
    return [
        *lines,
        *split_lines(code, plan, key_of(experiment)),
        "",
        *code.assigned("model", model),
        *(_single_score(plan) if is_single(plan) else _mean_score(code, plan)),
    ]


def _has_fractions_for_classes(selection: Selection, data: Dataset) -> bool:
    numeric = selection.table.is_amount(data.target)
    return numeric and not all(label.name.lstrip("-").isdigit() for label in data.labels)


def _single_score(plan: Plan) -> list[str]:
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
        "print(f'R² {score:.3f} on {len(y_test):,} rows, off by {error:.3g} on average')",
    ]


def _mean_score(code: Code, plan: Plan) -> list[str]:
    call = f"{code.name(cross_val_score)}(model, X, y, cv=splits, error_score='raise')"
    lines = [f"scores = pd.Series({call})", ""]
    over = "over {len(splits):,} " + ("folds" if plan.folds else "splits")
    if not plan.data.labels:
        return [*lines, f"print(f'R² {{scores.mean():.3f}} {over}')"]
    mean, count = f"{{scores.mean():.1%}} {over}", "{right:,} of {sum(sizes):,}"
    first, result = "splits", f"{count} right, {mean}"
    if len(plan.seeds) > 1:
        first, result = f"splits[:{plan.folds or 1}]", f"{mean}; the first gets {count}"
    return [
        *lines,
        f"sizes = [len(test) for _, test in {first}]",
        "right = sum(round(score * size) for score, size in zip(scores, sizes))",
        f"print(f'{result}')",
    ]


def clustering_lines(code: Code, selection: Selection, experiment: Experiment) -> list[str]:
    data = prepare(selection, experiment)
    found = find_clusters(selection, data, experiment, lambda _: None)
    transformer: Estimator = preprocessor(data, experiment.scale, for_frames=True)
    k_means = k_means_for(found.k)
    lines = [
        *usable_lines(code, data, experiment, transformer),
        "",
        *code.assigned("prepare", transformer),
        f"X = prepare.fit_transform(df[{features_in(transformer)}])",
        *code.assigned("model", k_means),
    ]
    if (sampled := len(found.elbow.sample)) < len(data):
        lines += [
            "# The starts run on a sample, and the best is then refined on every row.",
            f"model.fit(X[{sample_code(code, 'len(X)', sampled)}])",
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
            f"known = df[{experiment.against!r}].dropna()",
            f"agreement = {ari}(known.factorize()[0], clusters[known.index])",
            "print(f'agreement with {known.name} {agreement:.2f} (ARI)')",
        ]
    return lines
