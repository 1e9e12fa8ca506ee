"""Metrics, thresholds, costs and class weights, against plain scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import penguin_tui as pt
from penguin_tui.learn.learner import Learner
from tests.benchmarks.tables import ADULT_NAMES
from tests.scripts import executed


def rare(rows=2000):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=list("abc"))
    chance = 1 / (1 + np.exp(2 - 1.5 * frame.a - frame.b))
    return frame.assign(y=np.where(random.random(rows) < chance, "ill", "well"))


FRAME = rare()
ASKED = {"target": "y", "model": "logistic"}


def plain(**settings):
    """Which test rows are ill, and the chance that each is."""
    x, x_test, y, y_test = train_test_split(
        FRAME[list("abc")], FRAME.y, test_size=0.3, random_state=1, stratify=FRAME.y
    )
    model = make_pipeline(StandardScaler(), LogisticRegression(**settings)).fit(x, y)
    return (y_test == "ill").to_numpy(), model.predict_proba(x_test)[:, 0]


@pytest.mark.parametrize(
    ("metric", "score"),
    [
        ("auc", metrics.roc_auc_score),
        ("average_precision", metrics.average_precision_score),
        ("log_loss", metrics.log_loss),
        ("f1", lambda ill, chance: metrics.f1_score(ill, chance > 0.5)),
        (
            "balanced_accuracy",
            lambda ill, chance: metrics.balanced_accuracy_score(ill, chance > 0.5),
        ),
    ],
)
def test_a_metric_leads_the_result_and_its_script(metric, score, tmp_path):
    FRAME.to_csv(path := tmp_path / "rare.csv", index=False)
    result = pt.train(path, metric=metric, **ASKED)
    found = result.data["score"]
    assert (found["metric"], found["test"]) == (metric, pytest.approx(score(*plain())))
    assert found["interval"][0] < found["test"] < found["interval"][1]
    assert executed(result.script())[1]["score"] == pytest.approx(found["test"])
    assert all(word in result.data["headline"] for word in ("AUC", "recall", "precision"))


@pytest.mark.parametrize(
    ("metric", "score"),
    [("mae", metrics.mean_absolute_error), ("rmse", metrics.root_mean_squared_error)],
)
def test_a_loss_can_lead_a_regression(metric, score):
    result = pt.train(target="body_mass_g", model="linear", metric=metric)
    rows = result.rows().dropna(subset="prediction")
    assert result.data["score"]["test"] == pytest.approx(score(rows.body_mass_g, rows.prediction))
    assert result.data["score"]["baseline"] > result.data["score"]["test"]


def test_the_metric_also_judges_tuning_importance_and_search():
    result = pt.train(FRAME, metric="auc", **ASKED)
    tuning = result.frames("tuning")[0].set_index("C")
    assert tuning.loc["1", "test"] == pytest.approx(result.data["score"]["test"])
    assert "of AUC" in result.text("importance")
    assert pt.search(FRAME, metric="auc", **ASKED).data["metric"] == "auc"


def test_the_positive_class_is_the_rarer_unless_named():
    assert pt.train(FRAME, **ASKED).data["positive"] == "ill"
    assert pt.train(FRAME, positive="WELL", **ASKED).data["positive"] == "well"


def test_a_cost_sets_the_threshold_which_is_saved_and_scripted(tmp_path):
    FRAME.to_csv(path := tmp_path / "rare.csv", index=False)
    result, (ill, chance) = pt.train(path, cost="5:1", **ASKED), plain()
    cost = 5 * (ill & (chance < 1 / 6)).sum() + (~ill & (chance >= 1 / 6)).sum()
    assert (result.data["threshold"], result.data["score"]["cost"]) == pytest.approx((1 / 6, cost))
    assert f"mistakes cost {cost:,}" in executed(result.script())[0]
    result.save(saved := tmp_path / "model.skops")
    said = pt.predict(saved, FRAME)
    assert ((said.prediction == "ill") == (said["p(ill)"] >= 1 / 6)).all()


def test_another_threshold_fits_nothing(monkeypatch):
    table, (ill, chance) = pt.load(FRAME), plain()
    pt.train(table, **ASKED)
    monkeypatch.setattr(Learner, "fit", pytest.fail)
    found = pt.train(table, threshold=0.2, **ASKED).data["confusion"]
    assert found == metrics.confusion_matrix(~ill, chance < 0.2).tolist()


@pytest.mark.parametrize("typed", ["5:1", "ill:5", "well:1, ill:5", {"ill": 5}])
def test_class_weights_can_be_typed(typed):
    ill, chance = plain(class_weight={"ill": 5, "well": 1})
    found = pt.train(FRAME, params={"class_weight": typed}, **ASKED).data["confusion"]
    assert found == metrics.confusion_matrix(~ill, chance < 0.5).tolist()


def test_calibration_tells_true_probabilities_from_false():
    frame = rare(8000)
    assert "can be believed" in pt.train(frame, **ASKED).text("calibration")
    tilted = pt.train(frame, params={"class_weight": "20:1"}, **ASKED)
    assert "mislead" in tilted.text("calibration")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": 0.3}, "needs two classes"),
        ({"metric": "rmse"}, "cannot score classification"),
        ({"target": "sex", "cost": "5"}, "MISS:ALARM"),
        ({"target": "sex", "positive": "neither"}, "neither"),
        ({"target": "sex", "params": {"class_weight": "1:2:3"}}, "a weight above 0 for each"),
    ],
)
def test_what_cannot_apply_is_refused(options, message):
    with pytest.raises(pt.PenguinError, match=message):
        pt.train(**options)


def test_the_published_figures_for_adult(real):
    asked = {"names": ADULT_NAMES, "target": "income", "model": "boosting"}
    table = pt.load(real("adult.data.gz"))
    recalls = [one["recall"] for one in pt.train(table, slice="sex", **asked).data["slices"]]
    assert recalls == pytest.approx([0.57, 0.67], abs=0.02)
    assert pt.train(table, cost="5:1", **asked).data["score"]["cost"] <= 2900


def test_under_a_cost_the_curves_and_importance_go_by_auc():
    result = pt.train(FRAME, cost="10:1", **ASKED)
    assert all("AUC" in result.frames(view)[-1] for view in ("tuning", "growth"))
    assert result.frames("importance")[0].feature.tolist() == list("abc")


def test_a_long_tail_is_not_taken_for_having_learned_nothing():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.uniform(0, 4, 1500)})
    frame["y"] = np.exp(frame.x) + np.where(np.arange(1500) % 500, 0, 400)
    (doubt,) = pt.train(frame, target="y", cv=5, params={"min_samples_leaf": 100}).data["checks"]
    assert "--metric mae" in doubt
