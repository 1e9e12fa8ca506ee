"""Every model and way of validating, beside the plain scikit-learn code for it."""

import importlib

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics, model_selection
from sklearn.cluster import KMeans
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import VotingClassifier, VotingRegressor
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    OneHotEncoder,
    OrdinalEncoder,
    QuantileTransformer,
    SplineTransformer,
    StandardScaler,
)

from penguin_tui.data.read import from_frame
from penguin_tui.data.subset import Subset
from penguin_tui.learn.saved.making import predictor_for
from penguin_tui.results.figures import Grid
from penguin_tui.spec.models import MODELS
from tests.learn.tables import figure, mixed, run_on

FEATURES = ("a", "colour", "b")
TARGETS = {"classification": "kind", "regression": "amount"}
FRAME = mixed()
X = FRAME[list(FEATURES)]


def plain_preprocessing(scaled, flags=True):
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler() if scaled else None)
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    gaps = MissingIndicator() if flags else "drop"
    return make_column_transformer((numbers, ["a", "b"]), (one_hot, ["colour"]), (gaps, ["a"]))


def plain(name, task="classification", **params):
    if name == "ensemble":
        members = [(one, plain(one, task)) for one in ("knn", "additive")]
        if task == "regression":
            return VotingRegressor(members, weights=[1, 3])
        return VotingClassifier(members, voting="soft", weights=[1, 3])
    module, kind = MODELS[name].estimators[task].rsplit(".", 1)
    estimator = getattr(importlib.import_module(f"sklearn.{module}"), kind)(**params)
    if "random_state" in estimator.get_params():
        estimator.set_params(random_state=0)
    if name == "bayes":
        estimator.set_params(var_smoothing=0.01)
    if (name, task) == ("svm", "regression"):
        estimator = TransformedTargetRegressor(estimator, transformer=StandardScaler())
    if name == "boosting":
        codes = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan)
        native = make_column_transformer(("passthrough", ["a", "b"]), (codes, ["colour"]))
        return make_pipeline(native, estimator.set_params(categorical_features=[2]))
    prepare = plain_preprocessing(MODELS[name].style.scaled)
    if name == "additive":
        ranks = QuantileTransformer(n_quantiles=200)
        bend = make_pipeline(SimpleImputer(strategy="median"), ranks, SplineTransformer(n_knots=7))
        prepare.transformers.insert(1, ("curves", bend, ["a", "b"]))
    return make_pipeline(prepare, estimator)


def holdout(y, classes=True):
    return model_selection.train_test_split(
        X, y, test_size=0.3, random_state=1, stratify=y if classes else None
    )


@pytest.mark.parametrize(
    ("name", "task"), [(name, task) for name, model in MODELS.items() for task in model.estimators]
)
@pytest.mark.filterwarnings("ignore:n_quantiles")
def test_each_model(name, task):
    y, classes = FRAME[TARGETS[task]], task == "classification"
    params = {"forest": {"n_estimators": 10}, "boosting": {"max_iter": 10}}.get(name, {})
    params = {"members": "knn + 3*additive"} if name == "ensemble" else params
    x_train, x_test, y_train, y_test = holdout(y, classes)
    model = plain(name, task, **params).fit(x_train, y_train)
    report = run_on(FRAME, target=y.name, features=FEATURES, model=name, params=(*params.items(),))
    score, predicted = report.to_json()["score"], model.predict(x_test)
    assert score["test"] == approx(model.score(x_test, y_test))
    assert score["train"] == approx(model.score(x_train, y_train))
    if classes:
        assert report.to_json()["confusion"] == metrics.confusion_matrix(y_test, predicted).tolist()
        assert score["balanced_accuracy"] == approx(
            metrics.balanced_accuracy_score(y_test, predicted)
        )
    if hasattr(model, "predict_proba"):
        assert score["log_loss"] == approx(metrics.log_loss(y_test, model.predict_proba(x_test)))

    saved = predictor_for(Subset.of(from_frame(FRAME)), report.request).pipeline.predict(x_test)
    assert list(np.array(sorted(set(y)))[saved] if classes else saved) == approx(list(predicted))


GROUPS = np.arange(len(FRAME)) % 17
SHUFFLED = {"shuffle": True, "random_state": 1}


