"""Every model, declared once. The form, the help, the leaderboard and scripts come from here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from penguin_tui.errors import unknown

Task = Literal["classification", "regression"]
Value = str | int | float | bool | tuple[float, ...] | None
TASKS: tuple[Task, ...] = ("classification", "regression")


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
    """A model's estimators, as paths under `sklearn`, and its settings, the main one first."""

    name: str
    help: str
    estimators: Mapping[Task, str]
    settings: tuple[Setting, ...] = ()
    scaled: bool = False
    contenders: tuple[Mapping[str, Value], ...] = field(default=({},))
    """The settings with which it enters the leaderboard."""
    most_rows: int | None = None
    """A larger table is sampled, as its time or memory would be out of proportion."""

    def settings_for(self, task: Task) -> tuple[Setting, ...]:
        return tuple(setting for setting in self.settings if task in setting.tasks)

    def main_setting(self, task: Task) -> Setting | None:
        return next(iter(self.settings_for(task)), None)


def _both(stem: str) -> dict[Task, str]:
    return {"classification": f"{stem}Classifier", "regression": f"{stem}Regressor"}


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
            contenders=({"max_depth": 2}, {"max_depth": 4}, {"min_samples_leaf": 10}),
        ),
        Model(
            "logistic",
            "Weighs the features and draws straight borders between classes.",
            {"classification": "linear_model.LogisticRegression"},
            (_C, _WEIGHTS),
            scaled=True,
            contenders=({"C": 0.1}, {}, {"C": 100.0}),
        ),
        Model(
            "linear",
            "Predicts a number as a weighted sum of the features.",
            {"regression": "linear_model.LinearRegression"},
            scaled=True,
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
            contenders=({}, {"n_neighbors": 15}),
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
            contenders=({"max_depth": 2}, {"max_iter": 50}),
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
            most_rows=20_000,
            contenders=({}, {"C": 10.0}),
        ),
        Model(
            "bayes",
            "Takes each feature as an independent bell curve within a class.",
            {"classification": "naive_bayes.GaussianNB"},
            (
                Setting(
                    "var_smoothing", "Smoothing", 1e-9, (1e-9, 1e-6, 1e-3, 0.01, 0.1, 1.0),
                    "Widens every bell curve.",
                ),
            ),
        ),
        Model(
            "lda",
            "Takes the classes as clouds of one shape, with straight borders between.",
            {"classification": "discriminant_analysis.LinearDiscriminantAnalysis"},
        ),
    )
}  # fmt: skip


def model_named(name: str) -> Model:
    if name not in MODELS:
        raise unknown("model", name, MODELS)
    return MODELS[name]
