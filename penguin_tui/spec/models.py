"""Every model, declared once. The form, the help, the leaderboard and scripts come from here."""

import math
from dataclasses import replace

from penguin_tui.errors import unknown
from penguin_tui.spec import costs
from penguin_tui.spec.adapting import AUTO, converging, smoothing, stopping
from penguin_tui.spec.model_entry import InputStyle, Model, Params, Setting, Task, Value
from penguin_tui.spec.model_parts import (
    BOOSTING_PARTS,
    CALIBRATION_PARTS,
    NEIGHBOUR_PARTS,
    TREE_PARTS,
)


def _both(stem: str) -> dict[Task, str]:
    return {"classification": f"{stem}Classifier", "regression": f"{stem}Regressor"}


SCALED, _FOR_TREES = InputStyle(scaled=True), InputStyle(by_column=True)
_DEPTHS = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, None)
_STRENGTHS = (0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)
_LARGE_TREES: dict[str, Value] = {
    "max_iter": AUTO, "learning_rate": 0.08, "max_leaf_nodes": 31, "min_samples_leaf": 10,
    "max_features": 0.3,
}  # fmt: skip
_SMALL_TREES = _LARGE_TREES | {
    "learning_rate": 0.1, "max_leaf_nodes": 8, "min_samples_leaf": 5, "l2_regularization": 3.0,
    "max_features": 0.6,
    "random_state": 1,  # so that it stops on other rows, and an ensemble learns from them all
}  # fmt: skip
_LEAF = Setting(
    "min_samples_leaf", "Leaf size", 1, (1, 2, 5, 10, 20, 50, 100),
    "The fewest training rows that an answer may rest on.",
)  # fmt: skip
_TREES = Setting(
    "n_estimators", "Trees", 100, (10, 30, 100, 300), "More trees are steadier and slower."
)
_C = Setting(
    "C", "C", 1.0, (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0),
    "Higher follows the training rows more closely.",
)  # fmt: skip
_WEIGHTS = Setting(
    "class_weight", "Weights", None, (None, "balanced"),
    "Balanced makes a rare class count as much as a common one. Or type them, as in 1:5.",
    ("classification",),
)  # fmt: skip