@pytest.mark.parametrize(
    ("task", "options", "splitter"),
    [
        ("classification", {"cv": 4}, model_selection.StratifiedKFold(4, **SHUFFLED)),
        ("classification", {"cv": 4, "shuffle": False}, model_selection.StratifiedKFold(4)),
        ("regression", {"cv": 4}, model_selection.KFold(4, **SHUFFLED)),
        ("classification", {"group": "g"}, model_selection.StratifiedGroupKFold(5, **SHUFFLED)),
        ("regression", {"group": "g", "cv": 3}, model_selection.GroupKFold(3, **SHUFFLED)),
        ("regression", {"time": "t", "cv": 3}, model_selection.TimeSeriesSplit(3)),
    ],
)
def test_each_way_of_folding(task, options, splitter):
    frame, y = FRAME.assign(g=GROUPS, t=np.arange(len(FRAME))), FRAME[TARGETS[task]]
    data = run_on(frame, target=y.name, features=FEATURES, model="knn", **options).to_json()
    folds = list(splitter.split(X, y, GROUPS if "group" in options else None))
    expected = model_selection.cross_val_score(plain("knn", task), X, y, cv=folds)
    assert data["scores"] == approx(expected)
    fitted = [(plain("knn", task).fit(X.iloc[a], y.iloc[a]), b) for a, b in folds]
    predicted = np.concatenate([model.predict(X.iloc[rows]) for model, rows in fitted])
    score = metrics.r2_score if task == "regression" else metrics.accuracy_score
    pooled = score(y.iloc[np.concatenate([rows for _, rows in folds])], predicted)
    assert data["score"]["test"] == approx(pooled)


def test_repeated_folds_take_one_seed_after_another():
    def scores(**options):
        return run_on(FRAME, target="kind", features=FEATURES, cv=3, **options).to_json()["scores"]

    assert scores(seed=4, repeats=2) == scores(seed=4) + scores(seed=5)


def test_test_file_with_new_values_and_classes(tmp_path):
    test = mixed(40, seed=1)
    test.loc[:5, "colour"], test.loc[:2, "kind"] = "amber", "absurd"
    test.to_csv(path := tmp_path / "test.csv", index=False)
    report = run_on(FRAME, target="kind", features=FEATURES, model="logistic", test_file=str(path))
    predicted = plain("logistic").fit(X, FRAME.kind).predict(test)
    assert report.to_json()["labels"] == ["absurd", "high", "low", "mid"]
    assert report.to_json()["confusion"] == metrics.confusion_matrix(test.kind, predicted).tolist()
    matrix = report.views[0].figures[0]
    assert [label.slot for label in matrix.rows] == [3, 0, 1, 2]
    assert len(report.outcomes.test_table) == len(test)


@pytest.mark.parametrize("name", ["logistic", "svm"])
def test_curves_of_two_classes(name):
    y = (FRAME.amount > 3).astype(int)
    x_train, x_test, y_train, y_test = holdout(y)
    leaning = plain(name).fit(x_train, y_train).decision_function(x_test)
    data = run_on(X.assign(y=y), target="y", model=name).to_json()
    assert (data["labels"], data["positive"]) == ([0, 1], y.value_counts().idxmin())
    if data["positive"] == 0:
        y_test, leaning = 1 - y_test, -leaning
    assert data["score"]["roc_auc"] == approx(metrics.roc_auc_score(y_test, leaning))
    expected = metrics.average_precision_score(y_test, leaning)
    assert data["score"]["average_precision"] == approx(expected)


def test_weights_in_standard_and_own_units():
    x_train, _, y_train, _ = holdout(FRAME.amount, classes=False)
    model = plain("linear", "regression").fit(x_train, y_train)
    report = run_on(FRAME, target="amount", features=FEATURES, model="linear", views=("weights",))
    rows = {row[0]: row for row in figure(report, "Weights", Grid).rows}
    assert rows["b"][1] == approx(model[-1].coef_[1])
    assert rows["b"][-1] == approx(model[-1].coef_[1] / x_train.b.std(ddof=0))
    assert rows["colour = red"][1] == approx(model[-1].coef_[4])


@pytest.mark.parametrize("scale", [True, False])
def test_k_means_with_gaps_and_a_category(scale):
    x = plain_preprocessing(scale, flags=False).fit_transform(X)
    model = KMeans(4, n_init=25, random_state=0).fit(x)
    data = run_on(X, action="cluster", k=4, scale=scale).to_json()
    assert data["inertia"] == approx(model.inertia_)
    assert data["silhouette"] == approx(metrics.silhouette_score(x, model.labels_))
    centres = [centre[data["center_columns"].index("b")] for centre in data["centers"]]
    assert sorted(centres) == approx(sorted(X.b.groupby(model.labels_).mean()))
