"""Every model, declared once. The form, the help, the leaderboard and scripts come from here."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from penguin_tui.errors import unknown
from penguin_tui.spec import costs
from penguin_tui.spec.costs import Workload

Task = Literal["classification", "regression"]
Value = str | int | float | bool | tuple[float, ...] | None
TASKS: tuple[Task, ...] = ("classification", "regression")
AUTO = "auto"
"""The default of a setting that the model adapts to the rows."""


@dataclass(frozen=True)
class Setting:
    """A scikit-learn parameter that is worth a line in the form."""

    name: str
    label: str
    default: Value
    steps: tuple[Value, ...]
    help: str
    tasks: tuple[Task, ...] = TASKS


@dataclass(frozen=True)
class Model:
    """All that is particular to a model. No other code asks which model it has."""

    name: str
    help: str
    estimators: Mapping[Task, str]
    """The estimator for each task, as a path under `sklearn`."""
    settings: tuple[Setting, ...] = ()
    """The main one comes first."""

    scaled: bool = False
    """Whether it needs its numbers standardised."""
    scales_target: bool = False
    """Whether its settings are in the target's units, so that a numeric target is standardised."""
    adapted: Callable[[Any, Any], dict[str, Value]] = lambda x, y: {}
    """Settings that these training inputs and targets call for, unless the user set them."""
    most_rows: int | None = None
    """A larger table is sampled, as its time or memory would be out of proportion."""
    takes_float32: bool = False
    """Whether `check_input=False` is safe on float32 inputs. The checks outlast a small fit."""
    is_baseline: Callable[[Mapping[str, Value]], bool] = lambda params: False
    """Whether these settings make it the baseline."""
    converged: Callable[[Any], bool] = lambda estimator: True
    """It reads the fitted estimator, since warnings cannot be caught safely among threads."""

    explanation: Literal["rules", "weights", "weights of pairs"] | None = None
    likelihood: Mapping[str, Value] | None = None
    """The settings of an unpenalised fit, if it has one for AICc."""
    trusted: tuple[str, ...] = ()
    """The types inside a fitted estimator, as paths under `sklearn`. Only ever add to them."""

    simpler: tuple[Mapping[str, Value], ...] = ()
    """Settings to try when it does far better on its training rows than on new ones."""

    cost: Callable[[Workload], float] = costs.closed_form
    contenders: tuple[Mapping[str, Value], ...] = field(default=({},))
    """The settings with which it enters the leaderboard."""
    suited: Callable[[dict[str, Any], int], dict[str, Value]] = lambda params, rows: params
    """A contender's settings, changed to suit the number of rows."""
    dispensable: bool = False
    """Whether it leaves the leaderboard of a large table, rather than shrink the sample."""
    flexible: bool = False
    """Whether it can learn any shape. The ceiling has no upper end until such a model has run."""

    def settings_for(self, task: Task) -> tuple[Setting, ...]:
        return tuple(setting for setting in self.settings if task in setting.tasks)

    def main_setting(self, task: Task) -> Setting | None:
        return next(iter(self.settings_for(task)), None)


def _both(stem: str) -> dict[Task, str]:
    return {"classification": f"{stem}Classifier", "regression": f"{stem}Regressor"}


def _under(module: str, names: str) -> tuple[str, ...]:
    return tuple(f"{module}.{name}" for name in names.split())


def _more_rounds(params: dict[str, Any], rows: int) -> dict[str, Value]:
    """On so many rows boosting stops by itself once it no longer gains."""
    if rows < 20_000 or "max_iter" not in params:
        return params
    return params | {"max_iter": params["max_iter"] * 6}


def _no_early_stopping(x: Any, y: Any) -> dict[str, Value]:
    """Boosting holds out a part of each class from many rows, and a class of one has no parts."""
    if y.dtype.kind != "i" or len(y) <= 10_000:
        return {}
    return {"early_stopping": False} if 1 in Counter(y.tolist()).values() else {}


def _smoothed_flags(x: Any, y: Any) -> dict[str, Value]:
    """A 0-or-1 input that is constant within a class would outvote every other."""
    return {"var_smoothing": 0.01} if ((x == 0) | (x == 1)).all(axis=0).any() else {}