MODELS: dict[str, Model] = {
    model.name: model
    for model in (
        Model(
            "baseline",
            "Always answers with the commonest class, or the mean. The score to beat.",
            _both("dummy.Dummy"),
            is_baseline=lambda params: True,
            cost=lambda work: 0.0,
        ),
        Model(
            "tree",
            "Asks a few yes-or-no questions. Easy to read, quick to overfit.",
            _both("tree.DecisionTree"),
            (
                Setting(
                    "max_depth", "Depth", None, (0, *_DEPTHS),
                    "The most questions asked of a row. 0 is the baseline.",
                ),
                _LEAF,
                _WEIGHTS,
            ),
            style=_FOR_TREES,
            skips_checks=True,
            ignores_order=lambda params: not params.get("class_weight"),  # sums of weights round
            is_baseline=lambda params: params.get("max_depth") == 0,
            explanation="rules",
            trusted=TREE_PARTS,
            simpler=({"max_depth": 3}, {"min_samples_leaf": 10}),
            cost=costs.tree,
            contenders=({"max_depth": 2}, {"max_depth": 4}, {"min_samples_leaf": 10}),
            readable=True,
        ),
        Model(
            "logistic",
            "Weighs the features and draws straight borders between classes.",
            {"classification": "linear_model.LogisticRegression"},
            (_C, _WEIGHTS),
            style=InputStyle(scaled=True, all_words=True),
            converged=lambda estimator: estimator.n_iter_.max() < estimator.max_iter,
            explanation="weights",
            likelihood={"C": math.inf, "max_iter": 1000, "tol": 1e-8},
            simpler=({"C": 0.1},),
            cost=costs.gradient,
            contenders=({"C": 0.1}, {}, {"C": 10.0}),
            space={"C": _STRENGTHS},
            readable=True,
        ),
        Model(
            "linear",
            "Predicts a number as a weighted sum of the features.",
            {"regression": "linear_model.LinearRegression"},
            style=SCALED,
            explanation="weights",
            likelihood={},
            readable=True,
        ),
        Model(
            "additive",
            "Adds up a smooth curve for each feature. Readable, and strong on small tables.",
            {
                "classification": "linear_model.LogisticRegression",
                "regression": "linear_model.Ridge",
            },
            (
                replace(_C, tasks=("classification",)),
                Setting(
                    "alpha", "Alpha", 1.0, (0.01, 0.1, 1.0, 10.0, 100.0, 1000.0),
                    "Higher keeps the curves flatter.", ("regression",),
                ),
                _WEIGHTS,
            ),
            style=InputStyle(scaled=True, curved=True, all_words=True),
            adapted=converging,
            simpler=({"C": 0.1}, {"alpha": 30.0}),
            cost=costs.gradient,
            contenders=({"C": 0.03}, {"C": 0.3}, {"C": 3.0}, {"alpha": 1.0}, {"alpha": 30.0}),
            space={"C": _STRENGTHS, "alpha": _STRENGTHS},
            readable=True,
        ),
        Model(
            "knn",
            "Answers as the nearest training rows do.",
            _both("neighbors.KNeighbors"),
            (
                Setting(
                    "n_neighbors", "Neighbours", 5, (1, 3, 5, 7, 9, 15, 25, 51),
                    "How many rows vote. Fewer follow the training rows more closely.",
                ),
                Setting(
                    "weights", "Votes", "uniform", ("uniform", "distance"),
                    "Whether nearer rows count for more.",
                ),
            ),
            style=SCALED,
            most_rows=50_000,
            trusted=NEIGHBOUR_PARTS,
            simpler=({"n_neighbors": 15},),
            cost=costs.neighbours,
            contenders=({}, {"n_neighbors": 15}),
        ),
        Model(
            "forest",
            "Averages many trees, each grown on a resample. Strong with no tuning.",
            _both("ensemble.RandomForest"),
            (
                Setting("max_depth", "Depth", None, _DEPTHS, "The most questions in one tree."),
                _TREES,
                _LEAF,
                _WEIGHTS,
            ),
            style=_FOR_TREES,
            most_rows=200_000,
            trusted=TREE_PARTS,
            cost=costs.forest,
            contenders=({"n_estimators": 40, "min_samples_leaf": 2, "max_features": 0.3},),
            space={
                "n_estimators": (40, 100, 200),
                "min_samples_leaf": (1, 2, 4, 8, 16),
                "max_features": (0.1, 0.2, 0.3, 0.5, 0.8),
            },
            flexible=True,
        ),
        Model(
            "boosting",
            "Adds small trees that correct the ones before. Often the best on large tables.",
            _both("ensemble.HistGradientBoosting"),
            (
                Setting(
                    "max_iter", "Rounds", 100, (5, 10, 30, 100, 300, AUTO),
                    "More rounds follow the training rows more closely. Auto stops by itself.",
                ),
                Setting(
                    "max_leaf_nodes", "Leaves", 31, (2, 4, 8, 16, 31, 63, 127),
                    "The most answers in one tree. More can combine more features.",
                ),
                Setting(
                    "learning_rate", "Rate", 0.1, (0.01, 0.03, 0.1, 0.3, 1.0),
                    "How much of each correction is kept.",
                ),
                Setting("max_depth", "Depth", None, _DEPTHS, "The most questions in one tree."),
                _WEIGHTS,
            ),
            style=InputStyle(native=True),
            trusted=BOOSTING_PARTS,
            adapted=stopping,
            simpler=({"max_depth": 2},),
            cost=costs.boosting,
            contenders=(_LARGE_TREES, _SMALL_TREES),
            for_skewed=(_SMALL_TREES | {"loss": "gamma", "random_state": 2},),
            space={
                "learning_rate": (0.02, 0.03, 0.05, 0.08, 0.1),
                "max_leaf_nodes": (3, 5, 8, 16, 31, 63, 127),
                "min_samples_leaf": (2, 5, 10, 20, 50),
                "max_features": (0.15, 0.3, 0.6, 1.0),
                "l2_regularization": (0.0, 0.3, 3.0, 10.0, 30.0),
            },
            grows=True,
            flexible=True,
        ),
        Model(
            "svm",
            "Draws smooth borders with a wide margin. Slow on large tables.",
            {"classification": "svm.SVC", "regression": "svm.SVR"},
            (
                _C,
                Setting("kernel", "Kernel", "rbf", ("linear", "rbf", "poly"), "The borders' form."),
                _WEIGHTS,
            ),
            style=SCALED,
            scales_target=True,
            most_rows=20_000,
            converged=lambda estimator: not estimator.fit_status_,
            explanation="weights of pairs",
            trusted=CALIBRATION_PARTS,
            simpler=({"C": 0.3},),
            cost=costs.kernel,
            contenders=({}, {"C": 10.0}),
            space={"C": _STRENGTHS[3:]},
        ),
        Model(
            "bayes",
            "Takes each feature as an independent bell curve within a class.",
            {"classification": "naive_bayes.GaussianNB"},
            (
                Setting(
                    "var_smoothing", "Smoothing", AUTO, (1e-9, 1e-6, 1e-3, 0.01, 0.1, 1.0, AUTO),
                    "Widens every bell curve. Auto is 0.01 with yes-or-no inputs, or else 1e-9.",
                ),
            ),
            style=SCALED,
            adapted=smoothing,
        ),
        Model(
            "lda",
            "Takes the classes as clouds of one shape, with straight borders between.",
            {"classification": "discriminant_analysis.LinearDiscriminantAnalysis"},
            explanation="weights",
            readable=True,
        ),
        Model(
            "ensemble",
            "The leaderboard's blend of several models. Usually the best, and the slowest.",
            _both("ensemble.Voting"),
            trusted=("preprocessing._label.LabelEncoder", "utils._bunch.Bunch"),
            contenders=(),
            flexible=True,
        ),
    )
}  # fmt: skip


BASELINE, ENSEMBLE = MODELS["baseline"], MODELS["ensemble"]
MEMORISER: dict[Task, tuple[str, Params]] = {
    "classification": ("forest", (("n_estimators", 20),)),
    "regression": ("forest", (("max_features", 0.34), ("n_estimators", 20))),
}
"""A quick model that makes use of any leak, to stand for a whole leaderboard."""
FOR_TEXT: dict[Task, tuple[str, Params]] = {
    "classification": ("logistic", (("C", 10.0),)),
    "regression": ("additive", ()),
}
PLAINEST: dict[Task, str] = {"classification": "logistic", "regression": "linear"}
"""The model to turn to when the chosen one cannot do a task."""


def model_named(name: str) -> Model:
    if name not in MODELS:
        raise unknown("model", name, MODELS)
    return MODELS[name]
