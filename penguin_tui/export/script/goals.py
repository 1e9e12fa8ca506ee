"""A script's lines for a chosen metric, a threshold and costs."""

import numpy as np
from sklearn import metrics
from sklearn.model_selection import FixedThresholdClassifier

from penguin_tui.export.script.code import Code, indented
from penguin_tui.learn.goal import Goal
from penguin_tui.learn.metrics import is_mean_of_folds
from penguin_tui.learn.splits import Plan
from penguin_tui.results.scores import ACCURACY

_CALLS = {
    "accuracy": (metrics.accuracy_score, "actual, predicted"),
    "balanced_accuracy": (metrics.balanced_accuracy_score, "actual, predicted"),
    "f1": (metrics.f1_score, "actual, predicted, average='macro'"),
    "log_loss": (metrics.log_loss, "actual, chances, labels=chances.columns"),
    "auc": (metrics.roc_auc_score, "is_class, chances[is_class.columns]"),
    "average_precision": (metrics.average_precision_score, "is_class, chances[is_class.columns]"),
    "r2": (metrics.r2_score, "actual, predicted"),
    "rmse": (metrics.root_mean_squared_error, "actual, predicted"),
    "mae": (metrics.mean_absolute_error, "actual, predicted"),
}
_OF_THE_POSITIVE = {
    "f1": "actual == positive, predicted == positive",
    **dict.fromkeys(("auc", "average_precision"), "actual == positive, chances[positive]"),
}


def is_plain(goal: Goal) -> bool:
    return goal.plain is goal and not goal.costs


def threshold_lines(code: Code, plan: Plan) -> list[str]:
    goal = plan.data.goal
    if goal.positive is None or (is_plain(goal) and goal.threshold is None):
        return []
    name = plan.data.labels[goal.positive].name
    lines = [f"positive = sorted(y.unique())[{goal.positive}]  # {name!r}"]
    if goal.threshold is not None:
        settings = (
            f"threshold={goal.threshold!r}, pos_label=positive, response_method='predict_proba'"
        )
        lines += [f"model = {code.name(FixedThresholdClassifier)}(", f"    model, {settings}", ")"]
    return lines


def scoring_lines(code: Code, plan: Plan) -> list[str]:
    """They score each round's held-out rows together or, as scikit-learn does, fold by fold."""
    goal, several = plan.data.goal, plan.folds or len(plan.seeds) > 1
    function, arguments = _CALLS[goal.metric.name]
    arguments = (
        arguments if goal.positive is None else _OF_THE_POSITIVE.get(goal.metric.name, arguments)
    )
    said = ["rows = pd.DataFrame({'actual': y_test, 'predicted': model.predict(X_test)})"]
    scored = ["actual, predicted = rows['actual'], rows['predicted']"]
    if goal.metric.needs_chances:
        said += [
            "chances = pd.DataFrame(model.predict_proba(X_test), rows.index, model.classes_)",
            "chances = chances.reindex(columns=sorted(y.unique()), fill_value=0.0)",
            "rows = pd.concat([rows, chances.add_prefix('p ')], axis=1)",
        ]
        scored.append("chances = rows.iloc[:, 2:].set_axis(sorted(y.unique()), axis=1)")
    if "is_class" in arguments:
        scored.append("is_class = pd.get_dummies(actual.astype(object))")
    lines = [
        "",
        "def held_out(X_train, X_test, y_train, y_test):",
        *indented(["model.fit(X_train, y_train)", *said, "return rows"]),
        "",
        "def scored(rows):",
        *indented([*scored, f"return {code.name(function)}({arguments})"]),
        "",
    ]
    size = len(plan.first)
    if several:
        lines.append(
            "parts = [held_out(X.iloc[a], X.iloc[b], y.iloc[a], y.iloc[b]) for a, b in splits]"
        )
    else:
        lines.append("parts = [held_out(X_train, X_test, y_train, y_test)]")
    by_fold = (
        is_mean_of_folds(plan.actual, [len(one.test) for one in plan.first])
        and not goal.metric.is_loss
    )
    by_fold = by_fold and (
        goal.metric == ACCURACY or all(np.ptp(plan.data.y[one.test]) for one in plan.first)
    )
    rounds = f"(pd.concat(parts[at : at + {size}]) for at in range(0, len(parts), {size}))"
    each = "parts" if by_fold or size == 1 else rounds
    lines += [
        f"score = np.mean([scored(rows) for rows in {each}])",
        f"print(f'{goal.metric.title} {{score:{goal.metric.spec or '.4g'}}}')",
    ]
    if goal.costs:
        miss, alarm = goal.costs
        lines += [
            f"wrong = pd.concat(parts[:{size}]).query('actual != predicted')",
            f"cost = np.where(wrong['actual'] == positive, {miss:g}, {alarm:g}).sum()",
            "print(f'mistakes cost {cost:,.10g}')",
        ]
    return lines