_TREE_PARTS = (
    "tree._tree.Tree",
    *_under("tree._classes", "DecisionTreeClassifier DecisionTreeRegressor"),
)
_NEIGHBOUR_PARTS = (
    *_under("neighbors", "_ball_tree.BallTree _kd_tree.KDTree"),
    *_under("metrics._dist_metrics", "ChebyshevDistance64 EuclideanDistance64"),
    *_under("metrics._dist_metrics", "ManhattanDistance64 MinkowskiDistance64"),
)
_LOSSES = "AbsoluteError HalfBinomialLoss HalfGammaLoss HalfMultinomialLoss HalfPoissonLoss "
_LOSSES += "HalfSquaredError PinballLoss"
_BOOSTING_PARTS = (
    *_under("_loss.loss", _LOSSES),
    *(f"_loss._loss.Cy{name}" for name in _LOSSES.split()),
    *_under("_loss.link", "IdentityLink Interval LogLink LogitLink MultinomialLogit"),
    *_under("ensemble._hist_gradient_boosting", "binning._BinMapper predictor.TreePredictor"),
    "preprocessing._label.LabelEncoder",
)
_DEPTHS = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, None)
_LEAF = Setting(
    "min_samples_leaf", "Leaf size", 1, (1, 2, 5, 10, 20, 50, 100),
    "The fewest training rows that an answer may rest on.",
)  # fmt: skip
_C = Setting(
    "C", "C", 1.0, (0.001, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0),
    "Higher follows the training rows more closely.",
)  # fmt: skip
_WEIGHTS = Setting(
    "class_weight", "Weights", None, (None, "balanced"),
    "Balanced makes a rare class count as much as a common one.", ("classification",),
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
            takes_float32=True,
            is_baseline=lambda params: params.get("max_depth") == 0,
            explanation="rules",
            trusted=_TREE_PARTS,
            simpler=({"max_depth": 3}, {"min_samples_leaf": 10}),
            cost=costs.tree,
            contenders=({"max_depth": 2}, {"max_depth": 4}, {"min_samples_leaf": 10}),
        ),
        Model(
            "logistic",
            "Weighs the features and draws straight borders between classes.",
            {"classification": "linear_model.LogisticRegression"},
            (_C, _WEIGHTS),
            scaled=True,
            converged=lambda estimator: estimator.n_iter_.max() < estimator.max_iter,
            explanation="weights",
            likelihood={"C": math.inf, "max_iter": 1000, "tol": 1e-8},
            simpler=({"C": 0.1},),
            cost=costs.gradient,
            contenders=({"C": 0.1}, {}, {"C": 100.0}),
        ),
        Model(
            "linear",
            "Predicts a number as a weighted sum of the features.",
            {"regression": "linear_model.LinearRegression"},
            scaled=True,
            explanation="weights",
            likelihood={},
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
            scaled=True,
            most_rows=50_000,
            trusted=_NEIGHBOUR_PARTS,
            simpler=({"n_neighbors": 15},),
            cost=costs.neighbours,
            contenders=({}, {"n_neighbors": 15}),
            dispensable=True,
        ),
        Model(
            "forest",
            "Averages many trees, each grown on a resample. Strong with no tuning.",
            _both("ensemble.RandomForest"),
            (
                Setting("max_depth", "Depth", None, _DEPTHS, "The most questions in one tree."),
                Setting(
                    "n_estimators", "Trees", 100, (10, 30, 100, 300),
                    "More trees are steadier and slower.",
                ),
                _LEAF,
                _WEIGHTS,
            ),
            most_rows=200_000,
            trusted=_TREE_PARTS,
            cost=costs.forest,
            dispensable=True,
            flexible=True,
        ),
        Model(
            "boosting",
            "Adds small trees that correct the ones before. Often the best on large tables.",
            _both("ensemble.HistGradientBoosting"),
            (
                Setting(
                    "max_iter", "Rounds", 100, (5, 10, 30, 100, 300),
                    "More rounds follow the training rows more closely.",
                ),
                Setting(
                    "learning_rate", "Rate", 0.1, (0.01, 0.03, 0.1, 0.3, 1.0),
                    "How much of each correction is kept.",
                ),
                Setting("max_depth", "Depth", None, _DEPTHS, "The most questions in one tree."),
                _WEIGHTS,
            ),
            trusted=_BOOSTING_PARTS,
            adapted=_no_early_stopping,
            simpler=({"max_depth": 2},),
            cost=costs.boosting,
            contenders=({"max_depth": 2}, {"max_iter": 50}),
            suited=_more_rounds,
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
            scaled=True,
            scales_target=True,
            most_rows=20_000,
            converged=lambda estimator: not estimator.fit_status_,
            explanation="weights of pairs",
            simpler=({"C": 0.3},),
            cost=costs.kernel,
            contenders=({}, {"C": 10.0}),
            dispensable=True,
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
            scaled=True,
            adapted=_smoothed_flags,
        ),
        Model(
            "lda",
            "Takes the classes as clouds of one shape, with straight borders between.",
            {"classification": "discriminant_analysis.LinearDiscriminantAnalysis"},
            explanation="weights",
        ),
    )
}  # fmt: skip


BASELINE = MODELS["baseline"]
MEMORISER = "forest", (("n_estimators", 20),)
"""A quick model that makes use of any leak, to stand for a whole leaderboard."""
PLAINEST: dict[Task, str] = {"classification": "logistic", "regression": "linear"}
"""The model to turn to when the chosen one cannot do a task."""


def model_named(name: str) -> Model:
    if name not in MODELS:
        raise unknown("model", name, MODELS)
    return MODELS[name]
