"""A model with checked settings, from which any number of estimators can be fitted."""

import importlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from sklearn.compose import TransformedTargetRegressor
from sklearn.preprocessing import StandardScaler

from penguin_tui.errors import FitError, SettingError, unknown
from penguin_tui.jobs.parallel import spare_cores
from penguin_tui.learn import metrics
from penguin_tui.learn.dataset import Targets
from penguin_tui.learn.precision import target_needs_scaling
from penguin_tui.learn.sklearn_hooks import validate_params
from penguin_tui.results.figures import Floats
from penguin_tui.spec.models import AUTO, BASELINE, MODELS, Model
from penguin_tui.spec.requests import SupervisedRequest

Estimator = Any
_ROWS_WORTH_THREADS = 10_000
_PLAIN_CAUSES = {
    "only one class": "the training rows have one class",
    "got 1 class": "the training rows have one class",
    "n_neighbors <= n_samples_fit": "n_neighbors is more than the training rows",
    "is out of bounds": "the training rows vary too little",
}


@dataclass(frozen=True, eq=False)
class Learner:
    model: Model
    make: Callable[..., Estimator]
    params: dict[str, Any]
    logs_target: bool = False

    def build(self, x: Floats, y: Targets) -> Estimator:
        """An unfitted estimator that suits these training rows."""
        estimator = self.make(**self.model.adapted(x, y) | self.params)
        if metrics.is_classes(y):
            return estimator
        log, back = (np.log, np.exp) if y.min() > 0 else (np.log1p, np.expm1)
        if self.model.scales_target or target_needs_scaling(log(y) if self.logs_target else y):
            estimator = TransformedTargetRegressor(estimator, transformer=StandardScaler())
        if self.logs_target:
            return TransformedTargetRegressor(
                estimator, func=log, inverse_func=back, check_inverse=False
            )
        return estimator

    def fit(self, x: Floats, y: Targets) -> Estimator:
        estimator = self.build(x, y)
        with self.explained():
            if self.model.takes_float32:
                return estimator.fit(x.astype(np.float32), y, check_input=False)
            if len(x) < _ROWS_WORTH_THREADS:
                return estimator.fit(x, y)
            with spare_cores():
                return estimator.fit(x, y)

    def predict(self, estimator: Estimator, x: Floats) -> Targets:
        with self.explained():
            if self.model.takes_float32:
                predicted = estimator.predict(x.astype(np.float32), check_input=False)
            else:
                predicted = estimator.predict(x)
        if not np.isfinite(predicted).all():
            raise FitError(self.model.name, "it gave no finite prediction")
        return predicted

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn scikit-learn's objections to the rows or the settings into a short message."""
        try:
            yield
        except (ValueError, TypeError, ArithmeticError, LookupError, NotImplementedError) as error:
            raise FitError(self.model.name, _gist(error)) from error


class Core(NamedTuple):
    """A fitted estimator, unwrapped. The target is `unlog(origin + unit * its answer)`."""

    estimator: Estimator
    origin: float = 0.0
    unit: float = 1.0
    unlog: Callable[[float], float] | None = None


def core_of(estimator: Estimator) -> Core:
    if not isinstance(estimator, TransformedTargetRegressor):
        return Core(estimator)
    if estimator.inverse_func:
        return core_of(estimator.regressor_)._replace(unlog=estimator.inverse_func)
    scaler = estimator.transformer_
    return Core(estimator.regressor_, float(scaler.mean_[0]), float(scaler.scale_[0]))


def estimator_class(path: str) -> type:
    module, name = path.rsplit(".", 1)
    return getattr(importlib.import_module(f"sklearn.{module}"), name)


def learner_for(request: SupervisedRequest) -> Learner:
    """The learner of a resolved request."""
    assert request.task is not None
    model, params = MODELS[request.model], dict[str, Any](request.params)
    if model is not BASELINE and model.is_baseline(params):
        model, params = BASELINE, {}
    for one in model.settings:
        if one.default == params.get(one.name) == AUTO:
            del params[one.name]
    make = estimator_class(model.estimators[request.task])
    known = make().get_params(deep=False)
    known.pop("verbose", None)  # it would print into the results
    for setting in params:
        if setting not in known:
            raise unknown(f"{model.name} setting", setting, known)
    if "random_state" in known:
        params.setdefault("random_state", 0)
    try:
        validate_params(make(**params))  # once here, so that no fit has to
    except (ValueError, TypeError) as error:
        raise SettingError(_setting_problem(error)) from None
    return Learner(model, make, params, request.log_target and model is not BASELINE)


def probabilities_of(estimator: Estimator, x: Floats, classes: int) -> Floats | None:
    """A column for every class, even one that the training rows lacked."""
    if not hasattr(estimator, "predict_proba"):
        return None
    known = estimator.predict_proba(x)[:, : len(estimator.classes_)]
    probabilities = np.zeros((len(x), classes))
    probabilities[:, estimator.classes_] = np.nan_to_num(known, nan=1 / len(estimator.classes_))
    return probabilities


def margins_of(estimator: Estimator, x: Floats, classes: int) -> Floats:
    """A column for every class, greatest for the likeliest. One never seen is far behind."""
    if hasattr(estimator, "decision_function_shape"):
        estimator.set_params(decision_function_shape="ovr")
    known = estimator.decision_function(x)
    if known.ndim == 1:
        known = np.column_stack([np.zeros(len(x)), known])
    margins = np.full((len(x), classes), known.min() - 1)
    margins[:, estimator.classes_] = known[:, : len(estimator.classes_)]
    return margins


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
