"""A model with checked settings, from which any number of estimators can be fitted."""

import importlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import TransformedTargetRegressor
from sklearn.preprocessing import StandardScaler

from penguin_tui.errors import FitError, SettingError, unknown
from penguin_tui.jobs.parallel import spare_cores
from penguin_tui.learn import metrics
from penguin_tui.learn.encode import Inputs
from penguin_tui.learn.metrics import Answers, Targets
from penguin_tui.learn.precision import target_needs_scaling
from penguin_tui.learn.sklearn_hooks import validate_params
from penguin_tui.results.figures import Floats, Ints, Label
from penguin_tui.results.scores import LOG_LOSS, METRICS
from penguin_tui.spec.adapting import AUTO
from penguin_tui.spec.blends import USUAL_MEMBERS, members_in
from penguin_tui.spec.model_entry import Model
from penguin_tui.spec.models import BASELINE, ENSEMBLE, MODELS
from penguin_tui.spec.parsing import are_typed_weights, parse_class_weights
from penguin_tui.spec.requests import SupervisedRequest

Estimator = Any
Labels = tuple[Label, ...]
_ROWS_WORTH_THREADS = 10_000
_CALIBRATION_FOLDS = 3
_PLAIN_CAUSES = {
    "only one class": "the training rows have one class",
    "got 1 class": "the training rows have one class",
    "n_neighbors <= n_samples_fit": "n_neighbors is more than the training rows",
    "empty vocabulary": "the training rows' text has no words",
    "no terms remain": "no word repeats in the training rows' text",
    "is out of bounds": "the training rows vary too little",
}


@dataclass(frozen=True, eq=False)
class Learner:
    model: Model
    make: Callable[..., Estimator]
    params: dict[str, Any]
    logs_target: bool = False
    calibrates: bool = False
    """Whether its margins are turned into probabilities, which it has none of."""
    members: tuple[tuple["Learner", int], ...] = ()
    """An ensemble's learners, each with its weight."""

    @property
    def parts(self) -> tuple[tuple["Learner", int], ...]:
        return self.members or ((self, 1),)

    def build(
        self, x: Inputs, y: Targets, codes: Ints | None = None, labels: Labels = ()
    ) -> Estimator:
        """An unfitted estimator for these training rows. `codes` are the categories' inputs."""
        params = self.model.adapted(self.params, x, y)
        if codes is not None and len(codes):
            params = params | {"categorical_features": codes.tolist()}
        if weights := parse_class_weights(params.get("class_weight"), (one.name for one in labels)):
            params = params | {"class_weight": {int(code): weights[code] for code in np.unique(y)}}
        estimator = self.make(**params)
        if self.calibrates:
            return CalibratedClassifierCV(estimator, cv=_CALIBRATION_FOLDS, ensemble=False)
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

    def fit(
        self, x: Inputs, y: Targets, codes: Ints | None = None, labels: Labels = ()
    ) -> Estimator:
        estimator = self.build(x, y, codes, labels)
        with self.explained():
            if self.model.skips_checks:
                return estimator.fit(x.astype(np.float32, copy=False), y, check_input=False)
            if len(y) < _ROWS_WORTH_THREADS:
                return estimator.fit(x, y)
            with spare_cores():
                return estimator.fit(x, y)

    def answers(self, estimator: Estimator, x: Inputs, classes: int = 0) -> Answers:
        """With a number of `classes`, they also say how likely each of them is."""
        is_large = x.shape[0] >= _ROWS_WORTH_THREADS and self.model.flexible
        with self.explained(), spare_cores() if is_large else nullcontext():
            if classes and (chances := probabilities_of(estimator, x, classes)) is not None:
                return Answers(chances.argmax(axis=1), chances)
            if self.model.skips_checks:
                predicted = estimator.predict(x.astype(np.float32, copy=False), check_input=False)
            else:
                predicted = estimator.predict(x)
            margins = margins_of(estimator, x, classes) if classes else None
        if not np.isfinite(predicted).all():
            raise FitError(self.model.name, "it gave no finite prediction")
        return Answers(predicted, None, margins)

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
    if isinstance(estimator, CalibratedClassifierCV):
        return Core(estimator.calibrated_classifiers_[0].estimator)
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
    if model is ENSEMBLE:
        return _ensemble(request)
    if model is not BASELINE and model.is_baseline(params):
        model, params = BASELINE, {}
    make = estimator_class(model.estimators[request.task])
    known = make().get_params(deep=False)
    known.pop("verbose", None)  # it would print into the results
    for setting in params:
        if setting not in known:
            raise unknown(f"{model.name} setting", setting, known)
    if "random_state" in known:
        params.setdefault("random_state", 0)
    ours = {
        one.name for one in model.settings if AUTO in one.steps and params.get(one.name) == AUTO
    }
    ours |= {"class_weight"} if are_typed_weights(params.get("class_weight")) else set()
    plain = make(**{name: value for name, value in params.items() if name not in ours})
    try:
        validate_params(plain)  # once here, so that no fit has to
    except (ValueError, TypeError) as error:
        raise SettingError(_setting_problem(error)) from None
    calibrates = _needs_chances(request) and not hasattr(plain, "predict_proba")
    return Learner(model, make, params, request.log_target and model is not BASELINE, calibrates)


def _needs_chances(request: SupervisedRequest) -> bool:
    decides = request.threshold is not None or request.cost is not None
    by_chances = request.metric is not None and METRICS[request.metric].needs_chances
    return request.task == "classification" and (decides or by_chances)


def _ensemble(request: SupervisedRequest) -> Learner:
    assert request.task is not None
    members = []
    for member in members_in(request.params) or USUAL_MEMBERS:
        if request.task not in MODELS[member.model].estimators:
            raise SettingError(f"the member {member.model} cannot do {request.task}")
        own = replace(member.request(request), metric=LOG_LOSS.name)  # it must give probabilities
        members.append((learner_for(own), member.weight))
    make = estimator_class(ENSEMBLE.estimators[request.task])
    return Learner(ENSEMBLE, make, {}, members=tuple(members))


def probabilities_of(estimator: Estimator, x: Inputs, classes: int) -> Floats | None:
    """A column for every class, even one that the training rows lacked."""
    if not hasattr(estimator, "predict_proba"):
        return None
    known = estimator.predict_proba(x)[:, : len(estimator.classes_)]
    probabilities = np.zeros((x.shape[0], classes))
    probabilities[:, estimator.classes_] = np.nan_to_num(known, nan=1 / len(estimator.classes_))
    return probabilities


def margins_of(estimator: Estimator, x: Inputs, classes: int) -> Floats:
    """A column for every class, greatest for the likeliest. One never seen is far behind."""
    if hasattr(estimator, "decision_function_shape"):
        estimator.set_params(decision_function_shape="ovr")
    known = estimator.decision_function(x)
    if known.ndim == 1:
        known = np.column_stack([np.zeros(x.shape[0]), known])
    margins = np.full((x.shape[0], classes), known.min() - 1)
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
