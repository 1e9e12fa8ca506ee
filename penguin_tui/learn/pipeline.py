"""Preprocessing and estimators, built from the registry out of stock scikit-learn parts."""

import importlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from penguin_tui import words
from penguin_tui.errors import SettingError, unknown
from penguin_tui.learn.parallel import spare_cores
from penguin_tui.learn.prepare import MOST_LEVELS, Dataset, Feature, Targets
from penguin_tui.registry import MODELS, Model
from penguin_tui.report import Floats
from penguin_tui.spec import Experiment

Estimator = Any
Steps = list[tuple[str, Estimator]]
_ONE_HOT_CELLS = 20_000_000
_LEVELS = (10, MOST_LEVELS)
_ROWS_WORTH_THREADS = 10_000
_PLAIN_CAUSES = {
    "only one class": "the training rows have one class",
    "got 1 class": "the training rows have one class",
    "n_neighbors <= n_samples_fit": "n_neighbors is more than the training rows",
    "is out of bounds": "the training rows vary too little",
}


@dataclass(frozen=True, eq=False)
class Learner:
    """A model with checked settings, from which any number of estimators can be made."""

    model: Model
    kind: type
    params: dict[str, Any]

    def build(self) -> Estimator:
        return self.kind(**self.params)

    def fit(self, x: Floats, y: Targets) -> Estimator:
        estimator = self.build()
        with self.explained():
            if self.model.name == "tree":
                return estimator.fit(_as_trees_see(x), y, check_input=False)
            if len(x) < _ROWS_WORTH_THREADS:
                return estimator.fit(x, y)
            with spare_cores():
                return estimator.fit(x, y)

    def predict(self, estimator: Estimator, x: Floats) -> Targets:
        with self.explained():
            if self.model.name == "tree":
                predicted = estimator.predict(_as_trees_see(x), check_input=False)
            else:
                predicted = estimator.predict(x)
        if not np.isfinite(predicted).all():
            raise SettingError(f"{self.model.name} gave no finite prediction; change its settings")
        return predicted

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn scikit-learn's objections to the rows or the settings into a short message."""
        try:
            yield
        except (ValueError, TypeError, ArithmeticError, LookupError, NotImplementedError) as error:
            raise SettingError(
                f"{self.model.name} cannot be fitted: {_gist(error)}; change its settings or rows"
            ) from error


def learner_for(experiment: Experiment) -> Learner:
    """The learner of a resolved experiment."""
    assert experiment.task is not None
    model, params = MODELS[experiment.model], dict[str, Any](experiment.params)
    if model.name == "tree" and params.get("max_depth") == 0:
        model, params = MODELS["baseline"], {}
    module, name = model.estimators[experiment.task].rsplit(".", 1)
    kind = getattr(importlib.import_module(f"sklearn.{module}"), name)
    known = kind().get_params(deep=False)
    known.pop("verbose", None)  # it would print into the results
    for setting in params:
        if setting not in known:
            raise unknown(f"{model.name} setting", setting, known)
    if "random_state" in known:
        params.setdefault("random_state", 0)
    learner = Learner(model, kind, params)
    try:
        learner.build()._validate_params()  # once here, so that no fit has to
    except (ValueError, TypeError) as error:
        raise SettingError(_setting_problem(error)) from None
    return learner


def pipeline(data: Dataset, experiment: Experiment) -> Pipeline:
    """The whole unfitted model, for frames like `data.frame(rows)`. It fills gaps anywhere."""
    learner = learner_for(experiment)
    prepare = preprocessor(data, learner.model.scaled, for_frames=True)
    return Pipeline([("prepare", prepare), ("model", learner.build())])


def preprocessor(data: Dataset, scaled: bool, for_frames: bool = False) -> Estimator | None:
    """Fill, scale and encode: numbers first, then categories.

    For `data.x`, steps that would change nothing are left out, and None is left if all are.
    """
    numbers = [feature for feature in data.features if feature.levels is None]
    categories = [feature for feature in data.features if feature.levels is not None]

    def filling(features: list[Feature], strategy: str) -> Steps:
        needed = for_frames or any(feature.gaps for feature in features)
        return [("fill", SimpleImputer(strategy=strategy, keep_empty_features=True))] * needed

    number_steps = filling(numbers, "median") + [("scale", StandardScaler())] * scaled
    if not categories and not for_frames:
        return Pipeline(number_steps) if number_steps else None
    encoder = OneHotEncoder(
        handle_unknown="ignore",
        sparse_output=False,
        max_categories=most_levels(data) if _crowded(data) else None,
    )
    category_steps = [*filling(categories, "most_frequent"), ("encode", encoder)]
    parts = (("numbers", number_steps, numbers), ("categories", category_steps, categories))
    columns = {one: one.name if for_frames else at for at, one in enumerate(data.features)}
    return ColumnTransformer(
        [
            (name, Pipeline(steps) if steps else "passthrough", [columns[one] for one in features])
            for name, steps, features in parts
            if features
        ]
    )


def most_levels(data: Dataset) -> int:
    """How many one-hot columns a category may have, so that they all fit in memory."""
    categories = sum(feature.levels is not None for feature in data.features)
    fewest, most = _LEVELS
    return min(max(_ONE_HOT_CELLS // (len(data) * max(categories, 1)), fewest), most)


def encoding_notes(data: Dataset) -> list[str]:
    if not (crowded := _crowded(data)):
        return []
    return [
        f"In {words.listing(crowded)}, values beyond the {most_levels(data) - 1} commonest "
        "count as one."
    ]


def _as_trees_see(x: Floats) -> Floats:
    """All that a tree's own input checks would do here; they take longer than a small fit."""
    return x.astype(np.float32)


def _crowded(data: Dataset) -> list[str]:
    most = most_levels(data)
    return [feature.name for feature in data.features if len(feature.levels or ()) >= most]


def _setting_problem(error: Exception) -> str:
    found = re.match(r"The '(\w+)' parameter of \w+ must be (.*)\. Got (.*) instead", str(error))
    if not found:
        return _gist(error)
    name, allowed, given = found.groups()
    # Sets print in an order that changes from one process to the next.
    allowed = re.sub(r"\{(.*?)\}", lambda of: ", ".join(sorted(of[1].split(", "))), allowed)
    return f"{name} must be {allowed}, not {given}"


def _gist(error: Exception) -> str:
    for sign, plainly in _PLAIN_CAUSES.items():
        if sign in str(error):
            return plainly
    text = re.split(r"\.\s|\n", str(error).strip())[0].rstrip(".:")[:160] or type(error).__name__
    return text[0].lower() + text[1:]
